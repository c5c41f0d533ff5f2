//! Strokes, as Quartz events, each with our tag.

use objc2_core_foundation::{CFRetained, CGPoint};
use objc2_core_graphics::*;

use crate::errors::{Error, Result};
use crate::models::{Key, MouseButton, Point};
use crate::platform::Direction;
use crate::platform::macos::codes;
use crate::platform::shared::TAG;
use crate::platform::shared::strokes::{Keyboard, Stroke};

const LINES_PER_NOTCH: i32 = 3;
/// The keys that make characters have the codes below this.
const CHARACTER_KEYS: u16 = 51;

/// What each event must say for itself, since macOS does not work it out from those before.
#[derive(Default, Clone, Copy)]
pub struct Context {
    pub point: Point,
    pub is_dragging: bool,
    flags: u64,
    /// Presses since the pointer last moved.
    clicks: i64,
}

/// Makes events that take no account of the keys that a person holds.
pub struct Source(CFRetained<CGEventSource>);

fn unmade() -> Error {
    Error::refused("macOS would not make an input event.")
}

pub fn pointer() -> Option<Point> {
    let place = CGEvent::location(Some(&*CGEvent::new(None)?));
    Some((place.x, place.y))
}

impl Source {
    pub fn new() -> Result<Self> {
        let source = CGEventSource::new(CGEventSourceStateID::Private).ok_or_else(unmade)?;
        // Otherwise a person's keys may be ignored for a while after each of our events.
        CGEventSource::set_local_events_suppression_interval(Some(&source), 0.0);
        let (all, dragging) = (
            CGEventFilterMask::all(),
            CGEventSuppressionState::EventSuppressionStateRemoteMouseDrag,
        );
        CGEventSource::set_local_events_filter_during_suppression_state(
            Some(&source),
            all,
            dragging,
        );
        Ok(Self(source))
    }

    /// All are made before any is posted, so that no failure comes between a press and its release.
    pub fn send(&self, strokes: &[Stroke], context: &mut Context) -> Result<()> {
        let (mut next, mut events) = (*context, Vec::new());
        for &stroke in strokes {
            let halves: &[bool] = if let Stroke::Text(_) = stroke {
                &[true, false]
            } else {
                &[true]
            };
            for &is_first in halves {
                let event = self.event(stroke, is_first, &mut next).ok_or_else(unmade)?;
                CGEvent::set_flags(Some(&event), CGEventFlags(next.flags));
                CGEvent::set_integer_value_field(
                    Some(&event),
                    CGEventField::EventSourceUserData,
                    TAG.into(),
                );
                events.push(event);
            }
        }
        *context = next;
        for event in &events {
            CGEvent::post(CGEventTapLocation::HIDEventTap, Some(event));
        }
        Ok(())
    }

    fn event(
        &self,
        stroke: Stroke,
        is_first: bool,
        context: &mut Context,
    ) -> Option<CFRetained<CGEvent>> {
        match stroke {
            Stroke::Move(point) => {
                (context.point, context.clicks) = (point, 0);
                let kind = if context.is_dragging {
                    CGEventType::LeftMouseDragged
                } else {
                    CGEventType::MouseMoved
                };
                self.mouse(kind, CGMouseButton::Left, context)
            }
            Stroke::Button(button, is_down) => {
                use CGEventType as Kind;
                let (which, down, up) = match button {
                    MouseButton::Left => {
                        (CGMouseButton::Left, Kind::LeftMouseDown, Kind::LeftMouseUp)
                    }
                    MouseButton::Right => (
                        CGMouseButton::Right,
                        Kind::RightMouseDown,
                        Kind::RightMouseUp,
                    ),
                    MouseButton::Middle => (
                        CGMouseButton::Center,
                        Kind::OtherMouseDown,
                        Kind::OtherMouseUp,
                    ),
                };
                context.clicks += i64::from(is_down);
                context.is_dragging = is_down;
                self.mouse(if is_down { down } else { up }, which, context)
            }
            Stroke::Wheel(direction) => {
                let (up, left) = match direction {
                    Direction::Up => (LINES_PER_NOTCH, 0),
                    Direction::Down => (-LINES_PER_NOTCH, 0),
                    Direction::Left => (0, LINES_PER_NOTCH),
                    Direction::Right => (0, -LINES_PER_NOTCH),
                };
                let event = CGEvent::new_scroll_wheel_event2(
                    Some(&self.0),
                    CGScrollEventUnit::Line,
                    2,
                    up,
                    left,
                    0,
                )?;
                CGEvent::set_location(Some(&event), CGPoint::new(context.point.0, context.point.1));
                Some(event)
            }
            Stroke::Modifier(modifier, is_down) => {
                let (code, flag) = codes::modifier(modifier);
                context.flags = if is_down {
                    context.flags | flag
                } else {
                    context.flags & !flag
                };
                self.key(code, is_down)
            }
            Stroke::Key(code, is_down) => self.key(code, is_down),
            Stroke::Text(character) => {
                // Some apps go by the key and not its text. Where no key makes it, any has to serve.
                let code = self
                    .making(character.to_ascii_lowercase())
                    .map_or(0, |it| it.0);
                let (event, mut buffer) = (self.key(code, is_first)?, [0; 2]);
                let units = character.encode_utf16(&mut buffer);
                // SAFETY: the length is that of `units`, which are copied.
                unsafe {
                    CGEvent::keyboard_set_unicode_string(
                        Some(&event),
                        units.len() as _,
                        units.as_ptr(),
                    )
                };
                Some(event)
            }
        }
    }

    fn key(&self, code: u16, is_down: bool) -> Option<CFRetained<CGEvent>> {
        CGEvent::new_keyboard_event(Some(&self.0), code, is_down)
    }

    fn mouse(
        &self,
        kind: CGEventType,
        button: CGMouseButton,
        context: &Context,
    ) -> Option<CFRetained<CGEvent>> {
        let point = CGPoint::new(context.point.0, context.point.1);
        let event = CGEvent::new_mouse_event(Some(&self.0), kind, point, button)?;
        CGEvent::set_integer_value_field(
            Some(&event),
            CGEventField::MouseEventClickState,
            context.clicks,
        );
        Some(event)
    }

    /// What a key makes by itself, read from an event that is never posted. The calls that read a
    /// layout outright may be made only on the main thread.
    fn character_of(&self, code: u16) -> Option<char> {
        let (event, mut units, mut length) = (self.key(code, true)?, [0; 1], 0);
        // SAFETY: it writes no more units than it is told there is room for.
        unsafe {
            CGEvent::keyboard_get_unicode_string(Some(&event), 1, &mut length, units.as_mut_ptr())
        };
        char::from_u32(units[0].into()).filter(|_| length == 1)
    }
}

impl Keyboard for Source {
    fn named(&self, key: Key) -> Option<u16> {
        codes::named(key)
    }

    fn making(&self, character: char) -> Option<(u16, bool)> {
        let code = (0..CHARACTER_KEYS).find(|&it| self.character_of(it) == Some(character))?;
        Some((code, false))
    }

    fn latin(&self, letter: char) -> Option<u16> {
        codes::latin(letter)
    }
}
