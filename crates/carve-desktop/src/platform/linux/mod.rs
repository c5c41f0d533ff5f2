//! Linux: X11 for windows, pixels and input, and AT-SPI for controls.

mod atspi;
pub(crate) mod setup;
mod x11;

use std::sync::Arc;

use self::atspi::{AtSpi, Subject};
use self::x11::X11;
use super::{Accessibility, Address, Adjustment, Hands, Platform, Scope, Screen};
use crate::errors::{Error, Result};
use crate::models::{Point, Window};
use crate::perception::{Handle, Tree};
use crate::safety::Tripwire;

struct Linux {
    x11: X11,
    atspi: AtSpi,
}

pub(crate) fn connect(address: &Address, tripwire: Arc<Tripwire>) -> Result<Arc<dyn Platform>> {
    let x11 = X11::connect(address.display.as_deref(), tripwire)?;
    Ok(Arc::new(Linux {
        x11,
        atspi: AtSpi::new(address.session_bus.clone()),
    }))
}

impl Platform for Linux {
    fn screen(&self) -> &dyn Screen {
        &self.x11
    }

    fn hands(&self) -> &dyn Hands {
        &self.x11
    }

    fn accessibility(&self) -> &dyn Accessibility {
        self
    }
}

impl Accessibility for Linux {
    fn check(&self) -> Result<()> {
        self.atspi.connect(|| self.x11.accessibility_bus())
    }

    fn read(&self, window: &Window, scope: Scope) -> Result<Tree> {
        self.check()?;
        let subject = Subject {
            window,
            edges: self.x11.edges(window)?,
            neighbours: &|| self.x11.windows().unwrap_or_default(),
        };
        let tree = self.atspi.read(&subject, scope)?;
        // An app that has just ended is no longer on the bus, but it did have a tree.
        if tree.nodes.len() <= 1 && !self.x11.exists(window) {
            return Err(Error::window_gone());
        }
        Ok(tree)
    }

    fn identifier(&self, node: &Handle) -> Result<String> {
        self.atspi.identifier(node)
    }

    fn bindings(&self, nodes: &[&Handle]) -> Result<Vec<String>> {
        self.atspi.bindings(nodes)
    }

    fn node_at(&self, page: &Handle, point: Point) -> Result<Vec<Handle>> {
        self.atspi.node_at(page, point)
    }

    fn range(&self, node: &Handle) -> Result<Option<[f64; 3]>> {
        self.atspi.range(node)
    }

    fn adjust(&self, node: &Handle, adjustment: Adjustment) -> Result<bool> {
        self.atspi.adjust(node, adjustment)
    }
}
