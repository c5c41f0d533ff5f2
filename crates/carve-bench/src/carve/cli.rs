//! One process for each call.

use serde_json::Value;

use super::{Client, Launcher};
use crate::measure::Answer;
use crate::{Result, process};

pub struct Cli(pub(super) Launcher);

impl Client for Cli {
    fn call(&mut self, tool: &str, arguments: Value) -> Result<Answer> {
        let mut command = self.0.command(&tool.replace("desktop_", "desktop "));
        for (name, value) in arguments.as_object().into_iter().flatten() {
            let value = value.as_str().map_or_else(|| value.to_string(), Into::into);
            match name.as_str() {
                // The flag of this name means the workspace.
                "path" => command.arg(value),
                _ => command.arg(format!("--{}={value}", name.replace('_', "-"))),
            };
        }
        process::run(&mut command)
    }
}
