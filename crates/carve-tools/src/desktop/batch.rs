//! `desktop_batch`: several steps in one call, up to the first that fails.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::apps::Watch;
use super::inputs::{
    Click, Drag, FocusWindow, Keypress, Operates, Scroll, SetValue, Switches, Type,
};
use super::list::ListWindows;
use super::observe::Observe;
use super::wait::Wait;
use super::{DESKTOP_PREFIX, Report, audit};
use crate::arguments::parse;
use crate::reply::{Render, TEXT_LIMIT, cut};
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Effect, Failure, Route};

const MOST_STEPS: usize = 200;

/// A step is any of them but capture, launch, logs, locate and batch. All are checked before the
/// first runs.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Batch {
    steps: Vec<Step>,
    #[serde(flatten)]
    switches: Switches,
}

#[derive(Deserialize, JsonSchema)]
struct Step {
    /// An input tool, list_windows, observe or wait
    tool: String,
    #[serde(default)]
    kwargs: Map<String, Value>,
}

#[derive(Default, Serialize, JsonSchema)]
#[schemars(rename = "DesktopBatchReply")]
pub(super) struct Ran {
    success: bool,
    completed: usize,
    /// Each step's own reply.
    results: Vec<Value>,
    /// Of a launched app that crashed during any step.
    #[serde(skip_serializing_if = "Option::is_none")]
    crash: Option<Report>,
    #[serde(skip)]
    texts: Vec<String>,
}

/// A step that has been checked. It is told whether input has gone before it, and notes its own.
type Ready = Box<dyn FnOnce(&Context, &mut bool) -> Result<(Value, String), Failure>>;

impl Request for Batch {
    type Reply = Ran;

    const NAME: &str = "desktop_batch";
    const DESCRIPTION: &str =
        "Run desktop tools in order, within the rate limit, and stop at the first failure.";
    const ROUTE: Route = Route::Post("/desktop/batch");
    const EFFECT: Effect = Effect::Operates;
    const POSITIONAL: &[&str] = &[];

    fn run(self, context: &Context) -> Result<Ran, Failure> {
        if !(1..=MOST_STEPS).contains(&self.steps.len()) {
            return Err(Failure::invalid(
                "steps",
                format!("A batch has 1 to {MOST_STEPS} steps."),
            ));
        }
        let windows = self
            .steps
            .iter()
            .filter_map(|it| it.kwargs.get("window")?.as_str()?.parse().ok());
        let watch = Watch::begin(windows, context)?;
        let mut ran = Ran::default();
        let check = |(index, step): (usize, Step)| {
            step.check(self.switches)
                .map_err(|it| ran.stopped(index, it))
        };
        let steps = self
            .steps
            .into_iter()
            .enumerate()
            .map(check)
            .collect::<Result<Vec<_>, _>>()?;
        let mut follows_input = false;
        for (index, step) in steps.into_iter().enumerate() {
            let (result, text) = step(context, &mut follows_input)
                .map_err(|it| ran.stopped(index, it).after(watch.crash(context)))?;
            ran.results.push(result);
            ran.texts.push(text);
            ran.completed += 1;
        }
        Ok(Ran {
            success: true,
            crash: watch.crash(context),
            ..ran
        })
    }
}

impl Step {
    fn check(self, switches: Switches) -> Result<Ready, Failure> {
        let Self { tool, kwargs } = self;
        match tool.strip_prefix(DESKTOP_PREFIX).unwrap_or(&tool) {
            "focus_window" => input::<FocusWindow>(kwargs, switches),
            "click" => input::<Click>(kwargs, switches),
            "type" => input::<Type>(kwargs, switches),
            "keypress" => input::<Keypress>(kwargs, switches),
            "scroll" => input::<Scroll>(kwargs, switches),
            "drag" => input::<Drag>(kwargs, switches),
            "set_value" => input::<SetValue>(kwargs, switches),
            "list_windows" => parse::<ListWindows>(kwargs.into()).map(look),
            "observe" => parse::<Observe>(kwargs.into()).map(look),
            "wait" => parse::<Wait>(kwargs.into()).map(|it| look(it.into_step())),
            _ => Err(Failure::invalid(
                "tool",
                "A step is an input tool, desktop_list_windows, desktop_observe or desktop_wait.",
            )),
        }
    }
}

fn input<R: Operates + 'static>(
    mut kwargs: Map<String, Value>,
    switches: Switches,
) -> Result<Ready, Failure> {
    // No step may turn a dry run into a real one.
    if switches.dry_run {
        kwargs.insert("dry_run".to_owned(), true.into());
    }
    kwargs
        .entry("unsafe_ok")
        .or_insert(switches.unsafe_ok.into());
    let request = parse::<R>(kwargs.into())?;
    request.input()?;
    Ok(Box::new(move |context, follows_input| {
        let (done, crash) = audit::send(&request, context, std::mem::replace(follows_input, true))?;
        // The batch's own text gives a crash in full, where no step's share could cut it short.
        let text = done.render();
        Ok((serde_json::json!(done.after(crash)), text))
    }))
}

fn look(request: impl Request + 'static) -> Ready {
    Box::new(move |context, _| request.run(context).map(both_renderings))
}

fn both_renderings(reply: impl Render) -> (Value, String) {
    (serde_json::json!(reply), reply.render())
}

impl Ran {
    fn stopped(&self, index: usize, mut failure: Failure) -> Failure {
        failure.error += &format!(" {} of the steps had been done.", self.completed);
        failure.with(|it| {
            (it.success, it.op_index, it.completed) =
                (Some(false), Some(index), Some(self.completed));
            (it.results, it.epilogue) = (Some(self.results.clone()), self.render());
        })
    }
}

impl Render for Ran {
    fn render(&self) -> String {
        // The last step says how things stand, so it must not be the one that is cut off.
        let share = (TEXT_LIMIT / 2 / self.texts.len().max(1)).max(60);
        let room = |index| {
            if index + 1 == self.texts.len() {
                TEXT_LIMIT / 2
            } else {
                share
            }
        };
        let steps = self.texts.iter().enumerate();
        let steps = steps
            .map(|(index, text)| format!("{index}: {}\n", cut(text.trim_end(), room(index), "")));
        self.crash
            .iter()
            .map(Report::to_string)
            .chain(steps)
            .collect()
    }
}
