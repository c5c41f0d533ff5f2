//! The command line.

use carve_tools::{REQUEST_LIMIT, TOOLS};
use serde_json::json;

use crate::support::{METHOD, Project, Run, SAMPLE};

const SNIPPET: &str = "def my_method(self, x):\n    return x * 2\n";
const UPDATED: &str = "class MyClass:\n    def my_method(self, x):\n        return x * 2\n";

#[test]
fn prints_its_version() {
    let version = Project::sample().cli(&["--version"]).ok();
    assert_eq!(version, format!("carve {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn no_command_or_no_transport_exits_1_with_help() {
    let project = Project::sample();
    assert!(project.cli(&[]).error().contains("Usage: carve"));
    assert!(project.cli(&["serve"]).error().contains("--mcp"));
}

#[test]
fn usage_errors_exit_2_and_change_nothing() {
    let project = Project::sample();
    for args in [
        &["no_such_tool"][..],
        &["serve", "--no-such-flag"],
        &["subtree", ".", "--depth", "deep"],
        &["subtree", ".", "--node-id", "."],
        &["update", METHOD, "--dry-rn"],
        &["update", METHOD, "--snippet", "a", "--snippet-file", "b"],
    ] {
        assert_eq!(project.cli(args).code, Some(2), "{args:?}");
    }
    assert_eq!(project.read("app.py"), SAMPLE);
}

#[test]
fn every_tool_is_a_command_that_offers_every_parameter() {
    let project = Project::sample();
    for tool in TOOLS {
        let help = project.cli(&[tool.name, "--help"]).ok();
        project.cli(&[&tool.name.replace('_', "-"), "--help"]).ok();
        let schema = tool.request_schema();
        let properties = schema.get("properties").and_then(|all| all.as_object());
        for name in properties.into_iter().flat_map(|all| all.keys()) {
            let (flag, upper) = (name.replace('_', "-"), name.to_uppercase());
            let forms = [
                format!("--{flag} <{upper}>"),
                format!("--{flag}[=<BOOL>]"),
                format!("[{upper}]"),
            ];
            let is_offered = forms.iter().any(|form| help.contains(form));
            assert!(is_offered, "{name} is not in:\n{help}");
        }
    }
}

#[test]
fn a_parameter_comes_by_position_or_by_either_spelling() {
    let project = Project::sample();
    let text = project.cli(&["inspect", METHOD]).ok();
    assert!(text.contains("def my_method(self, x):\n"), "{text}");
    assert_eq!(project.cli(&["inspect", "--node-id", METHOD]).ok(), text);
    assert_eq!(project.cli(&["inspect", "--node_id", METHOD]).ok(), text);
}

#[test]
fn path_names_the_workspace_and_wins_over_file() {
    let project = Project::new(&[("a/app.py", SAMPLE), ("b/app.py", "")]);
    for (before, after) in [
        (&["--path", "a"][..], &[][..]),
        (&[], &["--file", "a"]),
        (&[], &["--path", "a", "--file", "b"]),
        (&["--path", "a"], &["--file", "b"]),
    ] {
        let args = [before, &["inspect", METHOD, "--json"], after].concat();
        let source = project.cli(&args).json()["source"].to_string();
        assert!(source.contains("my_method"), "{args:?}: {source}");
    }
}

#[test]
fn a_parameter_named_path_is_not_the_workspace() {
    let project = Project::new(&[("a/vendor/app.py", SAMPLE)]);
    project
        .cli(&["project-import", "vendor", "--path", "a"])
        .ok();
    let run = project.cli(&["project_import", "--path", "a", "--json"]);
    assert_eq!(run.failure("invalid_request")["parameter"], "path");
}

#[test]
fn a_failure_is_text_on_stderr_or_json_on_stdout() {
    let project = Project::sample();
    let error = project.cli(&["inspect", "app.py::missing"]).error();
    assert!(error.contains("missing"), "{error}");
    let run = project.cli(&["--json", "inspect", "app.py::missing"]);
    assert_eq!(run.stderr, "");
    run.failure("not_found");
}

#[test]
fn a_snippet_comes_from_a_flag_a_file_or_stdin() {
    for (flags, stdin) in [
        (&["--snippet", SNIPPET][..], "ignored"),
        (&["--snippet-file", "../snippet"], "ignored"),
        (&["--snippet-file", "-"], SNIPPET),
        (&["--snippet", "-"], SNIPPET),
        (&[], SNIPPET),
    ] {
        let project = Project::sample();
        project.write("../snippet", SNIPPET);
        let args = [&["update", METHOD], flags].concat();
        project.cli_with_stdin(&args, stdin).ok();
        assert_eq!(project.read("app.py"), UPDATED, "{flags:?}");
    }
}

#[test]
fn a_byte_order_mark_gives_the_snippets_encoding() {
    let marked = format!("\u{feff}{SNIPPET}");
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [utf16, marked.into_bytes()] {
        let project = Project::sample();
        project.cli_with_stdin(&["update", METHOD], bytes).ok();
        assert_eq!(project.read("app.py"), UPDATED);
    }
}

#[test]
fn an_empty_invalid_unreadable_or_huge_snippet_is_refused() {
    let project = Project::sample();
    let update = ["update", METHOD, "--json"];
    for run in [
        project.cli_with_stdin(&update, ""),
        project.cli_with_stdin(&update, b"x = '\xff'"),
        project.cli(&[&update[..], &["--snippet-file", "absent"]].concat()),
    ] {
        assert_eq!(run.failure("invalid_request")["parameter"], "snippet");
    }
    let run = project.cli_with_stdin(&update, " ".repeat(REQUEST_LIMIT + 1));
    assert_eq!(run.failure("too_large")["limit"], REQUEST_LIMIT);
    assert_eq!(project.read("app.py"), SAMPLE);
}

#[test]
fn a_piped_fragment_loses_its_final_newline() {
    for stdin in ["self, y\n", "self, y\r\n"] {
        let project = Project::sample();
        let args = ["update", METHOD, "--old-text", "self, x"];
        project.cli_with_stdin(&args, stdin).ok();
        assert_eq!(project.read("app.py"), SAMPLE.replace("self, x", "self, y"));
    }
}

#[test]
fn values_may_begin_with_a_dash() {
    let project = Project::new(&[("notes.md", "# Notes\n\n- old\n")]);
    let flags = ["--old-text", "- old", "--snippet", "- new"];
    project
        .cli(&[&["update", "notes.md"], &flags[..]].concat())
        .ok();
    assert_eq!(project.read("notes.md"), "# Notes\n\n- new\n");
    project.cli(&["search", "- new"]).ok();
    project.cli(&["search", "--", "--main-color"]).ok();
}

#[test]
fn a_switch_is_true_unless_it_says_false() {
    let project = Project::sample();
    let update = |flag| project.cli_with_stdin(&["update", flag, METHOD], SNIPPET);
    update("--dry-run").ok();
    assert_eq!(project.read("app.py"), SAMPLE);
    update("--dry-run=false").ok();
    assert_eq!(project.read("app.py"), UPDATED);
}

#[test]
fn operations_are_json() {
    let project = Project::sample();
    let run = project.cli_with_stdin(&["batch", "--json"], "[{");
    assert_eq!(run.failure("invalid_request")["parameter"], "operations");
    let operations = json!([{"tool": "update", "kwargs": {"node_id": METHOD, "snippet": SNIPPET}}]);
    project
        .cli_with_stdin(&["batch"], operations.to_string())
        .ok();
    assert_eq!(project.read("app.py"), UPDATED);
}

#[test]
fn read_only_refuses_an_edit() {
    let project = Project::sample();
    let run = project.cli_with_stdin(&["--read-only", "update", METHOD, "--json"], SNIPPET);
    run.failure("forbidden");
    assert_eq!(project.read("app.py"), SAMPLE);
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let project = Project::sample();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = project.command(&["inspect", METHOD]);
    let output = command.stdout(writer).output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
}

#[test]
fn init_writes_settings_whose_every_example_is_valid_and_never_overwrites() {
    let project = Project::sample();
    project.cli(&["init", "--read-only"]).error();
    let advice = project.cli(&["init"]).ok();
    let configurations = advice
        .lines()
        .filter(|it| it.starts_with("  {"))
        .map(crate::support::parse_json);
    assert_eq!(configurations.count(), 3);
    let all = project
        .read("carvesettings.toml")
        .replace("\n# ", "\n## ")
        .replace("\n#", "\n");
    project.write("carvesettings.toml", &all);
    assert!(
        project
            .mcp_with(&["--allow-custom-tools"])
            .tools()
            .iter()
            .any(|it| it["name"] == "run_test")
    );
    assert!(project.cli(&["init"]).ok().starts_with("Kept"));
    assert_eq!(project.read("carvesettings.toml"), all);
}

#[test]
#[cfg(unix)]
fn bash_completes_the_flags_of_a_tool() {
    let project = Project::sample();
    let script = project.cli(&["completions", "bash"]).ok()
        + r#"COMP_WORDS=(carve update --old); COMP_CWORD=2; _carve carve --old update; echo "${COMPREPLY[@]}""#;
    assert_eq!(
        Run::of(&mut project.program("bash"), script.as_bytes()).ok(),
        "--old-text\n"
    );
}
