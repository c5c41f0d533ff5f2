//! The files of a project: finding them, reading them, and changing them safely.
//!
//! A call takes a [`View`] of the [`Workspace`], looks up IDs in it, and plans [`Operation`]s into
//! a [`Change`]. [`Workspace::commit`] is the one function that writes.

mod cache;
mod change;
mod commit;
mod diff;
mod error;
mod export;
mod lookup;
mod operation;
mod path;
mod plan;
mod policy;
mod root;
mod scan;
mod task;
mod view;
mod walk;
mod words;
mod workspace;

pub use change::Change;
pub use error::{Error, Result};
pub use lookup::{Located, Target};
pub use operation::{Operation, Position};
pub use path::WorkspacePath;
pub use plan::{Done, Fault, Plan};
pub use policy::Policy;
pub use scan::Skipped;
pub use task::Task;
pub use view::View;
pub use walk::{Entry, EntryKind};
pub use words::Words;
pub use workspace::Workspace;
