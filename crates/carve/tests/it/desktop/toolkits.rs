//! What must hold in every toolkit, on a window with the same controls in each.

use serde_json::json;

use super::gnome::shared_stage;
use super::stage::{App, Stage, Toolkit, reports, text, with};
use super::sway::FLOATING;

macro_rules! suite {
    ($(#[$mark:meta])? $module:ident, $toolkit:ident, $stage:expr $(, $more:ident)*) => {
        mod $module {
            use super::*;

            suite!(@ $(#[$mark])? controls_are_read_and_operated, $toolkit, $stage);
            suite!(@ $(#[$mark])? destructive_controls_are_gated_however_reached, $toolkit, $stage);
            suite!(@ $(#[$mark])? agreeing_to_delete_is_gated, $toolkit, $stage);

            $(#[test]
            fn $more() {
                super::$more(Toolkit::$toolkit);
            })*
        }
    };
    (@ $(#[$mark:meta])? $check:ident, $toolkit:ident, $stage:expr) => {
        #[test]
        $(#[$mark])?
        fn $check() {
            super::$check(Toolkit::$toolkit, $stage);
        }
    };
}

suite!(
    gtk3,
    Gtk3,
    Stage::new(),
    bounds_are_picture_pixels_at_double_scale
);
suite!(
    gtk4,
    Gtk4,
    Stage::new(),
    bounds_are_picture_pixels_at_double_scale
);
suite!(
    qt,
    Qt,
    Stage::new(),
    bounds_are_picture_pixels_at_double_scale
);
suite!(
    chromium,
    Chromium,
    Stage::new(),
    bounds_are_picture_pixels_at_double_scale
);
suite!(gtk3_on_sway, Gtk3, Stage::on_sway(FLOATING));
suite!(gtk4_on_sway, Gtk4, Stage::on_sway(FLOATING));
suite!(qt_on_sway, Qt, Stage::on_sway(FLOATING));
suite!(
    #[ignore = "needs GNOME"]
    gtk3_on_gnome,
    Gtk3,
    shared_stage(&[])
);
suite!(
    #[ignore = "needs GNOME"]
    gtk4_on_gnome,
    Gtk4,
    shared_stage(&[])
);
suite!(
    #[ignore = "needs GNOME"]
    qt_on_gnome,
    Qt,
    shared_stage(&[])
);

fn controls_are_read_and_operated(toolkit: Toolkit, mut stage: Stage) {
    let app = stage.open(toolkit, "Probe");
    for (name, role) in [
        ("Name", "text_input"),
        ("Gift", "checkbox"),
        ("Volume", "slider"),
        ("Size", "dropdown"),
        ("Save", "button"),
    ] {
        assert_eq!(stage.element(&app, name)["role"], role);
    }
    let shown = stage.names(&app);
    assert!(
        shown.contains(&"Row 0".into()) && !shown.contains(&"Row 30".into()),
        "{shown:?}"
    );
    assert!(
        !shown
            .iter()
            .any(|it| it.starts_with("Gtk") || it == "Size 9"),
        "{shown:?}"
    );

    assert_eq!(stage.click(&app, "Save")["target"]["name"], "Save");
    app.gets("Save");
    stage.type_into(&app, "Name", "Ada");
    stage.type_into(&app, "Password", "hunter2");
    app.gets("Password=hunter2");
    let typed = stage.type_into(&app, "Name", " L");
    app.gets("Name=Ada L");
    assert!(
        typed["changes"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["value"] == "Ada L"),
        "{typed}"
    );
    assert!(
        !json!(stage.elements(&app, true))
            .to_string()
            .contains("hunter")
    );
    stage.set(&app, "Name", "Grace");
    app.gets("Name=Grace");
    stage.set(&app, "Name", "");
    app.gets("Name=");
    stage.type_into(&app, "Notes", "one\r\ntwo");
    app.gets("Notes=one\\ntwo");
    assert!(reports(&stage.set(&app, "Gift", true), "changed", "Gift"));
    stage.set(&app, "Gift", true);
    stage.set(&app, "Volume", 40);
    assert_eq!([app.next(), app.next()], ["gift=true", "Volume=40"]);
    stage.set(&app, "Size", "Large");
    app.gets("Size=Large");
    let unknown = stage.on(&app, "Size", json!({"value": "Huge"}));
    assert!(
        text(&stage.refused("set_value", unknown, "invalid_request")["error"]).contains("Small")
    );

    let locked = stage.on(&app, "Locked", json!({}));
    stage.refused("click", locked, "not_actionable");

    let (save, vanish) = (
        stage.on(&app, "Save", json!({})),
        stage.on(&app, "Vanish", json!({})),
    );
    let vanished = stage.ok("click", vanish.clone());
    assert!(reports(&vanished, "went", "Vanish"), "{vanished}");
    stage.refused("click", vanish, "unknown_element");
    stage.ok("click", save);
    assert_eq!(app.until("Save"), ["Vanish"]);
    stage.click(&app, "Row 23");
    app.gets("Row 23");
}

fn destructive_controls_are_gated_however_reached(toolkit: Toolkit, mut stage: Stage) {
    let app = stage.open(toolkit, "Probe");
    let key = |key: &str| json!({"window": app.window, "key": key});
    let (by_id, by_point) = (
        stage.on(&app, "Delete", json!({})),
        stage.at(&app, "Delete"),
    );
    assert_eq!(stage.gated("click", by_id.clone())["label"], "Delete");
    stage.gated("click", by_point.clone());
    stage.gated(
        "drag",
        with(
            by_point.clone(),
            json!({"to_x": by_point["x"], "to_y": by_point["y"]}),
        ),
    );
    let left_edge = stage.element(&app, "Delete")["bounds"]["x"]
        .as_i64()
        .unwrap();
    // GTK 4 leaves the padding out of a button's bounds.
    let padding = if toolkit == Toolkit::Gtk4 { 8 } else { -1 };
    stage.gated("click", with(by_point, json!({"x": left_edge - padding})));
    for child in stage
        .elements(&app, true)
        .iter()
        .filter(|it| it["parent"] == by_id["element"])
    {
        stage.gated(
            "click",
            json!({"window": app.window, "element": child["element"]}),
        );
    }

    // Save is just before Delete in the tab order.
    stage.click(&app, "Save");
    app.gets("Save");
    let tabbed = stage.gated("type", json!({"window": app.window, "text": "\t "}));
    assert_eq!(tabbed["typed"], 1);
    for name in ["Space", "Return", "shift+Return"] {
        stage.gated("keypress", key(name));
    }
    stage.gated("type", json!({"window": app.window, "text": "\n"}));
    if toolkit != Toolkit::Gtk4 {
        let submit = stage.on(&app, "Name", json!({"text": "Ada\n"}));
        assert_eq!(stage.gated("type", submit)["label"], "Send");
        stage.type_into(&app, "Name", "d e");
        stage.gated("keypress", key("Return"));
        stage.gated("keypress", key("alt+d"));
    }
    if toolkit == Toolkit::Chromium {
        let fixed = stage.at(&app, "Buy now");
        stage.gated("click", fixed);
    } else {
        menus_are_gated(&mut stage, &app, toolkit);
    }
    stage.ok("click", with(by_id, json!({"unsafe_ok": true})));
    app.gets("Delete");
}

fn menus_are_gated(stage: &mut Stage, app: &App, toolkit: Toolkit) {
    if toolkit != Toolkit::Gtk4 {
        stage.gated("keypress", json!({"window": app.window, "key": "ctrl+e"}));
        stage.press(app, "ctrl+o");
        app.gets("Open");
    }
    assert!(reports(&stage.click(app, "File"), "appeared", "Erase"));
    let (by_id, by_point) = (stage.on(app, "Erase", json!({})), stage.at(app, "Erase"));
    stage.gated("click", by_id);
    stage.gated("click", by_point);
    stage.gated("type", json!({"window": app.window, "text": "e"}));
    stage.click(app, "Open");
    app.gets("Open");
}

#[test]
fn a_context_menu_of_qt_is_gated_since_it_cannot_be_read() {
    let (mut stage, app) = Stage::of(Toolkit::Qt);
    let right = stage.on(&app, "Name", json!({"button": "right"}));
    let field = stage.element(&app, "Name")["bounds"].take();
    let inside = |name: &str| field[name].as_i64().unwrap() + 12;
    let entry = json!({"window": app.window, "x": inside("x"), "y": inside("y")});
    stage.ok("click", right);
    stage.gated("click", entry.clone());
    let reply = stage.ok("click", with(entry, json!({"unsafe_ok": true})));
    assert_eq!(reply["label_checked"], false);
    app.gets("Discard");
    keys_in_an_unread_menu_are_gated(&mut stage, &app);
}

#[test]
#[ignore = "needs GNOME"]
fn a_context_menu_of_qt_on_gnome_is_gated() {
    let mut stage = shared_stage(&[]);
    let app = stage.open(Toolkit::Qt, "Probe");
    keys_in_an_unread_menu_are_gated(&mut stage, &app);
}

fn keys_in_an_unread_menu_are_gated(stage: &mut Stage, app: &App) {
    let key = |key: &str| json!({"window": app.window, "key": key});
    stage.press(app, "F2");
    stage.press(app, "Down");
    for name in ["Return", "Space", "d"] {
        let refusal = stage.gated("keypress", key(name));
        assert!(text(&refusal["label"]).contains("menu"), "{refusal}");
    }
    stage.gated("type", json!({"window": app.window, "text": "d"}));
    stage.press(app, "Escape");
    stage.press(app, "d");
    app.gets("Name=d");
    stage.press(app, "F2");
    let reply = stage.ok("keypress", with(key("d"), json!({"unsafe_ok": true})));
    assert_eq!(reply["label_checked"], false);
    app.gets("Discard");
}

fn agreeing_to_delete_is_gated(toolkit: Toolkit, mut stage: Stage) {
    let app = stage.open(toolkit, "Probe");
    let save = stage.on(&app, "Save", json!({}));
    stage.click(&app, "Ask");
    let dialog = if toolkit == Toolkit::Chromium {
        app.window.clone()
    } else {
        stage.window("Question")
    };
    stage.wait_for(&dialog, "Yes");
    if toolkit != Toolkit::Chromium {
        // A modal dialog blocks input to its window, and no look at it.
        assert!(stage.names(&app).contains(&"Save".into()));
        assert!(text(&stage.refused("click", save, "window_not_found")["error"]).contains(&dialog));
    }
    let (by_id, by_point) = (
        stage.on(&dialog, "Yes", json!({})),
        stage.at(&dialog, "Yes"),
    );
    assert_eq!(
        stage.gated("click", by_id)["label"],
        "Yes to: Delete 3 files?"
    );
    stage.gated("click", by_point);
    stage.click(&dialog, "No");
    assert_eq!(app.until("No"), ["Ask"]);
}

fn bounds_are_picture_pixels_at_double_scale(toolkit: Toolkit) {
    let options = carve_desktop::PrivateOptions {
        size: (2600, 1800),
        ..Default::default()
    };
    let mut stage = Stage::with(&options);
    let mut command = stage.probe(toolkit, "Probe");
    match toolkit {
        Toolkit::Chromium => {
            command.args(["--force-device-scale-factor=2", "--window-size=1200,850"])
        }
        _ => command.env("GDK_SCALE", "2").env("QT_SCALE_FACTOR", "2"),
    };
    let app = stage.start(&mut command, "Probe", "Save");
    let (picture, frame) = (
        stage.capture(json!({"window": app.window})),
        stage.listed(&app)["frame"].take(),
    );
    assert_eq!(
        picture.width,
        frame["width"].as_u64().unwrap().min(1920) as u32
    );
    assert_eq!(
        stage.elements(&app, false)[0]["bounds"]["width"],
        picture.width
    );
    for name in ["Save", "Row 0", "Vanish"] {
        let point = stage.at(&app, name);
        assert_eq!(stage.ok("click", point)["target"]["name"], name);
        app.gets(name);
    }
    let delete = stage.at(&app, "Delete");
    stage.gated("click", delete);
}

#[test]
fn a_hidden_page_of_gtk_4_is_left_out_even_after_it_has_shown() {
    let (mut stage, app) = Stage::of(Toolkit::Gtk4);
    for (page, other) in [("Two", "One"), ("One", "Two")] {
        stage.click(&app, page);
        let names = stage.names(&app);
        assert!(
            names.contains(&format!("On page {page}"))
                && !names.contains(&format!("On page {other}")),
            "{names:?}"
        );
    }
}

fn only_the_rows_in_view_are_read(toolkit: Toolkit) {
    let mut stage = Stage::new();
    let app = stage.start(stage.probe(toolkit, "Table").arg("table"), "Table", "Row 0");
    assert!(stage.elements(&app, true).len() < 200);
    let early = stage.on(&app, "Row 2", json!({"count": 2}));
    let scrolled = stage.ok(
        "scroll",
        json!({"window": app.window, "direction": "down", "amount": 50}),
    );
    assert!(reports(&scrolled, "went", "Row 0"), "{scrolled}");
    stage.click(&app, &new_row(&scrolled));
    stage.ok("click", early);
    app.gets("Row 2");
    stage.press(&app, "ctrl+End");
    stage.wait_for(&app, "Row 99999");
    let last = stage.on(&app, "Row 99998", json!({"count": 2}));
    stage.ok("click", last);
    app.gets("Row 99998");
}

/// A row that a reply says has appeared.
fn new_row(reply: &serde_json::Value) -> String {
    let appeared = reply["changes"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["change"] == "appeared");
    appeared
        .map(|it| text(&it["name"]))
        .filter(|it| it.starts_with("Row"))
        .nth(4)
        .unwrap()
}

#[test]
fn of_100_000_rows_in_gtk_only_those_in_view_are_read() {
    only_the_rows_in_view_are_read(Toolkit::Gtk3);
}

#[test]
fn of_100_000_rows_in_qt_only_those_in_view_are_read() {
    only_the_rows_in_view_are_read(Toolkit::Qt);
}
