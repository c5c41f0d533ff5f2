//! A progress bar for slow calls, on standard error.

use std::io::{self, IsTerminal};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use carve_tools::Task;
use indicatif::{ProgressBar, ProgressStyle};

/// A quicker call would only flash its bar.
const DELAY: Duration = Duration::from_millis(300);

/// Clears its bar when dropped, so that the reply starts on a clean line.
pub struct Progress {
    started: Instant,
    bar: Arc<OnceLock<ProgressBar>>,
}

impl Progress {
    pub fn start() -> Self {
        Self {
            started: Instant::now(),
            bar: Arc::default(),
        }
    }

    pub fn task(&self) -> Task {
        if !io::stderr().is_terminal() {
            return Task::default();
        }
        let (started, bar) = (self.started, self.bar.clone());
        Task::reporting_to(move |done, total| {
            if started.elapsed() >= DELAY {
                bar.get_or_init(new_bar).update(|state| {
                    state.set_len(total);
                    state.set_pos(done);
                });
            }
        })
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
        }
    }
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} files");
    ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
