//! The outline of one large file, which is often an agent's first call.

use std::collections::HashSet;
use std::time::Duration;

use serde_json::json;

use crate::Result;
use crate::carve::{Client, Format};
use crate::editor::{Bench, lines};
use crate::measure::{Answer, ensure, race};
use crate::report::Figure;

const GOAL: f64 = 2.5;

pub fn run(bench: &Bench) -> Result<Vec<Figure>> {
    let Bench { carve, peers, .. } = bench;
    let outline = Outline::of_subject(bench)?;
    let mut mcp = carve.mcp(Format::Text)?;
    let [cli, cold_mcp, cold_http, warm_mcp, ast_grep] = race(
        bench.runs,
        [
            &mut || outline.time(&mut carve.cli(Format::Text)?),
            &mut || outline.time(&mut carve.mcp(Format::Text)?),
            &mut || outline.time(&mut carve.http()?),
            &mut || outline.time(&mut mcp),
            &mut || outline.check(&peers.ast_grep(&["outline", bench.subject.file])?),
        ],
    )?;
    let peer = ("ast-grep", ast_grep);
    Ok(vec![
        Figure::versus("Start and outline one file, CLI", cli, peer).goal(GOAL),
        Figure::versus("Start and outline one file, MCP", cold_mcp, peer).goal(GOAL),
        Figure::versus("Start and outline one file, HTTP", cold_http, peer).goal(GOAL),
        Figure::versus("Outline it again, warm MCP", warm_mcp, peer),
    ])
}

pub struct Outline<'a> {
    path: &'a str,
    names: Vec<&'a str>,
}

impl<'a> Outline<'a> {
    pub fn of(bench: &Bench, path: &'a str, text: &'a str) -> Self {
        let names = bench.subject.tongue.outline(text);
        Self { path, names }
    }

    pub fn of_subject(bench: &'a Bench) -> Result<Self> {
        let file = bench.subject.file;
        Ok(Self::of(bench, file, &bench.corpus.source(file)?.text))
    }

    pub fn ask(&self, client: &mut impl Client) -> Result<Answer> {
        client.call("subtree", json!({"node_id": self.path}))
    }

    pub fn time(&self, client: &mut impl Client) -> Result<Duration> {
        self.check(&self.ask(client)?)
    }

    /// Every definition must be named, whatever the format.
    pub fn check(&self, answer: &Answer) -> Result<Duration> {
        answer.check(|text| {
            let words = HashSet::<_>::from_iter(lines::words(text));
            ensure(!self.names.is_empty(), "the file has nothing to list")?;
            (self.names.iter())
                .try_for_each(|it| ensure(words.contains(it), format!("{it} is missing")))
        })
    }
}
