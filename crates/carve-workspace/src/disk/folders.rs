//! The folders that a change must make before it can put something in them.

use std::collections::HashSet;

use super::{Kind, Op, Thing};
use crate::path::WorkspacePath;
use crate::root::Root;

/// Those that the change so far will have made, so that none is made twice.
#[derive(Default)]
pub(crate) struct NewFolders(HashSet<WorkspacePath>);

impl NewFolders {
    /// The operations that make the missing folders around `path`, outermost first.
    pub fn around(&mut self, root: &Root, path: &WorkspacePath) -> Vec<Op> {
        let is_missing = |folder: &WorkspacePath| !root.absolute(folder).exists();
        let missing: Vec<_> = path.folders().take_while(is_missing).collect();
        missing
            .into_iter()
            .rev()
            .filter_map(|folder| self.make(folder))
            .collect()
    }

    /// `None` if the change makes it already.
    pub fn make(&mut self, folder: WorkspacePath) -> Option<Op> {
        let is_new = self.0.insert(folder.clone());
        is_new.then(|| Op::create(folder, Thing::new(Kind::Folder, Vec::new(), None)))
    }

    /// Notes that another operation provides `path`.
    pub fn provided(&mut self, path: WorkspacePath) {
        self.0.insert(path);
    }
}
