//! `error_locate`. Needs `python3` and `node`.

use serde_json::json;

use crate::support::{Project, Run, Tools, column};

/// Three files are named `utils.py`, and two `index.js`.
const FILES: &[(&str, &str)] = &[
    (
        "main.py",
        "from shop import utils\ndef run():\n    utils.go()\nrun()\n",
    ),
    ("utils.py", "def go():\n    pass\n    pass\n"),
    (
        "shop/utils.py",
        "from bank import utils\ndef go():\n    utils.Pump().start()\n",
    ),
    (
        "bank/utils.py",
        "import json\nclass Pump:\n    def start(self):\n        json.loads('{')\n",
    ),
    ("bank/json/__init__.py", "def loads():\n    pass\n"),
    (
        "index.js",
        "const { Pump } = require('./my lib/index.js');\nfunction run() {\n  new Pump();\n}\nrun();\n",
    ),
    (
        "my lib/index.js",
        "class Pump {\n  constructor() {\n    eval('null.x');\n  }\n}\nmodule.exports = { Pump };\n",
    ),
    (
        "my lib/late.mjs",
        "async function late() {\n  await 1;\n  null.x;\n}\nawait late();\n",
    ),
];

/// The node, or else the file, of each frame that is in the project.
fn places(tools: &Tools, trace: &str) -> Vec<String> {
    let frames = &tools.ok("error_locate", json!({"traceback": trace}))["frames"];
    let pairs = column(frames, "node_id")
        .into_iter()
        .zip(column(frames, "file_node_id"));
    let found = pairs.filter_map(|pair| [pair.0, pair.1].into_iter().find(|id| id != "null"));
    found.collect()
}

#[test]
fn real_traces_are_located_from_this_checkout_or_another() {
    let (project, other) = (Project::new(FILES), Project::new(FILES));
    let tools = project.tools();
    let constructor = "my lib/index.js::Pump::constructor";
    let cases: [(_, _, &[&str]); 3] = [
        (
            "python3",
            "main.py",
            &[
                "main.py",
                "main.py::run",
                "shop/utils.py::go",
                "bank/utils.py::Pump::start",
            ],
        ),
        (
            "node",
            "index.js",
            &[constructor, constructor, "index.js::run", "index.js"],
        ),
        (
            "node",
            "my lib/late.mjs",
            &["my lib/late.mjs::late", "my lib/late.mjs"],
        ),
    ];
    for (program, file, expected) in cases {
        for checkout in [&project, &other] {
            let mut command = checkout.program(program);
            let trace = Run::of(command.arg(file).env("PYTHONDONTWRITEBYTECODE", "1"), b"").stderr;
            assert_eq!(places(&tools, &trace), expected, "{trace}");
        }
    }
}

#[test]
fn the_longest_matching_path_wins() {
    let project = Project::new(FILES);
    let tools = project.tools();
    let climbing = format!("{}/bank/../shop/utils.py", project.root().display());
    let go = Some("shop/utils.py::go");
    for (file, place) in [
        (r"C:\work\shop\utils.py", go),
        ("/home/python3-tools/copy/shop/utils.py", go),
        (&climbing, go),
        ("/venv/lib/python3.12/site-packages/shop/utils.py", go),
        // The served folder is the package.
        (
            "/venv/lib/python3.12/site-packages/project/shop/utils.py",
            go,
        ),
        ("/venv/lib/python3.12/site-packages/requests/utils.py", None),
        ("/usr/lib/python3.12/json/__init__.py", None),
        ("utils.py", Some("utils.py::go")),
    ] {
        let trace = format!("File \"{file}\", line 3, in go");
        assert_eq!(places(&tools, &trace), place.as_slice(), "{file}");
    }
}

#[test]
fn a_frame_has_carves_keys() {
    let project = Project::new(FILES);
    let trace =
        "at eval (eval at run (/srv/project/index.js:3:3), <anonymous>:1:6)\nat /lib/other.js:9:1";
    let frames = json!([
        {"file": "/srv/project/index.js", "line": 3, "func": "eval", "file_node_id": "index.js", "node_id": "index.js::run", "node_type": "function_declaration", "signature": "function run() {"},
        {"file": "/lib/other.js", "line": 9, "func": "", "node_id": null},
    ]);
    let arguments = json!({"traceback": trace});
    assert_eq!(
        project.tools().ok("error_locate", arguments.clone())["frames"],
        frames
    );
    assert_eq!(
        project.mcp().call("error_locate", arguments).ok(),
        "index.js::run line 3\n(/lib/other.js:9 is not in the project)"
    );
}
