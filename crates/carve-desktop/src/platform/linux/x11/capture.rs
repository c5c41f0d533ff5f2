//! Pixels, through shared memory.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

use x11rb::connection::Connection;
use x11rb::protocol::composite::{ConnectionExt as _, Redirect};
use x11rb::protocol::shm::ConnectionExt as _;
use x11rb::protocol::xproto::{ConnectionExt as _, ImageFormat};

use super::events::Watch;
use super::{X11, Xid, xid};
use crate::errors::{Error, Result};
use crate::models::{Bounds, Window};
use crate::picture::Frame;
use crate::platform::Activity;

/// A window that has not drawn for this long has finished.
const QUIET: Duration = Duration::from_millis(60);
const LONGEST_REPAINT: Duration = Duration::from_millis(400);

/// Memory that the server writes pictures to.
pub(super) struct Segment {
    id: Xid,
    memory: File,
    size: usize,
}

impl X11 {
    /// Black where the area is off the screen.
    pub(super) fn grab_screen(&self, area: Bounds) -> Result<Frame> {
        let screen = self.frame_of(self.root)?;
        let part = area
            .intersection(&screen)
            .unwrap_or(Bounds::new(0.0, 0.0, 1.0, 1.0));
        let frame = self.grab(self.root, part)?;
        Ok(if part == area {
            frame
        } else {
            frame.cut(Bounds {
                x: area.x - part.x,
                y: area.y - part.y,
                ..area
            })
        })
    }

    pub(super) fn grab_window(&self, window: &Window) -> Result<Frame> {
        let (id, whole) = (
            xid(window),
            Bounds {
                x: 0.0,
                y: 0.0,
                ..window.info.frame
            },
        );
        let fits = window.info.frame.share_in(&self.frame_of(self.root)?) == 1.0;
        if fits && !self.scene()?.is_covered(window) {
            return self.grab(id, whole);
        }
        self.redirect(window)?;
        let border = self.conn.get_geometry(id)?.reply()?.border_width.into();
        let pixmap = self.conn.generate_id()?;
        self.conn
            .composite_name_window_pixmap(id, pixmap)?
            .check()?;
        let frame = self.grab(
            pixmap,
            Bounds {
                x: border,
                y: border,
                ..whole
            },
        );
        self.conn.free_pixmap(pixmap)?;
        frame
    }

    /// The server keeps no pixels for what is covered, until a window is told to draw off screen.
    fn redirect(&self, window: &Window) -> Result<()> {
        if self.redirected.lock().contains(&window.info.handle) {
            return Ok(());
        }
        let mut watch = Watch::new(self, Some(window))?;
        self.conn
            .composite_redirect_window(xid(window), Redirect::AUTOMATIC)?
            .check()?;
        // Until the app has drawn, the picture holds whatever covered it.
        self.ping(window)?;
        let start = Instant::now();
        while watch.wait(QUIET) && start.elapsed() < LONGEST_REPAINT {}
        self.redirected.lock().insert(window.info.handle);
        Ok(())
    }

    fn grab(&self, drawable: Xid, area: Bounds) -> Result<Frame> {
        let (x, y, width, height) = (
            area.x as i16,
            area.y as i16,
            area.width as u16,
            area.height as u16,
        );
        let (size, format) = (
            usize::from(width) * usize::from(height) * 4,
            ImageFormat::Z_PIXMAP,
        );
        let mut segment = self.segment.lock();
        let (depth, mut pixels) = match self.reserve(&mut segment, size) {
            Some(Segment { id, memory, .. }) => {
                let reply = self
                    .conn
                    .shm_get_image(drawable, x, y, width, height, !0, format.into(), *id, 0)?
                    .reply()?;
                let mut pixels = vec![0; size];
                memory
                    .read_exact_at(&mut pixels, 0)
                    .map_err(|error| Error::os("read the picture", error))?;
                (reply.depth, pixels)
            }
            // A server on another machine shares no memory.
            None => {
                let reply = self
                    .conn
                    .get_image(format, drawable, x, y, width, height, !0)?
                    .reply()?;
                (reply.depth, reply.data)
            }
        };
        drop(segment);
        if !matches!(depth, 24 | 32) || pixels.len() != size {
            let detail = format!("The display has {depth} bits of colour, and pictures need 24.");
            return Err(Error::refused(detail));
        }
        for pixel in pixels.as_chunks_mut().0 {
            let bgr = u32::from_le_bytes(*pixel);
            *pixel =
                (bgr >> 16 & 0xff | bgr & 0xff00 | (bgr & 0xff) << 16 | 0xff00_0000).to_le_bytes();
        }
        Ok(Frame::new(width.into(), height.into(), pixels))
    }

    fn reserve<'a>(&self, segment: &'a mut Option<Segment>, size: usize) -> Option<&'a Segment> {
        if let Some(small) = segment.take_if(|it| it.size < size) {
            self.conn.shm_detach(small.id).ok()?;
        }
        // Only a local socket can pass the memory.
        if segment.is_none() && self.name.starts_with(':') {
            let id = self.conn.generate_id().ok()?;
            let reply = self
                .conn
                .shm_create_segment(id, size.try_into().ok()?, false)
                .ok()?
                .reply()
                .ok()?;
            *segment = Some(Segment {
                id,
                memory: reply.shm_fd.into(),
                size,
            });
        }
        segment.as_ref()
    }
}
