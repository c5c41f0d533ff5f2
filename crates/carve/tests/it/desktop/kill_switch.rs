//! Rule 6.

use std::time::Duration;

use serde_json::json;

use super::stage::{Stage, Toolkit, until, with};
use crate::support::{BINARY, Run};

const STOPPED: &str = "kill_switch_activated";

/// Runs `carve desktop resume` on a terminal, and says whether it succeeded.
fn resume(stage: &Stage, answer: &str) -> bool {
    let mut terminal = stage.program("script");
    terminal.args([
        "--quiet",
        "--return",
        "--command",
        r#""$CARVE" desktop resume"#,
        "/dev/null",
    ]);
    Run::of(terminal.env("CARVE", BINARY), answer.as_bytes()).code == Some(0)
}

#[test]
fn esc_esc_cuts_typing_short_and_holds_until_a_person_resumes() {
    let (mut stage, app) = Stage::of(Toolkit::Gtk3);
    let before = stage.input_state();
    let typing = stage.send(
        "type",
        json!({"window": app.window, "text": "Ж".repeat(20_000)}),
    );
    app.gets("Name=Ж");
    stage.run("xdotool key Escape Escape");
    let failure = stage.answer(typing);
    assert_eq!(failure["code"], STOPPED, "{failure}");
    let typed = "Ж".repeat(failure["typed"].as_u64().unwrap() as usize);
    app.gets(&format!("Name={typed}"));
    assert_eq!(stage.input_state(), before);

    let save = stage.on(&app, "Save", json!({}));
    for more in [
        json!({}),
        json!({"unsafe_ok": true}),
        json!({"dry_run": true}),
    ] {
        stage.refused("click", with(save.clone(), more), STOPPED);
    }
    stage.capture(json!({"window": app.window}));
    stage.mcp = stage.serve(&["--json"]);
    stage.refused("click", save.clone(), STOPPED);
    let piped = Run::of(stage.program(BINARY).args(["desktop", "resume"]), b"y\n");
    assert!(piped.error().contains("terminal"));
    assert!(!resume(&stage, "n\n"));
    stage.refused("click", save.clone(), STOPPED);

    assert!(resume(&stage, "y\n"));
    stage.ok("click", save);
    assert_eq!(app.next(), "Save");
}

#[test]
fn our_own_escapes_slow_ones_and_auto_repeat_do_not_count() {
    let (mut stage, app) = Stage::of(Toolkit::Gtk3);
    let escape = json!({"tool": "keypress", "kwargs": {"window": app.window, "key": "Escape"}});
    stage.ok("batch", json!({"steps": [escape, escape, escape]}));
    stage.run("xdotool key Escape");
    stage.press(&app, "Escape");
    std::thread::sleep(Duration::from_millis(600));
    stage.run("xset r rate 100 50");
    stage.run("xdotool keydown Escape sleep 0.7 keyup Escape");
    stage.click(&app, "Save");
    app.gets("Save");
}

#[test]
fn it_is_heard_in_an_open_menu_between_calls() {
    let (mut stage, app) = Stage::of(Toolkit::Gtk3);
    stage.click(&app, "File");
    stage.run("xdotool key Escape Escape");
    until(|| {
        stage.call(
            "focus_window",
            json!({"window": app.window, "dry_run": true}),
        )["code"]
            == STOPPED
    });
}

#[test]
fn the_stop_command_ends_a_batch_of_drags_with_the_button_up() {
    let (mut stage, app) = Stage::of(Toolkit::Gtk3);
    let before = stage.input_state();
    let drag = with(stage.at(&app, "Volume"), json!({"to_x": 20, "to_y": 60}));
    let batch = stage.send(
        "batch",
        json!({"steps": vec![json!({"tool": "drag", "kwargs": drag}); 200]}),
    );
    until(|| stage.input_state().contains("button[1]=down"));
    stage.carve(&["desktop", "stop"]).ok();
    assert_eq!(stage.answer(batch)["code"], STOPPED);
    assert_eq!(stage.input_state(), before);
}

#[test]
fn it_cuts_short_a_batch_that_is_waiting() {
    let (mut stage, app) = Stage::of(Toolkit::Gtk3);
    let click = json!({"tool": "click", "kwargs": stage.on(&app, "Save", json!({}))});
    let wait = json!({"tool": "wait", "kwargs": {"query": "Never", "timeout_ms": 60_000}});
    let batch = stage.send("batch", json!({"steps": [click, wait]}));
    app.gets("Save");
    stage.run("xdotool key Escape Escape");
    assert_eq!(stage.answer(batch)["code"], STOPPED);
}

#[test]
fn input_is_refused_where_the_switch_could_not_latch() {
    let (mut stage, app) = Stage::of(Toolkit::Gtk3);
    stage
        .project
        .write("../state/desktop", "a file where the folder belongs");
    let save = stage.on(&app, "Save", json!({}));
    stage.refused("click", save, "kill_switch_unavailable");
}
