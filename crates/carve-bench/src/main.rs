//! Times a Carve binary against its peers and prints Markdown tables. `scripts/bench` runs it.
//!
//! A wrong answer fails the run; a missed goal is only reported. To add a row, extend a file in
//! `editor/jobs`, or write a new one and list it in `jobs::ALL`. It reads `/proc`, so it needs Linux.

mod carve;
mod desktop;
mod editor;
mod measure;
mod process;
mod report;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Time Carve against its peers
#[derive(Parser)]
struct Arguments {
    /// A release build of Carve
    #[arg(long, value_name = "BIN")]
    carve: PathBuf,
    /// Timed runs for each figure
    #[arg(long, value_name = "N", default_value = "15", global = true)]
    runs: NonZeroUsize,
    #[command(subcommand)]
    part: Part,
}

#[derive(Subcommand)]
enum Part {
    /// The editor, against ast-grep, ctags and ripgrep. The last two must be on PATH
    Editor(editor::Arguments),
    /// Four tasks on Django, against Serena and the Python Carve
    Servers(editor::servers::Arguments),
    /// What a model writes and reads for ten tasks on Django, with Carve and without
    Bytes(editor::bytes::Arguments),
    /// A cold outline of each folder, against ast-grep's
    Packages {
        /// The native ast-grep binary
        #[arg(long, value_name = "BIN")]
        ast_grep: PathBuf,
        folders: Vec<PathBuf>,
    },
    /// The desktop tools, against cua-driver, xa11y and pyatspi
    Desktop {
        /// A virtual environment that has all three
        #[arg(long, value_name = "DIR")]
        peers: PathBuf,
    },
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(Arguments { carve, runs, part }: Arguments) -> Result {
    match part {
        Part::Editor(arguments) => editor::run(&carve, &arguments, runs),
        Part::Servers(arguments) => editor::servers::run(&carve, &arguments, runs),
        Part::Bytes(arguments) => editor::bytes::run(&carve, &arguments),
        Part::Packages { ast_grep, folders } => {
            editor::packages::run(&carve, &ast_grep, &folders, runs)
        }
        Part::Desktop { peers } => desktop::run(&carve, &peers, runs),
    }
}
