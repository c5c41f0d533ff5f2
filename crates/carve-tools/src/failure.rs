//! Why a call failed, as every front end reports it.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

/// The closed list of failures. Programs match on these.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    NotFound,
    Ambiguous,
    StaleId,
    Conflict,
    SyntaxError,
    InvalidRequest,
    Forbidden,
    TooLarge,
    Cancelled,
    Io,
}

impl Code {
    pub fn http_status(self) -> u16 {
        match self {
            Self::Forbidden => 403,
            Self::NotFound => 404,
            Self::Cancelled => 408,
            Self::Ambiguous | Self::StaleId | Self::Conflict => 409,
            Self::TooLarge => 413,
            Self::SyntaxError | Self::InvalidRequest => 422,
            Self::Io => 500,
        }
    }
}

/// A failed call. Nothing was changed.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Failure {
    /// What went wrong, and what to do next.
    pub error: String,
    pub code: Code,
    /// The parameter at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parameter: Option<String>,
    /// The flag or rule that forbids the call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// The limit that was passed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<u64>,
}

impl Failure {
    pub fn new(code: Code, error: impl Into<String>) -> Self {
        Self {
            error: error.into(),
            code,
            parameter: None,
            rule: None,
            limit: None,
        }
    }

    pub fn invalid(parameter: impl Into<String>, error: impl Into<String>) -> Self {
        Self {
            parameter: Some(parameter.into()),
            ..Self::new(Code::InvalidRequest, error)
        }
    }

    pub fn forbidden(rule: impl Into<String>, error: impl Into<String>) -> Self {
        Self {
            rule: Some(rule.into()),
            ..Self::new(Code::Forbidden, error)
        }
    }

    pub fn too_large(limit: u64, error: impl Into<String>) -> Self {
        Self {
            limit: Some(limit),
            ..Self::new(Code::TooLarge, error)
        }
    }
}

/// The short text form, for models and people.
impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.code, self.error)
    }
}

impl std::error::Error for Failure {}
