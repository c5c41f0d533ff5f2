//! Reading the top-level windows. Nothing here sends a message, so a hung app delays none of it.

use windows::Win32::Foundation::{HWND, LPARAM, RECT};
use windows::Win32::Graphics::Dwm::*;
use windows::Win32::UI::WindowsAndMessaging::*;
use windows::core::BOOL;

use super::dpi::RealPixels;
use crate::errors::{Error, Result};
use crate::models::{Bounds, Window};
use crate::platform::win32::stack::Pane;

/// Only the low 32 bits of a window's handle count, and they are extended by their sign.
pub fn hwnd(id: u64) -> HWND {
    HWND(std::ptr::without_provenance_mut(id as i32 as usize))
}

pub fn hwnd_of(window: &Window) -> HWND {
    hwnd(window.info.handle.window_id)
}

pub fn id(window: HWND) -> u64 {
    (window.0.addr() as u32).into()
}

pub fn bounds(rect: RECT) -> Bounds {
    let [left, top, right, bottom] = [rect.left, rect.top, rect.right, rect.bottom].map(f64::from);
    Bounds::new(left, top, (right - left).max(0.0), (bottom - top).max(0.0))
}

/// Topmost first.
pub fn all() -> Result<Vec<Pane>> {
    unsafe extern "system" fn add(window: HWND, list: LPARAM) -> BOOL {
        // SAFETY: `list` is the vector below, which nothing else touches during the enumeration.
        unsafe { &mut *(list.0 as *mut Vec<HWND>) }.push(window);
        true.into()
    }
    let mut list = Vec::<HWND>::new();
    // SAFETY: `add` is called only before this returns.
    unsafe { EnumWindows(Some(add), LPARAM(&raw mut list as isize)) }
        .map_err(|error| Error::os("list the windows", error))?;
    Ok(list.into_iter().filter_map(read).collect())
}

/// None if it is hidden or gone.
pub fn read(window: HWND) -> Option<Pane> {
    let style = WINDOW_STYLE(style(window));
    if !style.contains(WS_VISIBLE) {
        return None;
    }
    let (mut pid, mut class, mut title) = (0, [0; 257], [0; 1024]);
    // SAFETY: each fails cleanly on a stale handle, and writes no more than its buffer holds.
    let (thread, extra, owner, class_length, title_length) = unsafe {
        (
            GetWindowThreadProcessId(window, Some(&mut pid)),
            WINDOW_EX_STYLE(GetWindowLongW(window, GWL_EXSTYLE) as u32),
            GetWindow(window, GW_OWNER).ok(),
            GetClassNameW(window, &mut class),
            InternalGetWindowText(window, &mut title),
        )
    };
    let is_minimised = style.contains(WS_MINIMIZE);
    let is_cloaked = composed::<u32>(window, DWMWA_CLOAKED).is_some_and(|it| it != 0);
    (thread != 0).then_some(Pane {
        id: id(window),
        pid,
        thread,
        owner: owner.map(id),
        class: text(&class, class_length),
        title: text(&title, title_length),
        frame: if is_minimised {
            restored(window)
        } else {
            frame(window)
        }?,
        is_on_screen: !is_minimised && !is_cloaked,
        is_foreground: window == foreground(),
        is_enabled: !style.contains(WS_DISABLED),
        is_topmost: extra.contains(WS_EX_TOPMOST),
        has_caption: style.contains(WS_CAPTION),
        is_tool: extra.contains(WS_EX_TOOLWINDOW) || extra.contains(WS_EX_NOACTIVATE),
        is_transparent: extra.contains(WS_EX_LAYERED | WS_EX_TRANSPARENT),
    })
}

/// The part of a buffer that a call said it had filled.
pub fn text(buffer: &[u16], length: i32) -> String {
    String::from_utf16_lossy(buffer.get(..length as usize).unwrap_or_default())
}

/// Zero for a window that is gone.
pub fn style(window: HWND) -> u32 {
    // SAFETY: it fails cleanly on a stale handle.
    unsafe { GetWindowLongW(window, GWL_STYLE) as u32 }
}

/// Null while the focus is changing hands, or the screen is locked.
pub fn foreground() -> HWND {
    // SAFETY: it has no preconditions.
    unsafe { GetForegroundWindow() }
}

/// The top-level window that `window` is, or is in.
pub fn root(window: HWND) -> HWND {
    // SAFETY: it gives null for a stale handle.
    unsafe { GetAncestor(window, GA_ROOT) }
}

/// The top-level window that a click there would reach.
pub fn at((x, y): crate::models::Point) -> HWND {
    let _pixels = RealPixels::enter();
    let (x, y) = (x as i32, y as i32);
    // SAFETY: it takes plain numbers.
    root(unsafe { WindowFromPoint(windows::Win32::Foundation::POINT { x, y }) })
}

/// With the invisible borders by which it is resized.
pub fn outline(window: HWND) -> Option<Bounds> {
    let (_pixels, mut rect) = (RealPixels::enter(), RECT::default());
    // SAFETY: `rect` outlives the call.
    unsafe { GetWindowRect(window, &mut rect) }.ok()?;
    Some(bounds(rect))
}

fn frame(window: HWND) -> Option<Bounds> {
    let seen = composed(window, DWMWA_EXTENDED_FRAME_BOUNDS).map(bounds);
    seen.filter(|it| it.area() > 0.0)
        .or_else(|| outline(window))
}

fn restored(window: HWND) -> Option<Bounds> {
    let _pixels = RealPixels::enter();
    let mut placement = WINDOWPLACEMENT {
        length: size_of::<WINDOWPLACEMENT>() as u32,
        ..Default::default()
    };
    // SAFETY: `placement` outlives the call, and says how large it is.
    unsafe { GetWindowPlacement(window, &mut placement) }.ok()?;
    Some(bounds(placement.rcNormalPosition))
}

/// What the compositor knows. `T` is the plain type that is documented for the attribute.
fn composed<T: Default>(window: HWND, attribute: DWMWINDOWATTRIBUTE) -> Option<T> {
    let (mut value, size) = (T::default(), size_of::<T>() as u32);
    // SAFETY: it writes at most `size` bytes.
    unsafe { DwmGetWindowAttribute(window, attribute, (&raw mut value).cast(), size) }.ok()?;
    Some(value)
}
