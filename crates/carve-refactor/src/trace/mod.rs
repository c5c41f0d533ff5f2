//! From a stack trace, or a compiler's messages, to the nodes of its frames.

mod formats;
mod locate;

pub use formats::{has_stack_trace, parse_frames};
pub use locate::{LocatedFrame, locate_frames};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Frame {
    /// As the trace spells it.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// Empty if the trace does not say.
    pub function: String,
    /// The folders of its package, where a trace gives those instead of a path.
    package: Option<String>,
}
