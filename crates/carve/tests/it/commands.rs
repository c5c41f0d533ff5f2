//! Custom tools.

use std::io::Read;

use serde_json::json;

use crate::support::{Project, Run};

const ALLOW: &str = "--allow-custom-tools";
const TOOLS: &str = r#"
tool_timeout = 2

[tools]
words = "printf '[%s]' {args} {file}"
quoted = """printf '[%s]' "a {text}" 'b {text}' {{c}} ${HOME:+d}"""
nested = """printf '[%s]' "$(printf '<%s>' {file} {args})" ${NONE:-${HOME:+e}}"""
colour = 'printf "\033[31mred\033[0m"'
fail = "echo out; echo err >&2; exit 3"
loud = "yes | head -c 5000000; echo end"
hang = "(echo up; exec sleep 600) > pipe & sleep 600"
"#;

fn project() -> Project {
    Project::new(&[("carvesettings.toml", TOOLS)])
}

#[test]
fn values_stay_text() {
    let project = project();
    let mut server = project.mcp_with(&[ALLOW]);
    let words = server.call(
        "run_words",
        json!({"args": "-k \"a or b\" ; rm * $(touch x)", "file": "a 'b'.py"}),
    );
    assert_eq!(
        words.ok(),
        "exit 0\n[-k][a or b][;][rm][*][$(touch][x)][a 'b'.py]"
    );
    assert_eq!(
        server
            .call("run_quoted", json!({"text": "\"'$(touch x)"}))
            .ok(),
        "exit 0\n[a \"'$(touch x)][b \"'$(touch x)][{c}][d]"
    );
    assert!(
        server
            .call("run_words", json!({"args": "'", "file": ""}))
            .error()
            .contains("never closed")
    );
    assert!(
        server
            .call("run_words", json!({"args": ""}))
            .error()
            .contains("file is required")
    );
    assert_eq!(
        project
            .cli(&["run", "words", "args=a b", "file=c d", ALLOW])
            .ok(),
        "exit 0\n[a][b][c d]\n"
    );
    assert_eq!(
        server
            .call("run_nested", json!({"file": "a *", "args": "#1 b"}))
            .ok(),
        "exit 0\n[<a *><#1><b>][e]"
    );
    assert!(!project.path("x").exists());
}

#[test]
fn they_are_off_unless_allowed() {
    let project = project();
    for (flags, is_on) in [
        (&[][..], false),
        (&[ALLOW, "--read-only"], false),
        (&[ALLOW], true),
    ] {
        assert_eq!(
            project
                .mcp_with(flags)
                .tools()
                .iter()
                .any(|tool| tool["name"] == "run_fail"),
            is_on
        );
        let response = project
            .http_with(flags)
            .post("/tools/fail", json!({"arguments": {}}));
        match is_on {
            true => assert_eq!(
                response.json(),
                json!({"success": false, "stdout": "out\n", "stderr": "err\n", "returncode": 3})
            ),
            false => drop(response.failure(403, "forbidden")),
        }
    }
}

#[test]
fn output_is_bounded_and_keeps_its_end() {
    let project = project();
    let reply = project.cli(&["run", "loud", ALLOW, "--json"]).json();
    let (stdout, text) = (
        reply["stdout"].as_str().unwrap(),
        project.cli(&["run", "loud", ALLOW]).ok(),
    );
    assert!(
        stdout.len() < 70_000 && stdout.ends_with("y\nend\n") && stdout.contains("bytes left out")
    );
    assert!(text.len() < 16_100 && text.ends_with("y\nend\n"));
}

#[test]
fn the_time_limit_ends_the_whole_group() {
    let project = project();
    Run::of(project.program("mkfifo").arg("pipe"), b"").ok();
    let pipe = project.path("pipe");
    // The read ends only when the background process, which holds the pipe, is gone.
    let reader = std::thread::spawn(|| {
        let mut said = String::new();
        std::fs::File::open(pipe)
            .unwrap()
            .read_to_string(&mut said)
            .unwrap();
        said
    });
    let reply = project.cli(&["run", "hang", ALLOW, "--json"]).json();
    assert_eq!(
        (&reply["returncode"], reader.join().unwrap().as_str()),
        (&json!(-1), "up\n")
    );
}

fn shell_noise(random: &mut fastrand::Rng) -> String {
    let pieces = [
        "{", "}", "{a}", "$", "$(", "(", ")", "`", "'", "\"", "\\", " ", "\n", ";", "*", "#", "~",
        "é", "-", "touch x",
    ];
    (0..random.usize(..8))
        .map(|_| pieces[random.usize(..pieces.len())])
        .collect()
}

#[test]
fn any_value_arrives_as_it_was_sent() {
    let (project, mut random) = (project(), fastrand::Rng::with_seed(3));
    let server = project.http_with(&[ALLOW]);
    let run = |tool: &str, arguments| {
        server
            .post(&format!("/tools/{tool}"), json!({"arguments": arguments}))
            .json()["stdout"]
            .take()
    };
    for value in (0..150).map(|_| shell_noise(&mut random)) {
        let word = format!("'{}'", value.replace('\'', "'\\''"));
        assert_eq!(
            run("words", json!({"args": word, "file": value})),
            format!("[{value}][{value}]")
        );
        assert_eq!(
            run("quoted", json!({"text": value})),
            format!("[a {value}][b {value}][{{c}}][d]")
        );
    }
    assert!(!project.path("x").exists());
}

#[test]
fn any_command_can_be_read() {
    let mut random = fastrand::Rng::with_seed(4);
    let tools = (0..3000).map(|n| format!("t{n} = {}\n", json!(shell_noise(&mut random))));
    let project = Project::new(&[(
        "carvesettings.toml",
        &format!("[tools]\n{}", String::from_iter(tools)),
    )]);
    let listed = project.mcp_with(&[ALLOW]).tools();
    assert_eq!(
        listed
            .iter()
            .filter(|tool| tool["name"].as_str().unwrap().starts_with("run_"))
            .count(),
        3000
    );
}

#[test]
fn colours_are_kept_from_a_model_and_not_from_a_program() {
    let project = project();
    assert_eq!(project.cli(&["run", "colour", ALLOW]).ok(), "exit 0\nred\n");
    let reply = project.cli(&["run", "colour", ALLOW, "--json"]).json();
    assert_eq!(reply["stdout"], "\x1b[31mred\x1b[0m");
}
