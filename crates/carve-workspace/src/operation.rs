//! What a caller asks to have changed.

use std::str::FromStr;

use carve_syntax::Language;

use crate::error::Error;

/// IDs and paths are as the caller gave them.
#[derive(Debug, Clone)]
pub enum Operation {
    Insert {
        parent: String,
        position: Position,
        snippet: String,
    },
    /// Makes a file, or a folder if `name` ends with `/`.
    Create {
        folder: String,
        name: String,
        content: String,
        language: Option<&'static Language>,
    },
    Update {
        id: String,
        snippet: String,
        old_text: Option<String>,
        expected_hash: Option<String>,
    },
    Delete {
        id: String,
        expected_hash: Option<String>,
    },
    /// `name` renames a file or folder on the way.
    Move {
        id: String,
        parent: String,
        position: Position,
        name: Option<String>,
        expected_hash: Option<String>,
    },
    /// Does nothing but its [`Retouch`](crate::Retouch)es. `id` is the node that it is about.
    Retouch {
        tool: &'static str,
        description: String,
        id: Option<String>,
        /// A new name for that node's file.
        file_name: Option<String>,
    },
}

#[derive(Debug, Clone, Default)]
pub enum Position {
    Start,
    #[default]
    End,
    /// A sibling's ID, whole or from the parent on.
    Before(String),
    After(String),
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(position: &str) -> Result<Self, Error> {
        match position.split_once(':') {
            None if position == "start" => Ok(Self::Start),
            None if position == "end" => Ok(Self::End),
            Some(("before", sibling)) if !sibling.is_empty() => {
                Ok(Self::Before(sibling.to_owned()))
            }
            Some(("after", sibling)) if !sibling.is_empty() => Ok(Self::After(sibling.to_owned())),
            _ => Err(Error::invalid(
                "position",
                format!("Invalid position: {position}. Use start, end, before:ID or after:ID."),
            )),
        }
    }
}
