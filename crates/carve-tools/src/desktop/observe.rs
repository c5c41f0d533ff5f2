//! `desktop_observe`.

use carve_desktop::{Look, UiMap};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::shapes::Element;
use crate::reply::{Render, TEXT_LIMIT, cut};
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Failure, Route};

/// Layout boxes are left out.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Observe {
    window: String,
    /// Only elements with this in their name or value, or with this role
    query: Option<String>,
    /// Only this element, in full, and what it holds
    element: Option<String>,
    /// Also what is hidden or scrolled away
    #[serde(default)]
    all: bool,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Observed {
    elements: Vec<Element>,
    /// The window holds more than was read.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'static str>,
    #[serde(skip)]
    text: String,
}

impl Request for Observe {
    type Reply = Observed;

    const NAME: &str = "desktop_observe";
    const DESCRIPTION: &str = "List what a window shows: element ID, role, name, value and states. \
        An ID lasts as long as its element.";
    const ROUTE: Route = Route::Post("/desktop/observe");
    const POSITIONAL: &[&str] = &["window", "query"];

    fn run(self, context: &Context) -> Result<Observed, Failure> {
        let Self {
            window,
            query,
            element,
            all,
        } = self;
        let map = context.session()?.desktop.observe(
            window.parse()?,
            &Look {
                query,
                element,
                all,
            },
        )?;
        Ok(Observed::of(&map))
    }
}

impl Observed {
    pub fn of(map: &UiMap) -> Self {
        let note = match map {
            UiMap {
                a11y_empty: true, ..
            } => Some(
                "This window has no accessibility tree. Use desktop_capture, and click by point.",
            ),
            UiMap {
                a11y_truncated: true,
                ..
            } => Some("The window holds more than can be read."),
            _ => None,
        };
        Self {
            elements: Element::all(map),
            truncated: map.a11y_truncated,
            note,
            text: map.to_string(),
        }
    }
}

impl Render for Observed {
    fn render(&self) -> String {
        let note = self.note.or(self
            .elements
            .is_empty()
            .then_some("Nothing matches. Try all: true."));
        let listing = cut(
            self.text.trim_end(),
            TEXT_LIMIT - 100,
            "Narrow it with query or element.",
        );
        format!("{listing}\n{}", note.unwrap_or(""))
            .trim()
            .to_owned()
    }
}
