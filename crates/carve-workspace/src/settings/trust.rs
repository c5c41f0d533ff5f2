//! Whether a settings file's commands may run. Cloning a repository must not be enough.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use super::File;
use crate::root::SETTINGS_FILE;
use crate::state;

pub(super) struct Trust {
    folder: PathBuf,
    text: String,
    /// Holds the trusted text itself, so that any change to the settings ends the trust.
    record: Option<PathBuf>,
    is_vouched_for: bool,
    is_own: OnceLock<bool>,
}

impl Trust {
    pub fn new(file: &File, home: Option<&Path>, is_vouched_for: bool) -> Self {
        let folder = file
            .path
            .parent()
            .and_then(|folder| dunce::canonicalize(folder).ok())
            .unwrap_or_default();
        let record = home.map(|home| home.join("trusted").join(state::key(&folder)));
        Self {
            folder,
            text: file.source.text().to_owned(),
            record,
            is_vouched_for,
            is_own: OnceLock::new(),
        }
    }

    /// Asked anew each time, so that `carve trust` reaches a running server.
    pub fn holds(&self) -> bool {
        let is_recorded = || {
            self.record
                .as_ref()
                .and_then(|record| std::fs::read_to_string(record).ok())
                .is_some_and(|text| text == self.text)
        };
        let is_own = || {
            let is_own = self.is_untracked();
            let _ = is_own && self.grant().is_ok();
            is_own
        };
        self.is_vouched_for || is_recorded() || *self.is_own.get_or_init(is_own)
    }

    pub fn grant(&self) -> io::Result<()> {
        let (record, folder) = self
            .record
            .as_ref()
            .and_then(|it| Some((it, it.parent()?)))
            .ok_or_else(|| io::Error::other("there is none, so set CARVE_STATE_DIR"))?;
        state::make_private_folder(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(self.text.as_bytes())?;
        file.persist(record)?;
        Ok(())
    }

    /// In a repository, only git's own word counts. If it cannot be asked, the file may be tracked.
    fn is_untracked(&self) -> bool {
        let Some(top) = self
            .folder
            .ancestors()
            .find(|folder| folder.join(".git").symlink_metadata().is_ok())
        else {
            return true;
        };
        let mut pathspec = std::ffi::OsString::from(":(icase,literal)");
        // With `/` on every system, since a pathspec that matches nothing would grant the trust.
        for name in self.folder.strip_prefix(top).unwrap_or(&self.folder) {
            pathspec.extend([name, "/".as_ref()]);
        }
        pathspec.push(SETTINGS_FILE);
        let mut git = Command::new("git");
        // Left to search, git would take a tracked folder that looks like a repository for one. And
        // a repository's own configuration could name a program for git to run.
        git.args([
            "--git-dir=.git",
            "--work-tree=.",
            "-c",
            "core.fsmonitor=false",
            "ls-files",
            "--",
        ])
        .arg(pathspec);
        for (name, _) in
            std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GIT_"))
        {
            git.env_remove(name);
        }
        let listed = git.current_dir(top).stdin(Stdio::null()).output();
        listed.is_ok_and(|output| output.status.success() && output.stdout.is_empty())
    }
}
