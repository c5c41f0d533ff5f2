//! The mouse and keyboard, and what would keep input from its window.

use std::sync::Arc;
use std::time::Duration;

use objc2_core_foundation::CFBoolean;
use objc2_core_graphics::{CGEventFlags, CGEventSource, CGEventSourceStateID, CGMouseButton};
use parking_lot::Mutex;

use super::apps;
use super::element::{Element, ping};
use super::layout;
use super::send::{Context, Source, pointer};
use super::tap::{Listener, check_not_deafened};
use crate::errors::{Error, Result};
use crate::models::{Key, MouseButton, Window};
use crate::platform::macos::codes;
use crate::platform::shared::drag::Drag;
use crate::platform::shared::strokes::{Stroke, keys_of, strokes};
use crate::platform::shared::{HELD, soon};
use crate::platform::{Event, Hands, PATIENCE};
use crate::safety::{POST_EVENT_SETTLE, Tripwire};

/// The window server drops events that come in a burst.
const BETWEEN_EVENTS: Duration = Duration::from_millis(1);
/// macOS cannot hold the focus still, so it is checked again after this many keys.
const KEYS_AT_ONCE: usize = 16;

pub struct Poster {
    listener: Listener,
    context: Mutex<Context>,
    drag: Drag,
}

impl Poster {
    pub fn new(tripwire: Arc<Tripwire>) -> Self {
        Self {
            listener: Listener::new(tripwire),
            context: Mutex::default(),
            drag: Drag::new(),
        }
    }

    fn is_anything_held(&self) -> bool {
        let state = CGEventSourceStateID::HIDSystemState;
        let modifiers = CGEventFlags::MaskShift
            | CGEventFlags::MaskControl
            | CGEventFlags::MaskAlternate
            | CGEventFlags::MaskCommand;
        let buttons = [
            CGMouseButton::Left,
            CGMouseButton::Right,
            CGMouseButton::Center,
        ];
        CGEventSource::flags_state(state).intersects(modifiers)
            || (!self.drag.is_held()
                && buttons
                    .iter()
                    .any(|&it| CGEventSource::button_state(state, it)))
    }
}

impl Hands for Poster {
    fn listen_for_escape(&self) -> Result<()> {
        self.listener.listen()
    }

    /// Through accessibility, since macOS ignores a program in the background that asks outright.
    fn raise(&self, window: &Window) -> Result<()> {
        let (yes, no) = (CFBoolean::new(true), CFBoolean::new(false));
        let app = Element::app(window.info.handle.pid, PATIENCE);
        if !window.info.on_screen {
            app.set("AXHidden", no)?;
        }
        let own = apps::window(&app, window.info.handle)?.ok_or_else(|| {
            Error::window("The window is on another Space, or its app has no accessibility, so it cannot be given the focus.")
        })?;
        if !window.info.on_screen {
            own.set("AXMinimized", no)?;
        }
        own.set("AXMain", yes)?;
        own.perform("AXRaise")?;
        app.set("AXFrontmost", yes).map(drop)
    }

    fn atomically(&self, step: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        step()
    }

    fn diversion(&self, window: &Window, events: &[Event]) -> Result<Option<String>> {
        // A permission may be withdrawn during long text, and macOS would drop the rest silently.
        self.listener.listen()?;
        // Before the raise it may be on for the app that is about to lose the focus.
        if window.focused {
            check_not_deafened()?;
        }
        if !soon(|| !self.is_anything_held()) {
            return Ok(Some(HELD.to_owned()));
        }
        for event in events {
            match event {
                Event::Key(chord) if codes::is_reserved(chord) => {
                    return Ok(Some(format!("{chord} is a shortcut of the desktop")));
                }
                // So that a dry run finds a key that the layout lacks.
                Event::Key(chord) if !chord.modifiers().is_empty() => {
                    if matches!(chord.key(), Key::Char(_)) && layout::has_changed() {
                        return Ok(Some(layout::CHANGED.to_owned()));
                    }
                    keys_of(chord, &Source::new()?)?;
                }
                _ => {}
            }
        }
        Ok(None)
    }

    fn post(&self, events: &[Event]) -> Result<usize> {
        let events = match events.first() {
            Some(Event::Key(_)) => &events[..events.len().min(KEYS_AT_ONCE)],
            _ => events,
        };
        let (source, mut context) = (Source::new()?, self.context.lock());
        let all: Result<Vec<_>> = events.iter().map(|it| strokes(it, &source)).collect();
        for (done, strokes) in all?.iter().enumerate() {
            let (was_dragging, sent) = (context.is_dragging, source.send(strokes, &mut context));
            if context.is_dragging != was_dragging {
                self.drag.set(context.is_dragging);
            }
            match sent {
                // What went out must be counted. The next call meets the error again.
                Err(_) if done > 0 => return Ok(done),
                outcome => outcome?,
            }
            std::thread::sleep(BETWEEN_EVENTS);
        }
        Ok(events.len())
    }

    /// macOS does not show an app's queue. A question may overtake input, so it is asked twice.
    fn deliver(&self, window: &Window) -> Result<()> {
        for _ in 0..2 {
            std::thread::sleep(POST_EVENT_SETTLE);
            ping(window.info.handle.pid)?;
        }
        Ok(())
    }

    fn let_go(&self) {
        let mut context = self.context.lock();
        if self.drag.is_held() {
            // After a kill, only the system knows where the pointer is.
            context.point = pointer().unwrap_or(context.point);
            let release = [Stroke::Button(MouseButton::Left, false)];
            if Source::new()
                .and_then(|it| it.send(&release, &mut context))
                .is_ok()
            {
                self.drag.set(false);
            }
        }
    }
}
