//! `rename`. In a fixture, `OLD` marks each place that must change, and is `old` beforehand.
//! Needs Python, Node, `tsc`, Go and a JDK, which run or compile each result.

use serde_json::{Value, json};

use crate::support::{Project, Run};

fn project(files: &[(&str, &str)], name: &str) -> Project {
    let project = Project::new(&[]);
    for (path, text) in files {
        project.write(&path.replace("OLD", name), text.replace("OLD", name));
    }
    project
}

/// Renames `id` from `old` to `new`, runs a command on the result, and undoes it.
#[track_caller]
fn check(id: &str, [old, new]: [&str; 2], files: &[(&str, &str)], command: &[&str]) -> Value {
    let project = project(files, old);
    let (tools, before) = (project.tools(), project.contents());
    let reply = tools.ok(
        "rename",
        json!({"node_id": id.replace("OLD", old), "new_name": new}),
    );
    assert_eq!(reply["node_id"], id.replace("OLD", new), "{reply}");
    for (path, text) in files {
        assert_eq!(
            project.read(&path.replace("OLD", new)),
            text.replace("OLD", new)
        );
    }
    let mut program = project.program(command[0]);
    Run::of(
        program
            .args(&command[1..])
            .env("PYTHONDONTWRITEBYTECODE", "1"),
        b"",
    )
    .ok();
    tools.ok("undo", json!({}));
    assert!(project.contents() == before);
    reply
}

#[test]
fn python_renames_imports_lists_and_reflection_but_not_aliases() {
    let main = "\
import pkg\r
from pkg import OLD as get, OLD\r
from pkg.core import *\r
def f(load):\r
    return load\r
assert get is OLD is pkg.OLD is getattr(pkg, 'OLD')  # load\r
print('load')\r
";
    let files = [
        (
            "pkg/core.py",
            "def OLD():\n    global OLD\n    return f'{OLD}'\n",
        ),
        (
            "pkg/__init__.py",
            "from .core import OLD as OLD\n__all__ = ['OLD']\n",
        ),
        ("main.py", main),
    ];
    let reply = check(
        "pkg/core.py::OLD",
        ["load", "read"],
        &files,
        &["python3", "main.py"],
    );
    assert_eq!(
        reply["warnings"],
        json!(["Not renamed, in a string or an example: main.py:7"])
    );
}

#[test]
fn a_method_is_renamed_with_its_whole_family() {
    let code = "\
class Base:
    def OLD(self): return 1
class Sub(Base):
    def OLD(self): return super().OLD() + 1
class Mixin:
    def OLD(self): return 3
class Other:
    def run(self): return 4
";
    let joined = "from a import *\nclass Both(Mixin, Base): pass\n";
    let main = "from b import *\nassert Both().OLD() + Sub().OLD() + Other().run() == 9\n";
    let files = [("a.py", code), ("b.py", joined), ("main.py", main)];
    check(
        "a.py::Sub::OLD",
        ["run", "go"],
        &files,
        &["python3", "main.py"],
    );
}

#[test]
fn a_field_is_renamed_in_keyword_arguments() {
    let code = "from dataclasses import dataclass\n@dataclass\nclass P:\n    OLD: int\ndef f(x): pass\nf(x=P(OLD=1).OLD)\n";
    check(
        "a.py::P::OLD",
        ["x", "y"],
        &[("a.py", code)],
        &["python3", "a.py"],
    );
}

#[test]
fn scripts_are_renamed_through_modules_and_interfaces() {
    let files = [
        ("a.js", "function OLD() {}\nmodule.exports = { OLD };\n"),
        (
            "b.js",
            "const { OLD } = require('./a');\nexports.OLD = OLD;\nOLD();\nrequire('./a').OLD();\n",
        ),
    ];
    check("a.js::OLD", ["load", "read"], &files, &["node", "b.js"]);
    let code = "\
export interface Sized { OLD: number }
export class Jar implements Sized {
  constructor(public OLD: number) { OLD += 1; }
}
export const one: Sized = { OLD: new Jar(1)['OLD'] };
";
    let files = [
        ("a.ts", code),
        ("b.ts", "import { one } from './a';\none.OLD;\n"),
    ];
    check(
        "a.ts::Sized::OLD",
        ["size", "volume"],
        &files,
        &["tsc", "--noEmit", "--lib", "es5", "b.ts"],
    );
}

#[test]
fn shorthand_is_spelled_out() {
    let script = "export const size = 1;\nexport class Jar { lid = 0 }\nconst { lid } = new Jar();\nconsole.log({ size }, lid);\n";
    let rust = "struct Jar { lid: u8 }\nfn f(lid: u8) { let Jar { ref lid } = Jar { lid }; }\n";
    let project = Project::new(&[("a.js", script), ("main.rs", rust)]);
    let tools = project.tools();
    for (id, name) in [
        ("size", "volume"),
        ("a.js::Jar::lid", "cap"),
        ("main.rs::Jar::lid", "cap"),
    ] {
        tools.ok("rename", json!({"node_id": id, "new_name": name}));
    }
    assert!(
        project
            .read("a.js")
            .ends_with("const { cap: lid } = new Jar();\nconsole.log({ size: volume }, lid);\n")
    );
    assert!(
        project
            .read("main.rs")
            .ends_with("let Jar { cap: ref lid } = Jar { cap: lid }; }\n")
    );
}

#[test]
fn compiled_languages_still_compile() {
    let main = "\
mod jar;
use jar::{Jar, Open};
fn run(it: &impl Open) -> u8 { it.OLD() }
fn main() { let open = Jar; assert_eq!(open.OLD(), run(&open) + Jar::OLD(&Jar)); }
";
    let jar = "pub struct Jar;\npub trait Open {\n    fn OLD(&self) -> u8;\n}\nimpl Open for Jar {\n    fn OLD(&self) -> u8 { 0 }\n}\n";
    let rustc = [
        "rustc",
        "--edition=2021",
        "--emit=metadata",
        "--out-dir=..",
        "main.rs",
    ];
    check(
        "jar.rs::Open::OLD",
        ["open", "undo"],
        &[("main.rs", main), ("jar.rs", jar)],
        &rustc,
    );

    let files = [
        ("go.mod", "module shop\n\ngo 1.18\n"),
        (
            "jar/jar.go",
            "package jar\n\ntype OLD struct{ Size int }\n\nfunc (j *OLD) Open() {}\n",
        ),
        (
            "main.go",
            "package main\n\nimport \"shop/jar\"\n\ntype big struct{ jar.OLD }\n\nfunc main() {\n\tb := big{OLD: jar.OLD{}}\n\tb.OLD.Open()\n}\n",
        ),
    ];
    check(
        "jar/jar.go::OLD",
        ["Jar", "Pot"],
        &files,
        &["go", "build", "-o", "../out", "."],
    );

    let files = [
        (
            "shop/OLD.java",
            "package shop;\npublic class OLD {\n    public OLD() {}\n}\n",
        ),
        (
            "Main.java",
            "import shop.OLD;\nclass Main {\n    OLD jar = new shop.OLD();\n}\n",
        ),
    ];
    check(
        "shop/OLD.java::OLD",
        ["Jar", "Pot"],
        &files,
        &["javac", "-d", "..", "Main.java"],
    );
}

#[test]
fn uncertain_sites_wait_for_an_answer() {
    let code = "class A:\n    def run(self): pass\ndef f(x):\n    x.run()\nA().run()\n";
    let project = Project::new(&[("a.py", code)]);
    let tools = project.tools();
    let call =
        |possible: Value| json!({"node_id": "A::run", "new_name": "go", "possible": possible});
    let failure = tools.refused("rename", call(Value::Null), "invalid_request");
    assert_eq!(failure["candidates"], json!(["a.py:4: x.run()"]));
    let reply = tools.ok("rename", call(json!("skip")));
    assert_eq!(
        reply["warnings"],
        json!(["Not renamed, as uncertain: a.py:4: x.run()"])
    );
    assert_eq!(
        project.read("a.py"),
        code.replace("run", "go").replace("x.go", "x.run")
    );
    tools.ok("undo", json!({}));
    tools.ok("rename", call(json!("include")));
    assert_eq!(project.read("a.py"), code.replace("run", "go"));
}

#[test]
fn a_rename_that_would_change_a_meaning_is_refused() {
    let code = "\
import os
def f(): return len([])
def taken(): pass
def user(local):
    return f()
class A:
    def one(self): pass
    def __len__(self): return 0
class B(A):
    def two(self): pass
try:
    from json import loads
except ImportError:
    def loads(): pass
loads()
";
    let project = Project::new(&[
        ("a.py", code),
        ("b.py", "from a import f\ndef theirs(): pass\n"),
        ("c.json", "{\"f\": 1}\n"),
        (
            "lib.rs",
            "struct S;\nimpl Drop for S {\n    fn drop(&mut self) {}\n}\n",
        ),
    ]);
    let tools = project.tools();
    for (id, name, why) in [
        ("a.py::f", "taken", "taken at a.py:3"),
        ("a.py::f", "os", "taken at a.py:1"),
        ("a.py::f", "theirs", "taken at b.py:2"),
        ("a.py::f", "local", "a.py:5 would come to mean"),
        ("a.py::f", "len", "a.py:2 would come to mean"),
        ("a.py::f", "a.b", "one identifier"),
        ("A::one", "two", "taken at a.py:10"),
        ("A::__len__", "size", "meaning of its own"),
        ("loads", "parse", "a.py:15 would come to mean"),
        ("S::drop", "close", "outside the project"),
        ("c.json::f", "g", "use update"),
        ("a.py", "z", "use move"),
    ] {
        let failure = tools.refused(
            "rename",
            json!({"node_id": id, "new_name": name}),
            "invalid_request",
        );
        assert!(
            failure["error"].as_str().unwrap().contains(why),
            "{failure}"
        );
    }
    tools.refused(
        "rename",
        json!({"node_id": "a.py::f", "new_name": "class"}),
        "syntax_error",
    );
}

#[test]
fn a_batch_joins_renames_rewrites_and_edits() {
    let project = Project::new(&[(
        "a.py",
        "def f():\n    return 1\n\n\ndef g():\n    print(2)\n    return f()\n",
    )]);
    let tools = project.tools();
    let call = |tool: &str, kwargs: Value| json!({"tool": tool, "kwargs": kwargs});
    let rename = |id: &str| call("rename", json!({"node_id": id, "new_name": "h"}));
    for clash in [
        rename("g"),
        call(
            "update",
            json!({"node_id": "g", "snippet": "def g():\n    return f()"}),
        ),
    ] {
        tools.refused(
            "batch",
            json!({"operations": [rename("f"), clash]}),
            "invalid_request",
        );
    }
    let operations = [
        rename("f"),
        call(
            "rewrite",
            json!({"pattern": "print($A)", "replacement": "log($A)"}),
        ),
        call(
            "update",
            json!({"node_id": "f", "old_text": "1", "snippet": "3"}),
        ),
    ];
    tools.ok("batch", json!({"operations": operations}));
    assert_eq!(
        project.read("a.py"),
        "def h():\n    return 3\n\n\ndef g():\n    log(2)\n    return h()\n"
    );
    assert_eq!(tools.history("")["undo"].as_array().unwrap().len(), 1);
}

#[test]
fn a_go_method_may_serve_an_interface_through_embedding() {
    let code = "\
package a

type Door interface {
	Open()
	Shut()
}

type Hinge struct{}

func (Hinge) Open() {}

type Gate struct{ Hinge }

func (Gate) Shut() {}
";
    let project = Project::new(&[("a.go", code)]);
    let call = json!({"node_id": "Door::Open", "new_name": "Swing"});
    let failure = project.tools().refused("rename", call, "invalid_request");
    assert_eq!(
        failure["candidates"],
        json!(["a.go:10: func (Hinge) Open() {}"])
    );
}

#[test]
fn a_java_method_that_may_implement_an_outside_interface_is_not_renamed_unasked() {
    let source = "class Job implements Runnable {\n  public void run() {}\n  void rest() {}\n}\n";
    let project = Project::new(&[("Job.java", source)]);
    let tools = project.tools();
    tools.refused(
        "rename",
        json!({"node_id": "Job::run", "new_name": "go"}),
        "invalid_request",
    );
    tools.ok(
        "rename",
        json!({"node_id": "Job::rest", "new_name": "nap", "possible": "skip"}),
    );
    assert_eq!(project.read("Job.java"), source.replace("rest", "nap"));
}

#[test]
fn every_kind_of_key_is_read() {
    let text = "const k = 1;\nconst o = { 1: k, 2n: k, 'q': k, [k]: k, 'r'() { return k; }, get 3() { return k; } };\n\
        class C { 4 = k; 's' = k; #p = k; }\nconst { 1: a = k, 'q': b = k } = o;\nconst [, c = k] = [];\n";
    let project = Project::new(&[("a.js", text)]);
    project.cli(&["rename", "a.js::k", "z"]).ok();
    assert_eq!(project.read("a.js"), text.replace('k', "z"));
}
