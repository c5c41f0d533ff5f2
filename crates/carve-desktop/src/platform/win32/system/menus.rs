//! A classic menu bar's entries. UI Automation omits a closed menu, yet its shortcuts work.

use windows::Win32::Foundation::HWND;
use windows::Win32::UI::WindowsAndMessaging::*;

use super::panes;
use crate::platform::win32::vocabulary::Facts;

pub struct MenuEntry {
    pub facts: Facts,
    /// Its menu and its position there.
    pub place: String,
    submenu: HMENU,
}

impl MenuEntry {
    /// The entries of each menu of a window's bar. The bar itself is in the tree.
    pub fn of(window: HWND) -> Vec<Self> {
        // SAFETY: it gives null for a stale handle, or a window without a bar.
        let titles = entries(unsafe { GetMenu(window) });
        titles.iter().flat_map(Self::children).collect()
    }

    pub fn children(&self) -> Vec<Self> {
        entries(self.submenu)
    }
}

fn entries(menu: HMENU) -> Vec<MenuEntry> {
    let entry = |position: i32| {
        let mut text = [0; 256];
        // SAFETY: both fail cleanly on a stale handle, and the first knows the buffer's length.
        let (length, submenu) = unsafe {
            (
                GetMenuStringW(menu, position as u32, Some(&mut text), MF_BYPOSITION),
                GetSubMenu(menu, position),
            )
        };
        (length > 0 || !submenu.is_invalid()).then(|| MenuEntry {
            facts: Facts::of_closed_entry(&panes::text(&text, length)),
            place: format!("menu {:x} {position}", menu.0.addr()),
            submenu,
        })
    };
    // SAFETY: it gives -1 for a stale or null handle.
    (0..unsafe { GetMenuItemCount(Some(menu)) })
        .filter_map(entry)
        .collect()
}
