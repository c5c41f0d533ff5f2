//! Edits by node. Each is planned as splices, and a list of them lands whole or not at all.

mod body;
mod comments;
mod delete;
mod fit;
mod fitted;
mod frame;
mod governed;
mod indent;
mod insert;
mod layout;
mod leads;
mod outdent;
mod plan;
mod quote;
mod redirect;
mod replace;
mod retouch;
mod round;
mod schedule;
mod spacing;
mod terminator;
mod update;
mod verify;

use self::fit::Origin;
pub use self::retouch::{Replacement, Retouched};
use crate::check::SyntaxError;
use crate::document::Document;
use crate::language::Role;
use crate::limit::Limit;
use crate::lines;
use crate::node::Node;

/// Where new members go.
#[derive(Debug, Clone, Copy)]
pub struct Place<'d> {
    pub side: Side,
    pub node: Node<'d>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// First in the node, but below its docstring.
    Start,
    End,
    /// Above the node and its comment.
    Before,
    After,
}

#[derive(Debug, Clone, Copy)]
pub enum Edit<'d> {
    Insert {
        place: Place<'d>,
        snippet: &'d str,
    },
    /// The second half of a move.
    Paste {
        place: Place<'d>,
        clipping: &'d Clipping,
    },
    /// An empty snippet deletes the node.
    Update {
        node: Node<'d>,
        snippet: &'d str,
    },
    /// Replaces the one place in the node where `old_text` stands, indentation aside.
    Replace {
        node: Node<'d>,
        old_text: &'d str,
        snippet: &'d str,
    },
    Delete {
        node: Node<'d>,
    },
}

/// A node with its comments, ready to be pasted into any document.
#[derive(Debug, Clone)]
pub struct Clipping {
    /// Every line has the indentation that it had in the file.
    text: String,
    is_unicode: bool,
    origin: Origin,
}

#[derive(Debug)]
pub struct Edited {
    pub document: Document,
    /// One for each edit.
    pub outcomes: Vec<Outcome>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Outcome {
    /// The ID of what was written, or of the node around it. None for a deleted member.
    pub id: Option<String>,
    pub kept: Kept,
    /// Whether the edit gave the node a name that another has too.
    pub shares_name: bool,
}

/// What an update kept of the old definition, because the snippet had none.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Kept {
    pub decorators: bool,
    pub export: bool,
}

/// Why a list of edits was refused.
#[derive(Debug, thiserror::Error)]
#[error("{error}")]
pub struct Refusal {
    /// The index of the edit at fault.
    pub edit: usize,
    pub error: EditError,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    #[error("the edit would bring a syntax error")]
    Syntax(Vec<SyntaxError>),
    #[error("code would not stay in its place: it would take in {0}, or become part of it")]
    Merges(String),
    #[error("the snippet must be a whole key with its value, or a whole item")]
    NotAMember,
    #[error("{0} has no body to insert into")]
    NoBody(String),
    #[error("{0} is not in a list of members, so nothing can go beside it")]
    NoSiblings(String),
    #[error("the snippet is empty")]
    EmptySnippet,
    #[error("old_text is not in {0}")]
    OldTextMissing(String),
    #[error("old_text matches {} times", .lines.len())]
    OldTextRepeated { lines: Vec<usize> },
    #[error("old_text is empty")]
    OldTextEmpty,
    #[error(
        "the file is not UTF-8 and its encoding is unknown, so only ASCII text can be written to it or moved out of it"
    )]
    NotAscii,
    #[error("the snippet holds a NUL character")]
    Nul,
    #[error("it overlaps another edit")]
    Overlap { other: usize },
    #[error("the result is past a limit: {0}")]
    TooLarge(#[from] Limit),
}

impl EditError {
    fn merges(neighbour: &str) -> Self {
        let first_line = lines::line_at(neighbour, 0);
        Self::Merges(format!("`{}`", lines::prefix(first_line, 60)))
    }
}

/// Runs two jobs, and returns when both are done.
pub type Both = fn(&mut (dyn FnMut() + Send), &mut (dyn FnMut() + Send));

impl Document {
    /// Applies edits that all refer to this document's nodes.
    pub fn apply(&self, edits: &[Edit]) -> Result<Edited, Refusal> {
        self.apply_with(edits, |first, second| _ = (first(), second()))
    }

    /// Like [`Self::apply`], but outlines and checks the result at the same time, if `both` can.
    pub fn apply_with(&self, edits: &[Edit], both: Both) -> Result<Edited, Refusal> {
        schedule::apply(self, edits, both)
    }
}

impl Node<'_> {
    /// The node with the comments that a deletion would take with it.
    pub fn clipping(self) -> Clipping {
        let text = self.document.text();
        let comment = self.tail().comment.map_or("", |it| {
            &text[lines::skip_space_back(text, it.start)..it.end]
        });
        Clipping {
            text: format!(
                "{}{}{comment}",
                self.indent(),
                &text[self.owned_start()..self.range().end]
            ),
            is_unicode: self.document.source().is_unicode(),
            origin: match self.role() {
                Role::Paragraph => Origin::ClippedProse,
                _ => Origin::Clipped,
            },
        }
    }
}
