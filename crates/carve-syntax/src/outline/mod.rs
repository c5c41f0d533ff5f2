//! The outline: every definition, statement, key and item of a file, as offsets into its text.
//!
//! It is small enough to keep for a whole project, which a syntax tree is not.

mod build;
mod clauses;
mod describe;
mod members;
mod pack;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::language::{Container, Language, Role, Standing};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self {
            start: range.start as u32,
            end: range.end as u32,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Outline {
    /// Parents come before their children. The first is the file.
    pub entries: Vec<Entry>,
    pub bodies: Vec<BodyEntry>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Entry {
    #[serde(with = "pack")]
    pub language: &'static Language,
    /// Its name if it is `named`, or else a word that stands in for its kind.
    pub word: Option<Box<str>>,
    pub named: bool,
    /// Where its name is written, if it is written as it reads.
    pub name_start: Option<u32>,
    pub standing: Option<Box<Standing>>,
    /// See [`crate::language::Definition::unique`].
    pub unique: bool,
    pub role: Role,
    pub kind: u16,
    /// The kind of its outermost wrapper, or its own.
    pub outer_kind: u16,
    pub depth: u16,
    pub span: Span,
    /// Each reaches up to whatever follows it.
    pub decorators: Span,
    pub export: Span,
    pub parent: u32,
    /// The index after its last descendant.
    pub subtree_end: u32,
    pub member_of: Option<u32>,
    /// Where its own children go. It may hold other bodies too, such as a callback's.
    pub body: Option<u32>,
}

impl Entry {
    pub fn is_scope(&self) -> bool {
        self.named || matches!(self.role, Role::File | Role::Item)
    }
}

/// A run of members.
#[derive(Serialize, Deserialize)]
pub(crate) struct BodyEntry {
    #[serde(with = "pack")]
    pub language: &'static Language,
    #[serde(with = "pack")]
    pub container: &'static Container,
    pub owner: u32,
    /// From the end of its opening to the start of what stops it.
    pub inside: Span,
    /// Whether a closing token follows.
    pub closed: bool,
    pub members: Vec<u32>,
}
