//! A server's list of the workspace's files, kept for as long as a watcher vouches for it.
//!
//! It holds names, and a [`Sketch`] of each file that rules it out of most searches. It holds no
//! text: whatever a call shows or changes, it has read. Where no watcher can be relied on, the
//! folder is walked and every file is read.

mod sketch;
#[cfg_attr(not(target_os = "linux"), path = "unwatched.rs")]
mod watcher;

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

pub(crate) use self::sketch::{Probe, Sketch};
pub(crate) use self::watcher::Watcher;
use crate::disk::identity;
use crate::entries::{Entries, Entry, EntryKind, span_of};
use crate::ignores;
use crate::path::WorkspacePath;
use crate::root::Root;
use crate::task::Task;
use crate::view::View;
use crate::workspace::{Workspace, lock};

/// A watcher's name for a file or folder, whichever path leads to it.
pub(crate) type WatchId = i32;

/// What has changed since a watcher was last asked.
#[derive(Default)]
pub(crate) struct News {
    /// The files that were written to.
    files: HashSet<WatchId>,
    /// What was made, removed or renamed, or given other permissions or other rules.
    paths: HashSet<WorkspacePath>,
}

#[derive(Default)]
pub(crate) struct Listing {
    phase: Mutex<Phase>,
    /// Whether any call has wanted the whole workspace.
    is_wanted: AtomicBool,
    warming: OnceLock<()>,
}

#[derive(Default)]
enum Phase {
    #[default]
    Unwatched,
    Watched(Kept),
    Unwatchable,
}

struct Kept {
    watcher: Arc<Watcher>,
    /// Copied before any change, so that a call in flight cannot add a sketch of older text.
    entries: Arc<[Entry]>,
    /// If not, only the sketches still hold.
    is_current: bool,
    /// Of the root. If a folder above it is replaced, no watch hears of it.
    identity: Option<(u64, u64)>,
}

impl Listing {
    /// The entries of the whole workspace, if they are known without a walk.
    pub fn known(&self, root: &Root) -> Option<Entries> {
        lock(&self.phase).catch_up(root)
    }

    /// The same, from `walk` if need be. It watches each folder before it lists it, and gives
    /// `None` if it was cut short.
    pub fn entries(
        &self,
        root: &Root,
        walk: impl FnOnce(Option<&Watcher>) -> Option<Vec<Entry>>,
    ) -> Option<Entries> {
        // Watching doubles the time of a first answer, so it is left for afterwards.
        if !self.is_wanted.swap(true, Ordering::Relaxed) {
            return walk(None).map(Entries::from);
        }
        let mut phase = lock(&self.phase);
        if let Some(known) = phase.catch_up(root) {
            return Some(known);
        }
        if let Phase::Unwatched = *phase {
            *phase = Kept::start(root).map_or(Phase::Unwatchable, Phase::Watched);
        }
        let Phase::Watched(kept) = &mut *phase else {
            drop(phase);
            return walk(None).map(Entries::from);
        };
        kept.watcher.forget_folders();
        // After a walk that is cut short, the watcher cannot name every folder, so no sketch holds.
        let earlier = std::mem::take(&mut kept.entries);
        let mut entries = walk(Some(&kept.watcher))?;
        let mut earlier = earlier.iter().peekable();
        for entry in &mut entries {
            while earlier.next_if(|it| it.precedes(&entry.path)).is_some() {}
            if let Some(same) = earlier.next_if(|it| it.path == entry.path) {
                entry.sketch = same.sketch.clone();
            }
        }
        (kept.entries, kept.is_current) = (entries.into(), true);
        Some(kept.entries())
    }

    /// After the rules for what is listed have changed.
    pub fn forget(&self) {
        if let Phase::Watched(kept) = &mut *lock(&self.phase) {
            kept.is_current = false;
        }
    }
}

impl Workspace {
    /// To be called after each call. After a server's first about the whole workspace, one thread
    /// watches and sketches its code, once.
    pub fn warm_up(self: &Arc<Self>) {
        let listing = self.listing.as_ref();
        let Some(listing) = listing.filter(|it| it.is_wanted.load(Ordering::Relaxed)) else {
            return;
        };
        let workspace = self.clone();
        let sketch = move || {
            let task = Task::default();
            let view = View::new(&workspace, &task);
            let entries = view.entries(&WorkspacePath::default(), None).ok()?;
            let watcher = entries.watcher.as_ref()?;
            let files = entries.iter().filter(|it| it.kind == EntryKind::File);
            for entry in files.take_while(|_| watcher.has_room()) {
                if !entry.is_known_text() && workspace.language_of(entry).has_nodes() {
                    view.read_or_skip(entry);
                }
            }
            Some(())
        };
        // Without a thread, the calls do it as they go.
        (listing.warming).get_or_init(|| _ = std::thread::Builder::new().spawn(sketch));
    }
}

impl Phase {
    /// Takes in every change so far, and gives the entries if they still hold.
    fn catch_up(&mut self, root: &Root) -> Option<Entries> {
        let Self::Watched(kept) = self else {
            return None;
        };
        match kept.watcher.news() {
            _ if kept.watcher.has_failed() => *self = Self::Unwatchable,
            Some(news) if identity(&root.folder) == kept.identity => {
                kept.take_in(root, &news);
                return kept.is_current.then(|| kept.entries());
            }
            _ => *self = Self::Unwatched,
        }
        None
    }
}

impl Kept {
    fn start(root: &Root) -> Option<Self> {
        Some(Self {
            watcher: Arc::new(Watcher::start()?),
            entries: Arc::default(),
            is_current: false,
            identity: identity(&root.folder),
        })
    }

    fn entries(&self) -> Entries {
        Entries::watched(self.entries.clone(), self.watcher.clone())
    }

    fn take_in(&mut self, root: &Root, News { files, paths }: &News) {
        self.is_current &= !self.watcher.has_new_excludes();
        if files.is_empty() && paths.is_empty() {
            return;
        }
        let entries = Arc::make_mut(&mut self.entries);
        for Entry { sketch, .. } in entries.iter_mut() {
            if sketch.get().is_some_and(|it| files.contains(&it.watch)) {
                sketch.take();
            }
        }
        for path in paths {
            let span = span_of(entries, path);
            let was = entries[span.clone()].first().map(|it| it.kind);
            entries[span].iter_mut().for_each(|it| _ = it.sketch.take());
            // Saving by rename replaces a file with a file, by way of a name that is gone again.
            self.is_current = self.is_current
                && !ignores::FILES.contains(&path.name())
                && match (was, root.absolute(path).symlink_metadata()) {
                    (Some(EntryKind::File), Ok(now)) => now.is_file(),
                    (was, now) => was.is_none() && now.is_err(),
                };
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::fs;

    use super::*;
    use crate::{Setup, Words};

    #[test]
    fn a_sketch_rules_a_file_out_but_does_not_outlast_a_cancelled_walk() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::write(path("a.py"), "before = 1").unwrap();
        let setup = Setup {
            path: Some(folder.path().to_owned()),
            is_lasting: true,
            ..Setup::default()
        };
        let workspace = Workspace::open(&setup).unwrap();
        let may_hold_word = |task: &Task| {
            let view = View::new(&workspace, task);
            let entries = view.entries_of(&view.root()).ok()?;
            view.read_or_skip(&entries[0]);
            Some(Words::of_names(["afterwards"], false).may_be_in(&entries[0]))
        };
        let (task, cancelled) = (Task::default(), Task::default());
        cancelled.cancel();
        assert_eq!([&task, &task].map(may_hold_word), [Some(true), Some(false)]);
        fs::write(path("b.py"), "").unwrap();
        assert_eq!(may_hold_word(&cancelled), None);
        fs::rename(path("a.py"), path("old.py")).unwrap();
        fs::write(path("a.py"), "afterwards = 1").unwrap();
        assert_eq!(may_hold_word(&task), Some(true));
    }
}
