//! Finding the uses of a definition that much of the project imports.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use crate::Result;
use crate::carve::{Client, Format};
use crate::editor::Bench;
use crate::editor::mentions::{Mentions, Place, check_grep, grepped};
use crate::measure::{Answer, ensure, ensure_same, race};
use crate::report::Figure;

pub fn run(bench: &Bench) -> Result<Vec<Figure>> {
    let Bench { carve, peers, .. } = bench;
    let (_, name) = bench.subject.used;
    let expected = Mentions::of(name, &bench.corpus);
    let mut mcp = carve.mcp(Format::Json)?;
    let [cold, warm, ast_grep, rg] = race(
        bench.runs,
        [
            &mut || check_json(&ask(bench, &mut carve.cli(Format::Json)?)?, &expected.uses),
            &mut || check_json(&ask(bench, &mut mcp)?, &expected.uses),
            &mut || check_by_name(&peers.search(name, &[])?, &expected.in_code),
            &mut || check_grep(&peers.ripgrep(name)?, &expected.in_text),
        ],
    )?;
    let goal = bench.subject.references_goal;
    Ok(vec![
        Figure::versus("References, cold CLI", cold, ("ast-grep", ast_grep)).goal(goal),
        Figure::versus("References, warm MCP", warm, ("ripgrep", rg)).goal(2.0),
    ])
}

pub fn ask(bench: &Bench, client: &mut impl Client) -> Result<Answer> {
    client.call(
        "find_references",
        json!({"node_id": bench.subject.used_id()}),
    )
}

/// ast-grep's pattern matches one kind of identifier, and a member's name is often another.
fn check_by_name(answer: &Answer, in_code: &[Place]) -> Result<Duration> {
    answer.check(|text| {
        let found = Vec::from_iter(grepped(text));
        let is_right = !found.is_empty() && found.iter().all(|it| in_code.contains(it));
        ensure(is_right, "not all are places where the name stands")
    })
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
