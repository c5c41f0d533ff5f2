//! What we have changed and must put back: keys lent to a character, and a held mouse button.
//!
//! The list is kept on the root window, so that the next input tidies up after a killed process.

use x11rb::protocol::xkb::{ConnectionExt as _, ID, KeySymMap, SetMapAux};
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, Keycode, PropMode};
use x11rb::wrapper::ConnectionExt as _;
use xkeysym::Keysym;

use super::X11;
use crate::errors::Result;

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Loans {
    pub holds_button: bool,
    /// Longest unused first.
    pub keys: Vec<(Keycode, Keysym)>,
}

impl X11 {
    pub(super) fn loans(&self) -> Result<Loans> {
        let numbers = self.property(self.root, self.atoms._CARVE_LOANS)?.numbers();
        let Some((&button, keys)) = numbers.split_first() else {
            return Ok(Loans::default());
        };
        let keys = keys
            .as_chunks()
            .0
            .iter()
            .map(|&[keycode, symbol]| (keycode as Keycode, Keysym::new(symbol)));
        Ok(Loans {
            holds_button: button != 0,
            keys: keys.collect(),
        })
    }

    pub(super) fn record_loans(&self, loans: &Loans) -> Result<()> {
        let name = self.atoms._CARVE_LOANS;
        if *loans == Loans::default() {
            return Ok(self.conn.delete_property(self.root, name)?.check()?);
        }
        let keys = loans
            .keys
            .iter()
            .flat_map(|&(keycode, symbol)| [keycode.into(), symbol.raw()]);
        let numbers = Vec::from_iter([loans.holds_button.into()].into_iter().chain(keys));
        self.conn.change_property32(
            PropMode::REPLACE,
            self.root,
            name,
            AtomEnum::CARDINAL,
            &numbers,
        )?;
        Ok(())
    }

    /// Gives keys one symbol each, or none.
    ///
    /// It is one request, which also restates the keys between them, because every app and the
    /// window manager reload the whole keymap after each.
    pub(super) fn map_keys(&self, keys: &[(Keycode, Keysym)]) -> Result<()> {
        let keycodes = keys.iter().map(|&(keycode, _)| keycode);
        let (Some(first), Some(last)) = (keycodes.clone().min(), keycodes.max()) else {
            return Ok(());
        };
        let map = self.xkb_map()?;
        let all = (map.first_key_sym..=Keycode::MAX).zip(map.map.syms_rtrn.unwrap_or_default());
        let restate = |(keycode, key)| match keys.iter().find(|it| it.0 == keycode) {
            Some(&(_, Keysym::NoSymbol)) => KeySymMap {
                kt_index: [0; 4],
                group_info: 0,
                width: 0,
                syms: Vec::new(),
            },
            Some(&(_, symbol)) => KeySymMap {
                kt_index: [0; 4],
                group_info: 1,
                width: 1,
                syms: vec![symbol.raw()],
            },
            None => key,
        };
        let range = Vec::from_iter(
            all.filter(|(keycode, _)| (first..=last).contains(keycode))
                .map(restate),
        );
        let (count, symbols) = (
            range.len() as u8,
            range.iter().map(|it| it.syms.len() as u16).sum(),
        );
        let (core, parts) = (ID::USE_CORE_KBD.into(), SetMapAux::new().syms(range));
        #[rustfmt::skip]
        let request = self.conn.xkb_set_map(
            core, 0_u16.into(), map.min_key_code, map.max_key_code, 0, 0, first, count, symbols,
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0_u16.into(), &parts,
        )?;
        Ok(request.check()?)
    }

    pub(super) fn return_keys(&self, keys: &[(Keycode, Keysym)]) -> Result<()> {
        let mut ours = Vec::new();
        for &(keycode, symbol) in keys {
            // After a change of layout the key may be in real use.
            if self
                .conn
                .get_keyboard_mapping(keycode, 1)?
                .reply()?
                .keysyms
                .first()
                == Some(&symbol.raw())
            {
                ours.push((keycode, Keysym::NoSymbol));
            }
        }
        self.map_keys(&ours)
    }
}
