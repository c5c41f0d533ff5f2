//! The one place that writes to the workspace.
//!
//! New content is first written beside its file, so that a full disk stops the change before it
//! starts. Then each step is one rename, and if one fails those before it are taken back.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempDir, TempPath};

use crate::change::{Change, Step};
use crate::error::{Error, Result};
use crate::path::WorkspacePath;
use crate::view::{decode, read_regular};
use crate::workspace::Workspace;

/// A step that is ready, and needs only a rename.
enum Staged {
    Replace {
        new: TempPath,
        path: PathBuf,
        old: Vec<u8>,
    },
    Create {
        new: TempPath,
        path: PathBuf,
    },
    /// What is removed waits in `bin` until the whole change is made.
    Rename {
        from: PathBuf,
        to: PathBuf,
        _bin: Option<TempDir>,
    },
}

impl Workspace {
    /// Makes the whole change, or none of it.
    pub fn commit(&self, change: &Change) -> Result<()> {
        self.permit(change).map_err(|(_, error)| error)?;
        let mut new_folders = Vec::new();
        let result = self.stage_and_swap(change, &mut new_folders);
        if result.is_err() {
            new_folders
                .iter()
                .rev()
                .for_each(|folder| drop(fs::remove_dir(folder)));
        }
        result?;
        for step in &change.steps {
            if let Step::Edit { path, after, .. } = step {
                self.cache.keep(path, after.clone());
            }
            step.makes().into_iter().for_each(|path| self.include(path));
            step.makes()
                .into_iter()
                .for_each(|path| self.remember(path));
        }
        Ok(())
    }

    fn stage_and_swap(&self, change: &Change, new_folders: &mut Vec<PathBuf>) -> Result<()> {
        let mut staged = Vec::new();
        for step in &change.steps {
            staged.extend(self.stage(step, new_folders)?);
        }
        for done in 0..staged.len() {
            if let Err(cause) = staged[done].1.swap() {
                staged[..done]
                    .iter()
                    .rev()
                    .for_each(|(_, step)| drop(step.take_back()));
                return Err(Error::io(staged[done].0)(cause));
            }
        }
        Ok(())
    }

    fn stage<'c>(
        &self,
        step: &'c Step,
        new_folders: &mut Vec<PathBuf>,
    ) -> Result<Option<(&'c WorkspacePath, Staged)>> {
        let at = |path| Ok(self.root.absolute(&self.root.replaceable(path)?));
        let (path, staged) = match step {
            Step::Edit {
                path,
                before,
                after,
            } => {
                let real = self.root.absolute(&self.root.writable(path)?);
                let old = read_regular(path, &real)?;
                if decode(path, &old)? != *before.source() {
                    return Err(Error::Conflict {
                        id: path.to_string(),
                        current: None,
                    });
                }
                let new = write_beside(&real, &after.source().encode(), Some(&real));
                (
                    path,
                    new.map(|new| {
                        Some(Staged::Replace {
                            new,
                            path: real,
                            old,
                        })
                    }),
                )
            }
            Step::CreateFile { path, bytes, like } => {
                let (real, like) = (
                    at(path)?,
                    like.as_ref().map(|like| self.root.absolute(like)),
                );
                let new = make_folders(folder_of(&real), new_folders)
                    .and_then(|()| write_beside(&real, bytes, like.as_deref()));
                (
                    path,
                    new.map(|new| Some(Staged::Create { new, path: real })),
                )
            }
            Step::CreateFolder { path } => {
                (path, make_folders(&at(path)?, new_folders).map(|()| None))
            }
            Step::Remove { path } => {
                let from = at(path)?;
                let bin = temporary().tempdir_in(folder_of(&from));
                (
                    path,
                    bin.map(|bin| {
                        Some(Staged::Rename {
                            from,
                            to: bin.path().join("removed"),
                            _bin: Some(bin),
                        })
                    }),
                )
            }
            Step::Rename { from: path, to } => {
                let (from, to) = (at(path)?, at(to)?);
                (
                    path,
                    make_folders(folder_of(&to), new_folders).map(|()| {
                        Some(Staged::Rename {
                            from,
                            to,
                            _bin: None,
                        })
                    }),
                )
            }
        };
        Ok(staged
            .map_err(Error::io(path))?
            .map(|staged| (path, staged)))
    }
}

impl Staged {
    fn swap(&self) -> io::Result<()> {
        match self {
            Self::Replace { new, path, .. } | Self::Create { new, path } => fs::rename(new, path),
            Self::Rename { from, to, .. } => fs::rename(from, to),
        }
    }

    fn take_back(&self) -> io::Result<()> {
        match self {
            Self::Replace { path, old, .. } => {
                fs::rename(write_beside(path, old, Some(path))?, path)
            }
            Self::Create { path, .. } => fs::remove_file(path),
            Self::Rename { from, to, .. } => fs::rename(to, from),
        }
    }
}

/// Named like a sidecar, so that no listing shows it.
fn temporary() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(".carve-").suffix(".crv");
    builder
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn write_beside(path: &Path, bytes: &[u8], like: Option<&Path>) -> io::Result<TempPath> {
    let permissions: Option<Permissions> = like
        .map(fs::metadata)
        .transpose()?
        .map(|it| it.permissions());
    let mut file = temporary().make_in(folder_of(path), |it| fs::File::create_new(it))?;
    permissions
        .into_iter()
        .try_for_each(|permissions| file.as_file().set_permissions(permissions))?;
    file.write_all(bytes)?;
    Ok(file.into_temp_path())
}

fn make_folders(folder: &Path, made: &mut Vec<PathBuf>) -> io::Result<()> {
    let missing: Vec<_> = folder.ancestors().take_while(|it| !it.exists()).collect();
    missing
        .into_iter()
        .rev()
        .try_for_each(|folder| fs::create_dir(folder).map(|()| made.push(folder.to_owned())))
}
