//! Windows, and how to ask for some of them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Bounds, WindowFrame};
use crate::errors::Error;

/// Names a window, the same way in every process.
///
/// Its text form, such as `4242-1a00003`, parses back.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct WindowHandle {
    /// The owner. Systems reuse window numbers, so this must match too.
    pub pid: u32,
    /// The system's number for it.
    pub window_id: u64,
}

impl WindowHandle {
    /// From its two parts.
    pub fn new(pid: u32, window_id: u64) -> Self {
        Self { pid, window_id }
    }
}

impl fmt::Display for WindowHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{:x}", self.pid, self.window_id)
    }
}

impl FromStr for WindowHandle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parse = |(pid, id): (&str, &str)| {
            Some(Self::new(
                pid.parse().ok()?,
                u64::from_str_radix(id, 16).ok()?,
            ))
        };
        text.split_once('-')
            .and_then(parse)
            .ok_or_else(Error::window_gone)
    }
}

/// A monitor, counted from the main one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DisplayId(pub u64);

impl DisplayId {
    /// The main monitor.
    pub const PRIMARY: Self = Self(0);
}

/// What a window says about itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct WindowInfo {
    /// Its name in requests.
    pub handle: WindowHandle,
    /// Empty if it has none.
    pub title: String,
    /// The app's stable name. On X11, the instance name of `WM_CLASS`.
    pub bundle_id: Option<String>,
    /// The app's name, for people.
    pub owner_name: String,
    /// Without the window manager's decorations.
    pub frame: WindowFrame,
    /// 0 for an ordinary window, more for one that stays above them.
    pub layer: i32,
    /// False while it is minimised or on another workspace.
    pub on_screen: bool,
}

/// A window, and how it stands among the others.
#[derive(Debug, Clone, PartialEq)]
pub struct Window {
    /// What it says about itself.
    pub info: WindowInfo,
    /// Whether keys go to it.
    pub focused: bool,
    /// The window that it is a dialog of.
    pub(crate) parent: Option<u64>,
    pub(crate) is_modal: bool,
    /// Its open menus and the like, topmost last.
    pub(crate) popups: Vec<Popup>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Popup {
    pub id: u64,
    pub frame: Bounds,
}

/// Which windows to list. All that is set must match.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct WindowFilter {
    /// The owner.
    pub pid: Option<u32>,
    /// Exactly [`WindowInfo::bundle_id`].
    pub bundle_id: Option<String>,
    /// Part of the title, in the same case.
    pub title_contains: Option<String>,
    /// Leaves out what is not on screen. True by default.
    pub visible_only: bool,
}

impl Default for WindowFilter {
    fn default() -> Self {
        Self {
            pid: None,
            bundle_id: None,
            title_contains: None,
            visible_only: true,
        }
    }
}

impl WindowFilter {
    /// The visible windows of one process.
    pub fn by_pid(pid: u32) -> Self {
        Self {
            pid: Some(pid),
            ..Self::default()
        }
    }

    /// The visible windows of one app.
    pub fn by_bundle_id(bundle_id: impl Into<String>) -> Self {
        Self {
            bundle_id: Some(bundle_id.into()),
            ..Self::default()
        }
    }

    /// The visible windows with this in their title.
    pub fn by_title_contains(part: impl Into<String>) -> Self {
        Self {
            title_contains: Some(part.into()),
            ..Self::default()
        }
    }

    /// Whether it lets `window` through.
    pub fn matches(&self, window: &WindowInfo) -> bool {
        (window.on_screen || !self.visible_only)
            && self.pid.is_none_or(|pid| pid == window.handle.pid)
            && (self.bundle_id.is_none() || self.bundle_id == window.bundle_id)
            && self
                .title_contains
                .iter()
                .all(|part| window.title.contains(part))
    }
}
