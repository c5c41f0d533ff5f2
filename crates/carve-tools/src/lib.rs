//! The one list of tools behind MCP, HTTP and the CLI.
//!
//! A front end opens a [`Toolbox`], describes its [`Tool`]s in its own terms, and carries calls.

mod failure;
mod reply;
mod schema;
mod tool;
mod toolbox;

pub use carve_workspace::Task;
pub use failure::{Code, Failure};
pub use reply::Reply;
pub use schema::Schema;
pub use tool::{Effect, Route, Tool};
pub use toolbox::{Options, Toolbox};

/// Every tool, in the order in which they are listed.
pub static TOOLS: &[Tool] = &[];

/// What an MCP client tells its model about this server.
pub const INSTRUCTIONS: &str = "";

/// The usage guide, in Markdown.
pub const GUIDE: &str = "";

/// The largest request that a front end accepts, in bytes.
pub const REQUEST_LIMIT: usize = 32 << 20;
