//! Which windows there are, where, and on top of what.

use x11rb::connection::Connection;
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt as _};
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, MapState, WindowClass};

use super::{X11, Xid, bounds, xid};
use crate::errors::{Error, Result};
use crate::models::{Bounds, Point, Popup, Window, WindowHandle, WindowInfo};
use crate::platform::linux::atspi::Edges;
use crate::platform::{Screen, Surface};

/// The longest chain of parents, or of windows that are transient for each other, that is followed.
const DEEPEST: usize = 32;

/// The desktop at one moment.
pub(super) struct Scene<'a> {
    x11: &'a X11,
    /// What shows directly under the root, lowest first.
    layers: Vec<Layer>,
    /// The apps' own windows.
    clients: Vec<Xid>,
    /// The window with the focus, then its parents.
    focus: Vec<Xid>,
}

struct Layer {
    id: Xid,
    frame: Bounds,
    /// It bypasses the window manager, as menus do.
    is_popup: bool,
}

impl X11 {
    pub(super) fn scene(&self) -> Result<Scene<'_>> {
        let conn = &self.conn;
        let (tree, focus) = (conn.query_tree(self.root)?, conn.get_input_focus()?);
        let managed = self.property(self.root, self.atoms._NET_CLIENT_LIST)?;
        let children = tree.reply()?.children;
        let asked = children
            .iter()
            .map(|&id| Ok((id, conn.get_window_attributes(id)?, conn.get_geometry(id)?)));
        let mut layers = Vec::new();
        for (id, attributes, geometry) in asked.collect::<Result<Vec<_>>>()? {
            if let (Ok(attributes), Ok(at)) = (attributes.reply(), geometry.reply())
                && attributes.map_state == MapState::VIEWABLE
                && attributes.class == WindowClass::INPUT_OUTPUT
                // Toolkits keep tiny windows to hold grabs and selections.
                && at.width > 1
                && at.x.saturating_add_unsigned(at.width) > 0
            {
                let border = at.border_width.saturating_mul(2);
                let frame = bounds(
                    at.x,
                    at.y,
                    at.width.saturating_add(border),
                    at.height.saturating_add(border),
                );
                layers.push(Layer {
                    id,
                    frame,
                    is_popup: attributes.override_redirect,
                });
            }
        }
        let clients = match self.has_window_manager()? {
            true => managed.numbers(),
            false => layers
                .iter()
                .filter(|it| !it.is_popup)
                .map(|it| it.id)
                .collect(),
        };
        Ok(Scene {
            x11: self,
            layers,
            clients,
            focus: self.lineage(focus.reply()?.focus),
        })
    }

    /// The window, then its parents short of the root.
    fn lineage(&self, window: Xid) -> Vec<Xid> {
        let parent = |&id: &Xid| Some(self.conn.query_tree(id).ok()?.reply().ok()?.parent);
        let all = std::iter::successors(Some(window), parent);
        all.take_while(|&id| id != self.root)
            .take(DEEPEST)
            .collect()
    }

    pub(super) fn frame_of(&self, id: Xid) -> Result<Bounds> {
        let corner = self.conn.translate_coordinates(id, self.root, 0, 0)?;
        let (size, corner) = (self.conn.get_geometry(id)?.reply()?, corner.reply()?);
        Ok(bounds(corner.dst_x, corner.dst_y, size.width, size.height))
    }

    pub fn edges(&self, window: &Window) -> Result<Edges> {
        let decorations = self.property(xid(window), self.atoms._NET_FRAME_EXTENTS)?;
        let shadow = self.property(xid(window), self.atoms._GTK_FRAME_EXTENTS)?;
        let grown = |widths: Vec<u32>, sign: f64| {
            let [left, right, top, bottom] = <[u32; 4]>::try_from(widths)
                .ok()?
                .map(|it| f64::from(it) * sign);
            let Bounds {
                x,
                y,
                width,
                height,
            } = window.info.frame;
            Some(Bounds::new(
                x - left,
                y - top,
                width + left + right,
                height + top + bottom,
            ))
        };
        let outermost = || self.frame_of(self.lineage(xid(window)).pop()?).ok();
        Ok(Edges::Known {
            decorated: grown(decorations.numbers(), 1.0).or_else(outermost),
            unshadowed: grown(shadow.numbers(), -1.0),
        })
    }

    fn transient_for(&self, id: Xid) -> Option<Xid> {
        self.property(id, AtomEnum::WM_TRANSIENT_FOR)
            .ok()?
            .numbers()
            .pop()
    }

    fn is_tooltip(&self, id: Xid) -> bool {
        let kinds = self
            .property(id, self.atoms._NET_WM_WINDOW_TYPE)
            .map(|it| it.numbers());
        kinds.is_ok_and(|it| it.contains(&self.atoms._NET_WM_WINDOW_TYPE_TOOLTIP))
    }

    fn is_same_client(&self, one: Xid, other: Xid) -> bool {
        (one ^ other) & !self.conn.setup().resource_id_mask == 0
    }

    /// As the server saw it. What a sandboxed app says of itself is not its ID out here.
    fn pid(&self, id: Xid) -> Option<u32> {
        let wanted = ClientIdSpec {
            client: id,
            mask: ClientIdMask::LOCAL_CLIENT_PID,
        };
        let reply = self
            .conn
            .res_query_client_ids(&[wanted])
            .ok()?
            .reply()
            .ok()?;
        reply
            .ids
            .first()?
            .value
            .first()
            .copied()
            .filter(|&pid| pid != 0)
    }
}

impl Scene<'_> {
    pub fn windows(&self) -> Result<Vec<Window>> {
        let mut windows = Vec::new();
        for &id in &self.clients {
            match self.describe(id) {
                Err(Error::WindowNotFound { .. }) => {}
                window => windows.push((self.layer_of(id), window?)),
            }
        }
        windows.sort_by_key(|&(layer, _)| std::cmp::Reverse(layer));
        Ok(windows.into_iter().map(|(_, window)| window).collect())
    }

    pub fn window(&self, handle: WindowHandle) -> Result<Window> {
        let id = self
            .clients
            .iter()
            .find(|&&id| u64::from(id) == handle.window_id);
        let window = self.describe(*id.ok_or_else(Error::window_gone)?)?;
        Some(window)
            .filter(|it| it.info.handle == handle)
            .ok_or_else(Error::window_gone)
    }

    fn describe(&self, id: Xid) -> Result<Window> {
        let (x11, atoms) = (self.x11, &self.x11.atoms);
        let attributes = x11.conn.get_window_attributes(id)?;
        let (title, old_title) = (
            x11.property(id, atoms._NET_WM_NAME)?,
            x11.property(id, AtomEnum::WM_NAME)?,
        );
        let (class, claimed_pid) = (
            x11.property(id, AtomEnum::WM_CLASS)?,
            x11.property(id, atoms._NET_WM_PID)?,
        );
        let (state, kind) = (
            x11.property(id, atoms._NET_WM_STATE)?,
            x11.property(id, atoms._NET_WM_WINDOW_TYPE)?,
        );
        let frame = x11.frame_of(id)?;
        let (traits, class) = ([state.numbers(), kind.numbers()].concat(), class.text());
        let is = |atom| traits.contains(&atom);
        let mut names = class
            .split('\0')
            .filter(|it| !it.is_empty())
            .map(str::to_owned);
        let bundle_id = names.next();
        let pid = x11
            .pid(id)
            .or_else(|| claimed_pid.numbers().pop())
            .unwrap_or(0);
        let info = WindowInfo {
            handle: WindowHandle::new(pid, id.into()),
            title: Some(title.text())
                .filter(|it| !it.is_empty())
                .unwrap_or_else(|| old_title.text()),
            owner_name: names
                .next()
                .or_else(|| bundle_id.clone())
                .unwrap_or_default(),
            bundle_id,
            frame,
            layer: i32::from(is(atoms._NET_WM_STATE_ABOVE) || is(atoms._NET_WM_WINDOW_TYPE_DOCK))
                - i32::from(is(atoms._NET_WM_WINDOW_TYPE_DESKTOP)),
            on_screen: attributes.reply()?.map_state == MapState::VIEWABLE
                && !is(atoms._NET_WM_STATE_HIDDEN),
        };
        let popups = self.popups_of(id);
        Ok(Window {
            info,
            focused: self
                .focus
                .iter()
                .any(|&it| it == id || popups.iter().any(|popup| popup.id == u64::from(it))),
            parent: x11
                .transient_for(id)
                .filter(|it| self.clients.contains(it))
                .map(u64::from),
            is_modal: is(atoms._NET_WM_STATE_MODAL),
            popups,
        })
    }

    fn popups_of(&self, id: Xid) -> Vec<Popup> {
        let x11 = self.x11;
        let is_own = |layer: &&Layer| {
            let chain = std::iter::successors(Some(layer.id), |&it| x11.transient_for(it));
            match chain.take(DEEPEST).find(|it| self.clients.contains(it)) {
                Some(owner) => owner == id,
                // One that names no owner belongs to the window in use.
                None => self.focus.contains(&id),
            }
        };
        let candidates = self
            .layers
            .iter()
            .filter(|it| it.is_popup && x11.is_same_client(it.id, id));
        let own = candidates
            .filter(|it| !x11.is_tooltip(it.id))
            .filter(is_own);
        own.map(|it| Popup {
            id: it.id.into(),
            frame: it.frame,
        })
        .collect()
    }

    /// Where a client's window stands, counted from the lowest.
    fn layer_of(&self, id: Xid) -> Option<usize> {
        let outermost = self.x11.lineage(id).pop()?;
        self.layers.iter().position(|it| it.id == outermost)
    }

    /// Whether anything but its own pop-ups lies over the window.
    pub fn is_covered(&self, window: &Window) -> bool {
        let above = self
            .layer_of(xid(window))
            .map_or(&self.layers[..], |at| &self.layers[at + 1..]);
        let mut over = above
            .iter()
            .filter(|it| it.frame.intersection(&window.info.frame).is_some());
        over.any(|it| {
            !window
                .popups
                .iter()
                .any(|popup| popup.id == u64::from(it.id))
        })
    }

    pub fn surface_at(&self, window: &Window, (x, y): Point) -> Result<Surface> {
        let (x11, id) = (self.x11, xid(window));
        if !x11.displays()?.iter().any(|it| it.contains_point(x, y)) {
            return Ok(Surface::Obstacle);
        }
        // The server's own answer, which allows for shaped and unseen windows.
        let top = x11
            .conn
            .translate_coordinates(x11.root, x11.root, x as i16, y as i16)?
            .reply()?
            .child;
        if x11.lineage(id).contains(&top) || window.popups.iter().any(|it| it.id == u64::from(top))
        {
            return Ok(Surface::Own);
        }
        if x11.is_same_client(top, id) && x11.is_tooltip(top) {
            return Ok(Surface::Tooltip);
        }
        let cover = self
            .clients
            .iter()
            .find(|&&it| x11.lineage(it).contains(&top));
        Ok(match cover.map(|&it| self.describe(it)) {
            Some(Ok(it)) if it.info.layer <= window.info.layer && it.parent != Some(id.into()) => {
                Surface::Ordinary
            }
            None if !window.info.on_screen => Surface::Ordinary,
            _ => Surface::Obstacle,
        })
    }
}
