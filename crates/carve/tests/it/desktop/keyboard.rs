//! Any text on any layout, and a keyboard that is left as it was found.

use serde_json::json;

use super::stage::{Stage, Toolkit, text, until};

const MIXED: &str = "yz@{/_ ÄÉßé ^`~<€ Привет 日本語 😀";

/// More different characters than there are keys to borrow, twice over.
fn many() -> String {
    (0..40)
        .filter_map(|step| char::from_u32(0x4e00 + step * 7))
        .collect::<String>()
        .repeat(2)
}

fn on_each_layout(toolkit: Toolkit) {
    let (mut stage, app) = Stage::of(toolkit);
    for layout in ["us", "de", "fr", "ru,us"] {
        stage.run(&format!("setxkbmap {layout}"));
        let (before, wanted) = (stage.input_state(), format!("{layout} {MIXED}{}", many()));
        stage.set(&app, "Name", wanted.as_str());
        app.gets(&format!("Name={wanted}"));
        assert_eq!(stage.input_state(), before, "{layout}");
    }
}

#[test]
fn gtk_3_gets_mixed_scripts_on_each_layout() {
    on_each_layout(Toolkit::Gtk3);
}

#[test]
fn gtk_4_gets_mixed_scripts_on_each_layout() {
    on_each_layout(Toolkit::Gtk4);
}

#[test]
fn qt_gets_mixed_scripts_on_each_layout() {
    on_each_layout(Toolkit::Qt);
}

#[test]
fn chromium_gets_mixed_scripts_on_each_layout() {
    on_each_layout(Toolkit::Chromium);
}

#[test]
fn a_terminal_with_no_tree_is_captured_and_operated() {
    let mut stage = Stage::new();
    let mut xterm = stage.program("xterm");
    xterm.args(["-T", "Terminal", "-bg", "#102030", "-e", "cat > typed"]);
    let app = stage.start(&mut xterm, "Terminal", "");
    let observed = stage.ok("observe", json!({"window": app.window}));
    assert!(
        observed["elements"] == json!([])
            && text(&observed["note"]).contains("no accessibility tree")
    );
    until(|| {
        stage
            .capture(json!({"window": app.window}))
            .share_of([0x10, 0x20, 0x30])
            > 0.9
    });
    let clicked = stage.ok("click", json!({"window": app.window, "x": 50, "y": 50}));
    assert!(
        clicked["label_checked"] == false
            && text(&clicked["note"]).contains("could not be checked")
    );
    let wanted = format!("delete {MIXED}{}\n", many());
    stage.ok("type", json!({"window": app.window, "text": wanted}));
    until(|| stage.project.read("typed").ends_with('\n'));
    assert_eq!(stage.project.read("typed"), wanted);
    app.signal("STOP");
    stage.refused(
        "keypress",
        json!({"window": app.window, "key": "a"}),
        "app_not_responding",
    );
}

#[test]
fn caps_lock_and_held_keys_change_nothing() {
    let (mut stage, app) = Stage::of(Toolkit::Gtk3);
    stage.run("xdotool key Caps_Lock");
    stage.type_into(&app, "Name", "aB1é");
    app.gets("Name=aB1é");
    assert!(stage.run("xset q").contains("Caps Lock:   on"));
    stage.run("xdotool keydown ctrl");
    stage.refused(
        "type",
        json!({"window": app.window, "text": "e"}),
        "input_diverted",
    );
    stage.run("xdotool keyup ctrl");
    stage.refused(
        "type",
        json!({"window": app.window, "text": "ab\u{1b}"}),
        "unsupported_character",
    );
    stage.refused(
        "type",
        json!({"window": app.window, "text": "x".repeat(100_001)}),
        "invalid_request",
    );
    stage.press(&app, "shift+c");
    assert_eq!(app.next(), "Name=aB1éC");
}

#[test]
fn a_server_that_is_stopped_or_killed_leaves_no_key_behind() {
    let (mut stage, app) = Stage::of(Toolkit::Gtk3);
    let before = stage.input_state();
    let typing = json!({"window": app.window, "text": "ЖA".repeat(10_000)});
    stage.send("type", typing.clone());
    until(|| stage.input_state() != before);
    stage.mcp.process.signal("TERM");
    stage.mcp.process.finish();
    assert_eq!(stage.input_state(), before);

    stage.mcp = stage.serve(&["--json"]);
    stage.send("type", typing);
    until(|| stage.input_state() != before);
    stage.mcp = stage.serve(&["--json"]);
    assert!(!stage.input_state().contains("=down"));
    until(|| stage.call("focus_window", json!({"window": app.window}))["success"] == true);
    assert_eq!(stage.input_state(), before);
}
