//! `desktop_list_windows`.

use carve_desktop::WindowFilter;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::shapes::Window;
use crate::reply::Render;
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Failure, Route};

/// A minimised window is `hidden`.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ListWindows {
    title_contains: Option<String>,
    pid: Option<u64>,
}

/// Topmost first.
#[derive(Serialize, JsonSchema)]
pub(super) struct Windows {
    windows: Vec<Window>,
    /// What to put before a command so that its windows open on the private desktop.
    #[serde(skip_serializing_if = "Option::is_none")]
    environment: Option<String>,
}

impl Request for ListWindows {
    type Reply = Windows;

    const NAME: &str = "desktop_list_windows";
    const DESCRIPTION: &str = "List the open windows, topmost first.";
    const ROUTE: Route = Route::Post("/desktop/list_windows");
    const POSITIONAL: &[&str] = &["title_contains"];

    fn run(self, context: &Context) -> Result<Windows, Failure> {
        let session = context.session()?;
        let mut windows = session.desktop.windows(&WindowFilter {
            visible_only: false,
            ..WindowFilter::default()
        })?;
        let part = self.title_contains.unwrap_or_default().to_lowercase();
        windows.retain(|it| it.info.title.to_lowercase().contains(&part));
        windows.retain(|it| {
            self.pid
                .is_none_or(|pid| pid == u64::from(it.info.handle.pid))
        });
        Ok(Windows {
            windows: windows.into_iter().map(Window::from).collect(),
            environment: session.environment(),
        })
    }
}

impl Render for Windows {
    fn render(&self) -> String {
        match (&self.windows[..], &self.environment) {
            ([], Some(environment)) => {
                format!("No windows. To open one here, run: {environment} PROGRAM")
            }
            ([], None) => "No windows.".to_owned(),
            (windows, _) => windows.iter().map(|it| format!("{it}\n")).collect(),
        }
    }
}
