//! Sway: its IPC for windows and for Escape, and the wlroots protocols for the rest.

mod bindings;
mod hands;
mod listener;
mod scene;

use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use swayipc::{Connection, Fallible};

use self::listener::Listener;
use self::scene::Scene;
use super::atspi::{AtSpi, Edges};
use super::unplaced::{Popups, masked_picture};
use super::wayland::{Camera, Devices, lost};
use super::{Display, variable};
use crate::errors::{Error, Result};
use crate::models::{Bounds, Point, Window, WindowHandle};
use crate::perception::Tree;
use crate::picture::Frame;
use crate::platform::{Activity, PATIENCE, Scope, Screen, Surface};
use crate::safety::Tripwire;

pub(super) struct Sway {
    /// The sockets of its IPC and of Wayland.
    ipc: String,
    display: PathBuf,
    listener: Listener,
    /// Plugged in by the first input.
    devices: Mutex<Option<Devices>>,
    atspi: Arc<AtSpi>,
    popups: Popups,
}

impl Sway {
    /// None unless this process runs under it.
    pub fn connect(atspi: &Arc<AtSpi>, tripwire: &Arc<Tripwire>) -> Result<Option<Self>> {
        let Some((ipc, display)) = variable("SWAYSOCK").zip(variable("WAYLAND_DISPLAY")) else {
            return Ok(None);
        };
        Ok(Some(Self {
            listener: Listener::start(Path::new(&ipc), tripwire.clone())?,
            display: Path::new(&variable("XDG_RUNTIME_DIR").unwrap_or_default()).join(display),
            ipc,
            devices: Mutex::default(),
            atspi: atspi.clone(),
            popups: Popups::default(),
        }))
    }

    fn ask<T>(&self, question: impl FnOnce(&mut Connection) -> Fallible<T>) -> Result<T> {
        let socket = UnixStream::connect(&self.ipc)
            .and_then(|it| it.set_read_timeout(Some(PATIENCE)).map(|()| it));
        question(&mut socket.map_err(lost)?.into()).map_err(lost)
    }

    fn run(&self, command: &str) -> Result<()> {
        let mut outcomes = self.ask(|it| it.run_command(command))?.into_iter();
        outcomes.try_for_each(|it| it.map_err(|error| Error::os("command sway", error)))
    }

    fn scene(&self) -> Result<Scene> {
        Ok(Scene::of(&self.ask(Connection::get_tree)?))
    }
}

impl Display for Sway {
    fn read(&self, atspi: &AtSpi, window: &Window, scope: Scope) -> Result<Tree> {
        let edges = Edges::Hidden {
            surface: None,
            scale: 1.0,
        };
        self.popups.read(atspi, self, window, edges, scope)
    }
}

impl Screen for Sway {
    fn name(&self) -> &str {
        self.ipc.rsplit('/').next().unwrap_or_default()
    }

    fn is_alive(&self) -> bool {
        self.listener.is_running()
    }

    fn has_window_manager(&self) -> Result<bool> {
        Ok(true)
    }

    fn windows(&self) -> Result<Vec<Window>> {
        Ok(self.popups.added_to(self.scene()?.windows()))
    }

    fn window(&self, handle: WindowHandle) -> Result<Window> {
        self.windows()?
            .into_iter()
            .find(|it| it.info.handle == handle)
            .ok_or_else(Error::window_gone)
    }

    fn displays(&self) -> Result<Vec<Bounds>> {
        Ok(self.scene()?.outputs.into_iter().map(|it| it.1).collect())
    }

    /// In logical pixels, as all of Wayland's coordinates are.
    fn capture_area(&self, area: Bounds) -> Result<Frame> {
        let mut frame = Frame::black(area);
        for output in self.ask(Connection::get_outputs)? {
            let whole = scene::bounds(output.rect);
            let Some(part) = area.intersection(&whole).filter(|_| output.active) else {
                continue;
            };
            if output.transform.is_some_and(|it| it != "normal") {
                return Err(Error::refused(
                    "A turned or mirrored monitor cannot be captured.",
                ));
            }
            let own = Bounds {
                x: part.x - whole.x,
                y: part.y - whole.y,
                ..part
            };
            let picture = Camera::at(&self.display, &output.name)?
                .picture(own)?
                .resized(part)?;
            frame.overlay(&picture, part.x - area.x, part.y - area.y);
        }
        Ok(frame)
    }

    fn places_popups(&self) -> bool {
        false
    }

    fn capture_window(&self, window: &Window) -> Result<Frame> {
        masked_picture(self, window, || {
            let scene = self.scene()?;
            let covering = scene.covering(window.info.handle)?;
            Ok(covering.into_iter().map(|it| it.0).collect())
        })
    }

    fn surface_at(&self, window: &Window, point: Point) -> Result<Surface> {
        self.scene()?.surface_at(window, point)
    }

    fn watch(&self, window: Option<&Window>) -> Result<Box<dyn Activity + '_>> {
        let outputs = self.scene()?.outputs;
        let share = |output: &Bounds| window.map_or(0.0, |it| it.info.frame.share_in(output));
        let nearest = outputs
            .iter()
            .max_by(|one, other| share(&one.1).total_cmp(&share(&other.1)));
        Ok(
            match nearest.map(|it| Camera::at(&self.display, &it.0)?.watch()) {
                Some(Ok(camera)) => Box::new(camera),
                _ => Box::new(Dark),
            },
        )
    }
}

/// A monitor that is off draws nothing.
struct Dark;

impl Activity for Dark {
    fn wait(&mut self, timeout: Duration) -> bool {
        std::thread::sleep(timeout);
        false
    }
}
