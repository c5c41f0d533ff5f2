//! Which files and folders are in the workspace.

use std::fs::FileType;

use carve_syntax::Language;
use rayon::prelude::*;

use crate::cores;
use crate::entries::{Entries, Entry, EntryKind};
use crate::error::{Error, Result};
use crate::ignores::Ignores;
use crate::listing::Watcher;
use crate::path::WorkspacePath;
use crate::root::hidden_by;
use crate::view::View;
use crate::workspace::{Workspace, lock};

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
    /// What lies under `folder`, at most `depth` levels down.
    pub fn entries(&self, folder: &WorkspacePath, depth: Option<usize>) -> Result<Entries> {
        let workspace = self.workspace;
        if let Some(only) = workspace.only_file() {
            return Ok(vec![Entry::new(only.clone(), EntryKind::File)].into());
        }
        let real = workspace.root.readable(folder)?;
        if real != *folder {
            let through_link =
                |it: &Entry| Some(Entry::new(it.path.rebased(&real, folder)?, it.kind));
            let entries = self.entries(&real, depth)?;
            return Ok(Vec::from_iter(entries.iter().filter_map(through_link)).into());
        }
        let walk = |watcher: Option<&Watcher>| {
            let entries = self.walk_all(folder, depth, watcher);
            // Asked afterwards, since a walk that was cut short is not whole.
            (!self.task.is_cancelled()).then_some(entries)
        };
        let plain = || walk(None).map(Entries::from).ok_or(Error::Cancelled);
        let whole = match (self.listed.get(), &workspace.listing) {
            _ if depth.is_some() => return plain(),
            (Some(whole), _) => Some(whole.clone()),
            (None, Some(listing)) if folder.is_root() => listing.entries(&workspace.root, walk),
            (None, Some(listing)) => listing.known(&workspace.root),
            (None, None) => folder.is_root().then(plain).transpose()?,
        };
        // An ignored folder that was asked for by way of a link is in no list.
        let whole = whole.map(|whole| self.listed.get_or_init(|| whole).under(folder));
        whole.filter(|it| !it.is_empty()).map_or_else(plain, Ok)
    }

    fn walk_all(
        &self,
        folder: &WorkspacePath,
        depth: Option<usize>,
        watcher: Option<&Watcher>,
    ) -> Vec<Entry> {
        let (workspace, root) = (self.workspace, &self.workspace.root);
        let deepest = depth
            .unwrap_or(usize::MAX)
            .saturating_add(folder.names().count());
        let walk = |top: &WorkspacePath| {
            let ignores = workspace.ignores_around(top).unwrap_or_default();
            cores::on_all(|| self.walk(top, ignores, deepest, watcher))
        };
        let mut entries = walk(folder);
        let imports = lock(&workspace.imports).clone();
        for import in imports
            .iter()
            .filter(|import| folder.holds(import) && *import != folder)
        {
            if let Some(watcher) = watcher {
                (import.folders()).for_each(|it| watcher.add_folder(&it, &root.absolute(&it)));
            }
            let about = root.absolute(import).symlink_metadata().ok();
            let Some(kind) = about.and_then(|it| self.kind_of(import, it.file_type())) else {
                continue;
            };
            let folders = import
                .folders()
                .map(|path| Entry::new(path, EntryKind::Folder));
            let around = folders.chain([Entry::new(import.clone(), kind)]);
            entries.extend(around.filter(|it| {
                folder.holds(&it.path) && it.path != *folder && it.path.names().count() <= deepest
            }));
            if kind == EntryKind::Folder {
                entries.extend(walk(import));
            }
        }
        if !imports.is_empty() {
            entries.sort_by(|a, b| a.path.names().cmp(b.path.names()));
            entries.dedup_by(|a, b| a.path == b.path);
        }
        entries
            .iter()
            .for_each(|entry| workspace.remember(&entry.path));
        entries
    }

    fn walk(
        &self,
        folder: &WorkspacePath,
        mut ignores: Ignores,
        deepest: usize,
        watcher: Option<&Watcher>,
    ) -> Vec<Entry> {
        let (root, absolute) = (&self.workspace.root, self.workspace.root.absolute(folder));
        if folder.names().count() >= deepest || self.task.is_cancelled() {
            return Vec::new();
        }
        watcher.inspect(|it| it.add_folder(folder, &absolute));
        let listed = std::fs::read_dir(&absolute).into_iter().flatten().flatten();
        let mut children: Vec<_> = listed
            .filter_map(|it| Some((it.file_name().into_string().ok()?, it.file_type().ok()?)))
            .collect();
        children.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let has = |name: &str| {
            children
                .binary_search_by(|(own, _)| own.as_str().cmp(name))
                .is_ok()
        };
        if let Some(watcher) = watcher.filter(|_| has(".git")) {
            watcher.add_repository(&absolute);
        }
        ignores.enter(&absolute, has);
        let entry = |(name, kind): &(String, FileType)| {
            let path = Some(folder.child(name))
                .filter(|path| hidden_by(name).is_none() && !root.is_state(path))?;
            let kind = self
                .kind_of(&path, *kind)
                .filter(|_| !ignores.hide(&absolute.join(name), kind.is_dir()))?;
            let mut entry = Entry::new(path, kind);
            if kind == EntryKind::Folder || !Language::depends_on_shebang(name) {
                entry.language = Some(self.workspace.language_of(&entry));
            }
            Some(entry)
        };
        let entries: Vec<_> = children.iter().filter_map(entry).collect();
        let folders: Vec<_> = entries
            .iter()
            .filter(|entry| entry.kind == EntryKind::Folder)
            .collect();
        let contents: Vec<_> = folders
            .into_par_iter()
            .map(|entry| self.walk(&entry.path, ignores.clone(), deepest, watcher))
            .collect();
        let mut all =
            Vec::with_capacity(entries.len() + contents.iter().map(Vec::len).sum::<usize>());
        let mut contents = contents.into_iter();
        for entry in entries {
            let own = (entry.kind == EntryKind::Folder).then(|| contents.next());
            all.push(entry);
            all.append(&mut own.flatten().unwrap_or_default());
        }
        all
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
