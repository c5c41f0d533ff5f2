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

    pub fn has_other_names(metadata: &Metadata) -> bool {
        metadata.nlink() > 1
    }

    pub fn make_link(target: &str, path: &Path) -> io::Result<()> {
        std::os::unix::fs::symlink(target, path)
    }

    /// Makes the names in a folder last through a power cut.
    pub fn sync_folder(folder: &Path) -> io::Result<()> {
        File::open(folder)?.sync_all()
    }
}

#[cfg(windows)]
mod system {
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

    pub fn has_other_names(_: &Metadata) -> bool {
        false
    }

    pub fn make_link(target: &str, path: &Path) -> io::Result<()> {
        std::os::windows::fs::symlink_file(target, path)
    }

    pub fn sync_folder(_: &Path) -> io::Result<()> {
        Ok(())
    }
}

pub(super) use system::{has_other_names, make_link, sync_folder};
pub(crate) use system::{identity, may_write};
