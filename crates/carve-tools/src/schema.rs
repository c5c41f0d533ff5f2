//! JSON schemas that every MCP client can read.

/// A JSON schema of an object.
pub type Schema = serde_json::Map<String, serde_json::Value>;
