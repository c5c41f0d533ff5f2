//! Permissions, owners and links, which differ by system.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Access {
    pub mode: u32,
    pub user: u32,
    pub group: u32,
}

#[cfg(unix)]
mod system {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    use super::*;

    impl Access {
        pub fn of(metadata: &Metadata) -> Option<Self> {
            Some(Self {
                mode: metadata.mode() & 0o7777,
                user: metadata.uid(),
                group: metadata.gid(),
            })
        }

        /// False if the owner could not be set, which only root may always do.
        pub fn give_to(self, file: &File) -> io::Result<bool> {
            let has_owner = Self::of(&file.metadata()?)
                .is_some_and(|now| (now.user, now.group) == (self.user, self.group));
            let has_owner = has_owner || fchown(file, Some(self.user), Some(self.group)).is_ok();
            file.set_permissions(PermissionsExt::from_mode(self.mode))?;
            Ok(has_owner)
        }
    }

    /// Its device and inode.
    pub fn identity(path: &Path) -> Option<(u64, u64)> {
        path.metadata().ok().map(|it| (it.dev(), it.ino()))
    }

    pub fn may_write(path: &Path) -> bool {
        rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_ok()
    }

    pub fn has_other_names(_: &Path, metadata: &Metadata) -> bool {
        metadata.nlink() > 1
    }

    pub fn make_link(target: &str, path: &Path) -> io::Result<()> {
        std::os::unix::fs::symlink(target, path)
    }

    pub fn remove_file_or_link(path: &Path) -> io::Result<()> {
        std::fs::remove_file(path)
    }

    /// An open file stands in nobody's way here.
    pub fn when_free<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
        attempt()
    }

    /// Makes the names in a folder last through a power cut.
    pub fn sync_folder(folder: &Path) -> io::Result<()> {
        File::open(folder)?.sync_all()
    }
}

#[cfg(windows)]
mod system {
    use std::os::windows::fs::{FileTypeExt, symlink_dir, symlink_file};
    use std::time::{Duration, Instant};

    use super::*;

    impl Access {
        pub fn of(_: &Metadata) -> Option<Self> {
            None
        }

        pub fn give_to(self, _: &File) -> io::Result<bool> {
            Ok(true)
        }
    }

    pub fn identity(_: &Path) -> Option<(u64, u64)> {
        None
    }

    pub fn may_write(_: &Path) -> bool {
        true
    }

    pub fn has_other_names(path: &Path, _: &Metadata) -> bool {
        let about = File::open(path).and_then(winapi_util::file::information);
        about.is_ok_and(|it| it.number_of_links() > 1)
    }

    pub fn make_link(target: &str, path: &Path) -> io::Result<()> {
        match path.with_file_name("").join(target).is_dir() {
            true => symlink_dir(target, path),
            false => symlink_file(target, path),
        }
    }

    pub fn remove_file_or_link(path: &Path) -> io::Result<()> {
        match path.symlink_metadata()?.file_type().is_symlink_dir() {
            true => std::fs::remove_dir(path),
            false => std::fs::remove_file(path),
        }
    }

    /// Tries for a while. A file cannot be replaced while a virus scanner or an indexer has it open.
    pub fn when_free<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
        const ACCESS_DENIED: i32 = 5;
        const SHARING_VIOLATION: i32 = 32;
        let deadline = Instant::now() + Duration::from_secs(2);
        loop {
            let outcome = attempt();
            let code = outcome.as_ref().err().and_then(io::Error::raw_os_error);
            if !matches!(code, Some(ACCESS_DENIED | SHARING_VIOLATION)) || Instant::now() > deadline
            {
                return outcome;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    pub fn sync_folder(_: &Path) -> io::Result<()> {
        Ok(())
    }
}

pub(super) use system::{has_other_names, make_link, remove_file_or_link, sync_folder, when_free};
pub(crate) use system::{identity, may_write};
