//! Searching for an ast-grep pattern. ast-grep's own answer is the right one.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use crate::carve::{Client, Format};
use crate::measure::{Answer, ensure, ensure_same, race};
use crate::report::{Table, Versus};
use crate::{Bench, Result};

const PATTERN: &str = "isinstance($A, str)";

/// A file, and a line from 1.
type Place = (String, usize);

pub fn run(bench: &Bench) -> Result<Table> {
    let Bench { carve, peers, .. } = bench;
    let search = ["run", "-l", "py", "-p", PATTERN, "--json=compact"];
    let expected = theirs(peers.ast_grep(&search)?.text())?;
    ensure(!expected.is_empty(), "the pattern matches nothing")?;
    let check = |answer: Answer, read: fn(&str) -> Result<Vec<Place>>| -> Result<Duration> {
        answer.check(|text| ensure_same(read(text)?, expected.clone()))
    };
    let mut mcp = carve.mcp(Format::Json)?;
    let [cold, warm, ast_grep] = race(
        bench.runs,
        [
            &mut || check(ask(&mut carve.cli(Format::Json)?)?, ours),
            &mut || check(ask(&mut mcp)?, ours),
            &mut || check(peers.ast_grep(&search)?, theirs),
        ],
    )?;
    let rows = [("Cold CLI, JSON", cold), ("Warm MCP, JSON", warm)];
    let rows = rows.map(|(work, time)| Versus::new(work, time, ("ast-grep", ast_grep)));
    Ok(rows.into_iter().collect())
}

fn ask(client: &mut impl Client) -> Result<Answer> {
    client.call("rewrite", json!({"pattern": PATTERN, "language": "python"}))
}

fn ours(text: &str) -> Result<Vec<Place>> {
    #[derive(Deserialize)]
    struct Reply {
        matches: Vec<Match>,
    }
    #[derive(Deserialize)]
    struct Match {
        file: String,
        line: usize,
    }
    let matches = serde_json::from_str::<Reply>(text)?.matches.into_iter();
    Ok(matches.map(|it| (it.file, it.line)).collect())
}

fn theirs(text: &str) -> Result<Vec<Place>> {
    #[derive(Deserialize)]
    struct Match {
        file: String,
        range: Range,
    }
    #[derive(Deserialize)]
    struct Range {
        start: Point,
    }
    #[derive(Deserialize)]
    struct Point {
        line: usize,
    }
    let matches = serde_json::from_str::<Vec<Match>>(text)?.into_iter();
    Ok(matches
        .map(|it| (it.file, it.range.start.line + 1))
        .collect())
}
