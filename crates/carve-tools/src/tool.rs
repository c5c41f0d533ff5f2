//! A tool: what its author writes, and what a front end knows about it.

use schemars::{JsonSchema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::reply::Render;
use crate::toolbox::Context;
use crate::{Failure, Reply, Schema, arguments, schema};

/// A tool is its request type. Comments on the fields describe the parameters.
pub(crate) trait Request: DeserializeOwned + JsonSchema {
    type Reply: Render + 'static;

    const NAME: &str;
    const DESCRIPTION: &str;
    const ROUTE: Route;
    const EFFECT: Effect = Effect::Reads;
    const FOR_MODELS: bool = true;
    const POSITIONAL: &[&str];

    fn run(self, context: &Context) -> Result<Self::Reply, Failure>;
}

type Runner = fn(&Context, Value) -> Result<Box<dyn Reply>, Failure>;

/// One tool, described for every front end.
pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub route: Route,
    pub effect: Effect,
    /// Whether MCP lists it. HTTP and the CLI have every tool.
    pub for_models: bool,
    /// The parameters that the CLI also takes by position, in order.
    pub positional: &'static [&'static str],
    /// Flat: no `$ref` and no unions.
    pub request_schema: fn() -> Schema,
    /// Adds the named types that it refers to to the generator.
    pub reply_schema: fn(&mut SchemaGenerator) -> schemars::Schema,
    pub(crate) run: Runner,
}

impl Tool {
    pub(crate) const fn of<R: Request>() -> Self {
        Self {
            name: R::NAME,
            description: R::DESCRIPTION,
            route: R::ROUTE,
            effect: R::EFFECT,
            for_models: R::FOR_MODELS,
            positional: R::POSITIONAL,
            request_schema: schema::flat::<R>,
            reply_schema: |generator| generator.subschema_for::<R::Reply>(),
            run: |context, arguments| Ok(Box::new(arguments::parse::<R>(arguments)?.run(context)?)),
        }
    }
}

/// Where HTTP serves a tool.
#[derive(Debug, Clone, Copy)]
pub enum Route {
    Get(&'static str),
    Post(&'static str),
}

/// What a tool may do to the workspace.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Reads,
    /// Writes only when a parameter asks for it, and removes nothing.
    MayAdd,
    /// Writes, but removes nothing.
    Adds,
    /// May replace or remove what was there.
    Destroys,
}

impl Effect {
    pub(crate) fn always_writes(self) -> bool {
        matches!(self, Self::Adds | Self::Destroys)
    }
}
