//! `move` with imports. Needs Python and Node, which run each result.

use serde_json::{Value, json};

use crate::support::{Project, Run};

/// Makes a call, compares the files that should change, runs `main`, and undoes it.
#[track_caller]
fn check(
    files: &[(&str, &str)],
    (tool, call): (&str, Value),
    after: &[(&str, &str)],
    main: &str,
) -> Value {
    let project = Project::new(files);
    let (tools, before) = (project.tools(), project.contents());
    let reply = tools.ok(tool, call);
    for (path, text) in after {
        assert_eq!(project.read(path), *text, "{path}");
    }
    let mut program = project.program(if main.ends_with(".py") {
        "python3"
    } else {
        "node"
    });
    Run::of(program.arg(main).env("PYTHONDONTWRITEBYTECODE", "1"), b"").ok();
    tools.ok("undo", json!({}));
    let mut now = project.contents();
    // A new folder stays for the sake of the sidecars in it.
    now.retain(|path, _| before.contains_key(path) || path.is_file());
    assert!(now == before);
    reply
}

fn to(id: &str, parent: &str) -> (&'static str, Value) {
    ("move", json!({"node_id": id, "dest_parent_id": parent}))
}

#[test]
fn python_code_takes_its_imports_and_its_users_along() {
    let old = "import json\nimport os\n\n\ndef helper():\n    return os.sep\n\n\ndef f():\n    return json.dumps(helper())\n";
    let main = "import pkg.old\nfrom pkg.old import (\n    f as g,  # Ours.\n    helper,\n)\n\nassert g() == pkg.old.f()\n";
    check(
        &[
            ("pkg/__init__.py", ""),
            ("pkg/old.py", old),
            ("pkg/new.py", "\"\"\"New.\"\"\"\n\nX = 1\n"),
            ("main.py", main),
        ],
        to("pkg/old.py::f", "pkg/new.py"),
        &[
            (
                "pkg/old.py",
                "import os\n\n\ndef helper():\n    return os.sep\n",
            ),
            (
                "pkg/new.py",
                "\"\"\"New.\"\"\"\n\nfrom pkg.old import helper\nimport json\n\nX = 1\n\n\ndef f():\n    return json.dumps(helper())\n",
            ),
            (
                "main.py",
                "import pkg.old\nfrom pkg.old import (\n    helper,\n)\nfrom pkg.new import f as g\nfrom pkg.new import f\n\nassert g() == f()\n",
            ),
        ],
        "main.py",
    );
}

#[test]
fn a_cycle_is_broken_by_importing_late_or_refused() {
    let old = "def helper():\n    return 1\n\n\ndef f():\n    return helper()\n\n\nX = f()\n";
    check(
        &[
            ("old.py", old),
            ("new.py", ""),
            ("main.py", "import new, old\n"),
        ],
        to("f", "new.py"),
        &[(
            "new.py",
            "def f():\n    from old import helper\n    return helper()\n",
        )],
        "main.py",
    );
    let project = Project::new(&[
        ("old.py", "class A: pass\nclass B(A): pass\nX = B()\n"),
        ("new.py", ""),
    ]);
    let failure = project
        .tools()
        .refused("move", to("B", "new.py").1, "invalid_request");
    assert!(
        failure["error"].as_str().unwrap().contains("leads back"),
        "{failure}"
    );
}

#[test]
fn definitions_that_move_together_do_not_import_each_other() {
    let operations = ["A", "B"].map(|id| json!({"tool": "move", "kwargs": to(id, "new.py").1}));
    check(
        &[
            (
                "old.py",
                "class A: pass\n\n\nclass B(A): pass\n\n\nX = B()\n",
            ),
            ("new.py", ""),
        ],
        ("batch", json!({"operations": operations})),
        &[
            ("new.py", "class A: pass\n\n\nclass B(A): pass\n"),
            ("old.py", "from new import B\n\n\nX = B()\n"),
        ],
        "old.py",
    );
}

#[test]
fn a_star_importer_is_served_by_the_old_file() {
    let reply = check(
        &[
            ("old.py", "def f(): pass\n"),
            ("new.py", ""),
            ("main.py", "from old import *\nf()\n"),
        ],
        to("f", "new.py"),
        &[("old.py", "from new import f\n")],
        "main.py",
    );
    assert!(
        reply["warnings"][0]
            .as_str()
            .unwrap()
            .contains("passes f on")
    );
}

#[test]
fn a_move_that_would_change_a_meaning_is_refused() {
    let old = "N = 0\ndef helper(): pass\ndef f(): helper()\ndef g(): pass\ndef bump():\n    global N\n    N += 1\n";
    let project = Project::new(&[
        ("old.py", old),
        ("new.py", "def helper(): pass\ndef g(): pass\n"),
    ]);
    let tools = project.tools();
    for (id, why) in [
        ("old.py::f", "something else"),
        ("old.py::g", "is taken"),
        ("bump", "assigned again"),
    ] {
        let failure = tools.refused("move", to(id, "new.py").1, "invalid_request");
        assert!(
            failure["error"].as_str().unwrap().contains(why),
            "{failure}"
        );
    }
}

#[test]
fn scripts_gain_the_exports_that_they_need() {
    let old = "import { sep } from 'node:path';\n\nconst helper = () => 1;\n\nexport function f() {\n  return helper() + sep;\n}\n\nexport const x = 1;\n";
    check(
        &[
            ("old.mjs", old),
            ("lib/new.mjs", ""),
            ("main.mjs", "import { f, x } from './old.mjs'\nf(x)\n"),
        ],
        to("f", "lib/new.mjs"),
        &[
            (
                "old.mjs",
                "export const helper = () => 1;\n\nexport const x = 1;\n",
            ),
            (
                "lib/new.mjs",
                "import { helper } from '../old.mjs';\nimport { sep } from 'node:path';\n\nexport function f() {\n  return helper() + sep;\n}\n",
            ),
            (
                "main.mjs",
                "import { x } from './old.mjs'\nimport { f } from './lib/new.mjs'\nf(x)\n",
            ),
        ],
        "main.mjs",
    );
    let old = "function helper() {}\n\nfunction f() {\n  helper();\n}\n\nconst x = 1;\n\nmodule.exports = { f, x };\n";
    check(
        &[
            ("old.js", old),
            ("new.js", ""),
            ("main.js", "const { f } = require('./old');\nf();\n"),
        ],
        to("f", "new.js"),
        &[("main.js", "const { f } = require('./new');\nf();\n")],
        "main.js",
    );
}

#[test]
fn a_file_that_moves_keeps_its_importers_and_its_imports() {
    let main =
        "import pkg.a\nfrom pkg import a, b\nfrom pkg.a import X\nassert pkg.a.X == a.X == X\n";
    let files = [
        ("pkg/__init__.py", ""),
        ("pkg/sub/__init__.py", ""),
        ("pkg/a.py", "from .b import X\n"),
        ("pkg/b.py", "X = 1\ndef f():\n    from . import a\n"),
        ("main.py", main),
        ("bare.py", "import pkg\npatch(pkg.a, 'pkg.a.X')\n"),
    ];
    let reply = check(
        &files,
        (
            "move",
            json!({"node_id": "pkg/a.py", "dest_parent_id": "pkg/sub", "file_name": "z.py"}),
        ),
        &[
            ("pkg/sub/z.py", "from ..b import X\n"),
            ("bare.py", "import pkg\npatch(pkg.sub.z, 'pkg.a.X')\n"),
            ("pkg/b.py", "X = 1\ndef f():\n    from .sub import z as a\n"),
            (
                "main.py",
                "import pkg.sub.z\nfrom pkg import b\nfrom pkg.sub import z as a\nfrom pkg.sub.z import X\nassert pkg.sub.z.X == a.X == X\n",
            ),
        ],
        "main.py",
    );
    assert_eq!(
        reply["warnings"],
        json!(["Left to fix: bare.py line 2 (uncertain)"])
    );
}

#[test]
fn a_folder_moves_with_edits_inside_it() {
    let files = [
        (
            "lib/index.js",
            "require('./own.json');\nrequire('../data.json');\nrequire('./deep/a');\n",
        ),
        ("lib/deep/a.js", "require('..');\n"),
        ("lib/own.json", "{}\n"),
        ("data.json", "{}\n"),
        ("src/main.js", "require('../lib');\n"),
    ];
    check(
        &files,
        to("lib", "src"),
        &[
            (
                "src/lib/index.js",
                "require('./own.json');\nrequire('../../data.json');\nrequire('./deep/a');\n",
            ),
            ("src/main.js", "require('./lib');\n"),
        ],
        "src/main.js",
    );
}

#[test]
fn elsewhere_the_reply_lists_what_is_left() {
    let project = Project::new(&[
        (
            "main.rs",
            "mod a;\nconst N: u8 = 1;\nfn f() -> u8 { N }\nfn main() { f(); }\n",
        ),
        ("a.rs", ""),
    ]);
    let reply = project.tools().ok("move", to("f", "a.rs").1);
    let expected = [
        "Imports were not updated. It is used by: main.rs::main line 4",
        "Imports were not updated. It uses: main.rs::N",
    ];
    assert_eq!(reply["warnings"], json!(expected));
}

#[test]
fn a_file_that_no_import_can_name_still_moves() {
    let project = Project::new(&[("a.py", ""), ("b.py", "import a\n")]);
    let tools = project.tools();
    for name in ["a.py.bak", "my-scripts/a.py"] {
        let call = json!({"node_id": "a.py", "dest_parent_id": ".", "file_name": name});
        let warning = format!("Imports were not updated, as none can name: {name}");
        assert_eq!(tools.ok("move", call)["warnings"], json!([warning]));
        assert_eq!(project.read("b.py"), "import a\n");
        tools.ok("undo", json!({}));
    }
}

#[test]
fn a_batch_does_not_write_an_import_for_a_name_that_it_changes() {
    let project = Project::new(&[("old.py", "def f(): pass\nf()\n"), ("new.py", "")]);
    let operations = json!([
        {"tool": "move", "kwargs": to("f", "new.py").1},
        {"tool": "rename", "kwargs": {"node_id": "f", "new_name": "g"}},
    ]);
    project.tools().refused(
        "batch",
        json!({"operations": operations}),
        "invalid_request",
    );
}

#[test]
fn code_does_not_land_below_what_needs_it_to_load() {
    let files = [
        ("old.py", "class A: pass\n"),
        ("new.py", "import old\n\nX = old.A()\n"),
    ];
    let failure =
        Project::new(&files)
            .tools()
            .refused("move", to("A", "new.py").1, "invalid_request");
    assert!(
        failure["error"]
            .as_str()
            .unwrap()
            .contains("new.py:3 needs A"),
        "{failure}"
    );
    let call = json!({"node_id": "A", "dest_parent_id": "new.py", "position": "start"});
    check(&files, ("move", call), &[("old.py", "")], "new.py");
}

#[test]
fn a_user_that_takes_a_module_apart_is_still_served() {
    let main = "import * as old from \"./old.mjs\";\nconst { f: g } = old;\ng();\n";
    check(
        &[
            ("old.mjs", "export function f() {}\n"),
            ("new.mjs", ""),
            ("main.mjs", main),
        ],
        to("old.mjs::f", "new.mjs"),
        &[("main.mjs", main), ("new.mjs", "export function f() {}\n")],
        "main.mjs",
    );
}

#[test]
fn a_script_imports_what_it_has_lost_and_still_uses() {
    let old = "export const LIMIT = 3;\n\nconsole.log(LIMIT);\n";
    check(
        &[("old.mjs", old), ("new.mjs", "")],
        to("old.mjs::LIMIT", "new.mjs"),
        &[(
            "old.mjs",
            "import { LIMIT } from \"./new.mjs\";\n\nconsole.log(LIMIT);\n",
        )],
        "old.mjs",
    );
}
