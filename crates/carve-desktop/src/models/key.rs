//! Keys and their combinations, named by what they do on any layout.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::errors::Error;

/// A key that changes what another does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs)]
pub enum Modifier {
    Control,
    Alt,
    Shift,
    /// Super, Command or the Windows key.
    Meta,
}

impl FromStr for Modifier {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.trim().to_lowercase().as_str() {
            // Toolkits advertise their shortcuts in the user's language.
            "ctrl" | "control" | "primary" | "strg" => Ok(Self::Control),
            "alt" | "option" | "mod1" => Ok(Self::Alt),
            "shift" | "umschalt" | "maj" | "mayús" => Ok(Self::Shift),
            "meta" | "super" | "cmd" | "command" | "win" => Ok(Self::Meta),
            _ => Err(Error::invalid(
                "modifiers",
                "The modifiers are ctrl, alt, shift and meta.",
            )),
        }
    }
}

/// A key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(missing_docs)]
pub enum Key {
    Return,
    Escape,
    Tab,
    Space,
    Backspace,
    Delete,
    Insert,
    Menu,
    ArrowUp,
    ArrowDown,
    ArrowLeft,
    ArrowRight,
    Home,
    End,
    PageUp,
    PageDown,
    F1,
    F2,
    F3,
    F4,
    F5,
    F6,
    F7,
    F8,
    F9,
    F10,
    F11,
    F12,
    Comma,
    Period,
    Slash,
    /// Whichever keys make this character.
    Char(char),
}

/// Compared without case, `_` and `-`. A key's first name is the one that is shown.
const NAMES: &[(Key, &[&str])] = &[
    (Key::Return, &["Return", "Enter", "KPEnter"]),
    (Key::Escape, &["Escape", "Esc"]),
    (Key::Tab, &["Tab"]),
    (Key::Space, &["Space"]),
    (Key::Backspace, &["Backspace"]),
    (
        Key::Delete,
        &["Delete", "Del", "KPDelete", "Entf", "Suppr", "Supr"],
    ),
    (Key::Insert, &["Insert", "Ins"]),
    (Key::Menu, &["Menu"]),
    (Key::ArrowUp, &["Up", "ArrowUp"]),
    (Key::ArrowDown, &["Down", "ArrowDown"]),
    (Key::ArrowLeft, &["Left", "ArrowLeft"]),
    (Key::ArrowRight, &["Right", "ArrowRight"]),
    (Key::Home, &["Home"]),
    (Key::End, &["End"]),
    (Key::PageUp, &["PageUp", "PgUp", "Prior"]),
    (Key::PageDown, &["PageDown", "PgDown", "PgDn", "Next"]),
    (Key::Char(','), &["Comma"]),
    (Key::Char('.'), &["Period"]),
    (Key::Char('/'), &["Slash"]),
    (Key::Char('+'), &["Plus"]),
    (Key::Char('-'), &["Minus"]),
    (Key::Char('='), &["Equal"]),
    (Key::Char(';'), &["Semicolon"]),
    (Key::Char(':'), &["Colon"]),
    (Key::Char('['), &["BracketLeft"]),
    (Key::Char(']'), &["BracketRight"]),
    (Key::Char('{'), &["BraceLeft"]),
    (Key::Char('}'), &["BraceRight"]),
    (Key::Char('('), &["ParenLeft"]),
    (Key::Char(')'), &["ParenRight"]),
    (Key::Char('<'), &["Less"]),
    (Key::Char('>'), &["Greater"]),
    (Key::Char('\\'), &["Backslash"]),
    (Key::Char('|'), &["Bar"]),
    (Key::Char('\''), &["Apostrophe"]),
    (Key::Char('"'), &["QuoteDbl"]),
    (Key::Char('`'), &["Grave"]),
    (Key::Char('~'), &["AsciiTilde"]),
    (Key::Char('!'), &["Exclam"]),
    (Key::Char('?'), &["Question"]),
    (Key::Char('@'), &["At"]),
    (Key::Char('#'), &["NumberSign"]),
    (Key::Char('$'), &["Dollar"]),
    (Key::Char('%'), &["Percent"]),
    (Key::Char('^'), &["AsciiCircum"]),
    (Key::Char('&'), &["Ampersand"]),
    (Key::Char('*'), &["Asterisk"]),
    (Key::Char('_'), &["Underscore"]),
];

const FUNCTION_KEYS: [Key; 12] = {
    use Key::*;
    [F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12]
};

impl Key {
    /// One spelling for each key, so that the rules need know only that one.
    fn canonical(self) -> Self {
        match self {
            Self::Comma => Self::Char(','),
            Self::Period => Self::Char('.'),
            Self::Slash => Self::Char('/'),
            Self::Char(' ') => Self::Space,
            Self::Char('\t') => Self::Tab,
            Self::Char('\n' | '\r') => Self::Return,
            key => key,
        }
    }

    /// From 1, for F1.
    pub(crate) fn function_number(self) -> Option<u32> {
        (1..)
            .zip(FUNCTION_KEYS)
            .find_map(|(number, key)| (key == self).then_some(number))
    }

    fn named(name: &str) -> Option<Self> {
        if let Ok(character) = name.parse() {
            return Some(Self::Char(character));
        }
        let name = name.trim().replace(['_', '-'], "");
        if let Some(Ok(number)) = name.strip_prefix(['f', 'F']).map(str::parse::<usize>) {
            return FUNCTION_KEYS.get(number.checked_sub(1)?).copied();
        }
        let is_it = |names: &[&str]| names.iter().any(|it| it.eq_ignore_ascii_case(&name));
        let named = NAMES
            .iter()
            .find(|(_, names)| is_it(names))
            .map(|(key, _)| *key);
        named.or(name.parse().ok().map(Self::Char))
    }
}

/// A key with the modifiers held for it. It parses from `Return`, `ctrl+s` or `ctrl+shift+Tab`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Chord {
    key: Key,
    modifiers: Vec<Modifier>,
}

impl Chord {
    /// `ctrl+S` is `ctrl+s`, as menus write it; Shift must be named.
    pub fn new(key: Key, modifiers: &[Modifier]) -> Self {
        let mut modifiers = modifiers.to_vec();
        modifiers.sort();
        modifiers.dedup();
        let key = match key.canonical() {
            Key::Char(letter) if !modifiers.is_empty() => {
                Key::Char(letter.to_lowercase().next().unwrap_or(letter))
            }
            key => key,
        };
        Self { key, modifiers }
    }

    /// The key itself.
    pub fn key(&self) -> Key {
        self.key
    }

    /// In a fixed order, each once.
    pub fn modifiers(&self) -> &[Modifier] {
        &self.modifiers
    }

    pub(crate) fn holds(&self, modifier: Modifier) -> bool {
        self.modifiers.contains(&modifier)
    }

    /// Whether it puts a character into a text field.
    pub fn is_text(&self) -> bool {
        matches!(self.key, Key::Char(_) | Key::Space)
            && self.modifiers.iter().all(|&it| it == Modifier::Shift)
    }
}

impl From<Key> for Chord {
    fn from(key: Key) -> Self {
        Self::new(key, &[])
    }
}

impl FromStr for Chord {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        // The last character is the key's, even if it is a plus.
        let last = text.char_indices().last().map_or(0, |(at, _)| at);
        let (held, name) = match text[..last].rfind('+') {
            Some(plus) => (Some(&text[..plus]), &text[plus + 1..]),
            None => (None, text),
        };
        let modifiers = held
            .into_iter()
            .flat_map(|it| it.split('+'))
            .map(str::parse);
        match (Key::named(name), modifiers.collect::<Result<Vec<_>, _>>()) {
            (Some(key), Ok(modifiers)) => Ok(Self::new(key, &modifiers)),
            _ => Err(Error::invalid(
                "key",
                "A key is one character or a name (Return, Escape, Tab, Space, Backspace, Delete, \
                 Up, Home, PageDown, F5), after any of ctrl+, alt+, shift+ and meta+.",
            )),
        }
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for &modifier in &self.modifiers {
            f.write_str(["ctrl+", "alt+", "shift+", "meta+"][modifier as usize])?;
        }
        match (self.key, NAMES.iter().find(|(key, _)| *key == self.key)) {
            (Key::Char(character), _) => write!(f, "{character}"),
            (_, Some((_, names))) => f.write_str(names[0]),
            (key, None) => write!(f, "{key:?}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Chord;

    #[test]
    fn every_spelling_of_a_chord_means_the_same() {
        for (written, meant) in [
            ("enter", "Return"),
            ("\n", "Return"),
            (" ", "Space"),
            ("Shift+Ctrl+S", "ctrl+shift+s"),
            ("ctrl + s", "ctrl+s"),
            ("S", "S"),
            ("ctrl++", "ctrl++"),
            ("ctrl+plus", "ctrl++"),
            ("+", "+"),
            ("-", "-"),
            ("alt+f4", "alt+F4"),
            ("Page_Down", "PageDown"),
            ("ctrl+Ä", "ctrl+ä"),
        ] {
            assert_eq!(written.parse::<Chord>().unwrap().to_string(), meant);
        }
        for wrong in ["", "ctrl+", "hyper+a", "F0", "F13", "ab", "+a"] {
            assert!(wrong.parse::<Chord>().is_err(), "{wrong:?}");
        }
    }
}
