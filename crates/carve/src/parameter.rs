//! A tool's parameters, read from its flat request schema.

use carve_tools::{Failure, Schema};
use serde_json::Value;

pub struct Parameter<'a> {
    pub name: &'a str,
    pub required: bool,
    pub schema: &'a Value,
}

impl<'a> Parameter<'a> {
    pub fn all(request: &'a Schema) -> impl Iterator<Item = Self> {
        let required = request.get("required").and_then(Value::as_array);
        let properties = request.get("properties").and_then(Value::as_object);
        properties
            .into_iter()
            .flatten()
            .map(move |(name, schema)| Self {
                name,
                required: required.is_some_and(|names| names.iter().any(|each| each == name)),
                schema,
            })
    }

    /// The JSON Schema type.
    pub fn kind(&self) -> &'a str {
        self.schema["type"].as_str().unwrap_or("string")
    }

    /// The description, with the choices and the default if there are any.
    pub fn help(&self) -> String {
        let description = self.schema["description"].as_str().map(str::to_owned);
        let choices = self.schema.get("enum").map(|all| format!("One of {all}."));
        let default = match &self.schema["default"] {
            Value::Null | Value::Bool(false) => None,
            value => Some(format!("[default: {value}]")),
        };
        let parts = [description, choices, default];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// Reads a value from a command line or a query string, where everything is text.
    pub fn parse(&self, text: String) -> Result<Value, Failure> {
        let (name, kind) = (self.name, self.kind());
        if kind == "string" {
            return Ok(Value::String(text));
        }
        serde_json::from_str(&text).map_err(|error| {
            Failure::invalid(name, format!("`{name}` must be a JSON {kind}: {error}."))
        })
    }
}
