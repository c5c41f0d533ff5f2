//! The workspace as one call sees it.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use carve_syntax::{Document, FILE_LIMIT, Language, Limit, Source};

use crate::entries::Entries;
use crate::error::{Error, Result};
use crate::outlines::Outlines;
use crate::path::WorkspacePath;
use crate::scan::Skipped;
use crate::task::Task;
use crate::workspace::{Workspace, lock};

/// A file that it is asked for is read from disk once, so all its IDs refer to one state.
pub struct View<'w> {
    pub workspace: &'w Workspace,
    pub task: &'w Task,
    documents: Mutex<HashMap<WorkspacePath, Arc<Document>>>,
    pub(crate) skipped: Mutex<Vec<Skipped>>,
    /// The whole workspace, once it has been listed.
    pub(crate) listed: OnceLock<Entries>,
    pub(crate) outlines: Outlines<'w>,
}

impl<'w> View<'w> {
    pub(crate) fn new(workspace: &'w Workspace, task: &'w Task) -> Self {
        Self {
            workspace,
            task,
            documents: Mutex::default(),
            skipped: Mutex::default(),
            listed: OnceLock::new(),
            outlines: Outlines::new(workspace.store.as_ref()),
        }
    }

    pub fn document(&self, path: &WorkspacePath) -> Result<Arc<Document>> {
        if let Some(seen) = self.seen(path) {
            return Ok(seen);
        }
        let document = self.parse(path, self.source(path)?)?;
        Ok(lock(&self.documents)
            .entry(path.clone())
            .or_insert(document)
            .clone())
    }

    /// A file's text as it is now, without parsing it.
    pub fn source(&self, path: &WorkspacePath) -> Result<Source> {
        decode(path, &self.read(path)?)
    }

    pub(crate) fn seen(&self, path: &WorkspacePath) -> Option<Arc<Document>> {
        lock(&self.documents).get(path).cloned()
    }

    pub(crate) fn read(&self, path: &WorkspacePath) -> Result<Vec<u8>> {
        let root = &self.workspace.root;
        let real = root.absolute(&root.readable(path)?);
        // Opening a pipe would wait for a writer.
        match real.metadata().map_err(Error::io(path))?.is_file() {
            true => read_regular(path, &real),
            false => Err(Error::Special(path.to_string())),
        }
    }

    pub(crate) fn parse(&self, path: &WorkspacePath, source: Source) -> Result<Arc<Document>> {
        self.parse_with(path, source, |language, source| {
            Document::parse_as(language, path.as_str(), source)
        })
    }

    /// The document that is in memory, or else the one that `parse` makes.
    pub(crate) fn parse_with(
        &self,
        path: &WorkspacePath,
        source: Source,
        parse: impl FnOnce(&'static Language, Source) -> Result<Document, Limit>,
    ) -> Result<Arc<Document>> {
        let language = self
            .workspace
            .settings
            .languages
            .of_file(path.as_str(), source.text());
        self.workspace
            .cache
            .get_or(path, language, source, parse)
            .map_err(|limit| Error::TooLarge {
                path: path.to_string(),
                limit,
            })
    }

    pub(crate) fn check_cancelled(&self) -> Result<()> {
        if self.task.is_cancelled() {
            Err(Error::Cancelled)
        } else {
            Ok(())
        }
    }
}

pub(crate) fn read_regular(path: &WorkspacePath, absolute: &Path) -> Result<Vec<u8>> {
    let file = std::fs::File::open(absolute).map_err(Error::io(path))?;
    let length = file.metadata().map_err(Error::io(path))?.len();
    let too_large = || Error::TooLarge {
        path: path.to_string(),
        limit: Limit::Size,
    };
    let length = usize::try_from(length)
        .ok()
        .filter(|&length| length <= FILE_LIMIT)
        .ok_or_else(too_large)?;
    let mut bytes = Vec::with_capacity(length + 1);
    file.take(FILE_LIMIT as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(Error::io(path))?;
    if bytes.len() > FILE_LIMIT {
        Err(too_large())
    } else {
        Ok(bytes)
    }
}

pub(crate) fn decode(path: &WorkspacePath, bytes: &[u8]) -> Result<Source> {
    Source::decode(bytes).map_err(|cause| Error::NotText {
        path: path.to_string(),
        cause,
    })
}
