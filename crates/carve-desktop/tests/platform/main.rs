//! The library against the system's own text editor: Notepad, or TextEdit.
//!
//! These take over the mouse and keyboard, so they run only on request:
//!
//! ```sh
//! CARVE_STATE_DIR=/an/empty/folder cargo test -p carve-desktop --test platform -- --include-ignored
//! ```
//!
//! Linux has a private desktop, and is tested through the `carve` binary.

#![cfg(any(windows, target_os = "macos"))]

mod controls;
mod editor;
mod input;
mod looking;
mod rules;
#[cfg_attr(windows, path = "system/windows.rs")]
#[cfg_attr(target_os = "macos", path = "system/macos.rs")]
mod system;
