//! What needs an accessibility tree.

use carve_desktop::{
    A11yElementRecord, Action, CarDesktopError, Look, MouseButton, Role, Spot, State, diagnose,
};

use crate::editor::{Editor, click, eventually, key, take_desktop, text};
use crate::system;

fn find(editor: &Editor, is_it: impl Fn(&A11yElementRecord) -> bool) -> A11yElementRecord {
    let look = || editor.desktop.observe(editor.handle, &Look::default());
    let found = eventually(|| look().ok()?.elements().find(|it| is_it(it)).cloned());
    found.unwrap_or_else(|| panic!("it is not in {:?}", look().map(|it| it.to_string())))
}

fn field(editor: &Editor) -> A11yElementRecord {
    find(editor, |it| it.role == Role::TextInput)
}

#[test]
#[ignore = "takes over the desktop"]
fn a_field_keeps_its_id_and_shows_its_text() {
    let _turn = take_desktop();
    let editor = Editor::open("");
    let before = field(&editor);
    let outcome = editor.act(text("one\ntwo"));
    assert_eq!(outcome.unchecked, None);
    assert_eq!(outcome.target.unwrap().id, before.id);
    let after = field(&editor);
    assert_eq!(
        (after.id, after.value.as_deref()),
        (before.id, Some("one\ntwo"))
    );
    assert!(after.states.contains(&State::Focused));
    let (x, y) = after.bounds.center();
    assert!(editor.window().info.frame.contains_point(x, y));
}

#[test]
#[ignore = "takes over the desktop"]
fn a_field_is_clicked_and_set_by_its_id() {
    let _turn = take_desktop();
    let editor = Editor::open("old");
    let element = field(&editor).id;
    editor.act(Action::Click {
        at: Spot::Element(element.clone()),
        button: MouseButton::Left,
        count: 1,
        modifiers: Vec::new(),
    });
    let value = "new".to_owned();
    editor.act(Action::SetValue { element, value });
    editor.assert_holds("new");
}

#[test]
#[ignore = "takes over the desktop"]
fn an_open_menu_shows_its_entries() {
    let _turn = take_desktop();
    let editor = Editor::open("kept");
    editor.act(key(system::SELECT_ALL));
    editor.act(click(editor.blank_spot(), MouseButton::Right, 1));
    let paste = find(&editor, |it| {
        it.role == Role::MenuItem && it.name.as_deref() == Some("Paste")
    });
    assert!(paste.bounds.width > 0.0);
    editor.act(key("Escape"));
    editor.assert_holds("kept");
}

#[test]
#[ignore = "takes over the desktop"]
fn the_shortcut_of_a_closed_menu_is_gated() {
    let _turn = take_desktop();
    let editor = Editor::open("kept");
    editor.act(key(system::SELECT_ALL));
    // Edit > Delete, and TextEdit > Quit and Keep Windows.
    let chord = if cfg!(windows) { "Delete" } else { "cmd+alt+q" };
    let refusal = editor.refusal(key(chord));
    assert!(
        matches!(refusal, CarDesktopError::DestructiveActionGated { .. }),
        "{refusal}"
    );
}

#[test]
#[ignore = "takes over the desktop"]
fn the_doctor_finds_nothing_wrong() {
    let _turn = take_desktop();
    let editor = Editor::open("");
    editor.act(Action::Focus);
    let checks = diagnose();
    assert!(checks.iter().all(|it| it.passed()), "{checks:#?}");
}
