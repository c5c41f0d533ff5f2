//! Without process groups, only the command itself is known to belong to an app.

use std::io;
use std::process::Command;

pub(super) struct Family;

impl Family {
    pub fn found(_: &mut Command) -> io::Result<Self> {
        Ok(Self)
    }

    pub fn includes(&self, _: u32) -> bool {
        false
    }

    pub fn is_alive(&self) -> bool {
        false
    }

    pub fn ask_to_end(&self) {}

    pub fn kill(&self) {}
}
