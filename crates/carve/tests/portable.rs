//! Editing, where file systems differ. Unlike `it`, these also run on Windows and macOS.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

const BEFORE: &str = "def aux():\r\n    return 1\r\n";
const AFTER: &str = "def aux():\r\n    return 2\r\n";
const SNIPPET: &str = "def aux():\n    return 2";

struct Project(TempDir);

impl Project {
    fn with(file: &str) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        fs::create_dir_all(project.path(file).parent().unwrap()).unwrap();
        fs::write(project.path(file), BEFORE).unwrap();
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("a project").join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// What it printed, as an error if it failed.
    fn carve(&self, arguments: &[&str]) -> Result<String, String> {
        let output = Command::new(env!("CARGO_BIN_EXE_carve"))
            .args(arguments)
            .current_dir(self.path(""))
            .env("CARVE_STATE_DIR", self.0.path().join("state"))
            .stdin(Stdio::null())
            .output()
            .unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        if output.status.success() {
            Ok(text)
        } else {
            Err(text)
        }
    }

    fn update(&self, id: &str) -> Result<String, String> {
        self.carve(&["update", id, SNIPPET])
    }

    fn create(&self, name: &str) -> Result<String, String> {
        self.carve(&["insert", ".", "x = 1", "--file-name", name])
    }
}

#[test]
fn an_edit_a_move_and_a_deletion_are_undone() {
    let project = Project::with("src/a.py");
    // To Windows this name is also a device.
    project.update("aux").unwrap();
    project
        .carve(&["move", "src/a.py", ".", "--file-name", "lib/b.py"])
        .unwrap();
    assert_eq!(project.read("lib/b.py"), AFTER);
    project.carve(&["delete", "lib"]).unwrap();
    assert!(!project.path("lib").exists());
    for _ in 0..3 {
        project.carve(&["undo"]).unwrap();
    }
    assert_eq!(project.read("src/a.py"), BEFORE);
}

#[test]
fn a_long_path_is_inside_the_workspace() {
    let file = format!("{}a.py", "a-folder-with-a-long-name/".repeat(12));
    let project = Project::with(&file);
    project.update(&format!("{file}::aux")).unwrap();
    assert_eq!(project.read(&file), AFTER);
}

#[test]
fn a_file_keeps_its_hard_links() {
    let project = Project::with("a.py");
    fs::hard_link(project.path("a.py"), project.path("b.txt")).unwrap();
    project.update("a.py::aux").unwrap();
    assert_eq!(project.read("b.txt"), AFTER);
}

#[test]
fn a_name_in_another_case_overwrites_nothing() {
    let project = Project::with("a.py");
    let ignores_case = project.path("A.PY").exists();
    assert_eq!(project.create("A.PY").is_err(), ignores_case);
    assert_eq!(project.read("a.py"), BEFORE);
    for name in [".GIT/config", "CarveSettings.toml"] {
        assert!(project.create(name).unwrap_err().contains("forbidden"));
    }
}

#[cfg(windows)]
#[test]
fn no_file_is_made_of_a_device_or_a_stream() {
    let project = Project::with("a.py");
    for name in ["nul", "con.py", "a.py:hidden", "b.py."] {
        let refusal = project.create(name).unwrap_err();
        assert!(refusal.contains("on Windows"), "{refusal}");
    }
}

#[cfg(windows)]
#[test]
fn a_file_that_is_held_open_is_refused_whole_or_waited_for() {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READ: u32 = 1;

    let project = Project::with("a.py");
    let held = fs::File::options()
        .read(true)
        .share_mode(SHARE_READ)
        .open(project.path("a.py"))
        .unwrap();
    project.update("a.py::aux").unwrap_err();
    assert_eq!(project.read("a.py"), BEFORE);
    let is_staged = || {
        let mut entries = fs::read_dir(project.path("")).unwrap().flatten();
        entries.any(|it| it.file_name().to_string_lossy().starts_with(".carve-"))
    };
    assert!(!is_staged());

    std::thread::scope(|scope| {
        let update = scope.spawn(|| project.update("a.py::aux"));
        while !is_staged() && !update.is_finished() {
            std::thread::yield_now();
        }
        drop(held);
        update.join().unwrap().unwrap();
    });
    assert_eq!(project.read("a.py"), AFTER);
}
