//! Finding a definition by name in the whole project.

use std::time::Duration;

use serde_json::json;

use crate::Result;
use crate::carve::{Client, Format};
use crate::editor::Bench;
use crate::editor::mentions::{Mentions, check_grep};
use crate::measure::{Answer, ensure, race};
use crate::report::Figure;

pub fn run(bench: &Bench) -> Result<Vec<Figure>> {
    let Bench {
        carve,
        peers,
        subject,
        ..
    } = bench;
    // Carve parses only the files that may define a match, so the name matters.
    let cases = [
        ("a rare name", subject.rare, format!("^{}$", subject.rare)),
        (
            "a common name",
            subject.common,
            format!("^{}$", subject.common),
        ),
        (
            "all that hold the common name",
            subject.common,
            subject.common.to_owned(),
        ),
    ];
    let mut rows = [const { Vec::new() }; 3];
    for (what, name, pattern) in cases {
        let definitions = Definitions::of(name, bench);
        let (mut cli, mut mcp) = (carve.cli(Format::Text)?, carve.mcp(Format::Text)?);
        let [cold, again, warm, ctags, rg] = race(
            bench.runs,
            [
                &mut || definitions.time(&mut carve.cli(Format::Text)?, &pattern),
                &mut || definitions.time(&mut cli, &pattern),
                &mut || definitions.time(&mut mcp, &pattern),
                &mut || definitions.check_ctags(&peers.ctags()?),
                &mut || check_grep(&peers.ripgrep(name)?, &definitions.mentions.in_text),
            ],
        )?;
        let find = |how| format!("Find {what}, {how}");
        rows[0].push(Figure::versus(find("cold CLI"), cold, ("ctags", ctags)).goal(2.0));
        rows[1].push(Figure::versus(
            find("second CLI run"),
            again,
            ("ctags", ctags),
        ));
        rows[2].push(Figure::versus(find("warm MCP"), warm, ("ripgrep", rg)).goal(10.0));
    }
    Ok(rows.into_iter().flatten().collect())
}

pub struct Definitions<'a> {
    name: &'a str,
    mentions: Mentions<'a>,
}

impl<'a> Definitions<'a> {
    pub fn of(name: &'a str, bench: &'a Bench) -> Self {
        let mentions = Mentions::of(name, &bench.corpus);
        Self { name, mentions }
    }

    pub fn time(&self, client: &mut impl Client, pattern: &str) -> Result<Duration> {
        client
            .call("search", json!({"pattern": pattern}))?
            .check(|text| {
                let missing = self.missing(text, |file| format!("{file}::"));
                let is_whole = missing.is_empty() && !self.mentions.definitions.is_empty();
                ensure(is_whole, format!("those in {missing:?} are missing"))
            })
    }

    /// Its reader of TypeScript loses its way in some files, so it need not find them all.
    fn check_ctags(&self, answer: &Answer) -> Result<Duration> {
        answer.check(|text| {
            let missing = self.missing(text, |file| format!("{}\t{file}\t", self.name));
            ensure(
                missing.len() < self.mentions.definitions.len(),
                "all are missing",
            )
        })
    }

    /// The files whose definition has no line with its name and with the `start` for that file.
    fn missing(&self, text: &str, start: impl Fn(&str) -> String) -> Vec<&str> {
        let named = Vec::from_iter(text.lines().filter(|it| it.contains(self.name)));
        let files = self.mentions.definitions.iter().map(|&(file, _)| file);
        Vec::from_iter(files.filter(|file| !named.iter().any(|it| it.starts_with(&start(file)))))
    }
}
