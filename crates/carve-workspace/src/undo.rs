//! Undo, redo, checkpoints and history. They pass over the changes of another running server.

use carve_syntax::Source;

use crate::disk::{Kind, NewFolders, Op, Thing, is_same};
use crate::error::{Error, Result};
use crate::journal::{Record, Summary};
use crate::path::WorkspacePath;
use crate::sidecar::Trail;
use crate::writer::Writer;
use crate::{diff, merge};

/// What an undo or a redo did.
pub struct Replay {
    /// Of each change, in the order in which they were undone.
    pub descriptions: Vec<String>,
    pub diff: String,
}

/// Both have the top of the stack last.
pub struct History {
    pub undo: Vec<Record>,
    pub redo: Vec<Record>,
    others: Vec<String>,
}

impl History {
    /// Whether another running server made it, so that this one leaves it alone.
    pub fn is_foreign(&self, record: &Record) -> bool {
        self.others.contains(&record.process)
    }

    fn is_own_change(&self, record: &Record) -> bool {
        record.checkpoint.is_none() && !self.is_foreign(record)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Back,
    Forward,
}

impl Writer<'_> {
    pub fn history(&self) -> Result<History> {
        let workspace = self.view.workspace;
        let is_served = |record: &Record| {
            workspace.only_file().is_none_or(|only| {
                record
                    .summary
                    .files
                    .iter()
                    .all(|file| file == only.as_str())
            })
        };
        let [undo, redo] = [self.journal().done()?, self.journal().undone()?]
            .map(|all| all.into_iter().filter(is_served).collect());
        Ok(History {
            undo,
            redo,
            others: workspace.state.others_running()?,
        })
    }

    pub fn diff_of(&self, record: &Record, limit: usize) -> Result<String> {
        Ok(diff::of(&self.journal().ops(record.id)?, limit))
    }

    /// The same for a person, who wants more of the lines around it. `None` if this workspace's
    /// history does not have the change, as when it serves one file and the change is to another.
    pub fn wide_diff_of(&self, id: i64, limit: usize) -> Result<Option<String>> {
        let History { undo, redo, .. } = self.history()?;
        if !undo.iter().chain(&redo).any(|it| it.id == id) {
            return Ok(None);
        }
        Ok(Some(diff::with_context(&self.journal().ops(id)?, limit, 3)))
    }

    /// Differs after another [`Workspace`](crate::Workspace) has written to the journal.
    pub fn revision(&self) -> Result<i64> {
        self.journal().revision()
    }

    /// Undoes or redoes everything from the top of that stack down to the change `id`. This is for
    /// a person, so it takes the changes of running servers too. Checkpoints fare as in
    /// [`undo`](Self::undo) and [`redo`](Self::redo), so that an agent can still go back to them.
    pub fn replay_through(&self, id: i64, direction: Direction, dry_run: bool) -> Result<Replay> {
        let history = self.history()?;
        let (stack, verb) = match direction {
            Direction::Back => (history.undo, "undo"),
            Direction::Forward => (history.redo, "redo"),
        };
        let last = stack
            .iter()
            .position(|it| it.id == id)
            .ok_or(Error::NothingTo(verb))?;
        let is_change = |it: &Record| it.checkpoint.is_none();
        let last = match direction {
            Direction::Back => last + usize::from(!is_change(&stack[last])),
            Direction::Forward => stack[..last]
                .iter()
                .rposition(is_change)
                .map_or(0, |it| it + 1),
        };
        if !stack[last..].iter().any(is_change) {
            return Err(Error::NothingTo(verb));
        }
        self.replay_all(stack[last..].iter().rev(), direction, dry_run, 0)
    }

    /// Returns its place in the undo stack.
    pub fn checkpoint(&self, name: &str) -> Result<usize> {
        self.journal()
            .mark(&self.view.workspace.state.own_name()?, name)?;
        Ok(self.journal().done()?.len() - 1)
    }

    /// Undoes the last change, or all those after the checkpoint `to`, which stays.
    pub fn undo(&self, to: Option<&str>, dry_run: bool, diff_limit: usize) -> Result<Replay> {
        let history = self.history()?;

        let first = match to {
            None => history
                .undo
                .iter()
                .rposition(|record| history.is_own_change(record))
                .ok_or(Error::NothingTo("undo"))?,
            Some(name) => {
                let unknown = || Error::NoCheckpoint {
                    name: name.to_owned(),
                    known: history
                        .undo
                        .iter()
                        .filter_map(|it| it.checkpoint.clone())
                        .collect(),
                };
                history
                    .undo
                    .iter()
                    .position(|it| it.checkpoint.as_deref() == Some(name))
                    .ok_or_else(unknown)?
                    + 1
            }
        };
        self.replay_all(
            history.undo[first..]
                .iter()
                .rev()
                .filter(|it| !history.is_foreign(it)),
            Direction::Back,
            dry_run,
            diff_limit,
        )
    }

    /// Forgets the last change and leaves its files alone, so that undo can reach those before it.
    pub fn skip(&self, dry_run: bool) -> Result<String> {
        let history = self.history()?;
        let last = history
            .undo
            .iter()
            .rfind(|record| history.is_own_change(record))
            .ok_or(Error::NothingTo("undo"))?;
        if !dry_run {
            self.journal().abandon(last.id)?;
        }
        Ok(last.summary.description.clone())
    }

    /// Redoes the last change undone, with the checkpoints around it.
    pub fn redo(&self, dry_run: bool, diff_limit: usize) -> Result<Replay> {
        let history = self.history()?;
        let own: Vec<_> = history
            .redo
            .iter()
            .rev()
            .filter(|it| !history.is_foreign(it))
            .collect();
        let mut changes = own
            .iter()
            .enumerate()
            .filter(|(_, it)| it.checkpoint.is_none())
            .map(|(at, _)| at);
        changes.next().ok_or(Error::NothingTo("redo"))?;
        self.replay_all(
            own[..changes.next().unwrap_or(own.len())].iter().copied(),
            Direction::Forward,
            dry_run,
            diff_limit,
        )
    }

    /// If one is refused, those before it are put back.
    fn replay_all<'r>(
        &self,
        records: impl Iterator<Item = &'r Record>,
        direction: Direction,
        dry_run: bool,
        diff_limit: usize,
    ) -> Result<Replay> {
        let mut replay = Replay {
            descriptions: Vec::new(),
            diff: String::new(),
        };
        let mut done: Vec<(&Record, Vec<Op>)> = Vec::new();
        for record in records {
            let made = match dry_run {
                // Only the first can be fitted to the disk, since the others would come after it.
                true if !replay.descriptions.is_empty() => self.recorded(record, direction),
                true => self.wanted(record, direction),
                false => self
                    .wanted(record, direction)
                    .and_then(|wanted| self.flip(record, wanted)),
            };
            match made {
                Ok(ops) => {
                    replay.descriptions.extend(
                        record
                            .checkpoint
                            .is_none()
                            .then(|| record.summary.description.clone()),
                    );
                    replay.diff += &diff::of(&ops, diff_limit.saturating_sub(replay.diff.len()));
                    replay
                        .diff
                        .truncate(replay.diff.floor_char_boundary(2 * diff_limit));
                    done.extend((!dry_run).then_some((record, ops)));
                }
                Err(error) => {
                    for (record, ops) in done.into_iter().rev() {
                        self.flip(record, ops.into_iter().rev().map(Op::reversed).collect())?;
                    }
                    return Err(error);
                }
            }
        }
        Ok(replay)
    }

    fn recorded(&self, record: &Record, direction: Direction) -> Result<Vec<Op>> {
        let ops = self.journal().ops(record.id)?;
        Ok(if direction == Direction::Back {
            ops.into_iter().rev().map(Op::reversed).collect()
        } else {
            ops
        })
    }

    /// The operations that take the workspace, as it is now, across `record`.
    fn wanted(&self, record: &Record, direction: Direction) -> Result<Vec<Op>> {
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

    /// Makes `ops`, and moves `record` to the other stack.
    fn flip(&self, record: &Record, mut ops: Vec<Op>) -> Result<Vec<Op>> {
        let workspace = self.view.workspace;
        let mut trail = Trail::new(workspace);
        trail.follow_renames(&ops);
        // A folder that the change made can go only once its sidecars have left.
        let reused: Vec<_> = ops
            .iter()
            .filter(|op| op.is_rename())
            .map(|op| op.path().clone())
            .collect();
        let is_emptied = |op: &mut Op| matches!(op, Op::Set { path, before: Some(it), after: None } if it.is(Kind::Folder) && !reused.contains(path));
        let emptied: Vec<_> = ops.extract_if(.., is_emptied).collect();
        let (mut last, _) = trail.finish();
        last.extend(emptied.iter().cloned());
        self.transact(&Summary::default(), Some(record.id), &mut ops, last)?;
        ops.extend(
            emptied
                .into_iter()
                .filter(|op| !workspace.root.absolute(op.path()).exists()),
        );
        for op in ops.iter().filter(|op| workspace.shown.has(op.path())) {
            let parse = |bytes| self.view.parse(op.path(), Source::decode(bytes).ok()?).ok();
            if let Some((before, after)) = op
                .contents()
                .and_then(|(before, after)| parse(before).zip(parse(after)))
            {
                workspace.shown.advance(op.path(), &before, &after);
            }
        }
        Ok(ops)
    }
}
