//! One connection to an X server, shared by all calls.

mod capture;
mod delivery;
mod events;
mod hands;
mod keymap;
mod loans;
mod windows;

use std::collections::HashSet;
use std::sync::Arc;

use parking_lot::Mutex;
use x11rb::connection::{Connection, RequestConnection};
use x11rb::cookie::Cookie;
use x11rb::errors::{ConnectionError, ReplyError, ReplyOrIdError};
use x11rb::protocol::ErrorKind;
use x11rb::protocol::composite::ConnectionExt as _;
use x11rb::protocol::damage::ConnectionExt as _;
use x11rb::protocol::randr::ConnectionExt as _;
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt as _, EventMask,
    GetPropertyReply, WindowClass,
};
use x11rb::rust_connection::RustConnection;

use self::events::Hub;
use super::Display;
use super::atspi::{AtSpi, Subject};
use crate::errors::{Error, Result};
use crate::models::{Bounds, Point, Window, WindowHandle};
use crate::perception::Tree;
use crate::picture::Frame;
use crate::platform::{Activity, Scope, Screen, Surface};
use crate::safety::Tripwire;

type Xid = u32;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        AT_SPI_BUS,
        WM_PROTOCOLS,
        _CARVE_LOANS,
        _GTK_FRAME_EXTENTS,
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST,
        _NET_FRAME_EXTENTS,
        _NET_SUPPORTING_WM_CHECK,
        _NET_WM_NAME,
        _NET_WM_PID,
        _NET_WM_PING,
        _NET_WM_STATE,
        _NET_WM_STATE_ABOVE,
        _NET_WM_STATE_HIDDEN,
        _NET_WM_STATE_MODAL,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_DESKTOP,
        _NET_WM_WINDOW_TYPE_DOCK,
        _NET_WM_WINDOW_TYPE_TOOLTIP,
    }
}

pub(super) struct X11 {
    conn: Arc<RustConnection>,
    name: String,
    root: Xid,
    /// A window of ours that is never shown.
    unseen: Xid,
    atoms: Atoms,
    hub: Arc<Hub>,
    segment: Mutex<Option<capture::Segment>>,
    /// The windows that draw off screen because we asked.
    redirected: Mutex<HashSet<WindowHandle>>,
    /// The device that our keys come from, once input is set up.
    keyboard: Mutex<Option<u16>>,
}

impl X11 {
    pub fn connect(display: Option<&str>, tripwire: Arc<Tripwire>) -> Result<Self> {
        let name = display
            .map(str::to_owned)
            .or_else(|| std::env::var("DISPLAY").ok());
        let no_display = |detail| Error::NoDisplay { detail };
        let name = name
            .filter(|it| !it.is_empty())
            .ok_or_else(|| no_display("DISPLAY is not set".to_owned()))?;
        let (conn, screen) = RustConnection::connect(Some(&name))
            .map_err(|error| no_display(format!("{name} cannot be opened ({error})")))?;
        let conn = Arc::new(conn);
        let root = conn.setup().roots[screen].root;
        let atoms = Atoms::new(&*conn)?.reply()?;
        let unseen = conn.generate_id()?;
        conn.create_window(
            0,
            unseen,
            root,
            -1,
            -1,
            1,
            1,
            0,
            WindowClass::INPUT_ONLY,
            0,
            &Default::default(),
        )?;
        // Windows that come and go, and answers to pings, which Qt sends with the second mask.
        let wanted = ChangeWindowAttributesAux::new()
            .event_mask(EventMask::SUBSTRUCTURE_NOTIFY | EventMask::STRUCTURE_NOTIFY);
        conn.change_window_attributes(root, &wanted)?;
        // These refuse a client that has not said which version it speaks.
        conn.damage_query_version(1, 1)?;
        let _ = conn.composite_query_version(0, 4);
        let _ = conn.randr_query_version(1, 5);
        let hub = Hub::start(conn.clone(), root, unseen, atoms._NET_WM_PING, tripwire)?;
        let (segment, redirected, keyboard) = Default::default();
        Ok(Self {
            conn,
            name,
            root,
            unseen,
            atoms,
            hub,
            segment,
            redirected,
            keyboard,
        })
    }

    fn has_extension(&self, name: &'static str) -> bool {
        matches!(self.conn.extension_information(name), Ok(Some(_)))
    }

    fn property(&self, window: Xid, name: impl Into<u32>) -> Result<Property<'_>> {
        Ok(Property((*self.conn).get_property(
            false,
            window,
            name,
            AtomEnum::ANY,
            0,
            4096,
        )?))
    }

    fn tell(&self, to: Xid, mask: EventMask, message: ClientMessageEvent) -> Result<()> {
        Ok(self.conn.send_event(false, to, mask, message)?.check()?)
    }
}

impl Drop for X11 {
    fn drop(&mut self) {
        // Ends the thread that reads events, which holds the connection open.
        let _ = self.conn.destroy_window(self.unseen);
        let _ = self.conn.flush();
    }
}

/// A property that has been asked for. One that cannot be read is empty.
struct Property<'a>(Cookie<'a, RustConnection, GetPropertyReply>);

impl Property<'_> {
    fn numbers(self) -> Vec<u32> {
        let reply = self.0.reply().ok();
        reply
            .iter()
            .filter_map(GetPropertyReply::value32)
            .flatten()
            .collect()
    }

    fn text(self) -> String {
        let Ok(reply) = self.0.reply() else {
            return String::new();
        };
        let is_latin = reply.type_ == u32::from(AtomEnum::STRING);
        let encoding = if is_latin {
            encoding_rs::WINDOWS_1252
        } else {
            encoding_rs::UTF_8
        };
        encoding.decode(&reply.value).0.into_owned()
    }
}

impl Display for X11 {
    /// The bus's launcher leaves it on the root window.
    fn accessibility_bus(&self) -> Option<String> {
        let address = self.property(self.root, self.atoms.AT_SPI_BUS).ok()?.text();
        Some(address).filter(|it| !it.is_empty())
    }

    fn read(&self, atspi: &AtSpi, window: &Window, scope: Scope) -> Result<Tree> {
        let (edges, neighbours) = (self.edges(window)?, &|| self.windows().unwrap_or_default());
        atspi.read(
            &Subject {
                window,
                edges,
                neighbours,
            },
            scope,
        )
    }
}

impl Screen for X11 {
    fn name(&self) -> &str {
        // `:0` and `:0.0` share a keyboard.
        self.name.strip_suffix(".0").unwrap_or(&self.name)
    }

    fn is_alive(&self) -> bool {
        self.hub.is_running()
    }

    /// Under XWayland, a toolkit would choose Wayland.
    fn launch_environment(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("GDK_BACKEND", "x11"),
            ("QT_QPA_PLATFORM", "xcb"),
            ("XDG_SESSION_TYPE", "x11"),
            ("WAYLAND_DISPLAY", ""),
        ]
    }

    /// One that died leaves its property behind, but not the window that it names.
    fn has_window_manager(&self) -> Result<bool> {
        let check = |window| {
            Ok::<_, Error>(
                self.property(window, self.atoms._NET_SUPPORTING_WM_CHECK)?
                    .numbers(),
            )
        };
        match check(self.root)?[..] {
            [own] => Ok(check(own)? == [own]),
            _ => Ok(false),
        }
    }

    fn windows(&self) -> Result<Vec<Window>> {
        self.scene()?.windows()
    }

    fn window(&self, handle: WindowHandle) -> Result<Window> {
        self.scene()?.window(handle)
    }

    fn displays(&self) -> Result<Vec<Bounds>> {
        let reply = self
            .conn
            .randr_get_monitors(self.root, true)
            .ok()
            .and_then(|it| it.reply().ok());
        let mut monitors = reply.map(|it| it.monitors).unwrap_or_default();
        monitors.sort_by_key(|it| (!it.primary, it.x, it.y));
        match monitors.is_empty() {
            true => Ok(vec![self.frame_of(self.root)?]),
            false => Ok(monitors
                .iter()
                .map(|it| bounds(it.x, it.y, it.width, it.height))
                .collect()),
        }
    }

    fn capture_area(&self, area: Bounds) -> Result<Frame> {
        self.grab_screen(area)
    }

    fn capture_window(&self, window: &Window) -> Result<Frame> {
        self.grab_window(window)
    }

    fn surface_at(&self, window: &Window, point: Point) -> Result<Surface> {
        self.scene()?.surface_at(window, point)
    }

    fn watch(&self, window: Option<&Window>) -> Result<Box<dyn Activity + '_>> {
        Ok(Box::new(events::Watch::new(self, window)?))
    }
}

fn xid(window: &Window) -> Xid {
    window.info.handle.window_id as Xid
}

fn bounds(x: i16, y: i16, width: u16, height: u16) -> Bounds {
    Bounds::new(x.into(), y.into(), width.into(), height.into())
}

impl From<ConnectionError> for Error {
    fn from(error: ConnectionError) -> Self {
        match error {
            ConnectionError::IoError(error) => Self::NoDisplay {
                detail: format!("the connection was lost ({error})"),
            },
            error => Self::os("use the X server", error),
        }
    }
}

impl From<ReplyError> for Error {
    fn from(error: ReplyError) -> Self {
        ReplyOrIdError::from(error).into()
    }
}

impl From<ReplyOrIdError> for Error {
    fn from(error: ReplyOrIdError) -> Self {
        match error {
            ReplyOrIdError::ConnectionError(error) => error.into(),
            ReplyOrIdError::X11Error(it)
                if matches!(it.error_kind, ErrorKind::Window | ErrorKind::Drawable) =>
            {
                Self::window_gone()
            }
            error => Self::os("use the X server", error),
        }
    }
}
