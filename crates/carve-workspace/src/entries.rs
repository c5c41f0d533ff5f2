//! What a walk finds.

use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

use carve_syntax::Language;

use crate::listing::{Sketch, Watcher};
use crate::path::WorkspacePath;

#[derive(Debug, Clone)]
pub struct Entry {
    pub path: WorkspacePath,
    pub kind: EntryKind,
    /// If its name tells.
    pub(crate) language: Option<&'static Language>,
    /// Made when a server first reads the file, and dropped when the file changes.
    pub(crate) sketch: OnceLock<Sketch>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    Folder,
    File,
    /// A second name for a file of the workspace. Searches pass over it.
    Link,
}

impl Entry {
    pub fn new(path: WorkspacePath, kind: EntryKind) -> Self {
        Self {
            path,
            kind,
            language: None,
            sketch: OnceLock::new(),
        }
    }

    /// Whether it was text when it was last read, and has not changed since.
    pub fn is_known_text(&self) -> bool {
        self.sketch.get().is_some()
    }

    /// Room for a few words of its text that a caller needs of every file, such as the package that
    /// it declares. They last as long as it [is known](Self::is_known_text).
    pub fn heading(&self) -> Option<&OnceLock<Box<str>>> {
        Some(&self.sketch.get()?.heading)
    }

    pub(crate) fn precedes(&self, other: &WorkspacePath) -> bool {
        self.path.names().lt(other.names())
    }
}

/// In the order of their names, each folder before its contents.
#[derive(Clone)]
pub struct Entries {
    all: Arc<[Entry]>,
    range: Range<usize>,
    pub(crate) watcher: Option<Arc<Watcher>>,
}

impl Entries {
    pub(crate) fn watched(all: Arc<[Entry]>, watcher: Arc<Watcher>) -> Self {
        Self {
            range: 0..all.len(),
            all,
            watcher: Some(watcher),
        }
    }

    /// Those inside `folder`, at any depth.
    pub(crate) fn under(&self, folder: &WorkspacePath) -> Self {
        let Range { start, end } = span_of(self, folder);
        let start = start + usize::from(start < end && self[start].path == *folder);
        Self {
            range: self.range.start + start..self.range.start + end,
            ..self.clone()
        }
    }

    /// How many of them come before `path`.
    pub fn place_of(&self, path: &WorkspacePath) -> usize {
        self.partition_point(|it| it.precedes(path))
    }
}

/// Where `path` and all that it holds stand among `entries`.
pub(crate) fn span_of(entries: &[Entry], path: &WorkspacePath) -> Range<usize> {
    let start = entries.partition_point(|it| it.precedes(path));
    start..start + entries[start..].partition_point(|it| path.holds(&it.path))
}

impl From<Vec<Entry>> for Entries {
    fn from(all: Vec<Entry>) -> Self {
        Self {
            range: 0..all.len(),
            all: all.into(),
            watcher: None,
        }
    }
}

impl Deref for Entries {
    type Target = [Entry];

    fn deref(&self) -> &[Entry] {
        &self.all[self.range.clone()]
    }
}

impl<'e> IntoIterator for &'e Entries {
    type Item = &'e Entry;
    type IntoIter = std::slice::Iter<'e, Entry>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
