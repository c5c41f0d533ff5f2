//! The scratch copy of the code that every tool works on.

use std::fmt::{self, Display};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::lines::Tongue;
use crate::measure::ensure;
use crate::{Result, process, report};

pub struct Corpus {
    folder: TempDir,
    pub tongue: &'static Tongue,
    /// The files in that language, as they were copied.
    pub sources: Vec<Source>,
}

pub struct Source {
    pub path: String,
    pub text: String,
}

/// Not under `target`, where a `.gitignore` above it could hide files from some of the tools.
pub fn scratch_copy(original: &Path) -> Result<TempDir> {
    let folder = TempDir::with_prefix("carve-bench-")?;
    let mut copy = Command::new("cp");
    process::run(copy.arg("-RL").arg(original.join(".")).arg(folder.path()))?;
    Ok(folder)
}

pub fn read_sources(folder: &Path, tongue: &Tongue) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    let mut pending = vec![folder.to_owned()];
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            for entry in fs::read_dir(path)? {
                pending.push(entry?.path());
            }
        } else if path.extension().is_some_and(|it| it == tongue.extension) {
            sources.push(Source {
                path: path.strip_prefix(folder)?.display().to_string(),
                text: fs::read_to_string(&path)?,
            });
        }
    }
    Ok(sources)
}

impl Corpus {
    pub fn copy_of(original: &Path, tongue: &'static Tongue) -> Result<Self> {
        let folder = scratch_copy(original)?;
        let sources = read_sources(folder.path(), tongue)?;
        Ok(Self {
            folder,
            tongue,
            sources,
        })
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn source(&self, path: &str) -> Result<&Source> {
        let source = self.sources.iter().find(|source| source.path == path);
        Ok(source.ok_or(format!("the corpus has no {path}"))?)
    }

    pub fn add(&self, text: &str) -> Result<ExtraFile> {
        let mut builder = tempfile::Builder::new();
        let suffix = format!(".{}", self.tongue.extension);
        let builder = builder.prefix("extra").suffix(&suffix);
        let (_, location) = builder.tempfile_in(self.root())?.keep()?;
        fs::write(&location, text)?;
        let path = location.strip_prefix(self.root())?.display().to_string();
        Ok(ExtraFile { path, location })
    }
}

impl Display for Corpus {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let size = report::size(self.sources.iter().map(|it| it.text.len()).sum());
        write!(
            out,
            "{} {} files, {size}",
            self.sources.len(),
            self.tongue.ctags
        )
    }
}

/// A file that is in the corpus until dropped, so that no job changes another's answers.
pub struct ExtraFile {
    pub path: String,
    location: PathBuf,
}

impl ExtraFile {
    pub fn ensure_holds(&self, expected: &str) -> Result {
        let same = fs::read_to_string(&self.location)? == expected;
        ensure(same, "the file on disk is not as expected")
    }
}

impl Drop for ExtraFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.location);
    }
}
