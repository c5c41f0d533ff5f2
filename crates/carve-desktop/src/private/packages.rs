//! The system packages that a private desktop is made of.

/// For each package manager: its command, then its names for the X server with the bus, and for
/// GTK 3 with its Python binding. The last is assumed if none is found.
const MANAGERS: [[&str; 4]; 3] = [
    [
        "dnf",
        "install",
        "xorg-x11-server-Xvfb dbus-daemon",
        "python3-gobject gtk3",
    ],
    [
        "pacman",
        "-S",
        "xorg-server-xvfb dbus",
        "python-gobject gtk3",
    ],
    [
        "apt-get",
        "install",
        "xvfb dbus",
        "python3-gi gir1.2-gtk-3.0",
    ],
];

/// The command that installs all that a private desktop needs, and if asked, GTK 3 for Python.
pub fn install_command(with_python_gtk: bool) -> String {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let is_here = |it: &[&str; 4]| std::env::split_paths(&path).any(|at| at.join(it[0]).exists());
    let [manager, verb, own, gtk] = MANAGERS.into_iter().find(is_here).unwrap_or(MANAGERS[2]);
    let command = format!("sudo {manager} {verb} {own} at-spi2-core openbox");
    match with_python_gtk {
        true => format!("{command} {gtk}"),
        false => command,
    }
}
