//! One file for each table.

mod bytes;
mod edit;
mod growth;
mod memory;
mod outline;
mod pattern;
mod references;
mod search;

use crate::report::Table;
use crate::{Bench, Result};

type Job = fn(&Bench) -> Result<Table>;

pub const ALL: &[(&str, Job)] = &[
    ("Outline query.py", outline::run),
    ("Find a definition", search::run),
    ("References to ImproperlyConfigured", references::run),
    ("Pattern isinstance($A, str)", pattern::run),
    ("One edit in query.py", edit::run),
    ("Growth", growth::run),
    ("Peak memory of an MCP server", memory::run),
    ("Bytes over MCP", bytes::run),
];

/// A large file of real code: 105 KB.
const QUERY: &str = "django/db/models/query.py";
