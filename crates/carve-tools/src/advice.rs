//! Each error of the layers below, with its code and what to try next.

use std::io::{self, ErrorKind};

use carve_syntax::{EditError, LookupError};
use carve_workspace::Error;

use crate::failure::Errors;
use crate::{Code, Failure};

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let said = error.to_string();
        match error {
            Error::Lookup { id, cause } => lookup(&id, cause),
            Error::Ignored(_) => {
                let advice = "To work on it, call project_import with its path, or pass --import on the command line.";
                Self::new(Code::NotFound, format!("{said}. {advice}"))
                    .with(|it| it.candidates = Some(Vec::new()))
            }
            Error::Invalid { parameter, message } => Self::invalid(parameter, message),
            Error::Uncertain { sites, .. } => Self::invalid(
                "possible",
                format!("{said}. Call again with possible set to include or skip."),
            )
            .with(|it| it.candidates = Some(sites)),
            Error::Special(_) => {
                Self::invalid("node_id", format!("{said}. Carve leaves it alone."))
            }
            Error::NotText { .. } => Self::invalid(
                "node_id",
                format!("{said}. It can only be moved or deleted."),
            ),
            Error::Edit { path, cause } => edit(&path, cause),
            Error::Exists(_) => Self::new(
                Code::Conflict,
                format!("{said}. Choose another name, or update that file."),
            ),
            Error::Conflict { current, .. } => Self::new(
                Code::Conflict,
                format!("{said}. Make the edit again, on what it holds now."),
            )
            .with(|it| it.source = current),
            Error::Forbidden { rule, message } => Self::forbidden(rule, message),
            Error::TooLarge { limit, .. } => Self::too_large(
                limit.value(),
                format!("{said}. Use another tool for this file."),
            ),
            Error::TooLargeToUndo { limit, .. } => {
                Self::too_large(limit, format!("{said}. Ask a person to delete it."))
            }
            Error::NothingTo(_) => Self::new(Code::NotFound, format!("{said}. See history."))
                .with(|it| it.candidates = Some(Vec::new())),
            Error::NoCheckpoint { known, .. } => Self::new(
                Code::NotFound,
                format!("{said}. See history for the names."),
            )
            .with(|it| it.candidates = Some(known)),
            Error::Diverged { .. } => Self::new(
                Code::Conflict,
                format!(
                    "{said}. Nothing was changed. See history with include_diff, or call undo with skip to get past it."
                ),
            ),
            Error::NoWorkspace { .. } => Self::new(
                Code::NotFound,
                format!("{said}. Start Carve with --path and a folder that exists."),
            ),
            Error::Settings { .. } => Self::invalid(crate::SETTINGS_FILE, format!("{said}.")),
            Error::Cancelled => Self::new(Code::Cancelled, "The call was cancelled."),
            Error::Io { cause, .. } if is_about_the_name(&cause) => Self::new(
                Code::InvalidRequest,
                format!("{said}. Choose another path."),
            ),
            Error::Io { .. } => Self::new(
                Code::Io,
                format!("{said}. Check the file's permissions and the disk, then try again."),
            ),
        }
    }
}

/// The path cannot name a file here, which is the caller's to mend and not the disk's.
fn is_about_the_name(cause: &io::Error) -> bool {
    match cause.kind() {
        ErrorKind::InvalidFilename | ErrorKind::NotADirectory => true,
        // A NUL, which never reaches the system.
        ErrorKind::InvalidInput => cause.raw_os_error().is_none(),
        _ => false,
    }
}

fn lookup(id: &str, cause: LookupError) -> Failure {
    let (code, error, candidates) = match cause {
        LookupError::NotFound(none) if none.is_empty() => (
            Code::NotFound,
            format!("Node not found: {id}. Find its ID with search or subtree."),
            none,
        ),
        LookupError::NotFound(nearest) => (
            Code::NotFound,
            format!("Node not found: {id}. Use search or subtree, or one of the nearest IDs."),
            nearest,
        ),
        LookupError::Ambiguous(all) => (
            Code::Ambiguous,
            format!("{id} names several nodes. Use the ID of one."),
            all,
        ),
        LookupError::Stale(similar) => (
            Code::StaleId,
            format!("{id} has changed or is gone. Get its new ID with subtree, or use FILE:LINE."),
            similar,
        ),
    };
    Failure::new(code, error).with(|it| it.candidates = Some(candidates))
}

fn edit(path: &str, cause: EditError) -> Failure {
    let said = format!("Nothing was written to {path}: {cause}");
    let invalid =
        |parameter, advice: &str| Failure::invalid(parameter, format!("{said}. {advice}"));
    match cause {
        EditError::Syntax(errors) => {
            let errors = Errors::Syntax(errors.into_iter().map(Into::into).collect());
            Failure::new(Code::SyntaxError, format!("{said}. Fix it and try again."))
                .with(|it| it.errors = Some(errors))
        }
        EditError::Merges(_) => invalid(
            "snippet",
            "Check the indentation and position, or make the change with old_text.",
        ),
        EditError::NotAMember => invalid(
            "snippet",
            "Add the key, or use old_text to change only the value.",
        ),
        EditError::NoBody(_) => invalid(
            "parent_id",
            "Insert before: or after: it in its parent, or use update.",
        ),
        EditError::NoSiblings(_) => invalid(
            "position",
            "Place it by the statement around it, or use update.",
        ),
        EditError::EmptySnippet => invalid("snippet", "Give the text to insert."),
        EditError::OldTextEmpty => invalid(
            "old_text",
            "Quote the text to replace, or leave old_text out to replace the whole node.",
        ),
        EditError::OldTextMissing(_) => invalid("old_text", "Use inspect, and quote its source."),
        EditError::OldTextRepeated { lines } => {
            let lines = Vec::from_iter(lines.iter().take(12).map(usize::to_string)).join(", ");
            invalid(
                "old_text",
                &format!(
                    "They are on lines {lines}. Quote more of the text around it, or give a smaller node."
                ),
            )
        }
        EditError::NotAscii => invalid(
            "snippet",
            "Use escapes, edit around the other characters with old_text, or convert the file to UTF-8.",
        ),
        EditError::Nul => invalid("snippet", "Write it as an escape."),
        EditError::Overlap { other } => invalid(
            "operations",
            &format!("That is operation {other}. Merge the two, or send them in separate calls."),
        ),
        EditError::TooLarge(limit) => Failure::too_large(
            limit.value(),
            format!("{said}. Send a smaller or flatter snippet."),
        ),
    }
}
