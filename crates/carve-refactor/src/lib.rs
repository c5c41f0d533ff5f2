//! Questions and changes that span a project: references, renames, moves, patterns, stack traces
//! and the code behind a control.
//!
//! Everything here reads through a [`carve_workspace::View`]. Nothing here writes: [`plan`] returns
//! a change for the caller to commit.
//!
//! A language's `rules` turn each file into `facts`, which the one resolver (`resolve`) reads across
//! a `project`. `usage` gathers what it says about one definition, and the tools build on that.

mod control;
mod facts;
mod paths;
mod plan;
mod project;
mod references;
mod relocate;
mod rename;
mod resolve;
mod rewrite;
mod rules;
mod trace;
mod usage;
mod words;

pub use control::{Control, Maker};
pub use plan::{Planned, Remarks, Request, plan};
pub use references::{Mention, References, Site, User};
pub use rename::{Possible, Rename};
pub use rewrite::{Match, Rewrite, Search};
pub use trace::{Frame, LocatedFrame, has_stack_trace, locate_frames, parse_frames};
