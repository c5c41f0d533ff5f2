//! `batch`: several operations as one change.

use carve_workspace::Workspace;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{
    Applied, Asked, Blamed, Common, Delete, Difference, Insert, Move, Outcome, Rename, Rewrite,
    Single, Update, apply,
};
use crate::failure::Errors;
use crate::reply::{Render, cut};
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Effect, Failure, Route, Schema, arguments, schema};

/// It takes `insert`, `update`, `delete`, `move`, `rename` and `rewrite`. Inserts at one spot keep
/// their order.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Batch {
    operations: Vec<Call>,
    #[serde(flatten)]
    common: Common,
}

#[derive(Deserialize, JsonSchema)]
struct Call {
    tool: Kind,
    /// That tool's parameters
    kwargs: Map<String, Value>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Insert,
    Update,
    Delete,
    Move,
    Rename,
    Rewrite,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Results {
    success: bool,
    results: Vec<Outcome>,
    #[serde(flatten)]
    difference: Difference,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

impl Request for Batch {
    type Reply = Results;

    const NAME: &str = "batch";
    const DESCRIPTION: &str = "Make several changes, in any files, all or none. Every ID refers to the state before the batch.";
    const ROUTE: Route = Route::Post("/tree/batch");
    const EFFECT: Effect = Effect::Destroys;
    const POSITIONAL: &[&str] = &["operations"];

    fn run(self, context: &Context) -> Result<Results, Failure> {
        let mut schemas: [Option<Schema>; 6] = Default::default();
        let (mut operations, mut failures) = (Vec::new(), Vec::new());
        for (index, Call { tool, kwargs }) in self.operations.into_iter().enumerate() {
            let parse = match tool {
                Kind::Insert => parse::<Insert>,
                Kind::Update => parse::<Update>,
                Kind::Delete => parse::<Delete>,
                Kind::Move => parse::<Move>,
                Kind::Rename => parse::<Rename>,
                Kind::Rewrite => parse::<Rewrite>,
            };
            match parse(&mut schemas[tool as usize], kwargs, context.workspace()?) {
                Ok((_, own)) if own.dry_run && !self.common.dry_run => {
                    failures.push((
                        Some(index),
                        Failure::invalid(
                            "dry_run",
                            "One operation cannot be a dry run. Put dry_run on the batch.",
                        ),
                    ));
                }
                Ok(operation) => operations.push(operation),
                Err(failure) => failures.push((Some(index), failure)),
            }
        }
        let applied = if failures.is_empty() {
            apply(context, operations, &self.common)
        } else {
            Err(failures)
        };
        let Applied {
            outcomes: results,
            difference,
            warnings,
        } = applied.map_err(summarize)?;
        Ok(Results {
            success: true,
            results,
            difference,
            warnings,
        })
    }
}

fn parse<R: Request + Single>(
    schema: &mut Option<Schema>,
    kwargs: Map<String, Value>,
    workspace: &Workspace,
) -> Result<(Asked, Common), Failure> {
    arguments::parse_with::<R>(
        schema.get_or_insert_with(schema::flat::<R>),
        Value::Object(kwargs),
    )?
    .into_asked(workspace)
}

/// The first failure, carrying all of them.
fn summarize(failures: Vec<Blamed>) -> Failure {
    let all: Vec<_> = failures
        .into_iter()
        .map(|(index, failure)| failure.with(|it| it.op_index = index))
        .collect();
    all[0]
        .clone()
        .with(|it| (it.success, it.errors) = (Some(false), Some(Errors::Operations(all))))
}

impl Render for Results {
    fn render(&self) -> String {
        let outcomes = Vec::from_iter(
            self.warnings
                .iter()
                .cloned()
                .chain(self.results.iter().map(Outcome::render)),
        )
        .join("\n");
        self.difference
            .render(&cut(&outcomes, 4000, "All were made."))
    }
}
