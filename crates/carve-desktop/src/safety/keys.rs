//! Rule 3 for the keyboard: the controls that a key may activate.

use super::{gate, shortcut};
use crate::errors::Result;
use crate::models::{Chord, Key};
use crate::perception::{Flags, Role, Tree};

/// The text field that typing goes into, if it is certain to go into one.
pub(crate) fn editor(tree: &Tree) -> Option<usize> {
    let focus = *tree.focus().first().filter(|_| !tree.has_open_menu())?;
    let node = &tree.nodes[focus];
    let takes_text = node.has(Flags::EDITABLE) || node.role == Role::Terminal;
    (takes_text && !node.role.is_command()).then_some(focus)
}

/// Whether `chord` goes to a text field, unless a shortcut takes it first.
pub(crate) fn edits(tree: &Tree, chord: &Chord) -> bool {
    editor(tree).is_some_and(|at| {
        let node = &tree.nodes[at];
        let breaks_lines = node.has(Flags::MULTILINE) || node.role == Role::Terminal;
        let selects = [shortcut::select_all(), shortcut::go_to_end()];
        chord.is_text()
            || selects.contains(chord)
            || [Key::Delete, Key::Backspace]
                .map(Chord::from)
                .contains(chord)
            || (breaks_lines && *chord == Key::Return.into())
    })
}

/// Whether `chord` can activate no control, so that none need be looked at.
pub(crate) fn is_harmless(tree: &Tree, chord: &Chord) -> bool {
    *chord == Key::Tab.into() || (edits(tree, chord) && !tree.quirks.has_eager_shortcuts)
}

/// Whether `chord` chooses no entry of an open menu.
pub(crate) fn only_navigates(chord: &Chord) -> bool {
    use Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Escape};
    chord.modifiers().is_empty()
        && [Escape, ArrowUp, ArrowDown, ArrowLeft, ArrowRight].contains(&chord.key())
}

/// The label of a destructive control that one of `chords` may activate.
///
/// `bindings` gives what the toolkit advertises for some nodes.
pub(crate) fn danger(
    tree: &Tree,
    chords: &[Chord],
    bindings: impl FnOnce(&[usize]) -> Result<Vec<String>>,
) -> Result<Option<String>> {
    let chords = Vec::from_iter(chords.iter().filter(|it| !is_harmless(tree, it)));
    if chords.is_empty() {
        return Ok(None);
    }
    let mut pressed = chords
        .iter()
        .filter(|it| !edits(tree, it))
        .flat_map(|chord| pressed_by(tree, chord));
    if let Some(label) = pressed.find_map(|at| gate::danger(tree, at)) {
        return Ok(Some(label));
    }
    let is_live =
        |&at: &usize| tree.nodes[at].role.is_command() && !tree.nodes[at].has(Flags::DISABLED);
    let (guarded, labels): (Vec<_>, Vec<_>) = tree
        .indices()
        .filter(is_live)
        .filter_map(|at| Some((at, gate::danger(tree, at)?)))
        .unzip();
    for ((at, label), binding) in guarded.iter().zip(labels).zip(bindings(&guarded)?) {
        if chords
            .iter()
            .any(|chord| is_shortcut_of(tree, *at, &binding, chord))
        {
            return Ok(Some(label));
        }
    }
    Ok(chords
        .contains(&&shortcut::quit())
        .then(|| "Quit".to_owned()))
}

/// What Return or Space presses: the focused control, and for Return the default one.
fn pressed_by(tree: &Tree, chord: &Chord) -> Vec<usize> {
    if !matches!(chord.key(), Key::Return | Key::Space) {
        return Vec::new();
    }
    let mut pressed = tree.focus();
    let Some(&focus) = pressed.first() else {
        // It could be anywhere.
        return tree
            .indices()
            .filter(|&at| tree.visible(at).is_some() && !tree.nodes[at].has(Flags::IN_TITLE_BAR))
            .collect();
    };
    let role = tree.nodes[focus].role;
    // A native button may pass Return on to the default one. A page's does not.
    let keeps_return = role.is_command()
        && (tree.quirks.hides_default || tree.within(focus, Role::Document).is_some());
    if chord.key() == Key::Return && !keeps_return && !tree.has_open_menu() {
        pressed.extend(defaults(tree, focus));
    }
    pressed
}

/// The default buttons nearest to the focus that no other form or page owns.
///
/// Even disabled ones, which the text before a Return may enable.
fn defaults(tree: &Tree, focus: usize) -> Vec<usize> {
    let could_be_any = tree.quirks.hides_default
        && (tree.quirks.has_defaults_anywhere || tree.within(focus, Role::Dialog).is_some());
    let is_candidate = |&at: &usize| {
        let node = &tree.nodes[at];
        let is_plain_button = node.role == Role::Button && !node.has(Flags::IN_TITLE_BAR);
        (node.has(Flags::DEFAULT) || (could_be_any && is_plain_button))
            && tree.within(at, Role::Document) == tree.within(focus, Role::Document)
            && tree
                .within(at, Role::Form)
                .is_none_or(|form| tree.descendants(form).contains(&focus))
    };
    let mut candidates = Vec::from_iter(tree.indices().filter(is_candidate));
    let is_inside = |above: usize, at: &usize| tree.descendants(above).contains(at);
    let nearest = tree
        .lineage(focus)
        .find(|&above| candidates.iter().any(|at| is_inside(above, at)));
    candidates.retain(|at| could_be_any || nearest.is_some_and(|above| is_inside(above, at)));
    candidates
}

fn is_shortcut_of(tree: &Tree, control: usize, binding: &str, chord: &Chord) -> bool {
    let node = &tree.nodes[control];
    let is_entry = node.role == Role::MenuItem;
    let is_accelerator = || {
        binding
            .rsplit(';')
            .take(1)
            .flat_map(shortcut::parse)
            .any(|it| it == *chord)
    };
    if edits(tree, chord) {
        return is_accelerator();
    }
    let letter = shortcut::mnemonic(chord);
    let inner = tree
        .inner_labels(control)
        .into_iter()
        .map(|at| &tree.nodes[at].name);
    let hinted = inner
        .chain([&node.name, &node.description])
        .flat_map(|it| shortcut::hinted_in(it));
    let mut advertised = shortcut::parse(binding).chain(hinted);
    // In an open menu a letter may choose the entry that starts with it.
    let is_initial = is_entry
        && tree.is_in_popup(control)
        && letter.is_some_and(|letter| node.name.to_lowercase().starts_with(letter));
    is_initial
        || advertised.any(|own| match shortcut::mnemonic(&own) {
            // The mnemonics of a closed menu do nothing. Its accelerators do.
            Some(_) if is_entry && !node.has(Flags::SHOWING) => is_accelerator(),
            Some(own) => letter == Some(own),
            None => own == *chord,
        })
}

#[cfg(test)]
mod tests {
    use crate::perception::sketch;

    fn is_gated(text: &str, key: &str, binding: &str) -> bool {
        let bindings = |nodes: &[usize]| Ok(vec![binding.to_owned(); nodes.len()]);
        super::danger(&sketch(text).1, &[key.parse().unwrap()], bindings)
            .unwrap()
            .is_some()
    }

    #[test]
    fn return_and_space_press_the_focus_and_the_default() {
        let field = "window\n text_input FOCUSED EDITABLE\n button \"Delete\"";
        assert!(!is_gated(field, "Return", ""));
        assert!(is_gated(&format!("{field} DEFAULT"), "Return", ""));
        assert!(!is_gated(&format!("{field} DEFAULT"), "Space", ""));
        assert!(is_gated(
            "window\n button \"Delete\" FOCUSED",
            "shift+Space",
            ""
        ));
        assert!(
            is_gated("window\n button \"Delete\"", "Space", ""),
            "the focus is unknown"
        );
        let lines = "window\n text_input FOCUSED EDITABLE MULTILINE\n button \"Send\" DEFAULT";
        assert!(!is_gated(lines, "Return", ""));
        assert!(is_gated(lines, "ctrl+Return", ""));
    }

    #[test]
    fn an_unmarked_default_button_counts_outside_a_dialog_where_it_is_usual() {
        let mut tree = sketch("window\n text_input FOCUSED EDITABLE\n button \"Send\"").1;
        tree.quirks.hides_default = true;
        for is_usual in [false, true] {
            tree.quirks.has_defaults_anywhere = is_usual;
            let danger = super::danger(&tree, &["Return".parse().unwrap()], |_| Ok(Vec::new()));
            assert_eq!(danger.unwrap().is_some(), is_usual);
        }
    }

    #[test]
    fn a_default_button_belongs_to_its_form() {
        let page = "window\n document\n  form\n   button \"Buy\" DEFAULT hidden\n";
        assert!(is_gated(
            &format!("{page}   text_input FOCUSED EDITABLE"),
            "Return",
            ""
        ));
        assert!(!is_gated(
            &format!("{page}   button \"Back\" FOCUSED"),
            "Return",
            ""
        ));
        assert!(!is_gated(
            &format!("{page}  form\n   text_input FOCUSED EDITABLE"),
            "Return",
            ""
        ));
        assert!(!is_gated(
            &format!("{page} text_input FOCUSED EDITABLE"),
            "Return",
            ""
        ));
    }

    #[test]
    fn shortcuts_count_where_they_work() {
        let closed = "window\n text_input FOCUSED EDITABLE\n menu_item \"Delete\" hidden";
        assert!(is_gated(closed, "ctrl+D", "d;<Alt>e:d;<Primary>d"));
        assert!(!is_gated(closed, "alt+d", "d;<Alt>e:d;<Primary>d"));
        assert!(is_gated(closed, "alt+x", "d;<Alt>e:d;<Alt>x"));
        let typing = "window\n text_input FOCUSED EDITABLE\n button \"Delete\"";
        assert!(is_gated(typing, "alt+d", "<Alt>d"));
        assert!(!is_gated(typing, "d", "<Alt>d"));
        assert!(is_gated(
            "window\n button \"No\" FOCUSED\n button \"Delete\"",
            "d",
            "Alt+D"
        ));
    }
}
