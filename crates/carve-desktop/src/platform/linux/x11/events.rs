//! The thread that reads the server's events: drawing, windows, pongs, and the Escape key.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use x11rb::connection::{Connection, SequenceNumber};
use x11rb::protocol::Event;
use x11rb::protocol::damage::{ConnectionExt as _, ReportLevel};
use x11rb::protocol::xinput::{self, ConnectionExt as _, RawKeyPressEvent, XIEventMask};
use x11rb::protocol::xproto::{Atom, ConnectionExt as _};
use x11rb::rust_connection::RustConnection;
use xkeysym::key;

use super::{X11, Xid, xid};
use crate::errors::{Error, Result};
use crate::models::Window;
use crate::platform::Activity;
use crate::safety::Tripwire;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Notice {
    Drawn {
        damage: Xid,
        sequence: SequenceNumber,
    },
    /// A window came, went or moved.
    Rearranged,
    Pong(u32),
}

pub(super) struct Hub {
    conn: Arc<RustConnection>,
    root: Xid,
    tripwire: Arc<Tripwire>,
    subscribers: Mutex<Vec<Sender<Notice>>>,
    /// The requests by which we pressed Escape. An event bears the number of the one that caused it.
    pub own_escapes: Mutex<Vec<SequenceNumber>>,
    /// Whether keys are being reported.
    is_listening: Mutex<bool>,
    is_running: AtomicBool,
}

impl Hub {
    /// The thread ends when `lifeline` is destroyed, or the connection is lost.
    pub fn start(
        conn: Arc<RustConnection>,
        root: Xid,
        lifeline: Xid,
        ping: Atom,
        tripwire: Arc<Tripwire>,
    ) -> Result<Arc<Self>> {
        let (subscribers, own_escapes, is_listening) = Default::default();
        let hub = Arc::new(Self {
            conn,
            root,
            tripwire,
            subscribers,
            own_escapes,
            is_listening,
            is_running: true.into(),
        });
        let own = hub.clone();
        let thread = std::thread::Builder::new().name("x11-events".to_owned());
        thread
            .spawn(move || own.run(lifeline, ping))
            .map_err(|error| Error::os("start a thread", error))?;
        Ok(hub)
    }

    pub fn is_running(&self) -> bool {
        self.is_running.load(Ordering::Relaxed)
    }

    pub fn subscribe(&self) -> Receiver<Notice> {
        let (sender, receiver) = channel();
        self.subscribers.lock().push(sender);
        receiver
    }

    pub fn listen_for_keys(&self) -> Result<()> {
        let mut is_listening = self.is_listening.lock();
        if !*is_listening {
            self.select_keys(XIEventMask::RAW_KEY_PRESS | XIEventMask::RAW_KEY_RELEASE)?;
            *is_listening = true;
        }
        Ok(())
    }

    fn select_keys(&self, mask: XIEventMask) -> Result<()> {
        let mask = xinput::EventMask {
            deviceid: xinput::Device::ALL_MASTER.into(),
            mask: vec![mask],
        };
        Ok(self
            .conn
            .xinput_xi_select_events(self.root, &[mask])?
            .check()?)
    }

    fn run(&self, lifeline: Xid, ping: Atom) {
        let mut held = HashSet::new();
        while let Ok((event, sequence)) = self.conn.wait_for_event_with_sequence() {
            match event {
                Event::DestroyNotify(it) if it.window == lifeline => break,
                Event::MapNotify(_)
                | Event::UnmapNotify(_)
                | Event::DestroyNotify(_)
                | Event::ConfigureNotify(_) => {
                    self.publish(Notice::Rearranged);
                }
                Event::DamageNotify(it) => self.publish(Notice::Drawn {
                    damage: it.damage,
                    sequence,
                }),
                Event::ClientMessage(it) if it.data.as_data32()[0] == ping => {
                    self.publish(Notice::Pong(it.data.as_data32()[3]));
                }
                Event::XinputRawKeyPress(key) => self.key_pressed(&key, sequence, &mut held),
                Event::XinputRawKeyRelease(key) => drop(held.remove(&(key.sourceid, key.detail))),
                _ => {}
            }
        }
        self.is_running.store(false, Ordering::Relaxed);
        self.subscribers.lock().clear();
    }

    fn publish(&self, notice: Notice) {
        self.subscribers.lock().retain(|it| it.send(notice).is_ok());
    }

    /// `held` has the Escape keys that are down, since auto-repeat presses one without releasing it.
    fn key_pressed(
        &self,
        key: &RawKeyPressEvent,
        sequence: SequenceNumber,
        held: &mut HashSet<(u16, u32)>,
    ) {
        let mut is_listening = self.is_listening.lock();
        if !self.tripwire.is_armed() {
            // An idle server has no business hearing the person's keys.
            *is_listening = self.select_keys(XIEventMask::default()).is_err();
            return held.clear();
        }
        drop(is_listening);
        let mut own = self.own_escapes.lock();
        let is_ours = own.contains(&sequence);
        own.retain(|&it| it > sequence);
        drop(own);
        if !is_ours && self.is_escape(key.detail) && held.insert((key.sourceid, key.detail)) {
            self.tripwire
                .escape_pressed(Duration::from_millis(key.time.into()));
        }
    }

    /// Asked each time, since people put Escape on Caps Lock and change layouts.
    fn is_escape(&self, keycode: u32) -> bool {
        let reply = self
            .conn
            .get_keyboard_mapping(keycode as u8, 1)
            .ok()
            .and_then(|it| it.reply().ok());
        reply.is_some_and(|it| it.keysyms.first() == Some(&key::Escape))
    }
}

/// Notices when a window or its pop-ups draw, and when any window comes, goes or moves.
pub(super) struct Watch<'a> {
    conn: &'a RustConnection,
    notices: Receiver<Notice>,
    /// Each with the request that made it, which reports the whole window as drawn.
    damages: Vec<(Xid, SequenceNumber)>,
}

impl<'a> Watch<'a> {
    pub fn new(x11: &'a X11, window: Option<&Window>) -> Result<Self> {
        let mut watch = Self {
            conn: &x11.conn,
            notices: x11.hub.subscribe(),
            damages: Vec::new(),
        };
        let popups = window
            .iter()
            .flat_map(|it| &it.popups)
            .map(|it| it.id as Xid);
        for id in window.map(xid).into_iter().chain(popups) {
            let damage = watch.conn.generate_id()?;
            let made = watch
                .conn
                .damage_create(damage, id, ReportLevel::NON_EMPTY)?;
            watch.damages.push((damage, made.sequence_number()));
        }
        watch.rearm();
        Ok(watch)
    }

    fn concerns(&self, notice: Notice) -> bool {
        match notice {
            Notice::Drawn { damage, sequence } => self
                .damages
                .iter()
                .any(|&(own, made)| own == damage && sequence > made),
            Notice::Rearranged => true,
            Notice::Pong(_) => false,
        }
    }

    fn rearm(&self) {
        for &(damage, _) in &self.damages {
            let _ = self.conn.damage_subtract(damage, x11rb::NONE, x11rb::NONE);
        }
        let _ = self.conn.flush();
    }
}

impl Activity for Watch<'_> {
    fn wait(&mut self, timeout: Duration) -> bool {
        let deadline = Instant::now() + timeout;
        while let Ok(notice) = self
            .notices
            .recv_timeout(deadline.saturating_duration_since(Instant::now()))
        {
            if self.concerns(notice) {
                self.notices.try_iter().for_each(drop);
                self.rearm();
                return true;
            }
        }
        false
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        for &(damage, _) in &self.damages {
            let _ = self.conn.damage_destroy(damage);
        }
        let _ = self.conn.flush();
    }
}
