//! From an event to the presses and releases that make it.

use crate::errors::{Error, Result};
use crate::models::{Chord, Key, Modifier, MouseButton, Point};
use crate::platform::{Direction, Event};

/// A `bool` is true for a press.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stroke {
    Move(Point),
    Button(MouseButton, bool),
    Wheel(Direction),
    Modifier(Modifier, bool),
    /// By the system's code for it.
    Key(u16, bool),
    /// Press and release of no real key, so that the layout and Caps Lock do not matter.
    Text(char),
}

/// A system's key codes, under the present layout.
pub trait Keyboard {
    /// For a key that makes no character.
    fn named(&self, key: Key) -> Option<u16>;

    /// The key that makes `character`, and whether it needs Shift.
    fn making(&self, character: char) -> Option<(u16, bool)>;

    /// The key that shortcuts know by this Latin letter, on a layout of another script.
    fn latin(&self, letter: char) -> Option<u16>;
}

/// Whatever is pressed is also released, but for the button of a drag.
pub fn strokes(event: &Event, keyboard: &dyn Keyboard) -> Result<Vec<Stroke>> {
    Ok(match event {
        Event::Move(point) => vec![Stroke::Move(*point)],
        Event::Hold => vec![Stroke::Button(MouseButton::Left, true)],
        Event::Release => vec![Stroke::Button(MouseButton::Left, false)],
        Event::Wheel(direction) => vec![Stroke::Wheel(*direction)],
        Event::Click(button, modifiers) => tap(modifiers, |it| Stroke::Button(*button, it)),
        Event::Key(chord) => match (chord.key(), chord.modifiers()) {
            (Key::Char(character), []) => vec![Stroke::Text(character)],
            _ => {
                let (code, modifiers) = keys_of(chord, keyboard)?;
                tap(&modifiers, |it| Stroke::Key(code, it))
            }
        },
    })
}

/// The key of a chord, and all that must be held for it.
pub fn keys_of(chord: &Chord, keyboard: &dyn Keyboard) -> Result<(u16, Vec<Modifier>)> {
    let is_shortcut = chord.holds(Modifier::Control) || chord.holds(Modifier::Meta);
    let passes_for_letter = |character: char, code| {
        let letter = ('a'..='z').find(|&it| keyboard.latin(it) == Some(code));
        letter.is_some_and(|it| !character.is_ascii() || keyboard.making(it).is_none())
    };
    let found = match chord.key() {
        Key::Char(character) => match keyboard.making(character) {
            // The app would take ctrl+й, or ctrl+/ in Hebrew, for ctrl+q, which was not judged.
            Some((code, _)) if is_shortcut && passes_for_letter(character, code) => None,
            None if is_shortcut => keyboard.latin(character).map(|code| (code, false)),
            found => found,
        },
        key => keyboard.named(key).map(|code| (code, false)),
    };
    let (code, needs_shift) = found.ok_or_else(|| {
        let detail = format!(
            "This keyboard has no key for {chord}. Name a shortcut by its Latin letter or unshifted key."
        );
        Error::invalid("key", detail)
    })?;
    let mut modifiers = chord.modifiers().to_vec();
    if needs_shift && !chord.holds(Modifier::Shift) {
        modifiers.push(Modifier::Shift);
    }
    Ok((code, modifiers))
}

fn tap(modifiers: &[Modifier], stroke: impl Fn(bool) -> Stroke) -> Vec<Stroke> {
    let presses = modifiers.iter().map(|&it| Stroke::Modifier(it, true));
    let releases = modifiers.iter().map(|&it| Stroke::Modifier(it, false));
    let own = [stroke(true), stroke(false)];
    presses.chain(own).chain(releases.rev()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A Russian layout, where й is on the key that shortcuts know as q.
    struct Russian;

    impl Keyboard for Russian {
        fn named(&self, key: Key) -> Option<u16> {
            (key == Key::Return).then_some(1)
        }

        fn making(&self, character: char) -> Option<(u16, bool)> {
            match character {
                'й' => Some((2, false)),
                '+' => Some((3, true)),
                _ => None,
            }
        }

        fn latin(&self, letter: char) -> Option<u16> {
            (letter == 'q').then_some(2)
        }
    }

    fn press(chord: &str) -> Option<Vec<Stroke>> {
        strokes(&Event::Key(chord.parse().unwrap()), &Russian).ok()
    }

    #[test]
    fn text_needs_no_key_and_modifiers_are_released_in_reverse() {
        assert_eq!(press("✓").unwrap(), [Stroke::Text('✓')]);
        assert_eq!(
            press("Return").unwrap(),
            [Stroke::Key(1, true), Stroke::Key(1, false)]
        );
        assert_eq!(
            press("ctrl+Plus").unwrap(),
            [
                Stroke::Modifier(Modifier::Control, true),
                Stroke::Modifier(Modifier::Shift, true),
                Stroke::Key(3, true),
                Stroke::Key(3, false),
                Stroke::Modifier(Modifier::Shift, false),
                Stroke::Modifier(Modifier::Control, false),
            ]
        );
    }

    #[test]
    fn no_chord_goes_out_under_another_name() {
        assert_eq!(press("ctrl+q").unwrap()[1], Stroke::Key(2, true));
        assert_eq!(press("ctrl+й"), None);
        assert_eq!(press("alt+й").unwrap()[1], Stroke::Key(2, true));
        assert_eq!(press("alt+q"), None);
    }

    /// What the first keys make. Shortcuts know the very first as q, if no key makes that.
    struct Row(&'static str);

    impl Keyboard for Row {
        fn named(&self, _: Key) -> Option<u16> {
            None
        }

        fn making(&self, character: char) -> Option<(u16, bool)> {
            let at = self.0.chars().position(|it| it == character)?;
            Some((at as u16, false))
        }

        fn latin(&self, letter: char) -> Option<u16> {
            (letter == 'q').then_some(0)
        }
    }

    #[test]
    fn punctuation_does_not_go_out_as_a_letter() {
        let code = |chord: &str, row| Some(keys_of(&chord.parse().unwrap(), &Row(row)).ok()?.0);
        let (hebrew, dvorak) = ("/ק", "',q");
        assert_eq!(code("ctrl+/", hebrew), None);
        assert_eq!(code("ctrl+q", hebrew), Some(0));
        assert_eq!(code("ctrl+'", dvorak), Some(0));
        assert_eq!(code("ctrl+q", dvorak), Some(2));
    }
}
