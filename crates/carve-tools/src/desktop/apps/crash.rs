//! Noticing that input crashed a launched app: it ended badly, or printed a stack trace and lives on.

use std::sync::Arc;
use std::time::{Duration, Instant};

use carve_desktop::WindowHandle;
use carve_refactor::has_stack_trace;

use super::{Report, Run};
use crate::Failure;
use crate::toolbox::Context;

/// How long after its last window an app has to end, for that to count as the input's doing.
const DYING: Duration = Duration::from_secs(1);
/// How long a stack trace has to be finished, and the silence that ends it.
const PRINTING: Duration = Duration::from_millis(500);
const PAUSE: Duration = Duration::from_millis(30);

/// The launched apps that are about to get input, each with how much it has printed.
pub(crate) struct Watch(Vec<(Arc<Run>, usize)>);

impl Watch {
    pub fn begin(
        windows: impl IntoIterator<Item = WindowHandle>,
        context: &Context,
    ) -> Result<Self, Failure> {
        let (apps, mut watched) = (&context.session()?.apps, Vec::new());
        for (pid, run) in windows
            .into_iter()
            .filter_map(|it| Some((it.pid, apps.of_process(it.pid)?)))
        {
            if !watched.iter().any(|(known, _)| Arc::ptr_eq(known, &run)) {
                // Input to an app that is already dead fails, and all its output may say why.
                let start = if run.app.includes(pid) {
                    run.app.printed()
                } else {
                    0
                };
                watched.push((run, start));
            }
        }
        Ok(Self(watched))
    }

    /// Of the first app that has crashed since the watch began.
    pub fn crash(&self, context: &Context) -> Option<Report> {
        self.0
            .iter()
            .find_map(|(run, start)| crash(run, *start, context))
    }
}

fn crash(run: &Run, start: usize, context: &Context) -> Option<Report> {
    let has_trace = || has_stack_trace(&run.app.output_from(start));
    if has_trace() {
        let mut printed = 0;
        wait_while(PRINTING, || {
            std::mem::replace(&mut printed, run.app.printed()) != printed
        });
    }
    // A process loses its windows a moment before it has a status.
    let desktop = &context.session().ok()?.desktop;
    run.follow(desktop);
    wait_while(DYING, || {
        run.is_running() && matches!(run.window(desktop), Ok(None))
    });
    let has_failed = run.status().is_some_and(|it| !it.success());
    (has_failed || has_trace()).then(|| Report::of(run, start, context))
}

fn wait_while(limit: Duration, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while start.elapsed() < limit && holds() {
        std::thread::sleep(PAUSE);
    }
}

impl Failure {
    /// With the crash that came with it, if one did.
    pub(crate) fn after(self, crash: Option<Report>) -> Self {
        let Some(crash) = crash else { return self };
        self.with(|it| {
            it.epilogue.insert_str(0, &crash.to_string());
            it.crash = Some(crash);
        })
    }
}
