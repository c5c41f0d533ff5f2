//! Reading an app's output as it comes.

use std::io::{PipeReader, Read};
use std::sync::{Arc, Mutex, MutexGuard};

use crate::command::capture::Capture;
use crate::workspace::lock;

pub(super) struct Log(Arc<Shared>);

struct Shared {
    pipe: PipeReader,
    capture: Mutex<Capture>,
}

impl Log {
    pub fn follow(pipe: PipeReader) -> Self {
        let shared = Arc::new(Shared {
            pipe,
            capture: Mutex::default(),
        });
        let followed = shared.clone();
        std::thread::spawn(move || while followed.read_more() {});
        Self(shared)
    }

    /// With all that has been written by now, even if the reading thread lags.
    pub fn current(&self) -> MutexGuard<'_, Capture> {
        self.0.catch_up()
    }
}

#[cfg(unix)]
impl Shared {
    /// False at the end of the stream.
    fn read_more(&self) -> bool {
        use rustix::event::{PollFd, PollFlags, poll};
        let mut pipe = [PollFd::new(&self.pipe, PollFlags::IN)];
        let polled = rustix::io::retry_on_intr(|| poll(&mut pipe, None));
        drop(self.catch_up());
        polled.is_ok() && pipe[0].revents() == PollFlags::IN
    }

    /// Only the lock's holder reads, and only what is waiting, so it never blocks.
    fn catch_up(&self) -> MutexGuard<'_, Capture> {
        let (mut capture, mut bytes) = (lock(&self.capture), Vec::new());
        let waiting = rustix::io::ioctl_fionread(&self.pipe).unwrap_or(0);
        let _ = (&self.pipe).take(waiting).read_to_end(&mut bytes);
        capture.add(&bytes);
        capture
    }
}

#[cfg(not(unix))]
impl Shared {
    /// False at the end of the stream.
    fn read_more(&self) -> bool {
        let mut buffer = [0; 8192];
        let length = (&self.pipe).read(&mut buffer).unwrap_or(0);
        lock(&self.capture).add(&buffer[..length]);
        length > 0
    }

    fn catch_up(&self) -> MutexGuard<'_, Capture> {
        lock(&self.capture)
    }
}
