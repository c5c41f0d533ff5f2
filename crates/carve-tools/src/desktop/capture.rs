//! `desktop_capture`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use carve_desktop::{DisplayId, Shot};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::reply::Render;
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Failure, Route};

/// The PNG has its open menus too. Give either `window` or `display`.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Capture {
    window: Option<String>,
    /// A whole monitor instead; 0 is the main one
    display: Option<u64>,
    /// Only this element
    element: Option<String>,
    /// Draw element IDs on it
    #[serde(default)]
    marks: bool,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Picture {
    png_base64: String,
    width: u32,
    height: u32,
}

impl Request for Capture {
    type Reply = Picture;

    const NAME: &str = "desktop_capture";
    const DESCRIPTION: &str = "Take a picture of a window, even a covered one. \
        All x and y are pixels of the whole window's picture.";
    const ROUTE: Route = Route::Post("/desktop/capture");
    const POSITIONAL: &[&str] = &["window"];

    fn run(self, context: &Context) -> Result<Picture, Failure> {
        let (desktop, shot) = (
            &context.session()?.desktop,
            Shot {
                element: self.element,
                marks: self.marks,
            },
        );
        let frame = match (self.window, self.display) {
            (Some(window), None) => desktop.capture(window.parse()?, &shot)?,
            (None, Some(_)) if shot.marks || shot.element.is_some() => {
                return Err(Failure::invalid(
                    "window",
                    "element and marks need a window, not a display.",
                ));
            }
            (None, Some(display)) => desktop.capture_display(DisplayId(display))?.fitted()?,
            _ => return Err(Failure::invalid("window", "Give either window or display.")),
        };
        Ok(Picture {
            png_base64: STANDARD.encode(frame.to_png()?),
            width: frame.width,
            height: frame.height,
        })
    }
}

impl Render for Picture {
    fn render(&self) -> String {
        format!("{}x{}", self.width, self.height)
    }

    fn picture(&self) -> Option<&str> {
        Some(&self.png_base64)
    }
}
