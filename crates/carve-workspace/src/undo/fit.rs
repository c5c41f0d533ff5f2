//! Fitting a recorded change to files that may have changed since.

use carve_syntax::Source;

use super::Direction;
use crate::disk::{Kind, NewFolders, Op, Thing, is_same};
use crate::error::{Error, Result};
use crate::journal::Record;
use crate::merge;
use crate::path::WorkspacePath;
use crate::writer::Writer;

impl Writer<'_> {
    /// The operations that take the workspace, as it is now, across `record`.
    pub(super) fn wanted(&self, record: &Record, direction: Direction) -> Result<Vec<Op>> {
        self.view.check_cancelled()?;
        let ops = self.recorded(record, direction)?;
        let root = &self.view.workspace.root;
        let mut fitted: Vec<Op> = Vec::new();
        let mut new_folders = NewFolders::default();
        for op in ops {
            let refusal = |path: &WorkspacePath| Error::Diverged {
                path: path.to_string(),
                description: record.summary.description.clone(),
            };
            op.paths().try_for_each(|path| {
                root.is_direct(path)
                    .then_some(())
                    .ok_or_else(|| refusal(path))
            })?;
            let path = op.path().clone();
            if let Some(clearing) = self.clear_sidecars(&op) {
                fitted.extend(clearing.into_iter().chain([op]));
                continue;
            }
            let Some(op) = self.fit(op).map_err(|()| refusal(&path))? else {
                continue;
            };
            // The folder around it may have been deleted since.
            fitted.extend(new_folders.around(root, &path));
            new_folders.provided(path);
            fitted.push(op);
        }
        self.view.workspace.permit_ops(&fitted)?;
        Ok(fitted)
    }

    /// Sidecars outlive their files, and so may keep up a folder where another is to be moved back.
    /// These operations carry them into that one, and remove their folder.
    fn clear_sidecars(&self, op: &Op) -> Option<Vec<Op>> {
        let (root, Op::Rename { from, to }) = (&self.view.workspace.root, op) else {
            return None;
        };
        let folder = Thing::at(&root.absolute(to))
            .ok()?
            .filter(|it| it.is(Kind::Folder) && root.absolute(from).is_dir())?;
        let carry = |entry: std::io::Result<std::fs::DirEntry>| {
            let name = entry.ok()?.file_name().into_string().ok()?;
            let (old, new) = (to.child(&name), from.child(&name));
            (crate::sidecar::is_sidecar(&old) && !root.absolute(&new).exists())
                .then_some(Op::Rename { from: old, to: new })
        };
        let mut ops: Vec<_> = std::fs::read_dir(root.absolute(to))
            .ok()?
            .map(carry)
            .collect::<Option<_>>()?;
        ops.push(Op::Set {
            path: to.clone(),
            before: Some(folder),
            after: None,
        });
        Some(ops)
    }

    /// `None` if its result is there already, and an error if an outside change is in its way.
    fn fit(&self, op: Op) -> Result<Option<Op>, ()> {
        let root = &self.view.workspace.root;
        let (path, before, after) = match op {
            Op::Rename { ref from, ref to } if root.has(from) != root.has(to) => {
                return Ok(root.has(from).then_some(op.clone()));
            }
            Op::Rename { .. } => return Err(()),
            Op::Set {
                path,
                before,
                after,
            } => (path, before, after),
        };
        let now = Thing::at(&root.absolute(&path)).map_err(drop)?;
        let after = match (&now, before, after) {
            (_, _, after) if is_same(now.as_ref(), after.as_ref()) => return Ok(None),
            (_, before, after) if is_same(now.as_ref(), before.as_ref()) => after,
            // A sidecar keeps every entry that it has gained.
            _ if crate::sidecar::is_sidecar(&path) => return Ok(None),
            (Some(now), Some(base), Some(wanted)) if now.is(Kind::File) => {
                let merged = merge::lines(&base.bytes, &wanted.bytes, &now.bytes).ok_or(())?;
                let has_errors = |bytes: &[u8]| {
                    let document = Source::decode(bytes)
                        .ok()
                        .and_then(|source| self.view.parse(&path, source).ok());
                    document.is_some_and(|it| !it.syntax_errors().is_empty())
                };
                if has_errors(&merged) && !has_errors(&now.bytes) && !has_errors(&wanted.bytes) {
                    return Err(());
                }
                Some(Thing::file(merged))
            }
            _ => return Err(()),
        };
        Ok(Some(Op::Set {
            path,
            before: now,
            after,
        }))
    }
}
