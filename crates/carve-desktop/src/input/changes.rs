//! What followed from an input, once the window has settled.

use std::time::{Duration, Instant};

use crate::desktop::Call;
use crate::errors::{Error, Result};
use crate::models::{Window, WindowInfo};
use crate::perception::{Look, Tree, UiMap, UiMapDiff};
use crate::platform::{Activity, Scope};

/// A window that has not drawn for two frames has finished.
const QUIET: Duration = Duration::from_millis(35);
/// An animation is not waited out. The tree is read, and read again.
const LONGEST_BURST: Duration = Duration::from_millis(100);
/// How long a pressed control has to show any effect.
const REACTION: Duration = Duration::from_millis(400);
/// After this a window that still changes is reported as it is.
const LONGEST_SETTLE: Duration = Duration::from_millis(700);

/// What was different afterwards.
#[derive(Debug, Clone, Default)]
pub struct Changes {
    /// In the target window.
    pub elements: UiMapDiff,
    /// On the whole desktop.
    pub windows: Vec<WindowChange>,
}

/// Something that happened to a window.
#[derive(Debug, Clone)]
pub enum WindowChange {
    /// With its elements, if it is the same app's.
    Appeared(Box<UiMap>),
    /// It has another title.
    Changed(WindowInfo),
    /// It closed, or left the screen.
    Went(WindowInfo),
}

/// Waits for a pause in the drawing, and says whether there was any drawing.
pub(super) fn quieten(activity: &mut dyn Activity) -> bool {
    let (start, mut was_active) = (Instant::now(), false);
    while start.elapsed() < LONGEST_BURST && activity.wait(QUIET) {
        was_active = true;
    }
    was_active
}

pub(super) struct Before {
    look: Snapshot,
    lag: Duration,
}

struct Snapshot {
    windows: Vec<Window>,
    map: UiMap,
}

impl Before {
    pub fn new(call: &Call, window: &Window, tree: &Tree) -> Result<Self> {
        let look = Snapshot {
            windows: visible_windows(call)?,
            map: map(call, &window.info, tree),
        };
        Ok(Self {
            look,
            lag: tree.quirks.lag,
        })
    }

    /// Looks after each burst of drawing, until there is none or two looks agree.
    ///
    /// `before_press` is the tree just before a control was pressed, whose effect may come late.
    pub fn settle(
        self,
        call: &Call,
        before_press: Option<&Tree>,
        activity: &mut dyn Activity,
    ) -> Result<Changes> {
        let start = Instant::now();
        let unmoved = before_press.map(|tree| map(call, &self.look.map.window, tree));
        quieten(activity);
        let mut now = self.look_again(call)?;
        let mut last_change = start;
        while start.elapsed() < LONGEST_SETTLE {
            let is_unmoved = |it: &UiMap| {
                it.diff(&now.map).is_empty() && now.windows.len() == self.look.windows.len()
            };
            let expects_more = last_change.elapsed() < self.lag
                || (start.elapsed() < REACTION && unmoved.as_ref().is_some_and(is_unmoved));
            if !quieten(activity) && !expects_more {
                break;
            }
            let last = std::mem::replace(&mut now, self.look_again(call)?);
            if last.windows != now.windows || last.map.a11y_by_id != now.map.a11y_by_id {
                last_change = Instant::now();
            } else if !expects_more {
                break;
            }
        }
        self.compare(call, now)
    }

    fn look_again(&self, call: &Call) -> Result<Snapshot> {
        let windows = visible_windows(call)?;
        let target = windows
            .iter()
            .find(|it| it.info.handle == self.look.map.window.handle);
        let map = match target {
            Some(window) => map(call, &window.info, &read_unless_gone(call, window)?),
            // That the window went says it all.
            None => self.look.map.clone(),
        };
        Ok(Snapshot { windows, map })
    }

    fn compare(&self, call: &Call, now: Snapshot) -> Result<Changes> {
        let find = |all: &[Window], one: &Window| {
            all.iter().position(|it| it.info.handle == one.info.handle)
        };
        let was = &self.look;
        let mut windows = Vec::new();
        for window in &now.windows {
            match find(&was.windows, window).map(|at| &was.windows[at]) {
                Some(old) if old.info.title == window.info.title => {}
                Some(_) => windows.push(WindowChange::Changed(window.info.clone())),
                None => {
                    let is_same_app = window.info.handle.pid == was.map.window.handle.pid;
                    let tree = if is_same_app {
                        read_unless_gone(call, window)?
                    } else {
                        Tree::default()
                    };
                    windows.push(WindowChange::Appeared(Box::new(map(
                        call,
                        &window.info,
                        &tree,
                    ))));
                }
            }
        }
        let gone = was
            .windows
            .iter()
            .filter(|it| find(&now.windows, it).is_none());
        windows.extend(gone.map(|it| WindowChange::Went(it.info.clone())));
        let mut elements = was.map.diff(&now.map);
        // The window's own line would repeat its new title.
        elements.changed.retain(|it| it.now.parent.is_some());
        Ok(Changes { elements, windows })
    }
}

fn visible_windows(call: &Call) -> Result<Vec<Window>> {
    let mut windows = call.screen().windows()?;
    windows.retain(|it| it.info.on_screen);
    Ok(windows)
}

fn read_unless_gone(call: &Call, window: &Window) -> Result<Tree> {
    match call.read_if_possible(window, Scope::OnScreen) {
        Err(Error::WindowNotFound { .. }) => Ok(Tree::default()),
        tree => tree,
    }
}

fn map(call: &Call, window: &WindowInfo, tree: &Tree) -> UiMap {
    UiMap::of(window, tree, call.ids(), &Look::default(), 0)
}
