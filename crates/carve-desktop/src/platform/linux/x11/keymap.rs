//! Which keys make a character on the layout in use.

use std::collections::HashMap;

use x11rb::protocol::xkb::{
    ConnectionExt as _, GetMapMap, GetMapReply, KeySymMap, KeyType, MapPart,
};
use x11rb::protocol::xproto::{Keycode, ModMask};
use xkeysym::{Keysym, key};

use super::X11;
use crate::errors::Result;
use crate::models::Modifier;

/// Past this are media keys and the like, which some apps take for what is printed on them.
const LAST_TYPING_KEY: Keycode = 135;

/// A key to press, with the keys to hold for it.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Stroke {
    pub held: Vec<Keycode>,
    pub keycode: Keycode,
}

pub(super) struct Keymap {
    strokes: HashMap<Keysym, Stroke>,
    /// The keys' first symbols in every layout, by which shortcuts work when another is in use.
    anywhere: HashMap<Keysym, Keycode>,
    /// The bits that each modifier key sets.
    masks: HashMap<Keycode, ModMask>,
    /// The keys that make nothing.
    pub spare: Vec<Keycode>,
}

impl X11 {
    pub(super) fn keymap(&self) -> Result<Keymap> {
        let reply = self.xkb_map()?;
        Ok(Keymap::new(
            reply.map,
            reply.first_key_sym,
            self.keyboard_state()?.group.into(),
        ))
    }

    pub(super) fn xkb_map(&self) -> Result<GetMapReply> {
        let keyboard = self.keyboard()?;
        let (parts, none) = (
            MapPart::KEY_TYPES | MapPart::KEY_SYMS | MapPart::MODIFIER_MAP,
            MapPart::default(),
        );
        let asked = self.conn.xkb_get_map(
            keyboard,
            parts,
            none,
            0,
            0,
            0,
            0,
            0,
            0,
            0,
            0,
            0_u16.into(),
            0,
            0,
            0,
            0,
            0,
            0,
        )?;
        Ok(asked.reply()?)
    }
}

impl Keymap {
    fn new(map: GetMapMap, first: Keycode, group: u8) -> Self {
        let (types, keys) = (
            map.types_rtrn.unwrap_or_default(),
            map.syms_rtrn.unwrap_or_default(),
        );
        let masks: HashMap<_, _> = map
            .modmap_rtrn
            .iter()
            .flatten()
            .map(|it| (it.keycode, it.mods))
            .collect();
        let keys = Vec::from_iter((first..=Keycode::MAX).zip(&keys));
        let selector = |symbol| {
            let mut making = keys
                .iter()
                .filter(|(_, key)| key.syms.first() == Some(&symbol));
            making.find_map(|(keycode, _)| Some((*keycode, *masks.get(keycode)?)))
        };
        let selectors = Vec::from_iter(
            [key::Shift_L, key::ISO_Level3_Shift]
                .into_iter()
                .filter_map(selector),
        );
        let mut found = Vec::new();
        for &(keycode, key) in &keys {
            let group = usize::from(group.checked_rem(key.group_info & 0xf).unwrap_or(0) % 4);
            let symbols = key
                .syms
                .iter()
                .skip(group * usize::from(key.width))
                .take(key.width.into());
            for (level, &symbol) in (0..).zip(symbols) {
                let held = types
                    .get(usize::from(key.kt_index[group]))
                    .and_then(|it| held_for(it, level, &selectors));
                found.extend(held.map(|held| (Keysym::new(symbol), Stroke { held, keycode })));
            }
        }
        // What the keypad makes depends on Num Lock.
        found.retain(|(symbol, _)| !symbol.is_keypad_key());
        found.sort_by_key(|(_, it)| {
            std::cmp::Reverse((it.keycode > LAST_TYPING_KEY, it.held.len(), it.keycode))
        });
        let is_spare = |(keycode, key): &&(Keycode, &KeySymMap)| {
            // Among the media keys, which are the same in the layouts of all devices.
            *keycode > LAST_TYPING_KEY
                && !masks.contains_key(keycode)
                && key.syms.iter().all(|&it| it == 0)
        };
        let firsts = keys.iter().rev().flat_map(|&(keycode, key)| {
            key.syms
                .iter()
                .step_by(key.width.max(1).into())
                .map(move |&it| (canonical(Keysym::new(it)), keycode))
        });
        Self {
            anywhere: firsts.collect(),
            spare: keys
                .iter()
                .filter(is_spare)
                .map(|&(keycode, _)| keycode)
                .collect(),
            strokes: found
                .into_iter()
                .map(|(symbol, stroke)| (canonical(symbol), stroke))
                .collect(),
            masks,
        }
    }

    pub fn stroke(&self, symbol: Keysym) -> Option<&Stroke> {
        self.strokes.get(&symbol)
    }

    /// The key that a shortcut with `symbol` uses, if the layout in use lacks that symbol.
    pub fn shortcut_key(&self, symbol: Keysym) -> Option<Keycode> {
        self.anywhere.get(&symbol).copied().filter(|&it| {
            it <= LAST_TYPING_KEY
                && self
                    .stroke(symbol)
                    .is_none_or(|own| own.keycode > LAST_TYPING_KEY)
        })
    }

    pub fn modifier(&self, modifier: Modifier) -> Option<Keycode> {
        let symbol = match modifier {
            Modifier::Control => Keysym::Control_L,
            Modifier::Alt => Keysym::Alt_L,
            Modifier::Shift => Keysym::Shift_L,
            Modifier::Meta => Keysym::Super_L,
        };
        self.stroke(symbol).map(|it| it.keycode)
    }

    pub fn mask(&self, held: &[Keycode]) -> ModMask {
        held.iter()
            .filter_map(|it| self.masks.get(it))
            .fold(ModMask::default(), |all, &it| all | it)
    }

    /// Notes that a key now makes `symbol`, and nothing else.
    pub fn assign(&mut self, keycode: Keycode, symbol: Keysym) {
        self.strokes.retain(|_, it| it.keycode != keycode);
        self.strokes.insert(
            symbol,
            Stroke {
                held: Vec::new(),
                keycode,
            },
        );
    }
}

/// The fewest of Shift and AltGr that reach a level of a key.
fn held_for(kind: &KeyType, level: u8, selectors: &[(Keycode, ModMask)]) -> Option<Vec<Keycode>> {
    if level == 0 {
        return Some(Vec::new());
    }
    let ways = kind
        .map
        .iter()
        .filter(|it| it.active && it.level == level)
        .filter_map(|entry| {
            let needed = selectors
                .iter()
                .filter(|(_, mask)| entry.mods_mask.intersects(*mask));
            let reached = needed
                .clone()
                .fold(ModMask::default(), |all, &(_, mask)| all | mask);
            (reached == entry.mods_mask)
                .then(|| Vec::from_iter(needed.map(|&(keycode, _)| keycode)))
        });
    ways.min_by_key(Vec::len)
}

/// Many characters have both an old symbol and a Unicode one.
fn canonical(symbol: Keysym) -> Keysym {
    symbol
        .key_char()
        .filter(|it| !it.is_control())
        .map_or(symbol, Keysym::from_char)
}
