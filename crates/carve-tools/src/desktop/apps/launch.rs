//! `desktop_launch`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use carve_desktop::perception::quoted;
use carve_desktop::{CarDesktopError, KillSwitch, Look, WindowInfo};
use carve_workspace::App;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{LAUNCH, Report, Run, command_of};
use crate::desktop::audit::recorded;
use crate::reply::Render;
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Code, Effect, Failure, Route};

const POLL: Duration = Duration::from_millis(40);
/// How long a window has to show its controls and hold still. Some never do.
const FURNISHING: Duration = Duration::from_secs(3);

/// It needs `--allow-custom-tools`.
#[derive(Deserialize, Serialize, JsonSchema)]
pub(crate) struct Launch {
    app: String,
    /// End it first, to run edited code
    #[serde(default)]
    restart: bool,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "DesktopLaunchReply")]
pub(crate) struct Launched {
    /// The process that has the window.
    pid: u32,
    window: String,
    title: String,
    /// False if it was running already.
    started: bool,
}

impl Request for Launch {
    type Reply = Launched;

    const NAME: &str = LAUNCH;
    const DESCRIPTION: &str =
        "Start an app named under [apps] in carvesettings.toml, and wait for its window.";
    const ROUTE: Route = Route::Post("/desktop/launch");
    const EFFECT: Effect = Effect::Operates;
    const POSITIONAL: &[&str] = &["app"];

    fn run(self, context: &Context) -> Result<Launched, Failure> {
        recorded(LAUNCH, &self, context, |action, _| {
            let launched = self.launch(context)?;
            action.title = Some(launched.title.clone());
            action.target = Some(format!("window {}", quoted(&launched.title, 80)));
            Ok(launched)
        })
    }
}

impl Launch {
    fn launch(&self, context: &Context) -> Result<Launched, Failure> {
        let (script, session) = (command_of(&self.app, context)?, context.session()?);
        if KillSwitch::open()?.is_tripped() {
            return Err(CarDesktopError::KillSwitchActivated.into());
        }
        // Held until the new run is in place, so that two calls cannot each start one.
        let mut runs = session.apps.runs();
        let current = runs.get(&self.app);
        current.iter().for_each(|it| it.follow(&session.desktop));
        let kept = current
            .filter(|it| !self.restart && it.is_running() && !it.has_lost_owner())
            .cloned();
        let started = kept.is_none();
        let run = match kept {
            Some(run) => run,
            None => {
                current.iter().for_each(|it| it.app.stop());
                let run = Arc::new(self.start(script, context)?);
                runs.insert(self.app.clone(), run.clone());
                run
            }
        };
        drop(runs);
        let WindowInfo { handle, title, .. } = wait_until_ready(&run, context)?;
        // Asking notes whether a wrapper has left it running.
        if !run.is_running() {
            return Err(died(&run, context));
        }
        Ok(Launched {
            pid: handle.pid,
            window: handle.to_string(),
            title,
            started,
        })
    }

    fn start(&self, script: &str, context: &Context) -> Result<Run, Failure> {
        let session = context.session()?;
        let environment = session.desktop.launch_environment()?;
        let app = App::start(script, context.workspace()?.folder(), |command| {
            if let Some(private) = &session.private {
                private.adopt(command);
            }
            command.envs(environment);
        });
        let app = app.map_err(|error| {
            Failure::new(Code::Io, format!("Cannot start {}: {error}.", self.app))
        })?;
        Ok(Run {
            name: self.app.clone(),
            app,
            owner: 0.into(),
            is_detached: false.into(),
        })
    }
}

/// A window is ready when two looks in a row find the same controls in it.
fn wait_until_ready(run: &Run, context: &Context) -> Result<WindowInfo, Failure> {
    let (desktop, limit) = (
        &context.session()?.desktop,
        context.workspace()?.settings().tool_time_limit,
    );
    let (start, mut first_seen, mut last_look) = (Instant::now(), None, Vec::new());
    loop {
        match run.window(desktop)? {
            Some(window) => {
                let is_overdue = first_seen.get_or_insert_with(Instant::now).elapsed() > FURNISHING;
                match desktop.observe(window.info.handle, &Look::default()) {
                    Ok(map)
                        if is_overdue
                            || (map.a11y_index.len() > 1 && map.a11y_index == last_look) =>
                    {
                        return Ok(map.window);
                    }
                    Ok(map) => last_look = map.a11y_index,
                    // It is still busy starting, or that was its splash screen.
                    Err(
                        CarDesktopError::AppNotResponding | CarDesktopError::WindowNotFound { .. },
                    ) => first_seen = None,
                    Err(CarDesktopError::AccessibilityUnavailable { .. }) => return Ok(window.info),
                    Err(error) => return Err(error.into()),
                }
            }
            None if !run.is_running() => return Err(died(run, context)),
            None => first_seen = None,
        }
        if context.is_abandoned() {
            return Err(CarDesktopError::Cancelled.into());
        }
        if start.elapsed() > limit {
            let error = format!(
                "{} is running, but has no window ready after {} s. Call again to wait longer.",
                run.name,
                limit.as_secs()
            );
            return Err(with_report(
                Code::WaitTimeout,
                error,
                Report::of(run, 0, context),
            ));
        }
        std::thread::sleep(POLL);
    }
}

fn died(run: &Run, context: &Context) -> Failure {
    let report = Report::of(run, 0, context);
    run.app.stop();
    let advice = match report.exit_code {
        Some(0) => " It may have handed over to a copy that was already running.",
        _ => "",
    };
    let error = format!("{} before its window was ready.{advice}", report.headline());
    with_report(Code::AppExited, error, report)
}

fn with_report(code: Code, error: String, report: Report) -> Failure {
    Failure::new(code, error).with(|it| (it.epilogue, it.app) = (report.evidence(), Some(report)))
}

impl Render for Launched {
    fn render(&self) -> String {
        let Self {
            pid,
            window,
            title,
            started,
        } = self;
        let did = if *started {
            "Launched"
        } else {
            "Already running; add restart to run edited code"
        };
        format!("{did}: window {window} {}, pid {pid}", quoted(title, 200))
    }
}
