//! The tools that change code. How a snippet is fitted is tested in `carve-syntax`.

use serde_json::{Value, json};

use crate::support::{Project, SHOP, column};

const A: &str = "# One.\ndef f():\n    return 1\n\n\n@cache\ndef g():\n    return 2\n";

fn call(tool: &str, kwargs: Value) -> Value {
    json!({"tool": tool, "kwargs": kwargs})
}

#[test]
fn each_edit_is_on_disk_and_a_dry_run_only_shows_it() {
    let h = "def h():\n    pass";
    for (tool, arguments, id, after) in [
        (
            "update",
            json!({"node_id": "f", "snippet": h}),
            json!("a.py::h"),
            A.replace("f():\n    return 1", "h():\n    pass"),
        ),
        (
            "update",
            json!({"node_id": "g", "snippet": "def g():\n    return 3"}),
            json!("a.py::g"),
            A.replace('2', "3"),
        ),
        (
            "update",
            json!({"node_id": "g", "old_text": "@cache\n", "snippet": ""}),
            json!("a.py::g"),
            A.replace("@cache\n", ""),
        ),
        (
            "insert",
            json!({"parent_id": "a.py", "snippet": h}),
            json!("a.py::h"),
            format!("{A}\n\n{h}\n"),
        ),
        (
            "insert",
            json!({"parent_id": "a.py", "snippet": h, "position": "before:g"}),
            json!("a.py::h"),
            A.replace('@', &format!("{h}\n\n\n@")),
        ),
        (
            "insert",
            json!({"parent_id": "a.py", "snippet": h, "position": "after:a.py::f"}),
            json!("a.py::h"),
            A.replace('@', &format!("{h}\n\n\n@")),
        ),
        (
            "delete",
            json!({"node_id": "g"}),
            Value::Null,
            "# One.\ndef f():\n    return 1\n".into(),
        ),
        (
            "move",
            json!({"node_id": "f", "dest_parent_id": "a.py"}),
            json!("a.py::f"),
            "@cache\ndef g():\n    return 2\n\n\n# One.\ndef f():\n    return 1\n".into(),
        ),
    ] {
        let project = Project::new(&[("a.py", A)]);
        let (tools, before) = (project.tools(), project.snapshot());
        let mut dry = arguments.clone();
        dry["dry_run"] = json!(true);
        let dry = tools.ok(tool, dry);
        assert!(project.snapshot() == before, "{arguments}");
        let reply = tools.ok(tool, arguments.clone());
        assert_eq!(project.read("a.py"), after, "{arguments}");
        assert_eq!((&reply["success"], &reply["node_id"]), (&json!(true), &id));
        assert_eq!((&dry["diff"], &dry["node_id"]), (&reply["diff"], &id));
        assert!(
            reply["diff"]
                .as_str()
                .unwrap()
                .starts_with("--- a/a.py\n+++ b/a.py\n@@")
        );
    }
}

#[test]
fn the_text_of_an_edit_is_its_id_what_was_kept_and_a_diff() {
    let project = Project::new(&[("a.py", A)]);
    let arguments = json!({"node_id": "g", "snippet": "def g():\n    return 3"});
    assert_eq!(
        project.mcp().call("update", arguments).ok(),
        "Updated a.py::g\nKept the old decorators. To remove, use old_text.\n@@ -7,2 +7,2 @@\n def g():\n-    return 2\n+    return 3"
    );
}

#[test]
fn a_file_keeps_its_encoding_and_line_endings() {
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for (before, after) in [
        (
            b"\xef\xbb\xbfX = 1\r\nY = 1".to_vec(),
            b"\xef\xbb\xbfX = [\r\n]\r\nY = 1".to_vec(),
        ),
        (
            b"Y = '\xe9'\nX = 1\n".to_vec(),
            b"Y = '\xe9'\nX = [\n]\n".to_vec(),
        ),
        (utf16("\u{feff}X = 1\r\n"), utf16("\u{feff}X = [\r\n]\r\n")),
    ] {
        let project = Project::new(&[]);
        project.write("a.py", before);
        project
            .tools()
            .ok("update", json!({"node_id": "X", "snippet": "X = [\n]"}));
        assert_eq!(std::fs::read(project.path("a.py")).unwrap(), after);
    }
}

#[test]
fn old_text_edits_any_text_file() {
    let project = Project::new(SHOP);
    project.tools().ok(
        "update",
        json!({"node_id": "notes.txt", "old_text": "world", "snippet": "there"}),
    );
    assert_eq!(project.read("notes.txt"), "hello\nhelper there\n");
}

#[test]
fn a_syntax_error_is_refused_with_its_place() {
    let project = Project::new(SHOP);
    let tools = project.tools();
    let failure = tools.refused(
        "update",
        json!({"node_id": "app.py:13", "snippet": "return y)"}),
        "syntax_error",
    );
    let error = &failure["errors"][0];
    assert_eq!((&error["line"], &error["column"]), (&json!(13), &json!(17)));
    assert_eq!(
        (&error["start_point"], &error["text"]),
        (&json!([12, 16]), &json!("        return y)"))
    );
    tools.refused(
        "insert",
        json!({"parent_id": ".", "file_name": "new/a.json", "snippet": "{"}),
        "syntax_error",
    );
    // The code must not leave one file when the other refuses it.
    tools.refused(
        "move",
        json!({"node_id": "helper", "dest_parent_id": "web/go.js"}),
        "syntax_error",
    );
}

#[test]
fn a_bad_argument_is_named_and_changes_nothing() {
    let project = Project::new(SHOP);
    let tools = project.tools();
    for (tool, arguments, parameter) in [
        ("update", json!({"node_id": "helper"}), "snippet"),
        (
            "update",
            json!({"node_id": "web", "snippet": "a"}),
            "node_id",
        ),
        (
            "update",
            json!({"node_id": "Cart", "snippet": "a", "old_text": "return"}),
            "old_text",
        ),
        (
            "update",
            json!({"node_id": "Cart", "snippet": "a", "old_text": "LIMIT"}),
            "old_text",
        ),
        (
            "update",
            json!({"node_id": "LIMIT", "snippet": "4", "old_string": "3"}),
            "old_string",
        ),
        (
            "delete",
            json!({"node_id": "LIMIT", "dryRun": true}),
            "dryRun",
        ),
        ("delete", json!({"node_id": "LIMIT", "hash": "0"}), "hash"),
        (
            "insert",
            json!({"parent_id": ".", "file_name": "a.py", "content": "a"}),
            "content",
        ),
        (
            "insert",
            json!({"parent_id": "web", "snippet": "a"}),
            "file_name",
        ),
        (
            "insert",
            json!({"parent_id": "Cart", "snippet": "a", "position": "middle"}),
            "position",
        ),
        (
            "insert",
            json!({"parent_id": "Cart", "snippet": "a", "position": "after:util.py::main"}),
            "position",
        ),
        (
            "move",
            json!({"node_id": "Cart", "dest_parent_id": "Cart::total"}),
            "dest_parent_id",
        ),
        (
            "batch",
            json!({"operations": [call("erase", json!({}))]}),
            "operations",
        ),
    ] {
        assert_eq!(
            tools.refused(tool, arguments, "invalid_request")["parameter"],
            parameter
        );
    }
}

#[test]
fn expected_hash_guards_its_own_node_only() {
    let project = Project::new(&[("a.py", A)]);
    let hash = |id| project.cli(&["inspect", id, "--json"]).json()["hash"].take();
    let (f, g) = (hash("f"), hash("g"));
    project.write("a.py", A.replace('1', "9"));
    let tools = project.tools();
    for (tool, mut arguments) in [
        ("update", json!({"snippet": "a"})),
        ("delete", json!({})),
        ("move", json!({"dest_parent_id": "a.py"})),
    ] {
        (arguments["node_id"], arguments["expected_hash"]) = (json!("f"), f.clone());
        assert_eq!(
            tools.refused(tool, arguments, "conflict")["source"],
            "def f():\n    return 9"
        );
    }
    tools.ok("delete", json!({"node_id": "g", "expected_hash": g}));
    assert_eq!(project.read("a.py"), "# One.\ndef f():\n    return 9\n");
}

#[test]
fn a_batch_works_on_the_state_before_it() {
    let project = Project::new(&[
        ("a.py", "A = 1\nB = 2\nC = 3\n"),
        ("b.py", "Z = 0\n"),
        ("old.txt", ""),
    ]);
    let operations = [
        call(
            "insert",
            json!({"parent_id": "a.py", "position": "start", "snippet": "X = 1"}),
        ),
        call(
            "insert",
            json!({"parent_id": "a.py", "position": "start", "snippet": "Y = 2"}),
        ),
        call("update", json!({"node_id": "a.py:2", "snippet": "D = 4"})),
        call("move", json!({"node_id": "C", "dest_parent_id": "b.py"})),
        call(
            "insert",
            json!({"parent_id": ".", "file_name": "new.txt", "snippet": "new"}),
        ),
        call("delete", json!({"node_id": "old.txt"})),
    ];
    let (tools, before) = (project.tools(), project.snapshot());
    tools.ok("batch", json!({"operations": operations, "dry_run": true}));
    assert!(project.snapshot() == before);
    let reply = tools.ok("batch", json!({"operations": operations}));
    assert_eq!(
        column(&reply["results"], "node_id"),
        [
            "a.py::X", "a.py::Y", "a.py::D", "b.py::C", "new.txt", "null"
        ]
    );
    assert_eq!(project.read("a.py"), "X = 1\nY = 2\nA = 1\nD = 4\n");
    assert_eq!(project.read("b.py"), "Z = 0\nC = 3\n");
    assert_eq!(tools.files(), ["a.py", "b.py", "new.txt"]);
    assert_eq!(
        tools.ok("batch", json!({"operations": []}))["results"],
        json!([])
    );
}

#[test]
fn a_batch_is_all_or_nothing() {
    let project = Project::new(SHOP);
    let tools = project.tools();
    let good = call(
        "update",
        json!({"node_id": "helper", "snippet": "def helper(): pass"}),
    );
    for (bad, code) in [
        (
            call("delete", json!({"node_id": "app.py::nothing"})),
            "not_found",
        ),
        (
            call(
                "update",
                json!({"node_id": "LIMIT", "snippet": "LIMIT = ("}),
            ),
            "syntax_error",
        ),
        (
            call("delete", json!({"node_id": "util.py:2"})),
            "invalid_request",
        ),
        (
            call("delete", json!({"node_id": "util.py"})),
            "invalid_request",
        ),
        (
            call("delete", json!({"node_id": "LIMIT", "dry_run": true})),
            "invalid_request",
        ),
        (
            call("insert", json!({"parent_id": ".", "file_name": "app.py"})),
            "conflict",
        ),
        (
            call("insert", json!({"parent_id": ".", "file_name": "../a.py"})),
            "forbidden",
        ),
    ] {
        let failure = tools.refused("batch", json!({"operations": [good, bad]}), code);
        assert_eq!(failure["success"], false);
        // Of two operations that clash, either may be named.
        let named = column(&failure["errors"], "op_index");
        assert!(named == ["1"] || named == ["0"] && failure["parameter"] == "operations");
    }
}
