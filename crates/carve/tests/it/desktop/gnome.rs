//! A headless GNOME, and what only it does. `toolkits.rs` runs its suite here too.
//!
//! `scripts/gnome` installs what these need, and runs them.

use std::process::Command;

use carve_desktop::{Desktop, PermissionRequest};
use serde_json::json;
use tempfile::TempDir;

use super::library::INSIDE;
use super::rules::a_burst_of_dry_runs_is_limited_and_presses_nothing;
use super::stage::{APPS, App, Place, Stage, Toolkit, text, until, with};
use crate::support::Run;

// Evdev's codes.
const ESCAPE: u32 = 1;
const SHIFT: u32 = 42;
const CAPS_LOCK: u32 = 58;
const ALT_GR: u32 = 100;
const SUPER: u32 = 125;

pub struct Gnome {
    processes: Vec<App>,
    folder: TempDir,
}

impl Gnome {
    /// Makes this the desktop of `place`. Each of `settings` is a schema, a key and a value.
    pub fn start(place: &mut Place, settings: &[&str]) {
        let folder = TempDir::with_prefix("gnome").unwrap();
        let system_bus = format!("--address=unix:path={}/system", folder.path().display());
        place.gnome = Some(Self {
            processes: Vec::new(),
            folder,
        });
        let quiet = "shell welcome-dialog-last-shown-version '999'";
        for setting in settings.iter().chain([&quiet]) {
            place.run(&format!("gsettings set org.gnome.{setting}"));
        }
        let missing = place.carve(&["desktop", "windows"]);
        assert!(
            missing.stderr.contains("carve desktop setup"),
            "{missing:?}"
        );
        place.carve(&["desktop", "setup"]).ok();
        place.run("dbus-update-activation-environment --all");
        for (line, socket) in [
            (
                &*format!("dbus-daemon --session --nofork {system_bus}"),
                "system",
            ),
            ("pipewire", "pipewire-0"),
            ("wireplumber", "pipewire-0"),
            (
                "gnome-shell --wayland --headless --no-x11 --virtual-monitor 1600x1200",
                "carve-gnome-wayland-0",
            ),
        ] {
            let mut words = line.split(' ');
            let process = App::spawn(place.program(words.next().unwrap()).args(words));
            let gnome = place.gnome.as_mut().unwrap();
            gnome.processes.push(process);
            until(|| gnome.folder.path().join(socket).exists());
        }
        until(|| place.carve(&["desktop", "windows"]).code == Some(0));
    }

    pub fn adopt(&self, command: &mut Command) {
        let folder = self.folder.path();
        command
            .env_remove("DISPLAY")
            .env("XDG_RUNTIME_DIR", folder)
            .env(
                "DBUS_SYSTEM_BUS_ADDRESS",
                format!("unix:path={}/system", folder.display()),
            )
            .envs([
                ("XDG_CURRENT_DESKTOP", "GNOME"),
                ("XDG_SESSION_TYPE", "wayland"),
                ("WAYLAND_DISPLAY", "wayland-0"),
                ("GDK_BACKEND", "wayland"),
                ("QT_QPA_PLATFORM", "wayland"),
                ("GSETTINGS_BACKEND", "keyfile"),
                ("LIBGL_ALWAYS_SOFTWARE", "1"),
            ]);
    }
}

fn person(stage: &Stage, deed: &str) -> Command {
    let mut command = stage.program("/usr/bin/python3");
    command
        .arg(format!("{APPS}/person.py"))
        .args(deed.split(' '));
    command
}

fn person_presses(stage: &Stage, codes: &[u32]) {
    let codes = String::from_iter(codes.iter().map(|it| format!(" {it}")));
    Run::of(&mut person(stage, &format!("keys{codes}")), b"").ok();
}

/// A stage whose server the person has allowed to send input.
pub fn shared_stage(settings: &[&str]) -> Stage {
    let mut stage = Stage::on_gnome(settings);
    let app = stage.open(Toolkit::Gtk3, "First");
    let _person = App::spawn(&mut person(&stage, "share"));
    stage.ok("focus_window", json!({"window": app.window}));
    stage
}

fn stage_with_probe(settings: &[&str]) -> (Stage, App) {
    let mut stage = shared_stage(settings);
    let app = stage.open(Toolkit::Gtk3, "Probe");
    (stage, app)
}

#[test]
#[ignore = "needs GNOME"]
fn pictures_and_input_each_wait_for_consent() {
    let mut stage = Stage::on_gnome(&[]);
    let app = stage.open(Toolkit::Gtk3, "Probe");
    let (save, window) = (
        stage.on(&app, "Save", json!({})),
        json!({"window": app.window}),
    );
    assert_eq!(stage.listed(&app)["title"], "Probe");
    stage.ok("click", with(save.clone(), json!({"dry_run": true})));

    let _person = App::spawn(&mut person(&stage, "share"));
    let screen = stage.capture(json!({"display": 0}));
    assert_eq!((screen.width, screen.height), (1600, 1200));

    let _person = App::spawn(&mut person(&stage, "decline"));
    let refusal = stage.refused("click", save.clone(), "os_api");
    assert!(text(&refusal["error"]).contains("declined"), "{refusal}");

    let _person = App::spawn(&mut person(&stage, "share"));
    stage.type_into(&app, "Name", "Ada");
    app.gets("Name=Ada");
    stage.ok("click", save);
    app.gets("Save");
    let (frame, picture) = (stage.listed(&app)["frame"].take(), stage.capture(window));
    assert_eq!(
        [&frame["width"], &frame["height"]],
        [picture.width, picture.height]
    );
    // The background of a field, which nothing else on this desktop has.
    assert!(picture.share_of([255; 3]) > 0.1);

    let _person = App::spawn(&mut person(&stage, "share"));
    let report = stage.carve(&["doctor"]).ok();
    assert!(report.contains("ok      window capture"), "{report}");
}

#[test]
#[ignore = "needs GNOME"]
fn a_key_is_judged_by_the_focus_after_consent() {
    let mut stage = Stage::on_gnome(&[]);
    let app = stage.open(Toolkit::Gtk3, "Probe");
    // A session begins in the overview, and no control has the focus without a keyboard.
    let _keyboard = App::spawn(&mut person(&stage, &format!("stay {SUPER}")));
    let space = json!({"window": app.window, "key": "Space"});
    let rehearsal = with(space.clone(), json!({"dry_run": true}));
    until(|| {
        stage.listed(&app)["focused"] == true
            && stage.call("keypress", rehearsal.clone())["target"]["name"] == "Name"
    });
    let _person = App::spawn(&mut person(&stage, "share Delete"));
    assert_eq!(stage.gated("keypress", space)["label"], "Delete");
}

#[test]
#[ignore = "needs GNOME"]
fn a_window_that_is_hidden_while_gnome_asks_has_no_picture() {
    const F1: u32 = 59;
    let mut stage = Stage::on_gnome(&["desktop.wm.keybindings switch-to-workspace-right ['F1']"]);
    let app = stage.open(Toolkit::Gtk3, "Probe");
    // The overview, in which a session begins, has no pictures anyway.
    person_presses(&stage, &[SUPER]);
    until(|| stage.listed(&app)["focused"] == true);
    let id = stage.send("capture", json!({"window": app.window}));
    until(|| stage.ok("list_windows", json!({}))["windows"][1].is_object());
    person_presses(&stage, &[F1]);
    until(|| stage.listed(&app)["hidden"] == true);
    let _person = App::spawn(&mut person(&stage, "share"));
    assert_eq!(stage.answer(id)["code"], "window_not_found");
}

#[test]
#[ignore = "needs GNOME"]
fn any_text_arrives_on_any_layout_or_is_refused() {
    let layouts = "desktop.input-sources sources [('xkb','fr'),('xkb','ru')]";
    let (mut stage, app) = stage_with_probe(&[layouts]);
    stage.type_into(&app, "Name", "aqwz 19 é@{M");
    app.gets("Name=aqwz 19 é@{M");
    let text = String::from_iter(('一'..).take(60)) + " Grüße, ΩΣ ~`|{}\" 😀 É";
    stage.set(&app, "Name", text.as_str());
    app.gets(&format!("Name={text}"));

    let other = stage.open(Toolkit::Qt, "Other");
    let typing = stage.on(&other, "Name", json!({"text": "a一"}));
    stage.refused("type", typing, "not_actionable");
    stage.type_into(&other, "Name", "b");
    other.gets("Name=b");
}

#[test]
#[ignore = "needs GNOME"]
fn esc_esc_is_heard_but_for_our_own_and_the_app_still_gets_escape() {
    let (mut stage, app) = stage_with_probe(&[]);
    let escape =
        json!({"tool": "desktop_keypress", "kwargs": {"window": app.window, "key": "Escape"}});
    stage.ok("batch", json!({"steps": [escape, escape, escape]}));
    stage.click(&app, "Ask");
    stage.window("Question");
    person_presses(&stage, &[ESCAPE]);
    assert_eq!(app.until("No"), ["Ask"]);

    // Shift is down for much of this.
    let typing = stage.on(&app, "Name", json!({"text": "X".repeat(20_000)}));
    let id = stage.send("type", typing);
    app.gets("Name=XXX");
    person_presses(&stage, &[ESCAPE, ESCAPE]);
    assert_eq!(stage.answer(id)["code"], "kill_switch_activated");
}

#[test]
#[ignore = "needs GNOME"]
fn esc_esc_is_heard_under_the_modifiers_that_text_needs() {
    let (mut stage, app) = stage_with_probe(&["desktop.input-sources sources [('xkb','fr')]"]);
    let escape = json!({"window": app.window, "key": "shift+Escape"});
    let step = json!({"tool": "desktop_keypress", "kwargs": escape});
    stage.ok("batch", json!({"steps": [step, step, step]}));
    let deed = format!("keys {SHIFT}+{ESCAPE} {ALT_GR}+{ESCAPE}");
    Run::of(&mut person(&stage, &deed), b"").ok();
    stage.refused("keypress", escape, "kill_switch_activated");
}

#[test]
#[ignore = "needs GNOME"]
fn what_gnome_would_keep_or_garble_is_not_sent() {
    let (mut stage, app) = stage_with_probe(&["desktop.wm.keybindings close ['<Alt>k']"]);
    let key = |key| json!({"window": app.window, "key": key});
    stage.refused("keypress", key("alt+k"), "input_diverted");
    person_presses(&stage, &[CAPS_LOCK]);
    stage.refused("keypress", key("k"), "input_diverted");
    person_presses(&stage, &[CAPS_LOCK, SUPER]);
    until(|| stage.listed(&app)["focused"] == false);
    // In the overview this would go to the search.
    stage.type_into(&app, "Name", "k");
    app.gets("Name=k");
}

#[test]
#[ignore = "needs GNOME"]
fn a_window_that_stays_on_top_is_neither_clicked_nor_shown() {
    let (mut stage, app) = stage_with_probe(&[
        "mutter center-new-windows true",
        "desktop.wm.keybindings always-on-top ['F1']",
    ]);
    let (name, window) = (stage.at(&app, "Name"), json!({"window": app.window}));
    let over = stage.open(Toolkit::Gtk3, "Over");
    stage.ok("focus_window", json!({"window": over.window}));
    const F1: u32 = 59;
    person_presses(&stage, &[F1]);
    stage.refused("click", name, "out_of_target_window");
    assert!(stage.capture(window).share_of([0; 3]) > 0.5);
}

#[test]
#[ignore = "needs GNOME"]
fn a_click_a_drag_and_the_wheel_arrive_at_double_scale() {
    let (mut stage, app) = stage_with_probe(&["desktop.interface scaling-factor 2"]);
    assert!(stage.listed(&app)["frame"]["width"].as_i64().unwrap() >= 1000);
    let save = stage.at(&app, "Save");
    stage.ok("click", save);
    app.gets("Save");
    let bounds = stage.element(&app, "Volume")["bounds"].take();
    let number = |name: &str| bounds[name].as_i64().unwrap();
    let y = number("y") + number("height") - 24;
    let ends = json!({"x": 24, "y": y, "to_x": number("width") - 1, "to_y": y});
    stage.ok("drag", with(json!({"window": app.window}), ends));
    app.gets("Volume=100");
    let down = stage.on(&app, "Row 0", json!({"direction": "down", "amount": 20}));
    stage.ok("scroll", down);
    assert!(!stage.names(&app).contains(&"Row 0".into()));
}

#[test]
#[ignore = "needs GNOME"]
fn rules_4_and_5_hold() {
    // After consent each request is pictured, which may be slower than the limit.
    let mut stage = Stage::on_gnome(&[]);
    let app = stage.open(Toolkit::Gtk3, "Probe");
    let _person = App::spawn(&mut person(&stage, "share"));
    a_burst_of_dry_runs_is_limited_and_presses_nothing(&mut stage, &app);
}

/// The library finds its desktop in the environment, so this test runs itself again with one.
#[test]
#[ignore = "needs GNOME"]
fn the_library_asks_for_permissions() {
    if std::env::var_os(INSIDE).is_some() {
        let desktop = Desktop::new();
        assert!(!desktop.permissions().screen_recording);
        let granted = desktop.request_permissions(PermissionRequest {
            screen_recording: true,
            accessibility: true,
        });
        return assert!(granted.screen_recording && granted.accessibility);
    }
    let stage = Stage::on_gnome(&[]);
    let _person = App::spawn(&mut person(&stage, "share"));
    let mut again = stage.program(std::env::current_exe().unwrap().to_str().unwrap());
    let name = "desktop::gnome::the_library_asks_for_permissions";
    again.args(["--ignored", "--exact", name]).env(INSIDE, "1");
    assert!(Run::of(&mut again, b"").ok().contains("1 passed"));
}
