//! The tools, bound to one workspace.

use std::path::PathBuf;

use crate::{Code, Failure, Reply, TOOLS, Task, Tool};

/// What the person who started the program chose.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The folder or single file to serve. The default is the current folder.
    pub path: Option<PathBuf>,
    /// Ignored files and folders to include from the start.
    pub imports: Vec<String>,
    /// Lets `project_serialize` write outside the workspace. Only for a person's own command.
    pub export_anywhere: bool,
    pub read_only: bool,
    pub no_create: bool,
    pub no_delete: bool,
}

pub struct Toolbox {}

impl Toolbox {
    /// Reads no source file.
    pub fn open(_options: Options) -> Result<Self, Failure> {
        Ok(Self {})
    }

    /// The tools that policy allows.
    pub fn tools(&self) -> impl Iterator<Item = &'static Tool> {
        TOOLS.iter()
    }

    /// Runs a tool, blocking until it is done. Calls may overlap.
    pub fn call(
        &self,
        name: &str,
        _arguments: serde_json::Value,
        _task: &Task,
    ) -> Result<Box<dyn Reply>, Failure> {
        Err(Failure::new(
            Code::NotFound,
            format!("Unknown tool: {name}"),
        ))
    }
}
