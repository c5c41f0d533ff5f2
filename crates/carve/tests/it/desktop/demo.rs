//! `carve demo`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::support::{Project, Run};

/// With no display, and an empty folder for its scratch files.
fn demo(project: &Project) -> Command {
    fs::create_dir(project.path("../tmp")).unwrap();
    let mut command = project.command(&["demo"]);
    command
        .env("TMPDIR", project.path("../tmp"))
        .env_remove("DISPLAY")
        .env_remove("DBUS_SESSION_BUS_ADDRESS");
    command
}

#[test]
fn it_mends_the_app_and_leaves_the_users_state_alone() {
    let project = Project::new(&[]);
    project.cli(&["desktop", "stop"]).ok();
    let count = |folder| fs::read_dir(project.path(folder)).unwrap().count();
    let state = count("../state");
    let printed = Run::of(&mut demo(&project), b"").ok();
    let mut rest = printed.as_str();
    for step in [
        "> desktop_launch",
        "bill crashed",
        "bill.py::parse_amount line",
        "bill.py::BillWindow::split_button line",
        "+    return float(text.replace",
        "\"restart\":true",
        "text \"Each pays 320.00\"",
    ] {
        let found = rest.split_once(step);
        rest = found.unwrap_or_else(|| panic!("no {step} in {printed}")).1;
    }
    assert_eq!(["../state", "../tmp", "."].map(count), [state, 0, 0]);
}

#[test]
fn ctrl_c_leaves_no_scratch_files() {
    let project = Project::new(&[]);
    let mut command = demo(&project);
    command
        .process_group(0)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.any(|it| it.unwrap().starts_with("2. ")));
    let interrupt = format!("kill -s INT -- -{}", child.id());
    Run::of(Command::new("sh").args(["-c", &interrupt]), b"").ok();
    let complaint = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(complaint.contains("interrupted"), "{complaint}");
    assert_eq!(fs::read_dir(project.path("../tmp")).unwrap().count(), 0);
}

#[test]
fn a_missing_package_gives_the_install_command() {
    let project = Project::new(&[]);
    fs::create_dir(project.path("bin")).unwrap();
    std::os::unix::fs::symlink("/bin/sh", project.path("bin/sh")).unwrap();
    let error = Run::of(demo(&project).env("PATH", project.path("bin")), b"").error();
    assert_eq!(
        error.matches("sudo apt-get install xvfb").count(),
        1,
        "{error}"
    );
}
