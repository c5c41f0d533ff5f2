//! The outline of one large file, which is often an agent's first call.

use std::time::Duration;

use serde_json::json;

use super::QUERY;
use crate::carve::{Client, Format};
use crate::measure::{Answer, ensure, race};
use crate::report::{Table, Versus};
use crate::{Bench, Result, python};

const GOAL: f64 = 2.5;

pub fn run(bench: &Bench) -> Result<Table> {
    let Bench { carve, peers, .. } = bench;
    let outline = Outline::of_query(bench)?;
    let (mut mcp, mut http) = (carve.mcp(Format::Text)?, carve.http()?);
    let [cli, cold_mcp, cold_http, warm_mcp, warm_http, ast_grep] = race(
        bench.runs,
        [
            &mut || outline.time(&mut carve.cli(Format::Text)?),
            &mut || outline.time(&mut carve.mcp(Format::Text)?),
            &mut || outline.time(&mut carve.http()?),
            &mut || outline.time(&mut mcp),
            &mut || outline.time(&mut http),
            &mut || outline.check(&peers.ast_grep(&["outline", QUERY])?),
        ],
    )?;
    let peer = ("ast-grep outline", ast_grep);
    Ok(Table::from_iter([
        Versus::new("Start and outline, CLI", cli, peer).goal(GOAL),
        Versus::new("Start and outline, MCP", cold_mcp, peer).goal(GOAL),
        Versus::new("Start and outline, HTTP", cold_http, peer).goal(GOAL),
        Versus::new("Warm, MCP", warm_mcp, peer),
        Versus::new("Warm, HTTP", warm_http, peer),
    ]))
}

pub struct Outline<'a> {
    path: &'a str,
    names: Vec<&'a str>,
}

impl<'a> Outline<'a> {
    pub fn of(path: &'a str, text: &'a str) -> Self {
        let mut names = python::outline(text);
        // ast-grep lists a getter and its setter once.
        names.dedup();
        Self { path, names }
    }

    pub fn of_query(bench: &'a Bench) -> Result<Self> {
        Ok(Self::of(QUERY, &bench.corpus.source(QUERY)?.text))
    }

    pub fn ask(&self, client: &mut impl Client) -> Result<Answer> {
        client.call("subtree", json!({"node_id": self.path}))
    }

    pub fn time(&self, client: &mut impl Client) -> Result<Duration> {
        self.check(&self.ask(client)?)
    }

    /// Every definition must be named, in order, whatever the format.
    pub fn check(&self, answer: &Answer) -> Result<Duration> {
        answer.check(|text| {
            let mut words = python::words(text);
            self.names.iter().try_for_each(|name| {
                let listed = words.any(|word| word == *name);
                ensure(listed, format!("{name} is missing or out of order"))
            })
        })
    }
}
