//! The windows and monitors of this session.

use std::collections::HashMap;

use windows::Win32::Foundation::{LPARAM, RECT};
use windows::Win32::Graphics::Gdi::{EnumDisplayMonitors, HDC, HMONITOR};
use windows::Win32::System::RemoteDesktop::ProcessIdToSessionId;
use windows::core::BOOL;

use super::dpi::RealPixels;
use super::watch::Watch;
use super::{capture, panes, process};
use crate::errors::{Error, Result};
use crate::models::{Bounds, Point, Window, WindowHandle};
use crate::picture::Frame;
use crate::platform::win32::stack;
use crate::platform::{Activity, Screen, Surface};

pub struct Session {
    name: String,
}

impl Session {
    pub fn open() -> Result<Self> {
        let mut number = 0;
        // SAFETY: `number` outlives the call.
        unsafe { ProcessIdToSessionId(std::process::id(), &mut number) }
            .map_err(|error| Error::os("find this session", error))?;
        if number == 0 {
            let detail = "this is the session of services and SSH, which has no desktop".to_owned();
            return Err(Error::NoDisplay { detail });
        }
        let name = format!("session {number}");
        Ok(Self { name })
    }
}

impl Screen for Session {
    fn name(&self) -> &str {
        &self.name
    }

    fn is_alive(&self) -> bool {
        true
    }

    fn windows(&self) -> Result<Vec<Window>> {
        let mut programs = HashMap::new();
        let program = |pid| {
            programs
                .entry(pid)
                .or_insert_with(|| process::program(pid))
                .clone()
        };
        Ok(stack::windows(&panes::all()?, program))
    }

    fn window(&self, handle: WindowHandle) -> Result<Window> {
        let program = |pid| (pid == handle.pid).then(|| process::program(pid)).flatten();
        let mut windows = stack::windows(&panes::all()?, program).into_iter();
        windows
            .find(|it| it.info.handle == handle)
            .ok_or_else(Error::window_gone)
    }

    fn displays(&self) -> Result<Vec<Bounds>> {
        unsafe extern "system" fn add(_: HMONITOR, _: HDC, rect: *mut RECT, list: LPARAM) -> BOOL {
            // SAFETY: `rect` lasts for the call. `list` is the vector below, which is not in use.
            unsafe { (*(list.0 as *mut Vec<Bounds>)).push(panes::bounds(*rect)) };
            true.into()
        }
        let (_pixels, mut list) = (RealPixels::enter(), Vec::<Bounds>::new());
        // SAFETY: `add` is called only before this returns.
        unsafe { EnumDisplayMonitors(None, None, Some(add), LPARAM(&raw mut list as isize)) }
            .ok()
            .map_err(|error| Error::os("list the monitors", error))?;
        // The main one holds the origin.
        list.sort_by_key(|it| (!it.contains_point(0.0, 0.0), it.x as i32, it.y as i32));
        Ok(list)
    }

    fn capture_area(&self, area: Bounds) -> Result<Frame> {
        capture::from_screen(area)
    }

    /// The screen is the truer source, since not every app draws itself on request.
    fn capture_window(&self, window: &Window) -> Result<Frame> {
        let frame = window.info.frame;
        let shown: f64 = self.displays()?.iter().map(|it| frame.share_in(it)).sum();
        let is_covered = stack::is_covered(window, &panes::all()?);
        if !is_covered && shown > 0.999 {
            return capture::from_screen(frame);
        }
        match capture::from_app(window)? {
            Some(picture) => Ok(picture),
            None if is_covered => Err(Error::refused(
                "The window is covered, and does not draw itself on request. Focus it first.",
            )),
            None => capture::from_screen(frame),
        }
    }

    fn surface_at(&self, window: &Window, point: Point) -> Result<Surface> {
        let is_on_screen = self
            .displays()?
            .iter()
            .any(|it| it.contains_point(point.0, point.1));
        Ok(match panes::read(panes::at(point)) {
            _ if !is_on_screen => Surface::Obstacle,
            Some(hit) => stack::surface(&hit, window),
            None => Surface::Ordinary,
        })
    }

    fn watch(&self, window: Option<&Window>) -> Result<Box<dyn Activity + '_>> {
        Ok(Box::new(Watch::start(window.map(|it| it.info.handle.pid))?))
    }
}
