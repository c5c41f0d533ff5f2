//! JSON schemas that every MCP client can read, in as few bytes as they allow.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::Value;

/// A JSON schema of an object.
pub type Schema = serde_json::Map<String, Value>;

/// The request's own comment is its `description`.
pub(crate) fn flat<T: JsonSchema>() -> Schema {
    let settings = SchemaSettings::default().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let generator = settings
        .with_transform(RecursiveTransform(simplify))
        .into_generator();
    let mut schema = generator.into_root_schema_for::<T>();
    let mut schema = std::mem::take(schema.ensure_object());
    schema.shift_remove("title");
    schema
        .entry("properties")
        .or_insert_with(|| Value::Object(Schema::new()));
    schema
}

fn simplify(schema: &mut schemars::Schema) {
    let Some(schema) = schema.as_object_mut() else {
        return;
    };
    // An optional parameter is one that is not required. Some clients refuse a union with null.
    if let Some(Value::Array(types)) = schema.get("type") {
        schema["type"] = types
            .iter()
            .find(|it| *it != "null")
            .cloned()
            .unwrap_or_default();
    }
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|it| !it.is_null());
    }
    schema.retain(|key, value| match key.as_str() {
        "format" | "minimum" | "additionalProperties" => false,
        "default" => !matches!(value, Value::Null | Value::Bool(false)),
        _ => true,
    });
}
