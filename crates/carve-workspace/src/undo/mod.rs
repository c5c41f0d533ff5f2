//! Undo, redo, checkpoints and history. They pass over the changes of another running server.

mod fit;

use carve_syntax::Source;

use crate::diff;
use crate::disk::{Kind, Op};
use crate::error::{Error, Result};
use crate::journal::{Record, Summary};
use crate::sidecar::Trail;
use crate::writer::Writer;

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
