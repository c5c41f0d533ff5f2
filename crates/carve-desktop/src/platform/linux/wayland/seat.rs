//! The keymap that the compositor gives to every app.

use std::ffi::CString;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

use wayland_client::protocol::wl_keyboard::{self, WlKeyboard};
use wayland_client::protocol::wl_seat::{self, Capability, WlSeat};
use wayland_client::{Connection, Dispatch, QueueHandle, WEnum};

use super::{Client, Heard};
use crate::errors::Result;

/// In XKB's notation. None while the seat has no keyboard.
pub(in crate::platform::linux) fn seat_keymap(socket: &Path) -> Result<Option<CString>> {
    let mut client = Client::connect(socket)?;
    let seat = client.bind::<WlSeat>(1)?;
    client.sync()?;
    if client.heard.has_keyboard {
        seat.get_keyboard(&client.queue.handle(), ());
        client.sync()?;
    }
    Ok(client.heard.keymap)
}

impl Dispatch<WlSeat, ()> for Heard {
    fn event(
        heard: &mut Self,
        _: &WlSeat,
        event: wl_seat::Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wl_seat::Event::Capabilities {
            capabilities: WEnum::Value(capabilities),
        } = event
        {
            heard.has_keyboard = capabilities.contains(Capability::Keyboard);
        }
    }
}

impl Dispatch<WlKeyboard, ()> for Heard {
    fn event(
        heard: &mut Self,
        _: &WlKeyboard,
        event: wl_keyboard::Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wl_keyboard::Event::Keymap { fd, size, .. } = event {
            let mut text = vec![0; size as usize];
            // Other apps may share the file's position.
            let read = File::from(fd).read_exact_at(&mut text, 0);
            text.retain(|&it| it != 0);
            heard.keymap = read.ok().and_then(|()| CString::new(text).ok());
        }
    }
}
