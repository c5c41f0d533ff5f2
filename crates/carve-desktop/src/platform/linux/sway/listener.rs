//! Sway reports each binding that fires. That is how Escape is heard, and a knock answered.

use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::{Condvar, Mutex};
use swayipc::{Connection, Event, EventType};

use crate::errors::Result;
use crate::platform::PATIENCE;
use crate::platform::linux::wayland::lost;
use crate::safety::Tripwire;

/// On release, since only then does the app still get the key. The other flags keep it apart from
/// any binding of the person's.
pub(super) const BIND_ESCAPE: &str =
    "bindsym --no-warn --release --locked --inhibited Escape nop carve-escape";

/// Binds a button of virtual pointers, whose name depends on the release. It fires only over a
/// window, which then sees neither the press nor the release.
pub(super) fn bind_knock() -> String {
    let bind = |device| {
        ["BTN_TASK nop carve-knock", "--release BTN_TASK nop"].map(|rest| {
            format!("bindsym --no-warn --whole-window --input-device=0:0:{device} {rest}")
        })
    };
    ["virtual_pointer", "wlr_virtual_pointer_v1"]
        .map(bind)
        .as_flattened()
        .join(";")
}

pub(super) struct Listener {
    socket: UnixStream,
    shared: Arc<(Mutex<Heard>, Condvar)>,
}

#[derive(Default)]
pub(super) struct Heard {
    /// An event does not say whose key it was, so ours are counted off.
    pub own_escapes: usize,
    pub knocks: usize,
    tick: String,
    has_ended: bool,
}

impl Listener {
    pub fn start(path: &Path, tripwire: Arc<Tripwire>) -> Result<Self> {
        let socket = UnixStream::connect(path).map_err(lost)?;
        let events = Connection::from(socket.try_clone().map_err(lost)?)
            .subscribe([EventType::Binding, EventType::Tick])
            .map_err(lost)?;
        let shared = Arc::new((Mutex::<Heard>::default(), Condvar::new()));
        let (own, start) = (shared.clone(), Instant::now());
        let listen = move || {
            // One that cannot be parsed is about some other binding.
            for event in events
                .take_while(|it| !matches!(it, Err(swayipc::Error::Io(_))))
                .flatten()
            {
                let mut heard = own.0.lock();
                match event {
                    Event::Tick(it) => heard.tick = it.payload,
                    Event::Binding(it) if it.binding.command.ends_with("carve-knock") => {
                        heard.knocks += 1
                    }
                    Event::Binding(it) if it.binding.symbol.as_deref() == Some("Escape") => {
                        match heard.own_escapes {
                            0 => tripwire.escape_pressed(start.elapsed()),
                            _ => heard.own_escapes -= 1,
                        }
                    }
                    _ => {}
                }
                own.1.notify_all();
            }
            own.0.lock().has_ended = true;
        };
        std::thread::Builder::new()
            .name("sway".into())
            .spawn(listen)
            .map_err(lost)?;
        Ok(Self { socket, shared })
    }

    pub fn is_running(&self) -> bool {
        !self.heard().has_ended
    }

    pub fn heard(&self) -> parking_lot::MutexGuard<'_, Heard> {
        self.shared.0.lock()
    }

    /// Waits for this tick, and so for every event before it.
    pub fn await_tick(&self, tick: &str) -> Result<()> {
        let waited =
            self.shared
                .1
                .wait_while_for(&mut self.heard(), |it| it.tick != tick, PATIENCE);
        (!waited.timed_out())
            .then_some(())
            .ok_or_else(|| lost("it sends no events"))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
    }
}
