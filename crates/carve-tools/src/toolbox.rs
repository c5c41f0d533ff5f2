//! The tools, bound to one workspace.

use std::path::PathBuf;

use carve_workspace::{Policy, View, Workspace};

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

pub struct Toolbox {
    /// A server with a wrong path still starts, so that its client can show why.
    workspace: Result<Workspace, Failure>,
    policy: Policy,
    export_anywhere: bool,
}

/// What a tool runs with.
pub(crate) struct Context<'a> {
    toolbox: &'a Toolbox,
    task: &'a Task,
}

impl Toolbox {
    /// Reads no source file.
    pub fn open(options: Options) -> Result<Self, Failure> {
        let Options {
            path,
            imports,
            export_anywhere,
            read_only,
            no_create,
            no_delete,
        } = options;
        let policy = Policy {
            read_only,
            no_create,
            no_delete,
        };
        let workspace = Workspace::open(&path.unwrap_or_else(|| ".".into()), policy).map_err(|error| {
            Failure::new(Code::NotFound, format!("No workspace loaded: {error}. Start Carve with --path and a folder that exists."))
        });
        if let Ok(workspace) = &workspace {
            imports
                .iter()
                .try_for_each(|path| workspace.import(path).map(drop))?;
        }
        Ok(Self {
            workspace,
            policy,
            export_anywhere,
        })
    }

    /// The tools that policy allows.
    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        TOOLS
            .iter()
            .filter(|tool| !(self.policy.read_only && tool.effect.always_writes()))
    }

    /// Runs a tool, blocking until it is done. Calls may overlap.
    pub fn call(
        &self,
        name: &str,
        arguments: serde_json::Value,
        task: &Task,
    ) -> Result<Box<dyn Reply>, Failure> {
        let Some(tool) = TOOLS.iter().find(|tool| tool.name == name) else {
            let known = Vec::from_iter(
                self.tools()
                    .filter(|tool| tool.for_models)
                    .map(|tool| tool.name),
            )
            .join(", ");
            return Err(Failure::new(
                Code::NotFound,
                format!("Unknown tool: {name}. Use one of {known}."),
            ));
        };
        if tool.effect.always_writes() {
            self.policy.permit_writing()?;
        }
        (tool.run)(
            &Context {
                toolbox: self,
                task,
            },
            arguments,
        )
    }
}

impl<'a> Context<'a> {
    pub fn view(&self) -> Result<View<'a>, Failure> {
        Ok(self
            .toolbox
            .workspace
            .as_ref()
            .map_err(Failure::clone)?
            .view(self.task))
    }

    pub fn exports_anywhere(&self) -> bool {
        self.toolbox.export_anywhere
    }
}
