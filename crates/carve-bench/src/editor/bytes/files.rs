//! A project's Python files, in memory.

use std::collections::BTreeMap;
use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use crate::Result;
use crate::editor::corpus::read_sources;
use crate::editor::lines::PYTHON;

/// The text of each, by its path in the project.
#[derive(Clone, PartialEq)]
pub struct Files(pub BTreeMap<String, String>);

impl Files {
    pub fn read(folder: &Path) -> Result<Self> {
        let sources = read_sources(folder, &PYTHON)?.into_iter();
        Ok(Self(sources.map(|it| (it.path, it.text)).collect()))
    }

    pub fn write(&self, folder: &Path) -> Result {
        for (path, text) in &self.0 {
            let file = folder.join(path);
            fs::create_dir_all(file.parent().unwrap_or(folder))?;
            fs::write(file, text)?;
        }
        Ok(())
    }

    pub fn text(&self, path: &str) -> Result<&str> {
        let missing = || format!("there is no {path}, so this is not Django 5.2").into();
        self.0.get(path).map(String::as_str).ok_or_else(missing)
    }

    /// Counted from 1, with their line ends.
    pub fn lines(&self, path: &str, lines: RangeInclusive<usize>) -> Result<String> {
        let all = self.text(path)?.split_inclusive('\n');
        Ok(all.take(*lines.end()).skip(lines.start() - 1).collect())
    }

    pub fn without_blank_lines(&self) -> Self {
        let dense = |text: &str| {
            String::from_iter(
                text.split_inclusive('\n')
                    .filter(|it| !it.trim().is_empty()),
            )
        };
        Self(
            self.0
                .iter()
                .map(|(path, text)| (path.clone(), dense(text)))
                .collect(),
        )
    }

    pub fn expect_same(&self, other: &Self) -> Result {
        let mut paths = self.0.keys().chain(other.0.keys());
        match paths.find(|path| self.0.get(*path) != other.0.get(*path)) {
            Some(path) => Err(format!("two agents left {path} different").into()),
            None => Ok(()),
        }
    }
}
