//! As much of a client of the Language Server Protocol as it takes to ask for references.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use carve_workspace::Located;
use serde_json::{Value, json};

use crate::Result;

pub struct LanguageServer {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    /// The workspace's address, with a final `/`.
    root: String,
    calls: u64,
}

/// A path, a line and a column in UTF-16 units, both from 0.
pub type Position = (String, usize, usize);

impl LanguageServer {
    pub fn start(command: &[String], folder: &Path) -> Result<Self> {
        let mut process = (Command::new(&command[0])
            .args(&command[1..])
            .current_dir(folder))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
        let mut server = Self {
            input: process.stdin.take().ok_or("no input")?,
            output: BufReader::new(process.stdout.take().ok_or("no output")?),
            process,
            root: format!("file://{}/", folder.display()),
            calls: 0,
        };
        let options = json!({"tsserver": {"useSyntaxServer": "never"}, "disableAutomaticTypingAcquisition": true});
        let folders = json!([{"uri": server.root, "name": "project"}]);
        let start = json!({"rootUri": server.root, "workspaceFolders": folders, "capabilities": {}, "initializationOptions": options});
        server.call("initialize", start)?;
        server.send(json!({"method": "initialized", "params": {}}))?;
        server.send(
            json!({"method": "workspace/didChangeConfiguration", "params": {"settings": {}}}),
        )?;
        Ok(server)
    }

    /// The references to the name at an offset, its declarations among them.
    pub fn references(&mut self, at: &Located, offset: usize) -> Result<Vec<Position>> {
        let (uri, document) = (format!("{}{}", self.root, at.path), &at.document);
        let opened = json!({"uri": uri, "languageId": document.language().name(), "version": 1, "text": document.text()});
        self.send(json!({"method": "textDocument/didOpen", "params": {"textDocument": opened}}))?;
        let point = document.point(offset);
        let column = document.text()[offset - point.column..offset]
            .encode_utf16()
            .count();
        let found = self.call(
            "textDocument/references",
            json!({"textDocument": {"uri": uri}, "position": {"line": point.row, "character": column}, "context": {"includeDeclaration": true}}),
        )?;
        self.send(
            json!({"method": "textDocument/didClose", "params": {"textDocument": {"uri": uri}}}),
        )?;
        let position = |it: &Value| {
            let (path, start) = (
                it["uri"].as_str()?.strip_prefix(&self.root)?,
                &it["range"]["start"],
            );
            let number = |key: &str| Some(start[key].as_u64()? as usize);
            Some((path.to_owned(), number("line")?, number("character")?))
        };
        Ok(found
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(position)
            .collect())
    }

    fn call(&mut self, method: &str, params: Value) -> Result<Value> {
        self.calls += 1;
        self.send(json!({"id": self.calls, "method": method, "params": params}))?;
        loop {
            let mut message = self.receive()?;
            match (message.get("id"), message.get("method")) {
                (Some(id), Some(_)) => self.send(json!({"id": id, "result": null}))?,
                (Some(_), None) => return Ok(message["result"].take()),
                (None, _) => {}
            }
        }
    }

    fn send(&mut self, mut message: Value) -> Result<()> {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        Ok(write!(
            self.input,
            "Content-Length: {}\r\n\r\n{body}",
            body.len()
        )?)
    }

    fn receive(&mut self) -> Result<Value> {
        let mut length = None;
        for line in self.output.by_ref().lines() {
            match line?.split_once(": ") {
                Some(("Content-Length", value)) => length = Some(value.parse()?),
                Some(_) => {}
                None => break,
            }
        }
        let mut body = vec![0; length.ok_or("the language server stopped")?];
        self.output.read_exact(&mut body)?;
        Ok(serde_json::from_slice(&body)?)
    }
}

impl Drop for LanguageServer {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
