//! What a server holds once it has read the whole project, and after a long day.

use std::time::Duration;

use serde_json::json;

use super::edit::Edit;
use super::outline::Outline;
use super::search::Definitions;
use super::{definitions, references};
use crate::Result;
use crate::carve::{Client, Format};
use crate::editor::Bench;
use crate::editor::mentions::Mentions;
use crate::measure::ensure;
use crate::report::Figure;

pub fn peak(bench: &Bench) -> Result<Vec<Figure>> {
    let subject = bench.subject;
    let mut mcp = bench.carve.mcp(Format::Text)?;
    definitions::time_first_page(&mut mcp, definitions::expected(bench).len())?;
    let uses = Mentions::of(subject.used.1, &bench.corpus).uses;
    let (first, _) = uses.iter().min().ok_or("the corpus has no references")?;
    let answer = references::ask(bench, &mut mcp)?;
    answer.check(|text| ensure(text.contains(first), format!("{first} is missing")))?;
    for name in [subject.rare, subject.common] {
        Definitions::of(name, bench).time(&mut mcp, name)?;
    }
    Outline::of_subject(bench)?.time(&mut mcp)?;
    let mut edit = Edit::of_subject(bench)?;
    for _ in 0..20 {
        edit.time(&mut mcp)?;
    }
    let what = "Peak of a server that has parsed every file, then searched and edited";
    let bytes = mcp.server.memory("VmHWM")?;
    Ok(vec![Figure::size(what, bytes, subject.memory_goal)])
}

/// Rounds of ten calls: an edit, a search, an outline, and reads.
pub fn endurance(bench: &Bench) -> Result<Vec<Figure>> {
    let subject = bench.subject;
    let mut mcp = bench.carve.mcp(Format::Text)?;
    let (mut edit, outline) = (Edit::of_subject(bench)?, Outline::of_subject(bench)?);
    let definitions = Definitions::of(subject.rare, bench);
    let mut figures = Vec::new();
    for (rounds, what) in [(100, "After 1,000 calls"), (1_000, "After 10,000 more")] {
        for _ in 0..rounds {
            edit.time(&mut mcp)?;
            definitions.time(&mut mcp, subject.rare)?;
            outline.time(&mut mcp)?;
            for _ in 0..7 {
                let answer = mcp.call("inspect", json!({"node_id": subject.function_id()}))?;
                answer.check(|text| ensure(text.contains(subject.edit[0]), "no source"))?;
            }
        }
        figures.push(Figure::size(what, mcp.server.memory("VmRSS")?, None));
    }
    // Threads spin for a moment before they sleep.
    std::thread::sleep(Duration::from_secs(1));
    let before = mcp.server.processor_time()?;
    std::thread::sleep(Duration::from_secs(5));
    let used = mcp.server.processor_time()?.saturating_sub(before);
    figures.push(Figure::time("Processor time in five idle seconds", used));
    Ok(figures)
}
