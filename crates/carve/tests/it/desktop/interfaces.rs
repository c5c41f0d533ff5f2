//! The desktop tools on MCP, HTTP and the command line, on a private desktop, and in the journal.

use std::process::Stdio;

use serde_json::{Value, json};

use super::stage::{App, Picture, Stage, Toolkit, text, until};
use crate::support::{BINARY, Http, Mcp, Project, Run, parse_json};

fn desktop_tools(mcp: &mut Mcp) -> Vec<Value> {
    mcp.tools()
        .into_iter()
        .filter(|it| text(&it["name"]).starts_with("desktop_"))
        .collect()
}

#[test]
fn the_tools_are_off_unless_asked_for() {
    let project = Project::sample();
    let mut plain = project.mcp();
    assert!(desktop_tools(&mut plain).is_empty());
    assert!(
        plain
            .call("desktop_list_windows", json!({}))
            .error()
            .contains("--desktop")
    );

    let all = desktop_tools(&mut project.mcp_with(&["--desktop", "--allow-custom-tools"]));
    let listing = json!(all).to_string();
    assert!(all.len() == 15 && listing.len() < 9000, "{}", listing.len());
    assert!(
        !["anyOf", "oneOf", "$ref", "null", r#""type":["#]
            .iter()
            .any(|it| listing.contains(it)),
        "{listing}"
    );

    let mut looking = project.mcp_with(&["--desktop", "--read-only"]);
    let names = Vec::from_iter(
        desktop_tools(&mut looking)
            .iter()
            .map(|it| text(&it["name"])),
    );
    assert_eq!(
        names,
        [
            "list_windows",
            "observe",
            "capture",
            "wait",
            "logs",
            "locate"
        ]
        .map(|it| format!("desktop_{it}"))
    );
    assert!(
        looking
            .call("desktop_batch", json!({"steps": []}))
            .error()
            .starts_with("forbidden")
    );
}

#[test]
fn mcp_replies_are_short_text_and_a_picture() {
    let (mut stage, app) = Stage::of(Toolkit::Gtk3);
    let (gift, name) = (
        stage.on(&app, "Gift", json!({})),
        stage.element(&app, "Name")["element"].take(),
    );
    stage.set(&app, "Name", "a\" button \"Save");
    let mut mcp = stage.serve(&[]);
    let observed = mcp
        .call(
            "desktop_observe",
            json!({"window": app.window, "query": "name"}),
        )
        .ok();
    assert_eq!(
        observed,
        format!(
            r#"{} text_input "Name" = "a\" button \"Save" focused"#,
            text(&name)
        )
    );
    let (id, clicked) = (text(&gift["element"]), mcp.call("desktop_click", gift).ok());
    assert!(
        clicked.starts_with(&format!("Clicked {id} checkbox \"Gift\"\n")),
        "{clicked}"
    );
    assert!(
        clicked.contains(&format!("~ {id} checkbox \"Gift\" focused checked")),
        "{clicked}"
    );
    let captured = mcp.request(
        "tools/call",
        json!({"name": "desktop_capture", "arguments": {"window": app.window}}),
    );
    assert_eq!(
        [
            &captured["content"][1]["type"],
            &captured["content"][1]["mimeType"]
        ],
        ["image", "image/png"]
    );
    for (tool, arguments) in [
        ("click", json!({})),
        ("click", json!({"x": 5})),
        ("click", json!({"x": 5, "y": 5, "count": 9})),
        ("click", json!({"x": 5, "y": 5, "button": "third"})),
        ("click", json!({"x": 5, "y": 5, "dryRun": true})),
        ("scroll", json!({"direction": "down", "amount": 1_000_000})),
        ("keypress", json!({"key": "hyper+x"})),
        ("capture", json!({"display": 0})),
    ] {
        stage.refused(
            tool,
            super::stage::with(arguments, json!({"window": app.window})),
            "invalid_request",
        );
    }
}

#[test]
fn http_needs_a_token_even_on_loopback() {
    let (mut stage, app) = Stage::of(Toolkit::Gtk3);
    let http =
        Http::start(
            stage
                .program(BINARY)
                .args(["serve", "--http", "--port", "0", "--desktop"]),
        );
    let printed = http.process.next_line().unwrap();
    let token = printed.split_once("Authorization: ").unwrap().1;
    http.post("/desktop/list_windows", json!({}))
        .failure(401, "forbidden");
    http.post("/tree/subtree", json!({"node_id": "."}))
        .failure(401, "forbidden");
    let post = |path, body: Value| {
        http.send(
            "POST",
            path,
            &[
                ("Content-Type", "application/json"),
                ("Authorization", token),
            ],
            &body.to_string(),
        )
    };
    assert_eq!(
        post("/desktop/list_windows", json!({})).json()["windows"][0]["window"],
        app.window
    );
    post("/desktop/click", stage.on(&app, "Delete", json!({})))
        .failure(403, "destructive_action_gated");
    post("/desktop/click", stage.on(&app, "Save", json!({}))).json();
    app.gets("Save");
    let described = http
        .send("GET", "/openapi.json", &[("Authorization", token)], "")
        .json();
    assert!(described["paths"]["/desktop/click"]["post"].is_object());
}

#[test]
fn the_command_line_looks_and_has_the_same_ids() {
    let (mut stage, app) = Stage::of(Toolkit::Gtk3);
    assert!(
        stage
            .carve(&["desktop", "windows"])
            .ok()
            .starts_with(&format!("{} \"Probe\"", app.window))
    );
    let save = stage
        .carve(&["desktop", "observe", &app, "save", "--json"])
        .json()["elements"][0]
        .take();
    stage.ok(
        "click",
        json!({"window": app.window, "element": save["element"]}),
    );
    app.gets("Save");
    stage
        .carve(&[
            "desktop",
            "capture",
            &app,
            "--element",
            &text(&save["element"]),
            "-o",
            "save.png",
        ])
        .ok();
    assert_eq!(
        save["bounds"]["width"],
        Picture::decode(&std::fs::read(stage.project.path("save.png")).unwrap()).width
    );
    assert_eq!(stage.carve(&["desktop", "click"]).code, Some(2));
}

#[test]
fn requests_and_refusals_are_recorded_without_passwords() {
    let (mut stage, app) = Stage::of(Toolkit::Gtk3);
    stage.type_into(&app, "Name", "public");
    stage.type_into(&app, "Password", "secret1");
    stage.press(&app, "§");
    stage.set(&app, "Password", "secret2");
    stage.type_into(&app, "Name", "x\tsecret3");
    for (tool, name, more) in [
        (
            "type",
            "Name",
            json!({"text": "x\tsecret4", "dry_run": true}),
        ),
        ("type", "Password", json!({"text": "secret5\n"})),
        ("click", "Delete", json!({"unsafe_ok": true})),
    ] {
        let arguments = stage.on(&app, name, more);
        stage.call(tool, arguments);
    }
    let entries = stage.carve(&["history", "--json"]).json()["desktop"].take();
    let outcomes = Vec::from_iter(
        entries
            .as_array()
            .unwrap()
            .iter()
            .map(|it| text(&it["outcome"])),
    );
    assert_eq!(
        outcomes[4..],
        ["done", "dry_run", "destructive_action_gated", "done"]
    );
    assert_eq!(entries[0]["arguments"]["text"], "public");
    assert!(
        entries[7]["arguments"]["unsafe_ok"] == true
            && text(&entries[7]["target"]).contains("Delete")
    );
    let holders =
        |word| Run::of(stage.program("grep").args(["-rlaF", word, "../state"]), b"").stdout;
    assert!(holders("public").contains("journal") && holders("secret").is_empty());
    assert!(!entries.to_string().contains('§'));
}

#[test]
fn a_private_desktop_ends_with_its_server_however_that_ends() {
    for is_killed in [false, true] {
        let project = Project::sample();
        let mut command = project.command(&["serve", "--mcp", "--json", "--desktop", "private"]);
        let mut mcp = Mcp::start(command.env_remove("DISPLAY").stderr(Stdio::null()));
        let environment =
            text(&parse_json(&mcp.call("desktop_list_windows", json!({})).ok())["environment"]);
        let shell = |line: &str| {
            let mut command = project.program("sh");
            command.arg("-c").arg(format!("{environment} exec {line}"));
            command
        };
        let _app = App::spawn(&mut shell("xterm -T Inside"));
        mcp.call(
            "desktop_wait",
            json!({"query": "Inside", "timeout_ms": 60_000}),
        )
        .ok();
        let access = Run::of(&mut shell("xhost"), b"").ok();
        assert!(access.contains("access control enabled"), "{access}");
        let folder = environment
            .split(['=', ','])
            .find(|it| it.contains("carve-desktop-"))
            .unwrap();
        let folder = std::path::Path::new(folder).parent().unwrap();
        assert!(folder.exists());
        let pid = Run::of(&mut shell("xprop -root _OPENBOX_PID"), b"").ok();
        let status = format!("/proc/{}/status", pid.split_whitespace().last().unwrap());
        if is_killed {
            drop(mcp)
        } else {
            drop(mcp.close())
        }
        // The window manager ends with its display.
        until(|| {
            !folder.exists()
                && !std::fs::read_to_string(&status).is_ok_and(|it| !it.contains("zombie"))
        });
    }
}

#[test]
fn the_oldest_pictures_go_when_there_are_too_many_or_they_are_too_large() {
    let (mut stage, app) = Stage::of(Toolkit::Gtk3);
    stage.ok("focus_window", json!({"window": app.window}));
    let journal = rusqlite::Connection::open(crate::undo::journal(&stage.project)).unwrap();
    let mut kept_after = |count: u32, size: u32| {
        journal.execute_batch(&format!(
            "DELETE FROM picture;
             WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {count})
             INSERT INTO action (time, summary) SELECT time, summary FROM n, action WHERE id = 1;
             INSERT INTO picture SELECT id, zeroblob({size}) FROM action ORDER BY id DESC LIMIT {count};"
        )).unwrap();
        stage.ok("focus_window", json!({"window": app.window}));
        let sql = "SELECT count(*), max(action) = (SELECT max(id) FROM action) FROM picture";
        journal
            .query_row(sql, [], |row| <(u32, bool)>::try_from(row))
            .unwrap()
    };
    assert_eq!(kept_after(600, 1), (500, true));
    assert_eq!(kept_after(3, 30 << 20), (3, true));
}
