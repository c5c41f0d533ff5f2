//! The editor's tools beside ast-grep, ctags and ripgrep, on five projects.

pub mod bytes;
mod corpus;
mod jobs;
mod lines;
mod mentions;
pub mod packages;
mod peers;
mod serena;
pub mod servers;
mod subject;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use self::corpus::Corpus;
use self::peers::Peers;
use self::subject::Subject;
use crate::carve::Carve;
use crate::report::{self, Grid};
use crate::{Result, process};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder that holds the projects. They are copied, never changed
    #[arg(long, value_name = "DIR")]
    corpora: PathBuf,
    /// The native ast-grep binary
    #[arg(long, value_name = "BIN")]
    ast_grep: PathBuf,
    /// Only these projects
    #[arg(long, value_name = "NAME", value_parser = subject::ALL.each_ref().map(|it| it.name))]
    project: Vec<String>,
    /// Only these jobs
    #[arg(long, value_name = "NAME", value_parser = jobs::ALL.map(|it| it.name))]
    job: Vec<String>,
    /// Where to draw the speed-ups that have a goal
    #[arg(long, value_name = "SVG")]
    chart: Option<PathBuf>,
}

/// What every job is given.
struct Bench {
    subject: &'static Subject,
    carve: Carve,
    peers: Peers,
    corpus: Corpus,
    runs: NonZeroUsize,
}

impl Bench {
    /// For work that takes seconds.
    fn few_runs(&self) -> NonZeroUsize {
        self.runs
            .div_ceil(NonZeroUsize::new(5).expect("it is not zero"))
    }
}

pub fn run(carve: &Path, arguments: &Arguments, runs: NonZeroUsize) -> Result {
    let is_chosen =
        |chosen: &[String], name| chosen.is_empty() || chosen.iter().any(|it| it == name);
    println!("{}", report::machine()?);
    let versions = [
        vec![process::version(carve)?],
        peers::versions(&arguments.ast_grep)?,
    ];
    println!("- Tools: {}", versions.concat().join(", "));
    println!("- Times are medians of {runs} interleaved runs, with every answer checked");
    let mut grid = Grid::default();
    for subject in subject::ALL
        .iter()
        .filter(|it| is_chosen(&arguments.project, it.name))
    {
        let corpus = Corpus::copy_of(&arguments.corpora.join(subject.name), subject.tongue)?;
        println!("- {}: {corpus}", subject.title);
        let bench = Bench {
            subject,
            carve: Carve::new(carve, corpus.root())?,
            peers: Peers::new(&arguments.ast_grep, corpus.root(), subject.tongue)?,
            corpus,
            runs,
        };
        for job in jobs::ALL
            .iter()
            .filter(|it| is_chosen(&arguments.job, it.name))
        {
            let doing = format!("{}, {}", subject.title, job.name);
            eprintln!("{doing}");
            let figures = (job.run)(&bench).map_err(|error| format!("{doing}: {error}"))?;
            grid.add(job.table, subject.title, figures);
        }
    }
    print!("{grid}");
    if let Some(path) = &arguments.chart {
        std::fs::write(path, grid.chart())?;
    }
    Ok(())
}
