//! A running `carve serve --mcp`, past its handshake.

use std::io::Write;
use std::process::{ChildStdin, Command, Stdio};

use serde_json::{Value, json};

use super::parse_json;
use super::process::Process;

pub struct Mcp {
    /// The result of `initialize`.
    pub info: Value,
    /// Whatever else came while waiting for an answer, in order.
    pub received: Vec<Value>,
    pub process: Process,
    stdin: ChildStdin,
    last_id: u64,
}

impl Mcp {
    pub fn start(command: &mut Command) -> Self {
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let mut mcp = Self {
            info: Value::Null,
            received: Vec::new(),
            process: Process::watch(child, stdout),
            stdin,
            last_id: 0,
        };
        mcp.info = mcp.request("initialize", Self::greeting());
        mcp.notify("notifications/initialized", json!({}));
        mcp
    }

    /// The parameters of `initialize`.
    pub fn greeting() -> Value {
        json!({
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": { "name": "test", "version": "0" },
        })
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> ToolResult {
        let result = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        ToolResult::new(&result)
    }

    #[track_caller]
    pub fn tools(&mut self) -> Vec<Value> {
        let result = self.request("tools/list", json!({}));
        result["tools"].as_array().unwrap().clone()
    }

    /// The result of a request that must not be a protocol error.
    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        let mut answer = self.answer(id);
        assert!(answer.get("error").is_none(), "{answer}");
        answer["result"].take()
    }

    /// Sends a request without waiting, and returns its ID.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        let id = self.last_id;
        let request = json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params});
        self.send_line(request.to_string());
        id
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_line(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    pub fn send_line(&mut self, line: impl AsRef<[u8]>) {
        let line = [line.as_ref(), b"\n"].concat();
        self.stdin.write_all(&line).unwrap();
    }

    /// The whole message that answers a request.
    #[track_caller]
    pub fn answer(&mut self, id: u64) -> Value {
        loop {
            if let Some(place) = self.received.iter().position(|message| message["id"] == id) {
                return self.received.remove(place);
            }
            let line = self.process.next_line().expect("the server ended");
            self.received.push(parse_json(&line));
        }
    }

    /// Closes the server's input, expects a clean exit, and returns the messages not yet read.
    #[track_caller]
    pub fn close(mut self) -> Vec<Value> {
        drop(self.stdin);
        let rest = self.process.finish();
        rest.iter().map(|line| parse_json(line)).collect()
    }
}

#[derive(Debug)]
pub struct ToolResult {
    pub is_error: bool,
    pub text: String,
}

impl ToolResult {
    #[track_caller]
    pub fn new(result: &Value) -> Self {
        let items = result["content"].as_array().map(Vec::len);
        assert_eq!(items, Some(1), "{result}");
        Self {
            is_error: result["isError"] == true,
            text: result["content"][0]["text"].as_str().unwrap().to_owned(),
        }
    }

    /// The text of a call that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert!(!self.is_error, "{}", self.text);
        self.text
    }

    /// The text of a call that must have failed.
    #[track_caller]
    pub fn error(self) -> String {
        assert!(self.is_error, "{}", self.text);
        self.text
    }
}
