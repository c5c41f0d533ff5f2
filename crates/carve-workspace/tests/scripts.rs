//! A script with no extension takes part in project-wide calls.

use carve_workspace::{Setup, Task, Workspace};

#[test]
fn a_name_is_found_in_a_script_that_only_its_shebang_marks() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text| std::fs::write(folder.path().join(name), text).unwrap();
    write(
        "deploy",
        "\u{feff}#!/usr/bin/env python3\r\ndef ship():\r\n    pass\r\n",
    );
    write("NOTES", "def ship():\n    pass\n");
    let setup = Setup {
        path: Some(folder.path().to_owned()),
        ..Setup::default()
    };
    let (workspace, task) = (Workspace::open(&setup).unwrap(), Task::default());
    let found = workspace.view(&task).unwrap().resolve("ship").unwrap();
    assert_eq!(found.id(), "deploy::ship");
}
