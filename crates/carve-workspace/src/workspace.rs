//! What lasts from one call to the next.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::cache::Cache;
use crate::error::{Error, Result};
use crate::path::WorkspacePath;
use crate::policy::Policy;
use crate::root::Root;
use crate::task::Task;
use crate::view::View;

/// A folder, or one file, that is served.
pub struct Workspace {
    pub(crate) root: Root,
    pub(crate) policy: Policy,
    pub(crate) cache: Cache,
    /// Files and folders that count although they are ignored.
    pub(crate) imports: Mutex<Vec<WorkspacePath>>,
    /// Paths seen earlier whose IDs would read as something else once they are gone.
    pub(crate) known_paths: Mutex<HashSet<WorkspacePath>>,
    writing: Mutex<()>,
}

impl Workspace {
    /// Reads no file.
    pub fn open(path: &Path, policy: Policy) -> Result<Self> {
        Ok(Self {
            root: Root::open(path)?,
            policy,
            cache: Cache::default(),
            imports: Mutex::default(),
            known_paths: Mutex::default(),
            writing: Mutex::default(),
        })
    }

    pub fn view<'w>(&'w self, task: &'w Task) -> View<'w> {
        View::new(self, task)
    }

    pub fn folder(&self) -> &Path {
        &self.root.folder
    }

    /// The one file that is served, if it is not a whole folder.
    pub fn only_file(&self) -> Option<&WorkspacePath> {
        self.root.only_file.as_ref()
    }

    /// Held from reading for a change until its commit, so that changes do not trip each other.
    pub fn lock_for_writing(&self) -> MutexGuard<'_, ()> {
        lock(&self.writing)
    }

    /// Makes a file or folder count even if it is ignored.
    pub fn import(&self, path: &str) -> Result<WorkspacePath> {
        let parsed = self.root.parse(&WorkspacePath::default(), path)?;
        let parsed = self
            .only_file()
            .filter(|_| parsed.is_root())
            .unwrap_or(&parsed);
        let real = self.root.readable(parsed)?;
        if !self.root.absolute(&real).exists() {
            return Err(Error::not_found(path, Vec::new()));
        }
        self.include(&real);
        Ok(real)
    }

    pub(crate) fn include(&self, path: &WorkspacePath) {
        if self.is_ignored(path, self.root.absolute(path).is_dir()) {
            lock(&self.imports).push(path.clone());
        }
    }

    /// Notes that `path` is, or was, a real path.
    pub(crate) fn remember(&self, path: &WorkspacePath) {
        let mut names = path.names();
        let first = names.next();
        if names.next().is_none() || first == self.name() {
            lock(&self.known_paths).insert(path.clone());
        }
    }

    /// The folder's own name, which may lead an ID.
    pub(crate) fn name(&self) -> Option<&str> {
        self.root.folder.file_name()?.to_str()
    }
}

/// No state here is left half changed by a panic, so a poisoned lock is still good.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
