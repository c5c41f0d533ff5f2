//! The tools that send input. Each only spells out an [`Action`].

use carve_desktop::{Action, Input, Spot};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::audit;
use super::outcome::Done;
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Effect, Failure, Route};

// What every input tool takes. A doc comment would join each tool's description.
#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Switches {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub dry_run: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unsafe_ok: bool,
}

/// A request for input.
pub(super) trait Operates: Request<Reply = Done> + Serialize {
    /// What the reply says that it did.
    const DID: &str;

    fn input(&self) -> Result<Input, Failure>;
}

/// Declares the tool for a request that has a `window`, `switches` and an `action`.
macro_rules! input_tool {
    ($request:ident, $name:literal, $did:literal, $description:expr) => {
        impl Operates for $request {
            const DID: &str = $did;

            fn input(&self) -> Result<Input, Failure> {
                let Switches { dry_run, unsafe_ok } = self.switches;
                Ok(Input {
                    dry_run,
                    unsafe_ok,
                    ..Input::new(self.window.parse()?, self.action()?)
                })
            }
        }

        impl Request for $request {
            type Reply = Done;

            const NAME: &str = concat!("desktop_", $name);
            const DESCRIPTION: &str = $description;
            const ROUTE: Route = Route::Post(concat!("/desktop/", $name));
            const EFFECT: Effect = Effect::Operates;
            const POSITIONAL: &[&str] = &[];
            const SCALARS: &[&str] = &["value"];

            fn run(self, context: &Context) -> Result<Done, Failure> {
                audit::send(&self, context, false).map(|(done, crash)| done.after(crash))
            }
        }
    };
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Place {
    element: Option<String>,
    x: Option<f64>,
    y: Option<f64>,
}

impl Place {
    /// `prefix` leads the names of the parameters.
    fn spot(&self, prefix: &str) -> Result<Option<Spot>, Failure> {
        match (&self.element, self.x, self.y) {
            (Some(element), None, None) => Ok(Some(Spot::Element(element.clone()))),
            (None, Some(x), Some(y)) => Ok(Some(Spot::Picture((x, y)))),
            (None, None, None) => Ok(None),
            _ => Err(Self::unclear(prefix)),
        }
    }

    fn required(&self, prefix: &str) -> Result<Spot, Failure> {
        self.spot(prefix)?.ok_or_else(|| Self::unclear(prefix))
    }

    fn unclear(prefix: &str) -> Failure {
        Failure::invalid(
            format!("{prefix}element"),
            format!("Give either {prefix}element, or {prefix}x and {prefix}y."),
        )
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct FocusWindow {
    window: String,
    #[serde(flatten)]
    switches: Switches,
}

input_tool!(
    FocusWindow,
    "focus_window",
    "Focused",
    "Raise and focus a window. Every other input does that first."
);

impl FocusWindow {
    fn action(&self) -> Result<Action, Failure> {
        Ok(Action::Focus)
    }
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Button {
    Left,
    Right,
    Middle,
}

/// An element is scrolled into view if need be.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Click {
    window: String,
    #[serde(flatten)]
    at: Place,
    button: Option<Button>,
    /// 2 for a double click
    count: Option<u64>,
    /// Of ctrl, alt, shift, meta
    modifiers: Option<Vec<String>>,
    #[serde(flatten)]
    switches: Switches,
}

input_tool!(
    Click,
    "click",
    "Clicked",
    "Click an element, or at x and y. Like every input tool, it lists what changed, so no second look \
     is needed; refuses to activate Delete, Send, Buy and the like without unsafe_ok; and with dry_run \
     only says what it would hit."
);

impl Click {
    fn action(&self) -> Result<Action, Failure> {
        let button = match self.button {
            None | Some(Button::Left) => carve_desktop::MouseButton::Left,
            Some(Button::Right) => carve_desktop::MouseButton::Right,
            Some(Button::Middle) => carve_desktop::MouseButton::Middle,
        };
        let modifiers = self
            .modifiers
            .iter()
            .flatten()
            .map(|it| it.parse())
            .collect::<Result<_, _>>()?;
        Ok(Action::Click {
            at: self.at.required("")?,
            button,
            count: times(self.count, 1),
            modifiers,
        })
    }
}

/// A field that has to be focused is typed into at its end.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Type {
    window: String,
    text: String,
    /// Focus this first
    element: Option<String>,
    /// Replace what the field holds
    #[serde(default)]
    replace: bool,
    #[serde(flatten)]
    switches: Switches,
}

input_tool!(
    Type,
    "type",
    "Typed into",
    "Type any text where the focus is. A newline is Return, and a tab is Tab."
);

impl Type {
    fn action(&self) -> Result<Action, Failure> {
        Ok(Action::Type {
            text: self.text.clone(),
            element: self.element.clone(),
            replace: self.replace,
        })
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Keypress {
    window: String,
    /// Such as Return, Escape, Down, F5 or ctrl+shift+s
    key: String,
    #[serde(flatten)]
    switches: Switches,
}

input_tool!(
    Keypress,
    "keypress",
    "Pressed the key in",
    "Press one key or shortcut."
);

impl Keypress {
    fn action(&self) -> Result<Action, Failure> {
        Ok(Action::Key(self.key.parse()?))
    }
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Direction {
    Up,
    Down,
    Left,
    Right,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Scroll {
    window: String,
    direction: Direction,
    /// Notches of the wheel; 3 by default
    amount: Option<u64>,
    #[serde(flatten)]
    at: Place,
    #[serde(flatten)]
    switches: Switches,
}

input_tool!(
    Scroll,
    "scroll",
    "Scrolled over",
    "Turn the wheel over an element, x and y, or else the window's middle."
);

impl Scroll {
    fn action(&self) -> Result<Action, Failure> {
        let direction = match self.direction {
            Direction::Up => carve_desktop::Direction::Up,
            Direction::Down => carve_desktop::Direction::Down,
            Direction::Left => carve_desktop::Direction::Left,
            Direction::Right => carve_desktop::Direction::Right,
        };
        Ok(Action::Scroll {
            at: self.at.spot("")?,
            direction,
            notches: times(self.amount, 3),
        })
    }
}

/// It holds the left button.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Drag {
    window: String,
    #[serde(flatten)]
    from: Place,
    to_element: Option<String>,
    to_x: Option<f64>,
    to_y: Option<f64>,
    #[serde(flatten)]
    switches: Switches,
}

input_tool!(
    Drag,
    "drag",
    "Dragged",
    "Drag from an element or x and y, to to_element or to_x and to_y."
);

impl Drag {
    fn action(&self) -> Result<Action, Failure> {
        let to = Place {
            element: self.to_element.clone(),
            x: self.to_x,
            y: self.to_y,
        };
        Ok(Action::Drag {
            from: self.from.required("")?,
            to: to.required("to_")?,
        })
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct SetValue {
    window: String,
    element: String,
    value: String,
    #[serde(flatten)]
    switches: Switches,
}

input_tool!(
    SetValue,
    "set_value",
    "Set",
    "Set a field's text, a slider's number, a checkbox to true or false, or a dropdown to an option."
);

impl SetValue {
    fn action(&self) -> Result<Action, Failure> {
        Ok(Action::SetValue {
            element: self.element.clone(),
            value: self.value.clone(),
        })
    }
}

/// The library refuses a number that is too great.
fn times(given: Option<u64>, default: u32) -> u32 {
    given.map_or(default, |it| it.try_into().unwrap_or(u32::MAX))
}
