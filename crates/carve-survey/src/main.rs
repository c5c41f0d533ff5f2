//! Tries Carve's edits on real code. It changes no file in the folder that it is given.

mod dedent;
mod peers;
mod replay;
mod tally;
mod verdicts;
mod write_back;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use carve_syntax::Document;
use carve_workspace::{Setup, Task, Workspace, WorkspacePath};
use clap::{Parser, Subcommand};
use peers::Peers;
use tally::Tally;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    survey: Survey,
    /// How many failures to show for each check and language
    #[arg(long, global = true, default_value_t = 2)]
    show: usize,
}

#[derive(Subcommand)]
enum Survey {
    /// Write each node back in several ways, and expect the same bytes
    WriteBack {
        folder: PathBuf,
        /// Try every definition, and one in this many other nodes
        #[arg(long, default_value_t = 10)]
        sample: usize,
        /// Also insert a copy of each sampled node beside it and delete the copy, and make a
        /// harmless and a harmful change to each sampled definition
        #[arg(long)]
        copies: bool,
    },
    /// Expect every function and type that `ctags` or `ast-grep outline` finds
    Peers { folder: PathBuf },
    /// Update each function of one release with its text in the next, and expect that text
    Replay { old: PathBuf, new: PathBuf },
}

fn main() -> Result<ExitCode> {
    let Arguments { survey, show } = Arguments::parse();
    let tally = Tally::default();
    match survey {
        Survey::WriteBack {
            folder,
            sample,
            copies,
        } => {
            for_each_document(&folder, |_, document| {
                write_back::survey(document, sample.max(1), copies, &tally)
            })?;
        }
        Survey::Peers { folder } => {
            let peers = Peers::ask(&folder)?;
            for_each_document(&folder, |_, document| peers.survey(document, &tally))?;
        }
        Survey::Replay { old, new } => {
            let (later, task) = (open(&new)?, Task::default());
            for_each_document(&old, |path, earlier| {
                if let Ok(later) = later.view(&task).and_then(|view| view.document(path)) {
                    replay::survey(earlier, &later, &tally);
                }
            })?;
        }
    }
    Ok(if tally.report(show) {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

fn open(folder: &Path) -> carve_workspace::Result<Workspace> {
    Workspace::open(&Setup {
        path: Some(folder.to_owned()),
        ..Setup::default()
    })
}

fn for_each_document(
    folder: &Path,
    visit: impl Fn(&WorkspacePath, &Arc<Document>) + Sync,
) -> carve_workspace::Result<()> {
    let (workspace, task) = (open(folder)?, Task::default());
    let view = workspace.view(&task)?;
    let entries = view.entries_of(&view.root())?;
    view.scan(
        entries
            .iter()
            .filter(|entry| view.workspace.language(&entry.path).has_nodes()),
        |_, _| true,
        visit,
    )?;
    view.skipped()
        .iter()
        .for_each(|it| println!("skipped {}: {}", it.path, it.reason));
    Ok(())
}
