//! The tools over the journal.

mod list;
mod steps;

pub(crate) use list::History;
pub(crate) use steps::{Checkpoint, Redo, Undo};
