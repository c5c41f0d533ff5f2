//! `desktop_wait`.

use std::time::Duration;

use carve_desktop::Found;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::shapes::{Element, Window};
use crate::reply::Render;
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Failure, Route};

const DEFAULT_MS: u64 = 5000;
const LONGEST_MS: u64 = 120_000;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Wait {
    window: Option<String>,
    query: String,
    /// Wait until nothing matches
    #[serde(default)]
    gone: bool,
    /// 5000 by default
    timeout_ms: Option<u64>,
    #[serde(skip)]
    is_step: bool,
}

/// What matched.
#[derive(Serialize, JsonSchema)]
pub(super) struct Waited {
    success: bool,
    windows: Vec<Window>,
    elements: Vec<Element>,
    #[serde(skip)]
    text: String,
}

impl Wait {
    pub fn into_step(self) -> Self {
        Self {
            is_step: true,
            ..self
        }
    }
}

impl Request for Wait {
    type Reply = Waited;

    const NAME: &str = "desktop_wait";
    const DESCRIPTION: &str = "Wait for an element that matches query, or without window, for a window with it in its title.";
    const ROUTE: Route = Route::Post("/desktop/wait");
    const POSITIONAL: &[&str] = &["query"];

    fn run(self, context: &Context) -> Result<Waited, Failure> {
        let timeout = self.timeout_ms.unwrap_or(DEFAULT_MS);
        if timeout > LONGEST_MS {
            return Err(Failure::invalid(
                "timeout_ms",
                format!("timeout_ms is at most {LONGEST_MS}."),
            ));
        }
        let window = self.window.map(|it| it.parse()).transpose()?;
        let wait = carve_desktop::Wait {
            window,
            query: self.query,
            gone: self.gone,
            timeout: Duration::from_millis(timeout),
            is_step: self.is_step,
        };
        let mut waited = Waited {
            success: true,
            windows: Vec::new(),
            elements: Vec::new(),
            text: String::new(),
        };
        match context
            .session()?
            .desktop
            .wait(&wait, &|| context.is_abandoned())?
        {
            Found::Elements(map) => {
                (waited.elements, waited.text) = (Element::all(&map), map.to_string())
            }
            Found::Windows(windows) => {
                waited.windows = windows.into_iter().map(Window::from).collect();
                waited.text = waited.windows.iter().map(|it| format!("{it}\n")).collect();
            }
        }
        Ok(waited)
    }
}

impl Render for Waited {
    fn render(&self) -> String {
        if self.text.is_empty() {
            "It is gone.".to_owned()
        } else {
            self.text.clone()
        }
    }
}
