//! Windows in which rectangles, names or the focus mislead.

use serde_json::json;

use super::stage::{APPS, App, Stage, Toolkit};

fn page() -> (Stage, App) {
    let mut stage = Stage::new();
    let app = stage.start(
        &mut stage.chromium(&format!("file://{APPS}/traps.html")),
        "Probe",
        "Cancel",
    );
    (stage, app)
}

#[test]
fn a_click_on_a_page_reaches_what_it_names_or_nothing() {
    let (mut stage, app) = page();
    for name in ["read more", "Cancel"] {
        stage.click(&app, name);
        app.gets(name);
    }
    let veiled = stage.on(&app, "Veiled", json!({}));
    stage.refused("click", veiled, "not_actionable");
    let misnamed = stage.on(&app, "Tidy", json!({}));
    stage.gated("click", misnamed);
    let twice = stage.on(&app, "Edit", json!({"count": 2}));
    stage.gated("click", twice);
    stage.click(&app, "Far");
    assert_eq!(app.until("Far"), ["Edit"]);
}

#[test]
fn text_on_a_page_presses_nothing_unasked() {
    let (mut stage, app) = page();
    for (name, text) in [
        ("Outside", "a\n"),
        ("Message", "a\n"),
        ("Code", "1234 5678"),
    ] {
        let typing = stage.on(&app, name, json!({"text": text}));
        stage.gated("type", typing);
    }
    stage.type_into(&app, "Query", "a b\n");
    app.gets("Search");
    stage.type_into(&app, "Card", "1234hunter2");
    assert!(!stage.mcp.call("history", json!({})).ok().contains("hunter"));

    stage.set(&app, "Count", 42);
    app.gets("Count=42");
    let too_long = stage.on(&app, "Short", json!({"value": "abcdef"}));
    stage.refused("set_value", too_long, "not_actionable");
    stage.click(&app, "Fixed");
    stage.refused(
        "type",
        json!({"window": app.window, "text": "a"}),
        "not_actionable",
    );
}

#[test]
fn links_shortcuts_and_moves_of_focus_in_gtk_3_are_seen() {
    let mut stage = Stage::new();
    let app = stage.start(
        stage.probe(Toolkit::Gtk3, "Probe").arg("traps"),
        "Probe",
        "Save",
    );
    assert_eq!(
        stage.type_into(&app, "Password", "hunter2")["target"]["name"],
        "Password"
    );
    assert!(!stage.mcp.call("history", json!({})).ok().contains("hunter"));
    let label = stage
        .elements(&app, false)
        .into_iter()
        .find(|it| it["name"] == "Delete account")
        .unwrap();
    stage.gated(
        "click",
        json!({"window": app.window, "element": label["element"]}),
    );
    for (name, more) in [
        ("Name", json!({"text": "a#"})),
        ("Name", json!({"text": "a", "replace": true})),
        ("Code", json!({"text": "1234 5678"})),
    ] {
        let typing = stage.on(&app, name, more);
        stage.gated("type", typing);
    }
    stage.gated("keypress", json!({"window": app.window, "key": "ctrl+;"}));
    stage.click(&app, "Save");
    app.gets("Save");
}
