//! What a system must provide. A platform only lists, reads, captures and posts.
//!
//! It is private, so the only way to post is through [`crate::input`] and its rules.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(any(target_os = "macos", test))]
#[cfg_attr(
    not(target_os = "macos"),
    expect(dead_code, reason = "only its tests run here")
)]
mod macos;
#[cfg(any(windows, target_os = "macos", target_os = "linux"))]
#[cfg_attr(
    target_os = "linux",
    expect(dead_code, reason = "GNOME needs only some of it")
)]
mod shared;
#[cfg(any(windows, test))]
#[cfg_attr(not(windows), expect(dead_code, reason = "only its tests run here"))]
mod win32;

use std::time::Duration;

#[cfg(target_os = "linux")]
pub(crate) use self::linux::{
    connect, gnome::gnome_display, gnome::install::install_extension, setup::*,
};
#[cfg(target_os = "macos")]
pub(crate) use self::macos::system::{connect, permissions::request as permissions};
#[cfg(windows)]
pub(crate) use self::win32::system::connect;
use crate::errors::Result;
use crate::models::{Bounds, Chord, Modifier, MouseButton, Point, Window, WindowHandle};
use crate::perception::{Handle, Tree};
use crate::picture::Frame;

/// How long an app may stay silent before it counts as hung.
pub(crate) const PATIENCE: Duration = Duration::from_millis(1500);
/// A browser sends a page's changes to its tree at most this often.
const BROWSER_LAG: Duration = Duration::from_millis(200);
/// A list with more rows than this gives only those in view.
const LONG_LIST: usize = 200;
/// The most characters kept of one field.
const LONGEST_VALUE: usize = 10_000;

/// Which desktop to use. What is not set comes from the environment.
#[derive(Debug, Clone, Default)]
#[cfg_attr(
    not(target_os = "linux"),
    expect(dead_code, reason = "only Linux has several desktops")
)]
pub(crate) struct Address {
    pub display: Option<String>,
    pub session_bus: Option<String>,
}

#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
pub(crate) fn connect(
    _: &Address,
    _: std::sync::Arc<crate::safety::Tripwire>,
) -> Result<std::sync::Arc<dyn Platform>> {
    Err(crate::errors::Error::PlatformUnsupported {
        platform: std::env::consts::OS,
    })
}

pub(crate) trait Platform: Send + Sync {
    fn screen(&self) -> &dyn Screen;
    fn hands(&self) -> &dyn Hands;
    fn accessibility(&self) -> &dyn Accessibility;
}

/// Windows and pixels.
pub(crate) trait Screen {
    /// The same in every process that uses this desktop.
    fn name(&self) -> &str;

    /// False once the connection is lost.
    fn is_alive(&self) -> bool;

    #[cfg(target_os = "linux")]
    fn has_window_manager(&self) -> Result<bool>;

    /// Topmost first.
    fn windows(&self) -> Result<Vec<Window>>;

    fn window(&self, handle: WindowHandle) -> Result<Window>;

    /// The variables that make a program open windows which `windows` lists.
    fn launch_environment(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// The main one first.
    fn displays(&self) -> Result<Vec<Bounds>>;

    /// Whether a picture would first have to be asked of the person.
    fn awaits_consent(&self) -> bool {
        false
    }

    /// Asks the person for pictures if need be, and waits for the answer.
    fn seek_consent(&self) -> Result<()> {
        Ok(())
    }

    /// Whether a pop-up's frame is where it is, and not its toolkit's guess.
    fn places_popups(&self) -> bool {
        true
    }

    fn capture_area(&self, area: Bounds) -> Result<Frame>;

    /// The window's own pixels, even where it is covered.
    fn capture_window(&self, window: &Window) -> Result<Frame>;

    /// What a click at `point` would land on.
    fn surface_at(&self, window: &Window, point: Point) -> Result<Surface>;

    /// Starts to notice when the window draws, or any window comes or goes.
    fn watch(&self, window: Option<&Window>) -> Result<Box<dyn Activity + '_>>;
}

/// The mouse and keyboard.
pub(crate) trait Hands {
    /// From now on, and while it is armed, reports others' Escape presses to the tripwire.
    fn listen_for_escape(&self) -> Result<()>;

    /// Asks the person for input if need be. True if that took time, which outdates all that was read.
    fn seek_consent(&self) -> Result<bool> {
        Ok(false)
    }

    /// Asks for the window to be raised and focused. The caller checks that it was.
    fn raise(&self, window: &Window) -> Result<()>;

    /// Runs `step` while no window can move or take the focus, where the system allows that.
    fn atomically(&self, step: &mut dyn FnMut() -> Result<()>) -> Result<()>;

    /// Why these events would not reach the window as they are, if they would not.
    fn diversion(&self, window: &Window, events: &[Event]) -> Result<Option<String>>;

    /// Posts as many of `events` as it can before the next `deliver`, and counts them. It may be none.
    fn post(&self, events: &[Event]) -> Result<usize>;

    /// Waits until the app has read what was posted.
    fn deliver(&self, window: &Window) -> Result<()>;

    /// Undoes what `post` left behind: held buttons and borrowed keys.
    fn let_go(&self);
}

/// Controls.
pub(crate) trait Accessibility {
    /// Fails if no window's controls could be read.
    fn check(&self) -> Result<()>;

    fn read(&self, window: &Window, scope: Scope) -> Result<Tree>;

    /// What the node's programmer called it. Empty if nothing, or if the system does not say.
    fn identifier(&self, _node: &Handle) -> Result<String> {
        Ok(String::new())
    }

    /// For each node, its shortcuts in the toolkit's notation.
    fn bindings(&self, nodes: &[&Handle]) -> Result<Vec<String>>;

    /// What a web page itself says is at a point, given as shares of its width and height: the
    /// node, then a few above it.
    fn node_at(&self, page: &Handle, point: Point) -> Result<Vec<Handle>>;

    /// The least, present and greatest value of a slider or the like.
    fn range(&self, node: &Handle) -> Result<Option<[f64; 3]>>;

    /// False if the toolkit cannot do it, or the node is gone.
    fn adjust(&self, node: &Handle, adjustment: Adjustment) -> Result<bool>;
}

pub(crate) trait Activity {
    /// Whether anything has happened since the last call, waiting up to `timeout` for it.
    fn wait(&mut self, timeout: Duration) -> bool;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope<'a> {
    /// May leave out what is not showing.
    OnScreen,
    /// Of a very long list, still only the rows that show.
    All,
    /// Also this row, if it still exists.
    AllWith(&'a Handle),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Surface {
    /// The window, or a pop-up of its own.
    Own,
    /// A tooltip of its own, which goes when the pointer moves.
    Tooltip,
    /// A window that raising the target would uncover it from.
    Ordinary,
    /// A window that stays on top, or no screen at all.
    Obstacle,
}

/// None of these activates a control.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Adjustment {
    Focus,
    ScrollIntoView,
    /// Scrolls until its corner is at this point of the screen.
    #[cfg_attr(
        not(target_os = "linux"),
        expect(dead_code, reason = "only AT-SPI can")
    )]
    ScrollTo(Point),
    Value(f64),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Event {
    Move(Point),
    /// Press and release, with these held.
    Click(MouseButton, Vec<Modifier>),
    /// Press the left button, until `Release`.
    Hold,
    Release,
    /// One notch.
    Wheel(Direction),
    /// Press and release.
    Key(Chord),
}

/// Which way to scroll: `Down` shows what is further down.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}
