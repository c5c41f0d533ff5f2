//! The functions and types that ctags and ast-grep find, each of which the outline must have.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::process::Command;

use carve_syntax::{Document, Node};
use serde_json::Value;

use crate::tally::Tally;

/// What either tool calls a function or a type.
const KINDS: &[&str] = &[
    "alias",
    "annotation",
    "class",
    "constructor",
    "enum",
    "func",
    "function",
    "generator",
    "interface",
    "method",
    "methodSpec",
    "object",
    "singletonMethod",
    "struct",
    "talias",
    "trait",
    "type",
    "typealias",
    "typedef",
    "union",
];

struct Sighting {
    check: &'static str,
    name: String,
    line: usize,
}

/// By path within the folder.
#[derive(Default)]
pub struct Peers(HashMap<String, Vec<Sighting>>);

impl Peers {
    /// Both programs must be on the `PATH`.
    pub fn ask(folder: &Path) -> io::Result<Self> {
        let mut peers = Self::default();
        let ctags = [
            "-R",
            "--output-format=json",
            "--fields=+nKl",
            "--extras=-{anonymous}",
            ".",
        ];
        for tag in json_lines(folder, "ctags", &ctags)? {
            // It calls each of PHP's imports an alias, and gives each of Kotlin's lambdas a tag.
            if tag["kind"] == "alias" && tag["language"] == "PHP" || tag["name"] == "<lambda>" {
                continue;
            }
            peers.add(
                "has what ctags finds",
                &tag["path"],
                &tag["kind"],
                &tag["name"],
                tag["line"].as_u64(),
            );
        }
        let outline = [
            "outline",
            "--json=stream",
            "--items=structure",
            "--view=expanded",
            ".",
        ];
        for file in json_lines(folder, "ast-grep", &outline)? {
            let items = listed(&file["items"]);
            for item in items
                .iter()
                .chain(items.iter().flat_map(|it| listed(&it["members"])))
            {
                let line = item["range"]["start"]["line"].as_u64().map(|row| row + 1);
                peers.add(
                    "has what ast-grep finds",
                    &file["path"],
                    &item["symbolType"],
                    &item["name"],
                    line,
                );
            }
        }
        Ok(peers)
    }

    fn add(
        &mut self,
        check: &'static str,
        path: &Value,
        kind: &Value,
        name: &Value,
        line: Option<u64>,
    ) {
        if let (Some(path), Some(name), Some(line)) = (path.as_str(), name.as_str(), line)
            && KINDS.iter().any(|it| kind == it)
        {
            let (name, line) = (name.to_owned(), line as usize);
            let sightings = self.0.entry(path.trim_start_matches("./").to_owned());
            sightings.or_default().push(Sighting { check, name, line });
        }
    }

    pub fn survey(&self, document: &Document, tally: &Tally) {
        let root = document.root();
        let named = Vec::from_iter(root.descendants().filter(|it| it.name().is_some()));
        for Sighting { check, name, line } in self.0.get(document.path()).into_iter().flatten() {
            let wanted = bare(name);
            let is_it = |node: &Node| {
                let (first, last) = node.lines();
                let names = [node.name(), node.alias(), node.extended_type()];
                (first..=last).contains(line)
                    && names.into_iter().flatten().any(|it| bare(it) == wanted)
            };
            let missing = || {
                let text = document.text().lines().nth(line - 1).unwrap_or("");
                format!("  {name}, on line {line}: {:.100}", text.trim())
            };
            tally.record(
                check,
                root,
                named.iter().any(is_it).then_some(()).ok_or_else(missing),
            );
        }
    }
}

/// A name without what the tools spell differently: qualifiers, arguments, quotes and spaces.
fn bare(name: &str) -> String {
    let name = name
        .trim_start_matches(['&', '\'', '_', ' '])
        .trim_start_matches("mut ");
    let own = match name.find("operator") {
        _ if name == "companion object" => "Companion",
        Some(at) => &name[at + "operator".len()..],
        None => {
            let plain = name.split(['<', '(']).next().unwrap_or(name);
            plain.rsplit([':', '.']).next().unwrap_or(plain)
        }
    };
    own.replace([' ', '`', '\'', '"', '~', '?', '!', '='], "")
}

fn listed(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn json_lines(folder: &Path, program: &str, arguments: &[&str]) -> io::Result<Vec<Value>> {
    let failed = |why: &dyn std::fmt::Display| io::Error::other(format!("{program}: {why}"));
    let output = Command::new(program)
        .args(arguments)
        .current_dir(folder)
        .output();
    let output = output.map_err(|error| failed(&error))?;
    if !output.status.success() {
        return Err(failed(&String::from_utf8_lossy(&output.stderr)));
    }
    let text = String::from_utf8_lossy(&output.stdout);
    text.lines()
        .map(|line| Ok(serde_json::from_str(line)?))
        .collect()
}
