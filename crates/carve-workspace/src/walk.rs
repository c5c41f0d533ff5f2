//! Which files and folders are in the workspace.

use std::fs::FileType;
use std::sync::Arc;

use rayon::prelude::*;

use crate::cores;
use crate::error::{Error, Result};
use crate::ignores::Ignores;
use crate::path::WorkspacePath;
use crate::root::hidden_by;
use crate::view::View;
use crate::workspace::{Workspace, lock};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub path: WorkspacePath,
    pub kind: EntryKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    Folder,
    File,
    /// A second name for a file of the workspace. Searches pass over it.
    Link,
}

impl Workspace {
    /// The root, or the innermost import, from which `path` is reached.
    fn top_of(&self, path: &WorkspacePath) -> WorkspacePath {
        let imports = lock(&self.imports);
        imports
            .iter()
            .filter(|import| import.holds(path))
            .max()
            .cloned()
            .unwrap_or_default()
    }

    /// The ignore files in force where `path` stands, or `None` if they hide a folder on the way.
    fn ignores_around(&self, path: &WorkspacePath) -> Option<Ignores> {
        let top = self.top_of(path);
        let folders: Vec<_> = path
            .folders()
            .take_while(|folder| top.holds(folder))
            .collect();
        folders
            .iter()
            .rev()
            .try_fold(Ignores::default(), |mut ignores, folder| {
                let folder = Some(self.root.absolute(folder))
                    .filter(|folder| !ignores.hide(folder, true))?;
                ignores.enter(&folder, |_| true);
                Some(ignores)
            })
    }

    pub(crate) fn is_ignored(&self, path: &WorkspacePath, is_folder: bool) -> bool {
        self.root.only_file.is_none()
            && self
                .ignores_around(path)
                .is_none_or(|it| it.hide(&self.root.absolute(path), is_folder))
    }
}

impl View<'_> {
    /// What lies under `folder`, at most `depth` levels down, each folder before its contents.
    pub fn entries(&self, folder: &WorkspacePath, depth: Option<usize>) -> Result<Vec<Entry>> {
        let workspace = self.workspace;
        if let Some(only) = workspace.only_file() {
            return Ok(vec![Entry {
                path: only.clone(),
                kind: EntryKind::File,
            }]);
        }
        let real = workspace.root.readable(folder)?;
        if real != *folder {
            let through_link = |Entry { path, kind }| {
                Some(Entry {
                    path: path.rebased(&real, folder)?,
                    kind,
                })
            };
            return Ok(self
                .entries(&real, depth)?
                .into_iter()
                .filter_map(through_link)
                .collect());
        }
        let is_whole = folder.is_root() && depth.is_none();
        let walk = || {
            // Asked afterwards, since a walk that was cut short is not whole.
            let entries = self.walk_all(folder, depth);
            (!self.task.is_cancelled()).then_some(entries)
        };
        match workspace.listing.as_ref().filter(|_| is_whole) {
            Some(listing) => listing
                .entries(&workspace.root, walk)
                .map(Arc::unwrap_or_clone),
            None => walk(),
        }
        .ok_or(Error::Cancelled)
    }

    fn walk_all(&self, folder: &WorkspacePath, depth: Option<usize>) -> Vec<Entry> {
        let workspace = self.workspace;
        let deepest = depth
            .unwrap_or(usize::MAX)
            .saturating_add(folder.names().count());
        let walk = |top: &WorkspacePath| {
            cores::on_all(|| {
                self.walk(
                    top,
                    workspace.ignores_around(top).unwrap_or_default(),
                    deepest,
                )
            })
        };
        let mut entries = walk(folder);
        let imports = lock(&workspace.imports).clone();
        for import in imports
            .iter()
            .filter(|import| folder.holds(import) && *import != folder)
        {
            let Some(kind) = workspace
                .root
                .absolute(import)
                .symlink_metadata()
                .ok()
                .and_then(|it| self.kind_of(import, it.file_type()))
            else {
                continue;
            };
            let folders = import.folders().map(|path| Entry {
                path,
                kind: EntryKind::Folder,
            });
            let around = folders.chain([Entry {
                path: import.clone(),
                kind,
            }]);
            entries.extend(around.filter(|it| {
                folder.holds(&it.path) && it.path != *folder && it.path.names().count() <= deepest
            }));
            entries.extend(walk(import));
        }
        if !imports.is_empty() {
            entries.sort_by(|a, b| a.path.names().cmp(b.path.names()));
            entries.dedup();
        }
        entries
            .iter()
            .for_each(|entry| workspace.remember(&entry.path));
        entries
    }

    /// In the order of their names, each folder before its contents.
    fn walk(&self, folder: &WorkspacePath, mut ignores: Ignores, deepest: usize) -> Vec<Entry> {
        let (root, absolute) = (&self.workspace.root, self.workspace.root.absolute(folder));
        if folder.names().count() >= deepest || self.task.is_cancelled() {
            return Vec::new();
        }
        let listed = std::fs::read_dir(&absolute).into_iter().flatten().flatten();
        let mut children: Vec<_> = listed
            .filter_map(|it| Some((it.file_name().into_string().ok()?, it.file_type().ok()?)))
            .collect();
        children.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        ignores.enter(&absolute, |name| {
            children
                .binary_search_by(|(own, _)| own.as_str().cmp(name))
                .is_ok()
        });
        let entry = |(name, kind): &(String, FileType)| {
            let path = Some(folder.child(name))
                .filter(|path| hidden_by(name).is_none() && !root.is_state(path))?;
            let kind = self
                .kind_of(&path, *kind)
                .filter(|_| !ignores.hide(&absolute.join(name), kind.is_dir()))?;
            Some(Entry { path, kind })
        };
        let entries: Vec<_> = children.iter().filter_map(entry).collect();
        let folders: Vec<_> = entries
            .iter()
            .filter(|entry| entry.kind == EntryKind::Folder)
            .collect();
        let contents: Vec<_> = folders
            .into_par_iter()
            .map(|entry| self.walk(&entry.path, ignores.clone(), deepest))
            .collect();
        let mut contents = contents.into_iter();
        let with_contents = |entry: Entry| {
            let own = (entry.kind == EntryKind::Folder)
                .then(|| contents.next())
                .flatten();
            std::iter::once(entry).chain(own.into_iter().flatten())
        };
        entries.into_iter().flat_map(with_contents).collect()
    }

    fn kind_of(&self, path: &WorkspacePath, kind: FileType) -> Option<EntryKind> {
        let root = &self.workspace.root;
        match kind {
            _ if kind.is_dir() => Some(EntryKind::Folder),
            _ if kind.is_file() => Some(EntryKind::File),
            _ => {
                (kind.is_symlink() && root.readable(path).is_ok() && root.absolute(path).is_file())
                    .then_some(EntryKind::Link)
            }
        }
    }
}
