//! `find_references`. A line that ends in `yes` is a certain site, and one in `maybe` an uncertain.

use serde_json::json;

use crate::support::{Project, column};

#[track_caller]
fn check(id: &str, files: &[(&str, &str)]) {
    let mut expected = Vec::new();
    for (path, text) in files {
        for (line, text) in (1..).zip(text.lines()) {
            let mark = text
                .rsplit(' ')
                .next()
                .filter(|it| ["yes", "maybe"].contains(it));
            expected.extend(mark.map(|mark| format!("{path}:{line} {mark}")));
        }
    }
    let project = Project::new(files);
    let reply = project
        .tools()
        .ok("find_references", json!({"node_id": id}));
    let mut found = Vec::new();
    for user in reply["referenced_by"].as_array().unwrap() {
        for site in user["sites"].as_array().unwrap() {
            let mark = if site["certain"] == true {
                "yes"
            } else {
                "maybe"
            };
            found.push(format!(
                "{}:{} {mark}",
                user["file"].as_str().unwrap(),
                site["line"]
            ));
        }
    }
    expected.sort();
    found.sort();
    assert_eq!(found, expected);
}

#[test]
fn python_follows_imports_and_respects_scopes() {
    let core = "\
def load(): pass
def again():
    return load()  # yes
def shadowed(load):
    return load(), [load for load in ()]
def late():
    print(load)
    load = 1
class Box:
    load = load  # yes
    first = load
    def get(self):
        return load  # yes
";
    let user = "\
import json
import shop.core
import shop as s
from shop import fetch  # yes
from other import load as theirs
shop.core.load()  # yes
s.load()  # yes
fetch()  # yes
Alias = Optional['fetch']  # maybe
json.load(theirs)
def f(thing):
    thing.load()  # maybe
    patch('shop.core.load')  # maybe
    return getattr(s, 'load'), 'load'
";
    let package = "from .core import load  # yes\nfrom .core import load as fetch  # yes\n__all__ = ['load']  # yes\n";
    check(
        "src/shop/core.py::load",
        &[
            ("src/shop/core.py", core),
            ("src/shop/__init__.py", package),
            (
                "src/shop/deep/near.py",
                "from .. import core\ncore.load()  # yes\n",
            ),
            ("tests/user.py", user),
            ("star.py", "from shop import *\nload()  # yes\nfetch()\n"),
            (
                "over.py",
                "from shop import load  # yes\ndef load(): pass\nload()\n",
            ),
            ("other.py", "def load(): pass\nload()\n"),
            ("setup.toml", "main = \"shop.core:load\"  # maybe\n"),
        ],
    );
}

#[test]
fn python_finds_a_method_through_its_receiver() {
    let code = "\
from pathlib import Path
from typing import Optional
class Base:
    def run(self): pass
    def twice(self):
        self.run()  # yes
        return self
class Plain(Base):
    def go(self):
        super().run()  # yes
class Own(Base):
    def run(self): pass
class Other:
    def run(self):
        self.run()
class Holder:
    def __init__(self, all: list[Plain]):
        self.one = Plain()
        for each in all:
            each.run()  # yes
    def go(self, a: Optional['Base'], b: Other, c, d: str):
        self.one.twice().run()  # yes
        a.run()  # yes
        b.run()
        c.run()  # maybe
        d.run()
        Own().run()  # maybe
        if isinstance(c, Other):
            c.run()
        either: Base | Path = c
        either.run()  # maybe
        x = Other()
        x = Plain()
        x.run()  # yes
";
    check("a.py::Base::run", &[("a.py", code)]);
}

#[test]
fn scripts_follow_modules_of_both_kinds() {
    let user = "\
import { load, fetch as get } from '@/lib'; // yes
import * as lib from './lib/index.js';
import main from './lib/core'; // yes
import { load as theirs } from 'elsewhere';
get(); // yes
lib.load(theirs); // yes
main(); // yes
const all = { load }; // yes
function f(load: number) { return load + all.load; }
type T = typeof load; // yes
";
    let config =
        "{\n  // Aliases.\n  \"compilerOptions\": { \"paths\": { \"@/*\": [\"./src/*\"] } },\n}\n";
    check(
        "src/lib/core.ts::load",
        &[
            ("tsconfig.json", config),
            (
                "src/lib/core.ts",
                "export function load() {}\nexport default load; // yes\n",
            ),
            (
                "src/lib/index.ts",
                "export * from './core';\nexport { load as fetch } from './core'; // yes\n",
            ),
            ("src/user.ts", user),
            ("src/own.tsx", "export const load = () => <a>{load}</a>;\n"),
        ],
    );
    check(
        "a.js::load",
        &[
            (
                "a.js",
                "function load() {}\nmodule.exports = { load }; // yes\n",
            ),
            (
                "b.js",
                "const { load: get } = require('./a'); // yes\nget(); // yes\n",
            ),
            (
                "c.js",
                "const a = require('./a.js');\na.load(); // yes\nrequire('fs').load();\n",
            ),
            ("page.html", "<script>\nload(); // maybe\n</script>\n"),
        ],
    );
}

#[test]
fn typescript_finds_a_member_through_types() {
    let code = "\
export class Base {
  run() {}
  static make(): Base { return new Sub(); }
}
class Sub extends Base {
  constructor(private other: Other, private all: Base[]) { super(); }
  go(x: any, y?: Base) {
    this.run(); // yes
    this.other.run();
    for (const each of this.all) each.run(); // yes
    Base.make().run(); // yes
    y?.run(); // yes
    x.run(); // maybe
  }
}
class Other { run() {} }
";
    check("a.ts::Base::run", &[("a.ts", code)]);
}

#[test]
fn rust_follows_modules_and_impls() {
    let user = "\
use crate::{jar::{self, Jar}, Lid};
fn f(jars: &[Jar], lid: Lid, maybe_one: Option<Jar>) {
    jar::Jar::new().open(); // yes
    lid.open();
    for each in jars { println!(\"{:?}\", each.open()); } // yes
    if let Some(one) = maybe_one { one.open(); } // yes
    jars.iter().for_each(|it| it.open()); // maybe
    call_on!(lid, open); // maybe
    let open = std::fs::File::open(\"a\");
}
";
    check(
        "src/jar.rs::Jar::open",
        &[
            ("Cargo.toml", "[package]\nname = \"my-shop\"\n"),
            (
                "src/lib.rs",
                "pub mod jar;\nmod user;\nstruct Lid;\nimpl Lid { fn open(&self) {} }\n",
            ),
            (
                "src/jar.rs",
                "pub struct Jar;\nimpl Jar {\n    pub fn new() -> Self { Jar }\n    pub fn open(&self) {}\n}\n",
            ),
            ("src/user.rs", user),
            (
                "tests/a.rs",
                "use my_shop::jar::*;\nfn t() { Jar::open(&Jar) } // yes\n",
            ),
        ],
    );
}

#[test]
fn go_and_java_follow_packages() {
    let main = "package main\n\nimport j \"example.com/shop/jar\"\n\nfunc Open() {}\n\nfunc main() {\n\tj.Open() // yes\n\tOpen()\n}\n";
    check(
        "jar/a.go::Open",
        &[
            ("go.mod", "module example.com/shop\n"),
            ("jar/a.go", "package jar\n\nfunc Open() {}\n"),
            (
                "jar/b.go",
                "package jar\n\nfunc f(x unknown) {\n\tOpen() // yes\n\tx.Open()\n\tOpen := 1\n\t_ = Open\n}\n",
            ),
            ("main.go", main),
        ],
    );
    let user = "\
package app;
import shop.Jar;
class Big extends Jar {
    void f(Jar jar, java.io.File file) {
        open(); // yes
        jar.open(); // yes
        file.open();
        Runnable r = jar::open; // yes
        int open = 1;
    }
}
";
    check(
        "shop/Jar.java::Jar::open",
        &[
            (
                "shop/Jar.java",
                "package shop;\npublic class Jar {\n    public void open() {}\n}\n",
            ),
            ("app/Big.java", user),
        ],
    );
}

#[test]
fn other_languages_and_broken_files_match_by_name() {
    check(
        "a.sh::greet",
        &[("a.sh", "greet() { :; }\n# greet\ngreet # maybe\n")],
    );
    check(
        "a.js::load",
        &[
            ("a.js", "export function load() {}\n"),
            ("b.js", "load(); // maybe\nfunction ( {\n"),
        ],
    );
}

#[test]
fn a_file_is_referenced_by_its_importers() {
    check(
        "shop/core.py",
        &[
            ("shop/core.py", "X = 1\n"),
            (
                "a.py",
                "import shop.core  # yes\nfrom shop import core  # yes\ncore.X  # yes\n",
            ),
            ("b.py", "core = 1\n"),
        ],
    );
}

#[test]
fn a_node_uses_only_what_its_names_resolve_to() {
    let code = "from b import helper\nsize = 1\ndef f(size):\n    return helper(size).close()\n";
    let other = "def helper(x) -> 'Jar': pass\nclass Jar:\n    def close(self): pass\n";
    let project = Project::new(&[("a.py", code), ("b.py", other), ("c.py", other)]);
    let reply = project
        .tools()
        .ok("find_references", json!({"node_id": "f"}));
    assert_eq!(
        column(&reply["references"], "node_id"),
        ["b.py::helper", "b.py::Jar::close"]
    );
}

#[test]
fn a_lasting_server_sees_a_changed_import() {
    let project = Project::new(&[("a.py", "def f(): pass\n"), ("b.py", "from a import f\n")]);
    let tools = project.tools();
    let users = || {
        column(
            &tools.ok("find_references", json!({"node_id": "f"}))["referenced_by"],
            "file",
        )
    };
    assert_eq!(users(), ["b.py"]);
    project.write("b.py", "from z import f\n");
    assert_eq!(users(), [""; 0]);
}

#[test]
fn circles_and_depth_end_no_call() {
    let deep = format!(
        "from a import A\nx = {}A{}\n",
        "(".repeat(15_000),
        ")".repeat(15_000)
    );
    let chain = format!("import {{ A }} from './a';\nA{};\n", ".a()".repeat(3_000));
    let project = Project::new(&[
        (
            "a.py",
            "from b import *\nclass A(B):\n    def f(self): return self.f().g\n",
        ),
        ("b.py", "from a import *\nclass B(A): pass\nx = x.f()\n"),
        ("deep.py", &deep),
        ("a.js", "export * from './b';\nexport class A {}\n"),
        ("b.js", &chain),
        ("deep.js", &format!("A; {}", "[".repeat(30_000))),
    ]);
    let tools = project.tools();
    for (id, user) in [
        ("a.py::A", "b.py"),
        ("a.py::A::f", "a.py"),
        ("a.js::A", "b.js"),
    ] {
        let reply = tools.ok("find_references", json!({"node_id": id}));
        assert_eq!(reply["referenced_by"][0]["file"], user, "{reply}");
    }
}

#[test]
fn delete_warns_of_the_uses_that_remain() {
    let project = Project::new(&[
        ("a.py", "def f():\n    f()\n\n\ndef g():\n    f()\n"),
        ("b.py", "from a import f\n"),
    ]);
    let tools = project.tools();
    let reply = tools.ok("delete", json!({"node_id": "f", "dry_run": true}));
    assert_eq!(
        reply["warnings"],
        json!(["Still used by: a.py::g line 6; b.py line 1"])
    );
    let all = ["f", "g", "b.py"].map(|id| json!({"tool": "delete", "kwargs": {"node_id": id}}));
    let reply = tools.ok("batch", json!({"operations": all}));
    assert_eq!(column(&reply["results"], "warnings"), ["null"; 3]);
}
