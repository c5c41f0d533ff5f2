//! The workspace's own folder under the user's state folder. It holds source, so it is private.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub(crate) use carve_state::{home, make_private_folder, open_private};

use crate::error::{Error, Result};

/// A file name that stands for `path`.
pub(crate) fn key(path: &Path) -> String {
    format!(
        "{:032x}",
        xxhash_rust::xxh3::xxh3_128(path.as_os_str().as_encoded_bytes())
    )
}

/// Whether the process whose file this is still runs.
fn is_held(path: &Path) -> bool {
    matches!(
        File::open(path).map(|file| file.try_lock_shared()),
        Ok(Err(TryLockError::WouldBlock))
    )
}

pub(crate) struct State {
    folder: Option<PathBuf>,
    /// A file that this process keeps locked while it runs, so that others can tell that it does.
    presence: OnceLock<(File, tempfile::TempPath)>,
}

impl State {
    pub fn new(home: Option<&Path>, workspace: &Path) -> Self {
        Self {
            folder: home.map(|home| home.join("workspaces").join(key(workspace))),
            presence: OnceLock::new(),
        }
    }

    pub fn path(&self, name: &str) -> Result<PathBuf> {
        let homeless = || {
            Error::io("the state folder")(io::Error::other("there is none, so set CARVE_STATE_DIR"))
        };
        Ok(self.folder.as_ref().ok_or_else(homeless)?.join(name))
    }

    /// Waits until no other process is changing the workspace. Dropping the file lets them.
    pub fn lock(&self) -> Result<File> {
        let (running, lock) = (self.path("running")?, self.path("lock")?);
        let file = make_private_folder(&running)
            .and_then(|()| open_private(&lock))
            .map_err(Error::io(lock.display()))?;
        file.lock().map_err(Error::io(lock.display()))?;
        Ok(file)
    }

    /// Waits until no process is swapping files in any workspace, since one may lie inside another.
    pub fn lock_for_swap(&self) -> Result<File> {
        let lock = self.path("../../lock")?;
        open_private(&lock)
            .and_then(|file| file.lock().map(|()| file))
            .map_err(Error::io(lock.display()))
    }

    /// Keeps bytes that are about to be overwritten outside the journal, and says where.
    pub fn rescue(&self, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.path("rescued")?;
        open_private(&path)
            .and_then(|_| fs::write(&path, bytes))
            .map_err(Error::io(path.display()))?;
        Ok(path)
    }

    /// This process's name in the journal. Only called under the lock.
    pub fn own_name(&self) -> Result<String> {
        if self.presence.get().is_none() {
            let running = self.path("running")?;
            let announce = || {
                let (file, path) = tempfile::Builder::new()
                    .prefix("")
                    .rand_bytes(16)
                    .tempfile_in(&running)?
                    .into_parts();
                file.lock().map(|()| (file, path))
            };
            let _ = self
                .presence
                .set(announce().map_err(Error::io(running.display()))?);
        }
        Ok(self
            .presence
            .get()
            .and_then(|(_, path)| path.file_name())
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned())
    }

    /// The names of the other processes that have changed the workspace and are still running.
    pub fn others_running(&self) -> Result<Vec<String>> {
        let (own, running) = (self.own_name()?, self.path("running")?);
        let mut others = Vec::new();
        for entry in fs::read_dir(&running)
            .map_err(Error::io(running.display()))?
            .flatten()
        {
            let name = entry.file_name().to_string_lossy().into_owned();
            match is_held(&entry.path()) {
                _ if name == own => {}
                true => others.push(name),
                false => drop(fs::remove_file(entry.path())),
            }
        }
        Ok(others)
    }

    /// Writes in this process's file, for others to read while it runs. Only called under the lock.
    pub fn announce(&self, note: &str) -> Result<()> {
        let path = self.path("running")?.join(self.own_name()?);
        fs::write(&path, note).map_err(Error::io(path.display()))
    }

    /// What a running process has announced, the latest if several have.
    pub fn announcement(&self) -> Option<String> {
        let entries = fs::read_dir(self.path("running").ok()?).ok()?.flatten();
        let notes = entries.filter_map(|entry| {
            let (about, path) = (entry.metadata().ok()?, entry.path());
            (about.len() > 0 && is_held(&path)).then_some((about.modified().ok()?, path))
        });
        fs::read_to_string(notes.max()?.1).ok()
    }

    /// Exists while a change is under way, so that a call that only reads need not open the journal.
    /// While formatters run, it holds the number of their entry.
    pub fn marker(&self) -> Result<PathBuf> {
        self.path("changing")
    }
}
