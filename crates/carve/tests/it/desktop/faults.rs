//! Each thing that can be missing or hung has an error of its own.

use serde_json::json;

use super::stage::{Stage, Toolkit, reports, text};
use crate::support::{BINARY, Mcp, Project, Run};

#[test]
fn a_hung_app_holds_up_no_other() {
    let mut stage = Stage::new();
    let (hung, other) = (
        stage.open(Toolkit::Gtk3, "Hung"),
        stage.open(Toolkit::Qt, "Other"),
    );
    let (hang, save) = (
        stage.on(&hung, "Hang", json!({})),
        stage.on(&hung, "Save", json!({})),
    );
    let failure = stage.refused("click", hang, "app_not_responding");
    assert!(text(&failure["error"]).contains("had been sent"));

    let about_hung = [
        stage.send("click", save),
        stage.send("observe", json!({"window": hung.window})),
    ];
    assert!(stage.names(&other).contains(&"Save".into()));
    assert_eq!(
        stage.mcp.received,
        [json!(null); 0],
        "they were answered first"
    );
    stage.click(&other, "Save");
    other.gets("Save");
    for id in about_hung {
        assert_eq!(stage.answer(id)["code"], "app_not_responding");
    }
}

#[test]
fn an_app_that_was_suspended_works_again() {
    let (mut stage, app) = Stage::of(Toolkit::Gtk4);
    let save = stage.on(&app, "Save", json!({}));
    app.signal("STOP");
    stage.refused("click", save.clone(), "app_not_responding");
    app.signal("CONT");
    stage.click(&app, "Row 0");
    stage.ok("click", save);
    assert_eq!(app.until("Save"), ["Row 0"]);
}

#[test]
fn a_closed_window_is_reported_and_then_not_found() {
    let (mut stage, app) = Stage::of(Toolkit::Gtk3);
    let waited = stage.refused(
        "wait",
        json!({"window": app.window, "query": "Nothing", "timeout_ms": 50}),
        "wait_timeout",
    );
    assert!(text(&waited["error"]).contains("Nothing"));
    let gone = stage.send(
        "wait",
        json!({"query": "probe", "gone": true, "timeout_ms": 60_000}),
    );
    let closed = stage.ok(
        "keypress",
        json!({"window": app.window, "key": "alt+F4", "unsafe_ok": true}),
    );
    assert!(reports(&closed, "went", "Probe"), "{closed}");
    assert_eq!(stage.answer(gone)["success"], true);
    for tool in ["observe", "capture", "focus_window"] {
        stage.refused(tool, json!({"window": app.window}), "window_not_found");
    }
}

#[test]
fn without_a_display_the_editor_still_works() {
    let project = Project::sample();
    let mut mcp = Mcp::start(
        project
            .command(&["serve", "--mcp", "--desktop"])
            .env_remove("DISPLAY"),
    );
    assert!(
        mcp.call("desktop_list_windows", json!({}))
            .error()
            .starts_with("no_display: ")
    );
    mcp.call("subtree", json!({"node_id": "app.py"})).ok();
    let doctor = Run::of(project.command(&["doctor"]).env_remove("DISPLAY"), b"");
    assert_eq!(doctor.code, Some(1));
    assert!(
        doctor.stdout.contains("FAILED  display")
            && doctor.stdout.contains("ok      private desktop"),
        "{doctor:?}"
    );
    let bare = Run::of(
        project
            .command(&["doctor"])
            .env_remove("DISPLAY")
            .env("PATH", ""),
        b"",
    );
    assert!(
        bare.stdout.contains("Run: sudo apt-get install xvfb"),
        "{bare:?}"
    );
}

#[test]
fn without_a_bus_only_looking_at_controls_fails() {
    let (mut stage, app) = Stage::of(Toolkit::Gtk3);
    let save = stage.at(&app, "Save");
    stage.carve(&["doctor"]).ok();
    stage.run("xprop -root -remove AT_SPI_BUS");
    let busless = |args: &[&str]| {
        let mut command = stage.program(BINARY);
        command.args(args).env(
            "DBUS_SESSION_BUS_ADDRESS",
            format!("unix:path={}", stage.project.path("none").display()),
        );
        command
    };
    assert!(
        Run::of(&mut busless(&["doctor"]), b"")
            .stdout
            .contains("FAILED  accessibility bus")
    );
    stage.mcp = Mcp::start(&mut busless(&["serve", "--mcp", "--desktop", "--json"]));
    stage.refused(
        "observe",
        json!({"window": app.window}),
        "accessibility_unavailable",
    );
    stage.capture(json!({"window": app.window}));
    assert_eq!(stage.ok("click", save)["label_checked"], false);
    app.gets("Save");
}
