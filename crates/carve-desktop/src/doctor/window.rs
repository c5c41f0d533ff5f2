//! The checks that are made on the frontmost window.

use super::mend::{self, OPEN_EDITOR};
use super::{Check, check};
use crate::desktop::Call;
use crate::errors::{Error, Result};
use crate::models::Window;
use crate::platform::{Scope, Surface};

pub(super) fn checks(call: &Call) -> Vec<Check> {
    let window = match frontmost(call) {
        Ok(window) => window,
        // A bare X server, as on a build machine, is in order.
        Err(Error::WindowNotFound { .. }) if cfg!(target_os = "linux") => {
            let untried =
                || Ok("none is open, so its controls and input were not tried".to_owned());
            return vec![check("a window to try", OPEN_EDITOR, untried)];
        }
        Err(error) => return vec![check("a window to try", OPEN_EDITOR, || Err(error))],
    };
    let app = &window.info.owner_name;
    vec![
        check("window capture", mend::CAPTURE, || {
            let picture = call.screen().capture_window(&window)?;
            Ok(format!("{}x{}, of {app}", picture.width, picture.height))
        }),
        check("controls", OPEN_EDITOR, || controls(call)),
        check("events", mend::INPUT, || {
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

/// Of the first window that has any, since the frontmost is often a terminal that has none.
fn controls(call: &Call) -> Result<String> {
    let mut failure = Error::refused("No open window shows any.");
    for window in call
        .screen()
        .windows()?
        .iter()
        .filter(|it| it.info.on_screen)
    {
        match call.accessibility().read(window, Scope::OnScreen) {
            Ok(tree) if tree.nodes.len() > 1 => {
                return Ok(format!(
                    "{}, of {}",
                    tree.nodes.len(),
                    window.info.owner_name
                ));
            }
            Ok(_) => {}
            Err(error) => failure = error,
        }
    }
    Err(failure)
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
