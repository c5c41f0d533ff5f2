//! GNOME on Wayland: the portals for pixels and input, and an extension of ours for the rest.

mod camera;
mod hands;
pub mod install;
mod layout;
mod listener;
mod portal;
mod scene;
mod shell;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use parking_lot::Mutex;
use serde_json::json;

use self::listener::Listener;
use self::portal::Portal;
use self::scene::{Pick, Scene};
use self::shell::Shell;
use super::atspi::{AtSpi, Edges};
use super::unplaced::{Popups, masked_picture};
use super::{Display, variable};
use crate::errors::{Error, Result};
use crate::models::{Bounds, Point, Window, WindowHandle};
use crate::perception::Tree;
use crate::picture::Frame;
use crate::platform::{Activity, Scope, Screen, Surface};
use crate::safety::Tripwire;

pub(super) struct Gnome {
    name: String,
    /// Wayland's socket.
    display: PathBuf,
    shell: Shell,
    listener: Listener,
    /// Asked for by the first picture or input.
    portal: Mutex<Option<Portal>>,
    is_dragging: AtomicBool,
    atspi: Arc<AtSpi>,
    popups: Popups,
}

/// Wayland's display, if this process runs under GNOME's.
pub(crate) fn gnome_display() -> Option<String> {
    let desktops = variable("XDG_CURRENT_DESKTOP")?;
    variable("WAYLAND_DISPLAY").filter(|_| desktops.split(':').any(|it| it == "GNOME"))
}

impl Gnome {
    /// None unless this process runs under it.
    pub fn connect(atspi: &Arc<AtSpi>, tripwire: &Arc<Tripwire>) -> Result<Option<Self>> {
        let Some((display, folder)) = gnome_display().zip(variable("XDG_RUNTIME_DIR")) else {
            return Ok(None);
        };
        let name = format!("carve-gnome-{display}");
        let shell = Shell(Path::new(&folder).join(&name));
        Ok(Some(Self {
            listener: Listener::start(&shell, tripwire.clone())?,
            display: Path::new(&folder).join(display),
            name,
            shell,
            portal: Mutex::default(),
            is_dragging: AtomicBool::default(),
            atspi: atspi.clone(),
            popups: Popups::default(),
        }))
    }

    fn scene(&self) -> Result<Scene> {
        self.shell.ask(json!(["scene"]))
    }

    /// Asks the person first, unless they have consented already.
    fn with_portal<T>(
        &self,
        wants_input: bool,
        work: impl FnOnce(&Portal) -> Result<T>,
    ) -> Result<T> {
        let mut held = self.portal.lock();
        let portal = match held.take_if(|it| it.allows_input() || !wants_input) {
            Some(portal) => portal,
            None => Portal::ask(wants_input)?,
        };
        // A failure ends the session, which releases any key. It is how we learn that the person ended it.
        work(&portal).inspect(|_| *held = Some(portal))
    }

    /// Never asks, since the rules have been checked and a dialog would outdate that.
    fn send<T>(&self, input: impl FnOnce(&Portal) -> Result<T>) -> Result<T> {
        let mut held = self.portal.lock();
        let portal = held.take();
        let portal =
            portal.ok_or_else(|| Error::refused("GNOME has stopped sharing the screen."))?;
        input(&portal).inspect(|_| *held = Some(portal))
    }
}

impl Display for Gnome {
    fn read(&self, atspi: &AtSpi, window: &Window, scope: Scope) -> Result<Tree> {
        let scene = self.scene()?;
        let view = scene.view(window.info.handle)?;
        let edges = Edges::Hidden {
            surface: Some(view.surface),
            scale: scene.scale,
        };
        let mut tree = self.popups.read(atspi, self, window, edges, scope)?;
        tree.has_stray_menu = view.has_menu && window.focused && tree.popups.is_empty();
        tree.is_truncated |= tree.has_stray_menu;
        Ok(tree)
    }
}

impl Screen for Gnome {
    fn name(&self) -> &str {
        &self.name
    }

    fn is_alive(&self) -> bool {
        !self.listener.heard().has_ended
    }

    fn has_window_manager(&self) -> Result<bool> {
        Ok(true)
    }

    fn windows(&self) -> Result<Vec<Window>> {
        let listed = self.scene()?.windows.into_iter().filter(|it| it.is_listed);
        Ok(self.popups.added_to(listed.map(|it| it.window())))
    }

    fn window(&self, handle: WindowHandle) -> Result<Window> {
        self.windows()?
            .into_iter()
            .find(|it| it.info.handle == handle)
            .ok_or_else(Error::window_gone)
    }

    fn displays(&self) -> Result<Vec<Bounds>> {
        Ok(self.scene()?.monitors)
    }

    fn awaits_consent(&self) -> bool {
        self.portal.try_lock().is_none_or(|it| it.is_none())
    }

    fn seek_consent(&self) -> Result<()> {
        self.with_portal(false, |_| Ok(()))
    }

    /// Black where a monitor is not shared.
    fn capture_area(&self, area: Bounds) -> Result<Frame> {
        let remotes = self.with_portal(false, |portal| {
            let monitors = portal.monitors.iter();
            let touched = monitors.filter(|it| it.1.intersection(&area).is_some());
            touched
                .map(|&(node, monitor)| Ok((portal.pipewire()?, node, monitor)))
                .collect::<Result<Vec<_>>>()
        })?;
        if remotes.is_empty() {
            return Err(Error::refused("The person has not shared that monitor."));
        }
        let mut frame = Frame::black(area);
        for (remote, node, monitor) in remotes {
            let picture = camera::picture(remote, node, monitor)?;
            frame.overlay(&picture, monitor.x - area.x, monitor.y - area.y);
        }
        Ok(frame)
    }

    fn places_popups(&self) -> bool {
        false
    }

    fn capture_window(&self, window: &Window) -> Result<Frame> {
        Screen::seek_consent(self)?;
        masked_picture(self, window, || match self.scene()? {
            scene if scene.is_overview => Err(Error::window(
                "GNOME shows its overview. Focus the window first.",
            )),
            scene => Ok(scene.covering(window.info.handle).collect()),
        })
    }

    fn surface_at(&self, window: &Window, (x, y): Point) -> Result<Surface> {
        let scene = self.scene()?;
        let own = scene.view(window.info.handle)?;
        if !own.is_shown || scene.is_overview {
            return Ok(Surface::Ordinary);
        }
        if !scene.monitors.iter().any(|it| it.contains_point(x, y)) {
            return Ok(Surface::Obstacle);
        }
        let hit = match self.shell.ask(json!(["pick", x, y]))? {
            Pick::Window(id) => scene.windows.iter().find(|it| it.id == id),
            Pick::Shell(_) => return Ok(Surface::Obstacle),
            Pick::Nothing => None,
        };
        // Its toolkit may believe a menu to be anywhere, and no click is sent while one is open.
        let is_in_popup = window.popups.iter().any(|it| it.frame.contains_point(x, y));
        Ok(match hit {
            _ if is_in_popup => Surface::Own,
            Some(it) if it.id == own.id || (it.pid == own.pid && !it.is_listed) => Surface::Own,
            Some(it) if it.layer > own.layer => Surface::Obstacle,
            _ => Surface::Ordinary,
        })
    }

    fn watch(&self, _: Option<&Window>) -> Result<Box<dyn Activity + '_>> {
        Ok(Box::new(self.shell.watch()?))
    }
}
