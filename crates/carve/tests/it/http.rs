//! The HTTP server.

use carve_tools::{Parameter, REQUEST_LIMIT, Route, TOOLS, Tool};
use serde_json::{Value, json};

use crate::support::{Http, METHOD, Project, Response, SAMPLE, ToolResult};

const JSON: (&str, &str) = ("Content-Type", "application/json");
const MCP_ACCEPT: (&str, &str) = ("Accept", "application/json, text/event-stream");

fn endpoint(tool: &Tool) -> (&str, &str) {
    match tool.route {
        Route::Get(path) => ("GET", path),
        Route::Post(path) => ("POST", path),
    }
}

/// The tools' routes, the server's own, a wrong method and an unknown path.
fn every_route() -> impl Iterator<Item = (&'static str, &'static str)> {
    TOOLS.iter().map(endpoint).chain([
        ("GET", "/openapi.json"),
        ("GET", "/docs"),
        ("GET", "/redoc"),
        ("POST", "/mcp"),
        ("GET", "/mcp"),
        ("POST", "/docs"),
        ("OPTIONS", "/tree/update"),
        ("POST", "/nowhere"),
    ])
}

fn status_with(server: &Http, headers: &[(&str, &str)]) -> Response {
    server.send("GET", "/project/status", headers, "")
}

#[test]
fn explores_edits_and_serializes_a_directory() {
    let project = Project::sample();
    let server = project.http();
    let id = "module::MyClass::my_method";

    let tree = server.post("/tree/subtree", json!({"node_id": "module", "depth": 2}));
    assert!(tree.json().to_string().contains("app.py::MyClass"));

    let node = server.post("/tree/inspect", json!({"node_id": id})).json();
    assert_eq!(node["source"], "def my_method(self, x):\n        return x");

    let snippet = "def my_method(self, x):\n        return x * 2";
    let update = server.post("/tree/update", json!({"node_id": id, "snippet": snippet}));
    assert_eq!(update.json()["success"], true);
    let updated = SAMPLE.replace("return x", "return x * 2");
    assert_eq!(project.read("app.py"), updated);

    let saved = server.post("/project/serialize", json!({}));
    assert_eq!(saved.json()["success"], true);
    assert_eq!(project.read("app.py"), updated);
}

#[test]
fn an_empty_body_means_no_parameters() {
    let project = Project::sample();
    let server = project.http();
    server
        .send("POST", "/project/serialize", &[JSON], "")
        .json();
    let response = server.send("POST", "/tree/inspect", &[JSON], "");
    assert_eq!(
        response.failure(422, "invalid_request")["parameter"],
        "node_id"
    );
}

#[test]
fn every_refusal_is_a_failure_in_json() {
    let project = Project::sample();
    let server = project.http();
    let missing = server.post("/tree/inspect", json!({"node_id": "app.py::missing"}));
    missing.failure(404, "not_found");
    server.get("/nowhere").failure(404, "not_found");
    for (response, allowed) in [
        (server.get("/tree/inspect"), "POST"),
        (server.get("/mcp"), "POST"),
        (server.post("/project/status", json!({})), "GET"),
        (server.post("/docs", json!({})), "GET,HEAD"),
    ] {
        assert_eq!(response.headers["allow"], allowed);
        response.failure(405, "invalid_request");
    }
    for body in ["{", "[]", "null", "{} {}", &"[".repeat(100_000)] {
        let response = server.send("POST", "/tree/search", &[JSON], body);
        response.failure(422, "invalid_request");
    }
}

#[test]
fn a_body_may_reach_the_limit_but_not_pass_it() {
    let project = Project::sample();
    let server = project.http();
    let ping = r#"{"jsonrpc": "2.0", "id": 1, "method": "ping"}"#;
    for (path, body) in [("/project/serialize", "{}"), ("/mcp", ping)] {
        let send = |length: usize| {
            let padded = body.to_owned() + &" ".repeat(length - body.len());
            server.send("POST", path, &[JSON, MCP_ACCEPT], &padded)
        };
        send(REQUEST_LIMIT).json();
        for length in [REQUEST_LIMIT + 1, 2 * REQUEST_LIMIT] {
            assert_eq!(
                send(length).failure(413, "too_large")["limit"],
                REQUEST_LIMIT
            );
        }
    }
}

#[test]
fn a_refusal_reaches_a_client_that_is_still_sending() {
    let project = Project::sample();
    let server = project.http();
    let body = " ".repeat(REQUEST_LIMIT);
    server
        .send("POST", "/tree/search", &[], &body)
        .failure(415, "invalid_request");
    server
        .send("POST", "/nowhere", &[JSON], &body)
        .failure(404, "not_found");
}

#[test]
fn a_forbidden_tool_keeps_its_route() {
    let project = Project::sample();
    let server = project.http_with(&["--read-only"]);
    let response = server.post(
        "/tree/update",
        json!({"node_id": METHOD, "snippet": "x = 1"}),
    );
    response.failure(403, "forbidden");
    assert_eq!(project.read("app.py"), SAMPLE);
}

#[test]
fn only_the_command_line_exports_outside_the_workspace() {
    let project = Project::sample();
    let copy = project.root().with_file_name("copy");
    let server = project.http();
    let response = server.post("/project/serialize", json!({"output_path": copy}));
    response.failure(403, "forbidden");
    assert!(!copy.exists());
    let args = ["project_serialize", "--output-path", copy.to_str().unwrap()];
    project.cli(&args).ok();
    assert_eq!(project.read("../copy/app.py"), SAMPLE);
}

#[test]
fn every_route_refuses_a_foreign_host() {
    let project = Project::sample();
    let server = project.http();
    for (method, path) in every_route() {
        for host in [
            "evil.example",
            "localhost.evil.example",
            "127.0.0.1.evil.example:80",
            "evil.example@localhost",
        ] {
            let response = server.send(method, path, &[JSON, ("Host", host)], "{}");
            assert_eq!(response.failure(403, "forbidden")["rule"], "host");
        }
    }
    for host in ["localhost", "LocalHost:9", "127.0.0.1:9", "[::1]:9"] {
        status_with(&server, &[("Host", host)]).json();
    }
}

#[test]
fn every_route_refuses_a_foreign_origin() {
    let project = Project::sample();
    let server = project.http();
    for (method, path) in every_route() {
        for origin in ["http://evil.example", "null", "http://127.0.0.1:9", ""] {
            let response = server.send(method, path, &[JSON, ("Origin", origin)], "{}");
            assert_eq!(response.failure(403, "forbidden")["rule"], "origin");
        }
    }
    status_with(&server, &[("Origin", &server.url(""))]).json();
}

#[test]
fn every_post_must_say_that_it_is_json() {
    let project = Project::sample();
    let server = project.http();
    for (method, path) in every_route() {
        let is_get_tool = method == "GET" && TOOLS.iter().any(|it| endpoint(it).1 == path);
        for headers in [
            &[][..],
            &[("Content-Type", "text/plain; application/json")],
            &[("Content-Type", "application/x-www-form-urlencoded")],
        ] {
            let response = server.send("POST", path, headers, "{}");
            response.failure(if is_get_tool { 405 } else { 415 }, "invalid_request");
        }
    }
    let headers = [("Content-Type", "Application/JSON; charset=utf-8")];
    server
        .send("POST", "/project/serialize", &headers, "{}")
        .json();
}

#[test]
fn beyond_loopback_every_route_needs_the_token() {
    let project = Project::sample();
    let args = ["serve", "--http", "--port", "0", "--host", "0.0.0.0"];
    assert!(project.cli(&args).error().contains("CARVE_TOKEN"));

    // Unguessable, since this server can be reached from the network while the test runs.
    let hasher = std::hash::RandomState::new();
    let token = std::hash::BuildHasher::hash_one(&hasher, ()).to_string();
    let server = Http::start(project.command(&args).env("CARVE_TOKEN", &token));
    let (right, longer) = (format!("Bearer {token}"), format!("Bearer {token}0"));
    for (method, path) in every_route() {
        for headers in [
            &[JSON][..],
            &[JSON, ("Authorization", "Bearer")],
            &[JSON, ("Authorization", &longer)],
            &[JSON, ("Authorization", &token)],
        ] {
            let response = server.send(method, path, headers, "{}");
            assert_eq!(response.headers["www-authenticate"], "Bearer");
            response.failure(401, "forbidden");
        }
    }
    let (token, host) = (("Authorization", &*right), ("Host", "carve.example"));
    status_with(&server, &[token, host]).json();
    status_with(&server, &[token, ("Origin", "null")]).failure(403, "forbidden");
    let ping = json!({"jsonrpc": "2.0", "id": 1, "method": "ping"}).to_string();
    server
        .send("POST", "/mcp", &[token, host, JSON, MCP_ACCEPT], &ping)
        .json();
}

#[test]
fn loopback_needs_no_token_even_if_one_is_set() {
    let project = Project::sample();
    let mut command = project.command(&["serve", "--http", "--port", "0"]);
    let server = Http::start(command.env("CARVE_TOKEN", "secret"));
    status_with(&server, &[]).json();
}

#[test]
fn a_busy_port_is_a_clear_error() {
    let project = Project::sample();
    let server = project.http();
    let port = server.port.to_string();
    let error = project.cli(&["serve", "--http", "--port", &port]).error();
    assert!(error.contains(&format!("port {port}")), "{error}");
}

#[test]
fn openapi_covers_every_tool() {
    fn check_references(value: &Value, document: &Value) {
        if let Some(target) = value["$ref"].as_str() {
            assert!(document.pointer(&target[1..]).is_some(), "{target} dangles");
        }
        let members = value.as_object().into_iter().flat_map(|all| all.values());
        for inner in members.chain(value.as_array().into_iter().flatten()) {
            check_references(inner, document);
        }
    }

    let project = Project::sample();
    let document = project.http().get("/openapi.json").json();
    assert_eq!(document["openapi"], "3.1.0");
    check_references(&document, &document);
    for tool in TOOLS {
        let (method, path) = endpoint(tool);
        let operation = &document["paths"][path][method.to_lowercase()];
        assert_eq!(operation["operationId"], tool.name);
        for status in ["200", "403", "404", "409", "413", "422"] {
            assert!(
                operation["responses"][status].is_object(),
                "{path} {status}"
            );
        }
    }
}

#[test]
fn openapi_and_the_server_agree_on_every_parameter() {
    let project = Project::sample();
    let server = project.http();
    let document = server.get("/openapi.json").json();
    for tool in TOOLS {
        let Route::Post(path) = tool.route else {
            continue;
        };
        let body = &document["paths"][path]["post"]["requestBody"]["content"][JSON.1]["schema"];
        for parameter in Parameter::all(&tool.request_schema()) {
            let (name, kind) = (parameter.name, parameter.kind());
            let described = &body["properties"][name];
            let types = match parameter.required {
                true => json!(kind),
                false => json!([kind, "null"]),
            };
            assert_eq!(described["type"], types, "{path} {name}");
            if kind == "integer" {
                assert_eq!(described["minimum"], 0, "{path} {name}");
                let refusal = server.post(path, json!({ name: -1 }));
                assert_eq!(refusal.failure(422, "invalid_request")["parameter"], name);
            }
        }
    }
}

#[test]
fn a_whole_float_is_an_integer_and_an_empty_option_is_absent() {
    let project = Project::sample();
    let server = project.http();
    let levels = |levels| {
        server.post(
            "/tree/ancestors",
            json!({"node_id": METHOD, "levels": levels}),
        )
    };
    assert_eq!(levels(2.0).json().as_array().unwrap().len(), 2);
    levels(1.5).failure(422, "invalid_request");

    let blank = json!({"snippet": "x = 1", "language": ""});
    assert_eq!(server.post("/tree/validate", blank).json()["valid"], true);
    let blank = json!({"parent_id": "app.py", "snippet": "x = 1", "position": "", "file_name": ""});
    server.post("/tree/insert", blank).json();
    let blank = json!({"skip": true, "to": ""});
    assert_eq!(server.post("/tree/undo", blank).json()["undone_count"], 0);
}

#[test]
fn a_path_that_cannot_be_is_the_callers_fault() {
    let project = Project::sample();
    let server = project.http();
    let before = project.snapshot();
    for path in ["a\0b", &"x".repeat(300), "app.py/x", &"x/".repeat(201)] {
        for (route, body) in [
            ("/project/serialize", json!({"output_path": path})),
            ("/project/import", json!({"path": path})),
            ("/tree/inspect", json!({"node_id": path})),
            ("/tree/search", json!({"scope": path})),
            ("/tree/insert", json!({"parent_id": ".", "file_name": path})),
            (
                "/tree/move",
                json!({"node_id": "app.py", "dest_parent_id": ".", "file_name": path}),
            ),
        ] {
            let Response { status, body, .. } = server.post(route, body);
            assert!(
                (400..500).contains(&status),
                "{route} {path:.9}: {status} {body}"
            );
        }
    }
    assert_eq!(project.snapshot(), before);
}

#[test]
fn a_query_gives_each_parameter_once_and_of_its_type() {
    let project = Project::sample();
    let server = project.http();
    server.get("/tree/history?limit=1&unknown=x").json();
    for query in ["limit=null", "limit=-1", "limit=x", "limit=1&limit=2"] {
        let response = server.get(&format!("/tree/history?{query}"));
        assert_eq!(
            response.failure(422, "invalid_request")["parameter"],
            "limit"
        );
    }
}

#[test]
fn the_docs_page_lists_every_route_and_loads_nothing() {
    let project = Project::sample();
    let server = project.http();
    let page = server.get("/docs");
    assert_eq!(page.headers["content-type"], "text/html; charset=utf-8");
    for (method, path) in TOOLS.iter().map(endpoint) {
        assert!(page.body.contains(&format!("{method} {path}")), "{path}");
    }
    assert!(!page.body.contains("<script") && !page.body.contains("src="));
    assert_eq!(server.get("/redoc").body, page.body);
}

#[test]
fn mcp_is_served_too() {
    let project = Project::sample();
    let server = project.http();
    let params = json!({"name": "inspect", "arguments": {"node_id": METHOD}});
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
    let response = server.send("POST", "/mcp", &[JSON, MCP_ACCEPT], &request.to_string());
    let text = ToolResult::new(&response.json()["result"]).ok();
    assert!(text.contains("def my_method(self, x):\n"), "{text}");
}

#[cfg(unix)]
#[test]
fn a_signal_stops_the_server_cleanly() {
    let project = Project::sample();
    for signal in ["TERM", "INT"] {
        let mut server = project.http();
        // Leaves an idle connection open, which must not hold up the exit.
        status_with(&server, &[]).json();
        server.process.signal(signal);
        server.process.finish();
    }
}
