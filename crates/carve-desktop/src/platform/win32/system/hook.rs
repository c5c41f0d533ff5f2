//! Hearing Escape, through a low-level keyboard hook that lets every key pass.

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use windows::Win32::Foundation::{LPARAM, LRESULT, WPARAM};
use windows::Win32::System::LibraryLoader::GetModuleHandleW;
use windows::Win32::UI::WindowsAndMessaging::*;
use windows::core::Owned;

use super::pump::Pump;
use crate::errors::{Error, Result};
use crate::platform::shared::TAG;
use crate::platform::win32::codes::ESCAPE;
use crate::platform::win32::escape::EscapeKey;
use crate::safety::Tripwire;

struct Ear {
    tripwire: Arc<Tripwire>,
    /// Shared, so that a press that both the old hook and the new one hear counts once.
    key: Mutex<EscapeKey>,
}

thread_local! {
    /// A hook is called on the thread that set it, and with no argument of ours.
    static EAR: OnceCell<Arc<Ear>> = const { OnceCell::new() };
}

pub struct Listener {
    ear: Arc<Ear>,
    pump: Mutex<Option<Pump>>,
}

impl Listener {
    pub fn new(tripwire: Arc<Tripwire>) -> Self {
        let key = Mutex::default();
        Self {
            ear: Arc::new(Ear { tripwire, key }),
            pump: Mutex::default(),
        }
    }

    /// Sets the hook anew. Windows removes one that was slow once, and gives no way to tell.
    pub fn listen(&self) -> Result<()> {
        let (ear, tripwire) = (self.ear.clone(), self.ear.tripwire.clone());
        let install = move || {
            let _ = EAR.with(|it| it.set(ear));
            // SAFETY: `hear` has the signature of this kind of hook, and the hook is ours to remove.
            unsafe {
                let module = GetModuleHandleW(None)?.into();
                SetWindowsHookExW(WH_KEYBOARD_LL, Some(hear), Some(module), 0)
                    .map(|it| Owned::new(it))
            }
        };
        let pump = Pump::start(install, move || tripwire.is_armed()).map_err(|error| {
            let detail = error.to_string().trim_end_matches('.').to_owned();
            Error::KillSwitchUnavailable { detail }
        })?;
        *self.pump.lock() = Some(pump);
        Ok(())
    }
}

unsafe extern "system" fn hear(code: i32, message: WPARAM, details: LPARAM) -> LRESULT {
    if code == HC_ACTION as i32 {
        // SAFETY: with this code it points to the key's details, for the length of the call.
        let key = unsafe { &*(details.0 as *const KBDLLHOOKSTRUCT) };
        let is_ours = key.flags.contains(LLKHF_INJECTED) && key.dwExtraInfo == TAG as usize;
        if key.vkCode == u32::from(ESCAPE) && !is_ours {
            let is_down = !key.flags.contains(LLKHF_UP);
            EAR.with(|ear| {
                if let Some(ear) = ear.get()
                    && ear.key.lock().is_press(is_down, key.time)
                {
                    ear.tripwire
                        .escape_pressed(Duration::from_millis(key.time.into()));
                }
            });
        }
    }
    // SAFETY: the arguments are passed on as they came.
    unsafe { CallNextHookEx(None, code, message, details) }
}
