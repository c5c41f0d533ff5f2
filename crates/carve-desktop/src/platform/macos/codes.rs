//! Key codes, which name positions on the keyboard, and the shortcuts that menus advertise.

use crate::models::{Chord, Key, Modifier};

pub const ESCAPE: u16 = 53;

const NAMED: [(Key, u16); 28] = {
    use Key::*;
    [
        (Return, 36),
        (Tab, 48),
        (Space, 49),
        (Backspace, 51),
        (Escape, ESCAPE),
        (Menu, 110),
        (Insert, 114),
        (Home, 115),
        (PageUp, 116),
        (Delete, 117),
        (End, 119),
        (PageDown, 121),
        (ArrowLeft, 123),
        (ArrowRight, 124),
        (ArrowDown, 125),
        (ArrowUp, 126),
        (F1, 122),
        (F2, 120),
        (F3, 99),
        (F4, 118),
        (F5, 96),
        (F6, 97),
        (F7, 98),
        (F8, 100),
        (F9, 101),
        (F10, 109),
        (F11, 103),
        (F12, 111),
    ]
};

/// The letters of a US keyboard, each at its code.
const LETTERS: &str = "asdfhgzxcv bqweryt             ou ip lj k    nm";

pub fn named(key: Key) -> Option<u16> {
    NAMED.iter().find(|it| it.0 == key).map(|it| it.1)
}

pub fn latin(letter: char) -> Option<u16> {
    LETTERS
        .find(letter)
        .filter(|_| letter != ' ')
        .map(|at| at as u16)
}

/// Its key, and its bit among an event's flags.
pub fn modifier(modifier: Modifier) -> (u16, u64) {
    match modifier {
        Modifier::Shift => (56, 1 << 17),
        Modifier::Control => (59, 1 << 18),
        Modifier::Alt => (58, 1 << 19),
        Modifier::Meta => (55, 1 << 20),
    }
}

/// Whether macOS takes it by default, so that it acts outside the window.
pub fn is_reserved(chord: &Chord) -> bool {
    use Key::*;
    let [command, control, option, shift] = [
        Modifier::Meta,
        Modifier::Control,
        Modifier::Alt,
        Modifier::Shift,
    ]
    .map(|it| chord.holds(it));
    match chord.key() {
        Tab | Char('`') | Escape => command,
        Space => command || control,
        Char('q') => command && (shift || control),
        Char('3'..='6') => command && shift,
        Char('d' | '8') => command && option,
        ArrowUp | ArrowDown | ArrowLeft | ArrowRight => control && !command && !option,
        F11 => true,
        F5 => command || control,
        key => control && key.function_number().is_some_and(|it| it <= 8),
    }
}

/// A menu entry's shortcut, from its `AXMenuItemCmd…` attributes.
pub fn advertised(
    character: &str,
    code: Option<i64>,
    glyph: Option<i64>,
    mask: i64,
) -> Option<Chord> {
    let by_code = NAMED
        .iter()
        .find(|it| Some(it.1.into()) == code)
        .map(|it| it.0);
    let by_glyph = glyph.and_then(|it| match it {
        0x04 | 0x0b => Some(Key::Return),
        0x09 => Some(Key::Space),
        0x0a => Some(Key::Delete),
        0x17 => Some(Key::Backspace),
        _ => None,
    });
    let by_character = character.chars().next().map(|it| match it {
        '\u{8}' | '\u{7f}' => Key::Backspace,
        '\u{f728}' => Key::Delete,
        it => Key::Char(it.to_lowercase().next().unwrap_or(it)),
    });
    // The fourth bit says that Command is not held.
    let bits = [
        Modifier::Shift,
        Modifier::Alt,
        Modifier::Control,
        Modifier::Meta,
    ];
    let held = (0..)
        .zip(bits)
        .filter(|(bit, _)| (mask ^ 8) >> bit & 1 == 1);
    let held = Vec::from_iter(held.map(|it| it.1));
    Some(Chord::new(by_code.or(by_glyph).or(by_character)?, &held))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn each_key_has_a_code_of_its_own() {
        let letters = ('a'..='z').map(|it| latin(it).unwrap());
        let codes: HashSet<_> = letters.chain(NAMED.map(|it| it.1)).collect();
        assert_eq!(codes.len(), 26 + NAMED.len());
        let known = ['a', 'v', 'b', 'q', 't', 'o', 'p', 'l', 'k', 'm'].map(|it| latin(it).unwrap());
        assert_eq!(known, [0, 9, 11, 12, 17, 31, 35, 37, 40, 46]);
        assert_eq!([' ', 'й'].map(latin), [None, None]);
    }

    #[test]
    fn the_systems_shortcuts_are_told_from_an_apps() {
        let is_taken = |chord: &str| is_reserved(&chord.parse().unwrap());
        for chord in [
            "cmd+Tab",
            "cmd+Space",
            "cmd+shift+q",
            "ctrl+cmd+q",
            "ctrl+Left",
            "cmd+shift+4",
        ] {
            assert!(is_taken(chord), "{chord}");
        }
        for chord in [
            "Tab", "Space", "cmd+s", "cmd+q", "cmd+Left", "alt+Left", "4", "ctrl+a",
        ] {
            assert!(!is_taken(chord), "{chord}");
        }
    }

    #[test]
    fn a_menus_shortcut_is_read() {
        let is = |chord: &str| Some(chord.parse::<Chord>().unwrap());
        assert_eq!(advertised("Q", None, None, 0), is("cmd+q"));
        assert_eq!(advertised("D", None, None, 1), is("cmd+shift+d"));
        assert_eq!(advertised("X", None, None, 4 | 8), is("ctrl+x"));
        assert_eq!(advertised("", None, Some(0x17), 2), is("cmd+alt+Backspace"));
        assert_eq!(advertised("\u{8}", None, None, 8), is("Backspace"));
        assert_eq!(advertised("", Some(96), None, 8), is("F5"));
        assert_eq!(advertised("", None, None, 0), None);
    }
}
