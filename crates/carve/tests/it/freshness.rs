//! A call sees every outside change, and no edit overwrites one that its author has not seen.

use std::fs;

use serde_json::json;

use crate::support::Project;

const CLASS: &str =
    "class A:\n    def f(self):\n        return 1\n\n    def g(self):\n        return 2\n";

fn edit_outside(project: &Project, old: &str, new: &str) {
    project.write("a.py", project.read("a.py").replace(old, new));
}

#[test]
fn new_deleted_renamed_and_ignored_files_are_seen_at_once() {
    let project = Project::new(&[("pkg/a.py", "def f(): ...\n")]);
    let tools = project.tools();
    let expect = |ids: &[&str]| {
        // Repeated, so that the server comes to rely on its watcher.
        (0..5).for_each(|_| assert_eq!(tools.search(json!({"pattern": "^f$"})), ids));
    };
    expect(&["pkg/a.py::f"]);
    project.write("pkg/deep/b.py", "f = 1\n");
    expect(&["pkg/a.py::f", "pkg/deep/b.py::f"]);
    fs::rename(project.path("pkg"), project.path("lib")).unwrap();
    expect(&["lib/a.py::f", "lib/deep/b.py::f"]);
    fs::remove_dir_all(project.path("lib/deep")).unwrap();
    fs::create_dir(project.path("lib/deep")).unwrap();
    expect(&["lib/a.py::f"]);
    project.write("lib/deep/c.py", "f = 1\n");
    expect(&["lib/a.py::f", "lib/deep/c.py::f"]);
    project.write(".gitignore", "a.py\n");
    expect(&["lib/deep/c.py::f"]);
    project.write(".gitignore", "deep\n");
    expect(&["lib/a.py::f"]);
    // More events than the watcher's queue and our own hold.
    (0..9000).for_each(|n| project.write(&format!("lib/{n}.txt"), "a"));
    project.write("lib/last.py", "f = 1\n");
    expect(&["lib/a.py::f", "lib/last.py::f"]);
}

#[test]
fn with_too_many_folders_to_watch_it_is_as_fresh() {
    let project = Project::new(&[("a.py", "f = 1\n")]);
    (0..20_001).for_each(|n| fs::create_dir(project.path(&n.to_string())).unwrap());
    let tools = project.tools();
    for n in 0..3 {
        assert_eq!(tools.search(json!({"pattern": "^f$"})).len(), n + 1);
        project.write(&format!("{}/b.py", 9_997 + n), "f = 1\n");
    }
}

#[test]
fn a_file_that_was_ruled_out_is_seen_however_it_is_written() {
    let project = Project::new(&[("pkg/a.py", "def wanted(): ...\n")]);
    let (before, after) = ("from pkg.a import others\n", "from pkg.a import wanted\n");
    let through_a_map = "import mmap, sys; file = open('pkg/b.py', 'r+b'); \
        mmap.mmap(file.fileno(), 0).write(sys.argv[1].encode())";
    let rename = |from, to| fs::rename(project.path(from), project.path(to)).unwrap();
    let ways: [&dyn Fn(); _] = [
        &|| project.write("pkg/b.py", after),
        &|| {
            project.write("../saved", after);
            rename("../saved", "pkg/b.py");
        },
        &|| {
            fs::hard_link(project.path("pkg/b.py"), project.path("../link")).unwrap();
            project.write("../link", after);
        },
        &|| {
            let mut python = project.program("python3");
            assert!(
                python
                    .args(["-c", through_a_map, after])
                    .status()
                    .unwrap()
                    .success()
            );
        },
        &|| {
            project.write("../next/a.py", project.read("pkg/a.py"));
            project.write("../next/b.py", after);
            rename("pkg", "../last");
            rename("../next", "pkg");
        },
    ];
    let tools = project.tools();
    let counts = || {
        let references = tools.ok("find_references", json!({"node_id": "wanted"}));
        let pattern = tools.ok("rewrite", json!({"pattern": "from $A import wanted"}));
        [
            references["referenced_by"].as_array().unwrap().len(),
            pattern["matches"].as_array().unwrap().len(),
            tools
                .search(json!({"text": "import wanted", "scope": "pkg"}))
                .len(),
        ]
    };
    for (way, write) in ways.iter().enumerate() {
        project.write("pkg/b.py", before);
        assert_eq!([counts(), counts()], [[0; 3]; 2]);
        write();
        assert_eq!(counts(), [1; 3], "way {way}");
    }
}

#[test]
fn after_random_outside_changes_a_server_answers_as_a_new_process_does() {
    const NAMES: [&str; 3] = ["apple", "birch", "cedar"];
    let mut random = fastrand::Rng::with_seed(1);
    let project = Project::new(&[]);
    let (tools, mut found) = (project.tools(), 0);
    for step in 0..120 {
        let mut folder = || ["a", "a/b", "a-b", "c"][random.usize(..4)];
        let (here, there) = (folder(), folder());
        let [file, other] = [here, there].map(|it| format!("{it}/{}.py", random.u8(..2)));
        let name = NAMES[random.usize(..NAMES.len())];
        // Many of these fail, for want of their source.
        match random.u8(..12) {
            0..6 => project.write(&file, format!("{name} = 1\n")),
            6 => _ = fs::remove_file(project.path(&file)),
            7 => _ = fs::rename(project.path(&file), project.path(&other)),
            8 => _ = fs::hard_link(project.path(&file), project.path(&other)),
            9 => _ = fs::rename(project.path(here), project.path(there)),
            10 => project.write(".gitignore", here),
            _ => _ = fs::remove_dir_all(project.path(here)),
        }
        let answer = tools.ok("search", json!({"pattern": name}));
        let expected = project.cli(&["search", name, "--json"]).json();
        assert_eq!(answer, expected, "step {step}");
        found += answer.as_array().unwrap().len();
    }
    assert!(found > 60, "{found}");
}

#[test]
fn a_checkout_and_a_change_that_keeps_size_and_time_are_seen() {
    let project = Project::new(&[("a.py", "a = 1\n")]);
    let commit = || [&["add", "."][..], &["commit", "-m", "."]].map(|args| project.git(args));
    project.git(&["init", "-b", "one"]);
    commit();
    project.git(&["checkout", "-b", "two"]);
    project.git(&["mv", "a.py", "b.py"]);
    commit();
    let tools = project.tools();
    for (branch, id) in [("one", "a.py::a"), ("two", "b.py::a"), ("one", "a.py::a")] {
        project.git(&["checkout", branch]);
        assert_eq!([tools.resolve("a"), tools.resolve("a")], [id; 2]);
    }
    let modified = project.path("a.py").metadata().unwrap().modified().unwrap();
    project.write("a.py", "a = 2\n");
    fs::File::options()
        .write(true)
        .open(project.path("a.py"))
        .unwrap()
        .set_modified(modified)
        .unwrap();
    assert_eq!(tools.source("a"), "a = 2");
}

#[test]
fn a_node_that_changed_since_it_was_shown_conflicts_once() {
    let edits = [
        (
            "A::f",
            "update",
            json!({"node_id": "A::f", "snippet": "def f(self): ..."}),
        ),
        (
            "a.py",
            "update",
            json!({"node_id": "A::f", "old_text": "self", "snippet": "this"}),
        ),
        (
            "A::f",
            "update",
            json!({"node_id": "a.py:3", "snippet": "pass"}),
        ),
        ("A::f", "delete", json!({"node_id": "A"})),
        (
            "A",
            "move",
            json!({"node_id": "A::f", "dest_parent_id": "a.py"}),
        ),
        ("A::f", "delete", json!({"node_id": "a.py"})),
    ];
    for (shown, tool, arguments) in edits {
        let project = Project::new(&[("a.py", CLASS)]);
        let tools = project.tools();
        tools.source(shown);
        edit_outside(&project, "return 1", "return 10");
        let conflict = tools.refused(tool, arguments.clone(), "conflict");
        assert!(
            conflict["source"].as_str().unwrap().contains("return 10"),
            "{conflict}"
        );
        tools.ok(tool, arguments);
    }
}

#[test]
fn a_file_past_the_page_does_not_count_as_shown() {
    let project = Project::new(&[("0.txt", &"long\n".repeat(4000)), ("a.py", CLASS)]);
    let mut server = project.mcp();
    let update = json!({"node_id": "a.py::A::f", "snippet": "def f(self): ..."});
    for (limit, old, new) in [(1, "return 1", "return 3"), (9, "return 3", "return 4")] {
        server
            .call("inspect", json!({"node_id": "a.py::A::f"}))
            .ok();
        edit_outside(&project, old, new);
        server
            .call(
                "subtree",
                json!({"node_id": ".", "include_source": true, "limit": limit}),
            )
            .ok();
        assert!(
            server
                .call("update", update.clone())
                .error()
                .starts_with("conflict")
        );
    }
    edit_outside(&project, "return 4", "return 5");
    server
        .call(
            "subtree",
            json!({"node_id": ".", "include_source": true, "offset": 1}),
        )
        .ok();
    server.call("update", update).ok();
}

#[test]
fn the_excludes_of_any_repository_are_seen_to_change() {
    let project = Project::new(&[("sub/a.py", "f = 1\n")]);
    let tools = project.tools();
    for (excludes, count) in [("a.py", 0), ("", 1), ("*.py", 0)] {
        (0..2).for_each(|_| _ = tools.files());
        project.write("sub/.git/info/exclude", excludes);
        assert_eq!(tools.files().len(), count, "{excludes}");
    }
}

#[test]
fn changes_elsewhere_and_our_own_are_no_conflict() {
    let project = Project::new(&[("a.py", CLASS)]);
    let tools = project.tools();
    tools.source("A");
    tools.replace("A::g", "2", "3");
    tools.ok("undo", json!({}));
    tools.replace("A", "2", "4");
    edit_outside(&project, "return 1", "return 10");
    tools.replace("a.py:6", "4", "5");
    tools.replace("A::g", "5", "6");
    assert_eq!(
        project.read("a.py"),
        CLASS.replace("1", "10").replace("2", "6")
    );
    tools.refused("delete", json!({"node_id": "A::f"}), "conflict");
    edit_outside(&project, "6", "7");
    tools.refused("delete", json!({"node_id": "A::g"}), "conflict");
}

#[test]
fn a_blank_or_comment_line_does_not_stand_for_its_definition() {
    let project = Project::new(&[("a.py", "def f():\n    # Why.\n    a()\n\n    b()\n")]);
    let tools = project.tools();
    tools.refused("delete", json!({"node_id": "a.py:4"}), "invalid_request");
    tools.refused(
        "update",
        json!({"node_id": "a.py:2", "snippet": "# How."}),
        "invalid_request",
    );
    assert_eq!(tools.replace("a.py:2", "Why", "How")["node_id"], "a.py::f");
}

#[test]
fn what_was_shown_is_remembered_across_our_own_moves() {
    let project = Project::new(&[("pkg/a.py", CLASS)]);
    let tools = project.tools();
    tools.ok("subtree", json!({"node_id": "pkg", "include_source": true}));
    tools.ok(
        "move",
        json!({"node_id": "pkg", "dest_parent_id": ".", "file_name": "lib"}),
    );
    tools.ok("delete", json!({"node_id": "lib/a.py"}));
    tools.ok("undo", json!({}));
    project.write("lib/a.py", CLASS.replace("1", "7"));
    tools.refused("delete", json!({"node_id": "A::f"}), "conflict");
}

#[test]
fn an_ignore_file_that_is_a_pipe_or_a_link_is_not_read() {
    let project = Project::new(&[("pkg/a.py", "f = 1\n")]);
    crate::support::Run::of(project.program("mkfifo").arg(".gitignore"), b"").ok();
    std::os::unix::fs::symlink("/dev/zero", project.path("pkg/.carveignore")).unwrap();
    let tools = project.tools();
    assert_eq!(
        [tools.resolve("f"), tools.resolve("pkg/a.py::f")],
        ["pkg/a.py::f"; 2]
    );
}
