//! The system packages that the demo needs, and how to get them.

use std::process::{Command, Stdio};

use carve_tools::{Code, Failure, person};

/// The system's own comes first, since that is the one which its packages extend.
const PYTHONS: [&str; 2] = ["/usr/bin/python3", "python3"];

/// A Python that can run the app.
pub fn python() -> Result<&'static str, Failure> {
    if !cfg!(target_os = "linux") {
        let error = "The demo runs on a private desktop, which only Linux has.";
        return Err(Failure::new(Code::PlatformUnsupported, error));
    }
    let has_gtk = |python: &&str| {
        succeeds(
            python,
            &["-c", "import gi; gi.require_version('Gtk', '3.0')"],
        )
    };
    let missing = || with_advice(Failure::new(Code::NotFound, "No Python here has GTK 3."));
    PYTHONS.into_iter().find(has_gtk).ok_or_else(missing)
}

pub fn with_advice(failure: Failure) -> Failure {
    // The server's own advice would install too little.
    let reason = failure.error.split(" Run: ").next().unwrap_or_default();
    let error = format!(
        "{reason}\nThis installs all that the demo needs: {}",
        person::install_command(true)
    );
    Failure::new(failure.code, error)
}

fn succeeds(program: &str, arguments: &[&str]) -> bool {
    let mut command = Command::new(program);
    command
        .args(arguments)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command.status().is_ok_and(|it| it.success())
}
