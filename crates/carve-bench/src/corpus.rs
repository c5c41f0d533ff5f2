//! The scratch copy of the code that every tool works on.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::measure::ensure;
use crate::{Result, process};

pub struct Corpus {
    // Not under `target`, where a `.gitignore` above it could hide files from some of the tools.
    folder: TempDir,
    /// The Python files, as they were copied.
    pub sources: Vec<Source>,
}

pub struct Source {
    pub path: String,
    pub text: String,
}

impl Corpus {
    pub fn copy_of(original: &Path) -> Result<Self> {
        let folder = TempDir::with_prefix("carve-bench-")?;
        // Times are kept, since a cache may distrust a file that has only just been written.
        let mut copy = Command::new("cp");
        process::run(copy.arg("-RLp").arg(original.join(".")).arg(folder.path()))?;
        let mut sources = Vec::new();
        let mut pending = vec![folder.path().to_owned()];
        while let Some(path) = pending.pop() {
            if path.is_dir() {
                for entry in fs::read_dir(path)? {
                    pending.push(entry?.path());
                }
            } else if path.extension().is_some_and(|it| it == "py") {
                sources.push(Source {
                    path: path.strip_prefix(&folder)?.display().to_string(),
                    text: fs::read_to_string(&path)?,
                });
            }
        }
        Ok(Self { folder, sources })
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
        let builder = builder.prefix("extra_").suffix(".py");
        let (_, location) = builder.tempfile_in(self.root())?.keep()?;
        fs::write(&location, text)?;
        let path = location.strip_prefix(self.root())?.display().to_string();
        Ok(ExtraFile { path, location })
    }
}

/// A Python file that is in the corpus until dropped, so that no job changes another's answers.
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
