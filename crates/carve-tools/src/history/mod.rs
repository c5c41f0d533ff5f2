//! The tools over the journal.

mod list;
mod steps;
mod timeline;

pub(crate) use list::History;
pub(crate) use steps::{Checkpoint, Redo, Undo};
pub(crate) use timeline::{Moment, merge_by_time};
