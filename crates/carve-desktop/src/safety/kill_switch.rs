//! Rule 6: Esc-Esc stops all input, until a person says otherwise.

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::errors::{Error, Result};

/// The most time between the two presses.
const DOUBLE_PRESS: Duration = Duration::from_millis(500);
/// How long after the last call Esc-Esc still counts.
const ARMED_FOR: Duration = Duration::from_secs(60);

/// The latch. It is a file in the user's state folder, so it holds for every process of theirs, and
/// a restart does not clear it.
#[derive(Debug, Clone)]
pub struct KillSwitch {
    folder: PathBuf,
}

impl KillSwitch {
    /// The user's own.
    pub fn open() -> Result<Self> {
        let home = carve_state::home().ok_or_else(|| Error::KillSwitchUnavailable {
            detail: "there is no state folder, so set CARVE_STATE_DIR".to_owned(),
        })?;
        let switch = Self {
            folder: home.join("desktop"),
        };
        carve_state::make_private_folder(&switch.folder).map_err(|error| switch.unusable(error))?;
        Ok(switch)
    }

    /// Whether input is stopped. It is, if that cannot be told.
    pub fn is_tripped(&self) -> bool {
        self.latch().try_exists().unwrap_or(true)
    }

    /// Stops all input, and cuts short what is under way.
    pub fn trip(&self) -> Result<()> {
        let latch = carve_state::open_private(&self.latch());
        latch.map(drop).map_err(|error| self.unusable(error))
    }

    /// Allows input again. Call it only on a person's word, and never offer it to a model.
    pub fn resume(&self) -> Result<()> {
        match std::fs::remove_file(self.latch()) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(self.unusable(error)),
            _ => Ok(()),
        }
    }

    /// A file to lock while sending input to one display.
    pub(crate) fn turnstile(&self, display: &str) -> Result<std::fs::File> {
        let name = format!(
            "input-{}",
            display.replace(|it: char| !it.is_alphanumeric(), "_")
        );
        carve_state::open_private(&self.folder.join(name)).map_err(|error| self.unusable(error))
    }

    fn latch(&self) -> PathBuf {
        self.folder.join("stopped")
    }

    fn unusable(&self, error: io::Error) -> Error {
        Error::KillSwitchUnavailable {
            detail: format!("{}: {error}", self.folder.display()),
        }
    }
}

/// Counts Escape presses while an agent is at work.
#[derive(Default)]
pub(crate) struct Tripwire(Mutex<Wire>);

#[derive(Default)]
struct Wire {
    calls: usize,
    last_call: Option<Instant>,
    last_press: Option<Duration>,
    /// It was tripped, and the latch could not be written.
    is_stuck: bool,
}

/// Keeps the wire armed for as long as a call lasts.
pub(crate) struct Busy(Arc<Tripwire>);

impl Drop for Busy {
    fn drop(&mut self) {
        let mut wire = self.0.0.lock();
        wire.calls -= 1;
        wire.last_call = Some(Instant::now());
    }
}

impl Tripwire {
    pub fn hold(self: &Arc<Self>) -> Busy {
        self.0.lock().calls += 1;
        Busy(self.clone())
    }

    pub fn is_armed(&self) -> bool {
        self.0.lock().is_armed(Instant::now())
    }

    pub fn is_stuck(&self) -> bool {
        self.0.lock().is_stuck
    }

    /// Someone else pressed Escape, at this time of the system's input clock.
    pub fn escape_pressed(&self, time: Duration) {
        let mut wire = self.0.lock();
        if wire.is_double(time, Instant::now()) {
            wire.is_stuck |= KillSwitch::open().and_then(|it| it.trip()).is_err();
        }
    }
}

impl Wire {
    fn is_armed(&self, now: Instant) -> bool {
        self.calls > 0 || self.last_call.is_some_and(|last| now - last <= ARMED_FOR)
    }

    fn is_double(&mut self, time: Duration, now: Instant) -> bool {
        let previous = self.last_press.replace(time);
        self.is_armed(now) && previous.is_some_and(|it| time.abs_diff(it) <= DOUBLE_PRESS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_quick_presses_count_for_a_minute_after_the_last_call() {
        let start = Instant::now();
        let mut wire = Wire {
            last_call: Some(start),
            ..Wire::default()
        };
        let mut press = |ms| {
            let time = Duration::from_millis(ms);
            wire.is_double(time, start + time)
        };
        let presses = [1000, 1501, 2001, 59_000, 59_100, 61_000, 61_100];
        assert_eq!(
            presses.map(&mut press),
            [false, false, true, false, true, false, false]
        );
    }
}
