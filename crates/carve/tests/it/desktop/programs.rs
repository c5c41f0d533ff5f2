//! Everyday tasks in real programs, through MCP alone.

use serde_json::json;

use super::stage::{APPS, Stage, reports, text, until};

#[test]
fn a_file_is_written_and_saved_in_mousepad_by_its_menus() {
    let mut stage = Stage::new();
    let app = stage.start(&mut stage.program("mousepad"), "Mousepad", "text_input");
    let content = "Grüße aus dem Test\n\tsecond line 😀\n";
    stage.ok("type", json!({"window": app.window, "text": content}));
    stage.click(&app, "File");
    let quit = stage.on(&app, "Quit", json!({}));
    stage.gated("click", quit);
    stage.click(&app, "Save As...");
    let dialog = stage.window("Save As");
    let path = stage.project.path("saved.txt");
    stage.set(&dialog, "Name:", path.to_str().unwrap());
    until(|| stage.element(&dialog, "Save")["states"] == json!(["default"]));
    stage.click(&dialog, "Save");
    stage.window("saved.txt - Mousepad");
    assert_eq!(stage.project.read("saved.txt"), content);
}

#[test]
fn a_sum_is_done_in_gnome_calculator() {
    let mut stage = Stage::new();
    let app = stage.start(&mut stage.program("gnome-calculator"), "Calculator", "=");
    let keys = ["1", "2", "×", "7", "+", "5", "="].map(|key| stage.on(&app, key, json!({})));
    let steps = keys.map(|kwargs| json!({"tool": "desktop_click", "kwargs": kwargs}));
    stage.ok("batch", json!({"steps": steps}));
    stage.wait_for(&app, "89");
    assert!(
        stage
            .elements(&app, false)
            .iter()
            .any(|it| it["role"] == "text_input" && it["value"] == "89")
    );
    stage.click(&app, "Basic");
    stage.click(&app, "Advanced");
    stage.wait_for(&app, "cos");
}

#[test]
fn a_setting_is_changed_in_featherpad() {
    let mut stage = Stage::new();
    let app = stage.start(
        stage.program("featherpad").arg("--standalone"),
        "Untitled",
        "Options",
    );
    stage.click(&app, "Options");
    stage.click(&app, "Preferences");
    let dialog = stage.window("Preferences");
    stage.set(&dialog, "Do not show toolbar", true);
    assert!(reports(
        &stage.click(&dialog, "Close"),
        "went",
        "Preferences"
    ));
    assert!(!stage.names(&app).contains(&"Reload".into()));
    stage.gated("keypress", json!({"window": app.window, "key": "ctrl+q"}));
    stage.ok(
        "keypress",
        json!({"window": app.window, "key": "ctrl+q", "unsafe_ok": true}),
    );
    let settings = stage.project.path("../home/.config/featherpad/fp.conf");
    until(|| std::fs::read_to_string(&settings).is_ok_and(|it| it.contains("noToolbar=true")));
}

#[test]
fn a_form_is_filled_in_and_sent_in_chromium() {
    let mut stage = Stage::new();
    let app = stage.start(&mut stage.chromium("about:blank"), "Chromium", "Address");
    let address = stage.on(
        &app,
        "Address and search bar",
        json!({"text": format!("file://{APPS}/page.html\n"), "replace": true}),
    );
    stage.ok("type", address);
    stage.wait_for(&app, "Volume");
    let filled = stage.type_into(&app, "Name", "Zoë\thunter2\tRing twice.\nThanks\t ");
    assert!(reports(&filled, "changed", "Gift"), "{filled}");
    stage.set(&app, "Size", "Large");
    let send = stage.on(&app, "Send", json!({"unsafe_ok": true}));
    stage.ok("click", send);
    for wanted in [
        "Name=Zoë",
        "Password=hunter2",
        "Notes=Ring twice.\\nThanks",
        "gift=true",
        "Size=Large",
        "Send",
    ] {
        app.gets(wanted);
    }
    let history = stage.mcp.call("history", json!({})).ok();
    assert!(
        history.contains("Large") && !history.contains("hunter"),
        "{history}"
    );
    assert_eq!(text(&stage.element(&app, "Size")["value"]), "Large");
}
