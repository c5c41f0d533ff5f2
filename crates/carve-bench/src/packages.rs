//! A cold outline of whole packages, in any language.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::json;

use crate::Result;
use crate::carve::{Carve, Client, Format};
use crate::corpus::Corpus;
use crate::measure::{Answer, ensure, race};
use crate::peers::Peers;
use crate::report::{self, Table, Versus};

const THEIRS: &[&str] = &[
    "outline",
    "--json=stream",
    "--items=structure",
    "--view=expanded",
    ".",
];

/// A line of ast-grep's answer.
#[derive(Deserialize)]
struct Listed {
    path: String,
    items: Vec<Item>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Item {
    symbol_type: String,
}

/// A node of Carve's.
#[derive(Deserialize)]
struct Branch {
    node_id: String,
    #[serde(default)]
    children: Vec<Branch>,
}

pub fn run(carve: &Path, ast_grep: &Path, folders: &[PathBuf], runs: NonZeroUsize) -> Result {
    let row = |folder: &PathBuf| {
        let corpus = Corpus::copy_of(folder)?;
        let (carve, peers) = (
            Carve::new(carve, corpus.root())?,
            Peers::new(ast_grep, corpus.root())?,
        );
        let files = their_files(peers.ast_grep(THEIRS)?.text())?;
        let whole = json!({"node_id": ".", "depth": 30});
        let [ours, theirs] = race(
            runs,
            [
                &mut || {
                    check(
                        &carve.cli(Format::Json)?.call("subtree", whole.clone())?,
                        &files,
                    )
                },
                &mut || {
                    peers
                        .ast_grep(THEIRS)?
                        .check(|it| ensure(their_files(it)? == files, "other files"))
                },
            ],
        )?;
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        Ok(Versus::new(name, ours, ("ast-grep outline", theirs)).goal(1.0))
    };
    let table: Table = folders.iter().map(row).collect::<Result<_>>()?;
    println!("{}\n\n{table}", report::machine()?);
    Ok(())
}

/// Those in which it finds a function or a type.
fn their_files(answer: &str) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for line in answer.lines() {
        let Listed { path, items } = serde_json::from_str(line)?;
        let defines = items
            .iter()
            .any(|it| ["function", "class", "struct"].contains(&&*it.symbol_type));
        files.extend(defines.then(|| path.trim_start_matches("./").to_owned()));
    }
    files.sort();
    ensure(!files.is_empty(), "ast-grep finds nothing").map(|()| files)
}

/// Each of `files` must have been outlined. `carve-survey peers` compares the outlines themselves.
fn check(answer: &Answer, files: &[String]) -> Result<std::time::Duration> {
    answer.check(|text| {
        let (mut pending, mut outlined) = (vec![serde_json::from_str::<Branch>(text)?], Vec::new());
        while let Some(Branch { node_id, children }) = pending.pop() {
            outlined.extend((!children.is_empty() && !node_id.contains("::")).then_some(node_id));
            pending.extend(children);
        }
        let bare = files.iter().find(|it| !outlined.contains(it));
        ensure(bare.is_none(), format!("nothing is listed in {bare:?}"))
    })
}
