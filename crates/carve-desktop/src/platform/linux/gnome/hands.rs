//! Input on GNOME. It goes through the portal, and the extension confirms that it was handled.

use std::sync::atomic::Ordering;

use serde_json::json;

use super::Gnome;
use super::layout::{Layout, XKB_OFFSET};
use super::listener::deaf;
use super::portal::Portal;
use super::scene::Scene;
use crate::errors::{Error, Result};
use crate::models::{Chord, Key, Modifier, MouseButton, Point, Window};
use crate::platform::linux::unplaced::{self, POPUP_IS_OPEN};
use crate::platform::linux::wayland::{button_code, mask, seat_keymap};
use crate::platform::shared::strokes::{Stroke, keys_of, strokes};
use crate::platform::shared::{HELD, soon};
use crate::platform::{Event, Hands, Screen, Surface};
use crate::safety::POST_EVENT_SETTLE;

/// GNOME cannot hold the focus still, so it is checked again after this many keys.
const KEYS_AT_ONCE: usize = 16;

// Bits of the scene's modifiers.
const CAPS_LOCK: u32 = 0x2;
const MODIFIER_KEYS: u32 = 0xcd;
const BUTTONS: u32 = 0x700;

impl Hands for Gnome {
    fn listen_for_escape(&self) -> Result<()> {
        self.listener.check()
    }

    fn seek_consent(&self) -> Result<bool> {
        // Another call may be holding the portal while it asks.
        let is_granted = (self.portal.try_lock())
            .is_some_and(|it| it.as_ref().is_some_and(Portal::allows_input));
        self.with_portal(true, |_| Ok(!is_granted))
    }

    fn raise(&self, window: &Window) -> Result<()> {
        let id = window.info.handle.window_id;
        let is_there: bool = self.shell.ask(json!(["raise", id]))?;
        is_there.then_some(()).ok_or_else(Error::window_gone)
    }

    /// GNOME cannot be held still. What takes a while comes before the step's checks.
    fn atomically(&self, step: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        let scene = self.scene()?;
        // The step refuses the last two itself, and says why.
        let is_busy = self.is_dragging.load(Ordering::Relaxed)
            || scene.modifiers & MODIFIER_KEYS != 0
            || scene.is_grabbed;
        if !is_busy {
            // Rule 6. No binding fires over a window that takes every key, as a virtual machine may.
            self.knock().map_err(|error| match error {
                Error::InputDiverted { .. } => deaf("GNOME does not report keys in this window"),
                other => other,
            })?;
        }
        step()
    }

    fn diversion(&self, window: &Window, events: &[Event]) -> Result<Option<String>> {
        let scene = self.scene()?;
        let view = scene.view(window.info.handle)?;
        let is_dragging = self.is_dragging.load(Ordering::Relaxed);
        if scene.is_grabbed && !is_dragging {
            return Ok(Some("a menu or dialog of GNOME's own is open".to_owned()));
        }
        if scene.modifiers & (MODIFIER_KEYS | if is_dragging { 0 } else { BUTTONS }) != 0 {
            return Ok(Some(HELD.to_owned()));
        }
        unplaced::check_not_blocked(&self.atspi, window, self.windows()?)?;
        for event in events {
            match event {
                Event::Key(chord) if chord.is_text() && scene.modifiers & CAPS_LOCK != 0 => {
                    return Ok(Some("Caps Lock is on".to_owned()));
                }
                Event::Key(chord) if self.is_bound(chord, &scene)? => {
                    return Ok(Some(format!("{chord} is a shortcut of the desktop")));
                }
                Event::Click(_, held) if held.contains(&Modifier::Meta) => {
                    return Ok(Some("a click with meta moves the window".to_owned()));
                }
                Event::Click(..) | Event::Hold if view.has_menu || !window.popups.is_empty() => {
                    return Ok(Some(POPUP_IS_OPEN.to_owned()));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    fn post(&self, events: &[Event]) -> Result<usize> {
        let layout = self.layout(&self.scene()?)?;
        let layout = layout.ok_or_else(|| Error::refused("GNOME has no keyboard."))?;
        let text = String::from_iter(events.iter().map_while(character));
        if text.chars().any(|it| layout.keys_for(it).is_none()) {
            return self.commit(&text).map(|()| text.chars().count());
        }
        let count = match events.first() {
            Some(Event::Key(_)) => text.chars().count().clamp(1, KEYS_AT_ONCE),
            _ => events.len(),
        };
        let all: Result<Vec<_>> = (events[..count].iter())
            .map(|it| strokes(it, &layout))
            .collect();
        let is_escape = matches!(events, [Event::Key(it), ..] if it.key() == Key::Escape);
        self.listener.heard().own_escapes = is_escape.into();
        let posted = self.perform(&all?.concat(), &layout);
        // If ours was not heard, it must not stand for a person's.
        self.listener.heard().own_escapes = 0;
        posted.map(|()| count)
    }

    fn deliver(&self, window: &Window) -> Result<()> {
        std::thread::sleep(POST_EVENT_SETTLE);
        unplaced::check_running(window)
    }

    fn let_go(&self) {
        if self.is_dragging.load(Ordering::Relaxed) {
            let _ = self.button(MouseButton::Left, false);
        }
    }
}

impl Gnome {
    fn layout(&self, scene: &Scene) -> Result<Option<Layout>> {
        let keymap = seat_keymap(&self.display)?;
        keymap
            .map(|it| Layout::parse(&it, scene.layout))
            .transpose()
    }

    /// Our own binding of Escape passes the key on.
    fn is_bound(&self, chord: &Chord, scene: &Scene) -> Result<bool> {
        if chord.modifiers().is_empty() && (chord.is_text() || chord.key() == Key::Escape) {
            return Ok(false);
        }
        // By the time of the post, where this is asked again, there is the portal's keyboard.
        let Some(layout) = self.layout(scene)? else {
            return Ok(false);
        };
        let (code, held) = keys_of(chord, &layout)?;
        let code = u32::from(code) + XKB_OFFSET;
        self.shell.ask(json!(["is_bound", code, mask(&held)]))
    }

    fn perform(&self, strokes: &[Stroke], layout: &Layout) -> Result<()> {
        // So that no failure of ours comes between a press and its release.
        for stroke in strokes {
            if let Stroke::Modifier(modifier, _) = *stroke {
                layout.modifier(modifier)?;
            }
        }
        let sent = strokes.iter().enumerate().try_for_each(|(at, &stroke)| {
            let key = |code, is_down| self.send(|it| it.key(code, is_down));
            match stroke {
                Stroke::Move(point) => self.move_to(point, at + 1 < strokes.len()),
                Stroke::Button(button, is_down) => self.button(button, is_down),
                Stroke::Wheel(direction) => self.send(|it| it.wheel(direction)),
                Stroke::Modifier(modifier, is_down) => key(layout.modifier(modifier)?, is_down),
                Stroke::Key(code, is_down) => key(code, is_down),
                Stroke::Text(character) => {
                    let codes = layout.keys_for(character).unwrap_or_default();
                    codes.iter().try_for_each(|&it| key(it, true))?;
                    codes.iter().rev().try_for_each(|&it| key(it, false))
                }
            }
        });
        // A key would end a drag, and a move has been seen to arrive.
        if self.is_dragging.load(Ordering::Relaxed) || matches!(strokes, [Stroke::Move(_)]) {
            return sent;
        }
        sent.and_then(|()| self.knock()).map(drop)
    }

    /// Through the input method, for text that the layout cannot make.
    fn commit(&self, text: &str) -> Result<()> {
        let (has_field, _loan) = self.shell.open(json!(["lend", text]))?;
        match has_field && self.knock()? {
            true => Ok(()),
            false => Err(Error::not_actionable(
                "The keyboard layout lacks a character of this text, and no field that takes text \
                 from GNOME's input method has the focus. Use `--desktop private`.",
            )),
        }
    }

    fn knock(&self) -> Result<bool> {
        self.listener.await_knock(|| self.send(Portal::knock))
    }

    fn button(&self, button: MouseButton, is_down: bool) -> Result<()> {
        self.is_dragging.store(is_down, Ordering::Relaxed);
        let sent = self.send(|it| it.button(button_code(button), is_down));
        sent.inspect_err(|_| self.is_dragging.store(false, Ordering::Relaxed))
    }

    /// Checks that the pointer got there, and before a press, that nothing has come up under it.
    fn move_to(&self, (x, y): Point, will_press: bool) -> Result<()> {
        let (x, y) = (x.floor(), y.floor());
        let diverted = |detail: &str| Error::InputDiverted {
            detail: detail.to_owned(),
        };
        let monitors = self.send(|it| Ok(it.monitors.clone()))?;
        let (node, monitor) = (monitors.into_iter())
            .find(|it| it.1.contains_point(x, y))
            .ok_or_else(|| diverted("the person has not shared that monitor"))?;
        let has_arrived = || soon(|| self.scene().is_ok_and(|it| it.pointer == (x, y)));
        self.send(|it| it.move_to(node, (x - monitor.x, y - monitor.y)))?;
        if !has_arrived() {
            // It may only be late. But releases differ on the unit of a scaled monitor's points.
            if !self.is_dragging.load(Ordering::Relaxed) {
                self.knock()?;
            }
            let now = self.scene()?.pointer;
            self.send(|it| it.move_by((x - now.0, y - now.1)))?;
            if !has_arrived() {
                return Err(diverted("the pointer is held, by a person or a program"));
            }
        }
        if !will_press || self.is_dragging.load(Ordering::Relaxed) {
            return Ok(());
        }
        match self.windows()?.iter().find(|it| it.focused) {
            Some(window) if self.surface_at(window, (x, y))? == Surface::Own => Ok(()),
            _ => Err(diverted("something has come up under the pointer")),
        }
    }
}

/// What a key types, if it is plain text.
fn character(event: &Event) -> Option<char> {
    match event {
        Event::Key(chord) if chord.modifiers().is_empty() => match chord.key() {
            Key::Char(character) => Some(character),
            Key::Space => Some(' '),
            _ => None,
        },
        _ => None,
    }
}
