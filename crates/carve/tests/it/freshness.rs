//! A call sees every outside change, and no edit overwrites one that its author has not seen.

use std::fs;

use serde_json::json;

use crate::support::Project;

const CLASS: &str =
    "class A:\n    def f(self):\n        return 1\n\n    def g(self):\n        return 2\n";

fn edit_outside(project: &Project, old: &str, new: &str) {
    project.write("a.py", project.read("a.py").replace(old, new));
}

#[test]
fn new_deleted_renamed_and_ignored_files_are_seen_at_once() {
    let project = Project::new(&[("pkg/a.py", "def f(): ...\n")]);
    let tools = project.tools();
    let expect = |ids: &[&str]| {
        // Repeated, so that the server comes to rely on its watcher.
        (0..5).for_each(|_| assert_eq!(tools.search(json!({"pattern": "^f$"})), ids));
    };
    expect(&["pkg/a.py::f"]);
    project.write("pkg/deep/b.py", "f = 1\n");
    expect(&["pkg/a.py::f", "pkg/deep/b.py::f"]);
    fs::rename(project.path("pkg"), project.path("lib")).unwrap();
    expect(&["lib/a.py::f", "lib/deep/b.py::f"]);
    fs::remove_dir_all(project.path("lib/deep")).unwrap();
    fs::create_dir(project.path("lib/deep")).unwrap();
    expect(&["lib/a.py::f"]);
    project.write("lib/deep/c.py", "f = 1\n");
    expect(&["lib/a.py::f", "lib/deep/c.py::f"]);
    project.write(".gitignore", "a.py\n");
    expect(&["lib/deep/c.py::f"]);
    project.write(".gitignore", "deep\n");
    expect(&["lib/a.py::f"]);
    // More events than the watcher's queue and our own hold.
    (0..9000).for_each(|n| project.write(&format!("lib/{n}.txt"), "a"));
    project.write("lib/last.py", "f = 1\n");
    expect(&["lib/a.py::f", "lib/last.py::f"]);
}

#[test]
fn without_a_watcher_it_is_as_fresh() {
    let project = Project::new(&[("a.py", "f = 1\n")]);
    // The watcher's marker needs a temporary folder.
    let mut server = crate::support::Mcp::start(
        project
            .command(&["serve", "--mcp"])
            .env("TMPDIR", project.path("../none")),
    );
    for n in 0..5 {
        project.write(&format!("b{n}.py"), "f = 1\n");
        assert_eq!(
            server
                .call("search", json!({"pattern": "^f$"}))
                .ok()
                .lines()
                .count(),
            n + 2
        );
    }
}

#[test]
fn a_checkout_and_a_change_that_keeps_size_and_time_are_seen() {
    let project = Project::new(&[("a.py", "a = 1\n")]);
    let commit = || [&["add", "."][..], &["commit", "-m", "."]].map(|args| project.git(args));
    project.git(&["init", "-b", "one"]);
    commit();
    project.git(&["checkout", "-b", "two"]);
    project.git(&["mv", "a.py", "b.py"]);
    commit();
    let tools = project.tools();
    for (branch, id) in [("one", "a.py::a"), ("two", "b.py::a"), ("one", "a.py::a")] {
        project.git(&["checkout", branch]);
        assert_eq!([tools.resolve("a"), tools.resolve("a")], [id; 2]);
    }
    let modified = project.path("a.py").metadata().unwrap().modified().unwrap();
    project.write("a.py", "a = 2\n");
    fs::File::options()
        .write(true)
        .open(project.path("a.py"))
        .unwrap()
        .set_modified(modified)
        .unwrap();
    assert_eq!(tools.source("a"), "a = 2");
}

#[test]
fn a_node_that_changed_since_it_was_shown_conflicts_once() {
    let edits = [
        (
            "A::f",
            "update",
            json!({"node_id": "A::f", "snippet": "def f(self): ..."}),
        ),
        (
            "a.py",
            "update",
            json!({"node_id": "A::f", "old_text": "self", "snippet": "this"}),
        ),
        (
            "A::f",
            "update",
            json!({"node_id": "a.py:3", "snippet": "pass"}),
        ),
        ("A::f", "delete", json!({"node_id": "A"})),
        (
            "A",
            "move",
            json!({"node_id": "A::f", "dest_parent_id": "a.py"}),
        ),
        ("A::f", "delete", json!({"node_id": "a.py"})),
    ];
    for (shown, tool, arguments) in edits {
        let project = Project::new(&[("a.py", CLASS)]);
        let tools = project.tools();
        tools.source(shown);
        edit_outside(&project, "return 1", "return 10");
        let conflict = tools.refused(tool, arguments.clone(), "conflict");
        assert!(
            conflict["source"].as_str().unwrap().contains("return 10"),
            "{conflict}"
        );
        tools.ok(tool, arguments);
    }
}

#[test]
fn changes_elsewhere_and_our_own_are_no_conflict() {
    let project = Project::new(&[("a.py", CLASS)]);
    let tools = project.tools();
    tools.source("A");
    tools.replace("A::g", "2", "3");
    tools.ok("undo", json!({}));
    tools.replace("A", "2", "4");
    edit_outside(&project, "return 1", "return 10");
    tools.replace("a.py:6", "4", "5");
    tools.replace("A::g", "5", "6");
    assert_eq!(
        project.read("a.py"),
        CLASS.replace("1", "10").replace("2", "6")
    );
    tools.refused("delete", json!({"node_id": "A::f"}), "conflict");
    edit_outside(&project, "6", "7");
    tools.refused("delete", json!({"node_id": "A::g"}), "conflict");
}

#[test]
fn a_blank_or_comment_line_does_not_stand_for_its_definition() {
    let project = Project::new(&[("a.py", "def f():\n    # Why.\n    a()\n\n    b()\n")]);
    let tools = project.tools();
    tools.refused("delete", json!({"node_id": "a.py:4"}), "invalid_request");
    tools.refused(
        "update",
        json!({"node_id": "a.py:2", "snippet": "# How."}),
        "invalid_request",
    );
    assert_eq!(tools.replace("a.py:2", "Why", "How")["node_id"], "a.py::f");
}

#[test]
fn what_was_shown_is_remembered_across_our_own_moves() {
    let project = Project::new(&[("pkg/a.py", CLASS)]);
    let tools = project.tools();
    tools.ok("subtree", json!({"node_id": "pkg", "include_source": true}));
    tools.ok(
        "move",
        json!({"node_id": "pkg", "dest_parent_id": ".", "file_name": "lib"}),
    );
    tools.ok("delete", json!({"node_id": "lib/a.py"}));
    tools.ok("undo", json!({}));
    project.write("lib/a.py", CLASS.replace("1", "7"));
    tools.refused("delete", json!({"node_id": "A::f"}), "conflict");
}

#[test]
fn an_ignore_file_that_is_a_pipe_or_a_link_is_not_read() {
    let project = Project::new(&[("pkg/a.py", "f = 1\n")]);
    crate::support::Run::of(project.program("mkfifo").arg(".gitignore"), b"").ok();
    std::os::unix::fs::symlink("/dev/zero", project.path("pkg/.carveignore")).unwrap();
    let tools = project.tools();
    assert_eq!(
        [tools.resolve("f"), tools.resolve("pkg/a.py::f")],
        ["pkg/a.py::f"; 2]
    );
}
