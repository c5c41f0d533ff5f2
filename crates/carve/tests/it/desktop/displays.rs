//! Pictures, several monitors, and a desktop with no window manager.

use carve_desktop::PrivateOptions;
use serde_json::json;

use super::stage::{App, Stage, Toolkit, until};

const RED: [u8; 3] = [255, 0, 0];

fn red_terminal(stage: &mut Stage, geometry: &str) -> App {
    let mut xterm = stage.program("xterm");
    xterm.args([
        "-T",
        "Red",
        "-bg",
        "#ff0000",
        "-geometry",
        geometry,
        "-e",
        "cat",
    ]);
    let app = stage.start(&mut xterm, "Red", "");
    until(|| stage.capture(json!({"window": app.window})).share_of(RED) > 0.9);
    app
}

fn a_covered_window_is_captured_and_operated(options: &PrivateOptions) {
    let mut stage = Stage::with(options);
    let app = stage.open(Toolkit::Gtk3, "Probe");
    stage.put(&app, 100, 100);
    let button = stage.on(&app, "Delete", json!({}));
    let open = stage.capture(button.clone());
    assert_eq!(stage.element(&app, "Delete")["bounds"]["width"], open.width);

    let _cover = red_terminal(&mut stage, "200x70+0+0");
    assert!(stage.capture(json!({"display": 0})).share_of(RED) > 0.5);
    let covered = stage.capture(json!({"window": app.window}));
    assert!(covered.share_of(RED) == 0.0 && covered.share_of([0; 3]) < 0.05);
    assert!(stage.capture(json!({"window": app.window, "marks": true})) != covered);
    stage.click(&app, "Save");
    app.gets("Save");
    stage.type_into(&app, "Name", "ü");
    app.gets("Name=ü");
    assert!(stage.capture(button.clone()).width == open.width);
    stage.click(&app, "File");
    stage.click(&app, "Open");
    app.gets("Open");
}

#[test]
fn a_covered_window_is_captured() {
    a_covered_window_is_captured_and_operated(&PrivateOptions::default());
}

#[test]
fn all_works_with_no_window_manager() {
    a_covered_window_is_captured_and_operated(&PrivateOptions {
        window_manager: false,
        ..Default::default()
    });
}

#[test]
fn each_monitor_has_its_picture_and_the_gap_between_takes_no_click() {
    let mut stage = Stage::with(&PrivateOptions {
        size: (3400, 1000),
        ..Default::default()
    });
    stage.run("xrandr --setmonitor left 800/200x600/150+0+0 screen");
    stage.run("xrandr --setmonitor *right 2400/600x1000/250+1000+0 none");
    let _left = red_terminal(&mut stage, "80x24+20+20");
    let (main, second) = (
        stage.capture(json!({"display": 0})),
        stage.capture(json!({"display": 1})),
    );
    assert_eq!(
        [main.width, main.height, second.width, second.height],
        [1920, 800, 800, 600]
    );
    assert!(main.share_of(RED) == 0.0 && second.share_of(RED) > 0.2);
    stage.refused("capture", json!({"display": 2}), "invalid_request");

    let app = stage.open(Toolkit::Gtk3, "Probe");
    stage.put(&app, 2500, 100);
    stage.click(&app, "Save");
    app.gets("Save");
    stage.put(&app, 850, 100);
    stage.refused(
        "click",
        json!({"window": app.window, "x": 20, "y": 50}),
        "out_of_target_window",
    );
    stage.put(&app, 3200, 100);
    assert_eq!(
        stage.listed(&app)["frame"]["width"],
        stage.capture(json!({"window": app.window})).width
    );
}
