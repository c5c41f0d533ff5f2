//! The review page: in a real browser, and who may use the routes behind it.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{BINARY, Http, METHOD, Project, Run, SAMPLE};

#[test]
#[cfg(target_os = "linux")]
fn the_page_works_in_chromium() {
    let tests = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/browser/review.test.mts");
    Run::of(
        Command::new("node")
            .args(["--test", tests])
            .env("CARVE", BINARY),
        b"",
    )
    .ok();
}

#[test]
fn only_the_page_itself_is_served_without_the_token() {
    let project = Project::sample();
    let server = Http::start(&mut project.command(&["review"]));
    let page = server.get("/");
    assert_eq!(page.status, 200);
    assert!(
        page.headers["content-security-policy"]
            .to_str()
            .unwrap()
            .contains("frame-ancestors 'none'")
    );
    for route in [
        "pulse", "timeline", "diff", "travel", "picture", "screen", "stop", "resume",
    ] {
        server
            .post(&format!("/review/api/{route}"), json!({}))
            .failure(401, "forbidden");
    }
    server
        .send("GET", "/", &[("Host", "example.com")], "")
        .failure(403, "forbidden");
}

#[test]
fn a_server_with_no_terminal_or_token_neither_resumes_nor_shows_pictures() {
    let project = Project::sample();
    let server = project.http();
    let ask = |route, body| server.post(&format!("/review/api/{route}"), body);
    ask("stop", json!({})).json();
    ask("resume", json!({"secret": ""})).failure(403, "forbidden");
    assert_eq!(ask("pulse", json!({})).json()["is_stopped"], true);
    ask("picture", json!({"id": 1})).failure(403, "forbidden");
    ask("screen", json!({})).failure(403, "forbidden");
    ask("timeline", json!({"show": "nothing"})).failure(422, "invalid_request");
}

#[test]
fn a_read_only_server_shows_changes_and_undoes_none() {
    let project = Project::sample();
    project
        .cli(&[
            "update",
            METHOD,
            "--old-text",
            "return x",
            "--snippet",
            "return 1",
        ])
        .ok();
    let server = project.http_with(&["--read-only"]);
    let all = json!({"show": "all", "offset": 0, "limit": 9});
    let id = &server.post("/review/api/timeline", all).json()["rows"][0]["id"];
    let undo = json!({"change": id, "direction": "back", "count": 1});
    server
        .post("/review/api/travel", undo.clone())
        .failure(403, "forbidden");
    assert_ne!(project.read("app.py"), SAMPLE);
    project.http().post("/review/api/travel", undo).json();
    assert_eq!(project.read("app.py"), SAMPLE);
}

fn edit(project: &Project, file: &str, old: &str, new: &str) {
    project
        .cli(&["update", file, "--old-text", old, "--snippet", new])
        .ok();
}

/// Oldest first.
fn rows(server: &Http) -> Vec<Value> {
    let all = json!({"show": "all", "offset": 0, "limit": 9});
    let timeline = server.post("/review/api/timeline", all).json();
    timeline["rows"]
        .as_array()
        .unwrap()
        .iter()
        .rev()
        .cloned()
        .collect()
}

#[test]
fn a_server_of_one_file_shows_and_undoes_no_change_to_another() {
    let project = Project::new(&[("a.py", "a = 1\n"), ("b.py", "b = 1\n")]);
    edit(&project, "a.py", "1", "2");
    edit(&project, "b.py", "1", "2");
    let all = rows(&project.http());
    let server = project.http_with(&["--path", "a.py"]);
    assert_eq!(rows(&server), all[..1]);
    let diff = |row: &Value| server.post("/review/api/diff", json!({"id": row["id"]}));
    diff(&all[1]).failure(404, "not_found");
    assert!(diff(&all[0]).json().to_string().contains("+a = 2"));
    let undo = json!({"change": all[0]["id"], "direction": "back", "count": 1});
    server.post("/review/api/travel", undo).json();
    assert_eq!(
        ["a.py", "b.py"].map(|it| project.read(it)),
        ["a = 1\n", "b = 2\n"]
    );
}

#[test]
fn a_checkpoint_stays_when_gone_back_to_and_returns_with_its_change() {
    let project = Project::new(&[("a.py", "a = 1\n")]);
    project.cli(&["checkpoint", "start"]).ok();
    edit(&project, "a.py", "1", "2");
    project.cli(&["checkpoint", "end"]).ok();
    let server = project.http();
    let all = rows(&server);
    let travel = |at: usize, direction| {
        let request = json!({"change": all[at]["id"], "direction": direction, "count": 1});
        server.post("/review/api/travel", request)
    };
    let undone = || Vec::from_iter(rows(&server).iter().map(|it| it["is_undone"] == true));
    assert_ne!(travel(2, "back").status, 200);
    travel(0, "back").json();
    assert_eq!(undone(), [false, true, true]);
    travel(1, "forward").json();
    assert_eq!(undone(), [false; 3]);
}

#[test]
fn a_restarted_server_repeats_no_revision() {
    let project = Project::sample();
    let revision = || project.http().post("/review/api/pulse", json!({})).json()["revision"].take();
    assert_ne!(revision(), revision());
}
