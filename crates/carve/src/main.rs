//! The `carve` binary: a command line, an MCP server and an HTTP server over one list of tools.
//!
//! These front ends only carry calls. Only the demo, which is a client, knows a tool by name.

mod allocator;
mod call;
mod cli;
mod http;
mod mcp;
mod server;

use std::process::ExitCode;

const NAME: &str = "carve";
const VERSION: &str = env!("CARGO_PKG_VERSION");

fn main() -> ExitCode {
    #[expect(unsafe_code)]
    // SAFETY: nothing has run yet, so there is no other thread and no tree-sitter object.
    unsafe {
        allocator::share_with_tree_sitter();
    }
    cli::run()
}
