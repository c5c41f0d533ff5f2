//! The OpenAPI 3.1 description, derived from the tool list.

use carve_tools::{Failure, Manual, Parameter, Route, Schema, Tool, Toolbox};
use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::{JSON, endpoint};
use crate::VERSION;

/// Each status that a failure may have: its name among the components, and its meaning.
const FAILURES: [(u16, &str, &str); 11] = [
    (401, "Unauthorized", "The token is missing or wrong"),
    (403, "Forbidden", "A flag or rule forbids the call"),
    (404, "NotFound", "There is no such node, window or element"),
    (408, "Cancelled", "The call was stopped before its end"),
    (
        409,
        "Conflict",
        "An ambiguous or stale ID, or a changed node",
    ),
    (413, "TooLarge", "A limit was passed"),
    (415, "NotJson", "The content type is not JSON"),
    (422, "Invalid", "A bad parameter, or a syntax error"),
    (429, "RateLimited", "The window has had too much input"),
    (500, "Io", "A file could not be read or written"),
    (503, "Unavailable", "The desktop or an app does not answer"),
];

pub fn document(toolbox: &Toolbox) -> Value {
    let mut generator = SchemaSettings::draft2020_12()
        .with(|settings| settings.definitions_path = "/components/schemas".into())
        .for_serialize()
        .into_generator();
    let mut paths = Map::new();
    for tool in toolbox.tools() {
        let (method, path) = endpoint(tool);
        let item = json!({ method.as_str().to_lowercase(): operation(tool, &mut generator) });
        paths.insert(path.to_owned(), item);
    }
    let failure = json!(generator.subschema_for::<Failure>());
    let responses: Map<_, _> = FAILURES
        .iter()
        .map(|&(_, name, meaning)| (name.to_owned(), response(meaning, &failure)))
        .collect();
    json!({
        "openapi": "3.1.0",
        "info": { "title": "Carve", "version": VERSION },
        "paths": paths,
        // The empty alternative stands for loopback, which needs no token without the desktop.
        "security": if toolbox.has_desktop() { json!([{ "token": [] }]) } else { json!([{}, { "token": [] }]) },
        "components": {
            "schemas": generator.take_definitions(true),
            "responses": responses,
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
        },
    })
}

fn operation(tool: &Tool, generator: &mut SchemaGenerator) -> Value {
    let reply = json!((tool.reply_schema)(generator));
    let mut responses = json!({ "200": response("The tool's reply", &reply) });
    for (status, name, _) in FAILURES {
        responses[status.to_string()] = json!({ "$ref": format!("#/components/responses/{name}") });
    }
    let Manual {
        description,
        schema: request,
    } = tool.manual();
    let mut operation = json!({ "operationId": tool.name, "description": description });
    match tool.route {
        Route::Get(_) => operation["parameters"] = Parameter::all(&request).map(in_query).collect(),
        Route::Post(_) => {
            // Always required, so that generated clients send the content type that a POST needs.
            let content = json!({ JSON: { "schema": body_schema(&request) } });
            operation["requestBody"] = json!({ "required": true, "content": content });
        }
    }
    operation["responses"] = responses;
    operation
}

/// Says what MCP's schemas leave out: that an optional parameter may be null.
fn body_schema(request: &Schema) -> Value {
    let mut body = json!(request);
    for parameter in Parameter::all(request) {
        let mut schema = value_schema(&parameter);
        if !parameter.required {
            schema["type"] = json!([parameter.kind(), "null"]);
            if let Some(Value::Array(choices)) = schema.get_mut("enum") {
                choices.push(Value::Null);
            }
        }
        body["properties"][parameter.name] = schema;
    }
    body
}

fn value_schema(parameter: &Parameter) -> Value {
    let mut schema = parameter.schema.clone();
    if parameter.kind() == "integer" {
        (schema["minimum"], schema["maximum"]) = (0.into(), u64::MAX.into());
    }
    schema
}

fn in_query(parameter: Parameter) -> Value {
    json!({
        "name": parameter.name,
        "in": "query",
        "required": parameter.required,
        "schema": value_schema(&parameter),
    })
}

fn response(description: &str, schema: &Value) -> Value {
    json!({ "description": description, "content": { JSON: { "schema": schema } } })
}
