//! An app from `[apps]`: a command that outlives the call that starts it, but not this process.

#[cfg_attr(unix, path = "group.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod family;
mod log;

use std::io;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use self::family::Family;
use self::log::Log;
use super::shell::shell;
use crate::workspace::lock;

/// How long an app has to end by itself, and then to end once killed.
const GRACE: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(10);

/// Makes runtimes print at once, and say where they crashed. The person's own settings win.
const TALKATIVE: [(&str, &str); 4] = [
    ("PYTHONUNBUFFERED", "1"),
    ("PYTHONFAULTHANDLER", "1"),
    ("RUST_BACKTRACE", "1"),
    ("ELECTRON_ENABLE_LOGGING", "1"),
];

/// A command and whatever it starts. They end when this is dropped.
pub struct App {
    child: Mutex<Child>,
    family: Family,
    log: Log,
}

impl App {
    /// `prepare` adds to the command's environment.
    pub fn start(
        script: &str,
        folder: &Path,
        prepare: impl FnOnce(&mut Command),
    ) -> io::Result<Self> {
        let mut command = shell(script, &[], folder);
        let is_unset =
            |(name, _): &(&str, &str)| std::env::var_os(name).is_none_or(|it| it.is_empty());
        command.envs(TALKATIVE.into_iter().filter(is_unset));
        // Python would take its cache for current after an edit of the same size in the same second.
        command.env("PYTHONDONTWRITEBYTECODE", "1");
        prepare(&mut command);
        let (reader, writer) = io::pipe()?;
        command
            .stdin(Stdio::null())
            .stdout(writer.try_clone()?)
            .stderr(writer);
        let (family, child) = Family::found(&mut command)?;
        Ok(Self {
            child: Mutex::new(child),
            family,
            log: Log::follow(reader),
        })
    }

    /// How the command itself ended. What it started may live on.
    pub fn status(&self) -> Option<ExitStatus> {
        lock(&self.child).try_wait().ok().flatten()
    }

    /// Whether a process is alive, and is the command or was started by it.
    pub fn includes(&self, pid: u32) -> bool {
        let is_command = pid == lock(&self.child).id() && self.status().is_none();
        is_command || self.family.includes(pid)
    }

    /// Whether any of its processes is alive.
    pub fn is_alive(&self) -> bool {
        self.status().is_none() || self.family.is_alive()
    }

    /// How many bytes it has printed.
    pub fn printed(&self) -> usize {
        self.log.current().length()
    }

    /// Both streams in the order written, after the first `start` bytes. A long middle is left out.
    pub fn output_from(&self, start: usize) -> String {
        self.log.current().text_from(start)
    }

    /// Returns when its processes have ended, so that a successor finds its locks and ports free.
    pub fn stop(&self) {
        self.family.ask_to_end();
        self.wait_for_end();
        self.family.kill();
        let _ = lock(&self.child).kill();
        self.wait_for_end();
    }

    fn wait_for_end(&self) {
        let start = Instant::now();
        while self.is_alive() && start.elapsed() < GRACE {
            std::thread::sleep(POLL);
        }
    }
}

impl Drop for App {
    fn drop(&mut self) {
        self.stop();
    }
}
