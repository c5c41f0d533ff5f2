//! `docs/tools.md`, which is generated from the list of tools.

use carve_tools::{DESKTOP_TOOLS, Parameter, Route, TOOLS, Tool};
use expect_test::expect_file;
use schemars::generate::SchemaSettings;
use serde_json::Value;

const HEAD: &str = "\
<!-- Generated from the tools' types by: UPDATE_EXPECT=1 cargo test reference_page -->

# Tools

A parameter with `?` is optional. Each tool has the same name over MCP, and each of the editor's is a
[command](interfaces.md#the-command-line) too. The keys listed are those of the JSON reply, which
`/openapi.json` describes in full. See also [node IDs](editing.md), [refactoring](refactoring.md),
[the desktop](desktop.md), and [replies, errors and limits](replies.md).
";

const TABLE: &str = "| Parameter | Type | Meaning |\n|---|---|---|\n";

/// So many tools have these that the page explains them once.
const SHARED: [&str; 7] = [
    "limit",
    "offset",
    "dry_run",
    "prompt",
    "model",
    "notes",
    "unsafe_ok",
];

#[test]
fn is_current() {
    let mut page = HEAD.to_owned();
    let parts = [("The editor", TOOLS), ("The desktop", DESKTOP_TOOLS)];
    for (title, tools) in parts {
        let links = tools.iter().map(|it| format!("[`{0}`](#{0})", it.name));
        page += &format!("\n{title}: {}\n", Vec::from_iter(links).join(", "));
    }
    page += &format!("\n## Shared parameters\n\n{TABLE}");
    page.extend(SHARED.map(shared_row));
    for (title, tools) in parts {
        page += &format!("\n## {title}\n");
        page.extend(tools.iter().map(section));
    }
    expect_file!["../../../../docs/tools.md"].assert_eq(&page);
}

fn shared_row(name: &str) -> String {
    let row_in = |tool: &Tool| Parameter::named(&tool.manual().schema, name).map(|it| row(&it));
    TOOLS.iter().chain(DESKTOP_TOOLS).find_map(row_in).unwrap()
}

fn section(tool: &Tool) -> String {
    let manual = tool.manual();
    let mut text = format!("\n### {}\n\n{}\n\n", tool.name, escape(&manual.description));
    let (shared, own): (Vec<_>, Vec<_>) =
        Parameter::all(&manual.schema).partition(|it| SHARED.contains(&it.name));
    if !own.is_empty() {
        text += &format!("{TABLE}{}\n", String::from_iter(own.iter().map(row)));
    }
    if !shared.is_empty() {
        text += &format!("- Takes {}\n", quoted(shared.iter().map(|it| it.name)));
    }
    let route = match tool.route {
        Route::Get(path) => format!("`GET {path}`"),
        Route::Post(path) => format!("`POST {path}`"),
    };
    let reach = if tool.for_models {
        ""
    } else {
        ", and not on MCP"
    };
    format!("{text}- Gives {}\n- {route}{reach}\n", reply(tool))
}

fn row(parameter: &Parameter) -> String {
    let (name, help) = (parameter.name, parameter.help());
    assert!(
        !help.is_empty(),
        "comment on `{name}`, or add it to the glossary"
    );
    let mark = if parameter.required { "" } else { "?" };
    format!(
        "| `{name}{mark}` | {} | {} |\n",
        parameter.kind(),
        escape(&help)
    )
}

fn reply(tool: &Tool) -> String {
    let settings = SchemaSettings::default().with(|it| it.inline_subschemas = true);
    let schema = (tool.reply_schema)(&mut settings.for_serialize().into_generator()).to_value();
    let (lead, object) = match schema.get("items") {
        Some(item) => ("a list of ", item),
        None => ("", &schema),
    };
    let mut keys = Vec::new();
    add_keys(object, &mut keys);
    assert!(!keys.is_empty(), "{} has a reply with no keys", tool.name);
    format!("{lead}{}", quoted(keys.into_iter()))
}

/// Those of every form that the object may take.
fn add_keys<'a>(schema: &'a Value, keys: &mut Vec<&'a str>) {
    let own = schema["properties"].as_object().into_iter().flatten();
    for (key, _) in own {
        if !keys.contains(&key.as_str()) {
            keys.push(key);
        }
    }
    let forms = ["anyOf", "oneOf", "allOf"].map(|it| schema[it].as_array());
    for form in forms.into_iter().flatten().flatten() {
        add_keys(form, keys);
    }
}

fn quoted<'a>(names: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(names.map(|name| format!("`{name}`"))).join(", ")
}

/// Markdown would read `$A … $` as mathematics, and `|` as the end of a cell.
fn escape(text: &str) -> String {
    text.replace('$', r"\$").replace('|', r"\|")
}
