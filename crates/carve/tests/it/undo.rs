//! Undo, redo, checkpoints, history, and the policy on them.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use serde_json::json;

use crate::support::{Project, SHOP, column};

const TWO: &str = "def f():\n    return 1\n\n\ndef g():\n    return 2\n";

#[test]
fn every_kind_of_change_is_undone_and_redone_exactly_after_a_restart() {
    let project = Project::new(SHOP);
    project.write("odd.py", "\u{feff}a = 'é'\r\nb = 2\nc = 3");
    project.write("web/.gitignore", "cache\n");
    project.write("web/cache/blob", [0, 255, 1]);
    fs::create_dir(project.path("web/empty")).unwrap();
    symlink("../app.py", project.path("web/link")).unwrap();
    fs::set_permissions(project.path("web/go.js"), PermissionsExt::from_mode(0o750)).unwrap();
    let batch = json!([{"tool": "delete", "kwargs": {"node_id": "app.py::LIMIT"}}, {"tool": "delete", "kwargs": {"node_id": "notes.txt"}}]).to_string();
    let calls = [
        &["update", "odd.py::b", "b = [\n    4,\n]"][..],
        &["move", "util.py::helper", "app.py::Cart"],
        &["move", "util.py", ".", "--file-name", "lib/deep/tools.py"],
        &["insert", ".", "x = 1\n", "--file-name", "new.py"],
        &["batch", &batch],
        &["delete", "web"],
    ];
    let mut states = vec![project.contents()];
    for call in calls {
        project.cli(call).ok();
        states.push(project.contents());
    }
    for state in states.iter().rev().skip(1) {
        project.cli(&["undo"]).ok();
        assert_eq!(project.contents(), *state);
    }
    assert_eq!(
        project.path("web/go.js").metadata().unwrap().mode() & 0o777,
        0o750
    );
    assert!(project.cli(&["undo"]).error().contains("Nothing to undo"));
    for state in &states[1..] {
        project.cli(&["redo"]).ok();
        assert_eq!(project.contents(), *state);
    }
    assert!(project.cli(&["redo"]).error().contains("Nothing to redo"));
}

#[test]
fn undo_keeps_outside_changes_or_refuses() {
    let project = Project::new(&[("a.py", TWO)]);
    let tools = project.tools();
    tools.replace("a.py::f", "1", "10");
    project.write(
        "a.py",
        format!(
            "import os\n{}",
            project.read("a.py").replace("return 2", "return 20")
        ),
    );
    tools.ok("undo", json!({}));
    assert_eq!(
        project.read("a.py"),
        format!("import os\n{}", TWO.replace("2", "20"))
    );
    tools.ok("redo", json!({}));
    project.write("a.py", project.read("a.py").replace("10", "11"));
    tools.refused("undo", json!({}), "conflict");

    tools.ok(
        "insert",
        json!({"parent_id": ".", "file_name": "b.py", "snippet": "a = 1\n"}),
    );
    project.write("b.py", "a = 1\nb = 2\n");
    tools.refused("undo", json!({}), "conflict");
    tools.ok("delete", json!({"node_id": "b.py"}));
    project.write("b.py", "theirs = 1\n");
    tools.refused("undo", json!({}), "conflict");
}

#[test]
fn undo_does_not_follow_a_link_that_was_put_in_its_way() {
    let project = Project::new(&[("pkg/a.py", "a = 1\n"), ("../outside/a.py", "a = 2\n")]);
    let tools = project.tools();
    tools.replace("pkg/a.py", "1", "2");
    fs::remove_dir_all(project.path("pkg")).unwrap();
    symlink("../outside", project.path("pkg")).unwrap();
    tools.refused("undo", json!({}), "conflict");
}

#[test]
fn a_checkpoint_lasts_moves_and_is_all_or_nothing() {
    let project = Project::new(&[("a.py", TWO), ("b.py", "b = 1\n")]);
    let tools = project.tools();
    tools.ok("checkpoint", json!({"name": "safe"}));
    tools.replace("a.py::f", "1", "3");
    assert_eq!(
        tools.ok("checkpoint", json!({"name": "safe"}))["position"],
        1
    );
    let marked = project.contents();
    for _ in 0..2 {
        tools.replace("a.py::g", "2", "4");
        tools.replace("b.py", "1", "5");
        let edited = project.contents();
        assert_eq!(
            tools.ok("undo", json!({"to": "safe", "dry_run": true}))["undone_count"],
            2
        );
        assert_eq!(project.contents(), edited);
        assert_eq!(tools.ok("undo", json!({"to": "safe"}))["undone_count"], 2);
        assert_eq!(project.contents(), marked);
    }
    tools.ok("redo", json!({}));
    tools.ok("redo", json!({}));
    project.write("a.py", project.read("a.py").replace("4", "6"));
    tools.refused("undo", json!({"to": "safe"}), "conflict");
    assert_eq!(
        tools.refused("undo", json!({"to": "other"}), "not_found")["candidates"],
        json!(["safe"])
    );
}

#[test]
fn history_says_who_changed_what() {
    let project = Project::new(&[("a.py", TWO)]);
    let tools = project.tools();
    tools.ok("update", json!({"node_id": "f", "snippet": "def f():\n    return 3", "model": "m", "prompt": "p", "notes": "n"}));
    tools.ok("checkpoint", json!({"name": "c"}));
    tools.ok("delete", json!({"node_id": "g"}));
    tools.ok("undo", json!({}));
    let history = tools.history("?include_diff=true");
    assert_eq!(
        column(&history["undo"], "description"),
        ["update a.py::f", "checkpoint 'c'"]
    );
    assert_eq!(column(&history["redo"], "description"), ["delete a.py::g"]);
    let first = &history["undo"][0];
    assert_eq!(
        json!([
            first["files"],
            first["model"],
            first["prompt"],
            first["notes"]
        ]),
        json!([["a.py"], "m", "p", "n"])
    );
    assert_eq!(
        first["diff"],
        "--- a/a.py\n+++ b/a.py\n@@ -1,3 +1,3 @@\n def f():\n-    return 1\n+    return 3\n \n"
    );
    tools.replace("f", "3", "4");
    assert_eq!(tools.history("")["redo"], json!([]));
}

#[test]
fn undo_passes_over_another_running_server() {
    let project = Project::new(&[("a.py", TWO)]);
    let (ours, theirs) = (project.tools(), project.tools());
    ours.replace("f", "1", "3");
    theirs.replace("g", "2", "4");
    assert!(project.cli(&["undo"]).error().contains("Nothing to undo"));
    ours.ok("undo", json!({}));
    assert_eq!(project.read("a.py"), TWO.replace("2", "4"));
    drop(theirs);
    ours.ok("undo", json!({}));
    assert_eq!(project.read("a.py"), TWO);
}

#[test]
fn the_flags_bind_undo_batch_move_and_export() {
    let project = Project::new(&[("a.py", TWO), ("b.py", "")]);
    let create = json!({"parent_id": ".", "file_name": "c.py", "snippet": ""});
    let (delete, rename) = (
        json!({"node_id": "a.py"}),
        json!({"node_id": "a.py", "dest_parent_id": ".", "file_name": "d.py"}),
    );
    let in_batch = |tool, kwargs| json!({"operations": [{"tool": tool, "kwargs": kwargs}]});
    let refuses = |flag, calls: &[(&str, serde_json::Value)]| {
        let tools = project.tools_with(&[flag]);
        calls.iter().for_each(|(tool, arguments)| {
            assert_eq!(
                tools.refused(tool, arguments.clone(), "forbidden")["rule"],
                flag
            )
        });
    };
    let export = ("project_serialize", json!({"output_path": "copy"}));
    project.cli(&["delete", "b.py"]).ok();
    refuses(
        "--no-create",
        &[
            ("undo", json!({})),
            ("batch", in_batch("insert", &create)),
            ("move", rename.clone()),
            export.clone(),
        ],
    );
    project.cli(&["insert", ".", "--file-name", "e.py"]).ok();
    refuses(
        "--no-delete",
        &[
            ("undo", json!({})),
            ("batch", in_batch("delete", &delete)),
            ("move", rename),
        ],
    );
    refuses(
        "--read-only",
        &[
            ("undo", json!({})),
            ("redo", json!({})),
            ("delete", delete),
            export,
        ],
    );
    project
        .tools_with(&["--no-create", "--no-delete"])
        .ok("delete", json!({"node_id": "f"}));
}

#[test]
fn an_edit_keeps_hard_links_and_refuses_a_read_only_file() {
    let project = Project::new(&[("a.py", TWO), ("b.py", "b = 1\n")]);
    fs::hard_link(project.path("a.py"), project.path("../other.py")).unwrap();
    fs::set_permissions(project.path("b.py"), PermissionsExt::from_mode(0o444)).unwrap();
    let tools = project.tools();
    tools.ok("delete", json!({"node_id": "g"}));
    assert_eq!(project.read("../other.py"), "def f():\n    return 1\n");
    tools.ok("undo", json!({}));
    assert_eq!(project.read("../other.py"), TWO);
    tools.refused(
        "update",
        json!({"node_id": "b.py::b", "snippet": "b = 2"}),
        "forbidden",
    );
}

#[test]
fn an_edit_keeps_the_owner_and_group() {
    let project = Project::new(&[("a.py", TWO)]);
    // Only root can give a file away. For anyone else, this checks their own.
    let _ = std::os::unix::fs::chown(project.path("a.py"), Some(1234), Some(5678));
    let owner = || {
        project
            .path("a.py")
            .metadata()
            .map(|it| (it.uid(), it.gid()))
            .unwrap()
    };
    let before = owner();
    project.cli(&["delete", "g"]).ok();
    assert_eq!(owner(), before);
}

pub fn journal(project: &Project) -> std::path::PathBuf {
    let folder = fs::read_dir(project.path("../state/workspaces"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    folder.path().join("journal.sqlite")
}

#[test]
fn the_journal_is_private_bounded_and_versioned() {
    let project = Project::new(&[("a.py", "a = 0\n")]);
    let set = |value: u32| project.cli(&["update", "a", &format!("a = {value}")]);
    let entries = || {
        project.cli(&["history", "--json"]).json()["undo"]
            .as_array()
            .unwrap()
            .len()
    };
    let sql = |sql| {
        rusqlite::Connection::open(journal(&project))
            .unwrap()
            .execute_batch(sql)
            .unwrap()
    };
    (1..=3).for_each(|value| drop(set(value).ok()));
    let journal = journal(&project);
    assert_eq!(
        [&*journal, journal.parent().unwrap()].map(|it| it.metadata().unwrap().mode() & 0o777),
        [0o600, 0o700]
    );

    sql("UPDATE entry SET time = time - 31 * 86400 * 1000000 WHERE id = 1");
    set(4).ok();
    assert_eq!(entries(), 3);
    sql("UPDATE entry SET size = 300000000 WHERE id = 3");
    set(5).ok();
    assert_eq!(entries(), 2);
    sql("PRAGMA user_version = 99");
    assert!(set(6).error().contains("newer Carve"));
}

#[test]
fn a_journal_of_format_1_still_opens() {
    let project = Project::new(&[("b.py", "a = 2\n")]);
    project.cli(&["history"]).ok();
    fs::remove_file(journal(&project)).unwrap();
    rusqlite::Connection::open(journal(&project))
        .unwrap()
        .execute_batch(include_str!("journal_1.sql"))
        .unwrap();
    assert_eq!(
        project.cli(&["undo", "start", "--json"]).json()["undone_count"],
        3
    );
    assert_eq!(
        [project.read("a.py"), project.read("old/c.txt")],
        ["a = 1\n", "c\n"]
    );
    assert!(!project.path("b.py").exists());
}

#[test]
fn state_inside_the_workspace_is_out_of_reach() {
    let project = Project::new(&[("a.py", TWO)]);
    let run = |args: &[&str]| {
        crate::support::Run::of(
            project
                .command(args)
                .env("CARVE_STATE_DIR", project.path("x/state"))
                .arg("--json"),
            b"",
        )
    };
    run(&["delete", "g"]).ok();
    assert_eq!(
        column(&run(&["search", "--node-type", "file"]).json(), "node_id"),
        ["a.py"]
    );
    run(&["insert", ".", "a", "--file-name", "x/state/trusted/a"]).failure("forbidden");
    run(&["delete", "x"]).failure("forbidden");
}

#[test]
fn a_change_that_cannot_be_undone_can_be_skipped() {
    let project = Project::new(&[("a.py", TWO), ("b.py", "b = 1\n")]);
    let tools = project.tools();
    tools.replace("f", "1", "3");
    tools.replace("b.py", "1", "4");
    fs::remove_file(project.path("b.py")).unwrap();
    tools.refused("undo", json!({}), "conflict");
    tools.ok("undo", json!({"skip": true}));
    tools.ok("undo", json!({}));
    assert_eq!(project.read("a.py"), TWO);
}

#[test]
fn serving_one_file_undoes_only_its_changes() {
    let project = Project::new(&[("a.py", TWO), ("b.py", "b = 1\n")]);
    project.cli(&["delete", "g"]).ok();
    project.cli(&["update", "b", "b = 2"]).ok();
    project.cli(&["undo", "--path", "a.py"]).ok();
    assert_eq!(
        [project.read("a.py"), project.read("b.py")],
        [TWO, "b = 2\n"]
    );
}

#[test]
fn a_sidecar_left_behind_does_not_block_moving_a_folder_back() {
    let project = Project::new(&[("pkg/a.py", TWO)]);
    let before = project.contents();
    project.cli(&["checkpoint", "start"]).ok();
    project
        .cli(&["move", "pkg", ".", "--file-name", "lib"])
        .ok();
    project
        .cli(&["insert", ".", "x = 1", "--file-name", "pkg/b.py"])
        .ok();
    project.cli(&["undo", "start"]).ok();
    assert_eq!(project.contents(), before);
    assert!(project.read("pkg/b.py.crv").contains("create_file"));
}

#[test]
fn a_refused_undo_is_taken_back_whatever_the_flags() {
    let project = Project::new(&[("a.py", TWO), ("b.py", "")]);
    for call in [
        &["checkpoint", "start"][..],
        &["update", "f", "3", "--old-text", "1"],
        &["delete", "b.py"],
    ] {
        project.cli(call).ok();
    }
    project.write("a.py", TWO.replace("1", "4"));
    project
        .tools_with(&["--no-delete"])
        .refused("undo", json!({"to": "start"}), "conflict");
}

#[test]
fn a_journal_of_format_2_keeps_its_desktop_input() {
    let project = Project::new(&[("b.py", "a = 2\n")]);
    project.cli(&["history"]).ok();
    fs::remove_file(journal(&project)).unwrap();
    let added = r#"CREATE TABLE action (id INTEGER PRIMARY KEY AUTOINCREMENT, time INTEGER NOT NULL, summary TEXT NOT NULL);
        INSERT INTO action VALUES (1, 0, '{"tool":"desktop_click","arguments":{},"title":"T","target":null,"outcome":"done","error":null}');
        PRAGMA user_version = 2;"#;
    rusqlite::Connection::open(journal(&project))
        .unwrap()
        .execute_batch(&[include_str!("journal_1.sql"), added].concat())
        .unwrap();
    let history = project.cli(&["history", "--json"]).json();
    assert_eq!(history["desktop"][0]["title"], "T");
    assert_ne!(history["undo"], json!([]));
}
