//! Searching for an ast-grep pattern. ast-grep's own answer is the right one.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use crate::Result;
use crate::carve::{Client, Format};
use crate::editor::Bench;
use crate::measure::{Answer, ensure_same, race};
use crate::report::Figure;

/// A file, and a line from 1.
type Place = (String, usize);

pub fn run(bench: &Bench) -> Result<Vec<Figure>> {
    let (carve, expected) = (&bench.carve, expected(bench)?);
    let check = |answer: Answer, read: fn(&str) -> Result<Vec<Place>>| -> Result<Duration> {
        answer.check(|text| ensure_same(read(text)?, expected.clone()))
    };
    let mut mcp = carve.mcp(Format::Json)?;
    let [cold, warm, ast_grep] = race(
        bench.runs,
        [
            &mut || check(ask(bench, &mut carve.cli(Format::Json)?)?, ours),
            &mut || check(ask(bench, &mut mcp)?, ours),
            &mut || check(ask_ast_grep(bench)?, theirs),
        ],
    )?;
    let peer = ("ast-grep", ast_grep);
    Ok(vec![
        Figure::versus("A pattern, cold CLI", cold, peer).goal(1.0),
        Figure::versus("A pattern, warm MCP", warm, peer).goal(4.0),
    ])
}

pub fn expected(bench: &Bench) -> Result<Vec<Place>> {
    theirs(ask_ast_grep(bench)?.text())
}

fn ask_ast_grep(bench: &Bench) -> Result<Answer> {
    bench
        .peers
        .search(bench.subject.pattern, &["--json=compact"])
}

fn ask(Bench { subject, .. }: &Bench, client: &mut impl Client) -> Result<Answer> {
    let arguments = json!({"pattern": subject.pattern, "language": subject.tongue.name});
    client.call("rewrite", arguments)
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
