//! inotify, read without waiting.
//!
//! The kernel queues an event before the call that caused it returns. So whatever is in the queue
//! when a call begins is all that has happened, and no thread has to listen in between. Each file
//! has a watch of its own, since a folder's hears nothing of a write through a link elsewhere.

use std::collections::HashMap;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32};
use std::time::SystemTime;

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;

use super::{News, WatchId};
use crate::ignores;
use crate::path::WorkspacePath;
use crate::root::{hidden_by, is_absent};
use crate::workspace::lock;

/// Watches are shared with the user's other programs, so a workspace with more folders takes none.
const MOST_FOLDERS: usize = 20_000;
/// And files take none once one in this many of the user's watches is ours.
const SHARE: i32 = 4;

pub(crate) struct Watcher {
    queue: OwnedFd,
    folders: Mutex<HashMap<WatchId, WorkspacePath>>,
    /// Of each repository, git's own ignore file, which is in no watched folder.
    excludes: Mutex<Vec<(PathBuf, Stamp)>>,
    /// The kernel numbers watches upward, so these two tell how many there are.
    newest: AtomicI32,
    ended: AtomicI32,
    allowance: i32,
    has_failed: AtomicBool,
}

impl Watcher {
    pub fn start() -> Option<Self> {
        let limit = std::fs::read_to_string("/proc/sys/fs/inotify/max_user_watches");
        let limit = limit.ok().and_then(|it| it.trim().parse().ok());
        Some(Self {
            queue: inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?,
            folders: Mutex::default(),
            excludes: Mutex::default(),
            newest: AtomicI32::new(0),
            ended: AtomicI32::new(0),
            allowance: limit.unwrap_or(0) / SHARE,
            has_failed: AtomicBool::new(false),
        })
    }

    /// Whether some folder could not be watched. Nothing that it says can be relied on then.
    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Relaxed)
    }

    /// Before a walk, which names them anew.
    pub fn forget_folders(&self) {
        lock(&self.folders).clear();
        lock(&self.excludes).clear();
    }

    /// Before the ignore files of a folder that holds `.git` are read.
    pub fn add_repository(&self, absolute: &Path) {
        let file = absolute.join(ignores::EXCLUDES);
        let stamp = stamp_of(&file);
        lock(&self.excludes).push((file, stamp));
    }

    pub fn has_new_excludes(&self) -> bool {
        (lock(&self.excludes).iter()).any(|(file, stamp)| stamp_of(file) != *stamp)
    }

    pub fn add_folder(&self, path: &WorkspacePath, absolute: &Path) {
        if self.has_failed() {
            return;
        }
        let names = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE;
        let is_covered = match self.add(absolute, names) {
            Ok(id) => {
                let mut folders = lock(&self.folders);
                // One folder can be mounted in two places, and its events name only one.
                let other = folders.insert(id, path.clone());
                other.is_none_or(|other| other == *path) && folders.len() <= MOST_FOLDERS
            }
            // It cannot be listed either, and the folder above it hears when it can.
            Err(error) => !path.is_root() && (error == Errno::ACCESS || is_absent(&error.into())),
        };
        self.has_failed.fetch_or(!is_covered, Relaxed);
    }

    /// Whether it can take another file.
    pub fn has_room(&self) -> bool {
        !self.has_failed() && self.newest.load(Relaxed) - self.ended.load(Relaxed) < self.allowance
    }

    pub fn add_file(&self, absolute: &Path) -> Option<WatchId> {
        if !self.has_room() {
            return None;
        }
        // A write through a memory map is announced only by its close.
        let added = self.add(absolute, WatchFlags::CLOSE_WRITE);
        self.has_failed
            .fetch_or(added == Err(Errno::NOSPC), Relaxed);
        added.ok()
    }

    fn add(&self, absolute: &Path, events: WatchFlags) -> Result<WatchId, Errno> {
        if !is_local(absolute)? {
            return Err(Errno::REMOTE);
        }
        let always = WatchFlags::MODIFY | WatchFlags::ATTRIB | WatchFlags::MASK_ADD;
        let id = inotify::add_watch(&self.queue, absolute, events | always)?;
        self.newest.fetch_max(id, Relaxed);
        Ok(id)
    }

    /// `None` if some of it was lost.
    pub fn news(&self) -> Option<News> {
        let mut buffer = [MaybeUninit::uninit(); 8 << 10];
        let mut events = inotify::Reader::new(&self.queue, &mut buffer);
        let (mut news, folders) = (News::default(), lock(&self.folders));
        loop {
            let event = match events.next() {
                Err(Errno::AGAIN) => return Some(news),
                event => event.ok()?,
            };
            let what = event.events();
            if what.contains(ReadFlags::QUEUE_OVERFLOW) {
                return None;
            }
            self.ended
                .fetch_add(what.contains(ReadFlags::IGNORED).into(), Relaxed);
            let is_listed = |name: &str| match what.contains(ReadFlags::MODIFY) {
                true => ignores::FILES.contains(&name),
                false => name == ".git" || hidden_by(name).is_none(),
            };
            match (folders.get(&event.wd()), event.file_name()) {
                (None, _) => _ = news.files.insert(event.wd()),
                (Some(folder), None) => _ = news.paths.insert(folder.clone()),
                (Some(folder), Some(name)) => {
                    let name = name.to_str().ok().filter(|name| is_listed(name));
                    news.paths.extend(name.map(|name| folder.child(name)));
                }
            }
        }
    }
}

/// The time and size of a file, if it is there.
type Stamp = Option<(SystemTime, u64)>;

fn stamp_of(file: &Path) -> Stamp {
    let about = file.metadata().ok()?;
    Some((about.modified().ok()?, about.len()))
}

/// A network or virtual machine's share does not report what others do to it.
fn is_local(path: &Path) -> Result<bool, Errno> {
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
    Ok(LOCAL.contains(&(rustix::fs::statfs(path)?.f_type as u32)))
}
