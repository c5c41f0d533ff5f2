//! The shortcuts that controls advertise, and those that the desktop keeps for itself.

use crate::models::{Chord, Key, Modifier};

/// What an app's usual shortcuts are pressed with.
const PRIMARY: Modifier = match cfg!(target_os = "macos") {
    true => Modifier::Meta,
    false => Modifier::Control,
};

pub(crate) fn select_all() -> Chord {
    Chord::new(Key::Char('a'), &[PRIMARY])
}

/// Puts the caret after all the text of a field.
pub(crate) fn go_to_end() -> Chord {
    match cfg!(target_os = "macos") {
        true => Chord::new(Key::ArrowDown, &[PRIMARY]),
        false => Chord::new(Key::End, &[PRIMARY]),
    }
}

/// So usual that an app which advertises nothing still means Quit by it.
pub(crate) fn quit() -> Chord {
    Chord::new(Key::Char('q'), &[PRIMARY])
}

/// Reads a toolkit's notation: `Ctrl+Q`, `<Primary>q`, or GTK's `mnemonic;path;accelerator`.
pub(crate) fn parse(binding: &str) -> impl Iterator<Item = Chord> {
    // A path holds a colon and so does not parse. Its last key is the mnemonic anyway.
    let each = binding.split([';', ' ']).filter(|it| !it.is_empty());
    each.filter_map(|it| it.replace('<', "").replace('>', "+").parse().ok())
}

/// Those that a label or tooltip spells out: `Quit (Ctrl+Q)`.
pub(crate) fn hinted_in(label: &str) -> impl Iterator<Item = Chord> {
    let words = label.split([' ', '\t', '(', ')', '[', ']']);
    let is_enclosed =
        |word: &str| label.contains(&format!("({word})")) || label.contains(&format!("[{word}]"));
    words
        .filter(move |it| it.contains('+') || is_enclosed(it))
        .filter_map(|it| it.parse().ok())
}

/// The letter of a chord that may be a mnemonic: one on its own, or with Alt.
pub(crate) fn mnemonic(chord: &Chord) -> Option<char> {
    match chord.key() {
        Key::Char(letter) if !chord.holds(Modifier::Control) && !chord.holds(Modifier::Meta) => {
            letter.to_lowercase().next()
        }
        _ => None,
    }
}

/// Asks the window manager to close the window, which may end the app.
pub(crate) fn closes_window(chord: &Chord) -> bool {
    *chord == Chord::new(Key::F4, &[Modifier::Alt])
}

pub(crate) fn opens_context_menu(chord: &Chord) -> bool {
    chord.key() == Key::Menu || *chord == Chord::new(Key::F10, &[Modifier::Shift])
}

/// Whether desktops commonly take it, so that it acts outside the window.
pub(crate) fn is_system_wide(chord: &Chord) -> bool {
    use Key::*;
    let (key, control, alt) = (
        chord.key(),
        chord.holds(Modifier::Control),
        chord.holds(Modifier::Alt),
    );
    let is_arrow = matches!(key, ArrowUp | ArrowDown | ArrowLeft | ArrowRight);
    (chord.holds(Modifier::Meta) && !cfg!(target_os = "macos"))
        || (alt && matches!(key, Tab | Escape | Space | F1 | F2))
        || (control && key == Escape)
        || (control && alt && (is_arrow || key.function_number().is_some()))
        || (control && alt && matches!(key, Delete | Backspace | Char('t' | 'l')))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(chords: impl Iterator<Item = Chord>) -> String {
        Vec::from_iter(chords.map(|it| it.to_string())).join(" ")
    }

    #[test]
    fn each_toolkits_notation_is_read() {
        assert_eq!(
            spelled(parse("q;<Alt>f:q;<Primary><Shift>q")),
            "q ctrl+shift+q"
        );
        assert_eq!(spelled(parse("Ctrl+Shift+Del")), "ctrl+shift+Delete");
        assert_eq!(spelled(parse("Control+Enter Alt+D")), "ctrl+Return alt+d");
        assert_eq!(spelled(parse("<Space>")), "");
        assert_eq!(
            spelled(hinted_in("Delete a file (Ctrl+D) [F8]")),
            "ctrl+d F8"
        );
    }
}
