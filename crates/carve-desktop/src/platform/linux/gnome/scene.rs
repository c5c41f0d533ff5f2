//! The desktop at one instant, as `extension/scene.js` describes it.

use serde::Deserialize;

use crate::errors::{Error, Result};
use crate::models::{Bounds, Point, Window, WindowHandle, WindowInfo};

/// Mutter's `MetaStackLayer` for ordinary windows.
const NORMAL_LAYER: i32 = 2;

#[derive(Deserialize)]
pub(super) struct Scene {
    /// Topmost first.
    pub windows: Vec<View>,
    /// The main one first.
    pub monitors: Vec<Bounds>,
    /// Screen pixels for each of an app's.
    pub scale: f64,
    pub pointer: Point,
    /// The keys and buttons that are down or locked, as X11's mask.
    pub modifiers: u32,
    /// Which group of the keymap is in use.
    pub layout: u32,
    pub is_overview: bool,
    /// A menu or dialog of the shell's own takes all input.
    pub is_grabbed: bool,
}

#[derive(Deserialize)]
pub(super) struct View {
    pub id: u64,
    pub pid: u32,
    title: String,
    app: Option<String>,
    pub frame: Bounds,
    /// With its shadow.
    pub surface: Bounds,
    pub layer: i32,
    parent: Option<u64>,
    /// It is no menu, tooltip or part of the desktop.
    pub is_listed: bool,
    is_modal: bool,
    pub is_shown: bool,
    is_focused: bool,
    pub has_menu: bool,
}

/// What a click would land on.
#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Pick {
    Window(u64),
    Shell(#[expect(dead_code, reason = "it only says so")] String),
    Nothing,
}

impl Scene {
    pub fn view(&self, handle: WindowHandle) -> Result<&View> {
        (self.windows.iter())
            .find(|it| it.id == handle.window_id)
            .ok_or_else(Error::window_gone)
    }

    /// The frames of the windows that lie over it, other than its own pop-ups.
    pub fn covering(&self, handle: WindowHandle) -> impl Iterator<Item = Bounds> {
        (self.windows.iter())
            .take_while(move |it| it.id != handle.window_id)
            .filter(move |it| it.is_shown && (it.is_listed || it.pid != handle.pid))
            .map(|it| it.frame)
    }
}

impl View {
    pub fn window(self) -> Window {
        Window {
            info: WindowInfo {
                handle: WindowHandle::new(self.pid, self.id),
                title: self.title,
                owner_name: self.app.clone().unwrap_or_default(),
                bundle_id: self.app,
                frame: self.frame,
                layer: (self.layer - NORMAL_LAYER).max(0),
                on_screen: self.is_shown,
            },
            focused: self.is_focused,
            parent: self.parent,
            is_modal: self.is_modal,
            popups: Vec::new(),
        }
    }
}
