//! The only code that writes to the workspace.
//!
//! New content is first written beside its file, so a full disk stops a change before it starts.
//! Then each file is swapped in by one rename. If that is cut short, at any point, the same list of
//! operations is enough to see how far it got and to take it back.

use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::access::{has_other_names, make_link, remove_file_or_link, sync_folder, when_free};
use super::{Access, Kind, Op, Thing, is_same};
use crate::cores;
use crate::error::{Error, Result};
use crate::root::{Root, is_absent};

pub(crate) struct Transfer<'a> {
    pub root: &'a Root,
    /// Its journal entry, which names its temporary files.
    pub id: i64,
    pub ops: &'a [Op],
}

impl Transfer<'_> {
    /// On an error, some operations may be done. Call [`Self::take_back`]. The `lock` is held from
    /// comparing the files to replacing them.
    pub fn make<Lock>(
        &self,
        flush_journal: impl FnOnce() -> Result<()> + Send,
        lock: impl FnOnce() -> Result<Lock>,
    ) -> Result<()> {
        let stage = |(index, op): (usize, &Op)| self.stage(index, op).map_err(Error::io(op.path()));
        // Flushes that wait together are written together.
        let stage_all = || {
            self.ops
                .par_iter()
                .enumerate()
                .map(stage)
                .collect::<Result<Vec<_>>>()
        };
        let (staged, flushed) = cores::on_all(|| rayon::join(stage_all, flush_journal));
        let staged = flushed.and(staged)?;
        let lock = lock()?;
        for (op, staged) in self.ops.iter().zip(staged) {
            if !self.apply_if_due(op, staged.as_deref())? {
                return Err(Error::Conflict {
                    id: op.path().to_string(),
                    current: None,
                });
            }
        }
        drop(lock);
        self.finish(self.ops)
    }

    /// Whether it got to the end. Someone may have edited its files since.
    pub fn is_complete(&self) -> bool {
        !self
            .ops
            .iter()
            .any(|op| self.is_due(op) || self.torn(op).is_some())
    }

    /// Reverses whatever was done. A file that someone else has changed since is left as it is.
    pub fn take_back(&self) -> Result<()> {
        self.remove_temporaries();
        let mut reversed = Vec::new();
        for (index, op) in self.ops.iter().enumerate().rev() {
            let back = self.torn(op).unwrap_or_else(|| op.clone().reversed());
            if self.is_due(&back) {
                self.stage(index, &back)
                    .and_then(|staged| when_free(|| self.apply(&back, staged.as_deref())))
                    .map_err(Error::io(back.path()))?;
                reversed.push(back);
            }
        }
        self.finish(&reversed)
    }

    pub fn remove_temporaries(&self) {
        for (index, op) in self.ops.iter().enumerate() {
            let path = self.root.absolute(op.path());
            let folders = path
                .ancestors()
                .skip(1)
                .take_while(|folder| folder.starts_with(&self.root.folder));
            folders.for_each(|folder| drop(fs::remove_file(self.temporary(folder, index))));
        }
    }

    /// Named like a sidecar, so that no listing shows it.
    fn temporary(&self, folder: &Path, index: usize) -> PathBuf {
        // A workspace inside this one has a journal of its own, with the same numbers.
        let depth = self.root.folder.components().count();
        folder.join(format!(".carve-{depth}-{}-{index}.crv", self.id))
    }

    /// Whether the disk is as `op` expects to find it.
    fn is_due(&self, op: &Op) -> bool {
        let exists = |path| self.root.has(path);
        match op {
            Op::Set {
                path, before: None, ..
            } => !exists(path),
            Op::Set { path, before, .. } => Thing::at(&self.root.absolute(path))
                .is_ok_and(|now| is_same(now.as_ref(), before.as_ref())),
            Op::Rename { from, to } => exists(from) && !exists(to),
        }
    }

    /// The way back, if the file holds the start of its new content over the rest of the old.
    fn torn(&self, op: &Op) -> Option<Op> {
        let (old, new) = op.contents()?;
        let now = Thing::at(&self.root.absolute(op.path())).ok()??.bytes;
        let written = now.iter().zip(new).take_while(|(a, b)| a == b).count();
        let is_torn =
            now != old && now != new && now[written..] == *old.get(written..).unwrap_or_default();
        is_torn.then(|| Op::rewrite(op.path().clone(), now, old.to_vec()))
    }

    /// Writes a file's new content beside it. `None` if there is none, or it must go in place: a
    /// rename would part a file from its hard links, or from an owner that we cannot give.
    fn stage(&self, index: usize, op: &Op) -> io::Result<Option<PathBuf>> {
        let Op::Set {
            path,
            before,
            after: Some(after @ Thing { form, .. }),
        } = op
        else {
            return Ok(None);
        };
        let path = self.root.absolute(path);
        let old = before.as_ref().and_then(|_| path.symlink_metadata().ok());
        if !after.is(Kind::File) || old.as_ref().is_some_and(|it| has_other_names(&path, it)) {
            return Ok(None);
        }
        let folder = path
            .ancestors()
            .skip(1)
            .find(|folder| folder.is_dir())
            .unwrap_or(&self.root.folder);
        let temporary = self.temporary(folder, index);
        let _ = fs::remove_file(&temporary);
        let mut file = File::create_new(&temporary)?;
        let access = form.access.or_else(|| Access::of(old.as_ref()?));
        if !access.map_or(Ok(true), |access| access.give_to(&file))? && old.is_some() {
            return fs::remove_file(temporary).map(|()| None);
        }
        file.write_all(&after.bytes)?;
        // Writing clears the set-user-ID bits.
        access
            .filter(|it| it.mode > 0o777)
            .map(|it| it.give_to(&file))
            .transpose()?;
        file.sync_data()?;
        Ok(Some(temporary))
    }

    /// It compares before each try, since whoever has the file open may be writing to it.
    fn apply_if_due(&self, op: &Op, staged: Option<&Path>) -> Result<bool> {
        let attempt = || match self.is_due(op) {
            true => self.apply(op, staged).map(|()| true),
            false => Ok(false),
        };
        when_free(attempt).map_err(Error::io(op.path()))
    }

    fn apply(&self, op: &Op, staged: Option<&Path>) -> io::Result<()> {
        let path = self.root.absolute(op.path());
        match (op, staged) {
            (_, Some(staged)) => fs::rename(staged, path),
            (Op::Rename { from, .. }, None) => fs::rename(self.root.absolute(from), path),
            (
                Op::Set {
                    after: Some(Thing { form, bytes }),
                    ..
                },
                None,
            ) => match form.kind {
                Kind::Folder => fs::create_dir(path),
                Kind::Link => make_link(&String::from_utf8_lossy(bytes), &path),
                Kind::File => {
                    let mut file = OpenOptions::new().write(true).open(path)?;
                    file.write_all(bytes)?;
                    file.set_len(bytes.len() as u64)?;
                    file.sync_data()
                }
            },
            (
                Op::Set {
                    before: Some(before),
                    ..
                },
                None,
            ) if before.is(Kind::Folder) => match fs::remove_dir(path) {
                // What someone else put there stays, and so does its folder.
                Err(error) if error.kind() == io::ErrorKind::DirectoryNotEmpty => Ok(()),
                result => result,
            },
            (Op::Set { .. }, None) => remove_file_or_link(&path),
        }
    }

    /// Gives new folders their permissions, now that they are filled, and makes it all last.
    fn finish(&self, done: &[Op]) -> Result<()> {
        for op in done.iter().rev() {
            if let Op::Set {
                path,
                after: Some(Thing { form, .. }),
                ..
            } = op
                && let (Kind::Folder, Some(access)) = (form.kind, form.access)
            {
                File::open(self.root.absolute(path))
                    .and_then(|folder| access.give_to(&folder))
                    .map_err(Error::io(path))?;
            }
        }
        let folders: BTreeSet<_> = done
            .iter()
            .flat_map(Op::paths)
            .filter_map(|path| path.parent())
            .collect();
        folders
            .iter()
            .try_for_each(|folder| match sync_folder(&self.root.absolute(folder)) {
                Err(error) if is_absent(&error) => Ok(()),
                result => result.map_err(Error::io(folder)),
            })
    }
}
