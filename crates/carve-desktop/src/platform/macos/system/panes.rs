//! The window server's lists. It asks no app, so a hung one delays none of it.

use objc2_core_graphics::*;

use super::value::{Value, bounds};
use crate::errors::{Error, Result};
use crate::models::Bounds;
use crate::platform::macos::stack::Pane;

/// Topmost first.
pub fn on_screen() -> Result<Vec<Pane>> {
    list(CGWindowListOption::OptionOnScreenOnly)
}

/// Those on screen, then the rest. Only the first list is in order.
pub fn all() -> Result<Vec<Pane>> {
    let (mut panes, mut rest) = (on_screen()?, list(CGWindowListOption::OptionAll)?);
    rest.retain(|it| !panes.iter().any(|shown| shown.id == it.id));
    panes.append(&mut rest);
    Ok(panes)
}

fn list(which: CGWindowListOption) -> Result<Vec<Pane>> {
    let list = CGWindowListCopyWindowInfo(
        which | CGWindowListOption::ExcludeDesktopElements,
        kCGNullWindowID,
    );
    let list = list.ok_or_else(no_session)?;
    Ok(Value(Some(list.into()))
        .items()
        .iter()
        .filter_map(read)
        .collect())
}

/// None for one that is wholly clear.
fn read(window: &Value) -> Option<Pane> {
    // SAFETY: these are constants of the system.
    let keys = unsafe {
        [
            kCGWindowNumber,
            kCGWindowOwnerPID,
            kCGWindowOwnerName,
            kCGWindowName,
            kCGWindowBounds,
            kCGWindowLayer,
            kCGWindowIsOnscreen,
            kCGWindowAlpha,
        ]
    };
    let [id, pid, app, title, frame, layer, is_on_screen, alpha] = keys.map(|it| window.entry(it));
    (alpha.number() != Some(0.0)).then_some(Pane {
        id: id.whole()? as u64,
        pid: pid.whole()? as u32,
        app: app.text().unwrap_or_default(),
        title: title.text().unwrap_or_default(),
        frame: frame.frame()?,
        layer: layer.whole()? as i32,
        is_on_screen: is_on_screen.is_true(),
    })
}

/// The main one first.
pub fn displays() -> Result<Vec<(CGDirectDisplayID, Bounds)>> {
    let (mut ids, mut count) = ([0; 32], 0);
    // SAFETY: it writes no more IDs than it is told there is room for.
    match unsafe { CGGetActiveDisplayList(ids.len() as u32, ids.as_mut_ptr(), &mut count) } {
        CGError::Success => Ok(Vec::from_iter(
            ids.into_iter()
                .take(count as usize)
                .map(|id| (id, bounds(CGDisplayBounds(id)))),
        )),
        CGError(code) => Err(Error::refused(format!(
            "Cannot list the displays: error {code}."
        ))),
    }
}

pub fn no_session() -> Error {
    let detail = "this process is not in a session with a desktop, as over SSH".to_owned();
    Error::NoDisplay { detail }
}
