//! A server's process.

use std::io::{BufRead, BufReader, Read};
use std::process::Child;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

/// Turns a hang into a failure. No passing test comes near it.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// A child and the lines of one of its streams. Killed when dropped.
pub struct Process {
    child: Child,
    lines: Receiver<String>,
}

impl Process {
    pub fn watch(child: Child, stream: impl Read + Send + 'static) -> Self {
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            let mut lines = BufReader::new(stream).lines();
            lines.try_for_each(|line| sender.send(line.unwrap()))
        });
        Self { child, lines }
    }

    /// `None` once the stream has closed.
    #[track_caller]
    pub fn next_line(&self) -> Option<String> {
        match self.lines.recv_timeout(PATIENCE) {
            Ok(line) => Some(line),
            Err(RecvTimeoutError::Disconnected) => None,
            Err(RecvTimeoutError::Timeout) => panic!("the server neither wrote nor ended"),
        }
    }

    /// Waits for a successful exit, and returns the lines not yet read.
    #[track_caller]
    pub fn finish(&mut self) -> Vec<String> {
        let rest: Vec<_> = std::iter::from_fn(|| self.next_line()).collect();
        let status = self.child.wait().unwrap();
        assert!(status.success(), "{status}, after {rest:?}");
        rest
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let script = format!("kill -s {name} {}", self.child.id());
        let mut shell = std::process::Command::new("sh");
        assert!(shell.args(["-c", &script]).status().unwrap().success());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if thread::panicking() {
            self.lines.iter().for_each(|line| eprintln!("{line}"));
        }
    }
}
