//! From operations to one change. All their IDs refer to the state before any of them.

mod entries;
mod inside;
mod retouch;
mod targets;

use std::collections::BTreeMap;

use carve_syntax::{Language, Outcome, Side};

use self::inside::{Inside, What};
pub use self::retouch::Retouch;
use crate::change::{Change, Step};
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
}
