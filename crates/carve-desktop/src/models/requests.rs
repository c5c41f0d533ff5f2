//! The requests of [`DesktopBackend`](crate::DesktopBackend).

use serde::{Deserialize, Serialize};

use super::{Key, Modifier, Point, WindowHandle};

/// A button of the mouse.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs)]
pub enum MouseButton {
    #[default]
    Left,
    Right,
    Middle,
}

/// One click, on an element or a point.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ClickRequest {
    /// Raised and focused first.
    pub window: WindowHandle,
    /// From the window's [`UiMap`](crate::UiMap). Wins over `point`.
    pub element_id: Option<String>,
    /// In screen pixels.
    pub point: Option<Point>,
    /// Left by default.
    #[serde(default)]
    pub button: MouseButton,
    /// Held during the click.
    #[serde(default)]
    pub modifiers: Vec<Modifier>,
    /// Allows a destructive control.
    #[serde(default)]
    pub unsafe_ok: bool,
    /// Checks, and posts nothing.
    #[serde(default)]
    pub dry_run: bool,
}

/// Text for the focused control.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TypeRequest {
    /// Raised and focused first.
    pub window: WindowHandle,
    /// Any Unicode. A line break is Return.
    pub text: String,
    /// Checks, and posts nothing.
    #[serde(default)]
    pub dry_run: bool,
}

/// One key, for the focused control.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct KeyPressRequest {
    /// Raised and focused first.
    pub window: WindowHandle,
    /// Pressed and released.
    pub key: Key,
    /// Held meanwhile.
    #[serde(default)]
    pub modifiers: Vec<Modifier>,
    /// Checks, and posts nothing.
    #[serde(default)]
    pub dry_run: bool,
}

/// The permissions to ask the person for.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct PermissionRequest {
    pub screen_recording: bool,
    pub accessibility: bool,
}

/// What this process may do now.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct PermissionSnapshot {
    /// It can take pictures.
    pub screen_recording: bool,
    /// It can read controls.
    pub accessibility: bool,
    /// A grant takes effect only in a new process.
    pub needs_restart: bool,
}
