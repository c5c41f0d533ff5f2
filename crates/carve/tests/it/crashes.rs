//! A change is whole or absent, whatever stops it and whoever else is writing.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{BINARY, Project, Run};

const FILES: usize = 40;

fn name(file: usize) -> String {
    format!("f{file:02}.py")
}

fn update_all(value: usize) -> String {
    let update = |file| json!({"tool": "update", "kwargs": {"node_id": format!("{}::a", name(file)), "snippet": format!("a = {value}")}});
    Value::from_iter((0..FILES).map(update)).to_string()
}

/// The one value that all the files hold, each with one sidecar entry for every change.
#[track_caller]
fn common_value(project: &Project, changes_before: usize, value_before: &str) -> (String, usize) {
    let value = project.read(&name(0));
    let changes = changes_before + usize::from(value != value_before);
    for file in (0..FILES).map(name) {
        assert_eq!(project.read(&file), value, "{file}");
        let sidecar =
            std::fs::read_to_string(project.path(&format!("{file}.crv"))).unwrap_or_default();
        assert_eq!(sidecar.matches("timestamp").count(), changes, "{file}");
    }
    let names = std::fs::read_dir(project.root())
        .unwrap()
        .map(|it| it.unwrap().file_name());
    assert_eq!(
        names
            .filter(|it| it.to_string_lossy().starts_with(".carve"))
            .count(),
        0
    );
    (value, changes)
}

#[test]
fn a_kill_at_any_point_of_a_batch_leaves_it_whole_or_absent() {
    let project = Project::new(&[]);
    (0..FILES).for_each(|file| project.write(&name(file), "a = 0\n"));
    // This one is written in place, not by rename.
    std::fs::hard_link(project.path(&name(7)), project.path("../other")).unwrap();
    let (mut random, mut state, mut torn) =
        (fastrand::Rng::with_seed(1), ("a = 0\n".to_owned(), 0), 0);
    for round in 1..=40 {
        let (file, while_staging) = (random.usize(..FILES), random.u8(..3) == 0);
        let is_new = |file| project.read(&name(file)) != state.0;
        let staged = || {
            std::fs::read_dir(project.root())
                .unwrap()
                .flatten()
                .filter(|it| it.file_name().to_string_lossy().starts_with(".carve"))
                .count()
        };
        let mut child = project
            .command(&["batch", &update_all(round)])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        while child.try_wait().unwrap().is_none()
            && !(while_staging && staged() > file || is_new(file))
        {}
        child.kill().unwrap();
        child.wait().unwrap();
        torn += usize::from(staged() > 0);
        project.cli(&["inspect", &name(0)]).ok();
        state = common_value(&project, state.1, &state.0);
    }
    assert!(torn > 0, "no kill landed inside a change");
    let undoable = project.cli(&["history", "--json"]).json()["undo"]
        .as_array()
        .unwrap()
        .len();
    assert_eq!(undoable, state.1);
}

#[test]
fn a_write_that_finds_no_room_changes_nothing() {
    // A limit on the size of files stands in for a full disk. The new text is too large, and then
    // the old.
    for (old_size, new_size) in [(10, 4_000_000), (4_000_000, 10)] {
        let project = Project::new(&[
            ("a.py", "a = 0\n"),
            ("z.txt", &format!("z\n{}", "x".repeat(old_size))),
        ]);
        let operations = json!([
            {"tool": "update", "kwargs": {"node_id": "a.py::a", "snippet": "a = 1"}},
            {"tool": "update", "kwargs": {"node_id": "z.txt", "old_text": "z", "snippet": "y".repeat(new_size)}},
        ]);
        let before = project.snapshot();
        let mut limited = project.program("sh");
        limited.args([
            "-c",
            "trap '' XFSZ; ulimit -f 2000; exec \"$0\" batch --json",
            BINARY,
        ]);
        Run::of(&mut limited, operations.to_string().as_bytes()).failure("io");
        assert!(project.snapshot() == before);
        project
            .cli_with_stdin(&["batch"], operations.to_string())
            .ok();
    }
}

#[test]
fn a_step_that_fails_takes_back_those_before_it() {
    // Only the rename that gives the last file its name finds that it is too long.
    let long = "n".repeat(300);
    let project = Project::new(&[("a.py", "a = 0\n"), ("old/b.py", "")]);
    let operations = json!([
        {"tool": "update", "kwargs": {"node_id": "a.py::a", "snippet": "a = 1"}},
        {"tool": "delete", "kwargs": {"node_id": "old"}},
        {"tool": "insert", "kwargs": {"parent_id": ".", "file_name": "new/c.py", "snippet": ""}},
        {"tool": "insert", "kwargs": {"parent_id": ".", "file_name": long, "snippet": ""}},
    ]);
    let before = project.snapshot();
    let failure = project
        .cli(&["batch", &operations.to_string(), "--json"])
        .failure("invalid_request");
    assert_eq!(failure.get("op_index"), None);
    assert_eq!(project.snapshot(), before);
}

#[test]
fn two_servers_and_the_command_line_insert_into_one_file() {
    let project = Project::new(&[("a.py", "first = 0\n")]);
    std::thread::scope(|threads| {
        for who in ["p", "q"] {
            let project = &project;
            threads.spawn(move || {
                let tools = project.tools();
                (0..40).for_each(|n| {
                    drop(tools.ok(
                        "insert",
                        json!({"parent_id": "a.py", "snippet": format!("{who}{n} = 1")}),
                    ))
                });
            });
        }
        (0..20).for_each(|n| drop(project.cli(&["insert", "a.py", &format!("r{n} = 1")]).ok()));
    });
    let text = project.read("a.py");
    let lines: std::collections::HashSet<_> = text.lines().collect();
    assert_eq!(
        (
            lines.len(),
            project.read("a.py.crv").matches("timestamp").count()
        ),
        (101, 100)
    );
}

#[test]
fn a_workspace_inside_another_loses_no_edit_that_it_reports() {
    let project = Project::new(&[("sub/a.py", "first = 0\n")]);
    let insert_all =
        |path: &str, file: &str, who: &str| {
            let lines = (0..40).map(|n| format!("{who}{n} = 1"));
            Vec::from_iter(lines.filter(|line| {
                project.cli(&["insert", file, line, "--path", path]).code == Some(0)
            }))
        };
    let reported = std::thread::scope(|threads| {
        let inner = threads.spawn(|| insert_all("sub", "a.py", "p"));
        [insert_all(".", "sub/a.py", "q"), inner.join().unwrap()].concat()
    });
    let text = project.read("sub/a.py");
    assert!(!reported.is_empty());
    assert!(
        reported
            .iter()
            .all(|line| text.lines().any(|own| own == line))
    );
}
