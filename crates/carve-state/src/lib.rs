//! The user's state folder, which the editor and the desktop share.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

/// `CARVE_STATE_DIR`, or `carve` in the user's state folder.
pub fn home() -> Option<PathBuf> {
    let chosen = std::env::var_os("CARVE_STATE_DIR")
        .filter(|it| !it.is_empty())
        .map(PathBuf::from);
    let home = chosen.or_else(|| {
        Some(
            dirs::state_dir()
                .or_else(dirs::data_local_dir)?
                .join("carve"),
        )
    })?;
    std::path::absolute(home).ok()
}

/// Makes a folder, and those above it, that only its owner can enter.
pub fn make_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Opens a file to read and write. A new one can be read only by its owner.
pub fn open_private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
}
