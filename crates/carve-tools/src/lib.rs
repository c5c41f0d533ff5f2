//! The one list of tools behind MCP, HTTP and the CLI.
//!
//! A front end opens a [`Toolbox`], describes its [`Tool`]s in its own terms, and carries calls.
//! Each tool is one file with a request type, which gives its schema, and a reply type, which has a
//! rendering for programs and one for models.

mod advice;
mod arguments;
mod code;
mod custom;
mod desktop;
mod echo;
mod editor;
mod failure;
mod foremost;
mod glossary;
mod history;
mod output;
mod page;
mod parameter;
mod project;
mod read;
mod reply;
mod review;
mod schema;
mod tool;
mod toolbox;
mod write;

pub use carve_syntax::DEEP_STACK;
pub use carve_workspace::{Policy, SETTINGS_FILE, Setup, Task};
pub use code::Code;
pub use custom::{CUSTOM_PREFIX, CUSTOM_ROUTE};
pub use desktop::{DESKTOP_PREFIX, DESKTOP_TOOLS, DesktopChoice, person};
pub use editor::TOOLS;
pub use failure::Failure;
pub use parameter::Parameter;
pub use reply::Reply;
pub use review::Review;
pub use schema::Schema;
pub use tool::{Effect, Manual, Route, Tool};
pub use toolbox::{Options, Toolbox, trust};

/// What an MCP client tells its model about this server.
pub const INSTRUCTIONS: &str = "\
Read and edit code by name instead of by file. IDs: `path/file.py::Class::method`, `config.json::key`, \
`file.py:42` (the statement on that line), `Class::method` (anywhere in the project), `.` (the root). \
Find with search or subtree, read with inspect, and change a line with update and old_text. \
rename and move keep users and imports right. \
Snippets may have any indentation. Edits are syntax-checked, on disk at once, and can be undone.";

/// The usage guide, in Markdown.
pub const GUIDE: &str = include_str!("guide.md");

/// The largest request that a front end accepts, in bytes.
pub const REQUEST_LIMIT: usize = 32 << 20;
