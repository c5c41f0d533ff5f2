//! The tools that only look.

mod ancestors;
mod error_locate;
mod find_references;
mod inspect;
mod search;
mod subtree;
mod ts_query;
mod validate;

use carve_workspace::{Entry, EntryKind};

pub(crate) use ancestors::Ancestors;
pub(crate) use error_locate::{ErrorLocate, Frame};
pub(crate) use find_references::FindReferences;
pub(crate) use inspect::Inspect;
pub(crate) use search::Search;
pub(crate) use subtree::Subtree;
pub(crate) use ts_query::TsQuery;
pub(crate) use validate::Validate;

const FOLDER: &str = "directory";
const FILE: &str = "file";

/// The type that replies give to a file or folder.
fn kind_of(entry: &Entry) -> &'static str {
    match entry.kind {
        EntryKind::Folder => FOLDER,
        EntryKind::File | EntryKind::Link => FILE,
    }
}
