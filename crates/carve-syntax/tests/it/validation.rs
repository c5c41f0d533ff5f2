//! New syntax errors are refused. Old ones block nothing and hide nothing.

use carve_syntax::EditError;

use crate::support::Op::*;
use crate::support::{FIXTURES, apply, check, check_refused, parse};

fn is_syntax(error: &EditError) -> bool {
    matches!(error, EditError::Syntax(errors) if !errors.is_empty())
}

#[test]
fn what_the_grammars_let_through_is_refused() {
    let files = [
        (
            "a.py",
            &[
                "x =",
                "  x = 1\ny = 2\n z = 3",
                "def f(a=1, b): ...",
                "def f(a, a): ...",
                "f(a=1, a=2)",
                "return 1",
                "break",
                "def f():\n    await x",
                "print 'a'",
                "try:\n    a",
                "def f():",
                "if a:\n\tb\n        c",
            ][..],
        ),
        (
            "a.js",
            &[
                "const a;",
                "try {}",
                "f(,)",
                "let a; let a;",
                "break;",
                "<a></b>",
            ],
        ),
        (
            "a.json",
            &["{\"a\": 1,}", "{} {}", "// a\n{}", "[1.]", "{a: 1}"],
        ),
        ("a.jsonc", &["{\"a\": 1 \"b\": 2}", "{'a': 1}"]),
        (
            "a.toml",
            &["a = 1\na = 2", "[a]\n[a]", "a = 2020-02-31", "a ="],
        ),
        (
            "a.yaml",
            &["a: 1\na: 2", "a: *b", "a: 1\n b: 2", "a: \"b", "a:\n\t- b"],
        ),
        (
            "a.css",
            &[
                "a { top: 0",
                "a { top 0; }",
                "a { top: 0\n left: 0; }",
                "a {} }",
                "/* a",
                "a { b: \"c; }",
                "a { b: url(c; }",
                "a",
            ],
        ),
        (
            "a.sh",
            &[
                "fi",
                "f() {\n}",
                "if a; then\nfi",
                "cat <<E\na",
                "cat <<E\na\n  E",
                "echo \"a",
                "for a in b; do c",
            ],
        ),
        (
            "a.html",
            &[
                "<div>",
                "</div>",
                "<div><b></div>",
                "<script>f(</script>",
                "<style>a {</style>",
                "<script type=\"application/json\">{a}</script>",
            ],
        ),
        (
            "a.j2",
            &[
                "{% if a %}",
                "{% endfor %}",
                "{{ a",
                "{% block a %}{% if b %}{% endblock %}{% endif %}",
            ],
        ),
        ("a.md", &["```\na"]),
    ];
    let cases = files.iter().flat_map(|&(path, texts)| {
        texts.iter().map(move |text| {
            (
                path,
                if path == "a.json" { "{}" } else { "" },
                Update("", text),
            )
        })
    });
    check_refused(is_syntax, &Vec::from_iter(cases));
}

#[test]
fn what_the_grammars_do_not_know_is_accepted() {
    let files = [
        (
            "a.py",
            "def f[T=int](): ...\nasync def g():\n    return [x async for x in y if await x]\n",
        ),
        ("a.js", "with (a) {}\nreturn;\n"),
        (
            "a.js",
            "import a from 'a' with { type: 'json' };\nawait a;\n",
        ),
        ("a.json", "[1e+5]\n"),
        ("a.toml", "a = {\n  b = 1, # c\n}\n"),
        ("a.yaml", "a: [\n  b,\n]\nc: !Ref d\n1: x\n\"1\": y\n"),
        (
            "a.css",
            "@container (width > 4px) { a { --x: {b}; &:hover { top: 0 } } }\n@media (400px <= width) { a { *zoom: 1 } }\n",
        ),
        (
            "a.html",
            "<ul><li>a > b & c < d<li><br>e</ul><img src=\"a\">\n",
        ),
        (
            "a.html",
            "{% load a %}{% url 'b' c=d %}{% custom %}x{% endcustom %}<div>\n",
        ),
    ];
    for (path, text) in files.iter().chain(FIXTURES) {
        assert_eq!(parse(path, text).syntax_errors(), [], "{path}: {text}");
    }
}

#[test]
fn such_files_still_have_their_nodes() {
    check(&[
        (
            "a.css",
            "@media (400px <= width) {\n  a { top: 0; }\n}\nb { top: 0; }\n",
            Update("@media (400px <= width)::a::top", "top: 1px;"),
            "@media (400px <= width) {\n  a { top: 1px; }\n}\nb { top: 0; }\n",
        ),
        (
            "a.toml",
            "a = {\n  b = 1,\n}\nc = 2\n",
            End("a", "d = 3"),
            "a = {\n  b = 1,\n  d = 3,\n}\nc = 2\n",
        ),
        (
            "a.yaml",
            "a: [\n  b,\n]\nc: 1\n",
            End("a", "d"),
            "a: [\n  b,\n  d,\n]\nc: 1\n",
        ),
        (
            "a.html",
            "<p>a < b</p>\n<p id=\"c\">d</p>\n",
            Update("p#c", "<p>e</p>"),
            "<p>a < b</p>\n<p>e</p>\n",
        ),
    ]);
}

const BROKEN_PYTHON: &str = "def a():\n    return 1 +* 2\n\n\nclass B:\n    def c(self):\n        return )\n\n    def d(self):\n        return 1\n";
const BROKEN_JSON: &str = "{\n  \"a\": 01,\n  \"b\": [1],\n  \"c\": 02\n}\n";
const BROKEN_SCRIPT: &str = "function a() { const x; ) }\nfunction b() {}\n";

#[test]
fn old_errors_block_nothing() {
    let with = |text: &str, old, new| &*text.replace::<&str>(old, new).leak();
    check(&[
        (
            "a.py",
            BROKEN_PYTHON,
            Update("B::d", "def d(self):\n    a()\n    return 2"),
            with(BROKEN_PYTHON, "return 1\n", "a()\n        return 2\n"),
        ),
        (
            "a.py",
            BROKEN_PYTHON,
            Start("", "import os"),
            format!("import os\n\n\n{BROKEN_PYTHON}").leak(),
        ),
        (
            "a.py",
            BROKEN_PYTHON,
            Replace("a", "+*", "+"),
            with(BROKEN_PYTHON, "+*", "+"),
        ),
        (
            "a.py",
            BROKEN_PYTHON,
            Replace("a", "a()", "a(x)"),
            with(BROKEN_PYTHON, "a()", "a(x)"),
        ),
        (
            "a.json",
            BROKEN_JSON,
            Update("b", "\"b\": [2]"),
            with(BROKEN_JSON, "[1]", "[2]"),
        ),
        (
            "a.json",
            BROKEN_JSON,
            Replace("", "01", "1"),
            with(BROKEN_JSON, "01", "1"),
        ),
        (
            "a.js",
            BROKEN_SCRIPT,
            Update("b", "function b(y) {}"),
            with(BROKEN_SCRIPT, "b()", "b(y)"),
        ),
        (
            "a.yaml",
            "a: &x 1\nb: 1\nb: 2\nc: 3\n",
            Update("c", "c: *x"),
            "a: &x 1\nb: 1\nb: 2\nc: *x\n",
        ),
        (
            "a.j2",
            "{% if a %}\n{% block b %}x{% endblock %}\n",
            Update("b", "{% block b %}y{% endblock %}"),
            "{% if a %}\n{% block b %}y{% endblock %}\n",
        ),
    ]);
}

#[test]
fn old_errors_hide_nothing() {
    check_refused(
        is_syntax,
        &[
            (
                "a.py",
                BROKEN_PYTHON,
                Update("B::d", "def d(self):\n    return 1 +* 2"),
            ),
            ("a.py", BROKEN_PYTHON, End("", "def e(:\n    pass")),
            (
                "a.py",
                BROKEN_PYTHON,
                Replace("B::d", "return 1", "return ("),
            ),
            (
                "a.py",
                BROKEN_PYTHON,
                Update("a", "def a():\n    return 1 +* 2\n    x = = 1"),
            ),
            ("a.json", BROKEN_JSON, Update("b", "\"b\": [1,]")),
            ("a.json", BROKEN_JSON, Replace("b", "1", "1,")),
            (
                "a.js",
                BROKEN_SCRIPT,
                Update("b", "function b() { const y; }"),
            ),
            (
                "a.js",
                BROKEN_SCRIPT,
                Update("b", "function b() { let y; let y; }"),
            ),
            ("a.yaml", "a: 1\na: 2\nb: 3\n", End("", "b: 4")),
            ("a.toml", "a = 1\na = 2\nb = 3\n", End("", "b = 4")),
            (
                "a.sh",
                "fi\nf() {\n  a\n}\n",
                Update("f", "f() {\n  if a; then\n}"),
            ),
        ],
    );
}

#[test]
fn an_error_has_its_place_and_text() {
    let refusal = apply(
        &parse("a.py", "A = 1\n\n\ndef f():\n    pass\n"),
        &[Update("f", "def f():\n    return 1 +* 2")],
    );
    let Err(EditError::Syntax(errors)) = refusal else {
        panic!("{refusal:?}")
    };
    assert_eq!(
        (
            errors[0].start.row,
            errors[0].start.column,
            &*errors[0].text
        ),
        (4, 14, "    return 1 +* 2")
    );
}

#[test]
fn a_key_needs_its_key() {
    check_refused(
        |error| *error == EditError::NotAMember,
        &[("a.yaml", "a:\n  b: 1\n", Update("a::b", "2"))],
    );
}

#[test]
fn an_open_bracket_is_reported_in_the_snippet() {
    let document = parse("a.py", "def f():\n    pass\n\n\ndef g():\n    pass\n");
    let refusal = apply(&document, &[Update("f", "def f():\n    return (1")]);
    let Err(EditError::Syntax(errors)) = refusal else {
        panic!("{refusal:?}")
    };
    assert_eq!(
        (errors[0].start.row, &*errors[0].text),
        (1, "    return (1")
    );
}
