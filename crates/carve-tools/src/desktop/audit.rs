//! Acting on the desktop, with each request and refusal in the journal.

use carve_desktop::{Chord, Input, Scene};
use carve_workspace::{Action, RecordedAction, timestamp};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::apps::{Report, Watch};
use super::inputs::Operates;
use super::outcome::{Done, hit, without_value};
use crate::Failure;
use crate::reply::cut;
use crate::toolbox::Context;

/// The most bytes recorded of one argument.
const LONGEST: usize = 2000;

/// Runs `act`, which may add to the record and give it a picture. What cannot be recorded is not done.
pub(super) fn recorded<T>(
    tool: &str,
    request: &impl Serialize,
    context: &Context,
    act: impl FnOnce(&mut Action, &mut Option<Vec<u8>>) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let mut action = Action {
        tool: tool.to_owned(),
        arguments: recordable(request, false),
        outcome: "begun".to_owned(),
        ..Action::default()
    };
    let id = context.writer()?.record_action(&action)?;
    action.outcome = "done".to_owned();
    let mut png = None;
    let done = act(&mut action, &mut png);
    action.title = action.title.map(|it| cut(&it, LONGEST, ""));
    if let Err(failure) = &done {
        (action.outcome, action.error) = (failure.code.name(), Some(failure.error.clone()));
    }
    // It has been done, so a failure here must not make the caller do it again.
    let _ = context
        .writer()
        .map(|writer| writer.amend_action(id, &action, png.as_deref()));
    done
}

/// Also gives the crash of a launched app that followed.
pub(super) fn send<R: Operates>(
    request: &R,
    context: &Context,
    paced: bool,
) -> Result<(Done, Option<Report>), Failure> {
    let desktop = &context.session()?.desktop;
    recorded(R::NAME, request, context, |action, png| {
        let input = request.input()?;
        let watch = Watch::begin([input.window], context)?;
        let (outcome, scene) = desktop.input_with_scene(
            &Input {
                paced,
                ..input.clone()
            },
            &|| context.is_abandoned(),
        );
        if let Some(Scene {
            title,
            frame,
            target,
            mark,
        }) = scene
        {
            action.title = Some(title);
            action.target = target.as_ref().map(without_value);
            action.mark = mark.map(|it| [it.x, it.y, it.width, it.height]);
            *png = frame.to_png().ok();
        }
        let crash = watch.crash(context);
        let outcome = outcome.map_err(|it| Failure::from(it).after(crash.clone()))?;
        action.crashed = crash.as_ref().map(|it| it.app.clone());
        action.arguments = recordable(request, outcome.keys_are_public);
        action.title = Some(outcome.window.title.clone());
        action.target = Some(hit(&outcome));
        if input.dry_run {
            action.outcome = "dry_run".to_owned();
        }
        Ok((Done::new(&outcome, R::DID, input.dry_run), crash))
    })
}

/// Text is kept only once it is known to have gone to no password field.
fn recordable(request: &impl Serialize, keys_are_public: bool) -> Map<String, Value> {
    let Ok(Value::Object(mut arguments)) = serde_json::to_value(request) else {
        return Map::new();
    };
    arguments.retain(|_, value| !matches!(value, Value::Null | Value::Bool(false)));
    for (name, value) in &mut arguments {
        let text = value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned);
        let is_typed = match name.as_str() {
            "text" | "value" => true,
            "key" => text.parse::<Chord>().ok().is_none_or(|it| it.is_text()),
            _ => false,
        };
        if is_typed && !keys_are_public {
            *value = "(not recorded)".into();
        } else if text.len() > LONGEST {
            *value = cut(&text, LONGEST, "").into();
        }
    }
    arguments
}

/// A request for input or a launch, as `history` lists it.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "DesktopHistoryEntry")]
pub(crate) struct Entry {
    timestamp: String,
    tool: String,
    arguments: Map<String, Value>,
    title: Option<String>,
    target: Option<String>,
    /// `done`, `dry_run`, an error's code, or `begun` if it is under way or its server was killed.
    outcome: String,
    error: Option<String>,
}

impl From<&RecordedAction> for Entry {
    fn from(recorded: &RecordedAction) -> Self {
        let Action {
            tool,
            arguments,
            title,
            target,
            outcome,
            error,
            ..
        } = recorded.action.clone();
        Self {
            timestamp: timestamp(recorded.time),
            tool,
            arguments,
            title,
            target,
            outcome,
            error,
        }
    }
}

impl Entry {
    pub fn render(&self) -> String {
        let arguments = cut(&Value::from(self.arguments.clone()).to_string(), 400, "");
        let target = self
            .target
            .as_ref()
            .map_or(String::new(), |it| format!(" on {it}"));
        format!(
            "{} {} {arguments}: {}{target}",
            &self.timestamp[..19],
            self.tool,
            self.outcome
        )
    }
}
