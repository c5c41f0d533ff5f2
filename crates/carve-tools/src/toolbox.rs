//! The tools, bound to one workspace.

use std::sync::Arc;

use carve_workspace::{Error, Policy, Setup, View, Workspace, Writer};

use crate::desktop::{self, Session};
use crate::page::Page;
use crate::reply::TEXT_LIMIT;
use crate::{
    CUSTOM_PREFIX, Code, DESKTOP_PREFIX, DESKTOP_TOOLS, DesktopChoice, Failure, Reply, TOOLS, Task,
    Tool,
};

/// What the person who started the program chose.
#[derive(Debug, Clone, Default)]
pub struct Options {
    pub setup: Setup,
    /// Ignored files and folders to include from the start.
    pub imports: Vec<String>,
    /// Lets `project_serialize` write outside the workspace. Only for a person's own command.
    pub export_anywhere: bool,
    /// Turns the desktop tools on.
    pub desktop: Option<DesktopChoice>,
}

pub struct Toolbox {
    /// A server with a wrong path still starts, so that its client can show why.
    workspace: Result<Arc<Workspace>, Failure>,
    custom: Vec<Tool>,
    policy: Policy,
    export_anywhere: bool,
    desktop: Option<Session>,
}

/// What a tool runs with.
pub(crate) struct Context<'a> {
    toolbox: &'a Toolbox,
    task: &'a Task,
    /// Whether the reply will only be rendered as text.
    is_for_text: bool,
}

impl Toolbox {
    /// Reads the settings, and no source file.
    pub fn open(
        Options {
            setup,
            imports,
            export_anywhere,
            desktop,
        }: Options,
    ) -> Result<Self, Failure> {
        let workspace = match Workspace::open(&setup) {
            Err(error @ Error::NoWorkspace { .. }) => Err(error.into()),
            workspace => Ok(Arc::new(workspace?)),
        };
        let mut custom = Vec::new();
        if let Ok(workspace) = &workspace {
            imports
                .iter()
                .try_for_each(|path| workspace.import(path).map(drop))?;
            custom.extend(
                workspace
                    .settings()
                    .tools
                    .iter()
                    .map(|(name, command)| Tool::custom(name, command)),
            );
        }
        let desktop = desktop.map(Session::open).transpose()?;
        let private = desktop.as_ref().and_then(|it| it.private.as_ref());
        if let (Ok(workspace), Some(private)) = (&workspace, private) {
            workspace
                .writer(&Task::default())?
                .announce_private_display(private.display())?;
        }
        Ok(Self {
            workspace,
            custom,
            policy: setup.policy,
            export_anywhere,
            desktop,
        })
    }

    /// The tools that policy allows.
    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        self.every_tool()
            .filter(|tool| self.permit(tool.name, Some(tool)).is_ok())
    }

    /// Also those that it forbids.
    pub fn every_tool(&self) -> impl Iterator<Item = &Tool> {
        TOOLS.iter().chain(DESKTOP_TOOLS).chain(&self.custom)
    }

    pub fn has_desktop(&self) -> bool {
        self.desktop.is_some()
    }

    /// How to start a program on the private desktop, if there is one.
    pub fn desktop_environment(&self) -> Option<String> {
        self.desktop.as_ref()?.environment()
    }

    /// For a desktop tool, the window that the call is about. Calls about others need not wait for it.
    pub fn lane<'a>(
        name: &str,
        arguments: &'a serde_json::Map<String, serde_json::Value>,
    ) -> Option<&'a str> {
        name.starts_with(DESKTOP_PREFIX)
            .then(|| desktop::window_of(arguments))
    }

    /// Cuts short all desktop input and waiting, now and from now on.
    pub fn interrupt(&self) {
        self.desktop.iter().for_each(Session::interrupt);
    }

    fn session(&self) -> Result<&Session, Failure> {
        let error = "The desktop tools are off. Ask the person who started Carve to add --desktop.";
        self.desktop
            .as_ref()
            .ok_or_else(|| Failure::forbidden("--desktop", error))
    }

    fn permit(&self, name: &str, tool: Option<&Tool>) -> Result<(), Failure> {
        let runs_command =
            name.starts_with(CUSTOM_PREFIX) || (name == desktop::LAUNCH && self.has_desktop());
        if runs_command && !self.policy.allow_custom_tools {
            let error = "Custom tools and apps are off. Ask the person who started Carve to add --allow-custom-tools.";
            return Err(Failure::forbidden("--allow-custom-tools", error));
        }
        if name.starts_with(DESKTOP_PREFIX) {
            self.session()?;
        }
        if tool.is_some_and(|tool| tool.effect.always_writes()) {
            self.policy.permit_writing()?;
        }
        Ok(())
    }

    /// Runs a tool, blocking until it is done. Calls may overlap.
    pub fn call(
        &self,
        name: &str,
        arguments: serde_json::Value,
        task: &Task,
    ) -> Result<Box<dyn Reply>, Failure> {
        self.run(name, arguments, task, false)
    }

    /// The same, for [`Reply::text`] alone. Rows that the text has no room for are not made.
    pub fn call_for_text(
        &self,
        name: &str,
        arguments: serde_json::Value,
        task: &Task,
    ) -> Result<Box<dyn Reply>, Failure> {
        self.run(name, arguments, task, true)
    }

    fn run(
        &self,
        name: &str,
        arguments: serde_json::Value,
        task: &Task,
        is_for_text: bool,
    ) -> Result<Box<dyn Reply>, Failure> {
        let tool = self.every_tool().find(|tool| tool.name == name);
        self.permit(name, tool)?;
        let Some(tool) = tool else {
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
        let context = Context {
            toolbox: self,
            task,
            is_for_text,
        };
        let reply = tool.run(&context, arguments);
        self.workspace.iter().for_each(Workspace::warm_up);
        reply
    }
}

impl<'a> Context<'a> {
    pub fn workspace(&self) -> Result<&'a Workspace, Failure> {
        self.toolbox.workspace.as_deref().map_err(Failure::clone)
    }

    pub fn view(&self) -> Result<View<'a>, Failure> {
        Ok(self.workspace()?.view(self.task)?)
    }

    pub fn writer(&self) -> Result<Writer<'a>, Failure> {
        Ok(self.workspace()?.writer(self.task)?)
    }

    pub fn session(&self) -> Result<&'a Session, Failure> {
        self.toolbox.session()
    }

    pub fn task(&self) -> &'a Task {
        self.task
    }

    /// `page`, cut to what the reply has room for if rows are at least this many bytes long.
    pub fn fit(&self, page: Page, shortest_row: usize) -> Page {
        let room = self.is_for_text.then_some(TEXT_LIMIT / shortest_row);
        let limit = page.limit.into_iter().chain(room).min();
        Page { limit, ..page }
    }

    /// Whether rows of this many bytes will surely reach the caller, beside a head and a foot.
    pub fn has_room_for(&self, bytes: usize) -> bool {
        !self.is_for_text || bytes < TEXT_LIMIT - TEXT_LIMIT / 8
    }

    pub fn exports_anywhere(&self) -> bool {
        self.toolbox.export_anywhere
    }
}

/// Trusts the settings for `path` as they are now. No tool does this: only a person may.
pub fn trust(path: &std::path::Path) -> Result<String, Failure> {
    let (file, text) = carve_workspace::trust(path)?;
    Ok(format!(
        "Trusted {}, until it changes:\n\n{text}",
        file.display()
    ))
}
