//! An edit that parses must still not change what its snippet or its neighbours mean.

use carve_syntax::{EditError, Side};

use crate::support::Op::*;
use crate::support::{check, check_refused};

#[test]
fn code_that_would_join_a_neighbour_or_leave_its_body_is_refused() {
    check_refused(
        |error| matches!(error, EditError::Merges(_)),
        &[
            ("a.js", "a()\nconst x = 1;\n(b)()\n", Delete("x")),
            ("a.js", "a()\nfunction x() {}\n[1].map(f)\n", Delete("x")),
            (
                "a.js",
                "function f() {\n  a();\n}\n",
                End("f", "}\nfunction g() {"),
            ),
            (
                "a.json",
                r#"{"a": {"x": 1}}"#,
                Update("a::x", r#""x": 1}, "z": {"q": 1"#),
            ),
            (
                "a.html",
                "<div><p id=b>x</p></div>",
                Update("p#b", "</div><div>"),
            ),
            (
                "a.j2",
                "{% block a %}x{% endblock %}",
                End("a", "{% endblock %}{% block b %}"),
            ),
            ("a.yaml", "a: 1\n  # more\nd: 1\n", Update("a", "a: |\n  x")),
        ],
    );
    check_refused(
        |error| *error == EditError::NotAMember,
        &[("a.yaml", "a:\n- 1\nc: 2\n", End("a", "k: 3"))],
    );
}

#[test]
fn a_move_never_deletes_what_it_pasted() {
    let document = crate::support::parse("a.md", "# A\n\n- a\n- b\n\nx\n");
    let list = document.find("A").unwrap().children().next().unwrap().id();
    check_refused(
        |error| matches!(error, EditError::Merges(_)),
        &[("a.md", document.text(), Move(&list, Side::Before, ":6"))],
    );
}

#[test]
fn what_would_swallow_the_rest_of_a_file_is_a_syntax_error() {
    check_refused(
        |error| matches!(error, EditError::Syntax(_)),
        &[
            ("a.sh", "f() { a; }\n", End("f", "cat <<E\n x\nE")),
            ("a.sh", "f() {\n  a\n}\n", Update("f", "f() {\n  a;;\n}")),
            ("a.md", "# A\n\n# B\n", Update("A", "# A\n\n<!-- open")),
        ],
    );
}

#[test]
fn comments_stay_comments() {
    check(&[
        (
            "a.js",
            "/*! lib | MIT */\nlet a;\n",
            Delete("a"),
            "/*! lib | MIT */\n",
        ),
        (
            "a.yaml",
            "a: 1 # one\n",
            Update("a", "a: |\n  x"),
            "a: | # one\n  x\n",
        ),
        (
            "a.yaml",
            "a: 1 # one\n",
            Update("a", "a:\n  - x"),
            "a:\n  - x # one\n",
        ),
        (
            "a.sh",
            "a # c\nb\n",
            Update(":1", "cat <<E\n x\nE"),
            "cat <<E # c\n x\nE\nb\n",
        ),
    ]);
}

#[test]
fn white_space_that_is_data_is_kept() {
    check(&[
        (
            "a.j2",
            "{% block a %}\n  x\n{% endblock %}\n",
            End("a", "<pre>\n{{ a }}\n b\n</pre>\n<hr>"),
            "{% block a %}\n  x\n  <pre>\n{{ a }}\n b\n</pre>\n  <hr>\n{% endblock %}\n",
        ),
        (
            "a.yaml",
            "a: |+\n  x\n\nb: 1\n",
            After("a", "n: 1"),
            "a: |+\n  x\n\nn: 1\nb: 1\n",
        ),
        (
            "a.yaml",
            "a: |+\n  x\nb: 1\n\nc: 2\n",
            Delete("b"),
            "a: |+\n  x\nc: 2\n",
        ),
        (
            "a.yaml",
            "a: |+\n  x\n\nb: 1\n",
            Delete("b"),
            "a: |+\n  x\n\n",
        ),
        (
            "a.sh",
            "f() {\n  :\n}\n",
            End("f", "echo a\\\nb"),
            "f() {\n  :\n  echo a\\\nb\n}\n",
        ),
        (
            "a.md",
            "    code\n\nx\n",
            Move(":1", Side::After, ":3"),
            "x\n\n    code\n",
        ),
        (
            "a.md",
            "x\n\n    code\n",
            After(":3", "y"),
            "x\n\n    code\n\ny\n",
        ),
        (
            "a.md",
            "# T\nx\n## A\n\nB\n---\n",
            Delete("T::A"),
            "# T\nx\n\nB\n---\n",
        ),
        ("a.toml", "a = {}\n", End("a", "y = 2"), "a = {y = 2}\n"),
        ("a.yaml", "a: []\n", End("a", "x"), "a: [x]\n"),
    ]);
}

#[test]
fn a_table_in_an_array_keeps_its_subtables() {
    let text = "[[a]]\nx = 1\n\n[[a]]\nx = 2\n\n[a.b]\ny = 2\n";
    check(&[
        ("a.toml", text, Delete(":4"), "[[a]]\nx = 1\n"),
        (
            "a.toml",
            text,
            End("", "[a.c]"),
            &format!("{text}\n[a.c]\n"),
        ),
        (
            "a.toml",
            text,
            After(":4", "[[a]]"),
            &format!("{text}\n[[a]]\n"),
        ),
        (
            "a.toml",
            text,
            End(":4", "z = 3"),
            &text.replace("x = 2", "x = 2\nz = 3"),
        ),
        (
            "a.toml",
            text,
            Update(":8", "y = 3"),
            &text.replace("y = 2", "y = 3"),
        ),
        ("a.toml", "[[a]]\n[a.b]\ny = 2\n", Delete("a.b"), "[[a]]\n"),
    ]);
}

#[test]
fn markdown_needs_no_final_newline_and_any_table_is_valid() {
    check(&[
        ("a.md", "# A", End("A", "x"), "# A\n\nx"),
        (
            "a.md",
            "# A\n\n|a|b|\n|-|-|\n|||\n\n# B\n",
            Delete("A"),
            "# B\n",
        ),
        ("a.md", "A\n===", End("A", "x"), "A\n===\n\nx"),
        ("a.md", "# A\n\nx", End("A", "## B"), "# A\n\nx\n\n## B"),
        ("a.md", "# A\n\nx", Delete(":3"), "# A"),
        (
            "a.md",
            "# A\n",
            End("A", "|a|b|\n|-|-|\n| | |\n|"),
            "# A\n\n|a|b|\n|-|-|\n| | |\n|\n",
        ),
    ]);
}

#[test]
fn a_snippet_is_not_misread() {
    check(&[
        (
            "a.js",
            "export default {};\n",
            Update("default", "{ a: 2 };"),
            "export default { a: 2 };\n",
        ),
        (
            "a.js",
            "export default 1;\n",
            Update("default", "class {}"),
            "export default class {}\n",
        ),
        (
            "a.yaml",
            "s: 1\n",
            Update("s", "s: |\n  # carve: data"),
            "s: |\n  # carve: data\n",
        ),
        (
            "a.py",
            "@p\ndef f(): ...\n",
            Update("f", "import x\ndef g(): ..."),
            "import x\n@p\ndef g(): ...\n",
        ),
        (
            "a.py",
            "def f():\n\tpass\n",
            Update("f", "def f():\n    x = (1,\n         2)\n    return x"),
            "def f():\n\tx = (1,\n\t\t 2)\n\treturn x\n",
        ),
    ]);
}
