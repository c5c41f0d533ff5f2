//! The checks that only Linux needs.

use super::{Check, check};
use crate::desktop::Call;
use crate::errors::Error;
use crate::platform::{Address, is_accessibility_on};
use crate::private::system::PROGRAMS;
use crate::private::{PrivateDesktop, PrivateOptions, install_command};

const START_BUS: &str =
    r#"export DBUS_SESSION_BUS_ADDRESS="$(dbus-daemon --session --fork --print-address)""#;
const SWITCH_ON: &str = "dbus-send --session --print-reply --dest=org.a11y.Bus /org/a11y/bus \
    org.freedesktop.DBus.Properties.Set string:org.a11y.Status string:IsEnabled variant:boolean:true";

/// `call` is None where there is no display.
pub(super) fn checks(call: Option<&Call>) -> Vec<Check> {
    let mut checks = Vec::new();
    if let Some(call) = call {
        let is_installed =
            std::path::Path::new("/usr/share/dbus-1/services/org.a11y.Bus.service").exists();
        let fix = if is_installed {
            START_BUS.to_owned()
        } else {
            install_command(false)
        };
        checks.push(check("accessibility bus", &fix, || {
            call.accessibility().check().map(|()| "works".to_owned())
        }));
    }
    if checks.iter().any(Check::passed) {
        checks.push(check(
            "Qt and Chromium",
            SWITCH_ON,
            || match is_accessibility_on(&Address::default())? {
                true => Ok("join the bus when they start".to_owned()),
                false => Err(Error::refused(
                    "They stay off the bus until this is run and they are restarted.",
                )),
            },
        ));
    }
    checks.push(check("private desktop", &install_command(false), || {
        PrivateDesktop::start(&PrivateOptions::default())
            .map(|_| format!("starts, with {}", PROGRAMS.join(", ")))
    }));
    checks
}
