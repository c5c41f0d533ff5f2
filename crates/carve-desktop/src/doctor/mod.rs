//! What works on this machine, tried for real, and the command that mends what does not.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(any(windows, target_os = "macos"))]
mod native;

#[cfg(any(windows, target_os = "macos"))]
use self::native::{MEND_CAPTURE, MEND_INPUT};
use crate::desktop::Desktop;
use crate::errors::{Error, Result};
use crate::models::{Bounds, WindowFilter};
use crate::safety::KillSwitch;

const MEND_DISPLAY: &str = match cfg!(target_os = "linux") {
    true => "carve serve --mcp --desktop private",
    false => "carve doctor  # in a terminal on the desktop itself, with the screen unlocked",
};
#[cfg(not(any(windows, target_os = "macos")))]
use {MEND_DISPLAY as MEND_CAPTURE, MEND_DISPLAY as MEND_INPUT};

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
    let display = check("display", MEND_DISPLAY, || {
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
        checks.push(check("capture", MEND_CAPTURE, || {
            call.screen()
                .capture_area(Bounds::new(0.0, 0.0, 1.0, 1.0))
                .map(|_| "works".to_owned())
        }));
        checks.push(check("input", MEND_INPUT, || {
            call.hands()
                .listen_for_escape()
                .map(|()| "can be sent, and Esc-Esc can be listened for".to_owned())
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
    #[cfg(any(windows, target_os = "macos"))]
    checks.extend(call.iter().flat_map(native::checks));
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
