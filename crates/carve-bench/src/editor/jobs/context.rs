//! How much of an agent's context Carve takes.

use serde::Deserialize;
use serde_json::json;

use super::outline::Outline;
use crate::Result;
use crate::carve::{Client, Format, Mcp};
use crate::editor::Bench;
use crate::measure::{ensure, ensure_same};
use crate::report::Figure;

pub fn run(bench: &Bench) -> Result<Vec<Figure>> {
    let mut mcp = bench.carve.mcp(Format::Text)?;
    let listing = mcp.request("tools/list", json!({}))?;
    let mut tools = listing["tools"].as_array().into_iter().flatten();
    let whole = tools.any(|tool| tool["name"] == "update") && listing["nextCursor"].is_null();
    ensure(whole, "the list of tools is incomplete")?;

    let outline = Outline::of_subject(bench)?;
    let answer = outline.ask(&mut mcp)?;
    outline.check(&answer)?;

    Ok(vec![
        Figure::size(
            "`tools/list` and instructions",
            listing.to_string().len() + mcp.instructions.len(),
            Some(12_000),
        ),
        Figure::size("Outline of query.py", answer.text().len(), Some(8_000)),
        Figure::size(
            "Most that `inspect` adds to the source of a QuerySet method",
            inspect_overhead(bench, &mut mcp)?,
            Some(250),
        ),
    ])
}

#[derive(Deserialize)]
struct Node {
    node_id: String,
    node_type: String,
    lines: [usize; 2],
    #[serde(default)]
    children: Vec<Node>,
}

fn inspect_overhead(bench: &Bench, mcp: &mut Mcp) -> Result<usize> {
    let (file, tongue) = (bench.subject.file, bench.subject.tongue);
    let lines: Vec<_> = bench.corpus.source(file)?.text.lines().collect();
    let source = |node: &Node| -> Result<String> {
        let [first, last] = node.lines;
        let span = lines.get(first.wrapping_sub(1)..last);
        Ok(span.ok_or("lines out of range")?.join("\n"))
    };
    let arguments = json!({"node_id": format!("{file}::QuerySet"), "depth": 1});
    let answer = bench.carve.cli(Format::Json)?.call("subtree", arguments)?;
    let class: Node = serde_json::from_str(answer.text())?;

    let (mut most, mut names) = (0, vec!["QuerySet".to_owned()]);
    let members = class.children.iter();
    for method in members.filter(|it| it.node_type == "function_definition") {
        let source = source(method)?;
        let answer = mcp.call("inspect", json!({"node_id": method.node_id}))?;
        answer.check(|text| ensure(text.contains(&source), "the source is not the file's"))?;
        most = most.max(answer.text().len() - source.len());
        names.extend(
            source
                .lines()
                .find_map(|it| tongue.defined(it))
                .map(Into::into),
        );
    }
    let names = names.iter().map(String::as_str).collect();
    ensure_same(names, tongue.outline(&source(&class)?))?;
    Ok(most)
}
