//! The official Python MCP client drives the binary. Needs `python3`, 3.11 or later.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{BINARY, Project, Run, SAMPLE};

const CLIENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/client");
const REQUIREMENTS: &str = include_str!("../client/requirements.txt");
const CACHE: &str = env!("CARGO_TARGET_TMPDIR");

#[track_caller]
fn run(command: &mut Command) {
    Run::of(command, b"").ok();
}

/// The interpreter of a virtual environment, which is made on first use and when the pins change.
fn python() -> PathBuf {
    let venv = Path::new(CACHE).join("mcp-client");
    let (system, python) = if cfg!(windows) {
        ("python", venv.join("Scripts/python.exe"))
    } else {
        ("python3", venv.join("bin/python"))
    };
    fs::create_dir_all(CACHE).unwrap();
    let lock = File::create(venv.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    // Written last, so that an interrupted installation starts again.
    let installed = venv.join("installed.txt");
    if !python.exists() || !fs::read_to_string(&installed).is_ok_and(|pins| pins == REQUIREMENTS) {
        run(Command::new(system)
            .args(["-m", "venv", "--clear"])
            .arg(&venv));
        let install = ["-m", "pip", "install", "--requirement", "requirements.txt"];
        run(Command::new(&python).args(install).current_dir(CLIENT));
        fs::write(installed, REQUIREMENTS).unwrap();
    }
    python
}

#[test]
fn edits_a_project_over_stdio_and_http() {
    let python = python();
    // With the `initialize` handshake, and with the newer protocol that has none.
    for mode in ["legacy", "auto"] {
        for over_http in [false, true] {
            let project = Project::sample();
            let server = over_http.then(|| project.http());
            let target = server.as_ref().map_or(BINARY.into(), |it| it.url("/mcp"));
            let mut client = project.program(&python);
            client.arg(Path::new(CLIENT).join("drive.py"));
            run(client.args([mode, &target]).env("no_proxy", "127.0.0.1"));
            let updated = SAMPLE.replace("return x", "return x * 2");
            assert_eq!(project.read("app.py"), updated, "{mode} {target}");
        }
    }
}

#[test]
fn the_script_is_formatted_linted_and_typed() {
    let python = python();
    let mypy_cache = format!("--cache-dir={CACHE}/mypy");
    for check in [
        &["ruff", "format", "--check", "--no-cache"][..],
        &["ruff", "check", "--no-cache"],
        &["mypy", "--strict", &mypy_cache],
    ] {
        let mut command = Command::new(&python);
        run(command.arg("-m").args(check).arg(".").current_dir(CLIENT));
    }
}
