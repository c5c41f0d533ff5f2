//! Committing a plan: its files, their sidecars and their formatters, as one step of undo.

use crate::change::Change;
use crate::diff;
use crate::disk::{self, Op};
use crate::error::Result;
use crate::journal::{Authorship, Summary};
use crate::plan::{Done, Plan};
use crate::sidecar::Trail;
use crate::writer::Writer;

/// What a change did, or would do.
pub struct Receipt {
    /// One for each operation.
    pub results: Vec<Done>,
    pub diff: String,
    pub warnings: Vec<String>,
}

impl Plan {
    /// The diff stops soon after `diff_limit` bytes.
    pub fn preview(self, diff_limit: usize) -> Receipt {
        Receipt {
            diff: diff::of(&self.change.ops, diff_limit),
            results: self.results,
            warnings: Vec::new(),
        }
    }
}

impl Writer<'_> {
    /// `authors` has one for each operation, and `whole` is of the call.
    pub fn commit(
        &self,
        mut plan: Plan,
        whole: Authorship,
        authors: &[Authorship],
        diff_limit: usize,
    ) -> Result<Receipt> {
        if plan.change.ops.is_empty() {
            return Ok(plan.preview(diff_limit));
        }
        let workspace = self.view.workspace;
        let mut trail = Trail::new(workspace);
        trail.follow_renames(&plan.change.ops);
        trail.follow_renames(&plan.change.implied_renames);
        for (done, author) in plan.results.iter_mut().zip(authors) {
            done.version = done
                .touches
                .iter()
                .filter_map(|touch| trail.record(touch, author))
                .last();
        }
        let (trail, mut warnings) = trail.finish();
        let (operation, description) = match &plan.results[..] {
            [only] => (only.tool, only.description.clone()),
            all => ("batch", format!("batch ({} ops)", all.len())),
        };
        let id = self.make(
            &mut plan.change,
            Summary {
                description,
                operation: operation.to_owned(),
                files: Vec::new(),
                authorship: whole,
            },
            trail,
        )?;
        // What the caller has just made is in its reach, even if it is ignored.
        plan.results
            .iter()
            .filter_map(|done| done.made.as_ref())
            .for_each(|path| workspace.include(path));
        if self.format(id, &mut plan, &mut warnings)
            && let Err(error) = self.journal().amend(id, &plan.change.ops)
        {
            warnings.push(format!(
                "Undo will not cover the formatter's changes: {error}."
            ));
        }
        Ok(Receipt {
            warnings,
            ..plan.preview(diff_limit)
        })
    }

    pub(crate) fn make(
        &self,
        change: &mut Change,
        mut summary: Summary,
        trail: Vec<Op>,
    ) -> Result<i64> {
        let workspace = self.view.workspace;
        summary.files = disk::files(&change.ops);
        let id = self.transact(&summary, None, &mut change.ops, trail)?;
        for revision in &change.documents {
            workspace.cache.keep(&revision.path, revision.after.clone());
            workspace
                .shown
                .advance(&revision.real, &revision.before, &revision.after);
        }
        Ok(id)
    }
}
