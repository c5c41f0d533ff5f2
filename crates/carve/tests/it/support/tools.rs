//! Calling tools by name, and seeing that a refusal changes nothing.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Http, Project};

const APP: &str = "\
import os
from util import helper

LIMIT = 3


class Cart:
    TAX = 0.2

    # Sums.
    def total(self, x):
        y = helper(x)
        return y

    @property
    def size(self):
        return 1

    @size.setter
    def size(self, v):
        pass


def main():
    return Cart().total(LIMIT)
";

/// A small project in several languages, with two functions named `main`.
pub const SHOP: &[(&str, &str)] = &[
    ("app.py", APP),
    ("notes.txt", "hello\nhelper world\n"),
    (
        "util.py",
        "def helper(x):\n    return x\n\n\ndef main():\n    pass\n",
    ),
    ("web/go.js", "export function go() {\n  return 1;\n}\n"),
    ("web/site.css", "a::before { top: 0 }\n:root { --x: 1 }\n"),
];

/// An HTTP server, called by the names of its tools.
pub struct Tools<'a> {
    project: &'a Project,
    server: Http,
}

impl Project {
    pub fn tools(&self) -> Tools<'_> {
        self.tools_with(&[])
    }

    pub fn tools_with(&self, flags: &[&str]) -> Tools<'_> {
        Tools {
            project: self,
            server: self.http_with(flags),
        }
    }

    /// Everything in and beside the project but the server's state. Links are not followed.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        fn add(folder: &Path, state: &Path, found: &mut BTreeMap<PathBuf, Vec<u8>>) {
            for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
                let (path, kind) = (entry.path(), entry.file_type().unwrap());
                if path == state {
                    continue;
                }
                if kind.is_dir() {
                    add(&path, state, found);
                }
                let content = match kind.is_file() {
                    true => fs::read(&path).unwrap(),
                    false => format!("{:?}", fs::read_link(&path).ok()).into_bytes(),
                };
                found.insert(path, content);
            }
        }
        let (scratch, mut found) = (self.scratch.path(), BTreeMap::new());
        add(scratch, &scratch.join("state"), &mut found);
        found
    }
}

impl Project {
    /// The workspace's files, folders and links, without sidecars.
    pub fn contents(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let mut all = self.snapshot();
        all.retain(|path, _| {
            path.starts_with(self.root()) && path.extension().is_none_or(|it| it != "crv")
        });
        all
    }

    pub fn git(&self, args: &[&str]) {
        let identity = [
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "commit.gpgsign=false",
        ];
        super::Run::of(self.program("git").args(identity).args(args), b"").ok();
    }
}

impl Tools<'_> {
    pub fn history(&self, query: &str) -> Value {
        self.server.get(&format!("/tree/history{query}")).json()
    }

    /// Replaces a fragment of a node.
    #[track_caller]
    pub fn replace(&self, id: &str, old_text: &str, snippet: &str) -> Value {
        self.ok(
            "update",
            json!({"node_id": id, "old_text": old_text, "snippet": snippet}),
        )
    }

    fn route(tool: &str) -> String {
        match tool.strip_prefix("project_") {
            Some(name) => format!("/project/{name}"),
            None => format!("/tree/{tool}"),
        }
    }

    #[track_caller]
    pub fn ok(&self, tool: &str, arguments: Value) -> Value {
        self.server.post(&Self::route(tool), arguments).json()
    }

    /// The failure of a call that must have this code and its status, and leave the disk alone.
    #[track_caller]
    pub fn refused(&self, tool: &str, arguments: Value, code: &str) -> Value {
        let status = match code {
            "forbidden" => 403,
            "not_found" => 404,
            "ambiguous" | "stale_id" | "conflict" => 409,
            "too_large" => 413,
            _ => 422,
        };
        let (call, before) = (format!("{tool} {arguments}"), self.project.snapshot());
        let response = self.server.post(&Self::route(tool), arguments);
        assert_eq!(response.status, status, "{call}: {}", response.body);
        assert!(self.project.snapshot() == before, "{call} changed a file");
        response.failure(status, code)
    }

    /// The ID that replies give for `id`.
    #[track_caller]
    pub fn resolve(&self, id: &str) -> String {
        column(&self.ok("ancestors", json!({"node_id": id})), "node_id").remove(0)
    }

    #[track_caller]
    pub fn source(&self, id: &str) -> String {
        let reply = self.ok("inspect", json!({"node_id": id}));
        reply["source"].as_str().unwrap().to_owned()
    }

    /// The IDs that a search finds.
    #[track_caller]
    pub fn search(&self, arguments: Value) -> Vec<String> {
        column(&self.ok("search", arguments), "node_id")
    }

    #[track_caller]
    pub fn files(&self) -> Vec<String> {
        self.search(json!({"node_type": "file"}))
    }
}

/// One key of each object in a list, as text.
#[track_caller]
pub fn column(list: &Value, key: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned);
    let items = list.as_array().unwrap_or_else(|| panic!("no list: {list}"));
    items.iter().map(|item| text(&item[key])).collect()
}
