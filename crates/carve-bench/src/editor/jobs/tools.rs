//! Every tool through every interface. One round calls each once, and leaves the files as they were.

use std::collections::HashMap;
use std::fs;
use std::time::Duration;

use serde_json::{Value, json};

use super::pattern;
use crate::Result;
use crate::carve::{Client, Format, Interface};
use crate::editor::Bench;
use crate::editor::mentions::Mentions;
use crate::measure::{ensure, median};
use crate::report::Figure;

const NOT_ON_MCP: [&str; 3] = ["validate", "status", "guide"];

/// How a step's answer is checked.
enum Then {
    Says(String),
    /// A file, a text, and whether the one holds the other.
    File(String, String, bool),
}

type Step = (&'static str, Value, Then);

pub fn run(bench: &Bench) -> Result<Vec<Figure>> {
    let (carve, steps) = (&bench.carve, steps(bench)?);
    let mut mcp = carve.mcp(Format::Text)?;
    let listing = mcp.request("tools/list", json!({}))?;
    for tool in listing["tools"].as_array().into_iter().flatten() {
        let is_timed = steps.iter().any(|(name, ..)| tool["name"] == *name);
        ensure(is_timed, format!("{} has no step", tool["name"]))?;
    }
    let mut clients: [(Box<dyn Client>, Interface); _] = [
        (Box::new(carve.cold(Interface::Cli)?), Interface::Cli),
        (Box::new(carve.cold(Interface::Mcp)?), Interface::Mcp),
        (Box::new(carve.cold(Interface::Http)?), Interface::Http),
        (Box::new(mcp), Interface::Mcp),
        (Box::new(carve.http()?), Interface::Http),
    ];
    const FIRST_WARM: usize = 3;
    for (client, interface) in &mut clients[FIRST_WARM..] {
        round(bench, &steps, &mut **client, *interface)?;
    }
    let mut times = HashMap::<_, Vec<_>>::new();
    for _ in 0..bench.few_runs().get() {
        for (column, (client, interface)) in clients.iter_mut().enumerate() {
            for (tool, time) in round(bench, &steps, &mut **client, *interface)? {
                times.entry((tool, column)).or_default().push(time);
            }
        }
    }
    Ok(Vec::from_iter(steps.iter().map(|&(tool, ..)| {
        let cells = Vec::from_iter((0..clients.len()).map(|column| {
            let time = times
                .get_mut(&(tool, column))
                .map(|it| median(it).as_secs_f64() * 1e3);
            time.map_or("–".into(), |ms| {
                format!("{ms:.*}", usize::from(ms < 9.95))
            })
        }));
        let (cold, warm) = cells.split_at(FIRST_WARM);
        Figure::text(
            format!("`{tool}`"),
            format!("{}, {}", cold.join("/"), warm.join("/")),
        )
    })))
}

fn round(
    bench: &Bench,
    steps: &[Step],
    client: &mut dyn Client,
    interface: Interface,
) -> Result<Vec<(&'static str, Duration)>> {
    let read = |file: &str| fs::read_to_string(bench.corpus.root().join(file));
    let mut times = Vec::new();
    for (tool, arguments, then) in steps {
        if interface == Interface::Mcp && NOT_ON_MCP.contains(tool) {
            continue;
        }
        let time = client
            .call(tool, arguments.clone())?
            .check(|answer| match then {
                Then::Says(text) => ensure(answer.contains(text), format!("{text} is missing")),
                Then::File(file, text, holds) => ensure(
                    read(file)?.contains(text) == *holds,
                    format!("{file} is not as expected"),
                ),
            })?;
        times.push((*tool, time));
    }
    let file = bench.subject.file;
    let restored = client.call("undo", json!({"to": "start"}))?;
    restored.check(|_| {
        ensure(
            read(file)? == bench.corpus.source(file)?.text,
            "it is not restored",
        )
    })?;
    Ok(times)
}

fn steps(bench: &Bench) -> Result<Vec<Step>> {
    let (subject, tongue) = (bench.subject, bench.subject.tongue);
    let (file, function, [old, new]) = (subject.file, subject.function_id(), subject.edit);
    let text = &bench.corpus.source(file)?.text;
    let line = 1 + text.split(old).next().unwrap_or(text).matches('\n').count();
    let first_use = Mentions::of(subject.used.1, &bench.corpus)
        .uses
        .into_iter()
        .min();
    let first_match = pattern::expected(bench)?.into_iter().min();
    let home = Mentions::of(subject.rare, &bench.corpus).definitions.pop();
    let (((user, _), (matched, _)), (home, _)) =
        (first_use.zip(first_match).zip(home)).ok_or("the corpus has nothing to find")?;
    let (added, renamed) = (format!("{file}::bench_added"), format!("{}2", subject.rare));
    let top_level = subject.function.split("::").next().unwrap_or_default();
    let before = format!("before:{file}::{top_level}");
    let update = |old, new| json!({"node_id": function, "old_text": old, "snippet": new});
    let insert = json!({"parent_id": file, "snippet": tongue.sample});
    let batch = json!([{"tool": "update", "kwargs": update(new, old)}, {"tool": "insert", "kwargs": insert}]);
    let says = |text: &str| Then::Says(text.to_owned());
    let holds = |file: &str, text: &str, holds| Then::File(file.into(), text.into(), holds);

    #[rustfmt::skip]
    let steps = vec![
        ("subtree", json!({"node_id": file}), says(top_level)),
        ("inspect", json!({"node_id": function}), says(old)),
        ("ancestors", json!({"node_id": format!("{file}:{line}")}), says(&function)),
        ("search", json!({"pattern": format!("^{}$", subject.rare)}), says(home)),
        ("find_references", json!({"node_id": subject.used_id()}), says(user)),
        ("error_locate", json!({"traceback": format!("{file}:{line}:1: error")}), says(&function)),
        ("ts_query", json!({"pattern": "(return_statement) @it", "scope": function}), says("return")),
        ("rewrite", json!({"pattern": subject.pattern, "language": tongue.name}), says(&matched)),
        ("checkpoint", json!({"name": "start"}), says("start")),
        ("update", update(old, new), holds(file, new, true)),
        ("insert", insert, holds(file, tongue.sample, true)),
        ("move", json!({"node_id": added, "dest_parent_id": file, "position": before}), holds(file, &format!("{}\n\n", tongue.sample), true)),
        ("delete", json!({"node_id": added}), holds(file, "bench_added", false)),
        ("batch", json!({"operations": batch}), holds(file, tongue.sample, true)),
        ("rename", json!({"node_id": format!("{home}::{}", subject.rare), "new_name": renamed, "possible": "skip"}), holds(home, &renamed, true)),
        ("undo", json!({}), holds(home, &renamed, false)),
        ("redo", json!({}), holds(home, &renamed, true)),
        ("history", json!({}), says("rename")),
        ("project_import", json!({"path": file}), says(file)),
        ("project_serialize", json!({}), says("file")),
        ("validate", json!({"snippet": tongue.sample, "language": tongue.name}), says("alid")),
        ("status", json!({}), says("node")),
        ("guide", json!({}), says("subtree")),
    ];
    Ok(steps)
}
