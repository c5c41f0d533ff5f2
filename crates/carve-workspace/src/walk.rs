//! Which files and folders are in the workspace.

use std::sync::{Arc, Mutex};

use ignore::{WalkBuilder, WalkState};

use crate::error::{Error, Result};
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
    /// Ignore files count from `top` down. Those outside the workspace are never read.
    fn walker(&self, top: &WorkspacePath) -> WalkBuilder {
        let mut walker = WalkBuilder::new(self.root.absolute(top));
        walker
            .standard_filters(false)
            .git_ignore(true)
            .git_exclude(true)
            .require_git(false);
        walker.add_custom_ignore_filename(".carveignore");
        walker
    }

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

    pub(crate) fn is_ignored(&self, path: &WorkspacePath, is_folder: bool) -> bool {
        let top = self.top_of(path);
        let below = path.as_str()[top.as_str().len()..].trim_start_matches('/');
        let is_ignored = || {
            self.walker(&top)
                .build_matchers()
                .iter_mut()
                .any(|it| it.matched(below, is_folder).is_ignore())
        };
        self.root.only_file.is_none() && !below.is_empty() && is_ignored()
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
                    path: folder
                        .join(path.as_str()[real.as_str().len()..].trim_start_matches('/'))?,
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
        let walk = || Some(self.walk_all(folder, depth)).filter(|_| !self.task.is_cancelled());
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
        let deepest = depth.map(|depth| depth.saturating_add(folder.names().count()));
        let mut entries = self.walk(&workspace.top_of(folder), folder, deepest);
        let imports = lock(&workspace.imports).clone();
        for import in imports
            .iter()
            .filter(|import| folder.holds(import) && *import != folder)
        {
            entries.extend(self.walk(import, import, deepest));
            let folders = import.folders();
            entries.extend(folders.map(|path| Entry {
                path,
                kind: EntryKind::Folder,
            }));
        }
        entries.retain(|it| {
            folder.holds(&it.path)
                && it.path != *folder
                && deepest.is_none_or(|deepest| it.path.names().count() <= deepest)
        });
        // With `/` first, so that `a/b` comes before `a.py`.
        let key = |entry: &Entry| entry.path.as_str().replace('/', "\0");
        entries.sort_by_cached_key(key);
        entries.dedup();
        entries
            .iter()
            .for_each(|entry| workspace.remember(&entry.path));
        entries
    }

    /// Walks from `top`, whose ignore files apply, but only towards and into `folder`.
    fn walk(
        &self,
        top: &WorkspacePath,
        folder: &WorkspacePath,
        deepest: Option<usize>,
    ) -> Vec<Entry> {
        let root = &self.workspace.root;
        let mut walker = self.workspace.walker(top);
        walker.max_depth(deepest.map(|deepest| deepest.saturating_sub(top.names().count())));
        let entries = Mutex::new(Vec::new());
        let visit = |found: ignore::DirEntry| {
            let path =
                WorkspacePath::default().join(found.path().strip_prefix(&root.folder).ok()?)?;
            if hidden_by(path.name()).is_some()
                || root.is_state(&path)
                || !folder.holds(&path) && !path.holds(folder)
            {
                return None;
            }
            let kind = match found.file_type()? {
                kind if kind.is_dir() => EntryKind::Folder,
                kind if kind.is_file() => EntryKind::File,
                kind if kind.is_symlink()
                    && root.readable(&path).is_ok()
                    && found.path().is_file() =>
                {
                    EntryKind::Link
                }
                _ => return None,
            };
            lock(&entries).push(Entry { path, kind });
            Some(())
        };
        walker.build_parallel().run(|| {
            Box::new(|found| match found.ok().and_then(visit) {
                _ if self.task.is_cancelled() => WalkState::Quit,
                Some(()) => WalkState::Continue,
                None => WalkState::Skip,
            })
        });
        std::mem::take(&mut *lock(&entries))
    }
}
