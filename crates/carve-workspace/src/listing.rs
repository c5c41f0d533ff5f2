//! A server's list of the workspace's files, kept for as long as a watcher vouches for it.
//!
//! Only names are kept. Content is read on every call, so no missed event can make it stale.
//! Before the list is used, a marker is sent through the watcher's queue: once it is back, every
//! earlier change has been seen. Where that cannot be relied on, or fails, the folder is walked.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use notify::event::{EventKind, ModifyKind};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::disk::identity;
use crate::ignores;
use crate::root::{Root, hidden_by};
use crate::walk::{Entry, EntryKind};
use crate::workspace::lock;

/// More changes than this between two calls, and it is quicker to walk.
const BACKLOG: usize = 4096;
/// Watches are shared with the user's other programs, so a huge workspace takes none.
const MOST_FOLDERS: usize = 20_000;
const MARKER_WAIT: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(crate) struct Listing(Arc<Mutex<Phase>>);

#[derive(Default)]
enum Phase {
    #[default]
    Unwatched,
    Watched(Box<Watch>),
    Unwatchable,
}

struct Watch {
    watcher: RecommendedWatcher,
    news: Arc<Mutex<News>>,
    marker: tempfile::NamedTempFile,
    marker_seen: Receiver<()>,
    /// Of the root. If a folder above it is replaced, no watch hears of it.
    identity: Option<(u64, u64)>,
    folders: HashSet<PathBuf>,
    kept: Option<Kept>,
}

struct Kept {
    entries: Arc<Vec<Entry>>,
    files: HashSet<PathBuf>,
    /// The time and size of git's own ignore file, which is in no watched folder.
    excludes: Option<(SystemTime, u64)>,
}

/// The paths that were made, removed or renamed.
#[derive(Default)]
struct News {
    paths: Vec<PathBuf>,
    is_incomplete: bool,
}

impl Listing {
    /// The entries of the whole workspace, from `walk` unless they are known to be the same.
    pub fn entries(
        &self,
        root: &Root,
        walk: impl FnOnce() -> Option<Vec<Entry>>,
    ) -> Option<Arc<Vec<Entry>>> {
        // While watches are being added, it is quicker not to wait.
        let Ok(mut phase) = self.0.try_lock() else {
            return walk().map(Arc::new);
        };
        let excludes = root
            .folder
            .join(".git/info/exclude")
            .metadata()
            .ok()
            .and_then(|it| Some((it.modified().ok()?, it.len())));
        if let Phase::Watched(watch) = &mut *phase {
            watch.catch_up(&root.folder);
            if let Some(kept) = watch.kept.as_ref().filter(|kept| kept.excludes == excludes) {
                return Some(kept.entries.clone());
            }
        }
        let entries = Arc::new(walk()?);
        let paths = |kind| {
            entries
                .iter()
                .filter(move |entry| entry.kind == kind)
                .map(|entry| root.absolute(&entry.path))
        };
        let mut folders: Vec<_> = paths(EntryKind::Folder)
            .chain([root.folder.clone()])
            .collect();
        if let Phase::Watched(watch) = &mut *phase {
            folders.retain(|folder| !watch.folders.contains(folder));
            // A folder that was not watched during the walk may have changed since.
            watch.kept = folders.is_empty().then(|| Kept {
                entries: entries.clone(),
                files: paths(EntryKind::File).collect(),
                excludes,
            });
        }
        if !folders.is_empty() && !matches!(*phase, Phase::Unwatchable) {
            let (shared, root) = (self.0.clone(), root.folder.clone());
            std::thread::spawn(move || lock(&shared).watch(&root, folders));
        }
        Some(entries)
    }

    /// After the rules for what is listed have changed.
    pub fn forget(&self) {
        if let Phase::Watched(watch) = &mut *lock(&self.0) {
            watch.kept = None;
        }
    }
}

impl Phase {
    fn watch(&mut self, root: &Path, folders: Vec<PathBuf>) {
        let watch = match std::mem::replace(self, Self::Unwatchable) {
            Self::Unwatched => Watch::start(root),
            Self::Watched(watch) => Some(watch),
            Self::Unwatchable => None,
        };
        let Some(mut watch) = watch.filter(|it| it.folders.len() + folders.len() <= MOST_FOLDERS)
        else {
            return;
        };
        for folder in folders {
            match watch.watcher.watch(&folder, RecursiveMode::NonRecursive) {
                Ok(()) if reports_every_change(&folder) => drop(watch.folders.insert(folder)),
                _ if !folder.exists() => {}
                _ => return,
            }
        }
        *self = Self::Watched(watch);
    }
}

impl Watch {
    fn start(root: &Path) -> Option<Box<Self>> {
        let marker = tempfile::NamedTempFile::new().ok()?;
        let (news, (seen, marker_seen)) = (Arc::<Mutex<News>>::default(), sync_channel(1));
        let (shared, marker_path) = (news.clone(), marker.path().to_owned());
        let on_event = move |event: notify::Result<Event>| match event {
            Ok(event) if event.paths.first() == Some(&marker_path) => {
                let _ = matches!(event.kind, EventKind::Modify(ModifyKind::Data(_)))
                    && seen.try_send(()).is_ok();
            }
            Ok(event) if !event.need_rescan() => lock(&shared).add(event),
            _ => lock(&shared).is_incomplete = true,
        };
        let config = notify::Config::default().with_event_kinds(notify::EventKindMask::CORE);
        let mut watcher = RecommendedWatcher::new(on_event, config).ok()?;
        watcher
            .watch(marker.path(), RecursiveMode::NonRecursive)
            .ok()?;
        Some(Box::new(Self {
            watcher,
            news,
            marker,
            marker_seen,
            identity: identity(root),
            folders: HashSet::new(),
            kept: None,
        }))
    }

    /// Drops the list unless it has heard of every change so far, and none of them matters.
    fn catch_up(&mut self, root: &Path) {
        // A marker that comes late could pass for the next one, so one miss ends all trust in it.
        let is_heard = self.marker.as_file().set_len(0).is_ok()
            && self.marker_seen.recv_timeout(MARKER_WAIT).is_ok();
        let News {
            paths,
            is_incomplete,
        } = std::mem::take(&mut *lock(&self.news));
        if !is_heard || is_incomplete || identity(root) != self.identity {
            return match Self::start(root) {
                Some(fresh) => *self = *fresh,
                None => (self.kept, self.folders) = (None, HashSet::new()),
            };
        }
        for path in paths {
            // Saving by rename replaces a file with a file.
            let is_same = |kept: &Kept| {
                kept.files.contains(&path)
                    && !is_ignore_file(&path)
                    && path.symlink_metadata().is_ok_and(|it| it.is_file())
            };
            self.kept.take_if(|kept| !is_same(kept));
            if self.folders.contains(&path) {
                for gone in self.folders.extract_if(|folder| folder.starts_with(&path)) {
                    let _ = self.watcher.unwatch(&gone);
                }
            }
        }
    }
}

impl News {
    fn add(&mut self, Event { kind, paths, .. }: Event) {
        let is_content = matches!(
            kind,
            EventKind::Access(_) | EventKind::Modify(ModifyKind::Data(_))
        );
        let is_listed = |path: &PathBuf| {
            path.file_name()
                .and_then(|name| hidden_by(name.to_str()?))
                .is_none()
        };
        self.paths.extend(
            paths
                .into_iter()
                .filter(|path| is_listed(path) && (!is_content || is_ignore_file(path))),
        );
        if self.paths.len() > BACKLOG {
            *self = Self {
                paths: Vec::new(),
                is_incomplete: true,
            };
        }
    }
}

fn is_ignore_file(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| ignores::FILES.iter().any(|own| name == *own))
}

/// A network or virtual machine's share does not report what others do to it.
#[cfg(target_os = "linux")]
fn reports_every_change(folder: &Path) -> bool {
    // ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS and F2FS.
    const LOCAL: [u32; 7] = [
        0xef53,
        0x5846_5342,
        0x9123_683e,
        0x0102_1994,
        0x794c_7630,
        0x2fc1_2fc1,
        0xf2f5_2010,
    ];
    rustix::fs::statfs(folder).is_ok_and(|system| LOCAL.contains(&(system.f_type as u32)))
}

/// Only inotify is known to keep its events in order.
#[cfg(not(target_os = "linux"))]
fn reports_every_change(_: &Path) -> bool {
    false
}
