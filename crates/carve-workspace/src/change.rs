//! A change to the workspace, as a value. Nothing happens until it is committed.

use std::sync::Arc;

use carve_syntax::Document;

use crate::disk::{Access, Kind, NewFolders, Op, Thing};
use crate::error::{Error, Result};
use crate::journal::SIZE_LIMIT;
use crate::path::WorkspacePath;
use crate::workspace::Workspace;

/// The diff, the journal, undo and the policy all read this one value.
#[derive(Default)]
pub struct Change {
    pub(crate) ops: Vec<Op>,
    pub(crate) documents: Vec<Revision>,
    /// The renames that `ops` makes by deleting a file and creating another.
    pub(crate) implied_renames: Vec<Op>,
}

/// An edited file, already parsed.
pub(crate) struct Revision {
    pub path: WorkspacePath,
    pub real: WorkspacePath,
    pub before: Arc<Document>,
    pub after: Arc<Document>,
}

/// A part of a change, with paths as the caller named them. No two name the same path.
pub(crate) enum Step {
    /// Holds only while the file still is `before`.
    Edit {
        path: WorkspacePath,
        before: Arc<Document>,
        after: Arc<Document>,
    },
    /// `like` is a file whose permissions the new one gets.
    CreateFile {
        path: WorkspacePath,
        bytes: Vec<u8>,
        like: Option<WorkspacePath>,
    },
    CreateFolder {
        path: WorkspacePath,
    },
    /// A file, a link, or a folder with all that it holds.
    Remove {
        path: WorkspacePath,
    },
    Rename {
        from: WorkspacePath,
        to: WorkspacePath,
        /// The files under `from` whose text changes on the way.
        edited: Vec<Revision>,
    },
}

impl Step {
    /// The path that it brings into being.
    pub fn makes(&self) -> Option<&WorkspacePath> {
        match self {
            Self::CreateFile { path, .. }
            | Self::CreateFolder { path }
            | Self::Rename { to: path, .. } => Some(path),
            Self::Edit { .. } | Self::Remove { .. } => None,
        }
    }

    /// The path that is gone afterwards.
    pub fn removes(&self) -> Option<&WorkspacePath> {
        match self {
            Self::Remove { path } | Self::Rename { from: path, .. } => Some(path),
            _ => None,
        }
    }
}

impl Workspace {
    /// Turns steps into a change, if they may be made. Fails with the index of the step at fault.
    pub(crate) fn change(&self, steps: Vec<Step>) -> Result<Change, (usize, Error)> {
        self.permit_steps(&steps)?;
        let mut lowering = Lowering {
            workspace: self,
            change: Change::default(),
            new_folders: NewFolders::default(),
            size: 0,
        };
        for (index, step) in steps.into_iter().enumerate() {
            let first = lowering.change.ops.len();
            lowering
                .add(step)
                .and_then(|()| self.permit_ops(&lowering.change.ops[first..]))
                .map_err(|error| (index, error))?;
        }
        Ok(lowering.change)
    }
}

struct Lowering<'w> {
    workspace: &'w Workspace,
    change: Change,
    new_folders: NewFolders,
    /// Of what is deleted.
    size: u64,
}

impl Lowering<'_> {
    fn add(&mut self, step: Step) -> Result<()> {
        let root = &self.workspace.root;
        let op = match step {
            Step::Edit {
                path,
                before,
                after,
            } => {
                let op = Op::rewrite(
                    root.writable(&path)?,
                    before.source().encode(),
                    after.source().encode(),
                );
                self.change.documents.push(Revision {
                    path,
                    real: op.path().clone(),
                    before,
                    after,
                });
                op
            }
            Step::CreateFile { path, bytes, like } => {
                let access =
                    like.and_then(|like| Access::of(&root.absolute(&like).metadata().ok()?));
                Op::create(
                    self.make_room(&path)?,
                    Thing::new(Kind::File, bytes, access),
                )
            }
            Step::CreateFolder { path } => {
                let real = self.make_room(&path)?;
                self.change.ops.extend(self.new_folders.make(real));
                return Ok(());
            }
            Step::Rename { from, to, edited } => {
                let (from, to) = (root.replaceable(&from)?, self.make_room(&to)?);
                if edited.iter().any(|it| it.real == from) {
                    let (from, to) = (from.clone(), to.clone());
                    self.change.implied_renames.push(Op::Rename { from, to });
                }
                return self.rename(from, to, &edited);
            }
            Step::Remove { path } => return self.remove(&root.replaceable(&path)?),
        };
        self.change.ops.push(op);
        Ok(())
    }

    /// No operation both renames and rewrites, so what is edited is deleted and made anew, and a
    /// folder that holds such a file moves piece by piece.
    fn rename(
        &mut self,
        from: WorkspacePath,
        to: WorkspacePath,
        edited: &[Revision],
    ) -> Result<()> {
        let Some(inner) = edited.iter().find(|it| from.holds(&it.real)) else {
            self.change.ops.push(Op::Rename { from, to });
            return Ok(());
        };
        let absolute = self.workspace.root.absolute(&from);
        let before = Thing::at(&absolute).map_err(Error::io(&from))?;
        let access = before.as_ref().and_then(|it| it.form.access);
        if inner.real == from {
            if before.as_ref().map(|it| &it.bytes) != Some(&inner.before.source().encode()) {
                let (id, current) = (from.to_string(), None);
                return Err(Error::Conflict { id, current });
            }
            let file = Thing::new(Kind::File, inner.after.source().encode(), access);
            self.change.ops.push(Op::create(to, file));
        } else {
            let folder = Thing::new(Kind::Folder, Vec::new(), access);
            self.change.ops.push(Op::create(to.clone(), folder));
            for entry in std::fs::read_dir(&absolute).map_err(Error::io(&from))? {
                let name = entry.map_err(Error::io(&from))?.file_name();
                let name = name.to_str().ok_or_else(|| not_unicode(&from))?;
                self.rename(from.child(name), to.child(name), edited)?;
            }
        }
        self.change.ops.push(Op::Set {
            path: from,
            before,
            after: None,
        });
        Ok(())
    }

    /// Makes the folders that `path` needs, and returns where it really is.
    fn make_room(&mut self, path: &WorkspacePath) -> Result<WorkspacePath> {
        let root = &self.workspace.root;
        let real = root.replaceable(path)?;
        self.change.ops.extend(self.new_folders.around(root, &real));
        Ok(real)
    }

    /// Everything is read first, ignored or not, so that undo can bring it back.
    fn remove(&mut self, top: &WorkspacePath) -> Result<()> {
        let root = &self.workspace.root;
        for entry in walkdir::WalkDir::new(root.absolute(top))
            .follow_root_links(false)
            .contents_first(true)
        {
            let entry = entry.map_err(|error| Error::io(top)(error.into()))?;
            let path = WorkspacePath::within(&root.folder, entry.path());
            let path = path.ok_or_else(|| not_unicode(top))?;
            self.size += entry.metadata().map_or(0, |it| it.len());
            if self.size > SIZE_LIMIT {
                return Err(Error::TooLargeToUndo {
                    path: top.to_string(),
                    limit: SIZE_LIMIT,
                });
            }
            let is_special = !(entry.file_type().is_file()
                || entry.file_type().is_dir()
                || entry.file_type().is_symlink());
            if is_special {
                return Err(Error::Special(path.to_string()));
            }
            let before = Thing::at(entry.path()).map_err(Error::io(&path))?;
            self.change.ops.push(Op::Set {
                path,
                before,
                after: None,
            });
        }
        Ok(())
    }
}

fn not_unicode(folder: &WorkspacePath) -> Error {
    Error::invalid(
        "node_id",
        format!("{folder} holds a name that is not Unicode, which undo could not bring back."),
    )
}
