//! Only Linux has a private desktop.

use std::convert::Infallible;
use std::process::Command;

use super::PrivateOptions;
use crate::desktop::Desktop;
use crate::errors::{Error, Result};

/// None can be started on this system.
pub struct PrivateDesktop(Infallible);

impl PrivateDesktop {
    /// Fails.
    pub fn start(_: &PrivateOptions) -> Result<Self> {
        Err(Error::PlatformUnsupported {
            platform: std::env::consts::OS,
        })
    }

    /// To look at it and operate it.
    pub fn desktop(&self) -> &Desktop {
        match self.0 {}
    }

    /// Its name, for a [`Viewer`](super::Viewer).
    pub fn display(&self) -> &str {
        match self.0 {}
    }

    /// What a program needs in its environment to appear here.
    pub fn environment(&self) -> [(&'static str, &str); 3] {
        match self.0 {}
    }

    /// Makes a command appear here, and end with this desktop.
    pub fn adopt<'a>(&self, _: &'a mut Command) -> &'a mut Command {
        match self.0 {}
    }
}
