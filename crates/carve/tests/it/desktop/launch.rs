//! Launching the apps of `[apps]`, their logs, and their crashes.

use std::fs;

use carve_desktop::PrivateOptions;
use serde_json::{Value, json};

use super::stage::{APPS, Place, Stage, reports, text, until};
use crate::support::{BINARY, Mcp, Project};

pub const FRAGILE: &str = "/usr/bin/python3 fragile.py";

impl Stage {
    /// A server that may launch `apps`, in a project that has `fragile.py`.
    pub fn with_apps(place: Place, flags: &[&str], apps: &[(&str, &str)]) -> Self {
        let rows = apps.iter().map(|(name, it)| format!("{name} = {it:?}\n"));
        let project = &place.project;
        project.write(
            "carvesettings.toml",
            format!("[apps]\n{}", rows.collect::<String>()),
        );
        project.write("fragile.py", include_str!("../../apps/fragile.py"));
        // A person's settings that would keep apps off the bus, or their output in a buffer.
        let mut server = place.program(BINARY);
        server
            .args(["serve", "--mcp", "--json", "--allow-custom-tools"])
            .arg("--desktop")
            .args(flags)
            .envs([("NO_AT_BRIDGE", "1"), ("GTK_A11Y", "none")])
            .env_remove("PYTHONUNBUFFERED");
        Self {
            mcp: Mcp::start(&mut server),
            place,
        }
    }

    /// Its window.
    #[track_caller]
    pub fn launch(&mut self, app: &str) -> String {
        text(&self.ok("launch", json!({"app": app}))["window"])
    }
}

pub fn place() -> Place {
    Place::new(&PrivateOptions::default())
}

fn stage(apps: &[(&str, &str)]) -> Stage {
    Stage::with_apps(place(), &[], apps)
}

fn is_alive(pid: impl std::fmt::Display) -> bool {
    fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|it| !it.contains(") Z"))
}

#[track_caller]
fn blames(report: &Value, node: &str) {
    let mut frames = report["frames"].as_array().into_iter().flatten();
    assert!(frames.any(|it| it["node_id"] == node), "{report}");
}

#[test]
fn the_loop_leads_from_a_crash_to_its_fix_on_a_private_desktop() {
    let mut stage = Stage::with_apps(place(), &["private"], &[("app", FRAGILE)]);
    let first = stage.ok("launch", json!({"app": "app"}));
    let window = text(&first["window"]);
    assert_eq!(stage.listed(&window)["pid"], first["pid"]);
    let outside = stage.carve(&["desktop", "windows", "--json"]).json();
    assert_eq!(outside["windows"], json!([]));
    let logs = stage.ok("logs", json!({"app": "app"}));
    assert!(text(&logs["output"]).contains("starting\n"), "{logs}");

    let button = stage.on(&window, "Divide", json!({}));
    let crash = stage.ok("click", button.clone())["crash"].take();
    blames(&crash, "fragile.py::divide");
    let output = text(&crash["output"]);
    assert!(output.contains("ZeroDivisionError") && !output.contains("starting"));
    assert_eq!(crash["running"], true);
    blames(
        &stage.ok("logs", json!({"app": "app"})),
        "fragile.py::divide",
    );
    assert_eq!(stage.press(&window, "Tab")["crash"], Value::Null);
    assert_eq!(
        stage.ok("locate", button)["candidates"][0]["node_id"],
        "fragile.py::build"
    );

    let fix = json!({"node_id": "fragile.py::divide", "old_text": "// 0", "snippet": "// 2"});
    stage.mcp.call("update", fix).ok();
    assert_eq!(stage.launch("app"), window);
    let second = stage.ok("launch", json!({"app": "app", "restart": true}));
    assert!(!is_alive(&first["pid"]));
    let clicked = stage.click(&text(&second["window"]), "Divide");
    assert!(reports(&clicked, "changed", "Got 3") && clicked["crash"].is_null());

    let history = stage.carve(&["history", "--json"]).json();
    let actions = history["desktop"].as_array().unwrap();
    let launches = actions.iter().filter(|it| it["tool"] == "desktop_launch");
    let launches = Vec::from_iter(launches.map(|it| [&it["arguments"]["app"], &it["outcome"]]));
    assert_eq!(launches, [["app", "done"]; 3]);
    stage.mcp.close();
    until(|| !is_alive(&second["pid"]));
}

#[test]
fn an_input_tells_a_crash_from_chatter_and_a_clean_exit() {
    let mut stage = stage(&[("app", FRAGILE)]);
    let window = stage.launch("app");
    assert_eq!(stage.click(&window, "Chatter")["crash"], Value::Null);
    let mut logs = Value::Null;
    until(|| {
        logs = stage.ok("logs", json!({"app": "app"}));
        text(&logs["output"]).ends_with("last words\n")
    });
    assert!(logs.to_string().len() < 120_000 && text(&logs["output"]).contains("left out"));

    let steps = ["Divide", "Abort", "Leave"]
        .map(|it| json!({"tool": "desktop_click", "kwargs": stage.on(&window, it, json!({}))}));
    let lived = stage.ok("batch", json!({"steps": steps[..1]}));
    blames(&lived["crash"], "fragile.py::divide");
    let died = stage.refused("batch", json!({"steps": steps[1..]}), "window_not_found");
    for crash in [&died["crash"], &died["results"][0]["crash"]] {
        blames(crash, "fragile.py::abort");
        assert_eq!(crash["exit_code"], 134);
    }

    let window = stage.launch("app");
    assert_eq!(stage.click(&window, "Leave")["crash"], Value::Null);
    until(|| stage.ok("logs", json!({"app": "app"}))["exit_code"] == 0);
}

#[test]
fn what_a_wrapper_leaves_running_ends_with_a_killed_server() {
    let stray = "setsid sh -c 'trap \"\" TERM; echo $$ > ../stray; exec sleep 600'";
    let mut stage = stage(&[("app", &format!("{stray} & setsid {FRAGILE} &"))]);
    let launched = stage.ok("launch", json!({"app": "app"}));
    let crash = stage.click(&text(&launched["window"]), "Abort")["crash"].take();
    blames(&crash, "fragile.py::abort");
    assert!(crash["running"] == false && crash["exit_code"].is_null());

    let old_stray = stage.project.read("../stray");
    let launched = stage.ok("launch", json!({"app": "app"}));
    let pids = [launched["pid"].to_string(), stage.project.read("../stray")];
    assert!(!is_alive(old_stray.trim()) && pids.iter().all(|it| is_alive(it.trim())));
    stage.mcp.process.signal("KILL");
    until(|| !pids.iter().any(|it| is_alive(it.trim())));
}

#[test]
fn an_app_that_dies_first_gives_its_status_and_output() {
    let mut stage = stage(&[("app", "/usr/bin/python3 bad.py"), ("typo", "./absent")]);
    // A library's many frames must not crowd out the project's.
    let library = "def f(n): return g(n + 1) if n < 120 else 1 / 0\ndef g(n): return f(n)\n";
    stage.project.write("../library.py", library);
    let source = "import sys\nsys.path.append('..')\nimport library\n\ndef start():\n    library.f(0)\n\nstart()\n";
    stage.project.write("bad.py", source);
    stage.refused("logs", json!({"app": "app"}), "not_found");
    let failure = stage.refused("launch", json!({"app": "app"}), "app_exited");
    for report in [failure, stage.ok("logs", json!({"app": "app"}))] {
        assert!(report["running"] == false && report["exit_code"] == 1);
        assert!(text(&report["output"]).ends_with("division by zero\n"));
        blames(&report, "bad.py::start");
    }
    let failure = stage.refused("launch", json!({"app": "typo"}), "app_exited");
    assert_eq!(failure["exit_code"], 127);
}

#[test]
fn qt_and_gtk4_start_with_their_controls_readable() {
    let [qt, gtk4] = ["qt", "gtk4"].map(|it| format!("/usr/bin/python3 '{APPS}/{it}.py' {it}"));
    let mut stage = stage(&[("qt", &qt), ("gtk4", &gtk4)]);
    for app in ["qt", "gtk4"] {
        let window = stage.launch(app);
        assert!(stage.names(&window).contains(&"Save".to_owned()), "{app}");
    }
}

#[test]
fn only_named_apps_run_and_only_when_allowed() {
    let settings = "[apps]\napp = \"touch ran\"\n";
    let project = Project::new(&[("carvesettings.toml", settings)]);
    let allow = "--allow-custom-tools";
    for (flags, app, said) in [
        (&["--desktop"][..], "app", allow),
        (&[allow], "app", "--desktop"),
        (&["--desktop", allow, "--read-only"], "app", "read-only"),
        (&["--desktop", allow], "touch ran", "[apps]"),
    ] {
        let mut mcp = project.mcp_with(flags);
        let error = mcp.call("desktop_launch", json!({"app": app})).error();
        assert!(error.contains(said), "{error}");
    }
    assert!(!project.path("ran").exists());

    let mut stage = stage(&[("app", "touch ran")]);
    stage.carve(&["desktop", "stop"]).ok();
    stage.refused("launch", json!({"app": "app"}), "kill_switch_activated");
    assert!(!stage.project.path("ran").exists());
}

#[test]
fn an_app_is_followed_past_its_launcher() {
    let gate = "until [ -e go ]; do sleep 0.02; done";
    let command = format!("{FRAGILE}; {gate}; {FRAGILE} Second");
    let mut stage = stage(&[("app", &command)]);
    let first = stage.launch("app");
    stage.click(&first, "Divide");
    stage.click(&first, "Leave");
    stage.project.write("go", "");
    until(|| stage.ok("list_windows", json!({}))["windows"] != json!([]));
    let second = stage.ok("launch", json!({"app": "app"}));
    assert_eq!(second["started"], false);
    assert_eq!(
        stage.click(&text(&second["window"]), "Second")["crash"],
        Value::Null
    );
}

#[test]
fn a_native_crash_is_seen_through_a_wrapper_that_ends_well() {
    let mut stage = stage(&[("app", &format!("PYTHONFAULTHANDLER= {FRAGILE}; true"))]);
    stage.project.write(
        "fragile.py",
        stage
            .project
            .read("fragile.py")
            .replace("os.abort()", "os.kill(os.getpid(), 11)"),
    );
    let window = stage.launch("app");
    let crash = stage.click(&window, "Abort")["crash"].take();
    assert!(
        text(&crash["output"]).contains("Segmentation fault"),
        "{crash}"
    );
}
