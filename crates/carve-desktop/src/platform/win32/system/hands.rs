//! The mouse and keyboard, and what would keep input from its window.

use std::sync::Arc;
use std::time::Duration;

use windows::Win32::Foundation::ERROR_HOTKEY_ALREADY_REGISTERED;
use windows::Win32::UI::Input::KeyboardAndMouse::*;
use windows::Win32::UI::WindowsAndMessaging::*;

use super::hook::Listener;
use super::patience::ping;
use super::send::{self, Layout};
use super::{panes, process};
use crate::errors::Result;
use crate::models::{Modifier, MouseButton, Window};
use crate::platform::shared::drag::Drag;
use crate::platform::shared::strokes::{Stroke, keys_of, strokes};
use crate::platform::shared::{HELD, soon};
use crate::platform::{Event, Hands, PATIENCE};
use crate::safety::{POST_EVENT_SETTLE, Tripwire};

/// An app that takes longer than this over one key gets no more until it has caught up.
const PER_KEY: Duration = Duration::from_millis(50);

pub struct Sender {
    listener: Listener,
    drag: Drag,
}

impl Sender {
    pub fn new(tripwire: Arc<Tripwire>) -> Self {
        Self {
            listener: Listener::new(tripwire),
            drag: Drag::new(),
        }
    }

    fn is_anything_held(&self) -> bool {
        let is_dragging = self.drag.is_held();
        let buttons = [VK_LBUTTON, VK_RBUTTON, VK_MBUTTON]
            .into_iter()
            .filter(|_| !is_dragging);
        let mut keys = buttons.chain([VK_SHIFT, VK_CONTROL, VK_MENU, VK_LWIN, VK_RWIN]);
        // SAFETY: it has no preconditions.
        keys.any(|it| unsafe { GetAsyncKeyState(it.0.into()) } < 0)
    }

    /// One at a time, since Windows cannot hold the focus still, and some apps garble a burst.
    fn post_keys(&self, events: &[Event]) -> Result<usize> {
        let window = panes::foreground();
        let layout = Layout::of(window);
        for (done, event) in events.iter().enumerate() {
            if done > 0 && (ping(window, PER_KEY).is_err() || panes::foreground() != window) {
                return Ok(done);
            }
            match strokes(event, &layout).and_then(|it| send::send(&it)) {
                // What went out must be counted. The next call meets the error again.
                Err(_) if done > 0 => return Ok(done),
                outcome => outcome?,
            }
        }
        Ok(events.len())
    }
}

impl Hands for Sender {
    fn listen_for_escape(&self) -> Result<()> {
        self.listener.listen()
    }

    fn raise(&self, window: &Window) -> Result<()> {
        if !window.focused {
            send::nudge()?;
        }
        let window = panes::hwnd_of(window);
        let flags = SWP_NOMOVE | SWP_NOSIZE | SWP_NOACTIVATE | SWP_ASYNCWINDOWPOS;
        // SAFETY: each fails cleanly on a stale handle. None waits for the app.
        unsafe {
            if IsIconic(window).as_bool() {
                let _ = ShowWindowAsync(window, SW_RESTORE);
            }
            let _ = SetForegroundWindow(window);
            let _ = SetWindowPos(window, Some(HWND_TOP), 0, 0, 0, 0, flags);
        }
        Ok(())
    }

    fn atomically(&self, step: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        step()
    }

    fn diversion(&self, window: &Window, events: &[Event]) -> Result<Option<String>> {
        let own = panes::hwnd_of(window);
        if process::outranks_us(window.info.handle.pid) {
            return Ok(Some(process::ELEVATED.to_owned()));
        }
        if WINDOW_STYLE(panes::style(own)).contains(WS_DISABLED) {
            return Ok(Some(
                "it is disabled, as while it waits for a dialog".to_owned(),
            ));
        }
        if !soon(|| !self.is_anything_held()) {
            return Ok(Some(HELD.to_owned()));
        }
        for event in events {
            if let Event::Key(chord) = event
                && !(chord.is_text() && chord.modifiers().is_empty())
                && is_hot_key(keys_of(chord, &Layout::of(own))?)
            {
                return Ok(Some(format!("a program has taken {chord} as its hot key")));
            }
        }
        Ok(None)
    }

    fn post(&self, events: &[Event]) -> Result<usize> {
        match events.first() {
            None => return Ok(0),
            Some(Event::Key(_)) => return self.post_keys(events),
            // A drag is ended even if the pointer cannot be moved.
            Some(Event::Move(point)) if !events.contains(&Event::Release) => send::move_to(*point)?,
            Some(_) => {}
        }
        let layout = Layout::of(panes::foreground());
        let all: Result<Vec<_>> = events.iter().map(|it| strokes(it, &layout)).collect();
        let all = all?.concat();
        if events.contains(&Event::Hold) {
            self.drag.set(true);
        }
        send::send(&all)?;
        if events.contains(&Event::Release) {
            self.drag.set(false);
        }
        Ok(events.len())
    }

    /// Windows does not show another thread's queue. A ping overtakes input, so it is sent twice.
    fn deliver(&self, window: &Window) -> Result<()> {
        for _ in 0..2 {
            std::thread::sleep(POST_EVENT_SETTLE);
            ping(panes::hwnd_of(window), PATIENCE)?;
        }
        Ok(())
    }

    fn let_go(&self) {
        if self.drag.is_held() && send::send(&[Stroke::Button(MouseButton::Left, false)]).is_ok() {
            self.drag.set(false);
        }
    }
}

/// The only way to learn that a hot key is taken is to try to take it.
fn is_hot_key((code, modifiers): (u16, Vec<Modifier>)) -> bool {
    const ID: i32 = 0xbca7;
    // It is always reserved for a debugger, and reaches the app if there is none.
    if code == VK_F12.0 {
        return false;
    }
    let held = modifiers.iter().fold(HOT_KEY_MODIFIERS(0), |all, it| {
        all | match it {
            Modifier::Control => MOD_CONTROL,
            Modifier::Alt => MOD_ALT,
            Modifier::Shift => MOD_SHIFT,
            Modifier::Meta => MOD_WIN,
        }
    });
    // SAFETY: they take plain numbers, and the key is given back by the thread that took it.
    let outcome = unsafe {
        RegisterHotKey(None, ID, held, code.into()).and_then(|()| UnregisterHotKey(None, ID))
    };
    outcome.is_err_and(|it| it.code() == ERROR_HOTKEY_ALREADY_REGISTERED.to_hresult())
}
