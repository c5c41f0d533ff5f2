//! The tools that are about the workspace as a whole.

mod guide;
mod import;
mod serialize;
mod status;

pub(crate) use guide::Guide;
pub(crate) use import::Import;
pub(crate) use serialize::Serialize;
pub(crate) use status::Status;

use carve_workspace::{Entry, EntryKind};

fn file_count(entries: &[Entry]) -> usize {
    entries
        .iter()
        .filter(|entry| entry.kind != EntryKind::Folder)
        .count()
}
