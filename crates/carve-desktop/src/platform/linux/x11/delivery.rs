//! Whether input will reach its window, and when it has.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt as _, EventMask, GrabMode, GrabStatus,
};
use x11rb::{CURRENT_TIME, NONE};

use super::events::{Notice, Watch};

use super::{X11, xid};
use crate::errors::{Error, Result};
use crate::models::{Chord, Window};
use crate::platform::linux::{is_suspended, keysym::symbol};
use crate::platform::{Activity, Event, PATIENCE, Screen};
use crate::safety::shortcut;

/// How long an app that answers no pings has to show that it read borrowed keys.
const ECHO: Duration = Duration::from_millis(300);
const ECHO_PAUSE: Duration = Duration::from_millis(40);

static PINGS: AtomicU32 = AtomicU32::new(0);

impl X11 {
    pub(super) fn find_diversion(
        &self,
        window: &Window,
        events: &[Event],
    ) -> Result<Option<String>> {
        // In a drag, the grabs are the app's and the button is ours.
        if self.loans()?.holds_button {
            return Ok(None);
        }
        let state = self.keyboard_state()?;
        if u16::from(state.base_mods) != 0 || u16::from(state.ptr_btn_state) != 0 {
            return Ok(Some(
                "someone is holding a modifier key or a mouse button".to_owned(),
            ));
        }
        let uses_pointer = events.iter().any(|it| !matches!(it, Event::Key(_)));
        if window.popups.is_empty()
            && (self.is_keyboard_grabbed()? || uses_pointer && self.is_pointer_grabbed()?)
        {
            return Ok(Some(
                match self.windows()?.iter().find(|it| !it.popups.is_empty()) {
                    Some(other) => format!(
                        "window {} has a menu open, which Escape there closes",
                        other.info.handle
                    ),
                    None => {
                        "another program, such as a screen lock, has taken all input".to_owned()
                    }
                },
            ));
        }
        for event in events {
            if let Event::Key(chord) = event
                && !chord.is_text()
                && !shortcut::closes_window(chord)
                && self.is_bound_elsewhere(chord)?
            {
                return Ok(Some(format!("{chord} is a shortcut of the desktop")));
            }
        }
        Ok(None)
    }

    // A grab for an unseen window always fails, and so disturbs nothing, but it says why it failed.
    fn is_keyboard_grabbed(&self) -> Result<bool> {
        let grab = self.conn.grab_keyboard(
            false,
            self.unseen,
            CURRENT_TIME,
            GrabMode::ASYNC,
            GrabMode::ASYNC,
        )?;
        Ok(grab.reply()?.status == GrabStatus::ALREADY_GRABBED)
    }

    fn is_pointer_grabbed(&self) -> Result<bool> {
        let mode = GrabMode::ASYNC;
        let grab = self.conn.grab_pointer(
            false,
            self.unseen,
            EventMask::NO_EVENT,
            mode,
            mode,
            NONE,
            NONE,
            CURRENT_TIME,
        )?;
        Ok(grab.reply()?.status == GrabStatus::ALREADY_GRABBED)
    }

    /// Only one client can bind a chord on the root window.
    fn is_bound_elsewhere(&self, chord: &Chord) -> Result<bool> {
        let keymap = self.keymap()?;
        let Some(stroke) = keymap.stroke(symbol(chord.key())) else {
            return Ok(false);
        };
        let held = chord
            .modifiers()
            .iter()
            .filter_map(|&it| keymap.modifier(it))
            .chain(stroke.held.clone());
        let (mask, mode) = (keymap.mask(&Vec::from_iter(held)), GrabMode::ASYNC);
        let is_taken = self
            .conn
            .grab_key(false, self.root, mask, stroke.keycode, mode, mode)?
            .check()
            .is_err();
        self.conn.ungrab_key(stroke.keycode, self.root, mask)?;
        Ok(is_taken)
    }

    pub(super) fn wait_until_read(&self, window: &Window) -> Result<()> {
        let (start, loans) = (Instant::now(), self.loans()?);
        // A window manager holds a click until it has seen it. A menu's grab is not waited for.
        let has_no_menu = || {
            self.window(window.info.handle)
                .is_ok_and(|it| it.popups.is_empty())
        };
        while !loans.holds_button
            && self.is_pointer_grabbed()?
            && start.elapsed() < PATIENCE
            && has_no_menu()
        {
            std::thread::sleep(Duration::from_millis(1));
        }
        let start = Instant::now();
        if !self.ping(window)? && !loans.keys.is_empty() {
            let mut watch = Watch::new(self, Some(window))?;
            let mut pause = ECHO;
            while watch.wait(pause) && start.elapsed() < PATIENCE {
                pause = ECHO_PAUSE;
            }
        }
        Ok(())
    }

    /// Waits until the app has read every event so far. False if it does not take pings.
    pub(super) fn ping(&self, window: &Window) -> Result<bool> {
        let (id, atoms) = (xid(window), &self.atoms);
        if !self
            .property(id, atoms.WM_PROTOCOLS)?
            .numbers()
            .contains(&atoms._NET_WM_PING)
        {
            return if is_suspended(window.info.handle.pid) {
                Err(Error::AppNotResponding)
            } else {
                Ok(false)
            };
        }
        let (notices, deadline) = (self.hub.subscribe(), Instant::now() + PATIENCE);
        let token = self
            .unseen
            .wrapping_add(PINGS.fetch_add(1, Ordering::Relaxed));
        let ping = ClientMessageEvent::new(
            32,
            id,
            atoms.WM_PROTOCOLS,
            [atoms._NET_WM_PING, CURRENT_TIME, id, token, 0],
        );
        let _ = self.tell(id, EventMask::NO_EVENT, ping);
        // A window that closed in answer to the input has read it.
        while self.window(window.info.handle).is_ok() {
            match notices.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(notice) if notice == Notice::Pong(token) => break,
                Ok(_) => {}
                Err(_) => return Err(Error::AppNotResponding),
            }
        }
        Ok(true)
    }
}
