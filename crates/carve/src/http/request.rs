//! A tool's arguments, from a request's body or query string.

use axum::body::{Body, Bytes};
use carve_tools::{Code, Failure, Parameter, REQUEST_LIMIT, Tool};
use http_body_util::{BodyExt, LengthLimitError, Limited};

use crate::call::{Arguments, too_large};

const DISCARD_LIMIT: usize = 4 * REQUEST_LIMIT;

pub async fn read_body(mut body: Body) -> Result<Bytes, Failure> {
    match Limited::new(&mut body, REQUEST_LIMIT).collect().await {
        Ok(whole) => return Ok(whole.to_bytes()),
        Err(error) if error.is::<LengthLimitError>() => {}
        Err(error) => {
            let error = format!("The request's body cannot be read: {error}.");
            return Err(Failure::new(Code::InvalidRequest, error));
        }
    }
    discard(body).await;
    Err(too_large("The request"))
}

/// Reads a refused body without keeping it. Most clients finish sending before they read, and
/// would otherwise see a broken connection instead of the refusal.
pub async fn discard(body: Body) {
    let mut rest = Limited::new(body, DISCARD_LIMIT);
    while rest.frame().await.is_some_and(|frame| frame.is_ok()) {}
}

pub fn from_json(body: &[u8]) -> Result<Arguments, Failure> {
    if body.trim_ascii().is_empty() {
        return Ok(Arguments::new());
    }
    // Through `Value`, because the error for a wrong type would quote the whole body.
    let problem = match serde_json::from_slice(body) {
        Ok(serde_json::Value::Object(arguments)) => return Ok(arguments),
        Ok(_) => "it is another kind of value".to_owned(),
        Err(error) => error.to_string(),
    };
    let error = format!("The body must be a JSON object of the tool's parameters: {problem}.");
    Err(Failure::new(Code::InvalidRequest, error))
}

pub fn from_query(query: &str, tool: &Tool) -> Result<Arguments, Failure> {
    let schema = tool.request_schema();
    let mut arguments = Arguments::new();
    for (name, text) in form_urlencoded::parse(query.as_bytes()).into_owned() {
        let Some(parameter) = Parameter::named(&schema, &name) else {
            continue;
        };
        if arguments.insert(name, parameter.parse(text)?).is_some() {
            let name = parameter.name;
            return Err(Failure::invalid(name, format!("Give {name} only once.")));
        }
    }
    Ok(arguments)
}
