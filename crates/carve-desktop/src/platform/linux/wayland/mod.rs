//! Wayland's protocols: the keymap, and on wlroots, pixels and a keyboard and pointer of our own.

mod devices;
mod keymap;
mod screencopy;
mod seat;

use std::fs::File;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{MemfdFlags, memfd_create};
use wayland_client::protocol::wl_callback::{self, WlCallback};
use wayland_client::protocol::wl_output::{self, WlOutput};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle};

pub(super) use self::devices::{Devices, button_code};
pub(super) use self::keymap::{mask, symbol_name};
pub(super) use self::screencopy::Camera;
pub(super) use self::seat::seat_keymap;
use crate::errors::{Error, Result};
use crate::platform::PATIENCE;

/// On a seat that had no keyboard or pointer, an app misses input until it has asked for them.
pub(super) const PLUGGING_IN: Duration = Duration::from_millis(250);

/// One connection. Each job has its own, which costs under a millisecond and leaves nothing stale.
struct Client {
    connection: Connection,
    queue: EventQueue<Heard>,
    registry: WlRegistry,
    heard: Heard,
}

/// What the compositor has said so far.
#[derive(Default)]
struct Heard {
    /// The number, interface and version of each.
    globals: Vec<(u32, String, u32)>,
    outputs: Vec<(String, WlOutput)>,
    is_in_step: bool,
    copy: screencopy::Progress,
    has_keyboard: bool,
    keymap: Option<std::ffi::CString>,
}

impl Client {
    fn connect(socket: &Path) -> Result<Self> {
        let connection =
            Connection::from_socket(UnixStream::connect(socket).map_err(lost)?).map_err(lost)?;
        let queue = connection.new_event_queue();
        let registry = connection.display().get_registry(&queue.handle(), ());
        let mut client = Self {
            connection,
            queue,
            registry,
            heard: Heard::default(),
        };
        client.sync().map(|()| client)
    }

    fn bind_all<I: Proxy + 'static>(&self, version: u32) -> Vec<I>
    where
        Heard: Dispatch<I, ()>,
    {
        let offered = self
            .heard
            .globals
            .iter()
            .filter(|it| it.1 == I::interface().name && it.2 >= version);
        offered
            .map(|it| self.registry.bind(it.0, version, &self.queue.handle(), ()))
            .collect()
    }

    fn bind<I: Proxy + 'static>(&self, version: u32) -> Result<I>
    where
        Heard: Dispatch<I, ()>,
    {
        let lacking = || {
            Error::refused(format!(
                "The compositor lacks {} {version}, so use `--desktop private`.",
                I::interface().name
            ))
        };
        self.bind_all(version)
            .into_iter()
            .next()
            .ok_or_else(lacking)
    }

    /// Returns once the compositor has acted on every request so far.
    fn sync(&mut self) -> Result<()> {
        self.heard.is_in_step = false;
        self.connection.display().sync(&self.queue.handle(), ());
        self.expect(|it| it.is_in_step)
    }

    fn expect(&mut self, holds: impl Fn(&Heard) -> bool) -> Result<()> {
        self.wait(PATIENCE, holds)?
            .then_some(())
            .ok_or_else(|| lost("it does not answer"))
    }

    /// Whether it came to hold in time.
    fn wait(&mut self, timeout: Duration, holds: impl Fn(&Heard) -> bool) -> Result<bool> {
        let deadline = Instant::now() + timeout;
        loop {
            self.queue.flush().map_err(lost)?;
            self.queue.dispatch_pending(&mut self.heard).map_err(lost)?;
            if holds(&self.heard) {
                return Ok(true);
            }
            let Some(reader) = self.queue.prepare_read() else {
                continue;
            };
            let left = Timespec::try_from(deadline.saturating_duration_since(Instant::now()))
                .map_err(lost)?;
            match poll(
                &mut [PollFd::new(&reader.connection_fd(), PollFlags::IN)],
                Some(&left),
            ) {
                Ok(0) => return Ok(false),
                Ok(_) => drop(reader.read().map_err(lost)?),
                Err(rustix::io::Errno::INTR) => {}
                Err(error) => return Err(lost(error)),
            }
        }
    }
}

pub(super) fn lost(cause: impl std::fmt::Display) -> Error {
    Error::NoDisplay {
        detail: format!("the compositor cannot be reached ({cause})"),
    }
}

/// Memory to share with the compositor.
pub(super) fn shared_memory() -> std::io::Result<File> {
    Ok(memfd_create("carve", MemfdFlags::CLOEXEC)?.into())
}

impl Dispatch<WlRegistry, ()> for Heard {
    fn event(
        heard: &mut Self,
        _: &WlRegistry,
        event: wl_registry::Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wl_registry::Event::Global {
            name,
            interface,
            version,
        } = event
        {
            heard.globals.push((name, interface, version));
        }
    }
}

impl Dispatch<WlOutput, ()> for Heard {
    fn event(
        heard: &mut Self,
        output: &WlOutput,
        event: wl_output::Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wl_output::Event::Name { name } = event {
            heard.outputs.push((name, output.clone()));
        }
    }
}

impl Dispatch<WlCallback, ()> for Heard {
    fn event(
        heard: &mut Self,
        _: &WlCallback,
        _: wl_callback::Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        heard.is_in_step = true;
    }
}
