//! From a caller's JSON to a request, or to an error that names the parameter at fault.

use serde_json::{Map, Value};

use crate::tool::Request;
use crate::{Failure, Parameter, Schema, schema};

/// Some clients fill in every parameter. For these, an empty string can only mean that there is none.
const ABSENT_IF_EMPTY: [&str; 6] = [
    "file_name",
    "language",
    "output_path",
    "position",
    "scope",
    "to",
];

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
    arguments.retain(|name, value| {
        !(value.is_null() || (value == "" && ABSENT_IF_EMPTY.contains(&name.as_str())))
    });
    for name in R::SCALARS {
        if let Some(value) = arguments
            .get_mut(*name)
            .filter(|it| it.is_number() || it.is_boolean())
        {
            *value = value.to_string().into();
        }
    }
    for parameter in Parameter::all(schema) {
        if let Some(value) = arguments.get_mut(parameter.name) {
            parameter.admit(value)?;
        }
    }
    if R::EFFECT.is_risky() {
        (arguments.keys())
            .filter(|name| Parameter::named(schema, name).is_none())
            .try_for_each(|name| refuse_misspelling(name, schema, &arguments))?;
    }
    if let Some(missing) =
        Parameter::all(schema).find(|it| it.required && !arguments.contains_key(it.name))
    {
        return Err(Failure::missing(missing.name, R::NAME));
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

/// Unknown keys are ignored, but to ignore `dryRun` or `old_string` would write the wrong thing.
fn refuse_misspelling(
    name: &str,
    schema: &Schema,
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
    let is_meant = |own: &&str| {
        if *own == synonym {
            return !arguments.contains_key(synonym);
        }
        let own = plain(own);
        strsim::normalized_damerau_levenshtein(&own, &given) > 0.75
            || ["old", "dry"]
                .iter()
                .any(|start| own.starts_with(start) && given.starts_with(start))
    };
    match Parameter::all(schema).map(|it| it.name).find(is_meant) {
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
