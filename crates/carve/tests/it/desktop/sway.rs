//! A headless sway, and what only it does. `toolkits.rs` runs its suite here too.

use std::fs;
use std::os::unix::fs::chown;

use std::process::Command;

use serde_json::json;
use tempfile::TempDir;

use super::rules::a_burst_of_dry_runs_is_limited_and_presses_nothing;
use super::stage::{App, Place, Stage, Toolkit, until, with};
use crate::support::Run;

/// Windows then have the size that they ask for, as on X11.
pub const FLOATING: &str = "for_window [title=\".*\"] floating enable";
const NOBODY: u32 = 65534;

pub struct Sway {
    _process: App,
    folder: TempDir,
}

impl Sway {
    pub fn start(place: &Place, settings: &str) -> Self {
        let folder = TempDir::with_prefix("sway").unwrap();
        let file = folder.path().join("config");
        fs::write(
            &file,
            format!(
                "xwayland disable\nswaybg_command -\noutput * resolution 1600x1200\n{settings}\n"
            ),
        )
        .unwrap();
        let mut command = place.program("setpriv");
        // It refuses to run as root.
        if place.run("id -u").trim() == "0" {
            chown(folder.path(), Some(NOBODY), None).unwrap();
            command
                .arg(format!("--reuid={NOBODY}"))
                .arg(format!("--regid={NOBODY}"))
                .arg("--clear-groups");
        }
        command
            .args(["sway", "--unsupported-gpu", "--config"])
            .arg(file)
            .current_dir(&folder);
        command.envs([
            ("WLR_BACKENDS", "headless"),
            ("WLR_RENDERER", "pixman"),
            ("WLR_LIBINPUT_NO_DEVICES", "1"),
        ]);
        command
            .env("XDG_RUNTIME_DIR", folder.path())
            .env("SWAYSOCK", folder.path().join("ipc"));
        let sway = Self {
            _process: App::spawn(command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY")),
            folder,
        };
        until(|| {
            let mut ask = Command::new("swaymsg");
            sway.adopt(&mut ask);
            ask.args(["--type", "get_outputs"])
                .output()
                .is_ok_and(|it| String::from_utf8_lossy(&it.stdout).contains("1200"))
        });
        sway
    }

    pub fn adopt(&self, command: &mut Command) {
        command
            .env_remove("DISPLAY")
            .env("SWAYSOCK", self.folder.path().join("ipc"))
            .env("WAYLAND_DISPLAY", "wayland-1")
            .env("XDG_RUNTIME_DIR", self.folder.path());
        command.envs([("GDK_BACKEND", "wayland"), ("QT_QPA_PLATFORM", "wayland")]);
    }
}

fn tell(stage: &Stage, command: &str) {
    Run::of(stage.program("swaymsg").arg(command), b"").ok();
}

fn stage_with_probe(settings: &str) -> (Stage, App) {
    let mut stage = Stage::on_sway(settings);
    let app = stage.open(Toolkit::Gtk3, "Probe");
    (stage, app)
}

#[test]
fn any_text_arrives_in_the_window_that_is_named_on_whatever_workspace() {
    let (mut stage, app) = stage_with_probe("");
    tell(&stage, "workspace 2");
    let other = stage.open(Toolkit::Qt, "Other");
    let text = String::from_iter(('一'..).take(60)) + " Grüße, ΩΣ ~`|{}\" 😀 É";
    for app in [app, other] {
        stage.type_into(&app, "Name", &text);
        app.gets(&format!("Name={text}"));
    }
}

#[test]
fn esc_esc_is_heard_but_for_our_own() {
    let (mut stage, app) = stage_with_probe("");
    let escape =
        json!({"tool": "desktop_keypress", "kwargs": {"window": app.window, "key": "Escape"}});
    stage.ok("batch", json!({"steps": [escape, escape, escape]}));
    // A reload drops the binding by which it is heard.
    tell(&stage, "reload");
    let typing = stage.on(&app, "Name", json!({"text": "x".repeat(20_000)}));
    let id = stage.send("type", typing);
    app.gets("Name=xxx");
    stage.run("wtype -k Escape -k Escape");
    assert_eq!(stage.answer(id)["code"], "kill_switch_activated");
}

#[test]
fn what_sway_would_keep_for_itself_is_not_sent() {
    let (mut stage, app) =
        stage_with_probe("set $mod Mod1\nbindsym $mod+k kill\nmode resize bindsym k kill");
    let key = |key| json!({"window": app.window, "key": key});
    stage.refused("keypress", key("alt+k"), "input_diverted");
    tell(&stage, "mode resize");
    stage.refused("keypress", key("k"), "input_diverted");
    tell(&stage, "mode default");
    stage.click(&app, "Save");
    app.gets("Save");
}

#[test]
fn a_context_menu_that_could_not_be_read_is_not_opened() {
    let mut stage = Stage::on_sway("");
    let app = stage.open(Toolkit::Qt, "Probe");
    let right = stage.on(&app, "Name", json!({"button": "right"}));
    stage.refused("click", right, "not_actionable");
    for key in ["Menu", "shift+F10"] {
        let press = json!({"window": app.window, "key": key});
        stage.refused("keypress", press, "not_actionable");
    }
}

#[test]
fn what_covers_a_window_is_neither_clicked_nor_shown() {
    let (mut stage, app) =
        stage_with_probe("for_window [title=Over] floating enable, move position 0 0");
    let (name, window) = (stage.at(&app, "Name"), json!({"window": app.window}));
    assert!(stage.capture(window.clone()).share_of([0; 3]) < 0.01);
    let over = stage.open(Toolkit::Gtk3, "Over");
    stage.refused(
        "click",
        with(name, json!({"x": 50})),
        "out_of_target_window",
    );
    assert!(stage.capture(window).share_of([0; 3]) > 0.05);
    drop(over);

    // It lies over the menu bar, and is in no list of windows.
    let mut warning = stage.program("swaynag");
    warning.args([
        "--layer",
        "overlay",
        "--message-padding",
        "40",
        "--background",
        "ff00ff",
        "--message",
        "Over all",
    ]);
    tell(&stage, "fullscreen enable");
    let _warning = App::spawn(&mut warning);
    until(|| stage.capture(json!({"display": 0})).share_of([255, 0, 255]) > 0.01);
    let file = stage.on(&app, "File", json!({}));
    stage.refused("click", file, "out_of_target_window");
}

#[test]
fn an_open_menu_does_not_uncover_another_window() {
    let (mut stage, app) = stage_with_probe(
        "for_window [title=Over] floating enable, border none, move position 0 60",
    );
    let _over = stage.open(Toolkit::Gtk3, "Over");
    let window = json!({"window": app.window});
    stage.ok("focus_window", window.clone());
    let covered = stage.capture(window.clone()).share_of([0; 3]);
    stage.press(&app, "F10");
    stage.wait_for(&app, "Erase");
    assert!(covered > 0.05 && stage.capture(window).share_of([0; 3]) > covered - 0.002);
}

#[test]
fn a_window_with_its_own_shadow_is_operated_at_double_scale() {
    let mut stage = Stage::on_sway(&format!("output * scale 2\n{FLOATING}"));
    let app = stage.start(&mut stage.program("gnome-calculator"), "Calculator", "=");
    for key in ["7", "×", "6", "="] {
        stage.click(&app, key);
    }
    stage.wait_for(&app, "42");
    let (frame, picture) = (
        stage.listed(&app)["frame"].take(),
        stage.capture(json!({"window": app.window})),
    );
    assert_eq!(
        [&frame["width"], &frame["height"]],
        [picture.width, picture.height]
    );
}

#[test]
fn a_drag_and_the_wheel_arrive() {
    let (mut stage, app) = stage_with_probe(FLOATING);
    let (from, bounds) = (
        stage.at(&app, "Volume"),
        stage.element(&app, "Volume")["bounds"].take(),
    );
    let y = bounds["y"].as_i64().unwrap() + bounds["height"].as_i64().unwrap() - 12;
    stage.ok(
        "drag",
        with(
            from,
            json!({"x": 12, "y": y, "to_x": bounds["width"].as_i64().unwrap() - 1, "to_y": y}),
        ),
    );
    app.gets("Volume=100");
    let down = stage.on(&app, "Row 0", json!({"direction": "down", "amount": 20}));
    stage.ok("scroll", down);
    assert!(!stage.names(&app).contains(&"Row 0".into()));
}

#[test]
fn rules_4_and_5_hold() {
    let (mut stage, app) = stage_with_probe(FLOATING);
    a_burst_of_dry_runs_is_limited_and_presses_nothing(&mut stage, &app);
}
