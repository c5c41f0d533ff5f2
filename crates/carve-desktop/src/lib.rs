//! See and operate desktop programs, under six safety rules.
//!
//! [`default_backend`] gives the asynchronous interface, with the names that car-desktop uses.
//! [`Desktop`] is the blocking one under it, which also scrolls, drags, waits, and says what each
//! input hit and changed.
//!
//! ```no_run
//! use carve_desktop::{Action, Desktop, Input, Look, Role, WindowFilter};
//!
//! let desktop = Desktop::new();
//! let window = desktop.windows(&WindowFilter::by_title_contains("Mousepad"))?[0].info.handle;
//! let map = desktop.observe(window, &Look::default())?;
//! println!("{map}");
//!
//! let field = map.elements().find(|it| it.role == Role::TextInput).map(|it| it.id.clone());
//! let typing = Action::Type { text: "Hello".into(), element: field, replace: false };
//! let outcome = desktop.input(&Input::new(window, typing), &|| false)?;
//! println!("{:?}", outcome.changes);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # The six rules
//!
//! They hold for every kind of input, and nothing lifts them.
//!
//! 1. A request names a window, which must take the focus and keep it.
//! 2. A point must be in that window or its pop-ups, and not under another window.
//! 3. A control with one of the [`DESTRUCTIVE_WORDS`] needs `unsafe_ok`, however it is reached.
//! 4. A window takes 8 events a second.
//! 5. A dry run posts nothing and raises nothing.
//! 6. Esc-Esc stops all input until a person resumes it: see [`KillSwitch`].
//!
//! It has platforms for Linux, macOS and Windows. Elsewhere every call fails with
//! [`PlatformUnsupported`](CarDesktopError::PlatformUnsupported).

#![warn(missing_docs)]

pub mod backend;
mod desktop;
mod doctor;
pub mod errors;
mod identity;
mod input;
mod launch;
pub mod models;
pub mod perception;
mod picture;
mod platform;
mod private;
pub mod safety;
mod setup;

pub use backend::{DesktopBackend, NativeBackend, default_backend};
pub use desktop::{Cancelled, Desktop, Found, Shot, Wait};
pub use doctor::{Check, Verdict, diagnose};
pub use errors::{CarDesktopError, Permission, Result};
pub use identity::Identity;
pub use input::{
    Action, Changes, Direction, Input, InputError, Outcome, Scene, Spot, TEXT_LIMIT, WindowChange,
};
pub use models::*;
pub use perception::{
    AX_DEPTH_CAP, AX_NODE_CAP, ElementChange, Look, Role, State, UiMapDiff, empty_a11y_uimap,
    populated_uimap,
};
pub use picture::Projection;
pub use private::{PrivateDesktop, PrivateOptions, Viewer, install_command};
pub use safety::{
    DESTRUCTIVE_WORDS, KillSwitch, POST_EVENT_SETTLE, PerWindowRateLimiter, destructive_word_in,
};
pub use setup::set_up;

/// car-desktop's name for the backend of this system.
#[cfg(target_os = "linux")]
pub type LinuxBackend = NativeBackend;

/// car-desktop's name for the backend of this system.
#[cfg(target_os = "macos")]
pub type MacBackend = NativeBackend;

/// car-desktop's name for the backend of this system.
#[cfg(windows)]
pub type WindowsBackend = NativeBackend;
