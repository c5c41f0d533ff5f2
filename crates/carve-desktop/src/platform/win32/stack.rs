//! Which top-level windows a person would call windows, and whose pop-ups the others are.

use crate::models::{Bounds, Popup, Window, WindowHandle, WindowInfo};
use crate::platform::Surface;

const MENU: &str = "#32768";
const DROPDOWN: &str = "ComboLBox";
const TOOLTIP: &str = "tooltips_class32";

/// A top-level window that is not hidden.
#[derive(Debug, Clone, Default)]
pub struct Pane {
    pub id: u64,
    pub pid: u32,
    pub thread: u32,
    pub owner: Option<u64>,
    pub class: String,
    pub title: String,
    pub frame: Bounds,
    /// Neither minimised nor on another virtual desktop.
    pub is_on_screen: bool,
    pub is_foreground: bool,
    pub is_enabled: bool,
    pub is_topmost: bool,
    pub has_caption: bool,
    /// It stays off the taskbar, or never takes the focus.
    pub is_tool: bool,
    /// A shadow or an overlay, which clicks pass through.
    pub is_transparent: bool,
}

impl Pane {
    fn is_popup(&self) -> bool {
        let is_bare = self.owner.is_some() && self.title.is_empty();
        [MENU, DROPDOWN, TOOLTIP].contains(&&*self.class)
            || (!self.has_caption && (self.is_tool || is_bare) && !self.is_in_use())
    }

    /// A borderless dialog looks like a pop-up, but takes the focus. So do the taskbar and desktop.
    fn is_in_use(&self) -> bool {
        self.is_foreground && self.owner.is_some()
    }

    fn is_listed(&self) -> bool {
        let is_there = self.is_on_screen || !self.title.is_empty();
        is_there && !self.is_popup() && !self.is_transparent && self.frame.area() > 0.0
    }

    fn belongs_to(&self, host: &Self, panes: &[Self]) -> bool {
        let owner = |pane: &Self| panes.iter().find(|it| Some(it.id) == pane.owner);
        let mut owners = std::iter::successors(owner(self), |it| owner(it)).take(panes.len());
        match owners.find(|it| it.is_listed()) {
            Some(owner) => owner.id == host.id,
            None => host.is_foreground && self.thread == host.thread,
        }
    }
}

/// `panes` and the result are topmost first. `program` names the executable of a process.
pub fn windows(panes: &[Pane], mut program: impl FnMut(u32) -> Option<String>) -> Vec<Window> {
    let listed = panes.iter().enumerate().filter(|(_, it)| it.is_listed());
    let window = |(place, pane): (usize, &Pane)| {
        let popups = panes[..place].iter().rev().filter(|it| {
            let is_solid = it.is_on_screen && !it.is_transparent && it.frame.area() > 0.0;
            is_solid && it.is_popup() && it.class != TOOLTIP && it.belongs_to(pane, panes)
        });
        let program = program(pane.pid);
        let stem = program
            .as_deref()
            .map(|it| it.rsplit_once('.').map_or(it, |it| it.0));
        Window {
            info: WindowInfo {
                handle: WindowHandle::new(pane.pid, pane.id),
                title: pane.title.clone(),
                owner_name: stem.unwrap_or(&pane.class).to_owned(),
                bundle_id: program.map(|it| it.to_lowercase()),
                frame: pane.frame,
                layer: pane.is_topmost.into(),
                on_screen: pane.is_on_screen,
            },
            focused: pane.is_foreground,
            parent: pane.owner,
            is_modal: pane.is_enabled
                && panes
                    .iter()
                    .any(|it| Some(it.id) == pane.owner && !it.is_enabled),
            popups: Vec::from_iter(popups.map(|it| Popup {
                id: it.id,
                frame: it.frame,
            })),
        }
    };
    listed.map(window).collect()
}

/// What the pane that a click would hit is to `window`.
pub fn surface(hit: &Pane, window: &Window) -> Surface {
    let own = window.info.handle;
    if is_part_of(hit, window) {
        Surface::Own
    } else if hit.class == TOOLTIP && hit.pid == own.pid {
        Surface::Tooltip
    } else if hit.owner == Some(own.window_id) || (hit.is_topmost && window.info.layer == 0) {
        Surface::Obstacle
    } else {
        Surface::Ordinary
    }
}

/// Whether the screen shows anything else where the window is.
pub fn is_covered(window: &Window, panes: &[Pane]) -> bool {
    let own = &window.info;
    let mut above = panes.iter().take_while(|it| it.id != own.handle.window_id);
    above.any(|it| {
        it.is_on_screen && !is_part_of(it, window) && it.frame.intersection(&own.frame).is_some()
    })
}

fn is_part_of(pane: &Pane, window: &Window) -> bool {
    pane.id == window.info.handle.window_id || window.popups.iter().any(|it| it.id == pane.id)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pane(id: u64, change: impl FnOnce(&mut Pane)) -> Pane {
        let mut pane = Pane {
            id,
            pid: 7,
            thread: 70,
            title: "Notes".to_owned(),
            frame: Bounds::new(0.0, 0.0, 100.0, 100.0),
            is_on_screen: true,
            is_enabled: true,
            has_caption: true,
            ..Pane::default()
        };
        change(&mut pane);
        pane
    }

    fn list(panes: &[Pane]) -> Vec<Window> {
        windows(panes, |_| Some("Notepad.EXE".to_owned()))
    }

    #[test]
    fn a_menu_is_its_windows_and_the_taskbar_is_nobodys() {
        let panes = [
            pane(1, |it| it.class = MENU.to_owned()),
            pane(2, |it| it.class = TOOLTIP.to_owned()),
            pane(3, |it| {
                (it.thread, it.has_caption, it.is_tool, it.is_topmost) = (71, false, true, true);
            }),
            pane(4, |it| it.is_foreground = true),
            pane(5, |_| {}),
        ];
        let [front, back] = &list(&panes)[..] else {
            panic!("there are two windows");
        };
        assert_eq!(front.info.owner_name, "Notepad");
        assert_eq!(front.info.bundle_id.as_deref(), Some("notepad.exe"));
        assert_eq!((front.popups.len(), back.popups.len()), (1, 0));
        use Surface::*;
        assert_eq!(
            panes.each_ref().map(|it| surface(it, front)),
            [Own, Tooltip, Obstacle, Own, Ordinary]
        );
        assert!(is_covered(back, &panes[3..]));
        assert!(!is_covered(front, &[panes[0].clone(), panes[3].clone()]));
    }

    #[test]
    fn a_dialog_is_modal_while_its_owner_is_disabled() {
        for is_enabled in [false, true] {
            let dialog = pane(1, |it| {
                (it.owner, it.has_caption, it.is_foreground) = (Some(2), false, true);
                it.title.clear();
            });
            let panes = [dialog, pane(2, |it| it.is_enabled = is_enabled)];
            let windows = list(&panes);
            assert_eq!(
                (windows[0].parent, windows[0].is_modal),
                (Some(2), !is_enabled)
            );
            assert_eq!(surface(&panes[0], &windows[1]), Surface::Obstacle);
        }
    }
}
