//! The calls to Windows: Win32 for windows, pixels and input, and UI Automation for controls.

#![expect(unsafe_code, reason = "this is the edge of the platform")]

mod capture;
mod controls;
mod dpi;
mod element;
mod hands;
mod hook;
mod menus;
mod panes;
mod patience;
mod process;
mod pump;
mod reading;
mod screen;
mod send;
mod watch;

use std::sync::Arc;

use self::controls::Controls;
use self::hands::Sender;
use self::screen::Session;
use crate::errors::Result;
use crate::platform::shared::Parts;
use crate::platform::{Address, Platform};
use crate::safety::Tripwire;

pub(crate) fn connect(_: &Address, tripwire: Arc<Tripwire>) -> Result<Arc<dyn Platform>> {
    dpi::declare_for_process();
    Ok(Arc::new(Parts {
        screen: Session::open()?,
        hands: Sender::new(tripwire),
        controls: Controls::default(),
    }))
}
