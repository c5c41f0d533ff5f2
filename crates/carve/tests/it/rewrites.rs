//! `rewrite`.

use serde_json::json;

use crate::support::{Project, column};

#[test]
fn a_pattern_finds_code_in_each_language_that_it_suits() {
    let project = Project::new(&[
        (
            "a.py",
            "def f():\n    log(log(1), 2)\n    log(1)  # log(3, 4)\n",
        ),
        ("b.go", "package b\n\nfunc g() {\n\tlog(1, 2)\n}\n"),
        ("c.html", "<p>log(1, 2)</p>\n<script>log(1, 2);</script>\n"),
        ("d.md", "log(1, 2)\n"),
        ("e.rs", "fn h() {\n    log(1, 2);\n}\n"),
        (
            "f.java",
            "class F {\n    void i() {\n        log(1, 2);\n    }\n}\n",
        ),
    ]);
    let tools = project.tools();
    let matches = &tools.ok("rewrite", json!({"pattern": "log($A, $B)"}))["matches"];
    assert_eq!(
        column(matches, "file"),
        ["a.py", "b.go", "c.html", "e.rs", "f.java"]
    );
    assert_eq!(
        matches[0],
        json!({"node_id": "a.py::f", "file": "a.py", "line": 2, "text": "log(log(1), 2)"})
    );
    for narrow in [
        json!({"pattern": "log($$$)", "scope": "a.py::f"}),
        json!({"pattern": "log($$$)", "language": "python"}),
    ] {
        assert_eq!(
            column(&tools.ok("rewrite", narrow)["matches"], "line"),
            ["2", "2", "3"]
        );
    }
}

#[test]
fn a_replacement_is_fitted_and_can_be_undone() {
    let before = "def f():\r\n\tif a:\r\n\t\tsave(x,\r\n\t\t\t'''1\r\n\t\t2''')\r\n\tif b:\r\n\t\tdebug()\r\n";
    let project = Project::new(&[("a.py", before)]);
    let tools = project.tools();
    let reply = tools.ok(
        "rewrite",
        json!({"pattern": "save($$$ARGS)", "replacement": "with lock:\n    store($$$ARGS)"}),
    );
    assert_eq!(reply["replaced"], 1);
    tools.ok("rewrite", json!({"pattern": "debug()", "replacement": ""}));
    assert_eq!(
        project.read("a.py"),
        "def f():\r\n\tif a:\r\n\t\twith lock:\r\n\t\t\tstore(x,\r\n\t\t\t\t'''1\r\n\t\t2''')\r\n\tif b:\r\n\t\tpass\r\n"
    );
    tools.ok("undo", json!({}));
    tools.ok("undo", json!({}));
    assert_eq!(project.read("a.py"), before);
}

#[test]
fn a_match_inside_another_is_left_and_reported() {
    let project = Project::new(&[("a.js", "f(f(1));\n")]);
    let reply = project.tools().ok(
        "rewrite",
        json!({"pattern": "f($A)", "replacement": "g($A)"}),
    );
    assert_eq!(project.read("a.js"), "g(f(1));\n");
    assert!(
        reply["warnings"][0]
            .as_str()
            .unwrap()
            .contains("were left: 1")
    );
}

#[test]
fn a_bad_pattern_or_result_changes_no_file() {
    let project = Project::new(&[("a.py", "f(1)\n"), ("b.py", "x = f(2)\n")]);
    let tools = project.tools();
    for (pattern, replacement, code) in [
        ("f($A)", "del a[$A]", "syntax_error"),
        ("f($A)", "g($B)", "invalid_request"),
        ("f($A", "g($A)", "invalid_request"),
        ("", "g", "invalid_request"),
    ] {
        tools.refused(
            "rewrite",
            json!({"pattern": pattern, "replacement": replacement}),
            code,
        );
    }
}

/// Past 2 MB, trees are not kept, and the second search parses only parts of each file.
#[test]
fn a_warm_search_of_a_large_project_agrees_with_a_cold_one() {
    let filler = format!(
        "    def other(self):\n        return '{}'\n",
        "x".repeat(50_000)
    );
    let code = format!(
        "import os\nclass A:\n{filler}    @wrap(check(1, str))\n    def f(self):\n        check(self, str)\n{filler}check(A, str)\n"
    );
    let project = Project::new(&[]);
    (0..24).for_each(|it| project.write(&format!("m{it}.py"), &code));
    let tools = project.tools();
    let search =
        |pattern: &str| tools.ok("rewrite", json!({"pattern": pattern}))["matches"].clone();
    let cold = search("check($A, str)");
    assert_eq!(cold.as_array().unwrap().len(), 72);
    assert_eq!(search("check($A, str)"), cold);
    assert_eq!(column(&search("class A:\n    $$$BODY"), "line"), ["2"; 24]);
}

/// The second process has outlines and no trees, so it leaves out the statements that cannot match.
#[test]
fn a_second_run_agrees_with_the_first() {
    let python = "def f():\n    a()\n    try:\n        b()\n    except E:\n        c()\n    \
        finally:\n        check(1)\n    if check(2):\n        d()\n";
    let script = "run(() => {\n  a();\n  check(() => {\n    b();\n  });\n  c();\n});\n\
        run(() => {\n  a();\n  c();\n});\n";
    let go = "package a\nfunc f() {\n\ta()\n\tswitch {\n\tcase b():\n\t\tc()\n\t\
        default:\n\t\tcheck(`\n`)\n\t}\n}\n";
    for (pattern, count) in [
        ("check($A)", 4),
        ("run(() => { a(); c(); })", 1),
        ("if check($A):\n    $B", 1),
    ] {
        let project = Project::new(&[("a.py", python), ("a.js", script), ("a.go", go)]);
        let [first, second] = [(); 2].map(|()| project.cli(&["rewrite", pattern, "--json"]).json());
        assert_eq!(
            first["matches"].as_array().unwrap().len(),
            count,
            "{pattern}"
        );
        assert_eq!(second, first);
    }
}

#[test]
fn code_that_the_outline_leaves_out_is_matched_on_every_run() {
    let branches = "class A {\n  void F() {\n#if X\n    G(1);\n#else\n    G(2);\n#endif\n  }\n}\n";
    for (path, text, pattern, lines) in [
        (
            "a.kt",
            "@Old(1)\ninternal class A {}\n",
            "@Old($A)",
            &["1"][..],
        ),
        ("a.cs", branches, "G($A)", &["4", "6"]),
    ] {
        let project = Project::new(&[(path, text)]);
        for _ in 0..2 {
            let reply = project.cli(&["rewrite", pattern, "--json"]).json();
            assert_eq!(column(&reply["matches"], "line"), lines, "{path}");
        }
    }
}

#[test]
fn php_needs_no_tag_and_a_comment_matches_only_its_like() {
    let php = "<?php\necho count($jars);\nreturn $jars;\n";
    for (path, text, pattern, replacement, expected) in [
        (
            "a.php",
            php,
            "count($A)",
            "sizeof($A)",
            php.replace("count", "sizeof"),
        ),
        (
            "a.php",
            php,
            "return $A;",
            "yield $A;",
            php.replace("return", "yield"),
        ),
        (
            "a.rs",
            "// keep\n// TODO\n",
            "// TODO",
            "// DONE",
            "// keep\n// DONE\n".into(),
        ),
        (
            "a.py",
            "# keep\n# TODO\n",
            "# TODO",
            "# DONE",
            "# keep\n# DONE\n".into(),
        ),
    ] {
        let project = Project::new(&[(path, text)]);
        project.tools().ok(
            "rewrite",
            json!({"pattern": pattern, "replacement": replacement}),
        );
        assert_eq!(project.read(path), expected);
    }
}

#[test]
fn a_read_only_server_searches_but_does_not_replace() {
    let project = Project::new(&[("a.py", "print(1)\n")]);
    let tools = project.tools_with(&["--read-only"]);
    assert_eq!(
        tools.ok("rewrite", json!({"pattern": "print($A)"}))["matches"][0]["line"],
        1
    );
    tools.refused(
        "rewrite",
        json!({"pattern": "print($A)", "replacement": "log($A)"}),
        "forbidden",
    );
}
