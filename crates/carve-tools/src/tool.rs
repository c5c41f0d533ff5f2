//! What a front end knows about a tool.

use crate::Schema;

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
    /// Refers to named types as `#/components/schemas/NAME`, and adds them to the generator.
    pub reply_schema: fn(&mut schemars::SchemaGenerator) -> schemars::Schema,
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
    /// Writes, but removes nothing.
    Adds,
    /// May replace or remove what was there.
    Destroys,
}
