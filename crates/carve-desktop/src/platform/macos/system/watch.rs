//! Noticing changes: an app's notifications, and windows that come, go or move.

use std::ffi::c_void;
use std::ptr::{self, NonNull};
use std::time::{Duration, Instant};

use objc2_application_services::{AXError, AXObserver, AXUIElement};
use objc2_core_foundation::{CFRetained, CFRunLoop, CFRunLoopRunResult, CFString};

use super::element::{Element, GLANCE};
use super::panes;
use crate::models::Bounds;
use crate::platform::Activity;

const NOTIFICATIONS: [&str; 11] = [
    "AXValueChanged",
    "AXTitleChanged",
    "AXFocusedUIElementChanged",
    "AXSelectedTextChanged",
    "AXSelectedChildrenChanged",
    "AXRowCountChanged",
    "AXLayoutChanged",
    "AXCreated",
    "AXUIElementDestroyed",
    "AXMenuOpened",
    "AXMenuClosed",
];

/// The window server announces nothing, so its list is compared this often.
const POLL: Duration = Duration::from_millis(30);

/// It stays on the thread that started it.
pub struct Watch {
    /// None for an app that has no accessibility. Releasing it takes it off the run loop.
    observer: Option<CFRetained<AXObserver>>,
    layout: Vec<(u64, Bounds)>,
}

/// A mode of our own, so that waiting runs nothing else that is on the caller's run loop.
fn mode() -> CFRetained<CFString> {
    CFString::from_static_str("carve.watch")
}

fn layout() -> Vec<(u64, Bounds)> {
    let panes = panes::on_screen().unwrap_or_default();
    panes.iter().map(|it| (it.id, it.frame)).collect()
}

impl Watch {
    pub fn start(pid: Option<u32>) -> Self {
        Self {
            observer: pid.and_then(observe),
            layout: layout(),
        }
    }
}

impl Activity for Watch {
    fn wait(&mut self, timeout: Duration) -> bool {
        let (deadline, mode) = (Instant::now() + timeout, mode());
        let is_notified = |within: Duration| {
            let outcome = CFRunLoop::run_in_mode(Some(&mode), within.as_secs_f64(), true);
            // With no source left, it returns at once.
            if outcome == CFRunLoopRunResult::Finished {
                std::thread::sleep(within);
            }
            outcome == CFRunLoopRunResult::HandledSource
        };
        loop {
            let slice = deadline.saturating_duration_since(Instant::now()).min(POLL);
            if self.observer.is_none() {
                std::thread::sleep(slice);
            } else if is_notified(slice) {
                // A burst counts once.
                while Instant::now() < deadline && is_notified(Duration::ZERO) {}
                return true;
            }
            let has_moved = std::mem::replace(&mut self.layout, layout()) != self.layout;
            if has_moved || Instant::now() >= deadline {
                return has_moved;
            }
        }
    }
}

fn observe(pid: u32) -> Option<CFRetained<AXObserver>> {
    /// That it was called is all that matters.
    extern "C-unwind" fn ignore(
        _: NonNull<AXObserver>,
        _: NonNull<AXUIElement>,
        _: NonNull<CFString>,
        _: *mut c_void,
    ) {
    }

    let (app, mut observer) = (Element::app(pid, GLANCE), ptr::null_mut());
    // SAFETY: the observer is ours to release, and stays null on failure. `ignore` reads no context.
    unsafe {
        AXObserver::create(pid as i32, Some(ignore), NonNull::from(&mut observer));
        let observer = CFRetained::from_raw(NonNull::new(observer)?);
        for name in NOTIFICATIONS.map(CFString::from_static_str) {
            if observer.add_notification(app.raw(), &name, ptr::null_mut())
                == AXError::CannotComplete
            {
                return None;
            }
        }
        CFRunLoop::current()?.add_source(Some(&observer.run_loop_source()), Some(&mode()));
        Some(observer)
    }
}
