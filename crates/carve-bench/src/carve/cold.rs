//! A new process for each call, which finds the journal of the last but no cache.

use serde_json::Value;

use super::{Cli, Client, Http, Interface, Launcher, Mcp};
use crate::Result;
use crate::measure::Answer;

pub struct Cold(pub(super) Launcher, pub(super) Interface);

impl Client for Cold {
    fn call(&mut self, tool: &str, arguments: Value) -> Result<Answer> {
        let launcher = self.0.clone();
        let cache = launcher.state.path().join("outlines.sqlite");
        if cache.exists() {
            std::fs::remove_file(cache)?;
        }
        match self.1 {
            Interface::Cli => Cli(launcher).call(tool, arguments),
            Interface::Mcp => Mcp::start(launcher)?.call(tool, arguments),
            Interface::Http => Http::start(launcher)?.call(tool, arguments),
        }
    }
}
