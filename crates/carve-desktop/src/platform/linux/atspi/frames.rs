//! Which of an app's accessible frames a window is, and how its coordinates reach the screen.

use futures_util::future::join_all;
use futures_util::join;

use super::apps::Toolkit;
use super::bus::{ACCESSIBLE, COMPONENT, Caller, Object};
use super::{States, Subject};
use crate::models::{Bounds, Window};

/// A window's other outlines, which toolkits report in place of its own.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::platform::linux) enum Edges {
    Known {
        /// With the window manager's decorations.
        decorated: Option<Bounds>,
        /// Without the shadow that the app draws itself.
        unshadowed: Option<Bounds>,
    },
    /// On Wayland an app does not know where its window is, nor its pop-ups.
    Hidden {
        /// With the shadow that the app draws itself, if the compositor tells.
        surface: Option<Bounds>,
        /// Screen pixels for each of the app's.
        scale: f64,
    },
}

/// From a toolkit's coordinates to screen pixels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Mapping {
    pub scale: f64,
    offset: (f64, f64),
}

impl Mapping {
    pub fn to_screen(self, bounds: Bounds) -> Bounds {
        let scaled = |length: f64| (length * self.scale).round();
        let (x, y) = (
            scaled(bounds.x) + self.offset.0,
            scaled(bounds.y) + self.offset.1,
        );
        Bounds::new(x, y, scaled(bounds.width), scaled(bounds.height))
    }

    /// GTK 4 places a popover's surface at its `parent`'s corner, wherever it really is. Its size,
    /// less a margin, gives it away.
    pub fn for_popover(self, extents: Bounds, parent: Bounds, window: &Window) -> Option<Self> {
        let (own, widest_margin) = (self.to_screen(extents), 24.0 * self.scale);
        let fills =
            |inset: f64, spare: f64| (0.0..=spare).contains(&inset) && spare <= widest_margin;
        let popup = window.popups.iter().map(|it| it.frame).rfind(|popup| {
            fills(own.x - parent.x, popup.width - own.width)
                && fills(own.y - parent.y, popup.height - own.height)
        })?;
        let offset = (
            self.offset.0 + popup.x - parent.x,
            self.offset.1 + popup.y - parent.y,
        );
        Some(Self { offset, ..self })
    }

    /// Chromium gives a page in screen pixels, and the `view` around it in logical ones.
    pub fn for_page(self, extents: Bounds, view: Bounds) -> Self {
        let view = self.to_screen(view);
        let is_in_pixels =
            (extents.width - view.width).abs() < (self.to_screen(extents).width - view.width).abs();
        if is_in_pixels {
            Self {
                scale: 1.0,
                offset: (0.0, 0.0),
            }
        } else {
            self
        }
    }

    /// The mapping that lays `extents` over the window, and by how many pixels the sizes disagree.
    fn fit(toolkit: Toolkit, extents: Bounds, frame: Bounds, edges: Edges) -> (Self, f64) {
        let (decorated, unshadowed) = match edges {
            Edges::Known {
                decorated,
                unshadowed,
            } => (decorated, unshadowed),
            Edges::Hidden { .. } => (None, None),
        };
        if toolkit == Toolkit::Gtk4 {
            // Its frame is the content alone, inside a border that is the same all round.
            let outline = unshadowed.unwrap_or(frame);
            let scale = (outline.width / extents.width)
                .min(outline.height / extents.height)
                .floor()
                .max(1.0);
            let border = (
                (outline.width - extents.width * scale) / 2.0,
                (outline.height - extents.height * scale) / 2.0,
            );
            let offset = (outline.x + border.0.floor(), outline.y + border.1.floor());
            return (
                Self { scale, offset },
                (border.0 - border.1).abs() + (border.0.abs() - 16.0 * scale).max(0.0),
            );
        }
        let fit = |outline: Bounds| {
            let ratio = outline.width / extents.width;
            let scale = if (ratio - ratio.round()).abs() < 0.01 {
                ratio.round()
            } else {
                ratio
            };
            let offset = (
                outline.x - (extents.x * scale).round(),
                outline.y - (extents.y * scale).round(),
            );
            (
                Self { scale, offset },
                (outline.height - extents.height * scale).abs(),
            )
        };
        let (own, decorated) = (fit(frame), fit(decorated.unwrap_or(frame)));
        match if decorated.1 < own.1 { decorated } else { own } {
            (mapping, misfit) if misfit <= 2.0 * mapping.scale => (mapping, misfit),
            // With an outline that we cannot see, its own word on where things are is the best.
            (mapping, misfit) => (
                Self {
                    scale: mapping.scale.round().max(1.0),
                    offset: (0.0, 0.0),
                },
                misfit + 1.0,
            ),
        }
    }
}

/// A window on the bus.
pub(super) struct Match {
    pub frame: Object,
    pub mapping: Mapping,
    /// The app's other frames that are this window's pop-ups.
    pub popups: Vec<Object>,
    /// Whether both its title and its size agree.
    pub is_certain: bool,
}

impl Toolkit {
    /// The `AtspiCoordType` in which its answers are right.
    pub(super) fn coordinates(self) -> u32 {
        u32::from(self == Self::Gtk4)
    }
}

/// In the toolkit's own coordinates.
pub(super) async fn extents(caller: &Caller, toolkit: Toolkit, object: &Object) -> Option<Bounds> {
    let (x, y, width, height): (i32, i32, i32, i32) = caller
        .call(object, COMPONENT, "GetExtents", &toolkit.coordinates())
        .await?;
    // GTK 3 puts what is hidden at the least integer.
    let is_real = x > i32::MIN / 2 && width > 0 && height > 0;
    Some(if is_real {
        Bounds::new(x.into(), y.into(), width.into(), height.into())
    } else {
        Bounds::default()
    })
}

/// A frame's `extents` take in any shadow that it draws, and its children do not.
async fn without_shadow(
    caller: &Caller,
    toolkit: Toolkit,
    frame: &Object,
    whole: Bounds,
    window: Bounds,
) -> Bounds {
    if whole.width <= window.width && whole.height <= window.height {
        return whole;
    }
    let children = caller.children(frame).await.unwrap_or_default();
    let parts = join_all(children.iter().map(|it| extents(caller, toolkit, it))).await;
    let across = parts
        .into_iter()
        .flatten()
        .filter(|it| it.width == window.width);
    let top = across.min_by(|one, other| one.y.total_cmp(&other.y));
    top.map_or(whole, |it| Bounds {
        height: window.height,
        ..it
    })
}

/// Where the `window` is in the toolkit's coordinates, given the `surface` that it is drawn on.
/// Unchanged if `whole` is of some other window.
fn within_surface(
    toolkit: Toolkit,
    whole: Bounds,
    surface: Bounds,
    window: Bounds,
    scale: f64,
) -> Bounds {
    let (across, down) = (
        surface.width / scale - whole.width,
        surface.height / scale - whole.height,
    );
    // Qt leaves out its title bar, and a border that is the same on the other three sides.
    let is_bordered =
        toolkit == Toolkit::Qt && (0.0..=32.0).contains(&across) && (across..=80.0).contains(&down);
    if !is_bordered && (across, down) != (0.0, 0.0) {
        return whole;
    }
    Bounds::new(
        whole.x + (window.x - surface.x) / scale - across / 2.0,
        whole.y + (window.y - surface.y) / scale - (down - across / 2.0),
        window.width / scale,
        window.height / scale,
    )
}

/// The `AtspiRole` of a menu, a pop-up menu or a window with no frame.
fn is_popup_role(role: u32) -> bool {
    [33, 41, 69].contains(&role)
}

pub(super) async fn find(
    caller: &Caller,
    toolkit: Toolkit,
    root: &Object,
    subject: &Subject<'_>,
) -> Option<Match> {
    let (window, is_hidden) = (
        subject.window,
        matches!(subject.edges, Edges::Hidden { .. }),
    );
    let (surface, scale) = match subject.edges {
        Edges::Hidden { surface, scale } => (surface, scale),
        Edges::Known { .. } => (None, 1.0),
    };
    let describe = async |frame: Object| {
        let (name, states, extents) = join!(
            caller.name(&frame),
            caller.states(&frame),
            extents(caller, toolkit, &frame)
        );
        let mut extents = extents.filter(|it| it.area() > 0.0)?;
        if is_hidden && toolkit != Toolkit::Gtk4 {
            let own = window.info.frame;
            extents = match surface {
                Some(surface) => within_surface(toolkit, extents, surface, own, scale),
                None => without_shadow(caller, toolkit, &frame, extents, own).await,
            };
        }
        Some((frame, name, states?, extents))
    };
    let frames = join_all(caller.children(root).await?.into_iter().map(describe)).await;
    let frames = Vec::from_iter(frames.into_iter().flatten());
    let mut ranked = Vec::new();
    for (frame, name, states, extents) in &frames {
        let (mapping, misfit) = Mapping::fit(toolkit, *extents, window.info.frame, subject.edges);
        let fits = misfit <= 2.0 * mapping.scale
            && mapping.scale >= 1.0
            && (!is_hidden || mapping.scale == scale);
        let is_named = !name.is_empty() && window.info.title.starts_with(name.as_str());
        let is_in_place = fits && mapping.offset.0.hypot(mapping.offset.1) <= 2.0 * mapping.scale;
        let is_shown = states.contains(States::SHOWING) || !window.info.on_screen;
        let is_as_active = states.contains(States::ACTIVE) == window.focused;
        // On Wayland only the size says where the controls are, and no tree is better than a wrong one.
        if fits || is_named && !is_hidden {
            let rank = (
                is_shown,
                is_named && fits,
                is_in_place,
                *name == window.info.title,
                is_named,
                is_as_active,
            );
            ranked.push((rank, frame, mapping));
        }
    }
    let best = ranked.iter().map(|it| it.0).max()?;
    ranked.retain(|it| it.0 == best);
    let twin = if ranked.len() > 1 {
        subject.rank_among_twins()
    } else {
        0
    };
    let (_, frame, mapping) = *ranked.get(twin).or(ranked.last())?;
    let is_popup = |bounds: Bounds| {
        window
            .popups
            .iter()
            .any(|it| bounds.share_in(&it.frame) > 0.9 && it.frame.share_in(&bounds) > 0.5)
    };
    let others = frames
        .iter()
        .filter(|it| it.0 != *frame && it.2.contains(States::SHOWING));
    let mut popups = Vec::new();
    for (other, _, _, extents) in others {
        let is_own = match is_hidden {
            true => {
                window.focused
                    && caller
                        .call(other, ACCESSIBLE, "GetRole", &())
                        .await
                        .is_some_and(is_popup_role)
            }
            false => is_popup(mapping.to_screen(*extents)),
        };
        popups.extend(is_own.then(|| other.clone()));
    }
    Some(Match {
        frame: frame.clone(),
        mapping,
        popups,
        is_certain: best.1,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_toolkits_frame_is_laid_over_the_window() {
        let frame = Bounds::new(101.0, 220.0, 800.0, 600.0);
        let edges = Edges::Known {
            decorated: Some(Bounds::new(100.0, 200.0, 802.0, 626.0)),
            unshadowed: None,
        };
        let corner = |toolkit, extents, (x, y)| {
            let (mapping, misfit) = Mapping::fit(toolkit, extents, frame, edges);
            (mapping.to_screen(Bounds::new(x, y, 10.0, 10.0)), misfit)
        };
        let at = |x, y, side| (Bounds::new(x, y, side, side), 0.0);
        assert_eq!(
            corner(
                Toolkit::Atk,
                Bounds::new(50.0, 100.0, 401.0, 313.0),
                (60.0, 120.0)
            ),
            at(120.0, 240.0, 20.0)
        );
        assert_eq!(
            corner(Toolkit::Qt, frame, (111.0, 230.0)),
            at(111.0, 230.0, 10.0)
        );
        assert_eq!(
            corner(
                Toolkit::Gtk4,
                Bounds::new(0.0, 0.0, 390.0, 290.0),
                (0.0, 0.0)
            ),
            at(111.0, 230.0, 20.0)
        );
    }
}
