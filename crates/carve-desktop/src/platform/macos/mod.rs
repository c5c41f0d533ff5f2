//! macOS. Only `system` calls it. The rest translates, and is tested on any system.
//!
//! The screen is measured in points, and pictures have one pixel to the point. So a window's
//! coordinates are the same on a Retina display, on a plain one, and across both.

mod codes;
mod stack;
#[cfg(target_os = "macos")]
pub(super) mod system;
mod vocabulary;
