//! The tools that only read: their JSON, and their text.

use serde_json::{Value, json};

use crate::support::{Project, SHOP, column};

#[test]
fn subtree_lists_definitions_and_gives_source_on_request() {
    let project = Project::new(SHOP);
    let tools = project.tools();
    let go = json!({"node_id": "web/go.js::go", "node_type": "function_declaration", "signature": "export function go() {", "lines": [1, 3]});
    let file = json!({"node_id": "web/go.js", "node_type": "file", "signature": "", "lines": [1, 3], "children": [go]});
    let folder = tools.ok("subtree", json!({"node_id": "web"}));
    assert_eq!(folder["node_type"], "directory");
    assert_eq!(folder["children"][0], file);

    let cart = tools.ok(
        "subtree",
        json!({"node_id": "Cart", "depth": 1, "include_source": true}),
    );
    assert_eq!(cart["source"], tools.source("Cart"));
    assert_eq!(cart["children"][0]["source"], "TAX = 0.2");
    assert_eq!(cart["children"][1].get("children"), None);
    let total = tools.ok("subtree", json!({"node_id": "Cart::total"}));
    assert_eq!(
        column(&total["children"], "signature"),
        ["y = helper(x)", "return y"]
    );
}

#[test]
fn inspect_and_ancestors_have_carves_keys() {
    let project = Project::new(SHOP);
    let tools = project.tools();
    let plain = tools.ok("inspect", json!({"node_id": "Cart::total"}));
    assert_eq!(
        (plain.get("references"), plain.get("referenced_by")),
        (None, None)
    );
    let full = tools.ok(
        "inspect",
        json!({"node_id": "Cart::total", "include_references": true}),
    );
    for (key, value) in [
        ("node_id", json!("app.py::Cart::total")),
        ("type", json!("function_definition")),
        (
            "source",
            json!("def total(self, x):\n        y = helper(x)\n        return y"),
        ),
        ("start_point", json!([10, 4])),
        ("end_point", json!([12, 16])),
        ("references", json!(["util.py::helper"])),
        ("referenced_by", json!(["app.py::main"])),
    ] {
        assert_eq!(full[key], value, "{key}");
    }
    let up = tools.ok("ancestors", json!({"node_id": "go", "levels": null}));
    assert_eq!(
        column(&up, "node_id"),
        ["web/go.js::go", "web/go.js", "web", "."]
    );
    assert_eq!(
        column(&up, "type"),
        ["function_declaration", "file", "directory", "directory"]
    );
    assert_eq!(
        tools.ok("ancestors", json!({"node_id": "go", "levels": 1})),
        json!([up[0]])
    );
}

#[test]
fn text_replies_are_short() {
    let project = Project::new(SHOP);
    let mut mcp = project.mcp();
    for (tool, arguments, text) in [
        (
            "subtree",
            json!({"node_id": "web"}),
            "web\ngo.js\n 1 export function go() {\nsite.css\n 1 a::before { top: 0 }\n 2 :root { --x: 1 }",
        ),
        (
            "subtree",
            json!({"node_id": "app.py", "offset": 2, "limit": 2}),
            "app.py\n(in app.py::Cart)\n 8 TAX = 0.2\n 11 def total(self, x):\n… 3 more rows. Call again with offset=4.",
        ),
        (
            "ancestors",
            json!({"node_id": "Cart"}),
            "app.py::Cart (class_definition)\napp.py (file)\n. (directory)",
        ),
        (
            "search",
            json!({"pattern": "main"}),
            "app.py::main 24 def main():\nutil.py::main 5 def main():",
        ),
        (
            "search",
            json!({"pattern": "main", "offset": 9}),
            "No more matches: there are 2 in all.",
        ),
        (
            "search",
            json!({"text": "world"}),
            "notes.txt\n 2 helper world",
        ),
        (
            "find_references",
            json!({"node_id": "LIMIT"}),
            "app.py::LIMIT is used by (? is uncertain):\napp.py::main\n 25 return Cart().total(LIMIT)",
        ),
        (
            "ts_query",
            json!({"pattern": "(call function: (_) @f)", "scope": "Cart"}),
            "app.py::Cart::total 12 @f helper",
        ),
    ] {
        assert_eq!(mcp.call(tool, arguments).ok(), text);
    }
    let text = mcp.call("inspect", json!({"node_id": "Cart::total"})).ok();
    let (head, source) = text.split_once('\n').unwrap();
    assert!(
        head.starts_with("app.py::Cart::total lines 11-13 hash "),
        "{head}"
    );
    assert_eq!(
        source,
        "    def total(self, x):\n        y = helper(x)\n        return y"
    );
}

#[test]
fn search_ranks_names_and_filters_them() {
    let code = "def refit():\n    fit = 1\n\n\ndef fitting():\n    pass\n\n\nclass Fit:\n    def fit(self):\n        return 1\n";
    let project = Project::new(&[("a.py", code), ("lib/b.js", "function größe() {}\n")]);
    let tools = project.tools();
    let cases: [(Value, &[&str]); 7] = [
        (
            json!({"pattern": "fit"}),
            &[
                "a.py::Fit::fit",
                "a.py::Fit",
                "a.py::fitting",
                "a.py::refit",
            ],
        ),
        (
            json!({"pattern": "fit", "offset": 1, "limit": 2}),
            &["a.py::Fit", "a.py::fitting"],
        ),
        (
            json!({"pattern": "fit", "scope": "Fit"}),
            &["a.py::Fit::fit", "a.py::Fit"],
        ),
        (
            json!({"pattern": "fit", "node_type": "class_definition"}),
            &["a.py::Fit"],
        ),
        (json!({"pattern": "GRÖ|nothing"}), &["lib/b.js::größe"]),
        (json!({"pattern": r"^lib/.*\.js$"}), &["lib/b.js"]),
        (json!({"pattern": "return"}), &[]),
    ];
    for (arguments, ids) in cases {
        assert_eq!(tools.search(arguments.clone()), ids, "{arguments}");
    }
    let found = tools.ok("search", json!({"node_type": "return_statement"}));
    assert_eq!(column(&found, "signature"), ["return 1"]);
    assert_eq!(column(&found, "type"), ["return_statement"]);
}

#[test]
fn search_groups_text_hits_by_node() {
    let project = Project::new(SHOP);
    let tools = project.tools();
    let hits = |arguments| {
        let found = tools.ok("search", arguments);
        let row = |it: &Value| {
            format!(
                "{} {}",
                it["node_id"].as_str().unwrap(),
                column(&it["hits"], "line").join(",")
            )
        };
        Vec::from_iter(found.as_array().unwrap().iter().map(row))
    };
    assert_eq!(
        hits(json!({"text": "helper"})),
        [
            "app.py 2",
            "app.py::Cart::total 12",
            "notes.txt 2",
            "util.py::helper 1"
        ]
    );
    assert_eq!(
        hits(json!({"text": r"\by\b"})),
        ["app.py::Cart::total 12,13"]
    );
    // Not the blank lines above, which `\s` matches too.
    assert_eq!(
        hits(json!({"text": r"^\s*def main"})),
        ["app.py::main 24", "util.py::main 5"]
    );
    assert_eq!(
        hits(json!({"text": "^ +def", "scope": "Cart::total"})),
        ["app.py::Cart::total 11"]
    );
    assert!(hits(json!({"text": "^def", "scope": "Cart::total"})).is_empty());

    let functions = String::from_iter((0..250).map(|n| format!("def f{n}(): mark()\n")));
    project.write("many.py", format!("mark()\n{functions}mark()\n"));
    assert_eq!(hits(json!({"text": "mark", "limit": 1})), ["many.py 1,252"]);
}

#[test]
fn find_references_lists_uses_but_not_comments_or_plain_strings() {
    let user = "\
from pump import Pump
# Pump
def f(a: \"Pump\"):
    \"Pump\"
    Pumps = 1
    load(\"pump.Pump\")
    return f\"{Pump()}\"
";
    let script =
        "function Pump() {}\nconst $Pump = 1;\nconst all = { Pump };\nmodule.exports = { Pump };\n";
    let project = Project::new(&[
        ("pump.py", "BASE = object\nclass Pump(BASE): pass\n"),
        ("a/user.py", user),
        ("z.py", "P = pump.Pump\n"),
        ("pump.js", script),
    ]);
    let tools = project.tools();
    let reply = tools.ok("find_references", json!({"node_id": "pump.py::Pump"}));
    assert_eq!(
        reply["references"],
        json!([{"node_id": "pump.py::BASE", "type": "assignment", "signature": "BASE = object"}])
    );
    let users = &reply["referenced_by"];
    assert_eq!(
        column(users, "node_id"),
        ["a/user.py", "a/user.py::f", "z.py::P"]
    );
    assert_eq!(column(users, "file"), ["a/user.py", "a/user.py", "z.py"]);
    assert_eq!(column(&users[1]["sites"], "line"), ["3", "6", "7"]);
    assert_eq!(users[2]["sites"][0]["text"], "P = pump.Pump");
    assert!(users[2]["sites"][0]["certain"].is_boolean());

    let reply = tools.ok("find_references", json!({"node_id": "pump.js::Pump"}));
    let users = reply["referenced_by"].as_array().unwrap().iter();
    let in_script = users.filter(|user| user["file"] == "pump.js");
    assert_eq!(
        Vec::from_iter(in_script.flat_map(|user| column(&user["sites"], "line"))),
        ["3", "4"]
    );
}

#[test]
fn ts_query_runs_in_each_language_that_it_suits() {
    let project = Project::new(SHOP);
    project.write(
        "page.html",
        "<script>\nfunction inline() { return 2; }\n</script>\n",
    );
    let tools = project.tools();
    let reply = tools.ok(
        "ts_query",
        json!({"pattern": "(call function: (identifier) @f (#eq? @f \"helper\"))"}),
    );
    let capture = json!({"text": "helper", "node_type": "identifier", "start_point": [11, 12], "end_point": [11, 18], "node_id": "app.py::Cart::total"});
    assert_eq!(
        reply,
        json!({"matches": [{"pattern_index": 0, "captures": {"f": [capture]}, "file": "app.py"}]})
    );
    let reply = tools.ok(
        "ts_query",
        json!({"pattern": "(return_statement) @r", "offset": 3}),
    );
    assert_eq!(
        column(&reply["matches"], "file"),
        ["page.html", "util.py", "web/go.js"]
    );
}

#[test]
fn a_bad_argument_is_named() {
    let project = Project::new(SHOP);
    let tools = project.tools();
    for (tool, arguments, parameter) in [
        ("subtree", json!({}), "node_id"),
        ("subtree", json!({"node_id": ".", "depth": -1}), "depth"),
        ("search", json!({"pattern": "("}), "pattern"),
        ("search", json!({"text": "(?=a)"}), "text"),
        (
            "ts_query",
            json!({"pattern": "(no_such_kind) @a"}),
            "pattern",
        ),
        ("find_references", json!({"node_id": "web"}), "node_id"),
        (
            "error_locate",
            json!({"traceback": "It broke."}),
            "traceback",
        ),
    ] {
        assert_eq!(
            tools.refused(tool, arguments, "invalid_request")["parameter"],
            parameter
        );
    }
    tools.refused("search", json!({"scope": "nowhere"}), "not_found");
}

#[test]
fn a_namespace_is_no_level_of_an_outline() {
    #[rustfmt::skip]
    let files = [
        ("a.cs", "namespace A.B;\nclass Jar {\n  void fill() {}\n}\n"),
        ("a.cpp", "namespace a {\nnamespace b {\nclass Jar {\n  void fill() {}\n};\n}\n}\n"),
        ("a.rb", "module A\n  class Jar\n    def fill; end\n  end\nend\n"),
        ("a.php", "<?php\nnamespace A {\nclass Jar {\n  function fill() {}\n}\n}\n"),
        ("a.ts", "namespace A {\n  class Jar {\n    fill() {}\n  }\n}\n"),
        ("a.rs", "mod a {\n  impl Jar {\n    fn fill() {}\n  }\n}\n"),
    ];
    let project = Project::new(&files);
    let tools = project.tools();
    for (path, _) in files {
        let whole = tools.ok("subtree", json!({"node_id": path})).to_string();
        assert!(whole.contains("Jar::fill"), "{whole}");
        let top = tools.ok("subtree", json!({"node_id": path, "depth": 1}));
        let top = top.to_string();
        assert!(top.contains("Jar") && !top.contains("fill"), "{top}");
    }
}
