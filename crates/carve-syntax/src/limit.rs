//! What is too much to parse.

use std::time::Duration;

/// The largest file that is read, in bytes.
pub const FILE_LIMIT: usize = 32 << 20;
/// The deepest nesting of keys, elements or blocks.
pub(crate) const NESTING_LIMIT: usize = 200;
/// The deepest syntax tree. A chain of operators is one level for each.
pub(crate) const TREE_DEPTH_LIMIT: usize = 10_000;
/// For one parse, or one query.
pub const TIME_LIMIT: Duration = Duration::from_secs(10);

/// A limit that a file passed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    #[error("it is larger than 32 MB")]
    Size,
    #[error("it nests deeper than {NESTING_LIMIT} levels")]
    Nesting,
    #[error("an expression in it nests deeper than {TREE_DEPTH_LIMIT} levels")]
    TreeDepth,
    #[error("it takes more than {} s", TIME_LIMIT.as_secs())]
    Time,
}

impl Limit {
    /// In bytes, levels or seconds.
    pub fn value(self) -> u64 {
        match self {
            Self::Size => FILE_LIMIT as u64,
            Self::Nesting => NESTING_LIMIT as u64,
            Self::TreeDepth => TREE_DEPTH_LIMIT as u64,
            Self::Time => TIME_LIMIT.as_secs(),
        }
    }
}
