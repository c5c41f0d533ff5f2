//! Every kind of input, and the one path that it takes past the six rules.
//!
//! A request runs twice. The rehearsal judges it and posts nothing, so a refusal or a dry run
//! disturbs no one. Then the window is raised, and the same code judges again and posts.

mod changes;
mod dropdown;
mod entries;
mod guard;
mod keyboard;
mod operation;
mod pointer;
mod reach;
mod reveal;
mod scene;
mod value;

use std::time::Duration;

pub use self::changes::{Changes, WindowChange};
pub(crate) use self::operation::run;
pub use self::scene::Scene;
use crate::errors::CarDesktopError;
use crate::models::{Chord, Modifier, MouseButton, Point, WindowHandle, WindowInfo};
use crate::perception::A11yElementRecord;
pub use crate::platform::Direction;

/// The most characters in one request. At 512 a second they take over three minutes.
pub const TEXT_LIMIT: usize = 100_000;

/// One request for input.
#[derive(Debug, Clone)]
pub struct Input {
    /// Raised and focused first.
    pub window: WindowHandle,
    /// What to do there.
    pub action: Action,
    /// Checks, and posts nothing.
    pub dry_run: bool,
    /// Allows a destructive control.
    pub unsafe_ok: bool,
    /// Waits for the rate limit, as a further step of a batch does, instead of failing.
    pub paced: bool,
}

impl Input {
    /// With every switch off.
    pub fn new(window: WindowHandle, action: Action) -> Self {
        Self {
            window,
            action,
            dry_run: false,
            unsafe_ok: false,
            paced: false,
        }
    }
}

/// What to do in a window.
#[derive(Debug, Clone)]
#[expect(missing_docs)]
pub enum Action {
    /// Only raise and focus it.
    Focus,
    /// Click one to three times.
    Click {
        at: Spot,
        button: MouseButton,
        count: u32,
        modifiers: Vec<Modifier>,
    },
    /// Type into `element`, or where the focus is. With `replace`, over what the field holds.
    Type {
        text: String,
        element: Option<String>,
        replace: bool,
    },
    /// Press one key.
    Key(Chord),
    /// Turn the wheel, over the window's middle unless `at` is given.
    Scroll {
        at: Option<Spot>,
        direction: Direction,
        notches: u32,
    },
    /// Drag with the left button.
    Drag { from: Spot, to: Spot },
    /// Give a field its text, a slider its number, a checkbox `true` or `false`, or a dropdown one
    /// of its options.
    SetValue { element: String, value: String },
}

/// A place in a window.
#[derive(Debug, Clone)]
pub enum Spot {
    /// An element, brought into view if need be.
    Element(String),
    /// In pixels of the window's picture.
    Picture(Point),
    /// In screen pixels.
    Screen(Point),
}

/// What came of a request, or for a dry run what would.
#[derive(Debug, Clone)]
pub struct Outcome {
    /// As it was when the input went out.
    pub window: WindowInfo,
    /// What was hit, if the tree has it.
    pub target: Option<A11yElementRecord>,
    /// Why rule 3 could not be applied, if it could not.
    pub unchecked: Option<&'static str>,
    /// Whether the keys are known to have gone to no password field.
    pub keys_are_public: bool,
    /// Empty for a dry run.
    pub changes: Changes,
}

/// Why a request was refused or cut short.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct InputError {
    /// The rule or fault.
    pub cause: CarDesktopError,
    /// For `RateLimited`: when there will be a token.
    pub retry_after: Option<Duration>,
    /// Whether anything had been posted by then.
    pub was_posted: bool,
    /// The characters of the text that had been posted by then.
    pub typed: usize,
}

impl From<CarDesktopError> for InputError {
    fn from(cause: CarDesktopError) -> Self {
        Self {
            cause,
            retry_after: None,
            was_posted: false,
            typed: 0,
        }
    }
}
