//! From a caller's JSON to a request, or to an error that names the parameter at fault.

use serde_json::{Map, Value};

use crate::tool::Request;
use crate::{Failure, Schema, schema};

pub(crate) fn parse<R: Request>(arguments: Value) -> Result<R, Failure> {
    parse_with(&schema::flat::<R>(), arguments)
}

/// `schema` is that of `R`.
pub(crate) fn parse_with<R: Request>(schema: &Schema, arguments: Value) -> Result<R, Failure> {
    let mut arguments = match arguments {
        Value::Object(arguments) => arguments,
        Value::Null => Map::new(),
        _ => {
            return Err(Failure::invalid(
                "arguments",
                "The arguments must be a JSON object.",
            ));
        }
    };
    arguments.retain(|_, value| !value.is_null());
    let none = Map::new();
    let known = schema
        .get("properties")
        .and_then(Value::as_object)
        .unwrap_or(&none);
    for name in R::SCALARS {
        if let Some(value) = arguments
            .get_mut(*name)
            .filter(|it| it.is_number() || it.is_boolean())
        {
            *value = value.to_string().into();
        }
    }
    for (name, value) in &arguments {
        match known.get(name) {
            Some(property) => check(name, value, property)?,
            None if R::EFFECT.is_risky() => refuse_misspelling(name, known, &arguments)?,
            None => {}
        }
    }
    let required = schema
        .get("required")
        .and_then(Value::as_array)
        .into_iter()
        .flatten();
    if let Some(missing) = required
        .filter_map(Value::as_str)
        .find(|name| !arguments.contains_key(*name))
    {
        return Err(Failure::missing(missing, R::NAME));
    }
    let names = Vec::from_iter(
        arguments
            .iter()
            .filter(|(_, value)| value.is_array())
            .map(|(name, _)| name.as_str()),
    )
    .join(", ");
    // Only the items of a list are left to go wrong.
    serde_json::from_value(Value::Object(arguments))
        .map_err(|error| Failure::invalid(&names, format!("An item of {names} is wrong: {error}.")))
}

fn check(name: &str, value: &Value, property: &Value) -> Result<(), Failure> {
    if let Some(choices) = property["enum"].as_array().filter(|it| !it.contains(value)) {
        let choices = Vec::from_iter(choices.iter().filter_map(Value::as_str)).join(", ");
        return Err(Failure::invalid(
            name,
            format!("{name} must be one of {choices}."),
        ));
    }
    let (fits, wanted) = match property["type"].as_str().unwrap_or("") {
        "string" => (value.is_string(), "a string"),
        "integer" => (value.is_u64(), "a whole number, 0 or more"),
        "number" => (value.is_number(), "a number"),
        "boolean" => (value.is_boolean(), "true or false"),
        "array" => (value.is_array(), "a list"),
        _ => (value.is_object(), "an object"),
    };
    if fits {
        Ok(())
    } else {
        Err(Failure::invalid(name, format!("{name} must be {wanted}.")))
    }
}

/// Unknown keys are ignored, but to ignore `dryRun` or `old_string` would write the wrong thing.
fn refuse_misspelling(
    name: &str,
    known: &Map<String, Value>,
    arguments: &Map<String, Value>,
) -> Result<(), Failure> {
    // Ignored, the first would make an empty file, and the second would skip a check.
    let synonym = match name {
        "content" | "contents" | "code" | "source" | "text" | "file_text" => "snippet",
        "hash" => "expected_hash",
        _ => "",
    };
    let plain = |name: &str| {
        name.chars()
            .take(40)
            .filter(char::is_ascii_alphabetic)
            .collect::<String>()
            .to_ascii_lowercase()
    };
    let given = plain(name);
    let is_meant = |own: &&String| {
        if *own == synonym {
            return !arguments.contains_key(synonym);
        }
        let own = plain(own);
        strsim::normalized_damerau_levenshtein(&own, &given) > 0.75
            || ["old", "dry"]
                .iter()
                .any(|start| own.starts_with(start) && given.starts_with(start))
    };
    match known.keys().find(is_meant) {
        Some(meant) => Err(Failure::invalid(
            name,
            format!("There is no parameter {name}. Did you mean {meant}?"),
        )),
        None => Ok(()),
    }
}

pub(crate) fn regex(
    parameter: &str,
    pattern: &str,
    ignore_case: bool,
) -> Result<regex::Regex, Failure> {
    let built = regex::RegexBuilder::new(pattern)
        .case_insensitive(ignore_case)
        .multi_line(true)
        .build();
    built.map_err(|error| {
        let advice = "Escape ( [ . * and the like with a backslash. Look-around and backreferences are not supported.";
        Failure::invalid(parameter, format!("Invalid regex pattern: {error}\n{advice}"))
    })
}
