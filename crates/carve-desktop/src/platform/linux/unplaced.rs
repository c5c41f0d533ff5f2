//! What sway and GNOME have in common: an app does not know where its pop-ups are, and cannot be pinged.

use std::collections::HashMap;

use parking_lot::Mutex;

use super::atspi::{AtSpi, Edges, Subject};
use super::is_suspended;
use crate::errors::{Error, Result};
use crate::models::{Bounds, Popup, Window, WindowHandle};
use crate::perception::Tree;
use crate::picture::Frame;
use crate::platform::{Scope, Screen};

pub(super) const POPUP_IS_OPEN: &str = "a pop-up is open, and Wayland hides where. \
    Click one of its entries by ID, or use keys such as Escape";

/// Those that each window's tree last showed.
#[derive(Default)]
pub(super) struct Popups(Mutex<HashMap<WindowHandle, Vec<Popup>>>);

impl Popups {
    /// Reads a tree, and notes its pop-ups.
    pub fn read(
        &self,
        atspi: &AtSpi,
        screen: &dyn Screen,
        window: &Window,
        edges: Edges,
        scope: Scope,
    ) -> Result<Tree> {
        let subject = Subject {
            window,
            edges,
            neighbours: &|| screen.windows().unwrap_or_default(),
        };
        let tree = atspi.read(&subject, scope)?;
        let handle = window.info.handle;
        self.0.lock().insert(handle, tree.popups.clone());
        Ok(tree)
    }

    pub fn added_to(&self, windows: impl Iterator<Item = Window>) -> Vec<Window> {
        let (mut windows, mut popups) = (Vec::from_iter(windows), self.0.lock());
        // A pop-up closes when its window loses the focus.
        popups.retain(|handle, _| {
            windows
                .iter()
                .any(|it| it.focused && it.info.handle == *handle)
        });
        for window in &mut windows {
            window.popups = popups.get(&window.info.handle).cloned().unwrap_or_default();
        }
        windows
    }
}

/// Only the screen can be had, so whatever is `covering` the window before or after is black.
pub(super) fn masked_picture(
    screen: &dyn Screen,
    window: &Window,
    covering: impl Fn() -> Result<Vec<Bounds>>,
) -> Result<Frame> {
    let area = window.info.frame;
    let look = || {
        let now = screen.window(window.info.handle)?.info;
        match now.on_screen && now.frame == area {
            true => covering(),
            false => Err(Error::window(
                "The window moved or was hidden as its picture was taken. Try again.",
            )),
        }
    };
    let (before, mut frame, after) = (look()?, screen.capture_area(area)?, look()?);
    for other in before.into_iter().chain(after) {
        frame.overlay(&Frame::black(other), other.x - area.x, other.y - area.y);
    }
    Ok(frame)
}

/// Rule 1. A compositor is not always told which windows are modal, but their app knows.
pub(super) fn check_not_blocked(atspi: &AtSpi, window: &Window, all: Vec<Window>) -> Result<()> {
    let own = window.info.handle;
    let infos = all.into_iter().map(|it| it.info);
    let family = Vec::from_iter(infos.filter(|it| it.handle.pid == own.pid));
    let newer = Vec::from_iter(
        family
            .iter()
            .filter(|it| it.handle.window_id > own.window_id),
    );
    if newer.is_empty() {
        return Ok(());
    }
    let titles = atspi.modal_titles(own.pid)?;
    // GTK makes up a name for a message that has no title.
    let has_stray = titles
        .iter()
        .any(|title| family.iter().all(|it| it.title != *title));
    match newer
        .iter()
        .find(|it| has_stray || titles.contains(&it.title))
    {
        Some(dialog) => Err(Error::blocked_by(dialog.handle)),
        None => Ok(()),
    }
}

/// Only a compositor may ping an app. One that hangs is found out when its tree is read.
pub(super) fn check_running(window: &Window) -> Result<()> {
    match is_suspended(window.info.handle.pid) {
        true => Err(Error::AppNotResponding),
        false => Ok(()),
    }
}
