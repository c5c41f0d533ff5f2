//! One page that lists the routes. It loads nothing and runs no script.

use carve_tools::{Parameter, Tool, Toolbox};
use html_escape::encode_text;

use super::endpoint;
use crate::VERSION;

const STYLE: &str = "\
:root { color-scheme: light dark }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 56rem; margin: 2rem auto; padding: 0 1rem }
h2 { font: bold 1.1rem ui-monospace, monospace; margin-top: 2.5rem }
table { border-collapse: collapse; width: 100% }
th, td { border-top: 1px solid #8884; padding: .3rem 1rem .3rem 0; text-align: left }";

pub fn page(toolbox: &Toolbox) -> String {
    let sections: String = toolbox.tools().map(section).collect();
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Carve's HTTP API</title>
<style>{STYLE}</style>
<h1>Carve {VERSION}</h1>
<p>A POST takes its parameters as a JSON object, with <code>Content-Type: application/json</code>.
A GET takes them in the query string. A failure is <code>{{"error", "code", …}}</code>.
<a href="openapi.json">openapi.json</a> describes the replies. MCP is at <code>/mcp</code>.</p>
{sections}</html>
"#
    )
}

fn section(tool: &Tool) -> String {
    let (method, path) = endpoint(tool);
    let manual = tool.manual();
    let (path, description) = (encode_text(path), encode_text(&manual.description));
    let mut html = format!("<h2>{method} {path}</h2>\n<p>{description}</p>\n");
    let rows: String = Parameter::all(&manual.schema).map(row).collect();
    if !rows.is_empty() {
        html += &format!("<table>\n<tr><th>Parameter<th>Type<th>Meaning\n{rows}</table>\n");
    }
    html
}

fn row(parameter: Parameter) -> String {
    format!(
        "<tr><td><code>{}</code><td>{}{}<td>{}\n",
        encode_text(parameter.name),
        encode_text(parameter.kind()),
        if parameter.required { ", required" } else { "" },
        encode_text(&parameter.help()),
    )
}
