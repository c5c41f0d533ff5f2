//! Input, through XTEST.

use x11rb::connection::Connection;
use x11rb::protocol::xinput::{ConnectionExt as _, Device, DeviceType};
use x11rb::protocol::xkb::{ConnectionExt as _, GetStateReply, ID};
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ClientMessageEvent, ConfigureWindowAux,
    ConnectionExt as _, EventMask, InputFocus, KEY_PRESS_EVENT, KEY_RELEASE_EVENT, Keycode,
    MOTION_NOTIFY_EVENT, ModMask, StackMode,
};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::wrapper::{ConnectionExt as _, GrabServer};
use x11rb::{CURRENT_TIME, NONE};

use super::keymap::{Keymap, Stroke};
use super::loans::Loans;
use super::{X11, xid};
use crate::errors::{Error, Result};
use crate::models::{Chord, Key, Modifier, MouseButton, Window};
use crate::platform::linux::keysym::symbol;
use crate::platform::{Direction, Event, Hands, Screen};

const LEFT: u8 = 1;
/// Marks a request to activate a window as a person's, which window managers do not second-guess.
const FROM_PAGER: u32 = 2;

impl Hands for X11 {
    fn listen_for_escape(&self) -> Result<()> {
        self.keyboard()?;
        self.hub.listen_for_keys()
    }

    fn raise(&self, window: &Window) -> Result<()> {
        let id = xid(window);
        if self.has_window_manager()? {
            let message = ClientMessageEvent::new(
                32,
                id,
                self.atoms._NET_ACTIVE_WINDOW,
                [FROM_PAGER, 0, 0, 0, 0],
            );
            return self.tell(
                self.root,
                EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY,
                message,
            );
        }
        self.conn
            .configure_window(id, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))?;
        if !window.focused {
            self.conn
                .set_input_focus(InputFocus::PARENT, id, CURRENT_TIME)?;
        }
        Ok(self.conn.sync()?)
    }

    fn atomically(&self, step: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        let grab = GrabServer::grab(&*self.conn)?;
        let outcome = step();
        drop(grab);
        self.conn.flush()?;
        outcome
    }

    fn diversion(&self, window: &Window, events: &[Event]) -> Result<Option<String>> {
        self.find_diversion(window, events)
    }

    fn post(&self, events: &[Event]) -> Result<usize> {
        let (state, was) = (self.keyboard_state()?, self.loans()?);
        let mut plan = Plan {
            keymap: self.keymap()?,
            loans: was.clone(),
            used: 0,
        };
        let strokes = Vec::from_iter(events.iter().map_while(|event| plan.stroke(event)));
        if strokes.is_empty() && !events.is_empty() {
            let detail = "The keyboard layout lacks this key, and has none to spare.".to_owned();
            return Err(Error::refused(detail));
        }
        if plan.loans != was {
            self.record_loans(&plan.loans)?;
        }
        let lent = Vec::from_iter(
            plan.loans
                .keys
                .iter()
                .copied()
                .filter(|it| !was.keys.contains(it)),
        );
        if !lent.is_empty() {
            // Chromium reads keys and the keymap on two connections, so the keymap must get there first.
            return self.map_keys(&lent).map(|()| 0);
        }
        // All in one write, so that not even a kill can come between a press and its release.
        let is_capitals = state.locked_mods.contains(ModMask::LOCK);
        is_capitals.then(|| self.lock_capitals(false)).transpose()?;
        events
            .iter()
            .zip(&strokes)
            .try_for_each(|(event, stroke)| self.emit(event, stroke))?;
        is_capitals.then(|| self.lock_capitals(true)).transpose()?;
        self.conn.sync()?;
        Ok(strokes.len())
    }

    fn deliver(&self, window: &Window) -> Result<()> {
        self.wait_until_read(window)
    }

    fn let_go(&self) {
        // Without a connection there is nothing left to put back.
        let _ = self.loans().and_then(|loans| {
            if loans == Loans::default() {
                return Ok(());
            }
            loans
                .holds_button
                .then(|| self.fake(BUTTON_RELEASE_EVENT, LEFT))
                .transpose()?;
            self.return_keys(&loans.keys)?;
            self.record_loans(&Loans::default())
        });
    }
}

impl X11 {
    /// The device that XTEST presses keys on. Each device may have a layout of its own.
    pub(super) fn keyboard(&self) -> Result<u16> {
        let mut known = self.keyboard.lock();
        if let Some(keyboard) = *known {
            return Ok(keyboard);
        }
        let unavailable = |detail: &str| Error::KillSwitchUnavailable {
            detail: detail.to_owned(),
        };
        if self.has_extension("XWAYLAND") {
            return Err(unavailable(
                "Wayland hides the keyboard from X11 programs, so use `--desktop private`",
            ));
        }
        if !["XInputExtension", "XKEYBOARD", "XTEST"]
            .into_iter()
            .all(|it| self.has_extension(it))
        {
            return Err(unavailable(
                "the X server lacks one of XInput, XKB and XTEST",
            ));
        }
        self.conn.xkb_use_extension(1, 0)?.reply()?;
        // Before 2.1, keys are not reported while a menu has grabbed the keyboard.
        if self
            .conn
            .xinput_xi_query_version(2, 2)?
            .reply()?
            .minor_version
            < 1
        {
            return Err(unavailable("the X server's XInput is older than 2.1"));
        }
        let devices = self
            .conn
            .xinput_xi_query_device(Device::ALL)?
            .reply()?
            .infos;
        let own = devices.iter().find(|it| {
            it.type_ == DeviceType::SLAVE_KEYBOARD && it.name.ends_with(b"XTEST keyboard")
        });
        Ok(*known.insert(own.map_or(ID::USE_CORE_KBD.into(), |it| it.deviceid)))
    }

    pub(super) fn keyboard_state(&self) -> Result<GetStateReply> {
        Ok(self.conn.xkb_get_state(ID::USE_CORE_KBD.into())?.reply()?)
    }

    fn lock_capitals(&self, is_on: bool) -> Result<()> {
        let (core, none) = (ID::USE_CORE_KBD.into(), ModMask::default());
        let locks = if is_on { ModMask::LOCK } else { none };
        self.conn.xkb_latch_lock_state(
            core,
            ModMask::LOCK,
            locks,
            false,
            0.into(),
            none,
            false,
            0,
        )?;
        Ok(())
    }

    fn emit(&self, event: &Event, stroke: &Stroke) -> Result<()> {
        let click = |button| {
            self.fake(BUTTON_PRESS_EVENT, button)
                .and_then(|_| self.fake(BUTTON_RELEASE_EVENT, button))
        };
        stroke
            .held
            .iter()
            .try_for_each(|&it| self.fake(KEY_PRESS_EVENT, it).map(drop))?;
        match event {
            &Event::Move((x, y)) => self
                .conn
                .xtest_fake_input(
                    MOTION_NOTIFY_EVENT,
                    0,
                    CURRENT_TIME,
                    self.root,
                    x as i16,
                    y as i16,
                    0,
                )?
                .sequence_number(),
            Event::Click(MouseButton::Left, _) => click(LEFT)?,
            Event::Click(MouseButton::Middle, _) => click(2)?,
            Event::Click(MouseButton::Right, _) => click(3)?,
            Event::Wheel(Direction::Up) => click(4)?,
            Event::Wheel(Direction::Down) => click(5)?,
            Event::Wheel(Direction::Left) => click(6)?,
            Event::Wheel(Direction::Right) => click(7)?,
            Event::Hold => self.fake(BUTTON_PRESS_EVENT, LEFT)?,
            Event::Release => self.fake(BUTTON_RELEASE_EVENT, LEFT)?,
            Event::Key(chord) => {
                // Locked first, so that the listener cannot hear the press before it knows of it.
                let mut own_escapes = self.hub.own_escapes.lock();
                let press = self.fake(KEY_PRESS_EVENT, stroke.keycode)?;
                own_escapes.extend((chord.key() == Key::Escape).then_some(press));
                self.fake(KEY_RELEASE_EVENT, stroke.keycode)?
            }
        };
        stroke
            .held
            .iter()
            .rev()
            .try_for_each(|&it| self.fake(KEY_RELEASE_EVENT, it).map(drop))
    }

    /// Returns the request's number.
    fn fake(&self, kind: u8, detail: u8) -> Result<u64> {
        Ok(self
            .conn
            .xtest_fake_input(kind, detail, CURRENT_TIME, NONE, 0, 0, 0)?
            .sequence_number())
    }
}

/// The keys for one post, with those that must be borrowed for it.
struct Plan {
    keymap: Keymap,
    loans: Loans,
    /// How many loans, counted from the last, this post needs as they are.
    used: usize,
}

impl Plan {
    /// None if it must wait until the app has read the keys before it.
    fn stroke(&mut self, event: &Event) -> Option<Stroke> {
        match event {
            Event::Key(chord) => self.chord(chord),
            Event::Click(_, modifiers) => Some(Stroke {
                held: self.held(modifiers)?,
                keycode: 0,
            }),
            Event::Hold | Event::Release => {
                self.loans.holds_button = *event == Event::Hold;
                Some(Stroke::default())
            }
            Event::Move(_) | Event::Wheel(_) => Some(Stroke::default()),
        }
    }

    fn held(&self, modifiers: &[Modifier]) -> Option<Vec<Keycode>> {
        modifiers
            .iter()
            .map(|&it| self.keymap.modifier(it))
            .collect()
    }

    fn chord(&mut self, chord: &Chord) -> Option<Stroke> {
        let symbol = symbol(chord.key());
        if let Some(keycode) = self
            .keymap
            .shortcut_key(symbol)
            .filter(|_| !chord.is_text())
        {
            return Some(Stroke {
                held: self.held(chord.modifiers())?,
                keycode,
            });
        }
        if self.keymap.stroke(symbol).is_none() {
            let is_any_idle = self.used < self.loans.keys.len();
            let keycode = self
                .keymap
                .spare
                .pop()
                .or_else(|| is_any_idle.then(|| self.loans.keys.remove(0).0))?;
            self.keymap.assign(keycode, symbol);
            self.loans.keys.insert(0, (keycode, symbol));
        }
        let idle = self.loans.keys.len() - self.used;
        if let Some(at) = self.loans.keys[..idle]
            .iter()
            .position(|&(_, lent)| lent == symbol)
        {
            self.loans.keys[at..].rotate_left(1);
            self.used += 1;
        }
        let (own, mut held) = (self.keymap.stroke(symbol)?, self.held(chord.modifiers())?);
        held.retain(|it| !own.held.contains(it));
        held.extend(&own.held);
        Some(Stroke {
            held,
            keycode: own.keycode,
        })
    }
}
