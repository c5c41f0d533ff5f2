//! Controls, over the AT-SPI bus. It knows nothing of X11.

mod apps;
mod bulk;
mod bus;
mod details;
mod frames;
mod popups;
mod rows;
mod vocabulary;
mod walk;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use futures_timer::Delay;
use futures_util::future::join_all;
use futures_util::{StreamExt, join, stream};
use parking_lot::Mutex;
use zbus::Variant;
use zbus::connection::Builder;

use self::apps::{App, Apps, Toolkit};
use self::bulk::Bulk;
use self::bus::{ACCESSIBLE, COMPONENT, Caller, Object, PROPERTIES};
pub(super) use self::bus::{first, session_bus};
use self::details::VALUE;
pub(super) use self::frames::Edges;
use self::frames::Match;

use self::vocabulary::States;
use self::walk::Walk;
use crate::errors::{Error, Result};
use crate::models::{Point, Window};
use crate::perception::{AX_DEPTH_CAP, Handle, Node, Quirks, Role, Tree};
use crate::platform::{Adjustment, BROWSER_LAG, PATIENCE, Scope};

/// How long an app that is probably not the window's has to say so.
const STRANGER: Duration = Duration::from_millis(150);

/// How long a page has to say what is at a point.
const HIT_TEST: Duration = Duration::from_millis(30);
/// An `AtspiCoordType`.
const SCREEN: u32 = 0;

pub(super) struct AtSpi {
    session_bus: Option<String>,
    apps: Mutex<Option<Arc<Apps>>>,
}

/// The window to read, with what tells it from others.
pub(super) struct Subject<'a> {
    pub window: &'a Window,
    pub edges: Edges,
    /// Every window of the desktop.
    pub neighbours: &'a dyn Fn() -> Vec<Window>,
}

impl Subject<'_> {
    /// Its place, by age, among the windows that look just like it.
    fn rank_among_twins(&self) -> usize {
        let own = &self.window.info;
        let others = (self.neighbours)().into_iter().map(|it| it.info);
        let twins = others.filter(|it| it.handle.pid == own.handle.pid && it.title == own.title);
        twins
            .filter(|it| it.handle.window_id < own.handle.window_id)
            .count()
    }
}

impl AtSpi {
    /// Without a `session_bus`, the environment says where the bus is.
    pub fn new(session_bus: Option<String>) -> Self {
        Self {
            session_bus,
            apps: Mutex::default(),
        }
    }

    /// Does nothing while the connection holds. `advertised` is the address that the display gives.
    pub fn connect(&self, advertised: impl FnOnce() -> Option<String>) -> Result<()> {
        let mut apps = self.apps.lock();
        if apps.as_ref().is_some_and(|it| !it.bus.is_closed()) {
            return Ok(());
        }
        let inherited = std::env::var("AT_SPI_BUS_ADDRESS")
            .ok()
            .filter(|_| self.session_bus.is_none());
        let connect = async {
            for address in inherited.into_iter().chain(advertised()) {
                if let Ok(bus) = Builder::address(address.as_str()).build().await {
                    return Ok(bus);
                }
            }
            Builder::address(self.ask_session_bus().await?.as_str())
                .build()
                .await
        };
        let unavailable = |detail| Error::AccessibilityUnavailable { detail };
        let bus = zbus::block_on(first(connect, Delay::new(PATIENCE)))
            .ok_or_else(|| unavailable("it does not answer".to_owned()))?
            .map_err(|error: zbus::Error| unavailable(error.to_string()))?;
        *apps = Some(Arc::new(Apps::new(bus)));
        Ok(())
    }

    async fn ask_session_bus(&self) -> zbus::Result<String> {
        let session = session_bus(self.session_bus.as_deref()).await?;
        const LAUNCHER: Option<&str> = Some("org.a11y.Bus");
        session
            .call_method(LAUNCHER, "/org/a11y/bus", LAUNCHER, "GetAddress", &())
            .await?
            .body()
            .deserialize()
    }

    fn apps(&self) -> Result<Arc<Apps>> {
        let detail = "it is not connected".to_owned();
        self.apps
            .lock()
            .clone()
            .ok_or(Error::AccessibilityUnavailable { detail })
    }

    pub fn read(&self, subject: &Subject, scope: Scope) -> Result<Tree> {
        let apps = self.apps()?;
        let Some((app, toolkit, found)) = locate(&apps, subject)? else {
            return Ok(Tree::default());
        };
        let caller = apps.caller_for(&app.root);
        let read = || caller.run(walk(&caller, toolkit, &found, subject, scope));
        if !toolkit.is_browser() {
            return read();
        }
        // Chromium builds its tree only once someone has asked for attributes.
        caller.run(join_all(
            [&app.root, &found.frame].map(|it| caller.attribute(it, "")),
        ))?;
        let deadline = Instant::now() + PATIENCE;
        loop {
            let tree = read()?;
            let has_page = tree.indices().any(|at| {
                tree.nodes[at].role == Role::Document && !tree.descendants(at).is_empty()
            });
            if has_page || app.is_awake.load(Ordering::Relaxed) || Instant::now() > deadline {
                app.is_awake.store(true, Ordering::Relaxed);
                return Ok(tree);
            }
            std::thread::sleep(BROWSER_LAG / 10);
        }
    }

    pub fn identifier(&self, node: &Handle) -> Result<String> {
        self.ask(node, details::identifier)
    }

    /// The names of those windows of a process that may be modal. None if it is not on the bus.
    pub fn modal_titles(&self, pid: u32) -> Result<Vec<String>> {
        let Ok(apps) = self.connect(|| None).and_then(|()| self.apps()) else {
            return Ok(Vec::new());
        };
        let Some(app) = apps.all()?.into_iter().find(|it| it.pid == pid) else {
            return Ok(Vec::new());
        };
        let (caller, toolkit) = (apps.caller_for(&app.root), apps.toolkit(&app)?);
        let title = async |frame: Object| {
            let (states, role) = join!(
                caller.states(&frame),
                caller.call(&frame, ACCESSIBLE, "GetRole", &())
            );
            let states = states.filter(|it| it.contains(States::VISIBLE))?;
            // Qt never says, so any dialog of its counts.
            let is_suspect = toolkit == Toolkit::Qt
                && matches!(vocabulary::role(role?, states), Role::Dialog | Role::Alert);
            match is_suspect || states.contains(States::MODAL) {
                true => Some(caller.name(&frame).await),
                false => None,
            }
        };
        caller.run(async {
            let frames = caller.children(&app.root).await.unwrap_or_default();
            join_all(frames.into_iter().map(title))
                .await
                .into_iter()
                .flatten()
                .collect()
        })
    }

    pub fn bindings(&self, nodes: &[&Handle]) -> Result<Vec<String>> {
        let Some(any) = nodes.first() else {
            return Ok(Vec::new());
        };
        self.ask(any, async |caller, _| {
            let binding = async |node: &&Handle| {
                let object = Object((*node).clone());
                let own =
                    caller.call::<String>(&object, "org.a11y.atspi.Action", "GetKeyBinding", &0);
                let (own, declared) = join!(own, caller.attribute(&object, "keyshortcuts"));
                Vec::from_iter(own.into_iter().chain(declared)).join(" ")
            };
            stream::iter(nodes.iter().map(binding))
                .buffered(128)
                .collect()
                .await
        })
    }

    pub fn node_at(&self, page: &Handle, (across, down): Point) -> Result<Vec<Handle>> {
        self.ask(page, async |caller, page| {
            let extents = frames::extents(caller, Toolkit::Chromium, page).await?;
            let point = (
                (extents.x + extents.width * across) as i32,
                (extents.y + extents.height * down) as i32,
                SCREEN,
            );
            let deepest = async || {
                let mut node = page.clone();
                for _ in 0..AX_DEPTH_CAP {
                    match caller
                        .object(&node, COMPONENT, "GetAccessibleAtPoint", &point)
                        .await
                    {
                        Some(inner) if inner != node => node = inner,
                        _ => break,
                    }
                }
                node
            };
            // Chromium first guesses from rectangles, and asks the page for the next time.
            deepest().await;
            Delay::new(HIT_TEST).await;
            Some(Vec::from_iter(
                caller
                    .with_parents(deepest().await)
                    .await
                    .into_iter()
                    .map(|it| it.0),
            ))
        })
        .map(Option::unwrap_or_default)
    }

    pub fn range(&self, node: &Handle) -> Result<Option<[f64; 3]>> {
        self.ask(node, async |caller, object| {
            let get = |name| caller.get::<f64>(object, VALUE, name);
            let (least, present, most) = join!(
                get("MinimumValue"),
                get("CurrentValue"),
                get("MaximumValue")
            );
            Some([least?, present?, most?])
        })
    }

    pub fn adjust(&self, node: &Handle, adjustment: Adjustment) -> Result<bool> {
        const ANYWHERE: u32 = 6;
        self.ask(node, async |caller, object| match adjustment {
            Adjustment::Focus => caller
                .call(object, COMPONENT, "GrabFocus", &())
                .await
                .unwrap_or(false),
            Adjustment::ScrollIntoView => caller
                .call(object, COMPONENT, "ScrollTo", &ANYWHERE)
                .await
                .unwrap_or(false),
            Adjustment::ScrollTo((x, y)) => caller
                .call(
                    object,
                    COMPONENT,
                    "ScrollToPoint",
                    &(SCREEN, x as i32, y as i32),
                )
                .await
                .unwrap_or(false),
            Adjustment::Value(number) => caller
                .send(
                    object,
                    PROPERTIES,
                    "Set",
                    &(VALUE, "CurrentValue", Variant::from(number)),
                )
                .await
                .is_some(),
        })
    }

    fn ask<T>(&self, node: &Handle, work: impl AsyncFnOnce(&Caller, &Object) -> T) -> Result<T> {
        let object = Object(node.clone());
        let caller = self.apps()?.caller_for(&object);
        caller.run(work(&caller, &object))
    }
}

fn locate(apps: &Apps, subject: &Subject) -> Result<Option<(Arc<App>, Toolkit, Match)>> {
    let (mut candidates, pid) = (apps.all()?, subject.window.info.handle.pid);
    let is_on_bus = candidates.iter().any(|it| it.pid == pid);
    if is_on_bus {
        candidates.retain(|it| it.pid == pid);
    } else {
        // A sandboxed app reaches the bus through a proxy, which has no windows of its own.
        let windows = (subject.neighbours)();
        candidates.retain(|app| windows.iter().all(|it| it.info.handle.pid != app.pid));
        let caller = Caller::new(apps.bus.clone(), None);
        let frames = candidates
            .iter()
            .map(|it| first(caller.children(&it.root), Delay::new(STRANGER)));
        let mut frames = caller.run(join_all(frames))?.into_iter();
        candidates.retain(|_| {
            frames
                .next()
                .flatten()
                .flatten()
                .is_some_and(|it| !it.is_empty())
        });
    }
    for app in candidates {
        let toolkit = apps.toolkit(&app)?;
        let caller = apps.caller_for(&app.root);
        if let Some(found) = caller.run(frames::find(&caller, toolkit, &app.root, subject))?
            && (is_on_bus || found.is_certain)
        {
            return Ok(Some((app, toolkit, found)));
        }
    }
    Ok(None)
}

async fn walk(
    caller: &Caller,
    toolkit: Toolkit,
    found: &Match,
    subject: &Subject<'_>,
    scope: Scope<'_>,
) -> Tree {
    let frames = Vec::from_iter([&found.frame].into_iter().chain(&found.popups).cloned());
    let wanted = match scope {
        // A cell may be one of several inside the table's own child.
        Scope::AllWith(row) => caller.with_parents(Object(row.clone())).await,
        _ => Vec::new(),
    };
    let bulk = Bulk::fetch(caller, toolkit, &frames, scope).await;
    let walk = Walk {
        caller,
        toolkit,
        window: subject.window,
        are_popups_hidden: matches!(subject.edges, Edges::Hidden { .. }),
        mapping: found.mapping,
        scope,
        bulk,
        wanted,
    };
    let (mut nodes, is_truncated) = walk.run(&frames).await;
    if toolkit == Toolkit::Qt {
        mark_scroll_areas(&mut nodes);
    }
    let quirks = match toolkit {
        // Its bounds leave out a control's padding.
        Toolkit::Gtk4 => Quirks {
            padding: 34.0 * found.mapping.scale,
            hides_default: true,
            recycles_rows: true,
            hides_passwords: true,
            ..Quirks::default()
        },
        Toolkit::Chromium | Toolkit::Firefox => Quirks {
            lag: BROWSER_LAG,
            ..Quirks::default()
        },
        Toolkit::Atk => Quirks {
            has_eager_shortcuts: true,
            ..Quirks::default()
        },
        Toolkit::Qt => Quirks {
            hides_context_menus: true,
            ..Quirks::default()
        },
    };
    let mut window = subject.window.clone();
    if walk.are_popups_hidden {
        window.popups = popups::shown_by(&nodes, toolkit);
    }
    let quirks = Quirks {
        has_unplaced_popups: walk.are_popups_hidden,
        leaks_dropdown_keys: walk.are_popups_hidden && toolkit == Toolkit::Qt,
        ..quirks
    };
    Tree::new(nodes, &window, quirks, is_truncated)
}

/// To Qt a scroll area is a plain box, with each scroll bar in a box of its own.
fn mark_scroll_areas(nodes: &mut [Node]) {
    for at in 0..nodes.len() {
        let area = nodes[at]
            .parent
            .and_then(|holder| nodes[holder].parent)
            .filter(|_| nodes[at].role == Role::ScrollBar);
        if let Some(area) = area.filter(|&it| nodes[it].role == Role::Container) {
            nodes[area].role = Role::ScrollArea;
        }
    }
}
