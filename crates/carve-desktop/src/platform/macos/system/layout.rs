//! Noticing a switch of the keyboard layout.
//!
//! A process learns of one only through its main run loop, which is not ours to run. So our key
//! codes may stay those of the first layout, where `cmd+a` on QWERTY is `cmd+q` on AZERTY.

use std::sync::LazyLock;

use objc2_core_foundation::{CFPreferencesAppSynchronize, CFPreferencesCopyAppValue, CFString};

use super::value::Value;

pub const CHANGED: &str = "the keyboard layout has changed, so a shortcut could arrive as another. \
    Switch back, or restart Carve";

static FIRST: LazyLock<Option<String>> = LazyLock::new(present);

/// Call it before any key event is made.
pub fn remember() {
    LazyLock::force(&FIRST);
}

pub fn has_changed() -> bool {
    *FIRST != present()
}

fn present() -> Option<String> {
    let domain = CFString::from_static_str("com.apple.HIToolbox");
    let key = CFString::from_static_str("AppleCurrentKeyboardLayoutInputSourceID");
    // It drops this process's copy of the settings.
    CFPreferencesAppSynchronize(&domain);
    Value(CFPreferencesCopyAppValue(&key, &domain)).text()
}
