//! Watching a private desktop from another process.

use std::sync::Arc;

use crate::errors::Result;
use crate::picture::Frame;
use crate::platform::{self, Address, Platform};

/// It only takes pictures. Unlike a [`Desktop`](crate::Desktop) it does not listen for Esc-Esc, for
/// it would take the agent's own Escapes for a person's.
pub struct Viewer(Arc<dyn Platform>);

impl Viewer {
    /// `display` is the `DISPLAY` of a [`PrivateDesktop`](super::PrivateDesktop) of this user's.
    pub fn connect(display: &str) -> Result<Self> {
        let address = Address {
            display: Some(display.to_owned()),
            session_bus: None,
        };
        platform::connect(&address, Arc::default()).map(Self)
    }

    /// The main monitor.
    pub fn picture(&self) -> Result<Frame> {
        let screen = self.0.screen();
        screen
            .capture_area(screen.displays()?.first().copied().unwrap_or_default())?
            .fitted()
    }
}
