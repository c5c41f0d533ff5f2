//! How an app fares: its status, what it printed, and the nodes behind any stack trace in that.

use std::fmt;
use std::process::ExitStatus;

use carve_refactor::{locate_frames, parse_frames};
use schemars::JsonSchema;
use serde::Serialize;

use super::Run;
use crate::output::{ends, plain};
use crate::read::Frame;
use crate::reply::{Render, TEXT_LIMIT};
use crate::toolbox::Context;

/// The most frames given. The project's own are kept first, and then the latest.
const MOST_FRAMES: usize = 200;
/// The most bytes of text for the frames, and for the output within another tool's reply.
const BRIEF: usize = 2500;

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[schemars(rename = "DesktopAppReport")]
pub(crate) struct Report {
    pub app: String,
    pub(super) running: bool,
    /// After a signal, 128 and its number. Unknown if a wrapper left the app running.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) exit_code: Option<i32>,
    /// Both streams, without colours. Of a long one, the start and the end.
    pub(super) output: String,
    /// The places that the output names, as `error_locate` gives them.
    frames: Vec<Frame>,
    #[serde(skip)]
    state: String,
}

impl Report {
    /// With what was printed after the first `start` bytes.
    pub(super) fn of(run: &Run, start: usize, context: &Context) -> Self {
        // The status first, so that the output of an app that has ended is whole.
        let running = run.is_running();
        let status = run.status().filter(|_| !running);
        let output = plain(&run.app.output_from(start));
        // What the app said is worth having even if the call is cancelled now.
        let located = context
            .view()
            .ok()
            .and_then(|view| locate_frames(&view, parse_frames(&output)).ok());
        Self {
            app: run.name.clone(),
            running,
            exit_code: status.and_then(exit_code),
            output,
            frames: foremost(located.into_iter().flatten().map(Into::into).collect()),
            state: match status {
                Some(status) => format!("has ended ({status})"),
                None if running => "is running".to_owned(),
                None => "has ended".to_owned(),
            },
        }
    }

    /// One line, with no full stop.
    pub fn headline(&self) -> String {
        format!("{} {}", self.app, self.state)
    }

    /// The output and the frames, for another tool's reply.
    pub fn evidence(&self) -> String {
        self.evidence_in(BRIEF)
    }

    fn evidence_in(&self, room: usize) -> String {
        let output = match self.output.trim_end() {
            "" => "It printed nothing.".to_owned(),
            output => ends(output, room),
        };
        match Frame::render(self.frames.iter().filter(|it| it.is_in_project())) {
            none if none.is_empty() => format!("{output}\n"),
            rows => format!("{output}\nframes:\n{}\n", ends(rows.trim_end(), BRIEF)),
        }
    }
}

fn foremost(mut frames: Vec<Frame>) -> Vec<Frame> {
    let excess = |frames: &[Frame]| frames.len().saturating_sub(MOST_FRAMES);
    let count = excess(&frames);
    frames
        .extract_if(.., |it| !it.is_in_project())
        .take(count)
        .for_each(drop);
    frames.split_off(excess(&frames))
}

/// As a shell would report it.
fn exit_code(status: ExitStatus) -> Option<i32> {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Some(128 + signal);
    }
    status.code()
}

impl Render for Report {
    fn render(&self) -> String {
        format!(
            "{}.\n{}",
            self.headline(),
            self.evidence_in(TEXT_LIMIT - BRIEF - 500)
        )
    }
}

/// As the news of a crash.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = if self.running {
            "still runs"
        } else {
            &self.state
        };
        write!(f, "{} crashed, and {state}:\n{}", self.app, self.evidence())
    }
}
