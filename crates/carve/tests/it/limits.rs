//! Long replies, and input that is too large, too deep or too slow.

use serde_json::json;

use crate::support::{Project, column};

const TEXT_LIMIT: usize = 16_000;
const FUNCTIONS: usize = 1200;

fn crowded() -> Project {
    let code = (0..FUNCTIONS).map(|n| format!("def function_{n}():\n    return used\n"));
    Project::new(&[("a.py", &String::from_iter(code)), ("b.py", "used = 1\n")])
}

#[test]
fn following_the_offsets_of_text_replies_gives_everything_once() {
    let project = crowded();
    let mut mcp = project.mcp();
    for (tool, mut arguments) in [
        ("subtree", json!({"node_id": "."})),
        ("inspect", json!({"node_id": "a.py"})),
        ("search", json!({"pattern": "function"})),
        ("search", json!({"text": "return"})),
        ("find_references", json!({"node_id": "b.py::used"})),
        ("ts_query", json!({"pattern": "(return_statement) @r"})),
    ] {
        let mut numbers = Vec::new();
        loop {
            let text = mcp.call(tool, arguments.clone()).ok();
            assert!(text.len() <= TEXT_LIMIT, "{tool}: {}", text.len());
            numbers.extend(text.lines().filter_map(|line| {
                let digits = line.split_once("function_")?.1.split(['(', ' ']).next()?;
                digits.parse::<usize>().ok()
            }));
            let Some((_, offset)) = text.split_once("Call again with offset=") else {
                break;
            };
            arguments["offset"] = json!(offset.trim_end_matches('.').parse::<usize>().unwrap());
        }
        assert!(arguments["offset"].is_u64(), "{tool} needed one page only");
        assert!(numbers.into_iter().eq(0..FUNCTIONS), "{tool}");
    }
}

#[test]
fn json_is_complete_but_a_diff_or_one_long_line_is_cut() {
    let project = crowded();
    let line = "é".repeat(30_000);
    project.write("line.txt", &line);
    let tools = project.tools();
    assert_eq!(
        tools.search(json!({"pattern": "function"})).len(),
        FUNCTIONS
    );
    assert_eq!(tools.source("line.txt"), line);
    let text = project
        .mcp()
        .call("inspect", json!({"node_id": "line.txt"}))
        .ok();
    assert!(text.len() <= TEXT_LIMIT && text.contains("more bytes"));
    let reply = tools.ok("update", json!({"node_id": "a.py", "snippet": "a = 1\n"}));
    assert!(reply["diff"].as_str().unwrap().len() <= TEXT_LIMIT);
}

#[test]
fn a_file_past_a_limit_is_refused_alone_and_named_in_a_search() {
    let nested = format!("{{\"x\": {}{}}}", "[".repeat(300), "]".repeat(300));
    let project = Project::new(&[("a.py", "x = 1\n"), ("deep.json", &nested)]);
    let tools = project.tools();
    let failure = tools.refused("subtree", json!({"node_id": "deep.json"}), "too_large");
    assert_eq!(failure["limit"], 200);
    tools.refused(
        "insert",
        json!({"parent_id": ".", "file_name": "b.json", "snippet": nested}),
        "too_large",
    );

    let big = std::fs::File::create(project.path("big.py")).unwrap();
    big.set_len(40 << 20).unwrap();
    let failure = project
        .cli(&["inspect", "big.py", "--json"])
        .failure("too_large");
    assert_eq!(failure["limit"], 32 << 20);
    let found = tools.ok("search", json!({"pattern": "^x$"}));
    assert_eq!(
        column(&found, "node_id"),
        ["a.py::x", "big.py", "deep.json"]
    );
    assert!(found[1]["skipped"].is_string() && found[2]["skipped"].is_string());
    let outline = tools.ok("subtree", json!({"node_id": "."}));
    assert_eq!(column(&outline["skipped"], "file"), ["big.py", "deep.json"]);
    let text = project.cli(&["search", "^x$"]).ok();
    assert!(
        text.contains("Skipped big.py: it is larger than 32 MB."),
        "{text}"
    );
    assert_eq!(tools.source("x"), "x = 1");
}

#[test]
fn a_runaway_query_is_stopped() {
    let project = Project::new(&[("a.py", &format!("x = [{}]\n", "a,".repeat(3000)))]);
    let tools = project.tools();
    let pattern = "(list (_) @a (_) @b (_) @c (_) @d)";
    assert_eq!(
        tools.refused("ts_query", json!({"pattern": pattern}), "too_large")["limit"],
        10
    );
    assert_eq!(tools.resolve("x"), "a.py::x");
}
