//! Questions to our extension in GNOME Shell. `extension/service.js` answers them.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::errors::{Error, Result};
use crate::platform::Activity;
use crate::platform::linux::wayland::lost;

/// The shell answers between frames, and without a GPU one can take seconds.
pub(super) const SHELL_PATIENCE: Duration = Duration::from_secs(5);

/// Its socket.
pub(super) struct Shell(pub PathBuf);

/// A question that lasts until this is dropped.
pub(super) struct Line(pub BufReader<UnixStream>);

impl Shell {
    pub fn ask<T: DeserializeOwned>(&self, question: Value) -> Result<T> {
        Ok(self.open(question)?.0)
    }

    /// The first answer, and the line on which more may come.
    pub fn open<T: DeserializeOwned>(&self, question: Value) -> Result<(T, Line)> {
        let mut socket = UnixStream::connect(&self.0).map_err(|_| Error::NoDisplay {
            detail: "GNOME's screen is locked, or Carve's extension is not running. \
                `carve desktop setup` installs it"
                .to_owned(),
        })?;
        socket
            .set_read_timeout(Some(SHELL_PATIENCE))
            .map_err(lost)?;
        socket
            .write_all(format!("{question}\n").as_bytes())
            .map_err(lost)?;
        let (mut lines, mut answer) = (BufReader::new(socket), String::new());
        lines.read_line(&mut answer).map_err(lost)?;
        Ok((serde_json::from_str(&answer).map_err(lost)?, Line(lines)))
    }

    /// Tells of each frame that is drawn.
    pub fn watch(&self) -> Result<Line> {
        Ok(self.open::<bool>(json!(["watch"]))?.1)
    }
}

impl Activity for Line {
    fn wait(&mut self, timeout: Duration) -> bool {
        // A socket takes no timeout of zero.
        let timeout = timeout.max(Duration::from_micros(1));
        let count = (self.0.get_ref().set_read_timeout(Some(timeout)))
            .and_then(|()| self.0.fill_buf().map(<[u8]>::len));
        match count {
            Ok(0) => std::thread::sleep(timeout),
            Ok(count) => self.0.consume(count),
            Err(_) => {}
        }
        count.is_ok_and(|it| it > 0)
    }
}
