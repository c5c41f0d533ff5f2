//! Controls, through the accessibility API.

use std::collections::HashSet;
use std::time::Instant;

use objc2_core_foundation::{CFBoolean, CFNumber};
use parking_lot::Mutex;

use super::element::Element;
use super::reading::{self, Known};
use super::{apps, permissions};
use crate::errors::{Error, Permission, Result};
use crate::models::{Point, Window};
use crate::perception::{Handle, Role, Tree};
use crate::platform::BROWSER_LAG;
use crate::platform::macos::vocabulary::is_chromium;
use crate::platform::shared::register::Register;
use crate::platform::{Accessibility, Adjustment, PATIENCE, Scope};

#[derive(Default)]
pub struct Controls {
    register: Register<Known>,
    /// The processes that have been asked to build their trees.
    woken: Mutex<HashSet<u32>>,
}

impl Controls {
    /// Whether the app has only now been told to build the trees of its pages.
    fn wake(&self, app: &Element, window: &Window) -> Result<bool> {
        let pid = window.info.handle.pid;
        if self.woken.lock().contains(&pid) {
            return Ok(false);
        }
        // Only Electron has the first. The second slows other apps' windows, so they are spared it.
        let is_electron = app.set("AXManualAccessibility", CFBoolean::new(true))?;
        let is_browser = window.info.bundle_id.as_deref().is_some_and(is_chromium);
        if is_browser {
            app.set("AXEnhancedUserInterface", CFBoolean::new(true))?;
        }
        Ok(is_electron || is_browser)
    }
}

impl Accessibility for Controls {
    fn check(&self) -> Result<()> {
        permissions::require(Permission::Accessibility).map_err(|_| {
            Error::AccessibilityUnavailable {
                detail: "the Accessibility permission is missing".to_owned(),
            }
        })
    }

    fn read(&self, window: &Window, scope: Scope) -> Result<Tree> {
        self.check()?;
        let handle = window.info.handle;
        let app = Element::app(handle.pid, PATIENCE);
        let is_waking = self.wake(&app, window)?;
        // Chromium waits two seconds to see whether the request stands.
        let deadline = Instant::now() + 2 * PATIENCE;
        loop {
            let Some(root) = apps::window(&app, handle)? else {
                let is_there = super::panes::all()?.iter().any(|it| it.handle() == handle);
                return is_there.then(Tree::default).ok_or_else(Error::window_gone);
            };
            let tree = reading::tree(&app, root, window, scope, &self.register)?;
            let is_page = |at: usize| {
                tree.nodes[at].role == Role::Document && !tree.descendants(at).is_empty()
            };
            if !is_waking || tree.indices().any(is_page) || Instant::now() > deadline {
                self.woken.lock().insert(handle.pid);
                return Ok(tree);
            }
            std::thread::sleep(BROWSER_LAG);
        }
    }

    fn identifier(&self, node: &Handle) -> Result<String> {
        let Some(Known { element, .. }) = self.register.get(node) else {
            return Ok(String::new());
        };
        let values = element.get_all(["AXDOMIdentifier", "AXIdentifier"])?;
        let mut names = values.iter().flatten().filter_map(|it| it.text());
        // AppKit numbers the views that were given none.
        Ok(names
            .find(|it| !it.is_empty() && !it.starts_with("_NS:"))
            .unwrap_or_default())
    }

    fn bindings(&self, nodes: &[&Handle]) -> Result<Vec<String>> {
        let binding = |node: &&Handle| {
            self.register
                .get(node)
                .map(|it| it.binding)
                .unwrap_or_default()
        };
        Ok(nodes.iter().map(binding).collect())
    }

    fn node_at(&self, page: &Handle, shares: Point) -> Result<Vec<Handle>> {
        let Some((pid, bounds)) = self
            .register
            .get(page)
            .and_then(|it| Some((it.element.pid()?, it.bounds)))
        else {
            return Ok(Vec::new());
        };
        let (app, point) = (Element::app(pid, PATIENCE), bounds.point_at(shares));
        // Chromium first guesses from rectangles, and asks the page for the next time.
        app.at(point)?;
        std::thread::sleep(BROWSER_LAG / 4);
        let lineage = app
            .at(point)?
            .map(|it| it.lineage(5))
            .transpose()?
            .unwrap_or_default();
        Ok(lineage
            .iter()
            .map(|(it, role)| reading::handle(&self.register, it, role))
            .collect())
    }

    fn range(&self, node: &Handle) -> Result<Option<[f64; 3]>> {
        let Some(Known { element, .. }) = self.register.get(node) else {
            return Ok(None);
        };
        let values = element.get_all(["AXMinValue", "AXValue", "AXMaxValue"])?;
        // A scroll bar names no ends, and runs from 0 to 1.
        Ok(values.ok().and_then(|[least, now, most]| {
            Some([
                least.number().unwrap_or(0.0),
                now.number()?,
                most.number().unwrap_or(1.0),
            ])
        }))
    }

    fn adjust(&self, node: &Handle, adjustment: Adjustment) -> Result<bool> {
        let Some(Known { element, .. }) = self.register.get(node) else {
            return Ok(false);
        };
        match adjustment {
            Adjustment::Focus => element.set("AXFocused", CFBoolean::new(true)),
            Adjustment::ScrollIntoView => element.perform("AXScrollToVisible"),
            Adjustment::ScrollTo(_) => Ok(false),
            Adjustment::Value(number) => element.set("AXValue", &CFNumber::new_f64(number)),
        }
    }
}
