//! The tools that change the workspace. Each turns its request into operations, and all of them
//! are planned, checked and committed by [`apply`].

mod batch;
mod operations;

pub(crate) use batch::Batch;
use carve_workspace::{Done, Operation};
pub(crate) use operations::{Delete, Insert, Move, Update};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Failure;
use crate::reply::{Render, TEXT_LIMIT, cut};
use crate::toolbox::Context;

/// The longest diff in a reply, in bytes.
const DIFF_LIMIT: usize = TEXT_LIMIT - 1000;
/// A model knows what it just wrote, so a real edit's text reply shows only the start of a long diff.
const ECHO_LIMIT: usize = 1200;

/// The parameters that every mutation has.
#[derive(Default, Deserialize, JsonSchema)]
#[expect(dead_code, reason = "accepted for the audit trail")]
struct Common {
    #[serde(default)]
    dry_run: bool,
    prompt: Option<String>,
    model: Option<String>,
    notes: Option<String>,
}

/// What one operation did.
#[derive(Serialize, JsonSchema)]
struct Effect {
    success: bool,
    /// The node's ID from now on. A deleted node has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    node_id: Option<String>,
    /// Of a new file.
    #[serde(skip_serializing_if = "Option::is_none")]
    language: Option<&'static str>,
    /// What stayed of the old definition because the snippet had none: `decorators`, `export`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    kept: Vec<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    #[serde(skip)]
    verb: &'static str,
}

impl Effect {
    fn new(operation: &Operation, Done { outcome, language }: Done) -> Self {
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
        let verb = match operation {
            Operation::Insert { .. } => "Inserted",
            Operation::Create { .. } => "Created",
            Operation::Update { .. } if outcome.id.is_some() => "Updated",
            Operation::Update { .. } | Operation::Delete { .. } => "Deleted",
            Operation::Move { .. } => "Moved to",
        };
        Self {
            success: true,
            node_id: outcome.id,
            language: language.map(|it| it.name()),
            kept,
            warnings: warnings.into_iter().flatten().collect(),
            verb,
        }
    }

    fn render(&self) -> String {
        let done = self
            .node_id
            .as_ref()
            .map_or(self.verb.to_owned(), |id| format!("{} {id}", self.verb));
        self.warnings
            .iter()
            .fold(done, |text, warning| format!("{text}\n{warning}"))
    }
}

/// What all the operations of a call did together.
#[derive(Serialize, JsonSchema)]
struct Difference {
    /// Unified, and cut at 15 KB. Empty if nothing changed.
    diff: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    dry_run: bool,
}

impl Difference {
    fn render(&self, effects: &str) -> String {
        if self.diff.is_empty() {
            return format!("{effects}\nNothing changed.");
        }
        // One file's name is in the ID above.
        let is_one_file =
            !self.diff.contains("\n--- ") && effects.contains("::") && !effects.contains("Moved");
        let hunks = self
            .diff
            .find("\n@@")
            .filter(|_| is_one_file)
            .map_or(&*self.diff, |at| &self.diff[at + 1..]);
        match self.dry_run {
            true => format!("Dry run: nothing was written.\n{effects}\n{hunks}"),
            false => format!("{effects}\n{}", cut(hunks, ECHO_LIMIT, "")),
        }
    }
}

/// Fails with the index and failure of each operation at fault.
fn apply(
    context: &Context,
    operations: &[Operation],
    common: &Common,
) -> Result<(Vec<Effect>, Difference), Vec<(usize, Failure)>> {
    let view = context.view().map_err(|failure| vec![(0, failure)])?;
    let _writing = view.workspace.lock_for_writing();
    let plan = view.plan(operations).map_err(|faults| {
        Vec::from_iter(faults.into_iter().map(|it| (it.operation, it.error.into())))
    })?;
    let diff = cut(&view.diff(&plan.change, DIFF_LIMIT), DIFF_LIMIT, "");
    if !common.dry_run {
        view.workspace
            .commit(&plan.change)
            .map_err(|error| vec![(0, error.into())])?;
    }
    let effects = operations
        .iter()
        .zip(plan.results)
        .map(|(operation, done)| Effect::new(operation, done));
    Ok((
        effects.collect(),
        Difference {
            diff,
            dry_run: common.dry_run,
        },
    ))
}

/// The reply to a single operation.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Mutation {
    #[serde(flatten)]
    effect: Effect,
    #[serde(flatten)]
    difference: Difference,
}

/// A request that is one operation, alone or in a batch.
trait Single {
    fn into_operation(self) -> Result<(Operation, Common), Failure>;
}

fn apply_one(context: &Context, request: impl Single) -> Result<Mutation, Failure> {
    let (operation, common) = request.into_operation()?;
    let (mut effects, difference) =
        apply(context, &[operation], &common).map_err(|mut failures| failures.swap_remove(0).1)?;
    Ok(Mutation {
        effect: effects.swap_remove(0),
        difference,
    })
}

impl Render for Mutation {
    fn render(&self) -> String {
        self.difference.render(&self.effect.render())
    }
}
