//! Which of the window server's windows a person would call windows, and whose the others are.

use crate::models::{Bounds, Point, Popup, Window, WindowHandle, WindowInfo};
use crate::platform::Surface;

const MODAL: i32 = 8;
/// From here up the layers are the system's, and those of menus.
const DOCK: i32 = 20;
const MENU: i32 = 101;
const TOOLTIPS: [i32; 2] = [103, 200];
/// What is being dragged, and the pointer.
const CARRIED: [i32; 2] = [500, 2_147_483_630];

/// A window, as the window server lists it.
#[derive(Debug, Clone, Default)]
pub struct Pane {
    pub id: u64,
    pub pid: u32,
    pub app: String,
    /// Empty without the Screen Recording permission.
    pub title: String,
    pub frame: Bounds,
    pub layer: i32,
    pub is_on_screen: bool,
}

impl Pane {
    pub fn handle(&self) -> WindowHandle {
        WindowHandle::new(self.pid, self.id)
    }

    pub fn could_be_listed(&self) -> bool {
        // Apps keep many nameless windows that are never shown.
        let is_there = self.is_on_screen || (self.layer == 0 && !self.title.is_empty());
        is_there
            && (0..DOCK).contains(&self.layer)
            && self.frame.width > 1.0
            && self.frame.height > 1.0
    }

    fn lies_on(&self, other: &Self) -> bool {
        self.pid == other.pid
            && self.is_on_screen
            && other.is_on_screen
            && other.could_be_listed()
            && self.frame.intersection(&other.frame).is_some()
    }
}

/// `panes` and the result are topmost first.
///
/// A sheet or popover is a pane, but its controls are its window's. Only the app can tell, so
/// `is_attached` is asked about those that might be one.
pub fn windows(
    panes: &[Pane],
    focus: Option<WindowHandle>,
    mut is_attached: impl FnMut(&Pane) -> bool,
) -> Vec<Window> {
    let mut windows = Vec::<Window>::new();
    let mut menus = Vec::new();
    for (place, pane) in panes.iter().enumerate().rev() {
        let popup = Popup {
            id: pane.id,
            frame: pane.frame,
        };
        if pane.layer == MENU && pane.is_on_screen {
            menus.push((pane.pid, popup));
        }
        if !pane.could_be_listed() {
            continue;
        }
        let under = panes[place + 1..]
            .iter()
            .find(|it| pane.lies_on(it))
            .map(|it| it.id);
        let holds = |it: &Window| {
            Some(it.info.handle.window_id) == under
                || it.popups.iter().any(|it| Some(it.id) == under)
        };
        let host = windows.iter().position(holds);
        let is_doubtful = pane.title.is_empty() || focus.is_some_and(|it| it.pid == pane.pid);
        match host {
            Some(host) if is_doubtful && is_attached(pane) => windows[host].popups.push(popup),
            _ => windows.push(Window {
                info: WindowInfo {
                    handle: pane.handle(),
                    title: pane.title.clone(),
                    bundle_id: None,
                    owner_name: pane.app.clone(),
                    frame: pane.frame,
                    layer: pane.layer,
                    on_screen: pane.is_on_screen,
                },
                focused: pane.is_on_screen && focus == Some(pane.handle()),
                parent: host
                    .filter(|_| pane.layer == MODAL)
                    .map(|at| windows[at].info.handle.window_id),
                is_modal: pane.layer == MODAL,
                popups: Vec::new(),
            }),
        }
    }
    if let Some(window) = windows.iter_mut().find(|it| it.focused) {
        let own = menus.iter().filter(|it| it.0 == window.info.handle.pid);
        window.popups.extend(own.map(|it| it.1));
    }
    windows.reverse();
    windows
}

/// What a click at `point` would land on.
///
/// The Dock and others lay clear panes over a whole display. One is looked through only if
/// `owner_at`, which is the system's own hit test, names another process.
pub fn surface(
    panes: &[Pane],
    displays: &[Bounds],
    window: &Window,
    (x, y): Point,
    owner_at: impl FnOnce() -> Option<u32>,
) -> Surface {
    if !displays.iter().any(|it| it.contains_point(x, y)) {
        return Surface::Obstacle;
    }
    let (own, owner) = (window.info.handle, std::cell::LazyCell::new(owner_at));
    let is_clear = |pane: &Pane| {
        let is_veil =
            pane.layer >= DOCK && displays.iter().any(|it| it.share_in(&pane.frame) > 0.99);
        CARRIED.contains(&pane.layer) || (is_veil && owner.is_some_and(|it| it != pane.pid))
    };
    let mut over = panes
        .iter()
        .filter(|it| it.is_on_screen && it.frame.contains_point(x, y));
    match over.find(|it| !is_clear(it)) {
        Some(hit) if hit.id == own.window_id || window.popups.iter().any(|it| it.id == hit.id) => {
            Surface::Own
        }
        Some(hit) if hit.pid == own.pid && TOOLTIPS.contains(&hit.layer) => Surface::Tooltip,
        Some(hit) if hit.layer > window.info.layer => Surface::Obstacle,
        _ => Surface::Ordinary,
    }
}

/// The part of `area` that a display shows: in the display's own coordinates, and its corner in
/// the picture of `area`.
pub fn part_on(display: Bounds, area: Bounds) -> Option<(Bounds, Point)> {
    let part = display.intersection(&area)?;
    let (x, y) = (part.x - display.x, part.y - display.y);
    Some((Bounds { x, y, ..part }, (part.x - area.x, part.y - area.y)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCREEN: Bounds = Bounds {
        x: 0.0,
        y: 0.0,
        width: 1440.0,
        height: 900.0,
    };

    fn pane(id: u64, pid: u32, layer: i32) -> Pane {
        Pane {
            id,
            pid,
            layer,
            frame: Bounds::new(0.0, 0.0, 100.0, 100.0),
            is_on_screen: true,
            ..Pane::default()
        }
    }

    #[test]
    fn sheets_and_menus_are_parts_of_their_window() {
        let panes = [
            pane(1, 7, MENU),
            pane(2, 9, 25),
            pane(3, 7, 0),
            pane(4, 7, 0),
            pane(5, 7, 0),
            pane(6, 8, 0),
        ];
        let mut asked = Vec::new();
        let listed = windows(&panes, Some(panes[3].handle()), |it| {
            asked.push(it.id);
            it.id == 3
        });
        let summary = |it: &Window| {
            let popups = Vec::from_iter(it.popups.iter().map(|it| it.id));
            (it.info.handle.window_id, it.focused, popups)
        };
        assert_eq!(
            Vec::from_iter(listed.iter().map(summary)),
            [
                (4, true, vec![3, 1]),
                (5, false, vec![]),
                (6, false, vec![])
            ]
        );
        assert_eq!(asked, [4, 3]);
    }

    #[test]
    fn an_alert_blocks_the_window_under_it() {
        let listed = windows(&[pane(1, 7, MODAL), pane(2, 7, 0)], None, |_| false);
        assert_eq!((listed[0].is_modal, listed[0].parent), (true, Some(2)));
    }

    #[test]
    fn a_veil_is_looked_through_only_on_the_systems_word() {
        let dock = Pane {
            frame: SCREEN,
            ..pane(1, 9, DOCK)
        };
        let window = windows(&[pane(2, 7, 0)], None, |_| false).remove(0);
        let under = |top: &Pane, point, owner| {
            surface(
                &[top.clone(), pane(2, 7, 0)],
                &[SCREEN],
                &window,
                point,
                || owner,
            )
        };
        let inside = (50.0, 50.0);
        assert_eq!(under(&dock, inside, Some(7)), Surface::Own);
        assert_eq!(under(&dock, inside, Some(9)), Surface::Obstacle);
        assert_eq!(under(&dock, inside, None), Surface::Obstacle);
        assert_eq!(under(&dock, (-1.0, 50.0), Some(7)), Surface::Obstacle);
        assert_eq!(under(&pane(1, 9, 23), inside, Some(7)), Surface::Obstacle);
        assert_eq!(under(&pane(1, 9, 0), inside, Some(7)), Surface::Ordinary);
        assert_eq!(under(&pane(1, 7, 103), inside, Some(7)), Surface::Tooltip);
    }

    #[test]
    fn an_area_across_two_displays_is_taken_from_both() {
        let (left, area) = (
            Bounds::new(-1920.0, -180.0, 1920.0, 1080.0),
            Bounds::new(-30.0, 10.0, 100.0, 50.0),
        );
        assert_eq!(
            part_on(left, area),
            Some((Bounds::new(1890.0, 190.0, 30.0, 50.0), (0.0, 0.0)))
        );
        assert_eq!(
            part_on(SCREEN, area),
            Some((Bounds::new(0.0, 10.0, 70.0, 50.0), (30.0, 0.0)))
        );
        assert_eq!(part_on(left, SCREEN), None);
    }
}
