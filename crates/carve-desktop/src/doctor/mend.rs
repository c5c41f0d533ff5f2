//! The commands that mend what fails.

pub(super) const DISPLAY: &str = match cfg!(target_os = "linux") {
    true => "carve serve --mcp --desktop private",
    false => "carve doctor  # in a terminal on the desktop itself, with the screen unlocked",
};

pub(super) const CAPTURE: &str = cfg_select! {
    target_os = "macos" => "open 'x-apple.systempreferences:com.apple.preference.security?Privacy_ScreenCapture'",
    _ => DISPLAY,
};

pub(super) const INPUT: &str = cfg_select! {
    target_os = "macos" => "open 'x-apple.systempreferences:com.apple.preference.security?Privacy_Accessibility'",
    _ => DISPLAY,
};

pub(super) const OPEN_EDITOR: &str = cfg_select! {
    target_os = "macos" => "open -a TextEdit",
    windows => "notepad",
    _ => "carve doctor  # with a GTK or Qt window in front",
};

/// GNOME has no display for us without its extension.
pub(super) fn display() -> &'static str {
    #[cfg(target_os = "linux")]
    if crate::platform::gnome_display().is_some() {
        return "carve desktop setup";
    }
    DISPLAY
}
