//! Why a call failed, as every front end reports it.

use std::fmt::{self, Write};

use carve_syntax::Point;
use schemars::JsonSchema;
use serde::Serialize;

use crate::Code;
use crate::desktop::Report;
use crate::reply::{TEXT_LIMIT, cut};

/// A failed call. No file was changed.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Failure {
    /// What went wrong, and what to do next.
    pub error: String,
    pub code: Code,
    #[serde(flatten)]
    pub(crate) details: Box<Details>,
}

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub(crate) struct Details {
    /// False, for a batch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub success: Option<bool>,
    /// The operation of a batch that is at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub op_index: Option<usize>,
    /// The IDs that may have been meant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidates: Option<Vec<String>>,
    /// What the node holds now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub errors: Option<Errors>,
    /// The parameter at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parameter: Option<String>,
    /// The flag or rule that forbids the call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// The limit that was passed, in bytes, levels or seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<u64>,
    /// The label of the destructive control.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// When the window takes input again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_after_ms: Option<u64>,
    /// The characters that had been sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub typed: Option<usize>,
    /// The steps of a desktop batch that had been done.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub completed: Option<usize>,
    /// Their replies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub results: Option<Vec<serde_json::Value>>,
    /// How the app fares that could not be launched.
    #[serde(flatten)]
    pub app: Option<Report>,
    /// The launched app that crashed meanwhile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crash: Option<Report>,
    /// The same as text.
    #[serde(skip)]
    pub epilogue: String,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Errors {
    Syntax(Vec<SyntaxError>),
    Operations(Vec<Failure>),
}

/// Placed in the file as it would have been.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct SyntaxError {
    #[serde(rename = "type")]
    kind: &'static str,
    message: String,
    /// From 1.
    line: usize,
    /// From 1, in bytes.
    column: usize,
    start_point: [usize; 2],
    end_point: [usize; 2],
    text: String,
}

pub(crate) fn point(Point { row, column }: Point) -> [usize; 2] {
    [row, column]
}

impl From<carve_syntax::SyntaxError> for SyntaxError {
    fn from(
        carve_syntax::SyntaxError {
            start,
            end,
            message,
            text,
        }: carve_syntax::SyntaxError,
    ) -> Self {
        let (line, column) = (start.row + 1, start.column + 1);
        Self {
            kind: "syntax_error",
            message,
            line,
            column,
            start_point: point(start),
            end_point: point(end),
            text,
        }
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "line {}, column {}: {}\n  {}",
            self.line, self.column, self.message, self.text
        )
    }
}

impl Failure {
    pub fn new(code: Code, error: impl Into<String>) -> Self {
        // It may quote a request, which can be very long.
        Self {
            error: cut(&error.into(), 2000, ""),
            code,
            details: Box::default(),
        }
    }

    pub(crate) fn with(mut self, add: impl FnOnce(&mut Details)) -> Self {
        add(&mut self.details);
        self
    }

    pub fn invalid(parameter: impl Into<String>, error: impl Into<String>) -> Self {
        Self::new(Code::InvalidRequest, error).with(|it| it.parameter = Some(parameter.into()))
    }

    pub(crate) fn missing(parameter: &str, tool: &str) -> Self {
        Self::invalid(
            parameter,
            format!("{parameter} is required. Call {tool} again with it."),
        )
    }

    pub fn forbidden(rule: impl Into<String>, error: impl Into<String>) -> Self {
        Self::new(Code::Forbidden, error).with(|it| it.rule = Some(rule.into()))
    }

    pub fn too_large(limit: u64, error: impl Into<String>) -> Self {
        Self::new(Code::TooLarge, error).with(|it| it.limit = Some(limit))
    }

    fn write_text(&self, text: &mut String) -> fmt::Result {
        let Details {
            op_index,
            candidates,
            source,
            errors,
            epilogue,
            ..
        } = &*self.details;
        if let Some(Errors::Operations(failures)) = errors {
            failures
                .iter()
                .try_for_each(|failure| failure.write_text(text))?;
            return writeln!(text, "No operation was made.");
        }
        let operation = op_index.map_or(String::new(), |index| format!("operation {index}: "));
        writeln!(text, "{}: {operation}{}", self.code.name(), self.error)?;
        if let Some(Errors::Syntax(errors)) = errors {
            // Later ones mostly follow from the first.
            errors
                .iter()
                .take(3)
                .try_for_each(|error| writeln!(text, "{error}"))?;
        }
        candidates
            .iter()
            .flatten()
            .try_for_each(|id| writeln!(text, "  {id}"))?;
        source
            .iter()
            .try_for_each(|source| writeln!(text, "{source}"))?;
        text.write_str(epilogue)
    }
}

/// The short text form, for models and people.
impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write_text(&mut text)?;
        f.write_str(&cut(text.trim_end(), TEXT_LIMIT, "Use inspect to read on."))
    }
}

impl std::error::Error for Failure {}
