//! An MCP server on standard input and output.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::Result;

pub struct Server {
    child: Child,
    output: Lines<BufReader<ChildStdout>>,
    last_id: u64,
}

impl Server {
    pub fn start(command: &mut Command) -> Result<Self> {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = piped.spawn()?;
        let mut server = Self {
            output: BufReader::new(child.stdout.take().ok_or("no output")?).lines(),
            child,
            last_id: 0,
        };
        let client = json!({"name": "carve-survey", "version": env!("CARGO_PKG_VERSION")});
        let hello =
            json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
        server.request("initialize", hello)?;
        server.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))?;
        Ok(server)
    }

    /// The text of a tool's reply.
    pub fn call(&mut self, tool: &str, arguments: &Value) -> Result<String> {
        let result = self.request("tools/call", json!({"name": tool, "arguments": arguments}))?;
        match result["content"][0]["text"].as_str() {
            Some(text) if result["isError"] != true => Ok(text.to_owned()),
            _ => Err(format!("{tool} failed: {result}").into()),
        }
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        self.last_id += 1;
        let id = self.last_id;
        self.send(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}))?;
        for line in &mut self.output {
            let line = line?;
            let mut message: Value = serde_json::from_str(&line)?;
            if message["id"] == id {
                return Ok(message.get_mut("result").ok_or(line)?.take());
            }
        }
        Err("the server ended".into())
    }

    fn send(&mut self, message: Value) -> Result {
        let input = self.child.stdin.as_mut().ok_or("no input")?;
        Ok(writeln!(input, "{message}")?)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.child.wait();
    }
}
