//! What works on this machine, tried for real, and the command that mends what does not.

#[cfg(target_os = "linux")]
mod linux;
mod mend;
mod window;

use crate::desktop::Desktop;
use crate::errors::{Error, Result};
use crate::models::WindowFilter;
use crate::safety::KillSwitch;

/// One thing that was tried.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Check {
    /// What it was.
    pub name: &'static str,
    /// How it went.
    #[serde(flatten)]
    pub verdict: Verdict,
}

impl Check {
    /// Whether it works.
    pub fn passed(&self) -> bool {
        matches!(self.verdict, Verdict::Ok { .. })
    }
}

/// How a check went.
#[derive(Debug, Clone, serde::Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
#[expect(missing_docs)]
pub enum Verdict {
    /// With what was found.
    Ok { detail: String },
    /// With why, and a command to run.
    Failed { detail: String, fix: String },
}

/// Tries each part. It sends no input.
pub fn diagnose() -> Vec<Check> {
    let desktop = Desktop::new();
    let display = check("display", mend::display(), || {
        let (displays, windows) = (
            desktop.displays()?,
            desktop.windows(&WindowFilter::default())?,
        );
        let sizes = Vec::from_iter(
            displays
                .iter()
                .map(|it| format!("{}x{}", it.width, it.height)),
        );
        Ok(format!(
            "{}, with {} windows",
            sizes.join(" and "),
            windows.len()
        ))
    });
    let mut checks = vec![display];
    let call = desktop.begin(&|| false).ok();
    if let Some(call) = &call {
        // GNOME's consent to input covers pictures too, so in this order it asks once.
        checks.push(check("input", mend::INPUT, || {
            call.hands().listen_for_escape()?;
            call.hands().seek_consent()?;
            call.hands().atomically(&mut || Ok(()))?;
            Ok("can be sent, and Esc-Esc can be listened for".to_owned())
        }));
        checks.push(check("capture", mend::CAPTURE, || {
            let displays = call.screen().displays()?;
            for display in &displays {
                call.screen().capture_area(*display)?;
            }
            Ok("works on each display".to_owned())
        }));
    }
    checks.push(check(
        "kill switch",
        "carve desktop resume",
        || match KillSwitch::open()?.is_tripped() {
            true => Err(Error::KillSwitchActivated),
            false => Ok("not tripped".to_owned()),
        },
    ));
    #[cfg(target_os = "linux")]
    checks.extend(linux::checks(call.as_ref()));
    #[cfg(not(target_os = "linux"))]
    checks.extend(call.iter().map(|call| {
        check("accessibility", mend::INPUT, || {
            call.accessibility().check().map(|()| "works".to_owned())
        })
    }));
    checks.extend(call.iter().flat_map(window::checks));
    checks
}

fn check(name: &'static str, fix: &str, attempt: impl FnOnce() -> Result<String>) -> Check {
    let verdict = match attempt() {
        Ok(detail) => Verdict::Ok { detail },
        Err(error) => {
            // The rest of a message is advice, which the fix replaces.
            let detail = error
                .to_string()
                .split(". Run")
                .next()
                .unwrap_or_default()
                .to_owned();
            Verdict::Failed {
                detail,
                fix: fix.to_owned(),
            }
        }
    };
    Check { name, verdict }
}
