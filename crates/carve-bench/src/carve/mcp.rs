//! MCP over standard input and output.

use std::io::{BufRead, BufReader, Write};
use std::mem;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{Client, Launcher};
use crate::Result;
use crate::measure::{Answer, ensure};
use crate::process::Server;

pub struct Mcp {
    pub server: Server,
    pub instructions: String,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    last_id: u64,
    startup: Duration,
    _launcher: Option<Launcher>,
}

impl Mcp {
    pub(super) fn start(launcher: Launcher) -> Result<Self> {
        let mut command = launcher.command("serve");
        command.arg("--mcp");
        Ok(Self {
            _launcher: Some(launcher),
            ..Self::spawn(command)?
        })
    }

    /// Any MCP server.
    pub fn spawn(mut command: Command) -> Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let start = Instant::now();
        let mut child = command.spawn()?;
        let mut mcp = Self {
            input: child.stdin.take().expect("it is piped"),
            output: BufReader::new(child.stdout.take().expect("it is piped")),
            server: Server(child),
            instructions: String::new(),
            last_id: 0,
            startup: Duration::ZERO,
            _launcher: None,
        };
        let hello = json!({
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": {"name": "carve-bench", "version": env!("CARGO_PKG_VERSION")},
        });
        let welcome = mcp.request("initialize", hello)?;
        mcp.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))?;
        mcp.startup = start.elapsed();
        mcp.instructions = welcome["instructions"].as_str().unwrap_or_default().into();
        Ok(mcp)
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        self.last_id += 1;
        let id = self.last_id;
        self.send(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}))?;
        loop {
            let mut line = String::new();
            ensure(self.output.read_line(&mut line)? > 0, "the server ended")?;
            let mut message: Value = serde_json::from_str(&line)?;
            if message["id"] == id {
                return Ok(message.get_mut("result").ok_or(line)?.take());
            }
        }
    }

    fn send(&mut self, message: Value) -> Result {
        // In one write, so that the server wakes once.
        Ok(self.input.write_all(format!("{message}\n").as_bytes())?)
    }

    /// The `field` of the first item of a tool's reply that has one: `text`, or an image's `data`.
    pub fn content(&mut self, tool: &str, arguments: Value, field: &str) -> Result<Answer> {
        let asked = format!("MCP {tool} {:.200}", arguments.to_string());
        let params = json!({"name": tool, "arguments": arguments});
        let answer = Answer::timed(asked, || {
            let result = self.request("tools/call", params)?;
            let mut items = result["content"].as_array().into_iter().flatten();
            ensure(
                result["isError"] != true,
                result["content"][0]["text"].as_str().unwrap_or_default(),
            )?;
            Ok(items
                .find_map(|it| it[field].as_str())
                .ok_or("no such content")?
                .to_owned())
        })?;
        Ok(answer.after(mem::take(&mut self.startup)))
    }
}

impl Client for Mcp {
    fn call(&mut self, tool: &str, arguments: Value) -> Result<Answer> {
        self.content(tool, arguments, "text")
    }
}
