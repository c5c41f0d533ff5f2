//! Carve beside the two MCP servers that it replaces, on Django: each starts, and does four tasks.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::corpus::Corpus;
use super::mentions::Mentions;
use super::serena::Serena;
use super::subject::DJANGO;
use crate::carve::{Carve, Client, Format, Mcp};
use crate::measure::{ensure, median};
use crate::report::{self, Figure, Grid};
use crate::{Result, process};

/// A task is not repeated once it has taken this long.
const PATIENCE: Duration = Duration::from_secs(20);
const TASKS: [&str; 4] = [
    "Start and outline one file",
    "Find a definition",
    "References",
    "Replace a method",
];

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder that holds `django`
    #[arg(long, value_name = "DIR")]
    corpora: PathBuf,
    #[command(flatten)]
    serena: Serena,
    #[arg(long, value_name = "BIN")]
    python_carve: PathBuf,
}

/// A server's call for each of [`TASKS`], given the method's new text.
type Calls<'a> = &'a dyn Fn(&str) -> [(&'static str, Value); 4];

pub fn run(carve: &Path, arguments: &Arguments, runs: NonZeroUsize) -> Result {
    let copy = || Corpus::copy_of(&arguments.corpora.join(DJANGO.name), DJANGO.tongue);
    let (mut grid, home) = (Grid::default(), TempDir::new()?);

    let corpus = copy()?;
    let server = Carve::new(carve, corpus.root())?.mcp(Format::Text)?;
    let figures = measure(server, &corpus, &|text| carve_calls("", text), runs)?;
    grid.add("MCP servers", "Carve", figures);

    let corpus = copy()?;
    let server = arguments.serena.start(corpus.root(), home.path())?;
    let figures = measure(server, &corpus, &serena_calls, runs)?;
    grid.add("MCP servers", "Serena", figures);

    let corpus = copy()?;
    let mut command = Command::new(process::locate(&arguments.python_carve)?);
    command
        .args(["serve", "--mcp", "--path"])
        .arg(corpus.root());
    command.current_dir(home.path()).stderr(Stdio::null());
    let lead = format!(
        "{}/",
        corpus.root().file_name().unwrap_or_default().display()
    );
    let figures = measure(
        Mcp::spawn(command)?,
        &corpus,
        &|text| carve_calls(&lead, text),
        runs,
    )?;
    grid.add("MCP servers", "Carve in Python", figures);

    print!("{}\n{grid}", report::machine()?);
    Ok(())
}

fn measure(
    mut server: Mcp,
    corpus: &Corpus,
    calls: Calls,
    runs: NonZeroUsize,
) -> Result<Vec<Figure>> {
    let first_use = Mentions::of(DJANGO.used.1, corpus).uses.into_iter().min();
    let (user, _) = first_use.ok_or("the corpus has no references")?;
    let mut figures = Vec::new();
    for (task, name) in TASKS.into_iter().enumerate() {
        let (mut times, mut bytes) = (Vec::new(), 0);
        while times.len() <= runs.get() && times.iter().skip(1).sum::<Duration>() < PATIENCE {
            let mark = format!("return 4{}42", times.len());
            let (tool, arguments) =
                calls(&format!("def count(self):\n        {mark}"))[task].clone();
            let answer = server.call(tool, arguments)?;
            bytes = answer.text().len();
            times.push(answer.check(|text| {
                let is_right = match task {
                    0 => text.contains("bulk_update"),
                    1 => text.contains("django/utils/text.py"),
                    2 => text.contains(user),
                    _ => fs::read_to_string(corpus.root().join(DJANGO.file))?.contains(&mark),
                };
                ensure(is_right, "it is not as expected")
            })?);
        }
        figures.push(Figure::time(name, times[0]));
        figures.push(Figure::time(
            format!("{name}: again"),
            median(&mut times[1..]),
        ));
        figures.push(Figure::size(&format!("{name}: reply"), bytes, None));
    }
    let listing = server.request("tools/list", json!({}))?.to_string();
    figures.push(Figure::size("List of tools", listing.len(), None));
    let peak = server.server.memory("VmHWM")?;
    figures.push(Figure::size(
        "Peak memory, without any language server",
        peak,
        None,
    ));
    Ok(figures)
}

/// The first Carve leads each ID with the folder's name.
fn carve_calls(lead: &str, method: &str) -> [(&'static str, Value); 4] {
    let id = |id: &str| format!("{lead}{id}");
    [
        (
            "subtree",
            json!({"node_id": id(DJANGO.file), "depth": if lead.is_empty() { 2 } else { 3 }}),
        ),
        ("search", json!({"pattern": format!("^{}$", DJANGO.rare)})),
        ("find_references", json!({"node_id": id(&DJANGO.used_id())})),
        (
            "update",
            json!({"node_id": id(&DJANGO.function_id()), "snippet": method}),
        ),
    ]
}

fn serena_calls(method: &str) -> [(&'static str, Value); 4] {
    let (file, function) = (DJANGO.file, DJANGO.function.replace("::", "/"));
    let (home, used) = DJANGO.used;
    [
        (
            "get_symbols_overview",
            json!({"relative_path": file, "depth": 1}),
        ),
        ("find_symbol", json!({"name_path_pattern": DJANGO.rare})),
        (
            "find_referencing_symbols",
            json!({"name_path": used, "relative_path": home}),
        ),
        (
            "replace_symbol_body",
            json!({"name_path": function, "relative_path": file, "body": method}),
        ),
    ]
}
