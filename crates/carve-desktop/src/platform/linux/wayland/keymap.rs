//! The layout of our own keyboard: American, with other characters lent a key each.

use std::collections::BTreeMap;

use xkeysym::Keysym;

use crate::models::{Chord, Key, Modifier};
use crate::platform::linux::keysym::symbol;

/// Each row's first evdev code, and its characters without and with Shift.
const ROWS: [(u32, &str, &str); 4] = [
    (2, "1234567890-=", "!@#$%^&*()_+"),
    (16, "qwertyuiop[]", "QWERTYUIOP{}"),
    (30, "asdfghjkl;'`", "ASDFGHJKL:\"~"),
    (43, "\\zxcvbnm,./", "|ZXCVBNM<>?"),
];

/// A key's evdev code, and the modifiers to hold.
pub(super) type Stroke = (u32, u32);

/// The keys that make something other than what is printed on them.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Keymap(BTreeMap<u32, char>);

impl Keymap {
    /// A layout for as many of `chords` as one can serve, which is at least the first, and their keys.
    pub fn serving<'a>(chords: impl Iterator<Item = &'a Chord>) -> (Self, Vec<Stroke>) {
        let (mut lent, mut strokes) = (BTreeMap::new(), Vec::<Stroke>::new());
        for chord in chords {
            let found = match (own_key(chord.key()), chord.key()) {
                (Some(own), _) => Some(own).filter(|it| !lent.contains_key(&it.0)),
                (None, Key::Char(character)) => {
                    let known = lent.iter().find(|it| *it.1 == character).map(|it| *it.0);
                    let idle = || {
                        typing_keys()
                            .map(|it| it.0)
                            .find(|&code| strokes.iter().all(|it| it.0 != code))
                    };
                    known
                        .or_else(idle)
                        .inspect(|&code| _ = lent.insert(code, character))
                        .map(|code| (code, 0))
                }
                (None, _) => None,
            };
            let Some((code, held)) = found else { break };
            strokes.push((code, held | mask(chord.modifiers())));
        }
        (Self(lent), strokes)
    }

    /// In XKB's notation, which numbers keys 8 above evdev.
    pub fn text(&self) -> String {
        let (mut codes, mut symbols) = (String::new(), String::new());
        for (code, &character) in &self.0 {
            codes += &format!("override <L{code}> = {};", code + 8);
            // With one level, nothing takes a small letter for a capital.
            symbols += &format!(
                r#"replace key <L{code}> {{ type = "ONE_LEVEL", [ {:#x} ] }};"#,
                Keysym::from_char(character).raw()
            );
        }
        format!(
            r#"xkb_keymap {{ xkb_keycodes {{ include "evdev" {codes} }}; xkb_types {{ include "complete" }};
            xkb_compat {{ include "complete" }}; xkb_symbols {{ include "pc+us" {symbols} }}; }};"#
        )
    }
}

/// The bits of XKB's real modifiers.
pub(in crate::platform::linux) fn mask(modifiers: &[Modifier]) -> u32 {
    let bit = |it: &Modifier| match it {
        Modifier::Shift => 1,
        Modifier::Control => 4,
        Modifier::Alt => 8,
        Modifier::Meta => 64,
    };
    modifiers.iter().map(bit).fold(0, |all, it| all | it)
}

/// As a compositor's settings spell it.
pub(in crate::platform::linux) fn symbol_name(key: Key) -> Option<&'static str> {
    symbol(key).name()?.strip_prefix("XK_")
}

fn typing_keys() -> impl Iterator<Item = (u32, (char, char))> {
    ROWS.into_iter()
        .flat_map(|(first, plain, shifted)| (first..).zip(plain.chars().zip(shifted.chars())))
}

fn own_key(key: Key) -> Option<Stroke> {
    let code = match key {
        Key::Char(wanted) => {
            let (code, (_, shifted)) =
                typing_keys().find(|(_, (plain, shifted))| [*plain, *shifted].contains(&wanted))?;
            return Some((code, u32::from(shifted == wanted)));
        }
        Key::Escape => 1,
        Key::Backspace => 14,
        Key::Tab => 15,
        Key::Return => 28,
        Key::Space => 57,
        Key::Home => 102,
        Key::ArrowUp => 103,
        Key::PageUp => 104,
        Key::ArrowLeft => 105,
        Key::ArrowRight => 106,
        Key::End => 107,
        Key::ArrowDown => 108,
        Key::PageDown => 109,
        Key::Insert => 110,
        Key::Delete => 111,
        Key::Menu => 127,
        function => match function.function_number()? {
            number @ ..=10 => 58 + number,
            number => 76 + number,
        },
    };
    Some((code, 0))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_keys_spell_the_start_of_the_text_on_their_layout(text in "[!-~α-ω一-乐]{1,200}") {
            let chords = Vec::from_iter(text.chars().map(|it| Chord::from(Key::Char(it))));
            let (Keymap(lent), strokes) = Keymap::serving(chords.iter());
            let made = strokes.iter().map(|&(code, held)| {
                let (plain, shifted) = typing_keys().find(|it| it.0 == code).unwrap().1;
                *lent.get(&code).unwrap_or(if held == 1 { &shifted } else { &plain })
            });
            prop_assert!(!strokes.is_empty() && text.starts_with(&String::from_iter(made)));
        }
    }
}
