//! What no tool may read or write.

use serde_json::json;

use crate::support::{Project, Tools};

fn project() -> Project {
    Project::new(&[
        ("a.py", "X = 1\n"),
        ("b.py.crv", "{}"),
        ("carvesettings.toml", "# Settings.\n"),
        (".git/config", "SECRET\n"),
        ("vendor/.git/config", "SECRET\n"),
        ("../outside/s.py", "SECRET = 1\n"),
    ])
}

#[track_caller]
fn assert_unreadable(tools: &Tools, path: &str) {
    for (tool, key) in [
        ("inspect", "node_id"),
        ("subtree", "node_id"),
        ("search", "scope"),
        ("project_import", "path"),
        ("delete", "node_id"),
    ] {
        let failure = tools.refused(tool, json!({key: path}), "forbidden");
        assert!(failure["rule"].is_string(), "{failure}");
    }
    tools.refused(
        "update",
        json!({"node_id": path, "snippet": "a = 1"}),
        "forbidden",
    );
    tools.refused(
        "move",
        json!({"node_id": path, "dest_parent_id": ".", "file_name": "mine"}),
        "forbidden",
    );
    tools.refused(
        "move",
        json!({"node_id": "X", "dest_parent_id": path}),
        "forbidden",
    );
}

#[track_caller]
fn assert_unmakeable(tools: &Tools, path: &str) {
    tools.refused(
        "insert",
        json!({"parent_id": ".", "file_name": path}),
        "forbidden",
    );
    tools.refused(
        "move",
        json!({"node_id": "a.py", "dest_parent_id": ".", "file_name": path}),
        "forbidden",
    );
    tools.refused(
        "project_serialize",
        json!({"output_path": path}),
        "forbidden",
    );
}

#[test]
fn paths_stay_inside_and_out_of_git_and_sidecars() {
    let project = project();
    let tools = project.tools();
    let outside = project
        .root()
        .with_file_name("outside")
        .display()
        .to_string();
    for path in [
        "..",
        "../outside/s.py",
        "vendor/../../outside",
        &outside,
        ".git",
        ".GIT/config",
        "vendor/.git/config",
        "b.py.crv",
    ] {
        assert_unreadable(&tools, path);
    }
    for path in [
        "../new.py",
        &format!("{outside}/new.py"),
        ".git/hooks/new",
        "new/.git",
        "a.py.crv",
        "vendor/carvesettings.toml",
    ] {
        assert_unmakeable(&tools, path);
    }
    tools.refused("delete", json!({"node_id": "vendor"}), "forbidden");
    assert!(tools.search(json!({"text": "SECRET"})).is_empty());
    let trace = format!("File \"{outside}/s.py\", line 1");
    assert!(
        tools.ok("error_locate", json!({"traceback": trace}))["frames"][0]["node_id"].is_null()
    );
}

#[test]
fn settings_are_read_but_never_written() {
    let project = project();
    let (tools, id) = (project.tools(), "carvesettings.toml");
    assert_eq!(tools.source(id), "# Settings.\n");
    tools.refused(
        "update",
        json!({"node_id": id, "snippet": "a = 1"}),
        "forbidden",
    );
    tools.refused(
        "insert",
        json!({"parent_id": id, "snippet": "a = 1"}),
        "forbidden",
    );
    tools.refused("delete", json!({"node_id": id}), "forbidden");
    tools.refused(
        "move",
        json!({"node_id": id, "dest_parent_id": ".", "file_name": "a.toml"}),
        "forbidden",
    );
}

#[test]
fn a_binary_file_is_not_text() {
    let project = Project::new(&[("a.png", "SECRET\0")]);
    let tools = project.tools();
    tools.refused("inspect", json!({"node_id": "a.png"}), "invalid_request");
    tools.refused(
        "update",
        json!({"node_id": "a.png", "snippet": "a"}),
        "invalid_request",
    );
    assert!(tools.search(json!({"text": "SECRET"})).is_empty());
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn links_lead_nowhere_that_a_path_could_not() {
        let project = project();
        for (link, target) in [
            ("file.py", "../outside/s.py"),
            ("folder", "../outside"),
            ("dangling.py", "../outside/new.py"),
            ("loop", "loop"),
            ("itself", "."),
            ("repository", ".git"),
            ("sidecar.json", "b.py.crv"),
            ("settings.toml", "carvesettings.toml"),
        ] {
            symlink(target, project.path(link)).unwrap();
        }
        let tools = project.tools();
        for path in [
            "file.py",
            "folder",
            "folder/s.py",
            "itself/folder/s.py",
            "dangling.py",
            "loop",
            "repository/config",
            "sidecar.json",
        ] {
            assert_unreadable(&tools, path);
        }
        for path in ["folder/new.py", "dangling.py/new.py", "repository/new"] {
            assert_unmakeable(&tools, path);
        }
        tools.refused(
            "insert",
            json!({"parent_id": ".", "file_name": "dangling.py"}),
            "conflict",
        );
        tools.refused(
            "update",
            json!({"node_id": "settings.toml", "snippet": "a = 1"}),
            "forbidden",
        );
        assert_eq!(tools.search(json!({"text": "SECRET|X"})), ["a.py::X"]);
        tools.ok("project_serialize", json!({"output_path": "copy"}));
        assert!(project.path("copy/a.py").exists());
        assert!(!project.path("copy/file.py").exists() && !project.path("copy/folder").exists());
    }

    #[test]
    fn an_edit_keeps_the_mode_and_the_link() {
        let project = project();
        let (file, link) = (project.path("a.py"), project.path("link.py"));
        fs::set_permissions(&file, Permissions::from_mode(0o750)).unwrap();
        symlink("a.py", &link).unwrap();
        let tools = project.tools();
        tools.ok(
            "update",
            json!({"node_id": "link.py::X", "snippet": "X = 2"}),
        );
        assert!(link.is_symlink());
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o750);
        tools.ok("delete", json!({"node_id": "link.py"}));
        assert_eq!(project.read("a.py"), "X = 2\n");

        fs::set_permissions(&file, Permissions::from_mode(0o444)).unwrap();
        tools.refused(
            "update",
            json!({"node_id": "X", "snippet": "X = 3"}),
            "forbidden",
        );
    }

    #[test]
    fn deleting_a_folder_spares_what_its_links_lead_to() {
        let project = project();
        project.write("sub/a.txt", "");
        symlink("../../outside", project.path("sub/link")).unwrap();
        project.tools().ok("delete", json!({"node_id": "sub"}));
        assert_eq!(project.read("../outside/s.py"), "SECRET = 1\n");
    }

    #[test]
    fn a_fifo_is_never_opened() {
        let project = project();
        assert!(
            project
                .program("mkfifo")
                .arg("pipe.py")
                .status()
                .unwrap()
                .success()
        );
        let tools = project.tools();
        tools.refused("inspect", json!({"node_id": "pipe.py"}), "invalid_request");
        tools.refused(
            "update",
            json!({"node_id": "pipe.py", "snippet": "a"}),
            "invalid_request",
        );
        assert_eq!(tools.search(json!({"text": "X"})), ["a.py::X"]);
        tools.ok("project_serialize", json!({"output_path": "copy"}));
    }
}
