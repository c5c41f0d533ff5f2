//! The MCP servers whose bytes are counted.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::Result;

#[derive(clap::Args)]
pub struct Servers {
    /// The binary to call over MCP
    #[arg(long)]
    carve: PathBuf,
    /// Also count for this `serena`
    #[arg(long, requires = "pyright")]
    serena: Option<PathBuf>,
    /// The `pyright-langserver` for it
    #[arg(long, requires = "serena")]
    pyright: Option<PathBuf>,
}

impl Servers {
    pub fn has_serena(&self) -> bool {
        self.serena.is_some()
    }

    pub fn carve(&self, project: &Path, state: &Path) -> Result<Command> {
        let mut command = Command::new(&self.carve);
        command.args(["serve", "--mcp", "--path"]).arg(project);
        command.env("CARVE_STATE_DIR", state);
        Ok(command)
    }

    pub fn serena(&self, project: &Path, state: &Path) -> Result<Command> {
        let (Some(serena), Some(pyright)) = (&self.serena, &self.pyright) else {
            return Err("give --serena and --pyright".into());
        };
        let python = json!({"ls_path": std::path::absolute(pyright)?});
        let settings = json!({"projects": [], "ls_specific_settings": {"python": python}});
        fs::create_dir_all(state)?;
        fs::write(state.join("serena_config.yml"), settings.to_string())?;
        let mut command = Command::new(serena);
        command
            .args(["start-mcp-server", "--context", "claude-code"])
            .args([
                "--agent-interface",
                "tools",
                "--enable-web-dashboard",
                "false",
            ])
            .arg("--project")
            .arg(project)
            .env("SERENA_HOME", state)
            .env("SERENA_USAGE_REPORTING", "false")
            .stderr(Stdio::null());
        Ok(command)
    }
}
