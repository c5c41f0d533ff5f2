//! Keys by the names that X11 and Wayland share.

use xkeysym::{Keysym, key};

use crate::models::Key;

pub(super) fn symbol(key: Key) -> Keysym {
    match key {
        Key::Char(character) => Keysym::from_char(character),
        Key::Return => Keysym::Return,
        Key::Escape => Keysym::Escape,
        Key::Tab => Keysym::Tab,
        Key::Space => Keysym::space,
        Key::Backspace => Keysym::BackSpace,
        Key::Delete => Keysym::Delete,
        Key::Insert => Keysym::Insert,
        Key::Menu => Keysym::Menu,
        Key::ArrowUp => Keysym::Up,
        Key::ArrowDown => Keysym::Down,
        Key::ArrowLeft => Keysym::Left,
        Key::ArrowRight => Keysym::Right,
        Key::Home => Keysym::Home,
        Key::End => Keysym::End,
        Key::PageUp => Keysym::Prior,
        Key::PageDown => Keysym::Next,
        // A chord spells the punctuation keys as characters, so only these are left.
        function => Keysym::new(key::F1 - 1 + function.function_number().unwrap_or(1)),
    }
}
