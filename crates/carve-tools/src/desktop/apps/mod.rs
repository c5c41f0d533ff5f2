//! The apps under `[apps]` in `carvesettings.toml`: starting them, and saying how they fare.

mod crash;
mod launch;
mod logs;
mod report;

use std::collections::BTreeMap;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use carve_desktop::{Desktop, Window, WindowFilter};
use carve_workspace::App;

pub(super) use self::crash::Watch;
pub(super) use self::launch::Launch;
pub(super) use self::logs::Logs;
pub(crate) use self::report::Report;
use crate::toolbox::Context;
use crate::{Code, Failure};

/// The tool that runs the settings' commands.
pub(crate) const LAUNCH: &str = "desktop_launch";

/// The latest run of each app.
#[derive(Default)]
pub(crate) struct Apps(Mutex<BTreeMap<String, Arc<Run>>>);

struct Run {
    name: String,
    app: App,
    /// The process that its window was last seen to belong to, or 0.
    owner: AtomicU32,
    /// The command was a wrapper that left the app running, so its status is not the app's.
    is_detached: AtomicBool,
}

impl Apps {
    fn runs(&self) -> MutexGuard<'_, BTreeMap<String, Arc<Run>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The run that a process belongs to, or did until it died.
    fn of_process(&self, pid: u32) -> Option<Arc<Run>> {
        let runs = self.runs();
        let mut all = runs.values();
        all.find(|it| it.app.includes(pid) || it.owner() == Some(pid))
            .cloned()
    }
}

impl Run {
    fn owner(&self) -> Option<u32> {
        Some(self.owner.load(Ordering::Relaxed)).filter(|&it| it != 0)
    }

    /// A wrapper may end well and leave the app running. A helper may outlive the app.
    fn is_running(&self) -> bool {
        match (self.app.status(), self.owner()) {
            (None, _) => true,
            (Some(_), Some(owner)) => {
                let is_alive = self.app.includes(owner);
                self.is_detached.fetch_or(is_alive, Ordering::Relaxed);
                is_alive
            }
            (Some(status), None) => status.success() && self.app.is_alive(),
        }
    }

    /// How it ended, if it has and that is known.
    fn status(&self) -> Option<ExitStatus> {
        let is_known = !self.is_running() && !self.is_detached.load(Ordering::Relaxed);
        self.app.status().filter(|_| is_known)
    }

    /// Whether the process that had its window has died, even if a wrapper lives on.
    fn has_lost_owner(&self) -> bool {
        self.owner().is_some_and(|it| !self.app.includes(it))
    }

    /// Notes if another of its processes has taken over, as after a launcher or a splash screen.
    fn follow(&self, desktop: &Desktop) {
        if self.has_lost_owner() && self.app.status().is_none_or(|it| it.success()) {
            let _ = self.window(desktop);
        }
    }

    /// The topmost of its windows, and one on screen if there is one. A helper's comes last.
    fn window(&self, desktop: &Desktop) -> Result<Option<Window>, Failure> {
        let all = desktop.windows(&WindowFilter {
            visible_only: false,
            ..WindowFilter::default()
        })?;
        let own = all
            .into_iter()
            .filter(|it| self.app.includes(it.info.handle.pid));
        let window =
            own.min_by_key(|it| (!it.info.on_screen, Some(it.info.handle.pid) != self.owner()));
        if let Some(window) = &window {
            self.owner.store(window.info.handle.pid, Ordering::Relaxed);
        }
        Ok(window)
    }
}

/// The command that the settings give an app.
fn command_of<'a>(name: &str, context: &Context<'a>) -> Result<&'a str, Failure> {
    let apps = &context.workspace()?.settings().apps;
    apps.get(name).map(String::as_str).ok_or_else(|| {
        let advice = match apps.is_empty() {
            true => "Ask the person to add `name = \"command\"` there and restart Carve.",
            false => "Use one of these.",
        };
        let error = format!("No app {name:?} is under [apps] in carvesettings.toml. {advice}");
        Failure::new(Code::NotFound, error)
            .with(|it| it.candidates = Some(apps.keys().cloned().collect()))
    })
}
