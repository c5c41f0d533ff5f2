//! The checks that macOS and Windows need, made on the frontmost window.

use super::{Check, check};
use crate::desktop::Call;
use crate::errors::{Error, Result};
use crate::models::Window;
use crate::platform::{Scope, Surface};

const OPEN_EDITOR: &str = if cfg!(windows) {
    "notepad"
} else {
    "open -a TextEdit"
};

/// Opens the page of System Settings where a permission is granted.
#[cfg(target_os = "macos")]
macro_rules! settings {
    ($page:literal) => {
        concat!(
            "open 'x-apple.systempreferences:com.apple.preference.security?Privacy_",
            $page,
            "'"
        )
    };
}

#[cfg(target_os = "macos")]
pub(super) const MEND_CAPTURE: &str = settings!("ScreenCapture");
#[cfg(target_os = "macos")]
pub(super) const MEND_INPUT: &str = settings!("Accessibility");
#[cfg(windows)]
pub(super) const MEND_CAPTURE: &str = super::MEND_DISPLAY;
#[cfg(windows)]
pub(super) const MEND_INPUT: &str = super::MEND_DISPLAY;

pub(super) fn checks(call: &Call) -> Vec<Check> {
    let access = check("accessibility", MEND_INPUT, || {
        call.accessibility().check().map(|()| "works".to_owned())
    });
    let window = match frontmost(call) {
        Ok(window) => window,
        Err(error) => return vec![access, check("a window to try", OPEN_EDITOR, || Err(error))],
    };
    let app = &window.info.owner_name;
    vec![
        access,
        check("window capture", MEND_CAPTURE, || {
            let picture = call.screen().capture_window(&window)?;
            Ok(format!("{}x{}, of {app}", picture.width, picture.height))
        }),
        check("controls", OPEN_EDITOR, || {
            match call
                .accessibility()
                .read(&window, Scope::OnScreen)?
                .nodes
                .len()
            {
                0 | 1 => Err(Error::refused(format!(
                    "{app} shows none. Try another app."
                ))),
                count => Ok(format!("{count}, of {app}")),
            }
        }),
        check("events", MEND_INPUT, || {
            call.screen()
                .watch(Some(&window))
                .map(|_| "can be listened for".to_owned())
        }),
        check("input to a window", OPEN_EDITOR, || reach(call, &window)),
    ]
}

fn frontmost(call: &Call) -> Result<Window> {
    let windows = call.screen().windows()?.into_iter();
    let shown = windows.filter(|it| it.info.on_screen);
    shown
        .min_by_key(|it| !it.focused)
        .ok_or_else(|| Error::window("No window is open."))
}

/// All that is asked before and after input, without the input.
fn reach(call: &Call, window: &Window) -> Result<String> {
    let app = &window.info.owner_name;
    if let Some(detail) = call.hands().diversion(window, &[])? {
        return Err(Error::InputDiverted { detail });
    }
    call.hands().deliver(window)?;
    match call
        .screen()
        .surface_at(window, window.info.frame.center())?
    {
        Surface::Own | Surface::Tooltip if window.focused => Ok(format!("would reach {app}")),
        _ => Err(Error::window(format!(
            "{app} is covered, or lacks the focus."
        ))),
    }
}
