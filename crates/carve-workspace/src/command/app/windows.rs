//! The processes of one app, on Windows: a job.

use std::io;
use std::process::{Child, Command};

use crate::command::job::Job;

pub(super) struct Family(Job);

impl Family {
    /// Starts `command` as its first member.
    pub fn found(command: &mut Command) -> io::Result<(Self, Child)> {
        let job = Job::new()?;
        job.spawn(command).map(|child| (Self(job), child))
    }

    pub fn includes(&self, pid: u32) -> bool {
        self.0.members().contains(&pid)
    }

    pub fn is_alive(&self) -> bool {
        !self.0.members().is_empty()
    }

    /// Windows has no signal to ask with.
    pub fn ask_to_end(&self) {
        self.kill();
    }

    pub fn kill(&self) {
        self.0.kill();
    }
}
