//! Several edits to one state of a file.

use carve_syntax::EditError;

use crate::support::Op::*;
use crate::support::{apply, check_batches, parse};

const OBJECT: &str = "{\n  \"a\": 1,\n  \"b\": 2,\n  \"c\": 3\n}\n";
const CLASS: &str = "class A:\n    def f(self):\n        a()\n\n    def g(self):\n        b()\n";

#[test]
fn neighbours_are_edited_together() {
    check_batches(&[
        (
            "a.json",
            OBJECT,
            &[Delete("b"), Delete("c")],
            "{\n  \"a\": 1\n}\n",
        ),
        (
            "a.json",
            OBJECT,
            &[Delete("c"), Delete("a"), Delete("b")],
            "{}\n",
        ),
        (
            "a.json",
            OBJECT,
            &[Delete("c"), End("", "\"d\": 4"), Update("b", "\"b\": 5")],
            "{\n  \"a\": 1,\n  \"b\": 5,\n  \"d\": 4\n}\n",
        ),
        (
            "a.json",
            OBJECT,
            &[
                Update("c", "\"c\": 9"),
                After("c", "\"d\": 4"),
                Before("c", "\"e\": 5"),
            ],
            "{\n  \"a\": 1,\n  \"b\": 2,\n  \"e\": 5,\n  \"c\": 9,\n  \"d\": 4\n}\n",
        ),
        (
            "a.py",
            CLASS,
            &[Delete("A::f"), Delete("A::g")],
            "class A:\n    pass\n",
        ),
        (
            "a.py",
            CLASS,
            &[Delete(":3"), End("A::f", "c()")],
            "class A:\n    def f(self):\n        c()\n\n    def g(self):\n        b()\n",
        ),
        (
            "a.py",
            CLASS,
            &[
                End("", "B = 1"),
                End("A", "def h(self): ..."),
                End("A::g", "c()"),
            ],
            "class A:\n    def f(self):\n        a()\n\n    def g(self):\n        b()\n        c()\n\n    def h(self): ...\n\n\nB = 1\n",
        ),
        (
            "a.py",
            CLASS,
            &[Replace("A", "a()", "x()"), Replace("A", "b()", "y()")],
            "class A:\n    def f(self):\n        x()\n\n    def g(self):\n        y()\n",
        ),
        (
            "a.yaml",
            "a: 1\nb: 2\n",
            &[Update("a", "b: 1"), Update("b", "a: 2")],
            "b: 1\na: 2\n",
        ),
        (
            "a.js",
            "let a = 1, b = 2;\nf();\n",
            &[Delete("a"), Delete("b")],
            "f();\n",
        ),
    ]);
}

#[test]
fn inserts_at_one_spot_keep_their_order() {
    let three = "A = 0\nx = 1\ny = 2\nz = 3\nB = 4\n";
    check_batches(&[
        (
            "a.py",
            "A = 0\nB = 4\n",
            &[
                After("A", "x = 1"),
                After("A", "y = 2"),
                After("A", "z = 3"),
            ],
            three,
        ),
        (
            "a.py",
            "A = 0\nB = 4\n",
            &[
                Before("B", "x = 1"),
                After("A", "y = 2"),
                Before("B", "z = 3"),
            ],
            three,
        ),
        (
            "a.py",
            "B = 4\n",
            &[
                Start("", "import a"),
                Start("", "def f(): ..."),
                Start("", "def g(): ..."),
            ],
            "import a\n\n\ndef f(): ...\n\n\ndef g(): ...\nB = 4\n",
        ),
        (
            "a.py",
            "def f(): ...\n",
            &[End("", "a = 1"), End("", "b = 2"), End("", "def g(): ...")],
            "def f(): ...\n\n\na = 1\nb = 2\n\n\ndef g(): ...\n",
        ),
        (
            "a.json",
            "{}\n",
            &[
                End("", "\"a\": 1"),
                End("", "\"b\": 2"),
                End("", "\"c\": 3"),
            ],
            OBJECT,
        ),
        (
            "a.json",
            "[1, 2]\n",
            &[End("", "3"), End("", "4"), Start("", "0")],
            "[0, 1, 2, 3, 4]\n",
        ),
        ("a.txt", "a\n", &[End("", "b"), End("", "c")], "a\nb\nc\n"),
    ]);
}

#[test]
fn each_outcome_is_an_id_of_the_result() {
    let edited = apply(
        &parse("a.py", CLASS),
        &[
            End("A", "x = 1"),
            Update("A::f", "def e(self): ..."),
            Delete("A::g"),
            End("A", "def h(self): ..."),
        ],
    )
    .unwrap();
    let ids: Vec<_> = edited.outcomes.iter().map(|it| it.id.as_deref()).collect();
    assert_eq!(
        ids,
        [
            Some("a.py::A::x"),
            Some("a.py::A::e"),
            None,
            Some("a.py::A::h")
        ]
    );
}

#[test]
fn overlaps_are_refused() {
    for ops in [
        [Update("A", "class A: ..."), Delete("A::f")],
        [Delete("A::f"), End("A::f", "c()")],
        [Delete("A::f"), Delete("A::f")],
        [Update("", "a = 1"), End("", "b = 2")],
    ] {
        assert_eq!(
            apply(&parse("a.py", CLASS), &ops).err(),
            Some(EditError::Overlap { other: 0 }),
            "{ops:?}"
        );
    }
}
