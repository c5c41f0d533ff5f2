//! Every accepted form of an ID, and what a wrong one gets.

use serde_json::json;

use crate::support::{Project, SHOP, column};

const TOTAL: &str = "app.py::Cart::total";

#[test]
fn every_form_resolves_in_a_folder() {
    let project = Project::new(SHOP);
    let tools = project.tools();
    let absolute = format!(
        "{}::Cart::total",
        project
            .root()
            .join("app.py")
            .canonicalize()
            .unwrap()
            .display()
    );
    for (given, id) in [
        ("module", "."),
        (".", "."),
        ("project", "."),
        ("project/", "."),
        ("web/", "web"),
        ("./web/../app.py", "app.py"),
        ("Cart::total", TOTAL),
        ("module::Cart::total", TOTAL),
        ("project/app.py::Cart::total", TOTAL),
        (&absolute, TOTAL),
        ("app.py:11", TOTAL),
        ("app.py:11:5", TOTAL),
        ("web::go", "web/go.js::go"),
        ("a::before", "web/site.css::a::before"),
        ("web/site.css:::root", "web/site.css:::root"),
    ] {
        assert_eq!(tools.resolve(given), id, "{given}");
    }
}

#[test]
fn every_form_resolves_when_serving_one_file() {
    let project = Project::new(SHOP);
    let tools = project.tools_with(&["--path", "app.py"]);
    for head in [
        "module",
        "program",
        "document",
        "stylesheet",
        "stream",
        "source_file",
        ".",
        "app.py",
        "project/app.py",
    ] {
        assert_eq!(tools.resolve(head), "app.py");
        assert_eq!(tools.resolve(&format!("{head}::Cart::total")), TOTAL);
    }
    assert_eq!(tools.resolve("main"), "app.py::main");
    assert_eq!(tools.resolve("module:11"), TOTAL);
    tools.refused("inspect", json!({"node_id": "util.py"}), "forbidden");
    tools.refused("delete", json!({"node_id": "module"}), "forbidden");
}

#[test]
fn lines_and_positions_are_accepted_but_not_handed_out() {
    let project = Project::new(SHOP);
    let tools = project.tools();
    for (given, source) in [
        ("app.py:12", "y = helper(x)"),
        (
            "app.py:15",
            "@property\n    def size(self):\n        return 1",
        ),
        ("Cart::total::return_statement[1]", "return y"),
        ("Cart::total::parameters[1]", "(self, x)"),
        (
            "app.py::Cart::decorated_definition[3]::size::return_statement[0]",
            "return 1",
        ),
    ] {
        let id = tools.resolve(given);
        assert!(
            id.starts_with("app.py::Cart::") && !id.contains('['),
            "{id}"
        );
        assert_eq!(tools.source(&id), source, "{given}");
    }
}

#[test]
fn a_real_path_wins_over_the_folders_own_name() {
    let project = Project::new(&[("a.py", "X = 1\n"), ("project/a.py", "X = 2\n")]);
    let tools = project.tools();
    assert_eq!(tools.source("project/a.py::X"), "X = 2");
    // Once it is gone, its ID must not fall back on the other file.
    tools.ok("delete", json!({"node_id": "project"}));
    tools.refused(
        "inspect",
        json!({"node_id": "project/a.py::X"}),
        "not_found",
    );
}

#[test]
fn a_wrong_id_gets_the_nearest_ones() {
    let project = Project::new(SHOP);
    let tools = project.tools();
    for (given, nearest) in [
        ("app.py::Cart::totl", TOTAL),
        ("app.py::total", TOTAL),
        ("Cart.total", TOTAL),
        ("ap.py::Cart", "app.py::Cart"),
        ("go.js::go", "web/go.js::go"),
        ("app.py:11-13", "app.py"),
        ("app.py:3", "app.py::LIMIT"),
        ("app.py:999", "app.py::main"),
        ("note.txt", "notes.txt"),
    ] {
        let failure = tools.refused("delete", json!({"node_id": given}), "not_found");
        let candidates = failure["candidates"].as_array().unwrap();
        assert!(candidates.contains(&json!(nearest)), "{failure}");
    }
}

#[test]
fn namesakes_are_ambiguous_and_each_has_its_own_id() {
    let project = Project::new(SHOP);
    let tools = project.tools();
    let failure = tools.refused("delete", json!({"node_id": "main"}), "ambiguous");
    assert_eq!(
        failure["candidates"],
        json!(["app.py::main", "util.py::main"])
    );
    let failure = tools.refused("delete", json!({"node_id": "Cart::size"}), "ambiguous");
    for (index, decorator) in ["@property", "@size.setter"].into_iter().enumerate() {
        let id = failure["candidates"][index].as_str().unwrap();
        assert!(tools.source(id).starts_with(decorator));
    }
}

#[test]
fn an_id_finds_the_same_node_or_fails() {
    let project = Project::new(&[("a.py", "def f():\n    a()\n    b()\n    b()\n")]);
    let tools = project.tools();
    let ids = column(
        &tools.ok("subtree", json!({"node_id": "f"}))["children"],
        "node_id",
    );
    tools.ok("delete", json!({"node_id": ids[1]}));
    for twin in &ids[1..] {
        let failure = tools.refused("delete", json!({"node_id": twin}), "stale_id");
        assert!(failure["candidates"].is_array());
    }
    project.write("a.py", "def f():\n    z()\n    a()\n");
    assert_eq!(tools.source(&ids[0]), "a()");
    project.write("a.py", "def f():\n    z()\n    c()\n");
    tools.refused("inspect", json!({"node_id": ids[0]}), "stale_id");
}
