//! A virtual keyboard and pointer. They go, and hold nothing down, when the process does.

use std::io::Write;
use std::os::fd::AsFd;
use std::path::Path;

use wayland_client::delegate_noop;
use wayland_client::protocol::wl_pointer::{Axis, AxisSource, ButtonState};
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_protocols_misc::zwp_virtual_keyboard_v1::client::zwp_virtual_keyboard_manager_v1::ZwpVirtualKeyboardManagerV1;
use wayland_protocols_misc::zwp_virtual_keyboard_v1::client::zwp_virtual_keyboard_v1::ZwpVirtualKeyboardV1;
use wayland_protocols_wlr::virtual_pointer::v1::client::zwlr_virtual_pointer_manager_v1::ZwlrVirtualPointerManagerV1;
use wayland_protocols_wlr::virtual_pointer::v1::client::zwlr_virtual_pointer_v1::ZwlrVirtualPointerV1;

use super::keymap::{Keymap, mask};
use super::{Client, Heard, PLUGGING_IN, shared_memory};
use crate::errors::{Error, Result};
use crate::models::{Bounds, MouseButton};
use crate::platform::{Direction, Event};

/// Keys that are sent in one go, so that the socket cannot fill.
const MOST_KEYS: usize = 64;

// Evdev's buttons.
const LEFT: u32 = 0x110;
const RIGHT: u32 = 0x111;
const MIDDLE: u32 = 0x112;
const TASK: u32 = 0x117;

pub(in crate::platform::linux) struct Devices {
    client: Client,
    keyboard: ZwpVirtualKeyboardV1,
    pointer: ZwlrVirtualPointerV1,
    keymap: Keymap,

    pub holds_button: bool,
}

impl Devices {
    pub fn plug_in(socket: &Path) -> Result<Self> {
        let client = Client::connect(socket)?;
        let (seat, queue) = (client.bind::<WlSeat>(1)?, client.queue.handle());
        let keyboard = client
            .bind::<ZwpVirtualKeyboardManagerV1>(1)?
            .create_virtual_keyboard(&seat, &queue, ());
        let pointer = client
            .bind::<ZwlrVirtualPointerManagerV1>(1)?
            .create_virtual_pointer(Some(&seat), &queue, ());
        let mut devices = Self {
            client,
            keyboard,
            pointer,
            keymap: Keymap::default(),

            holds_button: false,
        };
        devices.send_keymap()?;
        devices.client.sync()?;
        std::thread::sleep(PLUGGING_IN);
        Ok(devices)
    }

    /// Posts the first of `events`, and any keys that can go with it, and counts them. `screens`
    /// is the rectangle around all monitors.
    pub fn post(&mut self, events: &[Event], screens: Bounds) -> Result<usize> {
        let time = self.time();
        match events.first() {
            None => return Ok(0),
            Some(Event::Key(_)) => return self.press(events),
            Some(&Event::Move((x, y))) => {
                let [x, y, width, height] =
                    [x - screens.x, y - screens.y, screens.width, screens.height]
                        .map(|it| it as u32);
                // The middle of the pixel, which no rounding takes to a neighbour.
                self.pointer
                    .motion_absolute(time, 2 * x + 1, 2 * y + 1, 2 * width, 2 * height);
            }
            Some(Event::Click(button, modifiers)) => {
                self.hold(mask(modifiers));
                self.click(button_code(*button));
                self.hold(0);
            }
            Some(event @ (Event::Hold | Event::Release)) => {
                self.holds_button = *event == Event::Hold;
                self.hold(0);
                self.pointer.button(
                    time,
                    LEFT,
                    if self.holds_button {
                        ButtonState::Pressed
                    } else {
                        ButtonState::Released
                    },
                );
            }
            Some(Event::Wheel(direction)) => {
                let (axis, notch) = match direction {
                    Direction::Up => (Axis::VerticalScroll, -1),
                    Direction::Down => (Axis::VerticalScroll, 1),
                    Direction::Left => (Axis::HorizontalScroll, -1),
                    Direction::Right => (Axis::HorizontalScroll, 1),
                };
                self.hold(0);
                self.pointer
                    .axis_discrete(time, axis, 15.0 * f64::from(notch), notch);
                self.pointer.axis_source(AxisSource::Wheel);
            }
        }
        self.pointer.frame();
        self.client.sync().map(|()| 1)
    }

    /// Clicks `BTN_TASK`, a button that programs leave unused.
    pub fn knock(&mut self) -> Result<()> {
        self.hold(0);
        self.click(TASK);
        self.client.sync()
    }

    fn press(&mut self, events: &[Event]) -> Result<usize> {
        let chords = events.iter().take(MOST_KEYS).map_while(|it| match it {
            Event::Key(chord) => Some(chord),
            _ => None,
        });
        let (keymap, strokes) = Keymap::serving(chords);
        if std::mem::replace(&mut self.keymap, keymap) != self.keymap {
            self.send_keymap()?;
        }
        for &(code, held) in &strokes {
            self.hold(held);
            self.keyboard.key(self.time(), code, 1);
            self.keyboard.key(self.time(), code, 0);
        }
        self.hold(0);
        self.client.sync().map(|()| strokes.len())
    }

    /// This also makes ours the seat's keyboard, so what a person holds on theirs does not count.
    fn hold(&self, modifiers: u32) {
        self.keyboard.modifiers(modifiers, 0, 0, 0);
    }

    fn click(&self, button: u32) {
        for state in [ButtonState::Pressed, ButtonState::Released] {
            self.pointer.button(self.time(), button, state);
            self.pointer.frame();
        }
    }

    fn send_keymap(&self) -> Result<()> {
        const XKB_TEXT: u32 = 1;
        let text = self.keymap.text() + "\0";
        let memory = shared_memory().and_then(|mut it| it.write_all(text.as_bytes()).map(|()| it));
        let memory = memory.map_err(|error| Error::os("make a keymap", error))?;
        self.keyboard
            .keymap(XKB_TEXT, memory.as_fd(), text.len() as u32);
        Ok(())
    }

    /// On the clock that real devices use, since toolkits compare the two.
    fn time(&self) -> u32 {
        let now = rustix::time::clock_gettime(rustix::time::ClockId::Monotonic);
        (now.tv_sec * 1000 + now.tv_nsec / 1_000_000) as u32
    }
}

pub(in crate::platform::linux) fn button_code(button: MouseButton) -> u32 {
    match button {
        MouseButton::Left => LEFT,
        MouseButton::Right => RIGHT,
        MouseButton::Middle => MIDDLE,
    }
}

delegate_noop!(Heard: ZwpVirtualKeyboardManagerV1);
delegate_noop!(Heard: ZwpVirtualKeyboardV1);
delegate_noop!(Heard: ZwlrVirtualPointerManagerV1);
delegate_noop!(Heard: ZwlrVirtualPointerV1);
