//! The calls to macOS. None needs the main thread, which belongs to the program that uses us.

#![expect(unsafe_code, reason = "this is the edge of the platform")]

mod apps;
mod capture;
mod controls;
mod element;
mod hands;
mod layout;
mod panes;
pub mod permissions;
mod reading;
mod screen;
mod send;
mod tap;
mod value;
mod watch;

use std::sync::Arc;

use self::controls::Controls;
use self::hands::Poster;
use self::screen::Session;
use crate::errors::Result;
use crate::platform::shared::Parts;
use crate::platform::{Address, Platform};
use crate::safety::Tripwire;

pub(crate) fn connect(_: &Address, tripwire: Arc<Tripwire>) -> Result<Arc<dyn Platform>> {
    layout::remember();
    Ok(Arc::new(Parts {
        screen: Session::open()?,
        hands: Poster::new(tripwire),
        controls: Controls::default(),
    }))
}
