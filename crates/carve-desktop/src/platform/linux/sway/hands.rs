//! Input on sway.

use parking_lot::{MappedMutexGuard, MutexGuard};

use super::listener::{BIND_ESCAPE, bind_knock};
use super::{Sway, bindings};
use crate::errors::{Error, Result};
use crate::models::{Key, Point, Window};
use crate::platform::linux::unplaced::{self, POPUP_IS_OPEN};
use crate::platform::linux::wayland::Devices;
use crate::platform::{Event, Hands, Screen};

impl Hands for Sway {
    /// Each time, since a reload of sway's settings drops the binding.
    fn listen_for_escape(&self) -> Result<()> {
        self.run(BIND_ESCAPE)
            .map_err(|error| Error::KillSwitchUnavailable {
                detail: error.to_string(),
            })
    }

    fn raise(&self, window: &Window) -> Result<()> {
        // An app marks no control as focused while the seat has no keyboard.
        drop(self.devices()?);
        self.run(&format!("[con_id={}] focus", window.info.handle.window_id))
    }

    /// Sway cannot be held still. Plugging in takes a while, so it comes before the step's checks.
    fn atomically(&self, step: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        drop(self.devices()?);
        step()
    }

    fn diversion(&self, window: &Window, events: &[Event]) -> Result<Option<String>> {
        let mode = self.ask(|it| it.get_binding_state())?;
        if mode != "default" {
            return Ok(Some(format!(
                "sway is in its mode \"{mode}\", which takes keys for itself"
            )));
        }
        unplaced::check_not_blocked(&self.atspi, window, self.windows()?)?;
        let is_shortcut = |it: &Event| matches!(it, Event::Key(chord) if !chord.is_text());
        let settings = match events.iter().any(is_shortcut) {
            true => self.ask(|it| it.get_config())?.config,
            false => String::new(),
        };
        for event in events {
            match event {
                Event::Key(chord) if !chord.is_text() && bindings::is_bound(&settings, chord) => {
                    return Ok(Some(format!("{chord} is a shortcut of the desktop")));
                }
                Event::Click(..) | Event::Hold if !window.popups.is_empty() => {
                    return Ok(Some(POPUP_IS_OPEN.to_owned()));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    fn post(&self, events: &[Event]) -> Result<usize> {
        let screens = match events.first() {
            Some(Event::Key(_)) => Default::default(),
            _ => self.scene()?.bounds,
        };
        let mut devices = self.devices()?;
        match events {
            [Event::Key(chord), ..] if chord.key() == Key::Escape => {
                self.listener.heard().own_escapes = 1;
                let posted = devices
                    .post(&events[..1], screens)
                    .and_then(|count| self.catch_up().map(|()| count));
                // If ours fired no binding, it must not stand for a person's.
                self.listener.heard().own_escapes = 0;
                posted
            }
            [Event::Key(_), ..] => {
                let is_plain =
                    |it: &&Event| !matches!(it, Event::Key(chord) if chord.key() == Key::Escape);
                devices.post(
                    &events[..events.iter().take_while(is_plain).count()],
                    screens,
                )
            }
            _ => {
                let count = events
                    .iter()
                    .take_while(|it| !matches!(it, Event::Key(_)))
                    .count();
                for at in 0..count {
                    devices.post(&events[at..=at], screens)?;
                    if let (&Event::Move(point), true, false) =
                        (&events[at], at + 1 < count, devices.holds_button)
                    {
                        self.check_uncovered(&mut devices, point)?;
                    }
                }
                Ok(count)
            }
        }
    }

    fn deliver(&self, window: &Window) -> Result<()> {
        unplaced::check_running(window)
    }

    fn let_go(&self) {
        if let Some(devices) = self.devices.lock().as_mut().filter(|it| it.holds_button) {
            let _ = devices.post(&[Event::Release], Default::default());
        }
    }
}

impl Sway {
    fn devices(&self) -> Result<MappedMutexGuard<'_, Devices>> {
        let mut held = self.devices.lock();
        let devices = held
            .take()
            .map_or_else(|| Devices::plug_in(&self.display), Ok)?;
        Ok(MutexGuard::map(held, |it| it.insert(devices)))
    }

    /// Rule 2. Sway's tree lacks panels and notifications, but no binding fires over one.
    fn check_uncovered(&self, devices: &mut Devices, (x, y): Point) -> Result<()> {
        self.run(&bind_knock())?;
        let before = self.listener.heard().knocks;
        devices.knock()?;
        self.catch_up()?;
        if self.listener.heard().knocks > before {
            return Ok(());
        }
        let frame = self
            .windows()?
            .iter()
            .find(|it| it.focused)
            .map(|it| it.info.frame);
        Err(Error::OutOfTargetWindow {
            x,
            y,
            frame: frame.unwrap_or_default(),
        })
    }

    fn catch_up(&self) -> Result<()> {
        let tick = format!(
            "carve {} {:?}",
            std::process::id(),
            std::time::Instant::now()
        );
        self.ask(|it| it.send_tick(&tick))?;
        self.listener.await_tick(&tick)
    }
}
