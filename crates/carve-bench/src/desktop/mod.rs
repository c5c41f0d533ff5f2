//! The desktop tools beside cua-driver, xa11y and pyatspi, on a private desktop.

mod apps;
mod jobs;
mod peers;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use carve_desktop::{PrivateDesktop, PrivateOptions};
use tempfile::TempDir;

use crate::carve::Carve;
use crate::{Result, report};

/// What every job is given.
struct Bench {
    carve: Carve,
    /// The virtual environment that holds the peers.
    peers: PathBuf,
    desktop: PrivateDesktop,
    scratch: TempDir,
    runs: NonZeroUsize,
}

pub fn run(carve: &Path, peers: &Path, runs: NonZeroUsize) -> Result {
    let (desktop, scratch) = (
        PrivateDesktop::start(&PrivateOptions::default())?,
        TempDir::new()?,
    );
    let carve = Carve::new(carve, scratch.path())?.on(&desktop);
    let bench = Bench {
        carve,
        peers: std::path::absolute(peers)?,
        desktop,
        scratch,
        runs,
    };
    println!(
        "{}\n- Times are medians of {runs} interleaved runs, with every answer checked",
        report::machine()?
    );
    for (title, job) in jobs::ALL {
        let table = job(&bench).map_err(|error| format!("{title}: {error}"))?;
        print!("\n## {title}\n\n{table}");
    }
    Ok(())
}
