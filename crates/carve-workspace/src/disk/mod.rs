//! Changes at the level of the file system. The journal keeps these, and undo reverses them.

mod access;
mod folders;
mod transfer;

use std::fs;
use std::io;
use std::path::Path;

pub(crate) use access::{Access, identity, may_write};
pub(crate) use folders::NewFolders;
use serde::{Deserialize, Serialize};
pub(crate) use transfer::Transfer;

use crate::path::WorkspacePath;
use crate::root::is_absent;

/// What stands at a path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Thing {
    pub form: Form,
    /// A file's content, or where a link leads.
    pub bytes: Vec<u8>,
}

/// The journal stores this as JSON. Without `access`, the system's default applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Form {
    pub kind: Kind,
    pub access: Option<Access>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    File,
    Folder,
    Link,
}

/// Its paths hold no links, except as their last name.
#[derive(Debug, Clone)]
pub(crate) enum Op {
    /// Holds only while `before` is what stands there.
    Set {
        path: WorkspacePath,
        before: Option<Thing>,
        after: Option<Thing>,
    },
    Rename {
        from: WorkspacePath,
        to: WorkspacePath,
    },
}

impl Thing {
    pub fn new(kind: Kind, bytes: Vec<u8>, access: Option<Access>) -> Self {
        Self {
            form: Form { kind, access },
            bytes,
        }
    }

    pub fn file(bytes: Vec<u8>) -> Self {
        Self::new(Kind::File, bytes, None)
    }

    /// Does not follow a link.
    pub fn at(path: &Path) -> io::Result<Option<Self>> {
        let metadata = match path.symlink_metadata() {
            Err(error) if is_absent(&error) => return Ok(None),
            metadata => metadata?,
        };
        let (kind, bytes) = match metadata.file_type() {
            kind if kind.is_dir() => (Kind::Folder, Vec::new()),
            kind if kind.is_file() => (Kind::File, fs::read(path)?),
            kind if kind.is_symlink() => {
                let target = fs::read_link(path)?.into_os_string().into_string();
                (
                    Kind::Link,
                    target
                        .map_err(|_| {
                            io::Error::other("it is a link to a name that is not Unicode")
                        })?
                        .into_bytes(),
                )
            }
            _ => {
                return Err(io::Error::other(
                    "it is a pipe, socket or device, which undo could not bring back",
                ));
            }
        };
        Ok(Some(Self::new(kind, bytes, Access::of(&metadata))))
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.form.kind == kind
    }
}

/// Permissions aside, since an edit keeps whichever the file has by then.
pub(crate) fn is_same(a: Option<&Thing>, b: Option<&Thing>) -> bool {
    a.map(|it| (it.form.kind, &it.bytes)) == b.map(|it| (it.form.kind, &it.bytes))
}

impl Op {
    pub fn rewrite(path: WorkspacePath, before: Vec<u8>, after: Vec<u8>) -> Self {
        Self::Set {
            path,
            before: Some(Thing::file(before)),
            after: Some(Thing::file(after)),
        }
    }

    pub fn create(path: WorkspacePath, thing: Thing) -> Self {
        Self::Set {
            path,
            before: None,
            after: Some(thing),
        }
    }

    pub fn reversed(self) -> Self {
        match self {
            Self::Set {
                path,
                before,
                after,
            } => Self::Set {
                path,
                before: after,
                after: before,
            },
            Self::Rename { from, to } => Self::Rename { from: to, to: from },
        }
    }

    /// Where its result is.
    pub fn path(&self) -> &WorkspacePath {
        let (Self::Set { path, .. } | Self::Rename { to: path, .. }) = self;
        path
    }

    pub fn paths(&self) -> impl Iterator<Item = &WorkspacePath> {
        let from = if let Self::Rename { from, .. } = self {
            Some(from)
        } else {
            None
        };
        from.into_iter().chain([self.path()])
    }

    pub fn is_rename(&self) -> bool {
        matches!(self, Self::Rename { .. })
    }

    pub fn makes(&self) -> bool {
        matches!(self, Self::Set { before: None, .. } | Self::Rename { .. })
    }

    pub fn removes(&self) -> bool {
        matches!(self, Self::Set { after: None, .. } | Self::Rename { .. })
    }

    /// The old and new content, if it changes a file that stays.
    pub fn contents(&self) -> Option<(&[u8], &[u8])> {
        match self {
            Self::Set {
                before: Some(before),
                after: Some(after),
                ..
            } => Some((&before.bytes, &after.bytes)),
            _ => None,
        }
    }
}

/// The paths that `ops` touch, without those inside a folder that they touch as a whole.
pub(crate) fn files(ops: &[Op]) -> Vec<String> {
    let is_gone = |op: &&Op| op.removes();
    let removed: std::collections::HashSet<_> = ops.iter().filter(is_gone).map(Op::path).collect();
    let is_new_folder = |op: &&Op| {
        matches!(op, Op::Set { after: Some(thing), .. } if thing.is(Kind::Folder)) && ops.len() > 1
    };
    let paths = ops
        .iter()
        .filter(|op| !is_new_folder(op))
        .flat_map(Op::paths);
    paths
        .filter(|path| {
            !path
                .parent()
                .is_some_and(|folder| removed.contains(&folder))
        })
        .map(WorkspacePath::to_string)
        .collect()
}
