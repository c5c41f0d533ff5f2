//! What a person sees and does on the review page. None of it is a tool.
//!
//! It learns everything from the journal and the state folder, so it follows any process that
//! serves the same workspace.

mod timeline;

use std::hash::{BuildHasher, RandomState};
use std::sync::{Mutex, PoisonError};

use carve_desktop::{KillSwitch, Viewer};
use carve_workspace::{Direction, Setup, Task, Workspace};
use serde::{Deserialize, Serialize};

pub use self::timeline::{Timeline, TimelineQuery};
use crate::reply::cut;
use crate::{Code, Failure};

/// The most bytes shown of one change.
const DIFF_LIMIT: usize = 500_000;

pub struct Review {
    setup: Setup,
    workspace: Workspace,
    /// The journal's revision starts afresh in each process, and a page may outlive its server.
    instance: u64,
    /// With the name of its display.
    viewer: Mutex<Option<(String, Viewer)>>,
}

/// Cheap enough to ask for all the time.
#[derive(Serialize)]
pub struct Pulse {
    workspace: String,
    /// Differs whenever the timeline may.
    revision: String,
    is_read_only: bool,
    is_stopped: bool,
    has_private_desktop: bool,
}

#[derive(Serialize)]
pub struct Diff {
    diff: String,
}

/// Undoes a change with all that came after it, or redoes it with all that was undone after it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Travel {
    change: i64,
    direction: Direction,
    /// How many changes the person agreed to. Without it, this is a dry run.
    count: Option<usize>,
}

#[derive(Serialize)]
pub struct Travelled {
    descriptions: Vec<String>,
}

impl Review {
    pub fn open(setup: &Setup) -> Result<Self, Failure> {
        let setup = Setup {
            is_lasting: false,
            ..setup.clone()
        };
        Ok(Self {
            workspace: Workspace::open(&setup)?,
            instance: RandomState::new().hash_one(std::process::id()),
            setup,
            viewer: Mutex::default(),
        })
    }

    pub fn pulse(&self) -> Result<Pulse, Failure> {
        let revision = self.workspace.writer(&Task::default())?.revision()?;
        Ok(Pulse {
            workspace: self.workspace.folder().display().to_string(),
            revision: format!("{:x}-{revision}", self.instance),
            is_read_only: self.setup.policy.read_only,
            is_stopped: KillSwitch::open()?.is_tripped(),
            has_private_desktop: self.workspace.private_display().is_some(),
        })
    }

    pub fn timeline(&self, query: TimelineQuery) -> Result<Timeline, Failure> {
        Timeline::read(&self.workspace.writer(&Task::default())?, query)
    }

    pub fn diff(&self, change: i64) -> Result<Diff, Failure> {
        let diff = self
            .workspace
            .writer(&Task::default())?
            .wide_diff_of(change, DIFF_LIMIT)?
            .ok_or_else(|| Failure::new(Code::NotFound, "That change is not in the history."))?;
        Ok(Diff {
            diff: cut(&diff, DIFF_LIMIT, ""),
        })
    }

    pub fn picture(&self, action: i64) -> Result<Vec<u8>, Failure> {
        let png = self
            .workspace
            .writer(&Task::default())?
            .picture_of(action)?;
        png.ok_or_else(|| Failure::new(Code::NotFound, "That picture is no longer kept."))
    }

    /// The private desktop as it is now, as a PNG.
    pub fn screen(&self) -> Result<Vec<u8>, Failure> {
        let none = || {
            Failure::new(
                Code::NotFound,
                "No server of this workspace has a private desktop.",
            )
        };
        let display = self.workspace.private_display().ok_or_else(none)?;
        let mut held = self.viewer.lock().unwrap_or_else(PoisonError::into_inner);
        let viewer = match held.take() {
            Some((name, viewer)) if name == display => viewer,
            _ => Viewer::connect(&display)?,
        };
        let frame = viewer.picture()?;
        *held = Some((display, viewer));
        Ok(frame.to_png()?)
    }

    pub fn travel(
        &self,
        Travel {
            change,
            direction,
            count,
        }: Travel,
    ) -> Result<Travelled, Failure> {
        // A workspace of its own, so that the changes do not become a running server's, which
        // the agent's undo would pass over.
        let (workspace, task) = (Workspace::open(&self.setup)?, Task::default());
        self.setup.policy.permit_writing()?;
        let writer = workspace.writer(&task)?;
        let mut descriptions = writer.replay_through(change, direction, true)?.descriptions;
        if count.is_some_and(|count| count != descriptions.len()) {
            let error = "More has changed since you were asked, so nothing was done. Look again.";
            return Err(Failure::new(Code::Conflict, error));
        } else if count.is_some() {
            descriptions = writer
                .replay_through(change, direction, false)?
                .descriptions;
        }
        Ok(Travelled { descriptions })
    }
}
