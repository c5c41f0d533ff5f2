//! What a person does once, so that their desktop can be used.

use crate::errors::Result;

/// On GNOME it installs Carve's extension, and on macOS it has the system ask for permissions.
///
/// Returns what the person should do next. Call it only on their word.
pub fn set_up() -> Result<String> {
    #[cfg(target_os = "linux")]
    if crate::platform::gnome_display().is_some() {
        return Ok(format!(
            "Installed the extension in {}. Log out and in again, then run `carve doctor`.",
            crate::platform::install_extension()?.display()
        ));
    }
    #[cfg(target_os = "macos")]
    crate::platform::permissions(crate::PermissionRequest {
        screen_recording: true,
        accessibility: true,
    });
    Ok(match cfg!(target_os = "macos") {
        true => "Grant what macOS asks for, restart the terminal, and run `carve doctor`.",
        false => "This desktop needs no setting up. Run `carve doctor`.",
    }
    .to_owned())
}
