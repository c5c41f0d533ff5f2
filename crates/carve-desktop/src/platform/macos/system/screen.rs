//! The windows and displays of this session.

use std::collections::HashMap;

use objc2_core_graphics::{CGMainDisplayID, CGSessionCopyCurrentDictionary};

use super::element::{Element, GLANCE};
use super::watch::Watch;
use super::{apps, capture, panes};
use crate::errors::{Error, Result};
use crate::models::{Bounds, Point, Window, WindowHandle};
use crate::picture::Frame;
use crate::platform::macos::stack::{self, Pane};
use crate::platform::{Activity, Screen, Surface};

pub struct Session(());

impl Session {
    pub fn open() -> Result<Self> {
        CGSessionCopyCurrentDictionary().ok_or_else(panes::no_session)?;
        // This connects to the window server, without which ScreenCaptureKit aborts the process.
        CGMainDisplayID();
        Ok(Self(()))
    }
}

/// Those of one process, or all. An app that does not answer has no focus and no sheets.
fn windows(pid: Option<u32>) -> Result<Vec<Window>> {
    let mut panes = panes::all()?;
    let focus = apps::focus(&panes).ok().flatten();
    panes.retain(|it| pid.is_none_or(|pid| pid == it.pid));
    let mut known = HashMap::new();
    let is_attached = |pane: &Pane| {
        let own = known
            .entry(pane.pid)
            .or_insert_with(|| apps::windows(&Element::app(pane.pid, GLANCE)).unwrap_or_default());
        !own.is_empty() && own.iter().all(|it| it.0.is_some_and(|id| id != pane.id))
    };
    let mut windows = stack::windows(&panes, focus, is_attached);
    for window in &mut windows {
        window.info.bundle_id = apps::bundle_id(window.info.handle.pid);
    }
    Ok(windows)
}

impl Screen for Session {
    fn name(&self) -> &str {
        "console"
    }

    fn is_alive(&self) -> bool {
        true
    }

    fn windows(&self) -> Result<Vec<Window>> {
        windows(None)
    }

    fn window(&self, handle: WindowHandle) -> Result<Window> {
        let mut windows = windows(Some(handle.pid))?.into_iter();
        windows
            .find(|it| it.info.handle == handle)
            .ok_or_else(Error::window_gone)
    }

    fn displays(&self) -> Result<Vec<Bounds>> {
        Ok(panes::displays()?.into_iter().map(|it| it.1).collect())
    }

    fn capture_area(&self, area: Bounds) -> Result<Frame> {
        capture::area(area)
    }

    fn capture_window(&self, window: &Window) -> Result<Frame> {
        capture::window(window)
    }

    fn surface_at(&self, window: &Window, point: Point) -> Result<Surface> {
        let owner_at = || Element::system().at(point).ok()??.pid();
        Ok(stack::surface(
            &panes::on_screen()?,
            &self.displays()?,
            window,
            point,
            owner_at,
        ))
    }

    fn watch(&self, window: Option<&Window>) -> Result<Box<dyn Activity + '_>> {
        Ok(Box::new(Watch::start(window.map(|it| it.info.handle.pid))))
    }
}
