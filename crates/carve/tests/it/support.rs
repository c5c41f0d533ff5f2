//! A scratch project, and the three ways to run the real binary in it.

mod cli;
mod http;
mod mcp;
mod process;
mod tools;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub use self::cli::Run;
pub use self::http::{Http, Response};
pub use self::mcp::{Mcp, ToolResult};
pub use self::tools::{SHOP, Tools, column};

pub const BINARY: &str = env!("CARGO_BIN_EXE_carve");

/// The text of `app.py` in [`Project::sample`].
pub const SAMPLE: &str = "class MyClass:\n    def my_method(self, x):\n        return x\n";
pub const METHOD: &str = "app.py::MyClass::my_method";

/// A folder named `project`, with a state folder of its own beside it.
pub struct Project {
    scratch: TempDir,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self {
            scratch: TempDir::new().unwrap(),
        };
        fs::create_dir(project.root()).unwrap();
        for (path, text) in files {
            project.write(path, text);
        }
        project
    }

    pub fn sample() -> Self {
        Self::new(&[("app.py", SAMPLE)])
    }

    pub fn root(&self) -> PathBuf {
        self.scratch.path().join("project")
    }

    /// `../NAME` is outside the workspace, and is cleaned up too.
    pub fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Any program, set to run in the project and to see none of the developer's own settings.
    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(self.root())
            .env("CARVE_STATE_DIR", self.scratch.path().join("state"))
            .env_remove("CARVE_TOKEN")
            .env_remove("CARVE_WORKSPACE");
        command
    }

    /// `carve ARGS`, for a test that must change it before it starts.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(BINARY);
        command.args(args);
        command
    }

    pub fn cli(&self, args: &[&str]) -> Run {
        self.cli_with_stdin(args, "")
    }

    pub fn cli_with_stdin(&self, args: &[&str], stdin: impl AsRef<[u8]>) -> Run {
        Run::of(&mut self.command(args), stdin.as_ref())
    }

    pub fn http(&self) -> Http {
        self.http_with(&[])
    }

    pub fn http_with(&self, flags: &[&str]) -> Http {
        Http::start(
            self.command(&["serve", "--http", "--port", "0"])
                .args(flags),
        )
    }

    pub fn mcp(&self) -> Mcp {
        self.mcp_with(&[])
    }

    pub fn mcp_with(&self, flags: &[&str]) -> Mcp {
        Mcp::start(self.command(&["serve", "--mcp"]).args(flags))
    }
}

#[track_caller]
pub fn parse_json(text: &str) -> serde_json::Value {
    match serde_json::from_str(text) {
        Ok(value) => value,
        Err(error) => panic!("not JSON ({error}): {text}"),
    }
}
