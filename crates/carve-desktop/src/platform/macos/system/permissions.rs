//! What the person has allowed. macOS grants it to the app that started us, such as the terminal.

use std::sync::atomic::{AtomicBool, Ordering};

use objc2_application_services::{
    AXIsProcessTrusted, AXIsProcessTrustedWithOptions, kAXTrustedCheckOptionPrompt,
};
use objc2_core_foundation::{CFBoolean, CFDictionary};
use objc2_core_graphics::{
    CGPreflightListenEventAccess, CGPreflightScreenCaptureAccess, CGRequestListenEventAccess,
    CGRequestScreenCaptureAccess,
};

use crate::errors::{Error, Permission, Result};
use crate::models::{PermissionRequest, PermissionSnapshot};

pub fn has(permission: Permission) -> bool {
    match permission {
        Permission::ScreenRecording => CGPreflightScreenCaptureAccess(),
        // SAFETY: it has no preconditions.
        Permission::Accessibility => unsafe { AXIsProcessTrusted() },
    }
}

/// Checked before each use, since without one macOS drops input and blanks pictures silently.
pub fn require(permission: Permission) -> Result<()> {
    has(permission)
        .then_some(())
        .ok_or(Error::PermissionDenied { permission })
}

/// Shows the system's dialog for each that is needed and missing. It does not wait for the answer.
pub fn request(needs: PermissionRequest) -> PermissionSnapshot {
    static WAS_SCREEN_ASKED_FOR: AtomicBool = AtomicBool::new(false);
    if needs.screen_recording && !has(Permission::ScreenRecording) {
        WAS_SCREEN_ASKED_FOR.store(true, Ordering::Relaxed);
        CGRequestScreenCaptureAccess();
    }
    if needs.accessibility {
        // SAFETY: the key is a constant of the system, and takes a boolean.
        let is_trusted = unsafe {
            let options =
                CFDictionary::from_slices(&[kAXTrustedCheckOptionPrompt], &[CFBoolean::new(true)]);
            AXIsProcessTrustedWithOptions(Some(options.as_opaque()))
        };
        // The kill switch needs it. It comes with Accessibility, unless it was denied by itself.
        if is_trusted && !CGPreflightListenEventAccess() {
            CGRequestListenEventAccess();
        }
    }
    let screen_recording = has(Permission::ScreenRecording);
    PermissionSnapshot {
        screen_recording,
        accessibility: has(Permission::Accessibility),
        needs_restart: !screen_recording && WAS_SCREEN_ASKED_FOR.load(Ordering::Relaxed),
    }
}
