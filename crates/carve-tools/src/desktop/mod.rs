//! The tools that see and operate the desktop. The rules themselves are in `carve-desktop`.

mod apps;
mod audit;
mod batch;
mod capture;
mod failure;
mod inputs;
mod list;
mod locate;
mod observe;
mod outcome;
pub mod person;
mod shapes;
mod wait;

use std::sync::atomic::{AtomicBool, Ordering};

use carve_desktop::{Desktop, PrivateDesktop, PrivateOptions};
use serde_json::{Map, Value};

pub(crate) use self::apps::{LAUNCH, Report};
pub(crate) use self::audit::Entry;
use crate::toolbox::Context;
use crate::{Failure, Tool};

/// What the names of these tools start with.
pub const DESKTOP_PREFIX: &str = "desktop_";

/// In the order in which they are listed.
pub static DESKTOP_TOOLS: &[Tool] = &[
    Tool::of::<list::ListWindows>(),
    Tool::of::<observe::Observe>(),
    Tool::of::<capture::Capture>(),
    Tool::of::<inputs::FocusWindow>(),
    Tool::of::<inputs::Click>(),
    Tool::of::<inputs::Type>(),
    Tool::of::<inputs::Keypress>(),
    Tool::of::<inputs::Scroll>(),
    Tool::of::<inputs::Drag>(),
    Tool::of::<inputs::SetValue>(),
    Tool::of::<wait::Wait>(),
    Tool::of::<batch::Batch>(),
    Tool::of::<apps::Launch>(),
    Tool::of::<apps::Logs>(),
    Tool::of::<locate::Locate>(),
];

/// Whose desktop the tools use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DesktopChoice {
    /// The person's.
    Shared,
    /// One that starts and ends with the toolbox.
    Private,
}

pub(crate) struct Session {
    /// First, so that they end before their desktop does.
    apps: apps::Apps,
    pub desktop: Desktop,
    pub private: Option<PrivateDesktop>,
    is_interrupted: AtomicBool,
}

impl Session {
    pub fn open(choice: DesktopChoice) -> Result<Self, Failure> {
        let private = (choice == DesktopChoice::Private)
            .then(|| PrivateDesktop::start(&PrivateOptions::default()));
        let private = private.transpose()?;
        let desktop = private
            .as_ref()
            .map_or_else(Desktop::new, |it| it.desktop().clone());
        Ok(Self {
            apps: apps::Apps::default(),
            desktop,
            private,
            is_interrupted: false.into(),
        })
    }

    pub fn interrupt(&self) {
        self.is_interrupted.store(true, Ordering::Relaxed);
    }

    /// How to start a program on the private desktop, as a shell's assignments.
    pub fn environment(&self) -> Option<String> {
        let assignments = self
            .private
            .as_ref()?
            .environment()
            .map(|(name, value)| format!("{name}='{value}'"));
        Some(assignments.join(" "))
    }
}

impl Context<'_> {
    fn is_abandoned(&self) -> bool {
        self.task().is_cancelled()
            || self
                .session()
                .is_ok_and(|it| it.is_interrupted.load(Ordering::Relaxed))
    }
}

/// The window or app that a call is about, or that its first step is.
pub(crate) fn window_of(arguments: &Map<String, Value>) -> &str {
    let first_step = || arguments.get("steps")?.get(0)?.get("kwargs")?.get("window");
    arguments
        .get("window")
        .or(arguments.get("app"))
        .or_else(first_step)
        .and_then(Value::as_str)
        .unwrap_or("")
}
