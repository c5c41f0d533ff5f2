//! The programs that are looked at.

use std::process::{Command, Stdio};
use std::time::Duration;

use carve_desktop::{Found, Wait, WindowInfo};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::Bench;
use crate::Result;
use crate::process::Server;

const TEST_APPS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../carve/tests/apps");
/// Reading a window would tell when it is ready, but the first look is to be timed.
const START_UP: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub enum Kind {
    Gtk3,
    Gtk4,
    Qt,
    /// A page with this many controls.
    Chromium(usize),
    /// 100,000 rows, in GTK 3.
    Table,
    Form,
}

impl Kind {
    /// Part of its title, and the name of a control that shows.
    pub fn marks(self) -> (&'static str, &'static str) {
        match self {
            Self::Gtk3 => ("widget-factory", "togglebutton"),
            Self::Gtk4 => ("Widget Factory", "togglebutton"),
            Self::Qt => ("Untitled", "Options"),
            Self::Chromium(_) => ("Controls", "Button 4"),
            Self::Table => ("Table", "Row 9"),
            Self::Form => ("Form", "Save"),
        }
    }
}

pub struct App {
    pub kind: Kind,
    pub window: WindowInfo,
    _process: Server,
    _home: TempDir,
}

impl App {
    /// The arguments that name its window.
    pub fn arguments(&self) -> Value {
        json!({"window": self.window.handle.to_string()})
    }
}

impl Bench {
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        self.desktop
            .adopt(&mut command)
            .env("HOME", self.scratch.path());
        command.envs([
            ("GSK_RENDERER", "cairo"),
            ("GSETTINGS_BACKEND", "memory"),
            ("GTK_USE_PORTAL", "0"),
            ("LC_ALL", "C.UTF-8"),
        ]);
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command
    }

    pub fn open(&self, kind: Kind) -> Result<App> {
        let (home, title) = (TempDir::new_in(self.scratch.path())?, kind.marks().0);
        let probe = format!("{TEST_APPS}/gtk3.py");
        let words = match kind {
            Kind::Gtk3 => vec!["gtk3-widget-factory"],
            Kind::Gtk4 => vec!["gtk4-widget-factory"],
            Kind::Qt => vec!["featherpad", "--standalone"],
            Kind::Table => vec!["/usr/bin/python3", &probe, title, "table"],
            Kind::Form => vec!["/usr/bin/python3", &probe, title],
            Kind::Chromium(controls) => {
                std::fs::write(home.path().join("page.html"), page(controls))?;
                let flags = "chromium --disable-gpu --disable-quic --no-first-run --disable-sync --password-store=basic \
                    --disable-background-networking --disable-component-update --user-data-dir=profile page.html";
                // Chromium does not start as root without it.
                let is_root = crate::process::proc_field("self/status", "Uid")?.starts_with("0\t");
                flags
                    .split(' ')
                    .chain(is_root.then_some("--no-sandbox"))
                    .collect()
            }
        };
        let wait = |gone| Wait {
            window: None,
            query: title.to_owned(),
            gone,
            timeout: Duration::from_secs(60),
            is_step: false,
        };
        self.desktop.desktop().wait(&wait(true), &|| false)?;
        let process = Server(
            self.program(words[0])
                .args(&words[1..])
                .current_dir(&home)
                .spawn()?,
        );
        self.desktop.desktop().wait(&wait(false), &|| false)?;
        std::thread::sleep(START_UP);
        let Found::Windows(mut windows) = self.desktop.desktop().wait(&wait(false), &|| false)?
        else {
            return Err("no window".into());
        };
        Ok(App {
            kind,
            window: windows.remove(0).info,
            _process: process,
            _home: home,
        })
    }
}

fn page(controls: usize) -> String {
    let row = |n| {
        format!(
            "<p><button>Button {n}</button> <a href='#{n}'>Link {n}</a> <input aria-label='Field {n}'> <input type=checkbox aria-label='Box {n}'>"
        )
    };
    format!(
        "<!doctype html><title>Controls</title>{}",
        (0..controls / 4).map(row).collect::<String>()
    )
}
