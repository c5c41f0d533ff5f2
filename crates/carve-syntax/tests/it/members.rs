//! Inserts and deletes: blank lines, commas and comments.

use carve_syntax::{Edit, EditError, Place, Side};

use crate::support::Op::*;
use crate::support::{check, check_refused, node, parse};

#[test]
fn start_is_below_what_must_stay_first() {
    check(&[
        (
            "a.py",
            "def f():\n    \"\"\"Doc.\"\"\"\n    a()\n",
            Start("f", "b()"),
            "def f():\n    \"\"\"Doc.\"\"\"\n    b()\n    a()\n",
        ),
        (
            "a.py",
            "class A:\n    \"\"\"Doc.\"\"\"\n\n    def f(self): ...\n",
            Start("A", "def e(self): ..."),
            "class A:\n    \"\"\"Doc.\"\"\"\n\n    def e(self): ...\n\n    def f(self): ...\n",
        ),
        (
            "a.py",
            "#!/bin/python\n\"\"\"Doc.\"\"\"\n\nimport os\n",
            Start("", "import re"),
            "#!/bin/python\n\"\"\"Doc.\"\"\"\n\nimport re\nimport os\n",
        ),
        (
            "a.py",
            "from __future__ import annotations\n\nimport os\n",
            Start("", "import re"),
            "from __future__ import annotations\n\nimport re\nimport os\n",
        ),
        (
            "a.py",
            "# Copyright A.\n\ndef f(): ...\n",
            Start("", "import re"),
            "# Copyright A.\n\nimport re\n\ndef f(): ...\n",
        ),
        (
            "a.py",
            "def f(): ...\n\n\ndef g(): ...\n",
            Start("", "import re"),
            "import re\n\n\ndef f(): ...\n\n\ndef g(): ...\n",
        ),
        (
            "a.js",
            "'use strict';\nf();\n",
            Start("", "g();"),
            "'use strict';\ng();\nf();\n",
        ),
        (
            "a.sh",
            "#!/bin/sh\na\n",
            Start("", "set -e"),
            "#!/bin/sh\nset -e\na\n",
        ),
        (
            "a.md",
            "---\na: 1\n---\n\n# A\n",
            Start("", "Hi."),
            "---\na: 1\n---\n\nHi.\n\n# A\n",
        ),
        (
            "a.yaml",
            "---\na: 1\n",
            Start("", "b: 2"),
            "---\nb: 2\na: 1\n",
        ),
        (
            "a.j2",
            "{% extends \"a\" %}\n{% block a %}{% endblock %}\n",
            Start("", "{% load x %}"),
            "{% extends \"a\" %}\n{% load x %}\n{% block a %}{% endblock %}\n",
        ),
    ]);
}

#[test]
fn blank_lines_are_the_siblings() {
    check(&[
        (
            "a.py",
            "import os\n\n\ndef f(): ...\n",
            After(":1", "import re"),
            "import os\nimport re\n\n\ndef f(): ...\n",
        ),
        (
            "a.py",
            "import os\n\n\ndef f(): ...\n",
            Before("f", "A = 1"),
            "import os\n\n\nA = 1\n\n\ndef f(): ...\n",
        ),
        (
            "a.py",
            "A = 1\n",
            End("", "def f(): ..."),
            "A = 1\n\n\ndef f(): ...\n",
        ),
        (
            "a.py",
            "class A:\n    x = 1\n",
            End("A", "def f(self): ..."),
            "class A:\n    x = 1\n\n    def f(self): ...\n",
        ),
        (
            "a.py",
            "def f(): ...\n\ndef g(): ...\n",
            End("", "def h(): ..."),
            "def f(): ...\n\ndef g(): ...\n\ndef h(): ...\n",
        ),
        (
            "a.py",
            "def f():\n    a()\n\n    b()\n    c()\n",
            Delete(":4"),
            "def f():\n    a()\n\n    c()\n",
        ),
        (
            "a.py",
            "def f(): ...\n\n\ndef g(): ...\n",
            Delete("f"),
            "def g(): ...\n",
        ),
        (
            "a.py",
            "def f(): ...\n\n\ndef g(): ...",
            Delete("g"),
            "def f(): ...",
        ),
        (
            "a.py",
            "# Copyright A.\ndef f(): ...\n\n\ndef g(): ...\n",
            Delete("f"),
            "# Copyright A.\ndef g(): ...\n",
        ),
        (
            "a.py",
            "# Tools.\n\n# Does f.\ndef f(): ...\n\n\ndef g(): ...\n",
            Delete("f"),
            "# Tools.\n\ndef g(): ...\n",
        ),
        (
            "a.py",
            "def f():\n    # Set up.\n    a()\n    b()\n",
            Delete(":3"),
            "def f():\n    # Set up.\n    b()\n",
        ),
        (
            "a.py",
            "A = 1  # m\nB = 2\n",
            After("A", "C = 3"),
            "A = 1  # m\nC = 3\nB = 2\n",
        ),
        ("a.py", "", End("", "A = 1"), "A = 1\n"),
        (
            "a.css",
            "a { top: 0 }\nb { top: 1 }\n",
            End("", "c { top: 2 }"),
            "a { top: 0 }\nb { top: 1 }\nc { top: 2 }\n",
        ),
        (
            "a.yaml",
            "a:\n  x: 1\n\nb:\n  y: 2\n",
            End("", "c: 3"),
            "a:\n  x: 1\n\nb:\n  y: 2\n\nc: 3\n",
        ),
        (
            "a.js",
            "/*! Copyright A. */\n/** Does f. */\nfunction f() {}\nf();\n",
            Delete("f"),
            "/*! Copyright A. */\nf();\n",
        ),
        (
            "a.html",
            "<ul>\n  <!-- Best. -->\n  <li id=\"a\">x</li>\n  <li>y</li>\n</ul>\n",
            Delete("li#a"),
            "<ul>\n  <li>y</li>\n</ul>\n",
        ),
        (
            "a.j2",
            "{# Head. #}\n{% block a %}{% endblock %}\n\n{% block b %}{% endblock %}\n",
            Delete("a"),
            "{% block b %}{% endblock %}\n",
        ),
    ]);
}

#[test]
fn commas_and_semicolons() {
    let object = "{\n  \"a\": 1,\n  \"b\": 2\n}\n";
    check(&[
        ("a.json", object, Delete("b"), "{\n  \"a\": 1\n}\n"),
        (
            "a.json",
            object,
            Start("", "\"z\": 0"),
            "{\n  \"z\": 0,\n  \"a\": 1,\n  \"b\": 2\n}\n",
        ),
        (
            "a.json",
            object,
            After("a", "\"z\": 0,"),
            "{\n  \"a\": 1,\n  \"z\": 0,\n  \"b\": 2\n}\n",
        ),
        ("a.json", "{\"a\": 1, \"b\": 2}", Delete("b"), "{\"a\": 1}"),
        (
            "a.json",
            "{\"a\":1,\"b\":2}",
            End("", "\"c\":3"),
            "{\"a\":1,\"b\":2,\"c\":3}",
        ),
        (
            "a.json",
            "{\n  \"a\": [1, 2]\n}\n",
            End("a", "3"),
            "{\n  \"a\": [1, 2, 3]\n}\n",
        ),
        (
            "a.json",
            "{\n  \"a\": {}\n}\n",
            End("a", "\"b\": 1"),
            "{\n  \"a\": {\n    \"b\": 1\n  }\n}\n",
        ),
        (
            "a.json",
            "{\n  \"a\": {\n    \"b\": 1\n  }\n}\n",
            Delete("a::b"),
            "{\n  \"a\": {}\n}\n",
        ),
        (
            "a.jsonc",
            "{\n  \"a\": 1 // m\n}\n",
            End("", "\"b\": 2"),
            "{\n  \"a\": 1, // m\n  \"b\": 2\n}\n",
        ),
        (
            "a.jsonc",
            "{\n  \"a\": 1, // m\n  // Why.\n  \"b\": 2 // n\n}\n",
            Delete("b"),
            "{\n  \"a\": 1 // m\n}\n",
        ),
        (
            "tsconfig.json",
            "{\n  \"a\": 1,\n}\n",
            End("", "\"b\": 2"),
            "{\n  \"a\": 1,\n  \"b\": 2,\n}\n",
        ),
        (
            "a.js",
            "const o = {\n  a() {},\n  b: 1,\n};\n",
            Delete("o::b"),
            "const o = {\n  a() {},\n};\n",
        ),
        (
            "a.js",
            "const o = { a: 1 };\n",
            End("o", "b: 2"),
            "const o = { a: 1, b: 2 };\n",
        ),
        (
            "a.js",
            "const a = 1, b = 2;\n",
            Delete("a"),
            "const b = 2;\n",
        ),
        (
            "a.js",
            "const a = 1,\n  b = 2;\n",
            Delete("b"),
            "const a = 1;\n",
        ),
        (
            "a.js",
            "a()\nb()\n;[1].map(f)\n",
            Delete(":2"),
            "a()\n;[1].map(f)\n",
        ),
        (
            "a.py",
            "APPS = [\n    'a',\n]\n",
            End("APPS", "'b'"),
            "APPS = [\n    'a',\n    'b',\n]\n",
        ),
        ("a.py", "a = 1; b = 2\n", Delete("a"), "b = 2\n"),
        ("a.py", "a = 1; b = 2\n", Delete("b"), "a = 1\n"),
        (
            "a.css",
            "a {\n  top: 0\n}\n",
            End("a", "left: 0;"),
            "a {\n  top: 0;\n  left: 0;\n}\n",
        ),
        (
            "a.css",
            "a { top: 0; }\n",
            End("a", "left: 0"),
            "a { top: 0; left: 0; }\n",
        ),
        ("a.sh", "f() { a; }\n", End("f", "b"), "f() { a; b; }\n"),
        (
            "a.toml",
            "a = { x = 1, y = 2 }\n",
            Delete("a::x"),
            "a = { y = 2 }\n",
        ),
        (
            "a.toml",
            "a = [\n  \"x\",\n]\n",
            End("a", "\"y\""),
            "a = [\n  \"x\",\n  \"y\",\n]\n",
        ),
        ("a.yaml", "a: [x, y]\n", End("a", "z"), "a: [x, y, z]\n"),
    ]);
}

#[test]
fn empty_and_folded_bodies() {
    check(&[
        (
            "a.py",
            "if a:\n    b()  # m\nelse:\n    c()\n",
            Delete(":2"),
            "if a:\n    pass\nelse:\n    c()\n",
        ),
        (
            "a.py",
            "if a:\n    b()\nelse:\n    c()\nd()\n",
            Delete(":3"),
            "if a:\n    b()\nd()\n",
        ),
        (
            "a.py",
            "if a:\n    b()\nelse:\n    c()\n",
            End(":1", "d()"),
            "if a:\n    b()\n    d()\nelse:\n    c()\n",
        ),
        (
            "a.py",
            "class A: pass\n",
            End("A", "def f(self):\n    pass"),
            "class A:\n    pass\n\n    def f(self):\n        pass\n",
        ),
        ("a.sh", "f() {\n  a\n}\n", Delete(":2"), "f() {\n  :\n}\n"),
        (
            "a.js",
            "class A {}\n",
            End("A", "m() {\n  a();\n}"),
            "class A {\n  m() {\n    a();\n  }\n}\n",
        ),
        (
            "a.js",
            "function f() {\n  // Later.\n}\n",
            End("f", "a();"),
            "function f() {\n  // Later.\n  a();\n}\n",
        ),
        (
            "a.yaml",
            "a:\nb: 1\n",
            End("a", "c: 2"),
            "a:\n  c: 2\nb: 1\n",
        ),
        (
            "a.yaml",
            "a:\n  - x: 1\n    y: 2\n",
            Delete(":2"),
            "a:\n  - y: 2\n",
        ),
        (
            "a.yaml",
            "a:\n  - x: 1\n",
            Before(":2", "w: 0"),
            "a:\n  - w: 0\n    x: 1\n",
        ),
        (
            "a.yaml",
            "a:\n- x\n",
            End("a", "- y: 1\n  z: 2"),
            "a:\n- x\n- y: 1\n  z: 2\n",
        ),
        (
            "a.toml",
            "[a]\n\n[b]\n",
            End("a", "x = 1"),
            "[a]\nx = 1\n\n[b]\n",
        ),
        (
            "a.html",
            "<p id=\"a\"></p>\n",
            End("p#a", "<b>x</b>"),
            "<p id=\"a\"><b>x</b></p>\n",
        ),
        (
            "a.html",
            "<head id=\"h\">\n  <meta charset=\"a\">\n</head>\n",
            End("head#h", "<link href=\"b\">"),
            "<head id=\"h\">\n  <meta charset=\"a\">\n  <link href=\"b\">\n</head>\n",
        ),
        (
            "a.html",
            "<p>a<br id=\"b\">c</p>\n",
            Delete("br#b"),
            "<p>ac</p>\n",
        ),
        (
            "a.html",
            "<script></script>\n",
            End("script", "f();"),
            "<script>\n  f();\n</script>\n",
        ),
        (
            "a.j2",
            "{% block a %}\n  <p>x</p>\n{% endblock %}\n",
            End("a", "<p>{{ y }}</p>"),
            "{% block a %}\n  <p>x</p>\n  <p>{{ y }}</p>\n{% endblock %}\n",
        ),
        (
            "a.j2",
            "{% block a %}\n<p>{{ x }}</p>\n{% endblock %}\n",
            Start("a", "{% csrf_token %}"),
            "{% block a %}\n{% csrf_token %}\n<p>{{ x }}</p>\n{% endblock %}\n",
        ),
        ("a.txt", "a", End("", "  b\n"), "a\n  b"),
    ]);
}

#[test]
fn sections_take_in_only_their_own() {
    let toml = "a = 1\n\n[t]\nb = 2\n";
    check(&[
        (
            "a.toml",
            toml,
            End("", "c = 3"),
            "a = 1\nc = 3\n\n[t]\nb = 2\n",
        ),
        (
            "a.toml",
            toml,
            Start("", "[s]\nc = 3"),
            "a = 1\n\n[s]\nc = 3\n\n[t]\nb = 2\n",
        ),
        (
            "a.toml",
            toml,
            End("", "[u]\nc = 3"),
            "a = 1\n\n[t]\nb = 2\n\n[u]\nc = 3\n",
        ),
        (
            "a.toml",
            "[t]\nb = 2\n",
            End("", "c = 3"),
            "c = 3\n\n[t]\nb = 2\n",
        ),
        (
            "a.md",
            "# A\n\n## B\n\nx\n\n## C\n",
            After("A::B", "## D\n\ny"),
            "# A\n\n## B\n\nx\n\n## D\n\ny\n\n## C\n",
        ),
        (
            "a.md",
            "# A\n\n# B\n",
            End("A", "Text."),
            "# A\n\nText.\n\n# B\n",
        ),
        (
            "a.md",
            "# A\n\n- x\n- y\n\n# B\n",
            End("A", "- z"),
            "# A\n\n- x\n- y\n- z\n\n# B\n",
        ),
        (
            "a.md",
            "- x\n  - y\n- z\n",
            After(":2", "- w"),
            "- x\n  - y\n  - w\n- z\n",
        ),
        (
            "a.md",
            "A\n=\n\nx\n\nB\n-\n\ny\n\nC\n=\n",
            Delete("A::B"),
            "A\n=\n\nx\n\nC\n=\n",
        ),
    ]);
    check_refused(
        |error| matches!(error, EditError::Merges(_)),
        &[
            ("a.toml", "[t]\na = 1\nb = 2\n", After("t::a", "[u]\nc = 3")),
            ("a.toml", toml, After("t", "c = 3")),
            ("a.js", "a = b\n", End("", "(c)()")),
            (
                "a.py",
                "class A:\n    def f(self): ...\n    def g(self): ...\n",
                Update("A::f", "    def f(self): ...\ndef h():\n    pass"),
            ),
        ],
    );
}

#[test]
fn a_move_takes_the_comments_and_leaves_the_strings() {
    let before = "class A:\n    # Why.\n    @a\n    def f():\n        \"\"\"A.\n        B.\"\"\"\n        return '''\n        x'''\n\n\ndef g(): ...\n";
    let document = parse("a.py", before);
    let (node, place) = (
        node(&document, "A::f"),
        Place {
            side: Side::End,
            node: document.root(),
        },
    );
    let edited = document
        .apply(&[
            Edit::Paste {
                place,
                clipping: &node.clipping(),
            },
            Edit::Delete { node },
        ])
        .unwrap();
    let after = "class A:\n    pass\n\n\ndef g(): ...\n\n\n# Why.\n@a\ndef f():\n    \"\"\"A.\n    B.\"\"\"\n    return '''\n        x'''\n";
    assert_eq!(
        (edited.document.text(), edited.outcomes[0].id.as_deref()),
        (after, Some("a.py::f"))
    );
}

#[test]
fn a_tuple_of_one_keeps_its_comma() {
    for (before, position, after) in [
        ("A = (1, 2)\n", 0, "A = (2,)\n"),
        ("A = (1, 2)\n", 1, "A = (1,)\n"),
        ("A = (\n    1,\n    2\n)\n", 1, "A = (\n    1,\n)\n"),
    ] {
        let document = parse("a.py", before);
        let node = node(&document, "A").children().nth(position).unwrap();
        assert_eq!(
            document
                .apply(&[Edit::Delete { node }])
                .unwrap()
                .document
                .text(),
            after
        );
    }
}
