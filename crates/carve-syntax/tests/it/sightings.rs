//! Ruling a file out without parsing it must never hide a definition.

use carve_syntax::{Document, Sightings};

use crate::support::{FIXTURES, parse};

fn may_define(document: &Document, name: &str) -> bool {
    let text = document.text();
    let offsets = &mut text.match_indices(name).map(|(at, _)| at);
    let is_wanted = &|found: &str| found == name;
    (document.language()).may_define(text, Sightings { offsets, is_wanted })
}

fn names(document: &Document) -> impl Iterator<Item = &str> {
    document.root().descendants().filter_map(|it| it.name())
}

#[test]
fn every_name_of_every_fixture_passes() {
    for (path, text) in FIXTURES {
        let document = parse(path, text);
        for name in names(&document).filter(|name| text.contains(name)) {
            assert!(may_define(&document, name), "{path}: {name}");
        }
    }
}

#[test]
fn a_definition_passes_however_it_is_written() {
    for (path, text) in [
        ("a.py", "def f():\n    pass\njar = 1"),
        ("a.py", "def f():\n    class A: jar: int\n"),
        ("a.py", "def f():\n\tpass\n# (\nif a:\n        jar = 1\n"),
        ("a.py", "def f(): pass\ndefault = 1; jar = 2\n"),
        ("a.py", "a = '\\'(' \"\"\"\n\"def f():\n\"\"\"; jar = 1\n"),
        ("a.py", "a = f'{b['(']}'\njar = 1\nc = f'{b[')']}'\n"),
        (
            "a.py",
            "class A:\n    def f(self): pass\n\x0c\n    jar = 1\n",
        ),
        (
            "a.py",
            "class A:\n    async def f(self,\nb): pass\n    jar \\\n = 1\n",
        ),
        (
            "a.py",
            "class A:\n    def f(self):\n        pass\n      jar = 1\n",
        ),
        ("a.go", "package a\ntype A struct {\n\t* b.jar `c`\n}\n"),
        ("a.go", "package a\ntype A struct { c int; b.jar[int] }\n"),
        ("a.go", "package a\n/*\n// */ var jar = 1\n"),
        ("a.json", "{\"jar\"\n: 1}"),
        ("a.jsonc", "{\"jar\" /* , */ : 1}"),
    ] {
        let document = parse(path, text);
        assert!(names(&document).any(|it| it == "jar"), "{text}");
        assert!(may_define(&document, "jar"), "{text}");
    }
}

#[test]
fn a_mere_use_is_ruled_out() {
    for (path, text) in [
        ("a.py", "def f():\n\n# note\n    if a:\n        jar = 1\n"),
        ("a.py", "a = f(\n    jar=1,\n)\n"),
        ("a.py", "'''\njar = 1\n'''\n# note: jar = 1\njars = jar\n"),
        (
            "a.go",
            "package a\n// jar\nvar c b.jar\nfunc f() {\n\tb.jar()\n}\n",
        ),
        ("a.json", "{\"a\": \"a jar\", \"b\": [\"jar\" ]}"),
    ] {
        assert!(!may_define(&parse(path, text), "jar"), "{text}");
    }
}
