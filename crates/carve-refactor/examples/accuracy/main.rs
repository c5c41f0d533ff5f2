//! Measures references, renames and moves on real code. See `docs/refactoring.md`.

mod agreement;
mod language_server;
mod sample;
mod trials;

use std::path::PathBuf;

use carve_workspace::{Setup, Workspace};
use clap::{Parser, ValueEnum};

use crate::sample::Kind;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
struct Arguments {
    measure: Measure,
    folder: PathBuf,
    /// Take definitions only from files whose path starts with this
    #[arg(long, default_value = "")]
    under: String,
    #[arg(long, value_delimiter = ',', default_value = "top,repeated,method")]
    kinds: Vec<Kind>,
    /// How many definitions of each kind
    #[arg(long, default_value_t = 20)]
    count: usize,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Rename the uncertain sites too, instead of counting the rename as refused
    #[arg(long)]
    include: bool,
    /// The language server, or the command that checks the project
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Measure {
    /// Compare references with a language server's
    References,
    /// Rename, run the command, and undo. This writes to the folder
    Renames,
    /// The same, moving a definition to another file
    Moves,
    /// The same, moving the definition's file to another folder
    FileMoves,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let workspace = Workspace::open(&Setup {
        path: Some(arguments.folder.clone()),
        ..Setup::default()
    })?;
    match arguments.measure {
        Measure::References => agreement::run(&workspace, &arguments),
        _ => trials::run(&workspace, &arguments),
    }
}
