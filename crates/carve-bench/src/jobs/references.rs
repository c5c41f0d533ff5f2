//! Finding the uses of a class that much of the project imports.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use crate::carve::{Client, Format};
use crate::measure::{Answer, ensure_same, race};
use crate::mentions::{Mentions, Place, check_grep};
use crate::report::{Table, Versus};
use crate::{Bench, Result};

const FILE: &str = "django/core/exceptions.py";
pub const NAME: &str = "ImproperlyConfigured";

pub fn run(bench: &Bench) -> Result<Table> {
    let Bench { carve, peers, .. } = bench;
    let expected = Mentions::of(NAME, &bench.corpus);
    let mut mcp = carve.mcp(Format::Json)?;
    let by_name = ["run", "-l", "py", "-p", NAME];
    let [cold, warm, ast_grep, rg] = race(
        bench.runs,
        [
            &mut || check_json(&ask(&mut carve.cli(Format::Json)?)?, &expected.uses),
            &mut || check_json(&ask(&mut mcp)?, &expected.uses),
            &mut || check_grep(&peers.ast_grep(&by_name)?, &expected.in_code),
            &mut || check_grep(&peers.ripgrep(NAME)?, &expected.in_text),
        ],
    )?;
    let peers = [("ast-grep, by name", ast_grep), ("rg -w, as text", rg)];
    let ours = [("Cold CLI, JSON", cold), ("Warm MCP, JSON", warm)];
    let rows = ours.map(|(work, time)| peers.map(|peer| Versus::new(work, time, peer)));
    Ok(rows.into_iter().flatten().collect())
}

pub fn ask(client: &mut impl Client) -> Result<Answer> {
    let node_id = format!("{FILE}::{NAME}");
    client.call("find_references", json!({"node_id": node_id}))
}

#[derive(Deserialize)]
struct Reply {
    referenced_by: Vec<User>,
}

#[derive(Deserialize)]
struct User {
    file: String,
    sites: Vec<Site>,
}

#[derive(Deserialize)]
struct Site {
    line: usize,
}

fn check_json(answer: &Answer, expected: &[Place]) -> Result<Duration> {
    answer.check(|text| {
        let reply: Reply = serde_json::from_str(text)?;
        let users = reply.referenced_by.iter();
        let found = users.flat_map(|user| user.sites.iter().map(|it| (&*user.file, it.line)));
        ensure_same(found.collect(), expected.to_vec())
    })
}
