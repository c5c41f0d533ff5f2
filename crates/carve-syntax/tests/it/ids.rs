//! What nodes are called, and that an ID never comes to mean another node.

use carve_syntax::LookupError;
use expect_test::expect_file;

use crate::support::Op::*;
use crate::support::{FIXTURES, apply, node, parse};

#[test]
fn outlines_of_the_fixtures() {
    let mut listing = String::new();
    for (path, text) in FIXTURES {
        for node in parse(path, text).root().descendants() {
            let (first, last) = node.lines();
            listing += &format!("{} | {first}-{last} | {}\n", node.id(), node.signature());
        }
    }
    expect_file!["outlines.txt"].assert_eq(&listing);
}

#[test]
fn a_shared_name_is_ambiguous_and_each_has_its_own_id() {
    let document = parse(
        "a.py",
        "class A:\n    @property\n    def p(self): ...\n    @p.setter\n    def p(self, v): ...\n",
    );
    let Err(LookupError::Ambiguous(ids)) = document.find("A::p") else {
        panic!()
    };
    assert_eq!(
        Vec::from_iter(ids.iter().map(|id| node(&document, id).lines())),
        [(2, 3), (4, 5)]
    );
    let edited = apply(&document, &[Delete(&ids[0])]).unwrap().document;
    assert!(node(&edited, &ids[1]).source().starts_with("@p.setter"));
    assert!(matches!(
        edited.find(&ids[0]["a.py::".len()..]),
        Err(LookupError::Stale(_))
    ));
}

#[test]
fn a_statement_outlasts_edits_around_and_inside_it() {
    let document = parse("a.py", "def f():\n    if a:\n        b()\n    return 1\n");
    let ids = [":2", ":4"].map(|line| node(&document, line).id());
    let edited = apply(&document, &[Start("f", "return 0"), Update(":3", "c()")])
        .unwrap()
        .document;
    assert_eq!(
        ids.map(|id| node(&edited, &id).source()),
        ["if a:\n        c()", "return 1"]
    );
}

#[test]
fn twins_go_stale_together() {
    let document = parse("a.py", "def f():\n    a()\n    b()\n    a()\n");
    let ids = [":2", ":4"].map(|line| node(&document, line).id());
    let edited = apply(&document, &[Delete(&ids[0])]).unwrap().document;
    assert!(ids.iter().all(|id| matches!(
        edited.find(&id["a.py::".len()..]),
        Err(LookupError::Stale(_))
    )));

    let only = node(&edited, ":3").id();
    let doubled = apply(&edited, &[Start("f", "a()")]).unwrap().document;
    assert!(matches!(
        doubled.find(&only["a.py::".len()..]),
        Err(LookupError::Stale(_))
    ));
}

#[test]
fn a_deleted_name_does_not_fall_to_a_nested_one() {
    let error = parse("a.py", "class A:\n    def f(self): ...\n")
        .find("f")
        .unwrap_err();
    assert_eq!(error, LookupError::NotFound(vec!["a.py::A::f".to_owned()]));
}

#[test]
fn names_may_hold_anything() {
    let json = parse(
        "a.json",
        r#"{"a::b": 1, "a": {"b": 2}, "": 3, "x@abcdef": 4, "pair[0]": 5, "é: ": 6}"#,
    );
    for own in json.root().descendants() {
        assert_eq!(node(&json, &own.id()), own);
    }
    let css = parse(
        "a.css",
        "a { top: 0 }\na::before { top: 1 }\n:root { --x: 1 }\n",
    );
    assert_eq!(
        ["a::before::top", ":root::--x"].map(|id| node(&css, id).source()),
        ["top: 1", "--x: 1"]
    );
}

#[test]
fn other_spellings_are_accepted() {
    let cases = [
        (
            "a.toml",
            "[tool.ruff]\nfix = true\n",
            "tool::ruff::fix",
            "a.toml::tool.ruff::fix",
        ),
        (
            "a.html",
            "<div id=\"a\"><p id=\"b\"></p></div>",
            "p#b",
            "a.html::div#a::p#b",
        ),
        (
            "a.html",
            "<script>function f() {}</script>",
            "script::f",
            "a.html::f",
        ),
        (
            "a.j2",
            "{% block a %}{% block b %}{% endblock %}{% endblock %}",
            "b",
            "a.j2::a::b",
        ),
        (
            "a.py",
            "import a\n@b\ndef c(): ...\n",
            "decorated_definition[1]::c",
            "a.py::c",
        ),
        (
            "a.js",
            "export const f = 1;\n",
            "export_statement[0]::lexical_declaration[0]::f",
            "a.js::f",
        ),
        (
            "a.json",
            "{\"a\": 1, \"b\": 2}",
            "object[0]::pair[1]",
            "a.json::b",
        ),
    ];
    for (path, text, given, id) in cases {
        assert_eq!(node(&parse(path, text), given).id(), id);
    }
}

#[test]
fn a_position_leads_to_an_id_that_is_not_one() {
    let document = parse("a.py", "def f(a):\n    b(a)\n    return 1\n");
    for (given, source) in [
        ("f::return_statement[1]", "return 1"),
        ("f::parameters[1]", "(a)"),
        ("f::expression_statement[0]::call[0]", "b(a)"),
    ] {
        let found = node(&document, given);
        assert_eq!(
            (found.source(), node(&document, &found.id())),
            (source, found)
        );
        assert!(!found.id().contains('['));
    }
}

#[test]
fn a_line_is_its_innermost_statement() {
    let document = parse(
        "a.py",
        "@a\ndef f():\n    if b:\n        c(\n            1)\n\n    return [\n        2]\n",
    );
    let first_lines = (1..=8).map(|line| document.node_on_line(line).unwrap().lines().0);
    assert_eq!(Vec::from_iter(first_lines), [1, 1, 3, 4, 4, 1, 7, 7]);
    assert_eq!(document.node_on_line(9), None);
}

#[test]
fn a_key_that_one_yaml_document_has_is_found_without_the_document() {
    let document = parse("a.yaml", "kind: A\n---\nkind: B\nspec:\n  size: 1\n");
    assert_eq!(document.find("spec::size").unwrap().source(), "size: 1");
    assert!(matches!(
        document.find("kind"),
        Err(LookupError::Ambiguous(_))
    ));
}

#[test]
fn a_key_of_white_space_alone_has_an_id() {
    let document = parse("a.yaml", "? \"\n  \"\n: 1\n");
    let key = document.root().children().next().unwrap();
    assert_eq!(node(&document, &key.id()), key);
}
