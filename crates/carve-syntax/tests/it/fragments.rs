//! Updates with `old_text`.

use carve_syntax::EditError;

use crate::support::Op::*;
use crate::support::{apply, check, check_refused, parse};

const METHOD: &str =
    "class A:\n    @cached\n    def f(self):\n        if x:\n            a()\n        b()\n";

fn with(old: &str, new: &str) -> &'static str {
    METHOD.replace(old, new).leak()
}

#[test]
fn the_quote_may_have_any_indentation() {
    let changed = with(
        "if x:\n            a()",
        "if y:\n            a()\n            c()",
    );
    check(&[
        (
            "a.py",
            METHOD,
            Replace("A::f", "if x:\n    a()", "if y:\n    a()\n    c()"),
            changed,
        ),
        (
            "a.py",
            METHOD,
            Replace(
                "A::f",
                "if x:\n            a()",
                "if y:\n            a()\n            c()",
            ),
            changed,
        ),
        (
            "a.py",
            METHOD,
            Replace(
                "A::f",
                "        if x:\n            a()\n",
                "        if y:\n            a()\n            c()\n",
            ),
            changed,
        ),
        (
            "a.py",
            METHOD,
            Replace(
                "A::f",
                "    if x:\n        a()",
                "    if y:\n        a()\n        c()",
            ),
            changed,
        ),
        (
            "a.py",
            METHOD,
            Replace(
                "A::f",
                "        if x:\n            a()",
                "if y:\n    a()\n    c()",
            ),
            changed,
        ),
        (
            "a.py",
            METHOD,
            Replace("A::f", "if x:\n            a()", "if y:\n    a()\n    c()"),
            changed,
        ),
        (
            "a.py",
            METHOD,
            Replace("A::f", "\tif x:\n\t\ta()", "\tif y:\n\t\ta()\n\t\tc()"),
            changed,
        ),
        (
            "a.py",
            METHOD,
            Replace("A::f", "    a()\nb()", "    c()\nd()"),
            with("a()\n        b()", "c()\n        d()"),
        ),
    ]);
}

#[test]
fn one_line_becomes_several_or_none() {
    let two = with("b()", "b()\n        c()");
    check(&[
        ("a.py", METHOD, Replace("A::f", "b()", "b()\nc()"), two),
        (
            "a.py",
            METHOD,
            Replace("A::f", "b()", "b()\n        c()"),
            two,
        ),
        (
            "a.py",
            METHOD,
            Replace("A::f", "b()", "    b()\n    c()"),
            two,
        ),
        (
            "a.py",
            METHOD,
            Replace("A::f", "b()", "b()\n\n    def g(self): ..."),
            with("b()", "b()\n\n    def g(self): ..."),
        ),
        (
            "a.py",
            METHOD,
            Replace("A::f", "        b()", "            b()"),
            with("b()", "    b()"),
        ),
        (
            "a.py",
            METHOD,
            Replace("A::f", "@cached", ""),
            with("    @cached\n", ""),
        ),
        (
            "a.py",
            METHOD,
            Replace("A::f", "@cached\n", ""),
            with("    @cached\n", ""),
        ),
        (
            "a.py",
            METHOD,
            Replace("A::f", "@cached\ndef f(self):", "def f(self):"),
            with("    @cached\n", ""),
        ),
        (
            "a.py",
            METHOD,
            Replace("A::f", "self", "self, x"),
            with("self", "self, x"),
        ),
        (
            "a.py",
            METHOD,
            Replace("A::f", "(self)", "(\n    self,\n)"),
            with("(self)", "(\n        self,\n    )"),
        ),
        (
            "a.js",
            "export const a = 1;\n",
            Replace("a", "export ", ""),
            "const a = 1;\n",
        ),
        (
            "a.py",
            "# Old.\ndef f(): ...\n",
            Replace("f", "Old", "New"),
            "# New.\ndef f(): ...\n",
        ),
        (
            "a.py",
            "def f():\n    return '''\n    a\n    b\n    '''\n",
            Replace("f", "a\nb", "c\nd"),
            "def f():\n    return '''\n    c\n    d\n    '''\n",
        ),
        (
            "a.py",
            "def f():\n    return '''\n    a\n'''\n",
            Replace("f", "    a", "    a\nb"),
            "def f():\n    return '''\n    a\nb\n'''\n",
        ),
    ]);
}

#[test]
fn any_text_file_takes_one() {
    check(&[
        (
            "Makefile",
            "all:\n\tcc a.c\n",
            Replace("", "cc a.c", "cc a.c\nstrip a"),
            "all:\n\tcc a.c\n\tstrip a\n",
        ),
        (
            "Makefile",
            "all:\n",
            Replace("", "all:", "all:\n\tcc"),
            "all:\n\tcc\n",
        ),
        (
            "a.go",
            "func f() {\n\tif a {\n\t\tb()\n\t}\n}\n",
            Replace("", "if a {\n    b()\n}", "if c {\n    d()\n}"),
            "func f() {\n\tif c {\n\t\td()\n\t}\n}\n",
        ),
        (
            "a.rs",
            "fn f() {\n    a();\n}\n",
            Replace("", "a();", "a();\n    b();"),
            "fn f() {\n    a();\n    b();\n}\n",
        ),
        ("a.txt", "é a\nb", Replace("", "b", ""), "é a"),
    ]);
}

#[test]
fn it_must_match_once() {
    check_refused(
        |error| matches!(error, EditError::OldTextMissing(_)),
        &[("a.py", METHOD, Replace("A::f", "class", "x"))],
    );
    check_refused(
        |error| *error == EditError::OldTextRepeated { lines: vec![5, 6] },
        &[("a.py", METHOD, Replace("A::f", "()", "(1)"))],
    );
    check_refused(
        |error| matches!(error, EditError::OldTextRepeated { .. }),
        &[("a.txt", "aaa", Replace("", "aa", "b"))],
    );
}

#[test]
fn the_reply_names_the_node_as_it_is_now() {
    let edited = apply(&parse("a.py", METHOD), &[Replace("A::f", "def f", "def g")]).unwrap();
    assert_eq!(edited.outcomes[0].id.as_deref(), Some("a.py::A::g"));
}
