//! Calls Carve as its users do: by command line, MCP or HTTP.

mod cli;
mod cold;
mod http;
mod mcp;

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;

use carve_desktop::PrivateDesktop;
use serde_json::Value;
use tempfile::TempDir;

pub use self::{cli::Cli, cold::Cold, http::Http, mcp::Mcp};
use crate::measure::Answer;
use crate::{Result, process};

pub trait Client {
    /// A server's first answer is timed from its spawn, and later ones from the request.
    fn call(&mut self, tool: &str, arguments: Value) -> Result<Answer>;
}

#[derive(Clone, Copy)]
pub enum Format {
    /// What agents read. It stops at 16 KB.
    Text,
    /// Complete, and so the fair match for a peer's long answer.
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interface {
    Cli,
    Mcp,
    Http,
}

#[derive(Clone)]
pub struct Carve {
    binary: PathBuf,
    root: PathBuf,
    /// The environment of the desktop to use. Empty without the desktop tools.
    desktop: Vec<(&'static str, String)>,
}

impl Carve {
    pub fn new(binary: &Path, root: &Path) -> Result<Self> {
        Ok(Self {
            binary: process::locate(binary)?,
            root: root.to_owned(),
            desktop: Vec::new(),
        })
    }

    pub fn on(self, desktop: &PrivateDesktop) -> Self {
        let desktop = desktop
            .environment()
            .map(|(name, value)| (name, value.to_owned()))
            .into();
        Self { desktop, ..self }
    }

    pub fn cold(&self, interface: Interface) -> Result<Cold> {
        let format = match interface {
            Interface::Http => Format::Json,
            Interface::Cli | Interface::Mcp => Format::Text,
        };
        Ok(Cold(self.launcher(format)?, interface))
    }

    pub fn cli(&self, format: Format) -> Result<Cli> {
        Ok(Cli(self.launcher(format)?))
    }

    pub fn mcp(&self, format: Format) -> Result<Mcp> {
        Mcp::start(self.launcher(format)?)
    }

    pub fn http(&self) -> Result<Http> {
        Http::start(self.launcher(Format::Json)?)
    }

    fn launcher(&self, format: Format) -> Result<Launcher> {
        Ok(Launcher {
            carve: self.clone(),
            state: TempDir::with_prefix("carve-bench-state-")?.into(),
            token: format!("{:x}", RandomState::new().hash_one(())),
            format,
        })
    }
}

/// Each client has an empty state folder of its own, so a new one is cold in every respect.
#[derive(Clone)]
struct Launcher {
    carve: Carve,
    state: Rc<TempDir>,
    token: String,
    format: Format,
}

impl Launcher {
    fn command(&self, subcommand: &str) -> Command {
        let Carve {
            binary,
            root,
            desktop,
        } = &self.carve;
        let mut command = Command::new(binary);
        command
            .args(subcommand.split(' '))
            .current_dir(root)
            .envs(desktop.clone());
        command.args((subcommand == "serve" && !desktop.is_empty()).then_some("--desktop"));
        command.env("CARVE_STATE_DIR", self.state.path());
        command.env("CARVE_TOKEN", &self.token);
        if let Format::Json = self.format {
            command.arg("--json");
        }
        command
    }
}
