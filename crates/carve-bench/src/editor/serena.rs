//! Serena, with no dashboard and no reporting.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::carve::Mcp;
use crate::{Result, process};

#[derive(clap::Args)]
pub struct Serena {
    #[arg(long, value_name = "BIN")]
    serena: PathBuf,
    /// The language server for Serena
    #[arg(long, value_name = "BIN")]
    pyright: PathBuf,
}

impl Serena {
    /// It keeps its settings in the folder `home`.
    pub fn start(&self, project: &Path, home: &Path) -> Result<Mcp> {
        let python = json!({"ls_path": process::locate(&self.pyright)?});
        let settings = json!({"projects": [], "ls_specific_settings": {"python": python}});
        std::fs::write(home.join("serena_config.yml"), settings.to_string())?;
        let mut command = Command::new(process::locate(&self.serena)?);
        command
            .args(["start-mcp-server", "--context", "claude-code"])
            .args(["--agent-interface", "tools"])
            .args(["--enable-web-dashboard", "false", "--project"])
            .arg(project)
            .env("SERENA_HOME", home)
            .env("SERENA_USAGE_REPORTING", "false")
            .stderr(Stdio::null());
        Mcp::spawn(command)
    }
}
