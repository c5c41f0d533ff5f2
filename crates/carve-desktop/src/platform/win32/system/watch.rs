//! Noticing changes, through the events that Windows sends to assistive programs.

use std::cell::OnceCell;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use windows::Win32::Foundation::HWND;
use windows::Win32::UI::Accessibility::{HWINEVENTHOOK, SetWinEventHook};
use windows::Win32::UI::WindowsAndMessaging::*;
use windows::core::Owned;

use super::pump::Pump;
use crate::errors::Result;
use crate::platform::Activity;

thread_local! {
    static BELL: OnceCell<SyncSender<()>> = const { OnceCell::new() };
}

pub struct Watch {
    rings: Receiver<()>,
    _pump: Pump,
}

impl Watch {
    /// Hears of any window that comes to the front, and of all that changes in one process.
    pub fn start(pid: Option<u32>) -> Result<Self> {
        let (bell, rings) = mpsc::sync_channel(1);
        let install = move || {
            let _ = BELL.with(|it| it.set(bell));
            let anywhere = hook(EVENT_SYSTEM_FOREGROUND, EVENT_SYSTEM_FOREGROUND, 0)?;
            let within = match pid {
                Some(pid) => hook(EVENT_SYSTEM_MENUSTART, EVENT_OBJECT_END, pid)?,
                None => hook(EVENT_OBJECT_SHOW, EVENT_OBJECT_HIDE, 0)?,
            };
            Ok([anywhere, within])
        };
        let pump = Pump::start(install, || true)?;
        Ok(Self { rings, _pump: pump })
    }
}

impl Activity for Watch {
    fn wait(&mut self, timeout: Duration) -> bool {
        self.rings.recv_timeout(timeout).is_ok()
    }
}

fn hook(first: u32, last: u32, pid: u32) -> windows::core::Result<Owned<HWINEVENTHOOK>> {
    // SAFETY: out of context, `ring` is called on this thread, which also removes the hook.
    let hook = unsafe {
        Owned::new(SetWinEventHook(
            first,
            last,
            None,
            Some(ring),
            pid,
            0,
            WINEVENT_OUTOFCONTEXT,
        ))
    };
    if hook.is_invalid() {
        Err(windows::core::Error::from_thread())
    } else {
        Ok(hook)
    }
}

extern "system" fn ring(_: HWINEVENTHOOK, _: u32, _: HWND, object: i32, _: i32, _: u32, _: u32) {
    if object != OBJID_CURSOR.0 {
        // A full channel has already been rung.
        BELL.with(|it| it.get().map(|bell| bell.try_send(())));
    }
}
