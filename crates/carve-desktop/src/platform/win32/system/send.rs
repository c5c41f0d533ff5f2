//! Strokes, through `SendInput`, each with our tag.

use windows::Win32::Foundation::POINT;
use windows::Win32::UI::Input::KeyboardAndMouse::*;
use windows::Win32::UI::WindowsAndMessaging::*;

use super::dpi::RealPixels;
use super::panes;
use crate::errors::{Error, Result};
use crate::models::{Bounds, Key, MouseButton, Point};
use crate::platform::Direction;
use crate::platform::shared::strokes::{Keyboard, Stroke};
use crate::platform::shared::{TAG, soon};
use crate::platform::win32::codes;

/// Each thread has a layout of its own.
pub struct Layout(HKL);

impl Layout {
    pub fn of(window: windows::Win32::Foundation::HWND) -> Self {
        // SAFETY: a stale handle gives thread 0, which stands for our own.
        Self(unsafe { GetKeyboardLayout(GetWindowThreadProcessId(window, None)) })
    }
}

impl Keyboard for Layout {
    fn named(&self, key: Key) -> Option<u16> {
        codes::named(key)
    }

    fn making(&self, character: char) -> Option<(u16, bool)> {
        let unit = u16::try_from(character).ok()?;
        // SAFETY: it only looks the character up.
        codes::scanned(unsafe { VkKeyScanExW(unit, self.0) })
    }

    fn latin(&self, letter: char) -> Option<u16> {
        codes::latin(letter)
    }
}

/// In one call, so that neither a person's input nor a kill comes between a press and its release.
pub fn send(strokes: &[Stroke]) -> Result<()> {
    let _pixels = RealPixels::enter();
    let layout = Layout::of(panes::foreground());
    submit(&Vec::from_iter(
        strokes.iter().flat_map(|it| inputs(*it, &layout)),
    ))
}

/// Moves the pointer, and checks that it got there. A program may have fenced it in.
pub fn move_to(point: Point) -> Result<()> {
    let _pixels = RealPixels::enter();
    let (x, y) = (point.0.floor() as i32, point.1.floor() as i32);
    let is_there = || {
        let mut now = POINT::default();
        // SAFETY: `now` outlives the call.
        unsafe { GetCursorPos(&mut now) }.is_ok() && now == POINT { x, y }
    };
    send(&[Stroke::Move(point)])?;
    soon(is_there)
        .then_some(())
        .ok_or_else(|| Error::InputDiverted {
            detail: "the pointer is held elsewhere, by a person or a program".to_owned(),
        })
}

/// An event that does nothing. Windows lets the source of the last input change the foreground.
pub fn nudge() -> Result<()> {
    submit(&[mouse(MOUSE_EVENT_FLAGS(0), (0, 0), 0)])
}

fn submit(inputs: &[INPUT]) -> Result<()> {
    // SAFETY: each union holds the member that its type names.
    let count = unsafe { SendInput(inputs, size_of::<INPUT>() as i32) };
    match count as usize == inputs.len() {
        true => Ok(()),
        false => Err(Error::os(
            "send input, as when the screen is locked",
            windows::core::Error::from_thread(),
        )),
    }
}

fn inputs(stroke: Stroke, layout: &Layout) -> Vec<INPUT> {
    const NOTCH: i32 = WHEEL_DELTA as i32;
    let real_key = |code: u16, is_down| {
        // SAFETY: it only looks the key up.
        let scan = unsafe { MapVirtualKeyExW(code.into(), MAPVK_VK_TO_VSC, Some(layout.0)) };
        let flags = match codes::is_extended(code) {
            true => KEYEVENTF_EXTENDEDKEY,
            false => KEYBD_EVENT_FLAGS(0),
        };
        key(code, scan as u16, flags, is_down)
    };
    vec![match stroke {
        Stroke::Move(point) => {
            let flags = MOUSEEVENTF_MOVE | MOUSEEVENTF_ABSOLUTE | MOUSEEVENTF_VIRTUALDESK;
            mouse(flags, codes::normalised(point, desktop()), 0)
        }
        Stroke::Button(which, is_down) => mouse(button(which, is_down), (0, 0), 0),
        Stroke::Wheel(Direction::Up) => mouse(MOUSEEVENTF_WHEEL, (0, 0), NOTCH),
        Stroke::Wheel(Direction::Down) => mouse(MOUSEEVENTF_WHEEL, (0, 0), -NOTCH),
        Stroke::Wheel(Direction::Right) => mouse(MOUSEEVENTF_HWHEEL, (0, 0), NOTCH),
        Stroke::Wheel(Direction::Left) => mouse(MOUSEEVENTF_HWHEEL, (0, 0), -NOTCH),
        Stroke::Modifier(modifier, is_down) => real_key(codes::modifier(modifier), is_down),
        Stroke::Key(code, is_down) => real_key(code, is_down),
        Stroke::Text(character) => {
            let tap = |unit: &u16| [true, false].map(|it| key(0, *unit, KEYEVENTF_UNICODE, it));
            return character
                .encode_utf16(&mut [0; 2])
                .iter()
                .flat_map(tap)
                .collect();
        }
    }]
}

/// The flags name the physical buttons, which a left-handed person has swapped.
fn button(button: MouseButton, is_down: bool) -> MOUSE_EVENT_FLAGS {
    let (down, up) = match (button, metric(SM_SWAPBUTTON) != 0) {
        (MouseButton::Middle, _) => (MOUSEEVENTF_MIDDLEDOWN, MOUSEEVENTF_MIDDLEUP),
        (MouseButton::Left, false) | (MouseButton::Right, true) => {
            (MOUSEEVENTF_LEFTDOWN, MOUSEEVENTF_LEFTUP)
        }
        _ => (MOUSEEVENTF_RIGHTDOWN, MOUSEEVENTF_RIGHTUP),
    };
    if is_down { down } else { up }
}

fn desktop() -> Bounds {
    let [x, y, width, height] = [
        SM_XVIRTUALSCREEN,
        SM_YVIRTUALSCREEN,
        SM_CXVIRTUALSCREEN,
        SM_CYVIRTUALSCREEN,
    ]
    .map(|it| metric(it).into());
    Bounds::new(x, y, width, height)
}

fn metric(which: SYSTEM_METRICS_INDEX) -> i32 {
    // SAFETY: it has no preconditions.
    unsafe { GetSystemMetrics(which) }
}

fn mouse(flags: MOUSE_EVENT_FLAGS, (dx, dy): (i32, i32), turn: i32) -> INPUT {
    let mi = MOUSEINPUT {
        dx,
        dy,
        mouseData: turn as u32,
        dwFlags: flags,
        time: 0,
        dwExtraInfo: TAG as usize,
    };
    INPUT {
        r#type: INPUT_MOUSE,
        Anonymous: INPUT_0 { mi },
    }
}

fn key(code: u16, scan: u16, flags: KEYBD_EVENT_FLAGS, is_down: bool) -> INPUT {
    let ki = KEYBDINPUT {
        wVk: VIRTUAL_KEY(code),
        wScan: scan,
        dwFlags: if is_down {
            flags
        } else {
            flags | KEYEVENTF_KEYUP
        },
        time: 0,
        dwExtraInfo: TAG as usize,
    };
    INPUT {
        r#type: INPUT_KEYBOARD,
        Anonymous: INPUT_0 { ki },
    }
}
