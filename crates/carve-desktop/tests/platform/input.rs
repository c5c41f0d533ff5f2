//! Input, judged by what the editor then saves.

use carve_desktop::{Action, CarDesktopError, Direction, MouseButton, Spot};

use crate::editor::{Editor, click, key, take_desktop, text};
use crate::system;

#[test]
#[ignore = "takes over the desktop"]
fn any_text_arrives_whole() {
    let _turn = take_desktop();
    let editor = Editor::open("");
    let words = format!("Grüße, мир 世界 🦀\n\t{}", "{[<@#|~>]} aA 01 ".repeat(12));
    editor.act(text(&words));
    editor.assert_holds(&words);
}

#[test]
#[ignore = "takes over the desktop"]
fn keys_arrive_with_their_modifiers() {
    let _turn = take_desktop();
    let editor = Editor::open("old");
    editor.act(key(system::SELECT_ALL));
    editor.act(text("abcd"));
    for chord in ["Left", "shift+Left", "shift+Left", "Backspace", "shift+x"] {
        editor.act(key(chord));
    }
    editor.assert_holds("aXd");
}

#[test]
#[ignore = "takes over the desktop"]
fn text_goes_to_the_named_window_and_not_the_front_one() {
    let _turn = take_desktop();
    let (named, other) = (Editor::open(""), Editor::open(""));
    other.act(text("other"));
    named.act(text("named"));
    other.assert_holds("other");
    named.assert_holds("named");
}

#[test]
#[ignore = "takes over the desktop"]
fn a_click_places_the_caret_and_a_double_click_selects() {
    let _turn = take_desktop();
    let editor = Editor::open("first");
    editor.act(click(editor.blank_spot(), MouseButton::Left, 1));
    editor.act(text("!"));
    editor.assert_holds("first!");
    drop(editor);

    let editor = Editor::open(&"wwwwwwwwwwwwwwwwwwww\r\n".repeat(100));
    editor.act(click((40.0, editor.blank_spot().1), MouseButton::Left, 2));
    editor.act(text("x"));
    let lines = saved_lines(&editor);
    assert_eq!(lines.iter().filter(|it| *it == "x").count(), 1, "{lines:?}");
}

/// What the editor saves after an edit that added an x.
fn saved_lines(editor: &Editor) -> Vec<String> {
    editor.act(key(system::SAVE));
    let saved = crate::editor::eventually(|| Some(editor.on_disk()).filter(|it| it.contains('x')));
    saved.unwrap().lines().map(str::to_owned).collect()
}

#[test]
#[ignore = "takes over the desktop"]
fn a_drag_selects_and_lets_go() {
    let _turn = take_desktop();
    let editor = Editor::open(&"line\r\n".repeat(100));
    let (x, y) = editor.blank_spot();
    editor.act(Action::Drag {
        from: Spot::Picture((x, y - 50.0)),
        to: Spot::Picture((x, y + 50.0)),
    });
    editor.act(text("x"));
    let count = saved_lines(&editor).len();
    assert!((85..98).contains(&count), "{count} lines are left");
}

#[test]
#[ignore = "takes over the desktop"]
fn the_wheel_brings_later_lines_under_the_pointer() {
    let _turn = take_desktop();
    let editor = Editor::open(&"line\r\n".repeat(400));
    editor.act(Action::Scroll {
        at: None,
        direction: Direction::Down,
        notches: 40,
    });
    editor.act(click(editor.blank_spot(), MouseButton::Left, 1));
    editor.act(text("x"));
    let place = saved_lines(&editor).iter().position(|it| it == "linex");
    assert!(place > Some(60), "it hit line {place:?}");
}

#[test]
#[ignore = "takes over the desktop"]
fn a_context_menu_is_part_of_its_window() {
    let _turn = take_desktop();
    let editor = Editor::open("");
    editor.act(Action::Focus);
    let closed = editor.window();
    editor.act(click(editor.blank_spot(), MouseButton::Right, 1));
    // Only its pop-ups can differ.
    let open =
        crate::editor::eventually(|| Some(editor.window()).filter(|it| *it != closed)).unwrap();
    assert!(open.focused && open.info == closed.info);
    editor.act(key("Escape"));
    editor.act(text("after"));
    editor.assert_holds("after");
}

#[test]
#[ignore = "takes over the desktop"]
fn a_hung_app_is_reported_and_holds_up_no_other() {
    let _turn = take_desktop();
    let (hung, other) = (Editor::open(""), Editor::open(""));
    other.act(Action::Focus);
    hung.freeze();
    let refusal = hung.refusal(text("lost"));
    assert!(
        matches!(refusal, CarDesktopError::AppNotResponding),
        "{refusal}"
    );
    assert!(hung.window().info.on_screen);
    other.act(text("kept"));
    other.assert_holds("kept");
}
