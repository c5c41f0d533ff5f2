//! `rename`: a definition and its uses.

use carve_workspace::Workspace;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Asked, Common, Mutation, Single, apply_one};
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Effect, Failure, Route};

/// `replaced` counts the places that were changed.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Rename {
    node_id: String,
    new_name: String,
    /// What to do with uncertain sites
    possible: Option<Possible>,
    #[serde(flatten)]
    common: Common,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Possible {
    Include,
    Skip,
}

impl Request for Rename {
    type Reply = Mutation;

    const NAME: &str = "rename";
    const DESCRIPTION: &str = "Rename a definition with its uses, imports and overrides. \
        If some sites are uncertain, lists them and changes nothing until you set possible.";
    const ROUTE: Route = Route::Post("/tree/rename");
    const EFFECT: Effect = Effect::Destroys;
    const POSITIONAL: &[&str] = &["node_id", "new_name"];

    fn run(self, context: &Context) -> Result<Mutation, Failure> {
        apply_one(context, self)
    }
}

impl Single for Rename {
    fn into_asked(self, _: &Workspace) -> Result<(Asked, Common), Failure> {
        let rename = carve_refactor::Rename {
            id: self.node_id,
            new_name: self.new_name,
            possible: self.possible.map(|it| match it {
                Possible::Include => carve_refactor::Possible::Include,
                Possible::Skip => carve_refactor::Possible::Skip,
            }),
        };
        Ok((Asked::Rename(rename), self.common))
    }
}
