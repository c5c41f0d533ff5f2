//! Linux: X11, sway or GNOME for windows, pixels and input, and AT-SPI for controls.

mod atspi;
pub(crate) mod gnome;
mod keysym;
pub(crate) mod setup;
mod sway;
mod unplaced;
mod wayland;
mod x11;

use std::sync::Arc;

use self::atspi::AtSpi;
use self::gnome::Gnome;
use self::sway::Sway;
use self::x11::X11;
use super::{Accessibility, Address, Adjustment, Hands, Platform, Scope, Screen};
use crate::errors::{Error, Result};
use crate::models::{Point, Window};
use crate::perception::{Handle, Tree};
use crate::safety::Tripwire;

struct Linux<D> {
    display: D,
    atspi: Arc<AtSpi>,
}

/// An X server or a compositor.
trait Display: Screen + Hands + Send + Sync {
    /// The address of the accessibility bus, if it knows it.
    fn accessibility_bus(&self) -> Option<String> {
        None
    }

    /// Asks the bus, with what it knows of the window.
    fn read(&self, atspi: &AtSpi, window: &Window, scope: Scope) -> Result<Tree>;
}

pub(crate) fn connect(address: &Address, tripwire: Arc<Tripwire>) -> Result<Arc<dyn Platform>> {
    let atspi = Arc::new(AtSpi::new(address.session_bus.clone()));
    if address.display.is_none()
        && let Some(display) = Sway::connect(&atspi, &tripwire)?
    {
        return Ok(Arc::new(Linux { display, atspi }));
    }
    if address.display.is_none()
        && let Some(display) = Gnome::connect(&atspi, &tripwire)?
    {
        return Ok(Arc::new(Linux { display, atspi }));
    }
    let display = X11::connect(address.display.as_deref(), tripwire)?;
    Ok(Arc::new(Linux { display, atspi }))
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|it| !it.is_empty())
}

fn is_suspended(pid: u32) -> bool {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
    status.lines().any(|line| line.starts_with("State:\tT"))
}

impl<D: Display> Platform for Linux<D> {
    fn screen(&self) -> &dyn Screen {
        &self.display
    }

    fn hands(&self) -> &dyn Hands {
        &self.display
    }

    fn accessibility(&self) -> &dyn Accessibility {
        self
    }
}

impl<D: Display> Accessibility for Linux<D> {
    fn check(&self) -> Result<()> {
        self.atspi.connect(|| self.display.accessibility_bus())
    }

    fn read(&self, window: &Window, scope: Scope) -> Result<Tree> {
        self.check()?;
        let tree = self.display.read(&self.atspi, window, scope)?;
        // An app that has just ended is no longer on the bus, but it did have a tree.
        if tree.nodes.len() <= 1 && self.display.window(window.info.handle).is_err() {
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
