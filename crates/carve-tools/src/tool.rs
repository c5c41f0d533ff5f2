//! A tool: what its author writes, and what a front end knows about it.

use carve_workspace::Template;
use schemars::{JsonSchema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::reply::Render;
use crate::toolbox::Context;
use crate::{
    CUSTOM_PREFIX, CUSTOM_ROUTE, Failure, Reply, Schema, arguments, custom, glossary, schema,
};

/// A tool is its request type. Comments on the fields describe the parameters to everyone. The
/// comment on the type adds to [`Request::DESCRIPTION`] for people, and is not sent to models.
pub(crate) trait Request: DeserializeOwned + JsonSchema {
    type Reply: Render + 'static;

    const NAME: &str;
    const DESCRIPTION: &str;
    const ROUTE: Route;
    const EFFECT: Effect = Effect::Reads;
    const FOR_MODELS: bool = true;
    const POSITIONAL: &[&str];
    /// The string parameters that also take a number or a boolean, as its text.
    const SCALARS: &[&str] = &[];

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
    /// Adds the named types that it refers to to the generator.
    pub reply_schema: fn(&mut SchemaGenerator) -> schemars::Schema,
    behaviour: Behaviour,
}

/// A tool's description and request schema, with all that MCP leaves out for brevity.
pub struct Manual {
    pub description: String,
    pub schema: Schema,
}

enum Behaviour {
    BuiltIn { schema: fn() -> Schema, run: Runner },
    Custom(&'static Template),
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
            reply_schema: |generator| generator.subschema_for::<R::Reply>(),
            behaviour: Behaviour::BuiltIn {
                schema: schema::flat::<R>,
                run: |context, arguments| {
                    Ok(Box::new(arguments::parse::<R>(arguments)?.run(context)?))
                },
            },
        }
    }

    /// Settings are read once, so it lasts as long as the process, like the others.
    pub(crate) fn custom(name: &str, command: &Template) -> Self {
        Self {
            name: format!("{CUSTOM_PREFIX}{name}").leak(),
            description: format!("Run `{}` in the workspace.", command.as_str()).leak(),
            route: Route::Post(format!("{CUSTOM_ROUTE}{name}").leak()),
            effect: Effect::Destroys,
            for_models: true,
            positional: &[],
            reply_schema: |generator| generator.subschema_for::<custom::Ran>(),
            behaviour: Behaviour::Custom(Box::leak(Box::new(command.clone()))),
        }
    }

    /// Flat, with no `$ref` and no unions, and as short as a model needs.
    pub fn request_schema(&self) -> Schema {
        let mut schema = self.commented_schema();
        schema.shift_remove("description");
        schema
    }

    /// The tool described for people.
    pub fn manual(&self) -> Manual {
        let mut schema = self.commented_schema();
        let mut description = self.description.to_owned();
        if let Some(Value::String(more)) = schema.shift_remove("description") {
            description += &format!(" {}", more.replace('\n', " "));
        }
        if let (Behaviour::BuiltIn { .. }, Some(Value::Object(parameters))) =
            (&self.behaviour, schema.get_mut("properties"))
        {
            for (name, parameter) in parameters {
                if let (None, Some(meaning)) =
                    (parameter.get("description"), glossary::meaning(name))
                {
                    parameter["description"] = meaning.into();
                }
            }
        }
        Manual {
            description,
            schema,
        }
    }

    fn commented_schema(&self) -> Schema {
        match self.behaviour {
            Behaviour::BuiltIn { schema, .. } => schema(),
            Behaviour::Custom(command) => custom::schema(command),
        }
    }

    pub(crate) fn run(
        &self,
        context: &Context,
        arguments: Value,
    ) -> Result<Box<dyn Reply>, Failure> {
        match self.behaviour {
            Behaviour::BuiltIn { run, .. } => run(context, arguments),
            Behaviour::Custom(command) => Ok(Box::new(custom::run(command, context, &arguments)?)),
        }
    }
}

/// Where HTTP serves a tool.
#[derive(Debug, Clone, Copy)]
pub enum Route {
    Get(&'static str),
    Post(&'static str),
}

/// What a tool may do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Reads,
    /// Removes nothing, and has a use even where nothing may be written.
    MayAdd,
    /// Writes, but removes nothing.
    Adds,
    /// May replace or remove what was there, but has a use even where nothing may be written.
    MayDestroy,
    /// May replace or remove what was there.
    Destroys,
    /// Sends input to another program, which may do anything with it.
    Operates,
}

impl Effect {
    /// Whether a parameter that was ignored could make it do harm.
    pub(crate) fn is_risky(self) -> bool {
        self.always_writes() || self == Self::MayDestroy
    }

    pub(crate) fn always_writes(self) -> bool {
        matches!(self, Self::Adds | Self::Destroys | Self::Operates)
    }
}
