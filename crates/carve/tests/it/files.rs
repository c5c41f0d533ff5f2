//! Files and folders as nodes, ignore files, imports and exports.

use serde_json::json;

use crate::support::{Project, SHOP};

#[test]
fn files_and_folders_are_made_moved_and_deleted() {
    let project = Project::new(&[("logo.png", "\0\u{1}")]);
    let tools = project.tools();
    let reply = tools.ok(
        "insert",
        json!({"parent_id": "module", "file_name": "a/b/c.py", "snippet": "X = 1"}),
    );
    assert_eq!(
        (&reply["node_id"], &reply["language"]),
        (&json!("a/b/c.py"), &json!("python"))
    );
    for (tool, arguments, id) in [
        (
            "insert",
            json!({"parent_id": ".", "file_name": "lib/"}),
            "lib",
        ),
        (
            "move",
            json!({"node_id": "a/b", "dest_parent_id": "lib"}),
            "lib/b",
        ),
        (
            "move",
            json!({"node_id": "lib/b/c.py", "dest_parent_id": "lib/b", "file_name": "d.py"}),
            "lib/b/d.py",
        ),
        (
            "move",
            json!({"node_id": "logo.png", "dest_parent_id": "a"}),
            "a/logo.png",
        ),
    ] {
        assert_eq!(tools.ok(tool, arguments)["node_id"], id);
    }
    assert_eq!(tools.files(), ["a/logo.png", "lib/b/d.py"]);
    assert_eq!(project.read("lib/b/d.py"), "X = 1");
    assert_eq!(tools.resolve("X"), "lib/b/d.py::X");
    tools.refused("inspect", json!({"node_id": "a/b/c.py::X"}), "not_found");
    tools.ok("delete", json!({"node_id": "lib"}));
    tools.ok("delete", json!({"node_id": "a/logo.png"}));
    assert!(tools.files().is_empty() && !project.path("lib/b/d.py").exists());
}

#[test]
fn nothing_is_overwritten_or_moved_into_itself() {
    let project = Project::new(SHOP);
    project.write(".gitignore", "*.log\n");
    project.write("kept.log", "ignored");
    let tools = project.tools();
    for name in ["util.py", "kept.log", "web", "util.py/a.py"] {
        tools.refused(
            "insert",
            json!({"parent_id": ".", "file_name": name}),
            "conflict",
        );
        tools.refused(
            "move",
            json!({"node_id": "app.py", "dest_parent_id": ".", "file_name": name}),
            "conflict",
        );
    }
    tools.refused(
        "move",
        json!({"node_id": "web", "dest_parent_id": "web"}),
        "invalid_request",
    );
    tools.refused("delete", json!({"node_id": "."}), "forbidden");
}

#[test]
fn flags_forbid_files_but_not_code() {
    let create = ("insert", json!({"parent_id": ".", "file_name": "a.py"}));
    let delete = ("delete", json!({"node_id": "web"}));
    for (flag, (tool, arguments)) in [("--no-create", create), ("--no-delete", delete)] {
        let project = Project::new(SHOP);
        let tools = project.tools_with(&[flag]);
        for (tool, arguments) in [
            (
                "batch",
                json!({"operations": [{"tool": tool, "kwargs": arguments}]}),
            ),
            (
                "move",
                json!({"node_id": "app.py", "dest_parent_id": "web"}),
            ),
            (tool, arguments),
        ] {
            assert_eq!(tools.refused(tool, arguments, "forbidden")["rule"], flag);
        }
        tools.ok(
            "move",
            json!({"node_id": "helper", "dest_parent_id": "app.py"}),
        );
    }
}

#[test]
fn ignored_files_are_out_until_imported() {
    let project = Project::new(&[
        (".gitignore", "build/\n*.log\n"),
        (".carveignore", "!kept.log\nhidden.py\n"),
        (".git/config", ""),
        ("a.py.crv", "{}"),
        ("build/a.py", "BUILT = 1\n"),
        ("build/deep/b.log", ""),
        ("hidden.py", ""),
        ("kept.log", ""),
        ("lost.log", ""),
        ("sub/.gitignore", "own.py\n"),
        ("sub/own.py", ""),
    ]);
    let tools = project.tools();
    assert_eq!(
        tools.files(),
        [".carveignore", ".gitignore", "kept.log", "sub/.gitignore"]
    );
    for id in ["build/a.py::BUILT", "hidden.py", "lost.log", "sub/own.py"] {
        let failure = tools.refused("delete", json!({"node_id": id}), "not_found");
        assert!(
            failure["error"]
                .as_str()
                .unwrap()
                .contains("project_import")
        );
    }
    for (path, count) in [("build", 2), ("sub/own.py", 1)] {
        let reply = tools.ok("project_import", json!({"path": path}));
        assert_eq!(
            (&reply["node_id"], &reply["file_count"]),
            (&json!(path), &json!(count))
        );
    }
    assert_eq!(tools.resolve("BUILT"), "build/a.py::BUILT");
    assert_eq!(tools.files().len(), 7);
    tools.refused("project_import", json!({"path": "nothing"}), "not_found");
}

#[test]
fn serializing_counts_characters_and_only_ever_copies() {
    let project = Project::new(&[("a.py", "X = 'é'\n"), ("sub/b.txt", "b")]);
    let (tools, before) = (project.tools(), project.snapshot());
    let reply = tools.ok("project_serialize", json!({}));
    assert_eq!(
        reply,
        json!({"success": true, "files": {"a.py": 8, "sub/b.txt": 1}, "file_count": 2})
    );
    let reply = project
        .tools_with(&["--path", "a.py"])
        .ok("project_serialize", json!({}));
    assert_eq!(
        reply,
        json!({"success": true, "source": "X = 'é'\n", "length": 8})
    );
    assert!(project.snapshot() == before);

    tools.ok("project_serialize", json!({"output_path": "copy"}));
    assert_eq!(project.read("copy/sub/b.txt"), "b");
    project.write("copy/a.py", "mine = 1\n");
    tools.refused(
        "project_serialize",
        json!({"output_path": "copy"}),
        "conflict",
    );
}
