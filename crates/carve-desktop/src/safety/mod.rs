//! The judgements behind the six rules. [`crate::input`] applies them to every kind of input.

pub(crate) mod gate;
pub(crate) mod keys;
mod kill_switch;
mod rate;
pub(crate) mod shortcut;
mod words;

use std::time::Duration;

pub use self::kill_switch::KillSwitch;
pub(crate) use self::kill_switch::{Busy, Tripwire};
pub use self::rate::PerWindowRateLimiter;
pub use self::words::{DESTRUCTIVE_WORDS, destructive_word_in};

/// The pause between the steps of a drag.
pub const POST_EVENT_SETTLE: Duration = Duration::from_millis(8);
