//! `run_NAME`: the commands under `[tools]` in `carvesettings.toml`.

use carve_refactor::{locate_frames, parse_frames};
use carve_workspace::{Output, Template};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use crate::output::{ends, plain};
use crate::read::Frame;
use crate::reply::{Render, TEXT_LIMIT, cut};
use crate::toolbox::Context;
use crate::{Failure, Schema};

/// What a custom tool's name starts with.
pub const CUSTOM_PREFIX: &str = "run_";
/// What its route starts with.
pub const CUSTOM_ROUTE: &str = "/tools/";

#[derive(Serialize, JsonSchema)]
pub(crate) struct Ran {
    success: bool,
    /// Of a long stream, the start and the end.
    stdout: String,
    stderr: String,
    /// -1 if it was stopped.
    returncode: i32,
    /// Of a failed run: the places that its output names, as `error_locate` gives them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    frames: Vec<Frame>,
}

pub(crate) fn schema(command: &Template) -> Schema {
    let names = command.placeholders();
    let properties: Schema = names
        .iter()
        .map(|name| (name.to_string(), json!({"type": "string"})))
        .collect();
    let schema = [
        ("type", json!("object")),
        ("properties", properties.into()),
        ("required", names.into()),
    ];
    schema
        .into_iter()
        .map(|(key, value)| (key.to_owned(), value))
        .collect()
}

pub(crate) fn run(
    command: &Template,
    context: &Context,
    arguments: &Value,
) -> Result<Ran, Failure> {
    // Over HTTP, the first Carve takes them inside `arguments`.
    let arguments = arguments
        .get("arguments")
        .filter(|inner| inner.is_object())
        .unwrap_or(arguments);
    let view = context.view()?;
    let (folder, limit) = (
        view.workspace.folder(),
        view.workspace.settings().tool_time_limit,
    );
    let Output {
        code,
        stdout,
        stderr,
    } = command.run(
        &|name| arguments.get(name)?.as_str(),
        folder,
        limit,
        view.task,
    )?;
    let frames = match code {
        0 => Vec::new(),
        _ => [parse_frames(&stdout), parse_frames(&stderr)].concat(),
    };
    // What the command said is worth having even if the call is cancelled now.
    let frames = locate_frames(&view, frames).unwrap_or_default();
    Ok(Ran {
        frames: frames.into_iter().map(Into::into).collect(),
        success: code == 0,
        stdout,
        stderr,
        returncode: code,
    })
}

impl Render for Ran {
    fn render(&self) -> String {
        let frames = match Frame::render(self.frames.iter().filter(|it| it.is_in_project())) {
            none if none.is_empty() => none,
            rows => format!("\nframes:\n{}", cut(&rows, 1500, "")),
        };
        let room = TEXT_LIMIT - 200 - frames.len();
        let (stdout, stderr) = (plain(&self.stdout), plain(&self.stderr));
        let for_errors = stderr
            .len()
            .min((room / 2).max(room.saturating_sub(stdout.len())));
        let errors = if stderr.is_empty() {
            String::new()
        } else {
            format!("\nstderr:\n{}", ends(&stderr, for_errors))
        };
        format!(
            "exit {}\n{}{errors}{frames}",
            self.returncode,
            ends(stdout.trim_end(), room - for_errors)
        )
    }
}
