//! What macOS and Windows have in common, in part with GNOME. It makes no system call, so its tests run anywhere.

pub mod drag;
pub mod register;
pub mod strokes;
pub mod walk;

use std::time::{Duration, Instant};

use super::{Accessibility, Hands, LONGEST_VALUE, Platform, Screen};
use crate::errors::{Error, Result};
use crate::models::Bounds;

/// Marks our events. It is the same in every process, so that one agent's Escapes never stop another.
pub const TAG: u32 = u32::from_be_bytes(*b"carv");

/// How long a native tree may lag behind the input, since neither system confirms that it was read.
pub const LAG: Duration = Duration::from_millis(60);

/// Why input is refused while a key or button that is not ours is down.
pub const HELD: &str = "a person is holding a modifier key or a mouse button";

/// A platform whose parts need nothing of each other.
pub(super) struct Parts<S, H, A> {
    pub screen: S,
    pub hands: H,
    pub controls: A,
}

impl<S, H, A> Platform for Parts<S, H, A>
where
    S: Screen + Send + Sync,
    H: Hands + Send + Sync,
    A: Accessibility + Send + Sync,
{
    fn screen(&self) -> &dyn Screen {
        &self.screen
    }

    fn hands(&self) -> &dyn Hands {
        &self.hands
    }

    fn accessibility(&self) -> &dyn Accessibility {
        &self.controls
    }
}

/// Whether `holds` is true now or in a moment. The system shows our own events a little late.
pub fn soon(mut holds: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + Duration::from_millis(100);
    while !holds() {
        if Instant::now() >= deadline {
            return false;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    true
}

/// A field's text as it is reported: with plain line breaks, and cut if it is long.
pub fn field_text(text: &str) -> String {
    let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
    if let Some((end, _)) = text.char_indices().nth(LONGEST_VALUE) {
        text.replace_range(end.., "…");
    }
    text
}

/// A slider's value as it is reported.
pub fn number_text(number: f64) -> String {
    ((number * 1000.0).round() / 1000.0).to_string()
}

/// The size of a picture of `area`, unless it is empty or too large to hold.
pub fn picture_size(area: Bounds) -> Result<(u32, u32)> {
    let is_sane = |side: f64| (1.0..=32_768.0).contains(&side);
    (is_sane(area.width) && is_sane(area.height) && area.area() <= f64::from(1 << 28))
        .then_some((area.width as u32, area.height as u32))
        .ok_or_else(|| Error::refused("The area is empty or too large to capture."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_has_plain_line_breaks_and_a_limit() {
        assert_eq!(field_text("a\r\nb\rc"), "a\nb\nc");
        let full = "é".repeat(LONGEST_VALUE);
        assert_eq!(field_text(&full), full);
        assert_eq!(field_text(&format!("{full}more")), format!("{full}…"));
    }

    #[test]
    fn no_picture_is_made_of_an_absurd_area() {
        let size = |width, height| picture_size(Bounds::new(-5.0, 0.0, width, height)).ok();
        assert_eq!(size(3840.0, 2160.0), Some((3840, 2160)));
        for (width, height) in [(0.0, 9.0), (f64::NAN, 9.0), (1e9, 1.0), (3e4, 3e4)] {
            assert_eq!(size(width, height), None);
        }
    }
}
