//! Finding a definition by name in the whole project.

use std::time::Duration;

use serde_json::json;

use crate::carve::{Client, Format};
use crate::corpus::Corpus;
use crate::measure::{Answer, ensure_same, race};
use crate::mentions::{Mentions, check_grep};
use crate::report::{Table, Versus};
use crate::{Bench, Result, python};

const GOAL: f64 = 2.0;

/// Rare and common names, since Carve parses only the files that may hold the name.
pub const NAMES: &[&str] = &[
    "ImproperlyConfigured",
    "get_queryset",
    "QuerySet",
    "Model",
    "slugify",
];

pub fn run(bench: &Bench) -> Result<Table> {
    let Bench { carve, peers, .. } = bench;
    let (mut for_exact, mut for_plain) = (carve.mcp(Format::Text)?, carve.mcp(Format::Text)?);
    let (mut cold_rows, mut warm_rows) = (Vec::new(), Vec::new());
    for name in NAMES {
        let definitions = Definitions::of(name, &bench.corpus);
        let exact = format!("^{name}$");
        let [cold_exact, cold_plain, warm_exact, warm_plain, ctags, rg] = race(
            bench.runs,
            [
                &mut || definitions.time(&mut carve.cli(Format::Text)?, &exact),
                &mut || definitions.time(&mut carve.cli(Format::Text)?, name),
                &mut || definitions.time(&mut for_exact, &exact),
                &mut || definitions.time(&mut for_plain, name),
                &mut || definitions.check(&peers.ctags()?),
                &mut || check_grep(&peers.ripgrep(name)?, &definitions.mentions.in_text),
            ],
        )?;
        for (pattern, cold, warm) in [
            (exact.as_str(), cold_exact, warm_exact),
            (name, cold_plain, warm_plain),
        ] {
            let work = format!("`{pattern}`, cold CLI");
            cold_rows.push(Versus::new(work, cold, ("ctags -R", ctags)).goal(GOAL));
            let work = format!("`{pattern}`, warm MCP");
            warm_rows.push(Versus::new(work, warm, ("rg -w", rg)));
        }
    }
    Ok(cold_rows.into_iter().chain(warm_rows).collect())
}

pub struct Definitions<'a> {
    name: &'a str,
    mentions: Mentions<'a>,
}

impl<'a> Definitions<'a> {
    pub fn of(name: &'a str, corpus: &'a Corpus) -> Self {
        let mentions = Mentions::of(name, corpus);
        Self { name, mentions }
    }

    pub fn time(&self, client: &mut impl Client, pattern: &str) -> Result<Duration> {
        self.check(&client.call("search", json!({"pattern": pattern}))?)
    }

    /// Carve and ctags both print a hit on one line, with its path and its header.
    fn check(&self, answer: &Answer) -> Result<Duration> {
        answer.check(|text| {
            let lines = text.lines();
            let hits = lines.filter(|line| python::defined(line) == Some(self.name));
            let files = hits.filter_map(|it| it.split([':', '\t']).find(|it| it.ends_with(".py")));
            let expected = self.mentions.definitions.iter().map(|&(file, _)| file);
            ensure_same(files.collect(), expected.collect())
        })
    }
}
