//! Snippets at any indentation, and what an update keeps.

use crate::support::Op::*;
use crate::support::{apply, check, parse};

const METHOD: &str = "class A:\n    def f(self):\n        a()\n        b()\n";
const JS_METHOD: &str = "class A {\n  m() {\n    a();\n    b();\n  }\n}\n";

#[test]
fn the_reading_is_the_one_that_was_meant() {
    check(&[
        (
            "a.py",
            METHOD,
            Update("A::f", "def f(self):\n    if x:\n        a()\n        b()"),
            "class A:\n    def f(self):\n        if x:\n            a()\n            b()\n",
        ),
        (
            "a.py",
            "class A:\n    def f(self):\n        if x:\n            a()\n            b()\n",
            Update("A::f", "def f(self):\n        a()\n        b()"),
            METHOD,
        ),
        (
            "a.py",
            METHOD,
            Update(
                "A::f",
                "def f(self):\n        pass\n\n    def g(self):\n        pass",
            ),
            "class A:\n    def f(self):\n        pass\n\n    def g(self):\n        pass\n",
        ),
        (
            "a.py",
            METHOD,
            Update("A::f", "@cached\n    def f(self):\n        pass"),
            "class A:\n    @cached\n    def f(self):\n        pass\n",
        ),
        (
            "a.py",
            METHOD,
            Update(":3", "x = f(\n    1,\n)"),
            "class A:\n    def f(self):\n        x = f(\n            1,\n        )\n        b()\n",
        ),
        (
            "a.py",
            METHOD,
            Update(":3", "x = f(\n            1,\n        )"),
            "class A:\n    def f(self):\n        x = f(\n            1,\n        )\n        b()\n",
        ),
        (
            "a.py",
            "def f():\n    a()\n",
            Update(":2", "g(1,\n      2)"),
            "def f():\n    g(1,\n          2)\n",
        ),
        (
            "a.py",
            "def f():\n    g(1,\n      2)\n",
            Update(":2", "h(1,\n      2)"),
            "def f():\n    h(1,\n      2)\n",
        ),
        (
            "a.js",
            JS_METHOD,
            Update("A::m", "m() {\n  if (x) {\n    a();\n    b();\n  }\n}"),
            "class A {\n  m() {\n    if (x) {\n      a();\n      b();\n    }\n  }\n}\n",
        ),
        (
            "a.js",
            JS_METHOD,
            Update("A::m", "n() {\n    c();\n  }"),
            "class A {\n  n() {\n    c();\n  }\n}\n",
        ),
        (
            "a.js",
            JS_METHOD,
            Update(":3", "x();\n    y();"),
            "class A {\n  m() {\n    x();\n    y();\n    b();\n  }\n}\n",
        ),
        (
            "a.js",
            JS_METHOD,
            Update(":3", "x()\n    .y();"),
            "class A {\n  m() {\n    x()\n        .y();\n    b();\n  }\n}\n",
        ),
        (
            "a.yaml",
            "r:\n  a:\n    x: 1\n    y: 2\n",
            Update("r::a", "a:\n  g:\n    x: 1\n    y: 2"),
            "r:\n  a:\n    g:\n      x: 1\n      y: 2\n",
        ),
        (
            "a.yaml",
            "r:\n  a:\n  - x\n",
            Update("r::a", "a:\n  - x\n  - y"),
            "r:\n  a:\n  - x\n  - y\n",
        ),
        (
            "a.yaml",
            "- a: 1\n  b: 2\n",
            Update(":1", "a:\n  c: 3"),
            "- a:\n    c: 3\n  b: 2\n",
        ),
        (
            "a.html",
            "<div>\n  <p id=\"a\">x</p>\n</div>\n",
            Update("p#a", "<p id=\"a\">\n    y\n  </p>"),
            "<div>\n  <p id=\"a\">\n    y\n  </p>\n</div>\n",
        ),
        (
            "a.md",
            "# A\n\n## B\n\nx\n",
            Update("A::B", "    ## B\n\n    y\n"),
            "# A\n\n## B\n\ny\n",
        ),
    ]);
}

#[test]
fn strings_stay_and_comments_move() {
    check(&[
        (
            "a.py",
            METHOD,
            Update("A::f", "def f(self):\n    return '''a\n  b\n'''"),
            "class A:\n    def f(self):\n        return '''a\n  b\n'''\n",
        ),
        (
            "a.js",
            JS_METHOD,
            Update("A::m", "m() {\n  /* a\n   * b */\n  return `x\n${y}\n`;\n}"),
            "class A {\n  m() {\n    /* a\n     * b */\n    return `x\n${y}\n`;\n  }\n}\n",
        ),
        (
            "a.sh",
            "f() {\n  a\n}\n",
            End("f", "cat <<E\n x\nE"),
            "f() {\n  a\n  cat <<E\n x\nE\n}\n",
        ),
        (
            "a.sh",
            "f() {\n  a\n}\n",
            End("f", "if x; then\n  echo 'a\nb'\nfi"),
            "f() {\n  a\n  if x; then\n    echo 'a\nb'\n  fi\n}\n",
        ),
        (
            "a.yaml",
            "a:\n  b: 1\n",
            End("a", "run: |\n  x\n\n    y"),
            "a:\n  b: 1\n  run: |\n    x\n\n      y\n",
        ),
        (
            "a.toml",
            "[a]\n  b = 1\n",
            End("a", "c = \"\"\"\nx\n\"\"\""),
            "[a]\n  b = 1\n  c = \"\"\"\nx\n\"\"\"\n",
        ),
        (
            "a.html",
            "<div id=\"a\">\n  <p>x</p>\n</div>\n",
            End("div#a", "<div>\n  <pre>a\nb</pre>\n</div>"),
            "<div id=\"a\">\n  <p>x</p>\n  <div>\n    <pre>a\nb</pre>\n  </div>\n</div>\n",
        ),
        (
            "a.html",
            "<script>\n  function f() {}\n</script>\n",
            Update("f", "function f() {\n  return `a\nb`;\n}"),
            "<script>\n  function f() {\n    return `a\nb`;\n  }\n</script>\n",
        ),
        (
            "a.py",
            "class A:\n    def f(self):\n# a()\n        b()\n",
            Update("A::f", "def f(self):\n# a()\n    c()"),
            "class A:\n    def f(self):\n# a()\n        c()\n",
        ),
        (
            "a.py",
            METHOD,
            Update("A::f", "def f(self):\n    # carve: model=x\n    pass"),
            "class A:\n    def f(self):\n        pass\n",
        ),
    ]);
}

#[test]
fn tabs_and_spaces_become_the_files() {
    let tabbed = "class A:\n\tdef f(self):\n\t\ta()\n";
    check(&[
        (
            "a.py",
            tabbed,
            Update("A::f", "def f(self):\n    if x:\n        b()"),
            "class A:\n\tdef f(self):\n\t\tif x:\n\t\t\tb()\n",
        ),
        (
            "a.py",
            tabbed,
            Update("A::f", "def f(self):\n        b()"),
            "class A:\n\tdef f(self):\n\t\tb()\n",
        ),
        (
            "a.py",
            tabbed,
            End("", "def g():\n  \"\"\"A.\n  B.\"\"\"\n  return '''\n  x'''"),
            "class A:\n\tdef f(self):\n\t\ta()\n\n\ndef g():\n\t\"\"\"A.\n\tB.\"\"\"\n\treturn '''\n  x'''\n",
        ),
        (
            "a.py",
            METHOD,
            Update("A::f", "def f(self):\n\tif x:\n\t\tb()"),
            "class A:\n    def f(self):\n        if x:\n            b()\n",
        ),
        (
            "a.json",
            "{\n\t\"a\": 1\n}\n",
            End("", "\"b\": {\n  \"c\": 2\n}"),
            "{\n\t\"a\": 1,\n\t\"b\": {\n\t\t\"c\": 2\n\t}\n}\n",
        ),
    ]);
}

#[test]
fn decorators_and_export_stay_separately() {
    let both = "@a\nexport class A {}\n";
    check(&[
        (
            "a.js",
            both,
            Update("A", "class A { x; }"),
            "@a\nexport class A { x; }\n",
        ),
        (
            "a.js",
            both,
            Update("A", "@b\nclass A {}"),
            "@b\nexport class A {}\n",
        ),
        (
            "a.js",
            both,
            Update("A", "export default class A {}"),
            "@a\nexport default class A {}\n",
        ),
        (
            "a.js",
            "export @a class A {}\n",
            Update("A", "class B {}"),
            "export @a class B {}\n",
        ),
        (
            "a.js",
            "export const f = 1;\n",
            Update("f", "function f() {}"),
            "export function f() {}\n",
        ),
        (
            "a.js",
            "export default function f() {}\n",
            Update("f", "// New.\nfunction f(x) {}"),
            "// New.\nexport default function f(x) {}\n",
        ),
        (
            "a.js",
            "class A {\n  @a\n  m() {}\n}\n",
            Update("A::m", "m(x) {}"),
            "class A {\n  @a\n  m(x) {}\n}\n",
        ),
        ("a.sh", "export A=1\n", Update("A", "A=2"), "export A=2\n"),
        (
            "a.py",
            "@a\n# Why.\n@b\ndef f(): ...\n",
            Update("f", "def g(): ...\n\n\ndef f(x): ..."),
            "def g(): ...\n\n\n@a\n# Why.\n@b\ndef f(x): ...\n",
        ),
        (
            "a.py",
            "@cache\ndef f(): ...\n",
            Update("f", "f = cache(g)"),
            "f = cache(g)\n",
        ),
    ]);
    let kept = apply(&parse("a.js", both), &[Update("A", "@b class A {}")])
        .unwrap()
        .outcomes[0]
        .kept;
    assert_eq!((kept.decorators, kept.export), (false, true));
}

#[test]
fn comments_around_an_update() {
    check(&[
        ("a.py", "A = 1  # m\n", Update("A", "A = 2"), "A = 2  # m\n"),
        (
            "a.py",
            "A = 1  # m\n",
            Update("A", "A = 2  # cm"),
            "A = 2  # cm\n",
        ),
        (
            "a.py",
            "# Copyright 2020 A.\ndef f(): ...\n",
            Update("f", "# Does.\ndef f(): ..."),
            "# Copyright 2020 A.\n# Does.\ndef f(): ...\n",
        ),
        (
            "a.py",
            "def f():\n    a()  # x\n    # end\n# next\ndef g(): ...\n",
            Update("f", "def f():\n    b()"),
            "def f():\n    b()\n# next\ndef g(): ...\n",
        ),
        (
            "a.jsonc",
            "{\n  \"a\": 1,\n  \"b\": 2\n}\n",
            Update("a", "\"a\": 3 // why"),
            "{\n  \"a\": 3, // why\n  \"b\": 2\n}\n",
        ),
        (
            "a.js",
            "function f() {} // old\nf();\n",
            Update("f", "function f(x) {}"),
            "function f(x) {} // old\nf();\n",
        ),
        (
            "a.js",
            "let a = 1; let b = 2;\n",
            Update("a", "let a = 3; // why"),
            "let a = 3; // why\nlet b = 2;\n",
        ),
        (
            "a.toml",
            "a = 1 # m\nb = 2\n",
            Update("a", "a = 3"),
            "a = 3 # m\nb = 2\n",
        ),
        (
            "a.yaml",
            "a: 1 # m\nb: 2\n",
            Update("a", "a: 3"),
            "a: 3 # m\nb: 2\n",
        ),
    ]);
}

#[test]
fn punctuation_and_whole_files() {
    check(&[
        (
            "a.json",
            "{\"a\": 1, \"b\": 2}",
            Update("a", "\"a\": 3,"),
            "{\"a\": 3, \"b\": 2}",
        ),
        (
            "a.json",
            "{\"a\": 1e+5, \"b\": 2}",
            Update("a", "\"a\": 3"),
            "{\"a\": 3, \"b\": 2}",
        ),
        (
            "a.css",
            "a {\n  top: 0;\n  left: 0;\n}\n",
            Update("a::top", "top: 1px"),
            "a {\n  top: 1px;\n  left: 0;\n}\n",
        ),
        (
            "a.js",
            "class A {\n  x = 1;\n}\n",
            Update("A::x", "x = 2;"),
            "class A {\n  x = 2;\n}\n",
        ),
        (
            "a.py",
            "def f(): return 1\n",
            Update(":1", "a()\nreturn 2"),
            "def f():\n    a()\n    return 2\n",
        ),
        (
            "a.py",
            "def f(a, b=1):\n    pass\n",
            Update("f::parameters[1]", "(a, b=2)"),
            "def f(a, b=2):\n    pass\n",
        ),
        (
            "a.py",
            "if a:\n    b\nelse:\n    c\n",
            Update(":3", "elif d:\n    e"),
            "if a:\n    b\nelif d:\n    e\n",
        ),
        ("a.py", "a = 1\n", Update("", "b = 2"), "b = 2\n"),
        (
            "a.py",
            "a = 1\nb = 2",
            Update("", "c = 3\nd = 4\n"),
            "c = 3\nd = 4",
        ),
        ("a.py", "a = 1\nb = 2\n", Update("a", ""), "b = 2\n"),
        ("a.txt", "a\n", Update("", "  b\n\n"), "  b\n\n"),
    ]);
}
