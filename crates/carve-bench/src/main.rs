//! Times a Carve binary against its peers and prints Markdown tables. `scripts/bench` runs it.
//!
//! A wrong answer fails the run; a missed goal is only reported. To add a row, extend a file in
//! `jobs`, or write a new one and list it in `jobs::ALL`. It reads `/proc`, so it needs Linux.

mod carve;
mod corpus;
mod desktop;
mod jobs;
mod measure;
mod mentions;
mod packages;
mod peers;
mod process;
mod python;
mod report;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use carve::Carve;
use clap::{Parser, Subcommand};
use corpus::Corpus;
use peers::Peers;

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
    Editor {
        /// The unzipped wheel of Django 5.2. It is copied, never changed
        #[arg(long, value_name = "DIR")]
        corpus: PathBuf,
        /// The native ast-grep binary
        #[arg(long, value_name = "BIN")]
        ast_grep: PathBuf,
    },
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

/// What every job of the editor is given.
struct Bench {
    carve: Carve,
    peers: Peers,
    corpus: Corpus,
    runs: NonZeroUsize,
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

fn run(arguments: Arguments) -> Result {
    let (corpus, ast_grep) = match arguments.part {
        Part::Editor { corpus, ast_grep } => (Corpus::copy_of(&corpus)?, ast_grep),
        Part::Packages { ast_grep, folders } => {
            return packages::run(&arguments.carve, &ast_grep, &folders, arguments.runs);
        }
        Part::Desktop { peers } => return desktop::run(&arguments.carve, &peers, arguments.runs),
    };
    let bench = Bench {
        carve: Carve::new(&arguments.carve, corpus.root())?,
        peers: Peers::new(&ast_grep, corpus.root())?,
        corpus,
        runs: arguments.runs,
    };
    println!("{}", report::setting(&bench)?);
    for (title, job) in jobs::ALL {
        let table = job(&bench).map_err(|error| format!("{title}: {error}"))?;
        print!("\n## {title}\n\n{table}");
    }
    Ok(())
}
