//! The most memory that a server holds once it has read the whole project.

use serde_json::json;

use super::edit::Edit;
use super::outline::Outline;
use super::references;
use super::search::{Definitions, NAMES};
use crate::carve::{Client, Format};
use crate::measure::ensure;
use crate::mentions::Mentions;
use crate::report::{Size, Table};
use crate::{Bench, Result, python};

const GOAL: usize = 150_000_000;

pub fn run(bench: &Bench) -> Result<Table> {
    let corpus = &bench.corpus;
    let mut mcp = bench.carve.mcp(Format::Text)?;

    // Text replies are cut short, so the two long ones are checked by their count and their start.
    let sources = corpus.sources.iter();
    let definitions: usize = sources.map(|it| python::outline(&it.text).len()).sum();
    mcp.call("search", json!({}))?.check(|text| {
        let footer = text.lines().last().unwrap_or_default();
        let more = python::words(footer).find_map(|word| word.parse::<usize>().ok());
        let enough = text.lines().count() + more.unwrap_or(0) >= definitions;
        ensure(enough, format!("fewer than {definitions} matches"))
    })?;
    let parsed = mcp.server.peak_bytes()?;

    let uses = Mentions::of(references::NAME, corpus).uses;
    let (first, _) = uses.iter().min().ok_or("the corpus has no references")?;
    let answer = references::ask(&mut mcp)?;
    answer.check(|text| ensure(text.contains(first), format!("{first} is missing")))?;
    for name in NAMES {
        Definitions::of(name, corpus).time(&mut mcp, name)?;
    }
    Outline::of_query(bench)?.time(&mut mcp)?;
    let mut edit = Edit::of_query(corpus)?;
    for _ in 0..20 {
        edit.time(&mut mcp)?;
    }

    Ok(Table::from_iter([
        Size {
            what: "After a search with no pattern, which parses every file",
            bytes: parsed,
            goal: GOAL,
        },
        Size {
            what: "Then references, searches, an outline and 20 edits",
            bytes: mcp.server.peak_bytes()?,
            goal: GOAL,
        },
    ]))
}
