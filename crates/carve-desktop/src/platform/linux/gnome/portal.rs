//! What the person has consented to, in the portal's dialog: pictures of monitors, and perhaps input.

use std::os::fd::OwnedFd;
use std::time::Duration;

use ashpd::desktop::Session;
use ashpd::desktop::remote_desktop::{
    Axis, DeviceType, KeyState, RemoteDesktop, SelectDevicesOptions,
};
use ashpd::desktop::screencast::{
    IsScreencastSession, Screencast, SelectSourcesOptions, SourceType, Stream,
};
use futures_timer::Delay;

use super::shell::SHELL_PATIENCE;
use crate::errors::{Error, Result};
use crate::models::{Bounds, Point};
use crate::platform::Direction;
use crate::platform::linux::atspi::{first, session_bus};
use crate::platform::linux::wayland::PLUGGING_IN;

/// The evdev code of the key that `extension/keys.js` listens for.
const SPARE: u16 = 240;
/// How long the person has to answer.
const CONSENT: Duration = Duration::from_secs(60);

/// It has a connection of its own, so it ends, and releases what it holds, when dropped or killed.
pub(super) struct Portal {
    _bus: Bus,
    cast: Screencast,
    grant: Grant,
    /// The PipeWire node and place of each that is shared.
    pub monitors: Vec<(u32, Bounds)>,
}

/// Closing it ends the session, and takes an unanswered dialog away.
struct Bus(zbus::Connection);

impl Drop for Bus {
    fn drop(&mut self) {
        let _ = zbus::block_on(self.0.clone().close());
    }
}

enum Grant {
    Pictures(Session<Screencast>),
    Input(RemoteDesktop, Session<RemoteDesktop>),
}

impl Portal {
    /// Shows the dialog, and waits for the answer.
    pub fn ask(wants_input: bool) -> Result<Self> {
        let bus = Bus(within(SHELL_PATIENCE, async {
            Ok(session_bus(None).await?)
        })?);
        let (cast, grant, monitors) = within(CONSENT, Self::start(bus.0.clone(), wants_input))?;
        let portal = Self {
            _bus: bus,
            cast,
            grant,
            monitors,
        };
        if wants_input {
            // Each device is made by its first event.
            portal.knock()?;
            portal.move_by((0.0, 0.0))?;
            std::thread::sleep(PLUGGING_IN);
        }
        Ok(portal)
    }

    async fn start(
        bus: zbus::Connection,
        wants_input: bool,
    ) -> ashpd::Result<(Screencast, Grant, Vec<(u32, Bounds)>)> {
        let cast = Screencast::with_connection(bus.clone()).await?;
        let (grant, monitors) = if wants_input {
            let remote = RemoteDesktop::with_connection(bus).await?;
            let session = remote.create_session(Default::default()).await?;
            let both = DeviceType::KEYBOARD | DeviceType::POINTER;
            let devices = SelectDevicesOptions::default().set_devices(both);
            remote.select_devices(&session, devices).await?;
            select_monitors(&cast, &session).await?;
            let request = remote.start(&session, None, Default::default()).await?;
            let answer = request.response()?;
            if !answer.devices().contains(both) {
                return Err(ashpd::desktop::ResponseError::Cancelled.into());
            }
            (Grant::Input(remote, session), places(answer.streams()))
        } else {
            let session = cast.create_session(Default::default()).await?;
            select_monitors(&cast, &session).await?;
            let request = cast.start(&session, None, Default::default()).await?;
            let monitors = places(request.response()?.streams());
            (Grant::Pictures(session), monitors)
        };
        Ok((cast, grant, monitors))
    }

    pub fn allows_input(&self) -> bool {
        matches!(self.grant, Grant::Input(..))
    }

    /// A connection to PipeWire that shows only the shared monitors.
    pub fn pipewire(&self) -> Result<OwnedFd> {
        within(SHELL_PATIENCE, async {
            let (cast, options) = (&self.cast, Default::default());
            match &self.grant {
                Grant::Pictures(session) => cast.open_pipe_wire_remote(session, options).await,
                Grant::Input(_, session) => cast.open_pipe_wire_remote(session, options).await,
            }
        })
    }

    /// By its evdev code.
    pub fn key(&self, code: u16, is_down: bool) -> Result<()> {
        let (remote, session) = self.input()?;
        let call = remote.notify_keyboard_keycode(
            session,
            code.into(),
            state(is_down),
            Default::default(),
        );
        within(SHELL_PATIENCE, call)
    }

    /// Presses a key that only our extension sees.
    pub fn knock(&self) -> Result<()> {
        self.key(SPARE, true)?;
        self.key(SPARE, false)
    }

    pub fn button(&self, code: u32, is_down: bool) -> Result<()> {
        let (remote, session) = self.input()?;
        let call =
            remote.notify_pointer_button(session, code as i32, state(is_down), Default::default());
        within(SHELL_PATIENCE, call)
    }

    pub fn wheel(&self, direction: Direction) -> Result<()> {
        let (remote, session) = self.input()?;
        let (axis, notch) = match direction {
            Direction::Up => (Axis::Vertical, -1),
            Direction::Down => (Axis::Vertical, 1),
            Direction::Left => (Axis::Horizontal, -1),
            Direction::Right => (Axis::Horizontal, 1),
        };
        let call = remote.notify_pointer_axis_discrete(session, axis, notch, Default::default());
        within(SHELL_PATIENCE, call)
    }

    /// To a point of the monitor that has this node.
    pub fn move_to(&self, node: u32, (x, y): Point) -> Result<()> {
        let (remote, session) = self.input()?;
        let call = remote.notify_pointer_motion_absolute(session, node, x, y, Default::default());
        within(SHELL_PATIENCE, call)
    }

    pub fn move_by(&self, (x, y): Point) -> Result<()> {
        let (remote, session) = self.input()?;
        let call = remote.notify_pointer_motion(session, x, y, Default::default());
        within(SHELL_PATIENCE, call)
    }

    fn input(&self) -> Result<(&RemoteDesktop, &Session<RemoteDesktop>)> {
        match &self.grant {
            Grant::Input(remote, session) => Ok((remote, session)),
            Grant::Pictures(_) => Err(declined("only pictures are allowed")),
        }
    }
}

async fn select_monitors(
    cast: &Screencast,
    session: &Session<impl IsScreencastSession>,
) -> ashpd::Result<()> {
    let monitors = SelectSourcesOptions::default()
        .set_sources(SourceType::MONITOR)
        .set_multiple(true);
    cast.select_sources(session, monitors).await?.response()
}

fn places(streams: &[Stream]) -> Vec<(u32, Bounds)> {
    let place = |stream: &Stream| {
        let ((x, y), (width, height)) = stream.position().zip(stream.size())?;
        let bounds = Bounds::new(x.into(), y.into(), width.into(), height.into());
        Some((stream.pipe_wire_node_id(), bounds))
    };
    streams.iter().filter_map(place).collect()
}

fn state(is_down: bool) -> KeyState {
    match is_down {
        true => KeyState::Pressed,
        false => KeyState::Released,
    }
}

fn within<T>(limit: Duration, call: impl Future<Output = ashpd::Result<T>>) -> Result<T> {
    match zbus::block_on(first(call, Delay::new(limit))) {
        None => Err(declined("there was no answer")),
        Some(Err(ashpd::Error::Response(_))) => Err(declined("the person declined")),
        Some(outcome) => outcome.map_err(declined),
    }
}

fn declined(cause: impl std::fmt::Display) -> Error {
    Error::refused(format!(
        "GNOME does not share the screen or allow remote interaction: {cause}. \
         Try again to have it ask, or use `--desktop private`."
    ))
}
