//! One small edit of a method. Carve also checks the syntax; ast-grep does not.

use std::mem;
use std::time::Duration;

use serde_json::json;

use crate::Result;
use crate::carve::{Client, Format};
use crate::editor::Bench;
use crate::editor::corpus::{Corpus, ExtraFile};
use crate::editor::peers::Peers;
use crate::measure::{Answer, ensure, race};
use crate::report::Figure;

const GOAL: f64 = 3.0;

pub fn run(bench: &Bench) -> Result<Vec<Figure>> {
    let Bench { carve, peers, .. } = bench;
    let mut cli = carve.cli(Format::Text)?;
    let (mut mcp, mut http) = (carve.mcp(Format::Text)?, carve.http()?);
    let edit = || Edit::of_subject(bench);
    let (mut for_cli, mut for_mcp) = (edit()?, edit()?);
    let (mut for_http, mut for_peer) = (edit()?, edit()?);
    let [cli, mcp, http, ast_grep] = race(
        bench.runs,
        [
            &mut || for_cli.time(&mut cli),
            &mut || for_mcp.time(&mut mcp),
            &mut || for_http.time(&mut http),
            &mut || for_peer.time_ast_grep(peers),
        ],
    )?;
    let peer = ("ast-grep -U", ast_grep);
    Ok(vec![
        Figure::versus("A checked, durable edit, cold CLI", cli, peer),
        Figure::versus("A checked, durable edit, warm MCP", mcp, peer).goal(GOAL),
        Figure::versus("A checked, durable edit, warm HTTP", http, peer).goal(GOAL),
    ])
}

/// An edit that goes there and back by turns. It has a copy of the file to itself, or a warm server
/// would keep finding it changed by the other contenders.
pub struct Edit {
    file: ExtraFile,
    text: String,
    node: String,
    old: String,
    new: String,
}

impl Edit {
    pub fn new(corpus: &Corpus, text: &str, node: &str, old: &str, new: &str) -> Result<Self> {
        let unique = text.matches(old).count() == 1 && !text.contains(new);
        ensure(unique, format!("{old} or {new} is not unique"))?;
        Ok(Self {
            file: corpus.add(text)?,
            text: text.into(),
            node: node.into(),
            old: old.into(),
            new: new.into(),
        })
    }

    pub fn of_subject(
        Bench {
            corpus, subject, ..
        }: &Bench,
    ) -> Result<Self> {
        let (text, [old, new]) = (&corpus.source(subject.file)?.text, subject.edit);
        Self::new(corpus, text, subject.function, old, new)
    }

    pub fn time(&mut self, client: &mut impl Client) -> Result<Duration> {
        let node_id = format!("{}::{}", self.file.path, self.node);
        let arguments = json!({"node_id": node_id, "old_text": self.old, "snippet": self.new});
        self.check(&client.call("update", arguments)?)
    }

    fn time_ast_grep(&mut self, peers: &Peers) -> Result<Duration> {
        let (old, new, path) = (&self.old, &self.new, &self.file.path);
        self.check(&peers.search(old, &["-r", new, "-U", path])?)
    }

    fn check(&mut self, answer: &Answer) -> Result<Duration> {
        self.text = self.text.replace(&self.old, &self.new);
        mem::swap(&mut self.old, &mut self.new);
        answer.check(|_| self.file.ensure_holds(&self.text))
    }
}
