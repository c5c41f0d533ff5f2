//! `error_locate`. The traces come from Python, pytest, Node, `tsc`, Rust, Go, a JDK, Mono, Ruby,
//! PHP and a C compiler, which must be installed.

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

/// The places in the project that a failing command's output leads to, each once.
#[track_caller]
fn failing(files: &[(&str, &str)], command: &str) -> Vec<String> {
    let (project, other) = (Project::new(files), Project::new(files));
    let [here, there] = [&project, &other].map(|checkout| {
        let run = Run::of(checkout.program("sh").args(["-c", command]), b"");
        assert!(!matches!(run.code, Some(0 | 127)), "{command}: {run:?}");
        let mut places = places(&project.tools(), &(run.stdout + &run.stderr));
        places.dedup();
        places
    });
    assert_eq!(here, there);
    here
}

#[test]
fn rust_panics_and_errors_are_located() {
    let files = [(
        "src/main.rs",
        "fn boom() {\n    None::<u8>.unwrap();\n}\nfn main() {\n    boom();\n}\n",
    )];
    assert_eq!(
        failing(
            &files,
            "rustc -g src/main.rs -o ../out && RUST_BACKTRACE=1 ../out"
        ),
        ["src/main.rs::boom", "src/main.rs::main"]
    );
    assert_eq!(
        failing(
            &[("a.rs", "fn main() {\n    missing();\n}\n")],
            "rustc --color=always a.rs"
        ),
        ["a.rs::main"]
    );
}

#[test]
fn go_panics_are_located() {
    let code = "package main\n\ntype Pump struct{}\n\nfunc (p *Pump) start() {\n\tpanic(1)\n}\n\nfunc main() {\n\tnew(Pump).start()\n}\n";
    assert_eq!(
        failing(&[("main.go", code)], "go run main.go"),
        ["main.go::Pump::start", "main.go::main"]
    );
}

#[test]
fn a_jvm_frame_is_found_by_its_package() {
    let code = "package shop;\nclass Integer {\n    static void parse() {\n        java.lang.Integer.parseInt(\"x\");\n    }\n    public static void main(String[] a) {\n        parse();\n    }\n}\n";
    let files = [
        ("src/shop/Integer.java", code),
        ("src/bank/Integer.java", code),
    ];
    assert_eq!(
        failing(&files, "java src/shop/Integer.java"),
        [
            "src/shop/Integer.java::Integer::parse",
            "src/shop/Integer.java::Integer::main"
        ]
    );
}

#[test]
fn pytest_reports_are_located() {
    let files = [
        (
            "test_a.py",
            "from lib import boom\ndef test_it():\n    boom()\n",
        ),
        ("lib.py", "def boom():\n    assert False\n"),
    ];
    for style in ["long", "short"] {
        let command = format!("pytest -p no:cacheprovider --tb={style}");
        assert_eq!(
            failing(&files, &command),
            ["test_a.py::test_it", "lib.py::boom"]
        );
    }
}

#[test]
fn other_runtimes_and_compilers_lead_to_their_files() {
    for (file, code, command) in [
        (
            "a b/x.rb",
            "def f\n  raise 'no'\nend\nf\n",
            "ruby 'a b/x.rb'",
        ),
        (
            "a b/x.php",
            "<?php\nfunction f() {\n  throw new Exception();\n}\nf();\n",
            "php 'a b/x.php'",
        ),
        (
            "X.cs",
            "class X {\n  static void Main() {\n    throw new System.Exception();\n  }\n}\n",
            "mcs -debug X.cs && mono --debug X.exe",
        ),
        (
            "a b/x.c",
            "int f(void) {\n  return missing;\n}\n",
            "cc -c 'a b/x.c'",
        ),
        (
            "x.ts",
            "function f() {\n  missing();\n}\n",
            "tsc --noEmit --lib es5 x.ts",
        ),
        ("x.sh", "f() {\n  cd missing\n}\nf\n", "bash x.sh"),
    ] {
        let places = failing(&[(file, code)], command);
        assert!(
            !places.is_empty() && places.iter().all(|it| it.starts_with(file)),
            "{command}: {places:?}"
        );
    }
}

/// Debian has no toolchain for these.
#[test]
fn browsers_dotnet_and_eslint_are_read() {
    let project = Project::new(FILES);
    let tools = project.tools();
    for trace in [
        "run@http://localhost:8000/index.js?v=2:3:3",
        "    at run (webpack:///./index.js:3:3)",
        r"   at Shop.run(String a) in C:\src\project\index.js:line 3",
        "/ci/project/index.js\n  3:3  error  No new  no-new",
    ] {
        assert_eq!(places(&tools, trace), ["index.js::run"], "{trace}");
    }
}

#[test]
fn a_failing_custom_tool_carries_its_frames() {
    let project = Project::new(FILES);
    project.write(
        "carvesettings.toml",
        "[tools]\nmain = \"python3 -B main.py\"\n",
    );
    let text = project
        .mcp_with(&["--allow-custom-tools"])
        .call("run_main", json!({}))
        .ok();
    let frames = "\nframes:\nmain.py:4\nmain.py::run line 3\nshop/utils.py::go line 3\nbank/utils.py::Pump::start line 4";
    assert!(text.ends_with(frames), "{text}");
}
