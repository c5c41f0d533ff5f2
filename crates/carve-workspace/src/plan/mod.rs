//! From operations to one change. All their IDs refer to the state before any of them.

mod entries;
mod retouch;

use std::collections::BTreeMap;
use std::sync::Arc;

use carve_syntax::{Clipping, Edit, EditError, Language, LookupError, Outcome, Place, Side};

pub use self::retouch::Retouch;
use crate::change::{Change, Step};
use crate::cores;
use crate::error::{Error, Result};
use crate::lookup::{Located, Target};
use crate::operation::{Operation, Position};
use crate::path::WorkspacePath;
use crate::sidecar::Touch;
use crate::view::View;

pub struct Plan {
    pub change: Change,
    /// One for each operation.
    pub results: Vec<Done>,
}

#[derive(Debug, Clone, Default)]
pub struct Done {
    pub outcome: Outcome,
    /// Of a new file.
    pub language: Option<&'static Language>,
    /// Of an updated node, from its sidecar.
    pub version: Option<usize>,
    pub(crate) tool: &'static str,
    /// The ID of the node that it is about, as it was before.
    subject: String,
    /// For the history.
    pub(crate) description: String,
    pub(crate) touches: Vec<Touch>,
    /// The file or folder that it brings into being.
    pub(crate) made: Option<WorkspacePath>,
}

/// An operation that cannot be done.
#[derive(Debug)]
pub struct Fault {
    pub operation: usize,
    pub error: Error,
}

/// An edit inside a file, with the node that it is about.
struct Inside<'o> {
    operation: usize,
    at: Located,
    what: What<'o>,
}

enum What<'o> {
    Insert(Side, &'o str),
    Paste(Side, Clipping),
    Update(&'o str),
    Replace {
        old_text: &'o str,
        snippet: &'o str,
    },
    Delete,
    /// A deletion that only comes with the operation, like that of an import.
    Tidy,
    /// An insert at the end that only comes with it, like an export.
    Append(&'o str),
}

impl Inside<'_> {
    fn edit(&self) -> Edit<'_> {
        let node = self.at.node();
        match self.what {
            What::Insert(side, snippet) => Edit::Insert {
                place: Place { side, node },
                snippet,
            },
            What::Paste(side, ref clipping) => Edit::Paste {
                place: Place { side, node },
                clipping,
            },
            What::Append(snippet) => Edit::Insert {
                place: Place {
                    side: Side::End,
                    node,
                },
                snippet,
            },
            What::Update(snippet) => Edit::Update { node, snippet },
            What::Replace { old_text, snippet } => Edit::Replace {
                node,
                old_text,
                snippet,
            },
            What::Delete | What::Tidy => Edit::Delete { node },
        }
    }
}

struct Planner<'v, 'o> {
    view: &'v View<'v>,
    operation: usize,
    files: BTreeMap<WorkspacePath, Vec<Inside<'o>>>,
    retouched: BTreeMap<WorkspacePath, retouch::Done>,
    steps: Vec<(usize, Step)>,
    results: Vec<Done>,
}

impl View<'_> {
    /// Fails with every operation whose IDs are wrong, or else with one for each file.
    pub fn plan(&self, asked: &[Operation], retouches: &[Retouch]) -> Result<Plan, Vec<Fault>> {
        let results = vec![Done::default(); asked.len()];
        let mut planner = Planner {
            view: self,
            operation: 0,
            files: BTreeMap::new(),
            retouched: BTreeMap::new(),
            steps: Vec::new(),
            results,
        };
        planner.retouch(retouches).map_err(|fault| vec![fault])?;
        let mut faults = Vec::new();
        for (index, operation) in asked.iter().enumerate() {
            planner.operation = index;
            faults.extend(planner.add(operation).err().map(|error| Fault {
                operation: index,
                error,
            }));
        }
        faults.extend(retouches.iter().filter_map(|it| planner.append(it).err()));
        if faults.is_empty() {
            let files = std::mem::take(&mut planner.files);
            faults.extend(
                files
                    .into_iter()
                    .filter_map(|(path, edits)| planner.edit_file(path, &edits).err()),
            );
        }
        if !faults.is_empty() {
            faults.sort_by_key(|fault| fault.operation);
            return Err(faults);
        }
        planner.finish_retouches().map_err(|fault| vec![fault])?;
        let (operations, steps): (Vec<_>, _) = planner.steps.into_iter().unzip();
        let change = self.workspace.change(steps).map_err(|(step, error)| {
            vec![Fault {
                operation: operations[step],
                error,
            }]
        })?;
        for (done, operation) in planner.results.iter_mut().zip(asked) {
            done.describe(operation);
        }
        Ok(Plan {
            change,
            results: planner.results,
        })
    }
}

impl Done {
    fn describe(&mut self, operation: &Operation) {
        let (old, new) = (&self.subject, self.outcome.id.as_deref().unwrap_or(""));
        (self.tool, self.description) = match operation {
            Operation::Insert { .. } | Operation::Create { .. } => {
                ("insert", format!("insert {new}"))
            }
            Operation::Update { .. } => ("update", format!("update {old}")),
            Operation::Delete { .. } => ("delete", format!("delete {old}")),
            Operation::Move { parent, .. } => ("move", format!("move {old} -> {parent}")),
            Operation::Retouch {
                tool, description, ..
            } => (*tool, description.clone()),
        };
    }
}

impl<'o> Planner<'_, 'o> {
    fn add(&mut self, operation: &'o Operation) -> Result<()> {
        self.view.check_cancelled()?;
        match operation {
            Operation::Insert {
                parent,
                position,
                snippet,
            } => {
                let (side, at) = self.place(parent, position)?;
                self.inside(at, What::Insert(side, snippet))?;
            }
            Operation::Create {
                folder,
                name,
                content,
                language,
            } => self.create(folder, name, content, *language)?,
            Operation::Update {
                id,
                snippet,
                old_text,
                expected_hash,
            } => {
                let target = self.target(id, expected_hash.as_deref(), old_text.is_none())?;
                let no_text = || {
                    Error::invalid(
                        "node_id",
                        format!("{id} is a folder. Update a file or a node in one."),
                    )
                };
                let at = self.view.locate(&target)?.ok_or_else(no_text)?;
                self.inside(
                    at,
                    old_text
                        .as_ref()
                        .map_or(What::Update(snippet), |old_text| What::Replace {
                            old_text,
                            snippet,
                        }),
                )?;
            }
            Operation::Delete { id, expected_hash } => {
                match self.target(id, expected_hash.as_deref(), true)? {
                    Target::Node(at) => self.inside(at, What::Delete)?,
                    Target::File(path) | Target::Folder(path) => self.step(Step::Remove { path }),
                }
            }
            Operation::Move {
                id,
                parent,
                position,
                name,
                expected_hash,
            } => match self.target(id, expected_hash.as_deref(), true)? {
                Target::Node(from) => self.move_node(from, parent, position, name.is_some())?,
                Target::File(from) | Target::Folder(from) => {
                    let to = self.view.moved_path(&from, parent, name.as_deref())?;
                    let edited = Vec::new();
                    self.step(Step::Rename { from, to, edited });
                }
            },
            Operation::Retouch { id: None, .. } => {}
            Operation::Retouch {
                id: Some(id),
                file_name,
                ..
            } => {
                let target = self.target(id, None, false)?;
                if let Some(at) = self.view.locate(&target)? {
                    self.credit(&self.carried(&at)?, file_name.as_deref())?;
                }
            }
        }
        Ok(())
    }

    fn inside(&mut self, at: Located, what: What<'o>) -> Result<()> {
        if matches!(what, What::Update(_)) {
            self.refuse_retouches_in(&at)?;
        }
        let at = self.carried(&at)?;
        self.files.entry(at.path.clone()).or_default().push(Inside {
            operation: self.operation,
            at,
            what,
        });
        Ok(())
    }

    /// `is_whole` says that all of it is to be replaced, deleted or moved.
    fn target(&mut self, id: &str, expected_hash: Option<&str>, is_whole: bool) -> Result<Target> {
        let target = self.view.resolve(id)?;
        if is_whole && self.view.is_between_nodes(id, &target) {
            let advice = format!(
                "To change all of {}, use that ID. To change a comment, use old_text.",
                target.id()
            );
            return Err(Error::invalid(
                "node_id",
                format!("{id} is a blank or comment line. {advice}"),
            ));
        }
        self.results[self.operation].subject = target.id();
        let Some(expected) = expected_hash else {
            return self.view.refuse_unseen_change(&target).map(|()| target);
        };
        match self.view.locate(&target)? {
            Some(now) if now.node().hash() == expected => Ok(target),
            Some(now) => Err(self.view.conflict(&now)),
            None => Err(Error::invalid(
                "expected_hash",
                "A folder has no hash. Leave expected_hash out.",
            )),
        }
    }

    fn place(&self, parent: &str, position: &Position) -> Result<(Side, Located)> {
        let parent = self.view.resolve(parent)?;
        let inside = self.view.locate(&parent)?;
        let needs_name = || {
            Error::invalid(
                "file_name",
                format!(
                    "file_name is required, because {} is a folder. To add code, give a file or a node in one as the parent.",
                    parent.id()
                ),
            )
        };
        let (side, sibling) = match position {
            Position::Start => return Ok((Side::Start, inside.ok_or_else(needs_name)?)),
            Position::End => return Ok((Side::End, inside.ok_or_else(needs_name)?)),
            Position::Before(sibling) => (Side::Before, sibling),
            Position::After(sibling) => (Side::After, sibling),
        };
        let relative = match inside
            .as_ref()
            .map(|parent| parent.node().find(sibling).map(|node| parent.with(node)))
        {
            Some(Ok(found)) => return Ok((side, found)),
            relative => relative.and_then(Result::err).map(|cause| Error::Lookup {
                id: sibling.clone(),
                cause,
            }),
        };
        let holds = |found: &Located| match &inside {
            Some(parent) => parent.node().contains(found.node()) && parent.node() != found.node(),
            None => parent.path().holds(&found.path),
        };
        match relative {
            Some(
                error @ Error::Lookup {
                    cause: LookupError::Ambiguous(_),
                    ..
                },
            ) => Err(error),
            Some(error) if !sibling.contains(':') => Err(error),
            _ => match self.view.resolve(sibling)? {
                Target::Node(found) if holds(&found) => Ok((side, found)),
                other => Err(Error::invalid(
                    "position",
                    format!(
                        "{} is not inside {}. Give its own parent, or one of this parent's children.",
                        other.id(),
                        parent.id()
                    ),
                )),
            },
        }
    }

    fn move_node(
        &mut self,
        from: Located,
        parent: &str,
        position: &Position,
        is_renamed: bool,
    ) -> Result<()> {
        if is_renamed {
            return Err(Error::invalid(
                "file_name",
                "file_name renames a file or folder. To move code to a new file, create the file first.",
            ));
        }
        let (side, to) = self.place(parent, position)?;
        let is_beside_itself =
            from.node() == to.node() && matches!(side, Side::Before | Side::After);
        if is_beside_itself {
            self.results[self.operation].outcome.id = Some(from.node().id());
        } else if from.node().contains(to.node()) {
            return Err(Error::invalid(
                "dest_parent_id",
                format!("Cannot move {} into itself.", from.node().id()),
            ));
        } else {
            let clipping = self.carried(&from)?.node().clipping();
            self.inside(to, What::Paste(side, clipping))?;
            self.inside(from, What::Delete)?;
        }
        Ok(())
    }

    fn edit_file(&mut self, path: WorkspacePath, inside: &[Inside]) -> Result<(), Fault> {
        let Some(first) = inside.first() else {
            return Ok(());
        };
        let before = first.at.document.clone();
        // A protected file is refused as that, whatever else is wrong with the edit.
        self.view
            .workspace
            .root
            .writable(&path)
            .map_err(|error| Fault {
                operation: first.operation,
                error,
            })?;
        let edits: Vec<_> = inside.iter().map(Inside::edit).collect();
        let edited = before.apply_with(&edits, cores::both).map_err(|refusal| {
            let cause = match refusal.error {
                EditError::Overlap { other } => EditError::Overlap {
                    other: inside[other].operation,
                },
                cause => cause,
            };
            Fault {
                operation: inside[refusal.edit].operation,
                error: Error::Edit {
                    path: path.to_string(),
                    cause,
                },
            }
        })?;
        let before = match self.retouched.remove(&path) {
            Some(done) => done.check(&path, &edited.document).map(|()| done.before)?,
            None => before,
        };
        let is_changed = edited.document.source() != before.source();
        for (edit, outcome) in inside.iter().zip(edited.outcomes) {
            if matches!(edit.what, What::Tidy | What::Append(_)) {
                continue;
            }
            let done = &mut self.results[edit.operation];
            let new = outcome.id.as_deref().map(|id| {
                id[path.as_str().len()..]
                    .strip_prefix("::")
                    .unwrap_or("")
                    .to_owned()
            });
            let (operation, node) = match (&edit.what, new) {
                (What::Insert(..) | What::Paste(..), Some(new)) => ("insert", new),
                (What::Update(_) | What::Replace { .. }, Some(new)) => ("update", new),
                _ => ("delete", edit.at.node().inner_id()),
            };
            done.touches
                .retain(|it| it.path != path || it.operation != "update");
            match done.touches.last_mut().filter(|pasted| pasted.path == path) {
                // Within one file, the two halves of a move are one entry.
                Some(pasted) => pasted.operation = "move",
                None => done.touches.extend(is_changed.then(|| Touch {
                    path: path.clone(),
                    operation,
                    node,
                })),
            }
            if !matches!(edit.what, What::Delete) {
                done.outcome = outcome;
            }
        }
        if is_changed {
            self.steps.push((
                first.operation,
                Step::Edit {
                    path,
                    before,
                    after: Arc::new(edited.document),
                },
            ));
        }
        Ok(())
    }
}
