//! A private desktop made of Xvfb, D-Bus and Openbox.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use super::{PrivateOptions, install_command};
use crate::desktop::Desktop;
use crate::errors::{Error, Result};
use crate::platform::{Address, admit_own_user, switch_accessibility_on};

/// The programs that it is made of.
pub(crate) const PROGRAMS: [&str; 3] = ["Xvfb", "dbus-daemon", "openbox"];
const START_UP: Duration = Duration::from_secs(10);

/// Its input closes when this process ends in any way, even by SIGKILL. It then ends its group.
const WATCHDOG: &str = r#"read -r _; trap '' TERM; kill 0; rm -rf -- "$1""#;

/// No menus and no shortcuts, so that every key and click belongs to an app.
const OPENBOX_SETTINGS: &str = r#"<openbox_config xmlns="http://openbox.org/3.4/rc">
<desktops><number>1</number></desktops><theme><animateIconify>no</animateIconify></theme>
<keyboard><keybind key="A-F4"><action name="Close"/></keybind></keyboard>
<mouse><context name="Client"><mousebind button="Left" action="Press">
<action name="Focus"/><action name="Raise"/></mousebind></context></mouse>
</openbox_config>"#;

/// An X server with no screen, a bus and a window manager. They end when this is dropped.
///
/// Only this user can connect to it.
pub struct PrivateDesktop {
    /// The watchdog first.
    processes: Vec<Child>,
    folder: PathBuf,
    display: String,
    session_bus: String,
    desktop: Desktop,
}

impl PrivateDesktop {
    /// Returns when apps can be started on it.
    pub fn start(options: &PrivateOptions) -> Result<Self> {
        if let Some(missing) = PROGRAMS.iter().find(|it| which::which(it).is_err()) {
            let detail = format!(
                "A private desktop needs {missing}. Run: {}",
                install_command(false)
            );
            return Err(Error::refused(detail));
        }
        let mut own = Self::empty().map_err(|error| Error::os("start a private desktop", error))?;
        own.start_display(options.size)?;
        own.start_bus()?;
        let address = Address {
            display: Some(own.display.clone()),
            session_bus: Some(own.session_bus.clone()),
        };
        own.desktop = Desktop::at(address.clone());
        if options.window_manager {
            let settings = own.write("openbox.xml", OPENBOX_SETTINGS.as_bytes())?;
            own.spawn(
                Command::new("openbox")
                    .arg("--sm-disable")
                    .arg("--config-file")
                    .arg(settings),
            )?;
        }
        switch_accessibility_on(&address)?;
        own.wait_until_ready(options)?;
        Ok(own)
    }

    /// To look at it and operate it.
    pub fn desktop(&self) -> &Desktop {
        &self.desktop
    }

    /// Its name, for a [`Viewer`](super::Viewer).
    pub fn display(&self) -> &str {
        &self.display
    }

    /// What a program needs in its environment to appear here.
    pub fn environment(&self) -> [(&'static str, &str); 3] {
        [
            ("DISPLAY", &self.display),
            ("DBUS_SESSION_BUS_ADDRESS", &self.session_bus),
            ("WAYLAND_DISPLAY", ""),
        ]
    }

    /// Makes `command` appear here, and end with this desktop.
    pub fn adopt<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        let command = command
            .envs(self.environment())
            .env_remove("AT_SPI_BUS_ADDRESS");
        command.process_group(self.processes[0].id() as i32)
    }

    fn empty() -> std::io::Result<Self> {
        let mut folder = tempfile::Builder::new();
        folder
            .prefix("carve-desktop-")
            .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = folder.tempdir()?;
        let mut watchdog = Command::new("sh");
        watchdog
            .args(["-c", WATCHDOG, "sh"])
            .arg(folder.path())
            .process_group(0);
        let watchdog = watchdog
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let (display, session_bus, desktop) = Default::default();
        Ok(Self {
            processes: vec![watchdog],
            folder: folder.keep(),
            display,
            session_bus,
            desktop,
        })
    }

    fn start_display(&mut self, (width, height): (u16, u16)) -> Result<()> {
        let mut cookie = [0; 16];
        getrandom::fill(&mut cookie).map_err(|error| {
            Error::os("make a secret", std::io::Error::other(error.to_string()))
        })?;
        // An Xauthority entry for any address and display: five fields, four with their length.
        let entry = [
            b"\xff\xff\0\0\0\0\0\x12MIT-MAGIC-COOKIE-1\0\x10",
            &cookie[..],
        ]
        .concat();
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-screen",
            "0",
        ]);
        server
            .arg(format!("{width}x{height}x24"))
            .arg("-auth")
            .arg(self.write("authority", &entry)?);
        let number = self.first_line(&mut server)?;
        self.display = format!(":{number}");
        admit_own_user(&number, &cookie)
    }

    fn start_bus(&mut self) -> Result<()> {
        let mut address = OsString::from("--address=unix:dir=");
        address.push(&self.folder);
        let mut bus = Command::new("dbus-daemon");
        bus.args(["--session", "--nofork", "--print-address=1"])
            .arg(address);
        // The services that it starts must leave the person's sockets and settings alone.
        bus.env("XDG_RUNTIME_DIR", &self.folder)
            .env("GSETTINGS_BACKEND", "memory");
        self.session_bus = self.first_line(&mut bus)?;
        Ok(())
    }

    fn wait_until_ready(&self, options: &PrivateOptions) -> Result<()> {
        let (start, call) = (Instant::now(), self.desktop.begin(&|| false)?);
        while options.window_manager && !call.screen().has_window_manager()? {
            if start.elapsed() > START_UP {
                return Err(Error::refused("openbox did not start."));
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        call.accessibility().check()
    }

    fn write(&self, name: &str, content: &[u8]) -> Result<PathBuf> {
        let path = self.folder.join(name);
        let written = carve_state::open_private(&path).and_then(|mut file| file.write_all(content));
        written
            .map_err(|error| Error::os("start a private desktop", error))
            .map(|()| path)
    }

    fn spawn(&mut self, command: &mut Command) -> Result<&mut Child> {
        // The bus's launcher tells the display of the bus only if this is unset, and Qt needs that.
        self.adopt(command)
            .env_remove("WAYLAND_DISPLAY")
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let name = Path::new(command.get_program()).display().to_string();
        let child = command
            .spawn()
            .map_err(|error| Error::os(&format!("start {name}"), error))?;
        Ok(self.processes.push_mut(child))
    }

    /// Starts a server that prints its address when it is ready.
    fn first_line(&mut self, command: &mut Command) -> Result<String> {
        let output = self.spawn(command)?.stdout.as_mut();
        let line = output.and_then(|it| BufReader::new(it).lines().next()?.ok());
        let detail = format!(
            "{} ended at once. Run it to see why.",
            command.get_program().display()
        );
        line.ok_or(Error::refused(detail))
    }
}

impl Drop for PrivateDesktop {
    fn drop(&mut self) {
        // Waiting closes the watchdog's input.
        for process in &mut self.processes {
            let _ = process.wait();
        }
    }
}
