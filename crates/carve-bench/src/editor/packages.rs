//! A cold outline of whole packages, in any language.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use serde_json::json;

use super::{corpus, peers};
use crate::carve::{Carve, Cli, Client, Format};
use crate::measure::{Answer, ensure, race};
use crate::report::{self, Table, Versus};
use crate::{Result, process};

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
    let (ast_grep, mut rows) = (peers::native(ast_grep)?, Vec::new());
    for folder in folders {
        let copy = corpus::scratch_copy(folder)?;
        let carve = Carve::new(carve, copy.path())?;
        let ask_theirs = || process::run(Command::new(&ast_grep).args(THEIRS).current_dir(&copy));
        let files = their_files(ask_theirs()?.text())?;
        let whole = json!({"node_id": ".", "depth": 30});
        let time = |cli: &mut Cli| check(&cli.call("subtree", whole.clone())?, &files);
        let mut used = carve.cli(Format::Json)?;
        let [cold, again, theirs] = race(
            runs,
            [
                &mut || time(&mut carve.cli(Format::Json)?),
                &mut || time(&mut used),
                &mut || ask_theirs()?.check(|it| ensure(their_files(it)? == files, "other files")),
            ],
        )?;
        let (name, peer) = (
            folder.file_name().unwrap_or_default().display(),
            ("ast-grep outline", theirs),
        );
        rows.push(Versus::new(format!("{name}, cold"), cold, peer).goal(1.0));
        rows.push(Versus::new(format!("{name}, second run"), again, peer));
    }
    println!("{}\n\n{}", report::machine()?, Table::from_iter(rows));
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
