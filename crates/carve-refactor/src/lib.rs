//! Questions that span a project: who uses a name, and where a stack trace points.
//!
//! Everything here reads through a [`carve_workspace::View`]. Nothing here writes.

mod references;
mod trace;

pub use references::{Mention, Site, User, references_from, references_to};
pub use trace::{Frame, LocatedFrame, locate_frames, parse_frames};
