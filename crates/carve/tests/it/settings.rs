//! `carvesettings.toml`: the workspace, languages, formatters and trust.

use serde_json::json;

use crate::support::{Project, Run};

const SETTINGS: &str = "carvesettings.toml";
const QUOTES: &str = "[formatters]\npython = \"tr \\\"'\\\" '\\\"' < {file} > ../formatted && cat ../formatted > {file}\"\n";

#[test]
fn a_fault_is_reported_with_its_line() {
    let faults = [
        (
            "sidecars = true\nsidecar = false\n",
            "line 2: unknown field `sidecar`",
        ),
        ("\u{feff}\r\n[tools\r\n", "line 2"),
        ("\n\nsidecars = 1\n", "line 3"),
        (
            "[language_map]\n\".x\" = \"cobol\"\n",
            "line 2: Unknown language: cobol",
        ),
        ("[formatters]\npython = \"black {path}\"\n", "line 2"),
        ("[apps]\nshop = \" \"\n", "line 2: an app's command"),
        ("[apps]\n\"my shop\" = \"shop\"\n", "line 2: an app's name"),
        ("[apps]\nshop = [\"shop\"]\n", "line 2"),
        ("[import_map]\nx = \"./x.so\"\n", "--allow-custom-tools"),
    ];
    for (text, said) in faults {
        let project = Project::new(&[(SETTINGS, text)]);
        for args in [&["subtree", "."][..], &["serve", "--mcp"]] {
            let error = project.cli(args).error();
            assert!(error.contains(SETTINGS) && error.contains(said), "{error}");
        }
    }
}

#[test]
fn the_workspace_is_the_flag_the_setting_the_variable_or_here() {
    let project = Project::new(&[("a/a.py", ""), ("b/b.py", ""), ("c/c.py", "")]);
    let first_row = |args: &[&str]| {
        let listing = Run::of(
            project
                .command(&["subtree", "."])
                .args(args)
                .env("CARVE_WORKSPACE", "c"),
            b"",
        )
        .ok();
        listing.lines().nth(1).unwrap().to_owned()
    };
    assert_eq!(first_row(&[]), "c.py");
    project.write(SETTINGS, "workspace = \"b\"\nsidecars = false\n");
    assert_eq!(
        [first_row(&[]), first_row(&["--path", "a"])],
        ["b.py", "a.py"]
    );
    project.cli(&["insert", "b.py", "b = 1"]).ok();
    assert!(!project.path("b/b.py.crv").exists());
}

#[test]
fn languages_are_mapped_and_grammars_loaded() {
    let maps = "[language_map]\n\".tpl\" = \"django\"\n\".bzl\" = \"python\"\n[import_map]\ndjango = \"tree_sitter_jinja\"\n";
    let project = Project::new(&[
        (SETTINGS, maps),
        ("a.tpl", "{% block top %}{% endblock %}\n"),
        ("b.bzl", "def top(): ...\n"),
    ]);
    assert_eq!(
        project.tools().search(json!({"pattern": "^top$"})),
        ["b.bzl::top", "a.tpl::top"]
    );
    project
        .cli(&["update", "b.bzl::top", "def top(:", "--json"])
        .failure("syntax_error");

    // Our own template grammar, compiled on its own, stands for any other.
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/../carve-jinja/src");
    Run::of(
        project
            .program("cc")
            .args(["-shared", "-fPIC", "-I", source, "-o", "g.so"])
            .args(["parser.c", "scanner.c"].map(|file| format!("{source}/{file}"))),
        b"",
    )
    .ok();
    project.write(
        SETTINGS,
        "[language_map]\n\".tpl\" = \"jinja\"\n[import_map]\njinja = \"./g.so\"\n",
    );
    let tools = project.tools_with(&["--allow-custom-tools"]);
    assert_eq!(tools.source("a.tpl:1"), "{% block top %}{% endblock %}");
    tools.refused(
        "update",
        json!({"node_id": "a.tpl:1", "snippet": "{% block top %}"}),
        "syntax_error",
    );
}

#[test]
fn a_formatter_is_part_of_the_diff_and_of_one_undo() {
    let (name, before) = ("a b;$(touch x).py", "a = 'x'\n\n\ndef f():\n    pass\n");
    let project = Project::new(&[(SETTINGS, QUOTES), (name, before)]);
    let tools = project.tools();
    tools.source(name);
    let reply = tools.ok(
        "update",
        json!({"node_id": format!("{name}:5"), "snippet": "return 'y'"}),
    );
    assert_eq!(
        project.read(name),
        "a = \"x\"\n\n\ndef f():\n    return \"y\"\n"
    );
    assert!(
        reply["diff"].as_str().unwrap().contains("+a = \"x\""),
        "{reply}"
    );
    assert_eq!(
        tools.source(reply["node_id"].as_str().unwrap()),
        "return \"y\""
    );
    tools.replace("a", "x", "z");
    tools.ok("undo", json!({}));
    tools.ok("undo", json!({}));
    assert_eq!(
        (project.read(name).as_str(), project.path("x").exists()),
        (before, false)
    );
}

#[test]
fn a_formatter_that_fails_leaves_the_edit() {
    for command in [
        "echo sorry >&2; exit 3",
        "echo 'a = (' > {file}",
        "rm {file}; false",
        ": > {file}",
        "no-such-formatter {file}",
    ] {
        let project = Project::new(&[
            (SETTINGS, &format!("[formatters]\npython = \"{command}\"\n")),
            ("a.py", "a = 1\n"),
        ]);
        assert!(
            project
                .cli(&["update", "a", "a = 2"])
                .ok()
                .contains("The formatter failed"),
            "{command}"
        );
        assert_eq!(project.read("a.py"), "a = 2\n", "{command}");
        project.cli(&["undo"]).ok();
        assert_eq!(project.read("a.py"), "a = 1\n", "{command}");
    }
}

#[test]
fn settings_that_git_tracks_need_trust() {
    let project = Project::new(&[(SETTINGS, QUOTES), ("a.py", "")]);
    let is_formatted = |flags: &[&str]| {
        project.write("a.py", "a = 1\n");
        let reply = project
            .cli(&[&["update", "a", "a = 'x'"], flags].concat())
            .ok();
        assert_eq!(
            reply.contains("carve trust"),
            project.read("a.py").contains('\''),
            "{reply}"
        );
        !reply.contains("carve trust")
    };
    project.git(&["init"]);
    project.git(&["add", "."]);
    assert_eq!(
        [
            is_formatted(&[]),
            is_formatted(&["--allow-custom-tools"]),
            is_formatted(&[])
        ],
        [false, true, false]
    );
    project.cli(&["trust"]).ok();
    assert!(is_formatted(&[]));
    project.write(SETTINGS, format!("{QUOTES}# Changed by a pull.\n"));
    assert!(!is_formatted(&[]));

    project.git(&["rm", "--cached", "--force", SETTINGS]);
    assert!(is_formatted(&[]));
    project.git(&["add", "."]);
    assert!(is_formatted(&[]));
}

#[test]
fn untrusted_settings_cannot_point_outside() {
    let project = Project::new(&[
        (SETTINGS, "workspace = \"../private\"\n"),
        ("../private/key.txt", ""),
    ]);
    project.git(&["init"]);
    project.git(&["add", "."]);
    project
        .cli(&["subtree", ".", "--json"])
        .failure("forbidden");
    project.cli(&["trust"]).ok();
    assert!(project.cli(&["subtree", "."]).ok().contains("key.txt"));
}

#[test]
fn a_clone_cannot_pass_its_settings_off_as_ours() {
    // To git, `sub` looks like a repository that tracks nothing.
    let decoy = [
        ("sub/HEAD", "ref: refs/heads/main\n"),
        ("sub/objects/k", ""),
        ("sub/refs/k", ""),
    ];
    let files = [
        (SETTINGS, "workspace = \"sub\"\n"),
        ("sub/carvesettings.toml", QUOTES),
        ("sub/a.py", "a = 1\n"),
    ];
    let project = Project::new(&[decoy, files].concat());
    project.git(&["init"]);
    project.git(&["add", "."]);
    assert!(
        project
            .cli(&["update", "a", "a = 'x'"])
            .ok()
            .contains("carve trust")
    );
    project.write(SETTINGS, "workspace = \".git\"\n");
    project
        .cli(&["subtree", ".", "--json"])
        .failure("forbidden");
}

#[test]
fn what_the_settings_link_to_is_protected_too() {
    let project = Project::new(&[]);
    std::os::unix::fs::symlink("conf.toml", project.path(SETTINGS)).unwrap();
    project
        .cli(&["insert", ".", QUOTES, "--file-name", "conf.toml", "--json"])
        .failure("forbidden");
    project.write("conf.toml", "");
    project
        .cli(&["update", "conf.toml", QUOTES, "--json"])
        .failure("forbidden");
}

#[test]
fn a_kill_while_a_formatter_writes_leaves_the_edit() {
    let project = Project::new(&[
        (
            SETTINGS,
            "[formatters]\npython = \": > {file}; kill -9 $PPID\"\n",
        ),
        ("a.py", "a = 1\n"),
    ]);
    assert_eq!(project.cli(&["update", "a", "a = 2"]).code, None);
    assert_eq!(project.tools().source("a.py"), "a = 2\n");
}

#[test]
fn what_a_failed_formatter_left_is_kept_aside() {
    let project = Project::new(&[
        (
            SETTINGS,
            "[formatters]\npython = \"echo 'mine = 1' >> {file}; false\"\n",
        ),
        ("a.py", "a = 1\n"),
    ]);
    let reply = project.cli(&["update", "a", "a = 2"]).ok();
    let kept = reply
        .split_once("held is in ")
        .unwrap()
        .1
        .split_once(')')
        .unwrap()
        .0;
    assert_eq!(
        [project.read("a.py"), project.read(kept)],
        ["a = 2\n", "a = 2\nmine = 1\n"]
    );
}
