//! Just enough of an MCP client to call this binary's own server.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use carve_tools::{Code, Failure};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::say;

/// The server ends when this is dropped.
pub struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
    /// Its standard error. A pipe that nobody reads would fill up and block it.
    complaints: NamedTempFile,
    last_id: u64,
}

impl Client {
    /// `home` takes the place of the user's own folders, with their journal and kill switch.
    pub fn start(project: &Path, home: &Path) -> Result<Self, Failure> {
        let folders = [
            "CARVE_STATE_DIR",
            "XDG_CACHE_HOME",
            "XDG_CONFIG_HOME",
            "XDG_DATA_HOME",
        ];
        let complaints = NamedTempFile::new().map_err(lost)?;
        let mut server = Command::new(std::env::current_exe().map_err(lost)?)
            .args([
                "serve",
                "--mcp",
                "--desktop",
                "private",
                "--allow-custom-tools",
                "--path",
            ])
            .arg(project)
            .envs(folders.map(|name| (name, home)))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(complaints.reopen().map_err(lost)?)
            .spawn()
            .map_err(lost)?;
        let replies = server
            .stdout
            .take()
            .ok_or_else(|| lost(io::ErrorKind::BrokenPipe.into()))?;
        let mut client = Self {
            server,
            replies: BufReader::new(replies),
            complaints,
            last_id: 0,
        };
        let greeting = json!({
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": {"name": "carve demo", "version": crate::VERSION},
        });
        client.request("initialize", greeting)?;
        client
            .send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))
            .map_err(lost)?;
        Ok(client)
    }

    /// Prints a call and its reply.
    pub fn show(&mut self, tool: &str, arguments: Value) -> Result<String, Failure> {
        say(&format!("> {tool} {arguments}"));
        let reply = self.call(tool, &arguments)?;
        say(&reply
            .lines()
            .map(|line| format!("  {line}\n"))
            .collect::<String>());
        Ok(reply)
    }

    pub fn call(&mut self, tool: &str, arguments: &Value) -> Result<String, Failure> {
        let result = self.request("tools/call", json!({"name": tool, "arguments": arguments}))?;
        match result["content"][0]["text"].as_str() {
            Some(text) if result["isError"] != true => Ok(text.to_owned()),
            text => Err(Failure::new(
                Code::Internal,
                format!("{tool} failed: {}", text.unwrap_or_default()),
            )),
        }
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, Failure> {
        self.last_id += 1;
        // A server that has ended is noticed below, with its reason.
        let _ = self.send(
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}),
        );
        for line in (&mut self.replies).lines() {
            let mut message: Value = serde_json::from_str(&line.map_err(lost)?).unwrap_or_default();
            if message["id"] == self.last_id {
                return Ok(message["result"].take());
            }
        }
        let reason = std::fs::read_to_string(&self.complaints).unwrap_or_default();
        Err(Failure::new(
            Code::Io,
            format!("The demo's server ended: {}", reason.trim()),
        ))
    }

    fn send(&mut self, message: Value) -> io::Result<()> {
        let input = self
            .server
            .stdin
            .as_mut()
            .ok_or(io::ErrorKind::BrokenPipe)?;
        input.write_all(format!("{message}\n").as_bytes())
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.server.wait();
    }
}

fn lost(error: io::Error) -> Failure {
    Failure::new(
        Code::Io,
        format!("Cannot talk to the demo's server: {error}."),
    )
}
