//! One frame of a shared monitor. GStreamer reads it, so that the build needs no PipeWire.

use std::io::{Read, Seek};
use std::os::fd::OwnedFd;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::errors::{Error, Result};
use crate::models::Bounds;
use crate::picture::Frame;
use crate::platform::linux::wayland::shared_memory;

/// The first run lists every plug-in.
const EXPOSURE: Duration = Duration::from_secs(15);
const ADVICE: &str = "Install gst-launch-1.0, with the plug-ins pipewiresrc and videoconvert.";

/// In screen pixels, whatever the scale of the `monitor`.
pub(super) fn picture(pipewire: OwnedFd, node: u32, monitor: Bounds) -> Result<Frame> {
    let (width, height) = (monitor.width as u32, monitor.height as u32);
    let pipeline = format!(
        "--quiet pipewiresrc fd=0 path={node} num-buffers=1 always-copy=true ! videoconvert ! \
         videoscale add-borders=false ! video/x-raw,format=RGBA,width={width},height={height} ! \
         fdsink sync=false"
    );
    let mut rgba = Vec::new();
    let read = shared_memory().and_then(|mut memory| {
        let child = Command::new("gst-launch-1.0")
            .args(pipeline.split(' '))
            .stdin(pipewire)
            .stdout(memory.try_clone()?)
            .stderr(Stdio::null())
            .spawn()?;
        finish(child)?;
        memory.rewind()?;
        memory.read_to_end(&mut rgba)
    });
    read.map_err(|error| Error::refused(format!("GStreamer failed: {error}. {ADVICE}")))?;
    let frame = Frame::new(width, height, rgba);
    match frame.validate() {
        Ok(()) => Ok(frame),
        Err(_) => Err(Error::refused(format!(
            "GStreamer gave no picture. {ADVICE}"
        ))),
    }
}

fn finish(mut child: Child) -> std::io::Result<()> {
    let start = Instant::now();
    while child.try_wait()?.is_none() {
        if start.elapsed() > EXPOSURE {
            child.kill()?;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    Ok(())
}
