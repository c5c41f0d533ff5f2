//! One file for each job.

mod context;
mod definitions;
mod edit;
mod growth;
mod memory;
mod outline;
mod pattern;
mod references;
mod search;
mod tools;

use super::Bench;
use super::subject::DJANGO;
use crate::Result;
use crate::report::Figure;

#[derive(Clone, Copy)]
pub struct Job {
    pub name: &'static str,
    /// The title of the table that its figures go in.
    pub table: &'static str,
    pub run: fn(&Bench) -> Result<Vec<Figure>>,
}

const PEERS: &str = "Carve's time, and how many times as fast as the peer that is";
const TOOLS: &str = "Every tool, in ms: cold CLI / MCP / HTTP, then warm MCP / HTTP";
const GROWTH: &str = "At ten times the size";

pub const ALL: [Job; 11] = [
    job("outline", PEERS, outline::run),
    job("search", PEERS, search::run),
    job("references", PEERS, references::run),
    job("pattern", PEERS, pattern::run),
    job("edit", PEERS, edit::run),
    job("definitions", PEERS, definitions::run),
    job("memory", "Memory", memory::peak),
    job("endurance", "Memory", |it| on_django(it, memory::endurance)),
    job("tools", TOOLS, tools::run),
    job("growth", GROWTH, |it| on_django(it, growth::run)),
    job("context", "Bytes over MCP", |it| {
        on_django(it, context::run)
    }),
];

const fn job(
    name: &'static str,
    table: &'static str,
    run: fn(&Bench) -> Result<Vec<Figure>>,
) -> Job {
    Job { name, table, run }
}

/// For a job whose figures do not depend on the project.
fn on_django(bench: &Bench, run: fn(&Bench) -> Result<Vec<Figure>>) -> Result<Vec<Figure>> {
    match bench.subject.name == DJANGO.name {
        true => run(bench),
        false => Ok(Vec::new()),
    }
}
