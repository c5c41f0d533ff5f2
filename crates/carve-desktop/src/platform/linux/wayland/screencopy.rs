//! An output's pixels, and word of when they change.

use std::fs::File;
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::time::Duration;

use wayland_client::protocol::wl_buffer::WlBuffer;
use wayland_client::protocol::wl_output::WlOutput;
use wayland_client::protocol::wl_shm::{Format, WlShm};
use wayland_client::protocol::wl_shm_pool::WlShmPool;
use wayland_client::{Connection, Dispatch, QueueHandle, WEnum, delegate_noop};
use wayland_protocols_wlr::screencopy::v1::client::zwlr_screencopy_frame_v1::{
    Event, Flags, ZwlrScreencopyFrameV1,
};
use wayland_protocols_wlr::screencopy::v1::client::zwlr_screencopy_manager_v1::ZwlrScreencopyManagerV1;

use super::{Client, Heard, shared_memory};
use crate::errors::{Error, Result};
use crate::models::Bounds;
use crate::picture::Frame;
use crate::platform::Activity;

/// Of the one copy that is under way.
#[derive(Default)]
pub(super) struct Progress {
    layout: Option<Layout>,
    is_upside_down: bool,
    has_worked: Option<bool>,
}

#[derive(Clone, Copy)]
struct Layout {
    format: Format,
    width: u32,
    height: u32,
    stride: u32,
}

/// Pointed at one output.
pub(in crate::platform::linux) struct Camera {
    client: Client,
    manager: ZwlrScreencopyManagerV1,
    shm: WlShm,
    output: WlOutput,
    copy: Option<(ZwlrScreencopyFrameV1, WlBuffer)>,
}

impl Camera {
    pub fn at(socket: &Path, name: &str) -> Result<Self> {
        let mut client = Client::connect(socket)?;
        // Version 4 is the first to tell its name.
        client.bind_all::<WlOutput>(4);
        client.sync()?;
        let output = client
            .heard
            .outputs
            .iter()
            .find(|it| it.0 == name)
            .map(|it| it.1.clone());
        let output = output.ok_or_else(|| {
            Error::refused(format!("The compositor does not offer the monitor {name}."))
        })?;
        Ok(Self {
            manager: client.bind(2)?,
            shm: client.bind(1)?,
            client,
            output,
            copy: None,
        })
    }

    /// `area` is in logical pixels from the output's corner, and the picture in real ones.
    pub fn picture(mut self, area: Bounds) -> Result<Frame> {
        let (
            memory,
            Layout {
                format,
                width,
                height,
                stride,
            },
        ) = self.begin(area, false)?;
        self.client.expect(|it| it.copy.has_worked.is_some())?;
        let Progress {
            is_upside_down,
            has_worked: Some(true),
            ..
        } = self.client.heard.copy
        else {
            return Err(failed());
        };
        let [red, blue] = match format {
            Format::Xrgb8888 | Format::Argb8888 => [2, 0],
            Format::Xbgr8888 | Format::Abgr8888 => [0, 2],
            other => {
                return Err(Error::refused(format!(
                    "The monitor's pixels are {other:?}, which cannot be read."
                )));
            }
        };
        let mut bytes = vec![0; stride as usize * height as usize];
        memory
            .read_exact_at(&mut bytes, 0)
            .map_err(|error| Error::os("read the picture", error))?;
        let mut rows = Vec::from_iter(bytes.chunks_exact(stride as usize));
        if is_upside_down {
            rows.reverse();
        }
        let mut rgba = Vec::with_capacity(width as usize * height as usize);
        for row in rows {
            rgba.extend(
                row.as_chunks::<4>()
                    .0
                    .iter()
                    .take(width as usize)
                    .map(|it| [it[red], it[1], it[blue], 255]),
            );
        }
        Ok(Frame::new(width, height, rgba.into_flattened()))
    }

    /// From now on it hears of any drawing on the output.
    pub fn watch(mut self) -> Result<Self> {
        self.await_drawing()?;
        // To a new client everything is new.
        self.client.expect(|it| it.copy.has_worked.is_some())?;
        self.await_drawing().map(|()| self)
    }

    fn await_drawing(&mut self) -> Result<()> {
        self.begin(Bounds::new(0.0, 0.0, 1.0, 1.0), true).map(drop)
    }

    fn begin(&mut self, area: Bounds, once_drawn: bool) -> Result<(File, Layout)> {
        if let Some((frame, buffer)) = self.copy.take() {
            frame.destroy();
            buffer.destroy();
        }
        self.client.heard.copy = Progress::default();
        let (queue, [x, y, width, height]) = (
            self.client.queue.handle(),
            [area.x, area.y, area.width, area.height].map(|it| it as i32),
        );
        let frame =
            self.manager
                .capture_output_region(0, &self.output, x, y, width, height, &queue, ());
        self.client
            .expect(|it| it.copy.layout.is_some() || it.copy.has_worked.is_some())?;
        let layout = self
            .client
            .heard
            .copy
            .layout
            .filter(|it| it.stride > 0)
            .ok_or_else(failed)?;
        let size = layout.stride * layout.height;
        let memory = shared_memory().and_then(|it| it.set_len(size.into()).map(|()| it));
        let memory = memory.map_err(|error| Error::os("make room for the picture", error))?;
        let pool = self
            .shm
            .create_pool(memory.as_fd(), size as i32, &queue, ());
        let buffer = pool.create_buffer(
            0,
            layout.width as i32,
            layout.height as i32,
            layout.stride as i32,
            layout.format,
            &queue,
            (),
        );
        pool.destroy();
        match once_drawn {
            true => frame.copy_with_damage(&buffer),
            false => frame.copy(&buffer),
        }
        self.copy = Some((frame, buffer));
        self.client.sync().map(|()| (memory, layout))
    }
}

impl Activity for Camera {
    fn wait(&mut self, timeout: Duration) -> bool {
        let drew = self.client.wait(timeout, |it| it.copy.has_worked.is_some());
        // With the compositor gone, the next call says so.
        drew.unwrap_or(false) && self.await_drawing().is_ok()
    }
}

fn failed() -> Error {
    Error::refused("The compositor gave no picture. The monitor may be off.")
}

impl Dispatch<ZwlrScreencopyFrameV1, ()> for Heard {
    fn event(
        heard: &mut Self,
        _: &ZwlrScreencopyFrameV1,
        event: Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        let copy = &mut heard.copy;
        match event {
            Event::Buffer {
                format: WEnum::Value(format),
                width,
                height,
                stride,
            } => {
                copy.layout = Some(Layout {
                    format,
                    width,
                    height,
                    stride,
                })
            }
            Event::Flags {
                flags: WEnum::Value(flags),
            } => copy.is_upside_down = flags.contains(Flags::YInvert),
            Event::Ready { .. } => copy.has_worked = Some(true),
            Event::Failed => copy.has_worked = Some(false),
            _ => {}
        }
    }
}

delegate_noop!(Heard: ignore ZwlrScreencopyManagerV1);
delegate_noop!(Heard: ignore WlShm);
delegate_noop!(Heard: ignore WlShmPool);
delegate_noop!(Heard: ignore WlBuffer);
