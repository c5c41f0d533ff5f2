//! The same work at two sizes, a factor of ten apart, to show any cost that is worse than linear.

use std::cell::RefCell;
use std::time::Duration;

use serde_json::{Value, json};

use super::edit::Edit;
use super::outline::Outline;
use crate::Result;
use crate::carve::{Client, Format};
use crate::editor::Bench;
use crate::measure::race;
use crate::report::Figure;

/// Counts of functions, at 100 bytes each.
const FILE_SIZES: [usize; 2] = [1_000, 10_000];
const BATCH_SIZES: [usize; 2] = [100, 1_000];

pub fn run(bench: &Bench) -> Result<Vec<Figure>> {
    let cli = || bench.carve.cli(Format::Text);
    let mcp = || bench.carve.mcp(Format::Text);
    Ok(vec![
        Figure::growth("Outline 100 KB and 1 MB, cold CLI, JSON", outlines(bench)?),
        Figure::growth("One edit in 100 KB and 1 MB, CLI", edits(bench, cli()?)?),
        Figure::growth(
            "One edit in 100 KB and 1 MB, warm MCP",
            edits(bench, mcp()?)?,
        ),
        Figure::growth(
            "Batch of 100 and 1,000 updates in 100 KB, cold MCP",
            batches(bench, updates)?,
        ),
        Figure::growth(
            "Batch of 100 and 1,000 inserts at one spot in 100 KB, cold MCP",
            batches(bench, inserts)?,
        ),
    ])
}

/// Races the small case, 0, against the large one, 1.
fn both(bench: &Bench, time: impl FnMut(usize) -> Result<Duration>) -> Result<[Duration; 2]> {
    let time = RefCell::new(time);
    let case = |size| time.borrow_mut()(size);
    race(bench.runs, [&mut || case(0), &mut || case(1)])
}

fn outlines(bench: &Bench) -> Result<[Duration; 2]> {
    let texts = FILE_SIZES.map(|count| module(&functions(count)));
    let files = [bench.corpus.add(&texts[0])?, bench.corpus.add(&texts[1])?];
    both(bench, |size| {
        let outline = Outline::of(bench, &files[size].path, &texts[size]);
        outline.time(&mut bench.carve.cli(Format::Json)?)
    })
}

fn edits(bench: &Bench, mut client: impl Client) -> Result<[Duration; 2]> {
    let [small, large] = FILE_SIZES.map(|count| {
        let (text, middle) = (module(&functions(count)), count / 2);
        let (old, new) = (format!("+ {middle} * total"), format!("- {middle} * total"));
        Edit::new(&bench.corpus, &text, &name(middle), &old, &new)
    });
    let mut edits = [small?, large?];
    both(bench, |size| edits[size].time(&mut client))
}

struct Batch {
    operations: Vec<Value>,
    expected: String,
}

/// Plans that many operations on the file at a path, which holds these functions.
type Plan = fn(&str, usize, Vec<String>) -> Batch;

fn batches(bench: &Bench, plan: Plan) -> Result<[Duration; 2]> {
    both(bench, |size| {
        let functions = functions(FILE_SIZES[0]);
        let file = bench.corpus.add(&module(&functions))?;
        let batch = plan(&file.path, BATCH_SIZES[size], functions);
        let mut mcp = bench.carve.mcp(Format::Text)?;
        let answer = mcp.call("batch", json!({"operations": batch.operations}))?;
        answer.check(|_| file.ensure_holds(&batch.expected))
    })
}

fn updates(path: &str, count: usize, mut functions: Vec<String>) -> Batch {
    let step = functions.len() / count;
    let operations = (0..count).map(|it| it * step).map(|at| {
        functions[at] = functions[at].replace('+', "-");
        let node_id = format!("{path}::{}", name(at));
        json!({"tool": "update", "kwargs": {"node_id": node_id, "snippet": functions[at]}})
    });
    Batch {
        operations: operations.collect(),
        expected: module(&functions),
    }
}

fn inserts(path: &str, count: usize, mut functions: Vec<String>) -> Batch {
    let (first, middle) = (functions.len(), functions.len() / 2);
    let position = format!("before:{path}::{}", name(middle));
    let operations = (0..count).map(|at| {
        let snippet = function(first + at);
        let kwargs = json!({"parent_id": path, "position": position, "snippet": snippet});
        functions.insert(middle + at, snippet);
        json!({"tool": "insert", "kwargs": kwargs})
    });
    Batch {
        operations: operations.collect(),
        expected: module(&functions),
    }
}

fn name(number: usize) -> String {
    format!("function_{number:05}")
}

fn function(number: usize) -> String {
    let name = name(number);
    format!(
        "def {name}(items):\n    total = sum(it.price for it in items)\n    return 1 + {number} * total\n"
    )
}

fn functions(count: usize) -> Vec<String> {
    (0..count).map(function).collect()
}

fn module(functions: &[String]) -> String {
    functions.join("\n\n")
}
