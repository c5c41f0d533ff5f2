//! What only a person may do, from the command line. None of it is a tool.

pub use carve_desktop::install_command;
use carve_desktop::{Check, KillSwitch, Verdict};
use serde::Serialize;

use crate::{Failure, Reply};

/// Trips the kill switch.
pub fn stop() -> Result<String, Failure> {
    KillSwitch::open()?.trip()?;
    Ok("Stopped all desktop input, until `carve desktop resume`.".to_owned())
}

/// Prepares the person's desktop.
pub fn set_up() -> Result<String, Failure> {
    Ok(carve_desktop::set_up()?)
}

/// Clears the kill switch, if it is tripped and `confirm` says so.
pub fn resume(confirm: impl FnOnce() -> Result<(), Failure>) -> Result<String, Failure> {
    let switch = KillSwitch::open()?;
    if !switch.is_tripped() {
        return Ok("Desktop input is not stopped.".to_owned());
    }
    confirm()?;
    switch.resume()?;
    Ok("Desktop input is allowed again.".to_owned())
}

/// What works on this machine, and how to mend what does not.
#[derive(Serialize)]
pub struct Diagnosis {
    pub ok: bool,
    checks: Vec<Check>,
}

pub fn doctor() -> Diagnosis {
    let checks = carve_desktop::diagnose();
    Diagnosis {
        ok: checks.iter().all(Check::passed),
        checks,
    }
}

impl Reply for Diagnosis {
    fn json(&self) -> String {
        serde_json::json!(self).to_string()
    }

    fn text(&self) -> String {
        let line = |Check { name, verdict }: &Check| match verdict {
            Verdict::Ok { detail } => format!("ok      {name}: {detail}\n"),
            Verdict::Failed { detail, fix } => {
                format!("FAILED  {name}: {detail}\n        Run: {fix}\n")
            }
        };
        self.checks.iter().map(line).collect()
    }
}
