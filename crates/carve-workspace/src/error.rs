//! Why the workspace refuses something.

use carve_syntax::{EditError, Limit, LookupError, NotText};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{id}: {cause}")]
    Lookup { id: String, cause: LookupError },
    #[error("{0} is ignored by .gitignore or .carveignore")]
    Ignored(String),
    #[error("{message}")]
    Invalid { parameter: String, message: String },
    #[error("{message}")]
    Uncertain { message: String, sites: Vec<String> },
    #[error("{path} is not text: {cause}")]
    NotText { path: String, cause: NotText },
    #[error("{0} is neither a regular file nor a folder")]
    Special(String),
    #[error("{path}: {cause}")]
    Edit { path: String, cause: EditError },
    #[error("File already exists: {0}")]
    Exists(String),
    #[error("{id} has changed since it was read")]
    Conflict { id: String, current: Option<String> },
    #[error("{message}")]
    Forbidden { rule: &'static str, message: String },
    #[error("{path} is past a limit: {limit}")]
    TooLarge { path: String, limit: Limit },
    #[error("{path} holds more than {} MB, which is too much to keep for undo", limit >> 20)]
    TooLargeToUndo { path: String, limit: u64 },
    #[error("Nothing to {0}")]
    NothingTo(&'static str),
    #[error("Checkpoint not found: {name}")]
    NoCheckpoint { name: String, known: Vec<String> },
    #[error("{path} was changed outside Carve, where `{description}` changed it too")]
    Diverged { path: String, description: String },
    #[error("No workspace loaded: {path}: {cause}")]
    NoWorkspace { path: String, cause: std::io::Error },
    #[error("{path}, line {line}: {message}")]
    Settings {
        path: String,
        line: usize,
        message: String,
    },
    #[error("the call was cancelled")]
    Cancelled,
    #[error("{path}: {cause}")]
    Io { path: String, cause: std::io::Error },
}

impl Error {
    pub fn invalid(parameter: impl Into<String>, message: impl Into<String>) -> Self {
        Self::Invalid {
            parameter: parameter.into(),
            message: message.into(),
        }
    }

    pub(crate) fn forbidden(rule: &'static str, message: impl Into<String>) -> Self {
        Self::Forbidden {
            rule,
            message: message.into(),
        }
    }

    pub(crate) fn not_found(id: &str, candidates: Vec<String>) -> Self {
        Self::Lookup {
            id: id.to_owned(),
            cause: LookupError::NotFound(candidates),
        }
    }

    /// For `map_err`.
    pub(crate) fn io(path: impl ToString) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self::Io {
            path: path.to_string(),
            cause,
        }
    }
}
