//! The tools that change the workspace. Each turns its request into operations, and all of them
//! are planned, checked and committed by [`apply`].

mod batch;
mod operations;
mod rename;
mod reply;
mod rewrite;

pub(crate) use batch::Batch;
use carve_refactor::{Planned, Request as Asked};
use carve_workspace::{Authorship, Fault, Receipt, Workspace};
pub(crate) use operations::{Delete, Insert, Move, Update};
pub(crate) use rename::Rename;
pub(crate) use reply::DIFF_LIMIT;
use reply::{Difference, Mutation, Outcome};
pub(crate) use rewrite::Rewrite;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Failure;
use crate::reply::cut;
use crate::toolbox::Context;

// The parameters that every mutation has. A doc comment would join each tool's description.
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

/// A failure, and the index of the operation at fault if it is the fault of one.
type Blamed = (Option<usize>, Failure);

/// What a call did.
struct Applied {
    outcomes: Vec<Outcome>,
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
    let outcomes = (operations.iter().zip(results).zip(remarks))
        .map(|((asked, done), remarks)| Outcome::new(asked, done, remarks))
        .collect();
    Ok(Applied {
        outcomes,
        difference: Difference {
            diff: cut(&diff, DIFF_LIMIT, ""),
            dry_run: whole.dry_run,
        },
        warnings,
    })
}

/// A request that is one operation, alone or in a batch.
trait Single {
    fn into_asked(self, workspace: &Workspace) -> Result<(Asked, Common), Failure>;
}

fn apply_one(context: &Context, request: impl Single) -> Result<Mutation, Failure> {
    let (operation, common) = request.into_asked(context.workspace()?)?;
    let applied = apply(context, vec![(operation, Common::default())], &common);
    let Applied {
        mut outcomes,
        difference,
        warnings,
    } = applied.map_err(|mut failures| failures.swap_remove(0).1)?;
    let mut outcome = outcomes.swap_remove(0);
    outcome.warnings.extend(warnings);
    Ok(Mutation {
        outcome,
        difference,
    })
}
