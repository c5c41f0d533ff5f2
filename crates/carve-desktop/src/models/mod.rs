//! The plain data of requests and replies.

mod geometry;
mod key;
mod requests;
mod window;

pub use self::geometry::{Bounds, Point, WindowFrame};
pub use self::key::{Chord, Key, Modifier};
pub use self::requests::{
    ClickRequest, KeyPressRequest, MouseButton, PermissionRequest, PermissionSnapshot, TypeRequest,
};
pub(crate) use self::window::Popup;
pub use self::window::{DisplayId, Window, WindowFilter, WindowHandle, WindowInfo};
pub use crate::perception::{A11yElementRecord, A11yNode, UiMap};
pub use crate::picture::Frame;
