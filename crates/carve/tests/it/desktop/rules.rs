//! Rules 1, 2, 4 and 5. Rule 3 is tried in each toolkit, and rule 6 has a file of its own.

use std::time::Instant;

use serde_json::json;

use super::stage::{App, Stage, Toolkit, text, until, with};

/// Two windows in the same place, the second on top and focused.
fn stacked(stage: &mut Stage, flag: &str) -> (App, App) {
    let under = stage.open(Toolkit::Gtk3, "Under");
    let over = stage.start(stage.probe(Toolkit::Gtk3, "Over").arg(flag), "Over", "Save");
    stage.put(&under, 100, 100);
    stage.put(&over, 100, 100);
    stage.ok("focus_window", json!({"window": over.window}));
    (under, over)
}

#[test]
fn input_goes_to_the_window_that_it_names() {
    let mut stage = Stage::new();
    let (under, over) = stacked(&mut stage, "plain");
    stage.ok("type", json!({"window": under.window, "text": "a b"}));
    under.gets("Name=a b");
    stage.click(&over, "Row 0");
    assert_eq!(over.next(), "Row 0");
    stage.click(&under, "Save");
    under.gets("Save");

    let other_pid = format!("1-{:x}", under.xid());
    for window in ["1-1", "nonsense", "", &other_pid] {
        stage.refused(
            "type",
            json!({"window": window, "text": "x"}),
            "window_not_found",
        );
    }
    let foreign = with(
        stage.on(&over, "Save", json!({})),
        json!({"window": under.window}),
    );
    stage.refused("click", foreign, "unknown_element");
    for key in ["alt+Tab", "meta+d", "ctrl+alt+F2"] {
        stage.refused(
            "keypress",
            json!({"window": under.window, "key": key}),
            "input_diverted",
        );
    }
    stage.gated("keypress", json!({"window": under.window, "key": "alt+F4"}));
}

#[test]
fn a_minimised_window_is_brought_back() {
    let (mut stage, app) = Stage::of(Toolkit::Gtk3);
    let save = stage.on(&app, "Save", json!({}));
    stage.run(&format!("xdotool windowminimize --sync {}", app.xid()));
    until(|| stage.listed(&app)["hidden"] == true);
    stage.ok("click", save);
    app.gets("Save");
}

#[test]
fn long_text_stops_when_the_focus_leaves() {
    let mut stage = Stage::new();
    let (under, over) = stacked(&mut stage, "plain");
    let typing = stage.send(
        "type",
        json!({"window": under.window, "text": "x".repeat(20_000)}),
    );
    under.gets("Name=x");
    stage.run(&format!("xdotool windowactivate --sync {}", over.xid()));
    let failure = stage.answer(typing);
    assert_eq!(failure["code"], "window_not_found", "{failure}");
    under.gets(&format!(
        "Name={}",
        "x".repeat(failure["typed"].as_u64().unwrap() as usize)
    ));
    stage.click(&over, "Save");
    assert_eq!(over.next(), "Save");
}

#[test]
fn input_is_refused_while_another_window_has_grabbed_it() {
    let mut stage = Stage::new();
    let (under, over) = stacked(&mut stage, "plain");
    stage.click(&over, "File");
    let failure = stage.refused(
        "type",
        json!({"window": under.window, "text": "e"}),
        "input_diverted",
    );
    assert!(text(&failure["error"]).contains(&over.window));
    stage.click(&over, "Open");
    over.gets("Open");
}

#[test]
fn points_stay_in_the_window_and_its_menus() {
    let (mut stage, app) = Stage::of(Toolkit::Gtk3);
    stage.put(&app, 100, 30);
    let frame = stage.listed(&app)["frame"].take();
    let (width, height) = (
        frame["width"].as_f64().unwrap(),
        frame["height"].as_f64().unwrap(),
    );
    for (x, y) in [
        (-1.0, 5.0),
        (5.0, -1.0),
        (width, 5.0),
        (5.0, height),
        (65_541.0, 5.0),
        (1e300, -1e300),
    ] {
        stage.refused(
            "click",
            json!({"window": app.window, "x": x, "y": y}),
            "out_of_target_window",
        );
        stage.refused(
            "scroll",
            json!({"window": app.window, "x": x, "y": y, "direction": "up"}),
            "out_of_target_window",
        );
        let drag = with(stage.at(&app, "Save"), json!({"to_x": x, "to_y": y}));
        stage.refused("drag", drag, "out_of_target_window");
    }
    stage.click(&app, "File");
    let beyond = stage.at(&app, "Recent 29");
    assert!(beyond["y"].as_f64().unwrap() > height);
    stage.ok("click", beyond.clone());
    app.gets("Recent 29");
    stage.refused("click", beyond, "out_of_target_window");

    let volume = stage.element(&app, "Volume")["bounds"].take();
    let y = volume["y"].as_i64().unwrap() + volume["height"].as_i64().unwrap() - 17;
    stage.ok(
        "drag",
        json!({"window": app.window, "x": 14, "y": y, "to_x": width - 2.0, "to_y": y}),
    );
    app.gets("Volume=100");
}

#[test]
fn a_click_under_a_window_that_stays_on_top_is_refused() {
    let mut stage = Stage::new();
    let (under, over) = stacked(&mut stage, "above");
    let (by_id, by_point) = (
        stage.on(&under, "Save", json!({})),
        stage.at(&under, "Save"),
    );
    for click in [
        &by_id,
        &by_point,
        &with(by_id.clone(), json!({"dry_run": true})),
    ] {
        stage.refused("click", click.clone(), "out_of_target_window");
    }
    stage.put(&over, 900, 100);
    stage.ok("click", by_id);
    under.gets("Save");
    stage.click(&over, "Row 0");
    over.gets("Row 0");
}

#[test]
fn a_window_takes_eight_events_a_second() {
    let mut stage = Stage::new();
    let (under, over) = stacked(&mut stage, "plain");
    let rehearse = |app: &App| json!({"window": app.window, "dry_run": true});
    let (start, mut allowed) = (Instant::now(), 0.0);
    let refusal = loop {
        let id = stage.send("focus_window", rehearse(&under));
        match stage.answer(id) {
            answer if answer["success"] == true => allowed += 1.0,
            refusal => break refusal,
        }
        assert!(allowed <= 8.0 + 8.0 * start.elapsed().as_secs_f64());
    };
    assert_eq!(refusal["code"], "rate_limited");
    assert!(allowed >= 8.0 && (1..=125).contains(&refusal["retry_after_ms"].as_u64().unwrap()));
    let id = stage.send("focus_window", rehearse(&over));
    assert_eq!(stage.answer(id)["success"], true);

    // Steps and text wait for their tokens: 24 and 16 of them, less a full bucket.
    let steps = vec![json!({"tool": "desktop_focus_window", "kwargs": rehearse(&over)}); 24];
    let start = Instant::now();
    assert_eq!(stage.ok("batch", json!({"steps": steps}))["completed"], 24);
    stage.ok(
        "type",
        json!({"window": over.window, "text": "x".repeat(1024)}),
    );
    assert!(start.elapsed().as_secs_f64() >= 4.0);
    over.gets(&format!("Name={}", "x".repeat(1024)));
}

/// Rules 4 and 5, for a desktop on which only the test app can say what happened.
pub fn a_burst_of_dry_runs_is_limited_and_presses_nothing(stage: &mut Stage, app: &App) {
    let rehearsal = stage.on(app, "Row 0", json!({"dry_run": true}));
    stage.ok("click", rehearsal);
    let focus = json!({"window": app.window, "dry_run": true});
    let ids = Vec::from_iter((0..64).map(|_| stage.send("focus_window", focus.clone())));
    let answers = Vec::from_iter(ids.into_iter().map(|id| stage.answer(id)));
    assert!(answers.iter().any(|it| it["code"] == "rate_limited"));
    stage.click(app, "Save");
    app.gets("Save");
}

#[test]
fn a_dry_run_or_a_refusal_disturbs_nothing() {
    let mut stage = Stage::new();
    let (under, over) = stacked(&mut stage, "plain");
    let before = (
        stage.run("xdotool getmouselocation"),
        stage.elements(&under, false),
    );
    let save = stage.at(&under, "Save");
    let requests = [
        ("focus_window", json!({"window": under.window})),
        ("click", save.clone()),
        ("click", stage.on(&under, "Row 30", json!({}))),
        (
            "click",
            stage.on(&under, "Delete", json!({"unsafe_ok": true})),
        ),
        ("type", json!({"window": under.window, "text": "a b"})),
        (
            "type",
            stage.on(&under, "Notes", json!({"text": "ä\n", "replace": true})),
        ),
        ("keypress", json!({"window": under.window, "key": "ctrl+o"})),
        (
            "scroll",
            stage.on(&under, "Row 0", json!({"direction": "down"})),
        ),
        ("drag", with(save.clone(), json!({"to_x": 5, "to_y": 50}))),
        ("set_value", stage.on(&under, "Volume", json!({"value": 5}))),
        (
            "set_value",
            stage.on(&under, "Gift", json!({"value": true})),
        ),
        (
            "set_value",
            stage.on(&under, "Size", json!({"value": "Large"})),
        ),
        (
            "batch",
            json!({"steps": [{"tool": "click", "kwargs": with(save.clone(), json!({"dry_run": false}))}]}),
        ),
    ];
    for (tool, arguments) in requests {
        stage.ok(tool, with(arguments, json!({"dry_run": true})));
    }
    assert_eq!(
        stage.ok("click", with(save, json!({"dry_run": true})))["target"]["name"],
        "Save"
    );
    for dry_run in [true, false] {
        let delete = stage.on(&under, "Delete", json!({"dry_run": dry_run}));
        stage.gated("click", delete);
    }
    assert_eq!(stage.listed(&over)["focused"], true);
    assert_eq!(
        (
            stage.run("xdotool getmouselocation"),
            stage.elements(&under, false)
        ),
        before
    );
    stage.click(&under, "Row 0");
    assert_eq!(under.next(), "Row 0");
}

#[test]
fn a_batch_stops_at_its_first_failure() {
    let (mut stage, app) = Stage::of(Toolkit::Gtk3);
    let mut step =
        |name| json!({"tool": "desktop_click", "kwargs": stage.on(&app, name, json!({}))});
    let steps = [step("Save"), step("Delete"), step("Row 0")];
    let failure = stage.gated("batch", json!({"steps": steps}));
    assert_eq!([&failure["op_index"], &failure["completed"]], [1, 1]);
    assert_eq!(failure["results"][0]["target"]["name"], "Save");
    let misspelt = json!({"tool": "keypress", "kwargs": {"window": app.window, "key": "Retrun"}});
    assert_eq!(
        stage.refused(
            "batch",
            json!({"steps": [steps[2], misspelt]}),
            "invalid_request"
        )["completed"],
        0
    );
    stage.click(&app, "Row 1");
    assert_eq!(app.until("Row 1"), ["Save"]);
}
