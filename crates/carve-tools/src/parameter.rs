//! A tool's parameters, read from its flat request schema.

use serde_json::Value;

use crate::{Failure, Schema};

/// Below this, a float holds a whole number exactly.
const MOST_EXACT: f64 = (1_u64 << 53) as f64;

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

    pub fn named(request: &'a Schema, name: &str) -> Option<Self> {
        Self::all(request).find(|parameter| parameter.name == name)
    }

    /// The JSON Schema type.
    pub fn kind(&self) -> &'a str {
        self.schema["type"].as_str().unwrap_or("string")
    }

    /// The description, with the choices and the default if there are any.
    pub fn help(&self) -> String {
        let description = self.schema["description"].as_str().map(str::to_owned);
        let choices = self.choices().map(|all| format!("One of {all}"));
        let default = match &self.schema["default"] {
            Value::Null | Value::Bool(false) => None,
            value => Some(format!("{value} by default")),
        };
        Vec::from_iter([description, choices, default].into_iter().flatten()).join(". ")
    }

    fn choices(&self) -> Option<String> {
        let all = self.schema["enum"].as_array()?;
        Some(Vec::from_iter(all.iter().filter_map(Value::as_str)).join(", "))
    }

    /// Reads a value from a command line or a query string, where everything is text.
    pub fn parse(&self, text: String) -> Result<Value, Failure> {
        let (name, kind) = (self.name, self.kind());
        if kind == "string" {
            return Ok(Value::String(text));
        }
        let mut value = serde_json::from_str(&text).map_err(|error| {
            Failure::invalid(name, format!("`{name}` must be a JSON {kind}: {error}."))
        })?;
        self.admit(&mut value)?;
        Ok(value)
    }

    /// Checks a value, and leaves it in the form that the request's type reads.
    pub(crate) fn admit(&self, value: &mut Value) -> Result<(), Failure> {
        // To JSON Schema `2.0` is an integer, and some clients write every number so.
        if self.kind() == "integer"
            && let Some(number) = value.as_f64()
            && number.fract() == 0.0
            && (0.0..MOST_EXACT).contains(&number)
        {
            *value = (number as u64).into();
        }
        let (fits, wanted) = match self.kind() {
            "string" => (value.is_string(), "a string"),
            "integer" => (value.is_u64(), "a whole number, 0 or more"),
            "number" => (value.is_number(), "a number"),
            "boolean" => (value.is_boolean(), "true or false"),
            "array" => (value.is_array(), "a list"),
            _ => (value.is_object(), "an object"),
        };
        let wanted = match self.schema["enum"].as_array() {
            Some(all) if !all.contains(value) => {
                format!("one of {}", self.choices().unwrap_or_default())
            }
            _ if fits => return Ok(()),
            _ => wanted.to_owned(),
        };
        let name = self.name;
        Err(Failure::invalid(name, format!("{name} must be {wanted}.")))
    }
}
