//! The part of a plan that changes ranges of text: a rename's sites, a move's imports.
//!
//! These go in first. The nodes that operations name are then followed into the new text, so that
//! code which is moved takes its retouches along.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use carve_syntax::{Document, EditError, Replacement, Retouched, SyntaxError};

use super::{Fault, Planner, What};
use crate::change::{Revision, Step};
use crate::error::{Error, Result};
use crate::lookup::Located;
use crate::path::WorkspacePath;
use crate::sidecar::Touch;

/// What one operation changes in one file, beside any node that it names.
pub struct Retouch {
    pub operation: usize,
    /// As it was when the ranges were found.
    pub file: Located,
    pub replacements: Vec<Replacement>,
    /// Nodes of the file to delete.
    pub removals: Vec<Located>,
    /// Statements for the end of the file, after any that the operations put there.
    pub appended: Vec<String>,
}

impl Retouch {
    pub fn new(operation: usize, file: Located) -> Self {
        Self {
            operation,
            file,
            replacements: Vec::new(),
            removals: Vec::new(),
            appended: Vec::new(),
        }
    }
}

/// A file with all its replacements made.
pub(super) struct Done {
    pub before: Arc<Document>,
    after: Retouched,
    /// Each replacement's range, and its operation.
    ranges: Vec<(Range<usize>, usize)>,
    operation: usize,
}

impl Done {
    /// Refuses the errors that the replacements brought, unless the edits after them mended those.
    pub fn check(&self, path: &WorkspacePath, last: &Document) -> Result<(), Fault> {
        let errors = &self.after.errors;
        let is_old = |error: &SyntaxError| {
            self.before
                .syntax_errors()
                .iter()
                .any(|it| it.message == error.message)
        };
        let is_mended = || {
            !std::ptr::eq(last, &*self.after.document) && {
                let left = last.syntax_errors();
                left.len() <= self.before.syntax_errors().len() && left.iter().all(is_old)
            }
        };
        if errors.is_empty() || is_mended() {
            return Ok(());
        }
        Err(Fault {
            operation: self.operation,
            error: refusal(path, EditError::Syntax(errors.clone())),
        })
    }
}

fn refusal(path: &WorkspacePath, cause: EditError) -> Error {
    let path = path.to_string();
    Error::Edit { path, cause }
}

fn changed(path: &WorkspacePath) -> Error {
    let (id, current) = (path.to_string(), None);
    Error::Conflict { id, current }
}

/// `all` are of one file, and there is at least one.
fn apply(all: &[&Retouch]) -> Result<Done, Fault> {
    let (Located { path, document, .. }, first) = (&all[0].file, all[0].operation);
    let fault = |operation, error| Fault { operation, error };
    let mut sorted = Vec::new();
    for retouch in all {
        if retouch.file.document.source() != document.source() {
            return Err(fault(retouch.operation, changed(path)));
        }
        sorted.extend((retouch.replacements.iter()).map(|it| (it.clone(), retouch.operation)));
    }
    sorted.sort_by_key(|(it, _)| (it.range.start, it.range.end));
    for [(earlier, other), (later, operation)] in sorted.array_windows() {
        if earlier.range.end > later.range.start {
            let cause = EditError::Overlap { other: *other };
            return Err(fault(*operation, refusal(path, cause)));
        }
    }
    let ranges = Vec::from_iter(sorted.iter().map(|(it, by)| (it.range.clone(), *by)));
    let replacements = Vec::from_iter(sorted.into_iter().map(|(it, _)| it));
    let after = document.retouch(&replacements);
    Ok(Done {
        before: document.clone(),
        after: after.map_err(|cause| fault(first, refusal(path, cause)))?,
        ranges,
        operation: first,
    })
}

impl<'o> Planner<'_, 'o> {
    pub(super) fn retouch(&mut self, retouches: &[Retouch]) -> Result<(), Fault> {
        let mut by_file: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for retouch in retouches {
            by_file.entry(&retouch.file.path).or_default().push(retouch);
        }
        let (paths, files): (Vec<_>, Vec<_>) = by_file.into_iter().unzip();
        let operation = retouches.first().map_or(0, |it| it.operation);
        let all = match &files[..] {
            [] => return Ok(()),
            files => self.view.each(files, |all| apply(all)),
        };
        let all = all.map_err(|error| Fault { operation, error })?;
        for (path, done) in paths.into_iter().zip(all) {
            self.retouched.insert(path.clone(), done?);
        }
        for retouch in retouches {
            let operation = retouch.operation;
            self.operation = operation;
            self.results[operation].touches.push(Touch {
                path: retouch.file.path.clone(),
                operation: "update",
                node: String::new(),
            });
            (retouch.removals.iter())
                .try_for_each(|node| self.inside(node.clone(), What::Tidy))
                .map_err(|error| Fault { operation, error })?;
        }
        Ok(())
    }

    /// Comes after the operations, because inserts at one spot keep their order.
    pub(super) fn append(&mut self, retouch: &'o Retouch) -> Result<(), Fault> {
        let operation = retouch.operation;
        self.operation = operation;
        (retouch.appended.iter())
            .try_for_each(|text| self.inside(retouch.file.clone(), What::Append(text)))
            .map_err(|error| Fault { operation, error })
    }

    /// A node as it is once its file is retouched.
    pub(super) fn carried(&self, at: &Located) -> Result<Located> {
        let Some(done) = self.retouched.get(&at.path) else {
            return Ok(at.clone());
        };
        if done.before.source() != at.document.source() {
            return Err(changed(&at.path));
        }
        let cause = || match &done.after.errors[..] {
            [] => EditError::Overlap {
                other: done.operation,
            },
            errors => EditError::Syntax(errors.to_vec()),
        };
        let node = (done.after.follow(at.node())).ok_or_else(|| refusal(&at.path, cause()))?;
        Ok(Located::file(&at.path, &done.after.document).with(node))
    }

    /// New text for a whole node would silently drop the replacements inside it.
    pub(super) fn refuse_retouches_in(&self, at: &Located) -> Result<()> {
        let node = at.node().range();
        let mut ranges = self
            .retouched
            .get(&at.path)
            .into_iter()
            .flat_map(|it| &it.ranges);
        match ranges.find(|(range, _)| range.start < node.end && node.start < range.end) {
            Some(&(_, other)) => Err(refusal(&at.path, EditError::Overlap { other })),
            None => Ok(()),
        }
    }

    /// Makes `at` the result of the current operation, and the subject of its sidecar entry.
    pub(super) fn credit(&mut self, at: &Located, file_name: Option<&str>) -> Result<()> {
        let mut path = at.path.clone();
        if let Some(name) = file_name {
            path = self.view.new_path(
                &path.parent().unwrap_or_default().to_string(),
                name,
                "new_name",
            )?;
            let (from, to, edited) = (at.path.clone(), path.clone(), Vec::new());
            self.step(Step::Rename { from, to, edited });
        }
        let (done, inner) = (&mut self.results[self.operation], at.node().inner_id());
        done.outcome.id = Some(format!("{path}::{inner}"));
        if let Some(touch) = done.touches.iter_mut().find(|it| it.path == path) {
            touch.node = inner;
        }
        Ok(())
    }

    /// Adds steps for the retouched files that no other edit has taken in.
    pub(super) fn finish_retouches(&mut self) -> Result<(), Fault> {
        for (path, done) in std::mem::take(&mut self.retouched) {
            done.check(&path, &done.after.document)?;
            let (before, after) = (done.before, done.after.document);
            let leaves = |step: &Step| step.removes().is_some_and(|it| it.holds(&path));
            let step = self.steps.iter_mut().find(|(_, step)| leaves(step));
            if step.is_some() || before.source() == after.source() {
                let is_stale = |it: &Touch| it.path == path && it.operation == "update";
                (self.results.iter_mut()).for_each(|it| it.touches.retain(|it| !is_stale(it)));
            }
            match step {
                _ if before.source() == after.source() => {}
                Some((_, Step::Rename { edited, .. })) => edited.push(Revision {
                    real: path.clone(),
                    path,
                    before,
                    after,
                }),
                Some(_) => {}
                None => (self.steps).push((
                    done.operation,
                    Step::Edit {
                        path,
                        before,
                        after,
                    },
                )),
            }
        }
        Ok(())
    }
}
