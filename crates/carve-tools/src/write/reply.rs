//! What a change says of itself.

use carve_refactor::{Remarks, Request as Asked};
use carve_workspace::{Done, Operation};
use schemars::JsonSchema;
use serde::Serialize;

use crate::echo::echo;
use crate::reply::{Render, TEXT_LIMIT, count};

/// The longest diff in a reply, in bytes.
pub(crate) const DIFF_LIMIT: usize = TEXT_LIMIT - 1000;

/// What one operation did.
#[derive(Serialize, JsonSchema)]
pub(super) struct Outcome {
    success: bool,
    /// The node's ID from now on. A deleted node has none.
    node_id: Option<String>,
    /// Of an updated node: 1, and one more for each change that its sidecar lists.
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<usize>,
    /// Of a new file.
    #[serde(skip_serializing_if = "Option::is_none")]
    language: Option<&'static str>,
    /// What stayed of the old definition because the snippet had none: `decorators`, `export`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    kept: Vec<&'static str>,
    /// How many places a rename or a rewrite changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    replaced: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    #[serde(skip)]
    verb: &'static str,
}

impl Outcome {
    pub fn new(
        asked: &Asked,
        Done {
            outcome,
            language,
            version,
            ..
        }: Done,
        remarks: Remarks,
    ) -> Self {
        let kept = [
            ("decorators", outcome.kept.decorators),
            ("export", outcome.kept.export),
        ];
        let kept: Vec<_> = kept
            .into_iter()
            .filter_map(|(what, is_kept)| is_kept.then_some(what))
            .collect();
        let warnings = [
            (!kept.is_empty()).then(|| {
                format!(
                    "Kept the old {}. To remove, use old_text.",
                    kept.join(" and ")
                )
            }),
            outcome
                .shares_name
                .then(|| "Another node there has the same name.".to_owned()),
        ];
        let verb = match asked {
            Asked::Edit(Operation::Insert { .. }) => "Inserted",
            Asked::Edit(Operation::Create { .. }) => "Created",
            Asked::Edit(Operation::Update { .. }) if outcome.id.is_some() => "Updated",
            Asked::Edit(Operation::Update { .. } | Operation::Delete { .. }) => "Deleted",
            Asked::Edit(Operation::Move { .. }) => "Moved to",
            Asked::Rename(_) => "Renamed to",
            Asked::Rewrite(_) | Asked::Edit(Operation::Retouch { .. }) => "Rewritten",
        };
        Self {
            success: true,
            version: version.or((verb == "Updated").then_some(1)),
            node_id: outcome.id,
            language: language.map(|it| it.name()),
            kept,
            replaced: remarks.replaced,
            warnings: warnings
                .into_iter()
                .flatten()
                .chain(remarks.warnings)
                .collect(),
            verb,
        }
    }

    pub fn render(&self) -> String {
        let done = self
            .node_id
            .as_ref()
            .map_or(self.verb.to_owned(), |id| format!("{} {id}", self.verb));
        let done = match self.replaced {
            Some(places) => format!("{done} in {}", count(places, "place")),
            None => done,
        };
        self.warnings
            .iter()
            .fold(done, |text, warning| format!("{text}\n{warning}"))
    }
}

/// What all the operations of a call did together.
#[derive(Serialize, JsonSchema)]
pub(super) struct Difference {
    /// Unified, and cut at 15 KB. Empty if nothing changed.
    pub diff: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub dry_run: bool,
}

impl Difference {
    pub fn render(&self, outcomes: &str) -> String {
        if self.diff.is_empty() {
            return format!("{outcomes}\nNothing changed.");
        }
        // One file's name is in the ID above.
        let is_one_file =
            !self.diff.contains("\n--- ") && outcomes.contains("::") && !outcomes.contains("Moved");
        let hunks = self
            .diff
            .find("\n@@")
            .filter(|_| is_one_file)
            .map_or(&*self.diff, |at| &self.diff[at + 1..]);
        match self.dry_run {
            true => format!("Dry run: nothing was written.\n{outcomes}\n{hunks}"),
            false => format!("{outcomes}\n{}", echo(hunks)),
        }
    }
}

/// The reply to a single operation.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Mutation {
    #[serde(flatten)]
    pub(super) outcome: Outcome,
    #[serde(flatten)]
    pub(super) difference: Difference,
}

impl Render for Mutation {
    fn render(&self) -> String {
        self.difference.render(&self.outcome.render())
    }
}
