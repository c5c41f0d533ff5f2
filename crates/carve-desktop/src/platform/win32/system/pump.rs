//! A thread that takes messages, which is how Windows calls a hook.

use std::sync::mpsc;

use windows::Win32::Foundation::{LPARAM, WPARAM};
use windows::Win32::System::Threading::GetCurrentThreadId;
use windows::Win32::UI::WindowsAndMessaging::*;

use crate::errors::{Error, Result};

/// Dropping it ends the thread, and with it the hooks.
pub struct Pump {
    thread: u32,
    /// While this is open, no other thread can be given the same number.
    _handle: std::thread::JoinHandle<()>,
}

impl Pump {
    /// Runs `install` on a new thread, which holds the result until `is_wanted` turns false.
    pub fn start<Hooks>(
        install: impl FnOnce() -> windows::core::Result<Hooks> + Send + 'static,
        is_wanted: impl Fn() -> bool + Send + 'static,
    ) -> Result<Self> {
        let (sender, receiver) = mpsc::channel();
        let run = move || {
            let mut message = MSG::default();
            // SAFETY: the timer has no callback, and ends with the thread. Setting it also makes the
            // queue that `drop` posts to.
            let thread = unsafe {
                SetTimer(None, 0, 1000, None);
                GetCurrentThreadId()
            };
            let hooks = install();
            let _ = sender.send(hooks.as_ref().map(|_| thread).map_err(Clone::clone));
            // SAFETY: `message` outlives the call. It gives 0 for WM_QUIT, and -1 for an error.
            let mut take = || unsafe { GetMessageW(&mut message, None, 0, 0) }.0 > 0;
            while hooks.is_ok() && take() && is_wanted() {}
        };
        let handle = std::thread::Builder::new()
            .spawn(run)
            .map_err(|error| Error::os("start a thread", error))?;
        let thread = receiver
            .recv()
            .map_err(|error| Error::os("set a hook", error))?
            .map_err(|error| Error::os("set a hook", error))?;
        Ok(Self {
            thread,
            _handle: handle,
        })
    }
}

impl Drop for Pump {
    fn drop(&mut self) {
        // SAFETY: the message carries nothing. It fails only if the thread has already ended.
        let _ = unsafe { PostThreadMessageW(self.thread, WM_QUIT, WPARAM(0), LPARAM(0)) };
    }
}
