//! The tools that change the workspace. Each turns its request into operations, and all of them
//! are planned, checked and committed by [`apply`].

mod batch;
mod operations;
mod rename;
mod rewrite;

pub(crate) use batch::Batch;
use carve_refactor::{Planned, Remarks, Request as Asked};
use carve_workspace::{Authorship, Done, Fault, Operation, Receipt, Workspace};
pub(crate) use operations::{Delete, Insert, Move, Update};
pub(crate) use rename::Rename;
pub(crate) use rewrite::Rewrite;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Failure;
use crate::reply::{Render, TEXT_LIMIT, count, cut};
use crate::toolbox::Context;

/// The longest diff in a reply, in bytes.
pub(crate) const DIFF_LIMIT: usize = TEXT_LIMIT - 1000;
/// A model knows what it just wrote, so a real edit's text reply shows only the start of a long diff.
pub(crate) const ECHO_LIMIT: usize = 480;

/// The parameters that every mutation has.
#[derive(Default, Deserialize, JsonSchema)]
struct Common {
    #[serde(default)]
    dry_run: bool,
    prompt: Option<String>,
    model: Option<String>,
    notes: Option<String>,
}

impl Common {
    fn authorship(&self) -> Authorship {
        Authorship {
            model: self.model.clone(),
            prompt: self.prompt.clone(),
            notes: self.notes.clone(),
        }
    }
}

/// What one operation did.
#[derive(Serialize, JsonSchema)]
struct Effect {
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
    warnings: Vec<String>,
    #[serde(skip)]
    verb: &'static str,
}

impl Effect {
    fn new(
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

    fn render(&self) -> String {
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

/// A failure, and the index of the operation at fault if it is the fault of one.
type Blamed = (Option<usize>, Failure);

/// What a call did.
struct Applied {
    effects: Vec<Effect>,
    difference: Difference,
    /// About sidecars and formatters.
    warnings: Vec<String>,
}

/// `whole` is of the call.
fn apply(
    context: &Context,
    asked: Vec<(Asked, Common)>,
    whole: &Common,
) -> Result<Applied, Vec<Blamed>> {
    let shared = whole.authorship();
    let (operations, authors): (Vec<_>, Vec<_>) = asked
        .into_iter()
        .map(|(operation, own)| (operation, own.authorship().or(&shared)))
        .unzip();
    let each = |faults: Vec<Fault>| {
        Vec::from_iter(
            faults
                .into_iter()
                .map(|it| (Some(it.operation), it.error.into())),
        )
    };
    let all = |failure: Failure| vec![(None, failure)];
    let (receipt, remarks) = if whole.dry_run {
        let view = context.view().map_err(all)?;
        let Planned { plan, remarks } = carve_refactor::plan(&view, &operations).map_err(each)?;
        (plan.preview(DIFF_LIMIT), remarks)
    } else {
        let writer = context.writer().map_err(all)?;
        let Planned { plan, remarks } =
            carve_refactor::plan(&writer.view, &operations).map_err(each)?;
        let of_call = shared.or(&authors.first().cloned().unwrap_or_default());
        let receipt = writer.commit(plan, of_call, &authors, DIFF_LIMIT);
        (receipt.map_err(|error| all(error.into()))?, remarks)
    };
    let Receipt {
        results,
        diff,
        warnings,
    } = receipt;
    let effects = (operations.iter().zip(results).zip(remarks))
        .map(|((asked, done), remarks)| Effect::new(asked, done, remarks))
        .collect();
    Ok(Applied {
        effects,
        difference: Difference {
            diff: cut(&diff, DIFF_LIMIT, ""),
            dry_run: whole.dry_run,
        },
        warnings,
    })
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
    fn into_asked(self, workspace: &Workspace) -> Result<(Asked, Common), Failure>;
}

fn apply_one(context: &Context, request: impl Single) -> Result<Mutation, Failure> {
    let (operation, common) = request.into_asked(context.workspace()?)?;
    let applied = apply(context, vec![(operation, Common::default())], &common);
    let Applied {
        mut effects,
        difference,
        warnings,
    } = applied.map_err(|mut failures| failures.swap_remove(0).1)?;
    let mut effect = effects.swap_remove(0);
    effect.warnings.extend(warnings);
    Ok(Mutation { effect, difference })
}

impl Render for Mutation {
    fn render(&self) -> String {
        self.difference.render(&self.effect.render())
    }
}
