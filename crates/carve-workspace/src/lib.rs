//! The files of a project: finding them, reading them, and changing them safely.
//!
//! A call takes a [`View`] of the [`Workspace`], looks up IDs in it, and plans [`Operation`]s into
//! a [`Change`]. A [`Writer`] commits it through the journal.

mod cache;
mod change;
mod command;
mod commit;
mod cores;
mod derived;
mod diff;
mod disk;
mod entries;
mod error;
mod export;
mod format;
mod ignores;
mod journal;
mod listing;
mod lookup;
mod merge;
mod names;
mod operation;
mod outlines;
mod path;
mod plan;
mod policy;
mod root;
mod scan;
mod settings;
mod shown;
mod sidecar;
mod state;
mod task;
mod undo;
mod view;
mod walk;
mod words;
mod workspace;
mod writer;

pub use change::Change;
pub use command::{App, Output, Template};
pub use commit::Receipt;
pub use entries::{Entries, Entry, EntryKind};
pub use error::{Error, Result};
pub use journal::{Action, Authorship, Record, RecordedAction, Summary};
pub use lookup::{Located, Target};
pub use operation::{Operation, Position};
pub use path::WorkspacePath;
pub use plan::{Done, Fault, Plan, Retouch};
pub use policy::Policy;
pub use root::SETTINGS_FILE;
pub use scan::Skipped;
pub use settings::{Settings, Setup, trust};
pub use sidecar::{Metadata, timestamp};
pub use task::Task;
pub use undo::{Direction, History, Replay};
pub use view::View;
pub use words::Words;
pub use workspace::Workspace;
pub use writer::Writer;
