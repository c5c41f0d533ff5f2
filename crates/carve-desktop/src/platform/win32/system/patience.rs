//! Deadlines for calls that wait on another program.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use windows::Win32::Foundation::{
    ERROR_ACCESS_DENIED, GetLastError, HWND, LPARAM, SetLastError, WIN32_ERROR, WPARAM,
};
use windows::Win32::UI::WindowsAndMessaging::*;

use super::dpi::RealPixels;
use crate::errors::{Error, Result};
use crate::platform::PATIENCE;

/// Says that the app has just answered. It fails once nobody waits for the work any more.
pub type Progress<'a> = &'a dyn Fn() -> Result<()>;

/// Runs `work` on a thread of its own, and gives up on it when it makes no progress for a while.
///
/// The thread is in no single-threaded apartment, whatever the caller's is.
pub fn patiently<T: Send + 'static>(
    work: impl FnOnce(Progress) -> Result<T> + Send + 'static,
) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    let run = move || {
        let _pixels = RealPixels::enter();
        let outcome = work(&|| sender.send(None).map_err(|_| Error::Cancelled));
        let _ = sender.send(Some(outcome));
    };
    std::thread::Builder::new()
        .spawn(run)
        .map_err(|error| Error::os("start a thread", error))?;
    loop {
        match receiver.recv_timeout(PATIENCE) {
            Ok(None) => {}
            Ok(Some(outcome)) => return outcome,
            Err(RecvTimeoutError::Timeout) => return Err(Error::AppNotResponding),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Error::refused("The call broke off."));
            }
        }
    }
}

/// Waits until the window's thread looks at its messages. One that is gone has nothing left to read.
pub fn ping(window: HWND, limit: Duration) -> Result<()> {
    let (flags, limit) = (
        SMTO_ABORTIFHUNG | SMTO_ERRORONEXIT,
        limit.as_millis() as u32,
    );
    // SAFETY: the message carries nothing, and a stale handle fails cleanly.
    let is_hung = unsafe {
        // A failure does not always set it.
        SetLastError(WIN32_ERROR(0));
        SendMessageTimeoutW(window, WM_NULL, WPARAM(0), LPARAM(0), flags, limit, None).0 == 0
            && GetLastError() != ERROR_ACCESS_DENIED
            && IsWindow(Some(window)).as_bool()
    };
    if is_hung {
        Err(Error::AppNotResponding)
    } else {
        Ok(())
    }
}
