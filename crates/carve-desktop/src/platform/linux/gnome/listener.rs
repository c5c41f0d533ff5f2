//! The two keys that the extension reports: Escape, and the spare one that we knock with.

use std::io::BufRead;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::{Condvar, Mutex, MutexGuard};
use serde_json::{Value, json};

use super::shell::{Line, SHELL_PATIENCE, Shell};
use crate::errors::{Error, Result};
use crate::platform::linux::wayland::lost;
use crate::safety::Tripwire;

/// That of `extension/service.js`. The shell runs the copy that was installed when it started.
const VERSION: u32 = 2;

pub(super) struct Listener {
    socket: UnixStream,
    shared: Arc<(Mutex<Heard>, Condvar)>,
    is_current: bool,
    /// False if another program had bound one of the keys first.
    has_keys: bool,
}

#[derive(Default)]
pub(super) struct Heard {
    /// A report does not say whose key it was, so ours are counted off.
    pub own_escapes: usize,
    /// Whether the last knock stood for text.
    knock: Option<bool>,
    pub has_ended: bool,
}

impl Listener {
    pub fn start(shell: &Shell, tripwire: Arc<Tripwire>) -> Result<Self> {
        let (answer, Line(lines)) = shell.open::<Value>(json!(["listen"]))?;
        let socket = lines.get_ref().try_clone().map_err(lost)?;
        socket.set_read_timeout(None).map_err(lost)?;
        let shared = Arc::new((Mutex::<Heard>::default(), Condvar::new()));
        let (own, start) = (shared.clone(), Instant::now());
        let listen = move || {
            for line in lines.lines().map_while(std::io::Result::ok) {
                let mut heard = own.0.lock();
                match (line.trim_matches('"'), heard.own_escapes) {
                    ("escape", 0) => tripwire.escape_pressed(start.elapsed()),
                    ("escape", _) => heard.own_escapes -= 1,
                    (news, _) => heard.knock = Some(news == "commit"),
                }
                own.1.notify_all();
            }
            own.0.lock().has_ended = true;
        };
        std::thread::Builder::new()
            .name("gnome".into())
            .spawn(listen)
            .map_err(lost)?;
        Ok(Self {
            socket,
            shared,
            is_current: answer["version"] == VERSION,
            has_keys: answer["has_keys"] == true,
        })
    }

    /// Fails unless Esc-Esc can be relied on.
    pub fn check(&self) -> Result<()> {
        match (self.is_current, self.has_keys) {
            (false, _) => Err(Error::KillSwitchUnavailable {
                detail: "GNOME runs the extension of another version of Carve, \
                    so run `carve desktop setup`, then log out and in"
                    .to_owned(),
            }),
            (true, false) => Err(deaf("another program has bound Escape")),
            (true, true) => Ok(()),
        }
    }

    pub fn heard(&self) -> MutexGuard<'_, Heard> {
        self.shared.0.lock()
    }

    /// Waits until the shell has had the key that `knock` presses, and so all input before it.
    /// True if it stood for text.
    pub fn await_knock(&self, knock: impl FnOnce() -> Result<()>) -> Result<bool> {
        self.heard().knock = None;
        knock()?;
        let mut heard = self.heard();
        (self.shared.1).wait_while_for(&mut heard, |it| it.knock.is_none(), SHELL_PATIENCE);
        heard.knock.ok_or_else(|| Error::InputDiverted {
            detail: "GNOME did not confirm that it took the input".to_owned(),
        })
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
    }
}

pub(super) fn deaf(cause: &str) -> Error {
    Error::KillSwitchUnavailable {
        detail: format!("{cause}, so use `--desktop private`"),
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufReader, Write};
    use std::os::unix::net::UnixListener;

    use super::*;

    /// Why input is refused if the extension answers so.
    fn refusal(answer: Value) -> Option<String> {
        let folder = tempfile::tempdir().unwrap();
        let shell = Shell(folder.path().join("socket"));
        let server = UnixListener::bind(&shell.0).unwrap();
        let extension = std::thread::spawn(move || {
            let mut socket = server.accept().unwrap().0;
            BufReader::new(&socket).lines().next();
            writeln!(socket, "{answer}").unwrap();
        });
        let listener = Listener::start(&shell, Arc::default()).unwrap();
        extension.join().unwrap();
        listener.check().err().map(|it| it.to_string())
    }

    #[test]
    fn only_the_extension_of_this_version_is_trusted() {
        let own = include_str!("extension/service.js");
        assert!(own.contains(&format!("const VERSION = {VERSION};")));
        assert_eq!(refusal(json!({"version": VERSION, "has_keys": true})), None);
        for other in [
            json!(true),
            json!({"version": VERSION + 1, "has_keys": true}),
        ] {
            assert!(refusal(other).unwrap().contains("carve desktop setup"));
        }
        let taken = refusal(json!({"version": VERSION, "has_keys": false}));
        assert!(taken.unwrap().contains("bound Escape"));
    }
}
