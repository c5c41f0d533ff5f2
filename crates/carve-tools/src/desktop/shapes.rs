//! Windows and elements, as replies show them.

use std::fmt;

use carve_desktop::perception::quoted;
use carve_desktop::{A11yElementRecord, Bounds, Projection, UiMap, WindowInfo};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub(super) struct Rectangle {
    x: i64,
    y: i64,
    width: i64,
    height: i64,
}

impl From<Bounds> for Rectangle {
    fn from(
        Bounds {
            x,
            y,
            width,
            height,
        }: Bounds,
    ) -> Self {
        Self {
            x: x as i64,
            y: y as i64,
            width: width as i64,
            height: height as i64,
        }
    }
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "DesktopWindow")]
pub(super) struct Window {
    window: String,
    title: String,
    app: String,
    pid: u32,
    /// In screen pixels.
    frame: Rectangle,
    focused: bool,
    /// Minimised, or on another workspace.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    hidden: bool,
}

impl From<carve_desktop::Window> for Window {
    fn from(window: carve_desktop::Window) -> Self {
        let WindowInfo {
            handle,
            title,
            owner_name,
            frame,
            on_screen,
            ..
        } = window.info;
        let (focused, hidden) = (window.focused, !on_screen);
        Self {
            window: handle.to_string(),
            title,
            app: owner_name,
            pid: handle.pid,
            frame: frame.into(),
            focused,
            hidden,
        }
    }
}

impl fmt::Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            window,
            title,
            app,
            frame,
            ..
        } = self;
        write!(
            f,
            "{window} {} of {} {}x{}",
            quoted(title, 200),
            quoted(app, 40),
            frame.width,
            frame.height
        )?;
        f.write_str(if self.focused { " focused" } else { "" })?;
        f.write_str(if self.hidden { " hidden" } else { "" })
    }
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "DesktopElement")]
pub(super) struct Element {
    element: String,
    role: &'static str,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
    states: Vec<&'static str>,
    /// In pixels of the window's picture.
    bounds: Rectangle,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<String>,
}

impl Element {
    pub fn new(record: &A11yElementRecord, window: &WindowInfo) -> Self {
        Self {
            element: record.id.clone(),
            role: record.role.as_str(),
            name: record.name.clone().unwrap_or_default(),
            value: record.value.clone(),
            states: record.states.iter().map(|it| it.as_str()).collect(),
            bounds: Projection::of(window.frame).bounds(record.bounds).into(),
            parent: record.parent.clone(),
        }
    }

    pub fn all(map: &UiMap) -> Vec<Self> {
        map.elements()
            .map(|it| Self::new(it, &map.window))
            .collect()
    }
}
