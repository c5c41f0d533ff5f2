//! Sidecars, in the first Carve's format.

use serde_json::{Value, json};

use crate::support::{Project, column, parse_json};

const CLASS: &str = "class A:\n    def f(self):\n        return 1\n";
const EARLIER: &str = r#"[
  {
    "operation": "update",
    "node_id": "A::f",
    "timestamp": "2026-01-02T14:51:10.648687+00:00",
    "model": "earlier",
    "prompt": "caf\u00e9",
    "notes": null
  }
]
"#;

fn entries(project: &Project, file: &str) -> Vec<String> {
    let all = parse_json(&project.read(&format!("{file}.crv")));
    column(&all, "operation")
        .into_iter()
        .zip(column(&all, "node_id"))
        .map(|(operation, id)| format!("{operation} {id}"))
        .collect()
}

fn metadata(project: &Project, id: &str) -> Value {
    project
        .cli(&["inspect", id, "--include-metadata", "--json"])
        .json()["metadata"]
        .take()
}

#[test]
fn each_operation_adds_an_entry_and_undo_removes_none() {
    let project = Project::new(&[("a.py", CLASS)]);
    let tools = project.tools();
    assert_eq!(tools.replace("A::f", "1", "2")["version"], 2);
    tools.ok(
        "insert",
        json!({"parent_id": "A", "snippet": "def g(self): ..."}),
    );
    tools.ok(
        "insert",
        json!({"parent_id": ".", "file_name": "b.py", "snippet": ""}),
    );
    tools.ok("move", json!({"node_id": "A::g", "dest_parent_id": "a.py"}));
    tools.ok(
        "move",
        json!({"node_id": "a.py::g", "dest_parent_id": "b.py"}),
    );
    tools.ok("delete", json!({"node_id": "A", "dry_run": true}));
    tools.ok("undo", json!({}));
    assert_eq!(
        entries(&project, "a.py"),
        ["update A::f", "insert A::g", "move g", "delete g"]
    );
    assert_eq!(entries(&project, "b.py"), ["create_file ", "insert g"]);
}

#[test]
fn an_earlier_sidecar_is_read_and_added_to_in_its_own_form() {
    let project = Project::new(&[("a.py", CLASS), ("a.py.crv", EARLIER)]);
    assert_eq!(
        json!([
            metadata(&project, "A::f")["model"],
            metadata(&project, "A::f")["prompt"]
        ]),
        json!(["earlier", "café"])
    );
    project
        .cli(&[
            "update", "a.py:3", "return 2", "--model", "later", "--notes", "n",
        ])
        .ok();
    let (text, now) = (project.read("a.py.crv"), metadata(&project, "A::f"));
    assert!(text.starts_with(EARLIER.trim_end_matches("\n]\n")));
    assert_eq!(
        text.replace("caf\\u00e9", "café"),
        format!("{:#}\n", parse_json(&text))
    );
    let keys = |entry: &Value| Vec::from_iter(entry.as_object().unwrap().keys().cloned());
    assert_eq!(keys(&parse_json(&text)[1]), keys(&parse_json(&text)[0]));
    assert_eq!(
        json!([
            now["model"],
            now["notes"],
            now["version"],
            now["created_at"]
        ]),
        json!(["later", "n", 3, "2026-01-02T14:51:10.648687+00:00"])
    );
    assert_eq!(
        now["updated_at"].as_str().unwrap().len(),
        "2026-01-02T14:51:10.648687+00:00".len()
    );
}

#[test]
fn a_sidecar_follows_its_file_there_and_back() {
    let project = Project::new(&[("a.py", CLASS), ("a.py.crv", EARLIER)]);
    project
        .cli(&["move", "a.py", ".", "--file-name", "pkg/"])
        .ok();
    assert_eq!(entries(&project, "pkg/a.py"), ["update A::f", "move "]);
    assert!(!project.path("a.py.crv").exists());
    project.cli(&["undo"]).ok();
    assert_eq!(entries(&project, "a.py"), ["update A::f", "move "]);
    assert!(!project.path("pkg").exists());
}

#[test]
fn a_damaged_sidecar_or_a_link_is_never_written() {
    let project = Project::new(&[
        ("a.py", CLASS),
        ("a.py.crv", "[{\"operation\""),
        ("b.py", "b = 1\n"),
        ("../outside", "[]"),
    ]);
    std::os::unix::fs::symlink("../outside", project.path("b.py.crv")).unwrap();
    for file in ["a.py", "b.py"] {
        assert!(
            project
                .cli(&["update", file, "2", "--old-text", "1"])
                .ok()
                .contains(&format!("{file}.crv is damaged"))
        );
    }
    project
        .cli(&["move", "a.py", ".", "--file-name", "c.py"])
        .ok();
    assert_eq!(
        [project.read("c.py.crv"), project.read("../outside")],
        ["[{\"operation\"", "[]"]
    );
}

#[test]
fn a_file_whose_name_leaves_no_room_for_a_sidecar_is_still_edited() {
    let name = format!("{}.py", "n".repeat(251));
    let project = Project::new(&[(&name, "a = 1\n")]);
    project.cli(&["update", "a", "a = 2"]).ok();
    assert_eq!(project.read(&name), "a = 2\n");
}
