//! Starting a program so that it appears on this desktop, with controls that can be read.

use crate::desktop::Desktop;
use crate::errors::Result;

/// For GTK 3, GTK 4, Qt, Chromium with Electron, and Firefox.
const ACCESSIBLE: &[(&str, &str)] = cfg_select! {
    target_os = "linux" => &[
        ("NO_AT_BRIDGE", "0"),
        ("GTK_A11Y", "atspi"),
        ("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1"),
        ("ACCESSIBILITY_ENABLED", "1"),
        ("GNOME_ACCESSIBILITY", "1"),
    ],
    _ => &[],
};

impl Desktop {
    /// The variables that switch a program's accessibility on, whatever its toolkit.
    ///
    /// Also starts the accessibility bus, which Qt looks for only once.
    pub fn launch_environment(&self) -> Result<Vec<(&'static str, &'static str)>> {
        let call = self.begin(&|| false)?;
        // Without the bus, a window can still be captured and operated by point.
        let _ = call.accessibility().check();
        Ok([ACCESSIBLE, call.screen().launch_environment()].concat())
    }
}
