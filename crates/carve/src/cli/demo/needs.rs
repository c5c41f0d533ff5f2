//! The system packages that the demo needs, and how to get them.

use std::process::{Command, Stdio};

use carve_tools::{Code, Failure};

/// The system's own comes first, since that is the one which its packages extend.
const PYTHONS: [&str; 2] = ["/usr/bin/python3", "python3"];

/// For each package manager but Debian's: the private desktop, then GTK for Python.
const INSTALL: [(&str, &str); 2] = [
    (
        "dnf",
        "install xorg-x11-server-Xvfb dbus-daemon at-spi2-core openbox python3-gobject gtk3",
    ),
    (
        "pacman",
        "-S xorg-server-xvfb dbus at-spi2-core openbox python-gobject gtk3",
    ),
];
const APT: (&str, &str) = (
    "apt-get",
    "install xvfb dbus at-spi2-core openbox python3-gi gir1.2-gtk-3.0",
);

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
    let (manager, arguments) = INSTALL
        .into_iter()
        .find(|it| succeeds(it.0, &["--version"]))
        .unwrap_or(APT);
    // The server's own advice would install too little.
    let reason = failure.error.split(" Run: ").next().unwrap_or_default();
    let error =
        format!("{reason}\nThis installs all that the demo needs: sudo {manager} {arguments}");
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
