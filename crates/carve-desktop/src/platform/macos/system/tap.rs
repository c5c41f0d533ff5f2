//! Hearing Escape, through an event tap that only listens.

use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use objc2_core_foundation::{CFMachPort, CFRetained, CFRunLoop, kCFRunLoopDefaultMode};
use objc2_core_graphics::*;
use parking_lot::Mutex;

use super::permissions;
use crate::errors::{Error, Permission, Result};
use crate::platform::PATIENCE;
use crate::platform::macos::codes::ESCAPE;
use crate::platform::shared::TAG;
use crate::safety::Tripwire;

/// How often the tap's thread sees whether it is still wanted, and still switched on.
const ROUND: Duration = Duration::from_millis(100);

#[link(name = "Carbon", kind = "framework")]
unsafe extern "C" {
    fn IsSecureEventInputEnabled() -> u8;
}

pub struct Listener {
    ear: Ear,
    /// The tap's thread clears it before it ends, so no call counts on a tap that is about to go.
    is_listening: Arc<Mutex<bool>>,
}

#[derive(Clone)]
struct Ear {
    tripwire: Arc<Tripwire>,
    /// An event's own time has no fixed unit, and one that a program posts may have none.
    /// Every tap counts from the same start, since the tripwire remembers the last press.
    start: Instant,
}

fn unavailable(detail: &str) -> Error {
    let detail = detail.to_owned();
    Error::KillSwitchUnavailable { detail }
}

/// While a password is being typed, macOS shows no key to any tap.
pub fn check_not_deafened() -> Result<()> {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    // SAFETY: it is not safe on two threads at once, hence the lock.
    match unsafe { IsSecureEventInputEnabled() } {
        0 => Ok(()),
        _ => Err(unavailable(
            "macOS hides Esc-Esc while a password field has the focus or Secure Keyboard Entry is on",
        )),
    }
}

impl Listener {
    pub fn new(tripwire: Arc<Tripwire>) -> Self {
        let start = Instant::now();
        Self {
            ear: Ear { tripwire, start },
            is_listening: Arc::default(),
        }
    }

    pub fn listen(&self) -> Result<()> {
        // Asked first, since making a tap without them would show a dialog.
        permissions::require(Permission::Accessibility)?;
        if !CGPreflightListenEventAccess() {
            return Err(unavailable("the Input Monitoring permission is missing"));
        }
        let mut is_listening = self.is_listening.lock();
        if *is_listening {
            return Ok(());
        }
        let (ready, is_ready) = mpsc::sync_channel(0);
        let (ear, shared) = (self.ear.clone(), self.is_listening.clone());
        let run = move || {
            let goes_on = |is_on| {
                let mut is_listening = shared.lock();
                *is_listening = is_on && ear.tripwire.is_armed();
                *is_listening
            };
            run_tap(&ear, || ready.send(()).is_ok(), goes_on)
        };
        std::thread::Builder::new()
            .spawn(run)
            .map_err(|error| unavailable(&error.to_string()))?;
        is_ready
            .recv_timeout(PATIENCE)
            .map_err(|_| unavailable("macOS refused an event tap"))?;
        *is_listening = true;
        Ok(())
    }
}

/// None if the tap cannot be made.
fn run_tap(
    ear: &Ear,
    announce: impl FnOnce() -> bool,
    goes_on: impl Fn(bool) -> bool,
) -> Option<()> {
    // SAFETY: `hear` is called only by this thread's run loop, below, while `ear` is borrowed.
    let (tap, mode): (CFRetained<CFMachPort>, _) = unsafe {
        let tap = CGEvent::tap_create(
            CGEventTapLocation::SessionEventTap,
            CGEventTapPlacement::HeadInsertEventTap,
            CGEventTapOptions::ListenOnly,
            1 << CGEventType::KeyDown.0,
            Some(hear),
            std::ptr::from_ref(ear).cast_mut().cast(),
        );
        (tap?, kCFRunLoopDefaultMode)
    };
    let source = CFMachPort::new_run_loop_source(None, Some(&tap), 0)?;
    CFRunLoop::current()?.add_source(Some(&source), mode);
    let is_on = || {
        // macOS switches off a tap that was slow once.
        if !CGEvent::tap_is_enabled(&tap) {
            CGEvent::tap_enable(&tap, true);
        }
        tap.is_valid() && CGEvent::tap_is_enabled(&tap)
    };
    if is_on() && announce() {
        while goes_on(is_on()) {
            CFRunLoop::run_in_mode(mode, ROUND.as_secs_f64(), true);
        }
    }
    tap.invalidate();
    Some(())
}

unsafe extern "C-unwind" fn hear(
    _: CGEventTapProxy,
    kind: CGEventType,
    event: NonNull<CGEvent>,
    ear: *mut c_void,
) -> *mut CGEvent {
    if kind == CGEventType::KeyDown {
        // SAFETY: the event lasts for the call, and `run_tap` holds the ear.
        let (key, ear) = unsafe { (event.as_ref(), &*ear.cast::<Ear>()) };
        let field = |which| CGEvent::integer_value_field(Some(key), which);
        if field(CGEventField::KeyboardEventKeycode) == i64::from(ESCAPE)
            && field(CGEventField::KeyboardEventAutorepeat) == 0
            && field(CGEventField::EventSourceUserData) != i64::from(TAG)
        {
            ear.tripwire.escape_pressed(ear.start.elapsed());
        }
    }
    event.as_ptr()
}
