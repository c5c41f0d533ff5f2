//! The person's keyboard layout, since the portal presses keys of that.

#![expect(unsafe_code, reason = "this is the edge of libxkbcommon")]

use std::collections::HashMap;
use std::ffi::CStr;

use xkbcommon_dl::{
    xkb_context_flags, xkb_keymap_compile_flags, xkb_keymap_format, xkbcommon_option,
};
use xkeysym::Keysym;

use crate::errors::{Error, Result};
use crate::models::{Key, Modifier};
use crate::platform::linux::keysym::symbol;
use crate::platform::shared::strokes::Keyboard;

/// XKB numbers keys this far above evdev.
pub(super) const XKB_OFFSET: u32 = 8;
/// The evdev codes of an ordinary keyboard are below this.
const KEYS: u16 = 128;
/// Plain, Shift, AltGr, and both.
const LEVELS: u32 = 4;

/// For each symbol, its key's evdev code and its level.
type Table = HashMap<Keysym, (u16, u32)>;

pub(super) struct Layout {
    own: Table,
    /// The other groups. A toolkit takes a shortcut's Latin letter from the first that has it.
    others: Vec<Table>,
}

impl Layout {
    /// One `group` of a keymap in XKB's notation.
    pub fn parse(keymap: &CStr, group: u32) -> Result<Self> {
        let mut others = tables(keymap)
            .filter(|it| it.len() > group as usize)
            .ok_or_else(|| Error::refused("libxkbcommon cannot read the keyboard layout."))?;
        let own = others.remove(group as usize);
        Ok(Self { own, others })
    }

    /// The keys to hold, then the one to press.
    pub fn keys_for(&self, character: char) -> Option<Vec<u16>> {
        let &(code, level) = self.own.get(&Keysym::from_char(character))?;
        let held = [(1, Keysym::Shift_L), (2, Keysym::ISO_Level3_Shift)];
        let held = held.into_iter().filter(|it| level & it.0 != 0);
        held.map(|it| self.plain(it.1))
            .chain([Some(code)])
            .collect()
    }

    pub fn modifier(&self, modifier: Modifier) -> Result<u16> {
        let symbol = match modifier {
            Modifier::Shift => Keysym::Shift_L,
            Modifier::Control => Keysym::Control_L,
            Modifier::Alt => Keysym::Alt_L,
            Modifier::Meta => Keysym::Super_L,
        };
        self.plain(symbol)
            .ok_or_else(|| Error::refused(format!("This keyboard has no {modifier:?} key.")))
    }

    fn plain(&self, symbol: Keysym) -> Option<u16> {
        self.own.get(&symbol).filter(|it| it.1 == 0).map(|it| it.0)
    }
}

impl Keyboard for Layout {
    fn named(&self, key: Key) -> Option<u16> {
        self.plain(symbol(key))
    }

    fn making(&self, character: char) -> Option<(u16, bool)> {
        let &(code, level) = self.own.get(&Keysym::from_char(character))?;
        (level < 2).then_some((code, level == 1))
    }

    fn latin(&self, letter: char) -> Option<u16> {
        let mut groups = self.others.iter().filter(|_| letter.is_ascii_lowercase());
        groups.find_map(|it| Some(it.get(&Keysym::from_char(letter))?.0))
    }
}

/// One for each group.
fn tables(text: &CStr) -> Option<Vec<Table>> {
    let xkb = xkbcommon_option()?;
    // SAFETY: the context is checked, and the keymap holds a reference of its own to it.
    let keymap = unsafe {
        let context = (xkb.xkb_context_new)(xkb_context_flags::XKB_CONTEXT_NO_FLAGS);
        if context.is_null() {
            return None;
        }
        let keymap = (xkb.xkb_keymap_new_from_string)(
            context,
            text.as_ptr(),
            xkb_keymap_format::XKB_KEYMAP_FORMAT_TEXT_V1,
            xkb_keymap_compile_flags::XKB_KEYMAP_COMPILE_NO_FLAGS,
        );
        (xkb.xkb_context_unref)(context);
        (!keymap.is_null()).then_some(keymap)?
    };
    let symbol_at = |code: u16, group, level| {
        let (code, mut symbols) = (u32::from(code) + XKB_OFFSET, std::ptr::null());
        // SAFETY: the keymap is live, and `symbols` points to as many as the call counts.
        unsafe {
            let count =
                (xkb.xkb_keymap_key_get_syms_by_level)(keymap, code, group, level, &mut symbols);
            (count == 1).then(|| Keysym::new(*symbols))
        }
    };
    let table = |group| {
        let places = (0..LEVELS).flat_map(|level| (1..KEYS).map(move |code| (code, level)));
        // Backwards, so that the plainest place of a symbol is the one that stays.
        let entry = |(code, level)| Some((symbol_at(code, group, level)?, (code, level)));
        places.rev().filter_map(entry).collect()
    };
    // SAFETY: the keymap is live until it is released here, and not used after.
    unsafe {
        let tables = (0..(xkb.xkb_keymap_num_layouts)(keymap))
            .map(table)
            .collect();
        (xkb.xkb_keymap_unref)(keymap);
        Some(tables)
    }
}
