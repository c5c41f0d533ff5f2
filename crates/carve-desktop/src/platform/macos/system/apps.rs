//! What only an app knows of its windows: which has the focus, and which are windows at all.

use objc2::rc::autoreleasepool;
use objc2_app_kit::NSRunningApplication;

use super::element::{Element, GLANCE};
use crate::errors::Result;
use crate::models::WindowHandle;
use crate::platform::macos::stack::Pane;

pub fn bundle_id(pid: u32) -> Option<String> {
    autoreleasepool(|_| {
        let app = NSRunningApplication::runningApplicationWithProcessIdentifier(pid as i32)?;
        Some(app.bundleIdentifier()?.to_string())
    })
}

/// The window that keys go to, or whose sheet they go to.
///
/// `NSWorkspace` would know the app, but learns of changes only on the main thread.
pub fn focus(panes: &[Pane]) -> Result<Option<WindowHandle>> {
    let app = match Element::system().related("AXFocusedApplication")? {
        Some(app) => app,
        // The system does not name an Electron app that has not been woken.
        None => {
            let top = panes
                .iter()
                .find(|it| it.is_on_screen && it.layer == 0 && it.could_be_listed());
            match top.map(|it| Element::app(it.pid, GLANCE)) {
                Some(app) if app.get("AXFrontmost")?.is_true() => app,
                _ => return Ok(None),
            }
        }
    };
    let Some(focused) = app.related("AXFocusedWindow")? else {
        return Ok(None);
    };
    let lineage = focused.lineage(8)?;
    let Some((window, _)) = lineage.iter().find(|it| it.1 == "AXWindow") else {
        return Ok(None);
    };
    Ok(app
        .pid()
        .zip(window.window_id()?)
        .map(|(pid, id)| WindowHandle::new(pid, id)))
}

/// The app's windows on this Space, each with its number.
pub fn windows(app: &Element) -> Result<Vec<(Option<u64>, Element)>> {
    let windows = app.adopt_all(&app.get("AXWindows")?);
    windows
        .into_iter()
        .map(|it| Ok((it.window_id()?, it)))
        .collect()
}

pub fn window(app: &Element, handle: WindowHandle) -> Result<Option<Element>> {
    let mut windows = windows(app)?.into_iter();
    Ok(windows
        .find(|it| it.0 == Some(handle.window_id))
        .map(|it| it.1))
}
