//! MCP on standard input and output.

use carve_tools::{Effect, GUIDE, INSTRUCTIONS, REQUEST_LIMIT, TOOLS};
use serde_json::{Value, json};

use crate::support::{METHOD, Mcp, Project, SAMPLE, ToolResult, parse_json};

/// A call that changes `return FROM` to `return TO`, and so fails unless it runs in its turn.
fn step(from: usize, to: usize) -> Value {
    let (old_text, snippet) = (format!("return {from}"), format!("return {to}"));
    let arguments = json!({"node_id": METHOD, "old_text": old_text, "snippet": snippet});
    json!({"name": "update", "arguments": arguments})
}

fn returning(number: usize) -> String {
    SAMPLE.replace("return x", &format!("return {number}"))
}

#[test]
fn introduces_itself() {
    let project = Project::sample();
    let info = project.mcp_with(&["--http"]).info;
    assert_eq!(info["serverInfo"]["name"], "carve");
    assert_eq!(info["serverInfo"]["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(info["instructions"], INSTRUCTIONS);
}

#[test]
fn lists_the_tools_for_models_in_few_bytes() {
    let project = Project::sample();
    let listed = project.mcp().tools();
    let expected: Vec<_> = TOOLS.iter().filter(|tool| tool.for_models).collect();
    assert_eq!(listed.len(), expected.len());
    for (listed, tool) in listed.iter().zip(expected) {
        assert_eq!(listed["name"], tool.name);
        let hints = &listed["annotations"];
        assert_eq!(hints["readOnlyHint"], tool.effect == Effect::Reads);
        if tool.effect != Effect::Reads {
            let destroys = matches!(tool.effect, Effect::Destroys | Effect::MayDestroy);
            assert_eq!(hints["destructiveHint"], destroys);
        }
        assert!(listed.get("outputSchema").is_none());
    }
    let bytes = json!(listed).to_string().len();
    assert!(bytes < 12_000, "the list takes {bytes} bytes");
}

#[test]
fn schemas_suit_every_client() {
    fn check(schema: &Value, place: &str) {
        for keyword in ["$ref", "$defs", "anyOf", "oneOf", "allOf"] {
            assert!(schema.get(keyword).is_none(), "{place} has {keyword}");
        }
        assert!(schema["type"].is_string(), "{place} needs exactly one type");
        if schema["type"] == "array" {
            check(&schema["items"], &format!("{place}[]"));
        }
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            check(property, &format!("{place}.{name}"));
        }
    }

    let project = Project::sample();
    for tool in project.mcp().tools() {
        assert_eq!(tool["inputSchema"]["type"], "object");
        check(&tool["inputSchema"], tool["name"].as_str().unwrap());
    }
}

#[test]
fn a_forbidden_tool_is_not_listed_and_says_why() {
    let project = Project::sample();
    let mut mcp = project.mcp_with(&["--read-only"]);
    assert!(mcp.tools().iter().all(|tool| tool["name"] != "update"));
    let result = mcp.call("update", json!({"node_id": METHOD, "snippet": "x = 1"}));
    assert!(result.error().contains("read-only"));
}

#[test]
fn the_guide_is_a_resource() {
    let project = Project::sample();
    let mut mcp = project.mcp();
    let listed = &mcp.request("resources/list", json!({}))["resources"][0];
    assert_eq!(listed["uri"], "carve://guide");
    assert_eq!(listed["mimeType"], "text/markdown");
    let read = mcp.request("resources/read", json!({"uri": "carve://guide"}));
    assert_eq!(read["contents"][0]["text"], GUIDE);
    let id = mcp.send("resources/read", json!({"uri": "carve://other"}));
    assert_eq!(mcp.answer(id)["error"]["data"]["uri"], "carve://other");
}

#[test]
fn replies_and_failures_are_text() {
    let project = Project::sample();
    let mut mcp = project.mcp();
    let text = mcp.call("inspect", json!({"node_id": METHOD})).ok();
    assert!(text.contains("def my_method(self, x):\n"), "{text}");
    let result = mcp.call("inspect", json!({"node_id": "app.py::missing"}));
    assert!(result.error().contains("missing"));
    assert!(mcp.call("inspect", json!({})).error().contains("node_id"));
    for unlisted in ["no_such_tool", "status"] {
        assert!(mcp.call(unlisted, json!({})).error().contains(unlisted));
    }
}

#[test]
fn replies_and_failures_are_json_on_request() {
    let project = Project::sample();
    let mut mcp = project.mcp_with(&["--json"]);
    let reply = mcp.call("inspect", json!({"node_id": METHOD})).ok();
    assert_eq!(parse_json(&reply)["node_id"], METHOD);
    let result = mcp.call("inspect", json!({"node_id": "app.py::missing"}));
    assert_eq!(parse_json(&result.error())["code"], "not_found");
}

#[test]
fn progress_rises_and_ends_before_the_result() {
    let project = Project::sample();
    for number in 0..50 {
        project.write(&format!("module_{number}.py"), SAMPLE);
    }
    let search = json!({"pattern": "my_method"});

    let mut mcp = project.mcp();
    let call = json!({"name": "search", "arguments": search, "_meta": {"progressToken": "mine"}});
    ToolResult::new(&mcp.request("tools/call", call)).ok();
    assert!(!mcp.received.is_empty());
    let mut last = 0.0;
    for message in &mcp.received {
        assert_eq!(message["method"], "notifications/progress");
        assert_eq!(message["params"]["progressToken"], "mine");
        let progress = message["params"]["progress"].as_f64().unwrap();
        assert!(last < progress && progress <= message["params"]["total"].as_f64().unwrap());
        last = progress;
    }
    assert!(mcp.close().is_empty());

    let mut without_token = project.mcp();
    without_token.call("search", search).ok();
    assert!(without_token.received.is_empty());
}

#[test]
fn pipelined_calls_see_the_edits_sent_before_them() {
    let project = Project::new(&[("app.py", &returning(0))]);
    let mut mcp = project.mcp();
    let edits: Vec<_> = (0..200)
        .map(|number| mcp.send("tools/call", step(number, number + 1)))
        .collect();
    let source = mcp.call("inspect", json!({"node_id": METHOD})).ok();
    assert!(source.contains("return 200"), "{source}");
    for id in edits {
        ToolResult::new(&mcp.answer(id)["result"]).ok();
    }
}

#[test]
fn answers_what_it_was_sent_and_exits_when_the_input_closes() {
    let project = Project::new(&[("app.py", &returning(0))]);
    assert_eq!(project.cli(&["serve", "--mcp"]).ok(), "");

    let lines = [
        // An answer to nothing, which is ignored even before the handshake.
        json!({"jsonrpc": "2.0", "id": 9, "result": {}}),
        json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": Mcp::greeting()}),
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": step(0, 1)}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": step(1, 2)}),
    ];
    // With no newline after the last.
    let input = lines.map(|line| line.to_string()).join("\n");
    let output = project.cli_with_stdin(&["serve", "--mcp"], input).ok();
    assert_eq!(output.lines().map(parse_json).count(), 3, "{output}");
    assert_eq!(project.read("app.py"), returning(2));
}

#[test]
fn a_cancelled_call_holds_up_neither_later_calls_nor_the_exit() {
    let project = Project::new(&[("app.py", &returning(0))]);
    let mut mcp = project.mcp();
    let id = mcp.send("tools/call", step(0, 1));
    mcp.notify("notifications/cancelled", json!({"requestId": id}));
    mcp.call("inspect", json!({"node_id": METHOD})).ok();
    mcp.close();
    assert!([returning(0), returning(1)].contains(&project.read("app.py")));
}

#[test]
fn survives_malformed_and_oversized_lines() {
    let project = Project::sample();
    let mut mcp = project.mcp();
    for line in [&b"not json"[..], b"", b"\xff\xfe", b"[]", b"{\"id\": 0"] {
        mcp.send_line(line);
    }
    mcp.send_line("[".repeat(100_000));
    let id = mcp.send("ping", json!({"padding": " ".repeat(REQUEST_LIMIT)}));
    assert!(mcp.answer(id)["error"].is_object());
    mcp.request("ping", json!({"padding": " ".repeat(REQUEST_LIMIT - 100)}));
    mcp.call("inspect", json!({"node_id": METHOD})).ok();
    mcp.close();
}

#[cfg(unix)]
#[test]
fn a_signal_lets_received_edits_finish() {
    for signal in ["TERM", "INT"] {
        let project = Project::new(&[("app.py", &returning(0))]);
        let mut mcp = project.mcp();
        for number in 0..50 {
            mcp.send("tools/call", step(number, number + 1));
        }
        // A ping waits for no edit, and its answer shows that they have all been received.
        mcp.request("ping", json!({}));
        mcp.process.signal(signal);
        assert_eq!(mcp.process.finish().len() + mcp.received.len(), 50);
        assert_eq!(project.read("app.py"), returning(50));
    }
}
