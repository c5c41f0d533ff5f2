//! Keys and points as `SendInput` wants them.

use crate::models::{Bounds, Key, Modifier, Point};

pub const ESCAPE: u16 = 0x1b;

/// The virtual key for a key that makes no character.
pub fn named(key: Key) -> Option<u16> {
    Some(match key {
        Key::Backspace => 0x08,
        Key::Tab => 0x09,
        Key::Return => 0x0d,
        Key::Escape => ESCAPE,
        Key::Space => 0x20,
        Key::PageUp => 0x21,
        Key::PageDown => 0x22,
        Key::End => 0x23,
        Key::Home => 0x24,
        Key::ArrowLeft => 0x25,
        Key::ArrowUp => 0x26,
        Key::ArrowRight => 0x27,
        Key::ArrowDown => 0x28,
        Key::Insert => 0x2d,
        Key::Delete => 0x2e,
        Key::Menu => 0x5d,
        key => 0x6f + key.function_number()? as u16,
    })
}

/// The left one of each.
pub fn modifier(modifier: Modifier) -> u16 {
    match modifier {
        Modifier::Shift => 0xa0,
        Modifier::Control => 0xa2,
        Modifier::Alt => 0xa4,
        Modifier::Meta => 0x5b,
    }
}

pub fn latin(letter: char) -> Option<u16> {
    let code = letter.to_ascii_uppercase() as u16;
    letter.is_ascii_lowercase().then_some(code)
}

/// Without this mark an arrow is the number pad's, and Shift with it selects nothing.
pub fn is_extended(code: u16) -> bool {
    matches!(code, 0x21..=0x28 | 0x2d | 0x2e | 0x5b | 0x5d)
}

/// Reads the answer of `VkKeyScanExW`. A character that needs AltGr cannot be part of a chord.
pub fn scanned(answer: i16) -> Option<(u16, bool)> {
    let [code, held] = answer.to_le_bytes();
    (held <= 1).then_some((code.into(), held == 1))
}

/// The middle of a pixel, in 65,536ths of the rectangle around all monitors.
pub fn normalised((x, y): Point, desktop: Bounds) -> (i32, i32) {
    let share = |offset: f64, length: f64| {
        ((offset.floor() + 0.5) * 65_536.0 / length).clamp(0.0, 65_535.0) as i32
    };
    (
        share(x - desktop.x, desktop.width),
        share(y - desktop.y, desktop.height),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pixel_of_three_monitors_is_reached() {
        let desktop = Bounds::new(-3840.0, -200.0, 9600.0, 2160.0);
        for x in -3840..5760 {
            let (across, down) = normalised((x.into(), -200.0), desktop);
            assert_eq!(
                (across * 9600 / 65_536 - 3840, down * 2160 / 65_536),
                (x, 0)
            );
        }
    }

    #[test]
    fn keys_have_their_virtual_codes() {
        assert_eq!([Key::F1, Key::F12].map(named), [Some(0x70), Some(0x7b)]);
        assert_eq!(named(Key::Char('a')), None);
        assert_eq!(['q', 'й'].map(latin), [Some(0x51), None]);
        assert!(named(Key::Delete).is_some_and(is_extended));
        assert!(!named(Key::Return).is_some_and(is_extended));
        assert_eq!(
            [0x0041, 0x01bb, 0x0651, -1].map(scanned),
            [Some((0x41, false)), Some((0xbb, true)), None, None]
        );
    }
}
