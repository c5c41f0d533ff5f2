//! The part of a plan that edits nodes inside a file.

use std::sync::Arc;

use carve_syntax::{Clipping, Edit, EditError, Place, Side};

use super::{Fault, Planner};
use crate::change::Step;
use crate::cores;
use crate::error::{Error, Result};
use crate::lookup::Located;
use crate::path::WorkspacePath;
use crate::sidecar::Touch;

/// An edit inside a file, with the node that it is about.
pub(super) struct Inside<'o> {
    operation: usize,
    at: Located,
    what: What<'o>,
}

pub(super) enum What<'o> {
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

impl<'o> Planner<'_, 'o> {
    pub(super) fn inside(&mut self, at: Located, what: What<'o>) -> Result<()> {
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

    pub(super) fn edit_file(
        &mut self,
        path: WorkspacePath,
        inside: &[Inside],
    ) -> Result<(), Fault> {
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
