//! The peers, each as a lasting process.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout, Stdio};

use serde_json::{Value, json};

use super::Bench;
use super::apps::App;
use crate::Result;
use crate::carve::Mcp;
use crate::measure::{Answer, ensure};
use crate::process::Server;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/peers/look.py");

/// pyatspi or xa11y.
pub struct Library {
    name: &'static str,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    _process: Server,
}

impl Library {
    pub fn start(bench: &Bench, name: &'static str) -> Result<Self> {
        let mut command = bench.program(bench.peers.join("bin/python"));
        let mut child = command
            .args([SCRIPT, name])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (input, output) = (
            child.stdin.take().expect("it is piped"),
            child.stdout.take().expect("it is piped"),
        );
        Ok(Self {
            name,
            input,
            output: BufReader::new(output),
            _process: Server(child),
        })
    }

    pub fn look(&mut self, app: &App) -> Result<Answer> {
        Answer::timed(self.name.to_owned(), || {
            writeln!(self.input, "{}", app.window.handle.pid)?;
            let mut line = String::new();
            ensure(self.output.read_line(&mut line)? > 0, "it ended")?;
            Ok(line)
        })
    }
}

/// With its default limits, under which it reads at most 250 nodes.
pub struct Cua(Mcp);

impl Cua {
    pub fn start(bench: &Bench) -> Result<Self> {
        let mut command = bench.program(bench.peers.join("bin/cua-driver"));
        command.args(["mcp", "--direct", "--no-overlay"]);
        command.envs([
            ("DO_NOT_TRACK", "1"),
            ("CUA_DRIVER_RS_TELEMETRY_ENABLED", "false"),
            ("CUA_DRIVER_RS_UPDATE_CHECK", "0"),
        ]);
        Ok(Self(Mcp::spawn(command)?))
    }

    pub fn look(&mut self, app: &App) -> Result<Answer> {
        self.0.content(
            "get_window_state",
            Self::arguments(app, "include_screenshot"),
            "text",
        )
    }

    /// The PNG, in base 64.
    pub fn capture(&mut self, app: &App) -> Result<Answer> {
        self.0.content(
            "get_window_state",
            Self::arguments(app, "include_accessibility_tree"),
            "data",
        )
    }

    fn arguments(app: &App, without: &str) -> Value {
        json!({"pid": app.window.handle.pid, "window_id": app.window.handle.window_id, without: false})
    }
}
