//! Sway's tree, as windows and monitors.

use swayipc::{Node, NodeType, Rect};

use crate::errors::{Error, Result};
use crate::models::{Bounds, Point, Window, WindowHandle, WindowInfo};
use crate::platform::Surface;

pub(super) struct Scene {
    /// Topmost first.
    views: Vec<View>,
    /// The name and place of each.
    pub outputs: Vec<(String, Bounds)>,
    /// Around all of those.
    pub bounds: Bounds,
}

struct View {
    window: Window,
    /// With its border and title bar.
    outline: Bounds,
    level: Level,
}

/// Nothing can be raised above a higher level.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Tiled,
    Floating,
    Fullscreen,
    /// Sway lets a fullscreen window's dialogs show over it.
    OverFullscreen,
}

impl Scene {
    pub fn of(root: &Node) -> Self {
        let mut views = Vec::new();
        collect(root, Level::Tiled, &mut views);
        views.sort_by_key(|it| (it.window.info.on_screen, it.level));
        views.reverse();
        // The scratchpad poses as an output.
        let outputs = root
            .nodes
            .iter()
            .filter_map(|it| Some((it.name.clone().filter(|it| it != "__i3")?, bounds(it.rect))));
        Self {
            views,
            outputs: outputs.collect(),
            bounds: bounds(root.rect),
        }
    }

    pub fn windows(self) -> impl Iterator<Item = Window> {
        self.views.into_iter().map(|it| it.window)
    }

    /// The outlines of the windows that lie over it, each with whether it stays there if it is raised.
    pub fn covering(&self, handle: WindowHandle) -> Result<Vec<(Bounds, bool)>> {
        let at = self
            .views
            .iter()
            .position(|it| it.window.info.handle == handle)
            .ok_or_else(Error::window_gone)?;
        let (own, above) = (&self.views[at], &self.views[..at]);
        // Showing a hidden window changes what else shows.
        let above = above
            .iter()
            .filter(|it| own.window.info.on_screen && it.level != Level::Tiled);
        Ok(above.map(|it| (it.outline, it.level > own.level)).collect())
    }

    pub fn surface_at(&self, window: &Window, (x, y): Point) -> Result<Surface> {
        let mut covering = self.covering(window.info.handle)?;
        covering.retain(|it| it.0.contains_point(x, y));
        let is_in_popup =
            window.focused && window.popups.iter().any(|it| it.frame.contains_point(x, y));
        Ok(match () {
            () if !window.info.on_screen => Surface::Ordinary,
            () if !self.outputs.iter().any(|it| it.1.contains_point(x, y)) => Surface::Obstacle,
            () if covering.is_empty() || is_in_popup => Surface::Own,
            () if covering.iter().any(|it| it.1) => Surface::Obstacle,
            () => Surface::Ordinary,
        })
    }
}

/// Lowest first within a level.
fn collect(node: &Node, above: Level, views: &mut Vec<View>) {
    let is_fullscreen = |it: &Node| {
        it.node_type != NodeType::Workspace && it.fullscreen_mode.is_some_and(|it| it > 0)
    };
    let level = if is_fullscreen(node) {
        Level::Fullscreen
    } else {
        above
    };
    if let Some(pid) = node.pid {
        views.push(view(node, pid, level));
    }
    node.nodes.iter().for_each(|it| collect(it, level, views));
    let has_fullscreen = !node.floating_nodes.is_empty() && node.iter().any(is_fullscreen);
    let floating = if has_fullscreen {
        Level::OverFullscreen
    } else {
        Level::Floating
    };
    node.floating_nodes
        .iter()
        .for_each(|it| collect(it, floating, views));
}

fn view(node: &Node, pid: i32, level: Level) -> View {
    let (outer, inner, bar) = (
        bounds(node.rect),
        bounds(node.window_rect),
        f64::from(node.deco_rect.height),
    );
    let app = node
        .app_id
        .clone()
        .or_else(|| node.window_properties.as_ref()?.class.clone());
    let info = WindowInfo {
        handle: WindowHandle::new(pid as u32, node.id as u64),
        title: node.name.clone().unwrap_or_default(),
        owner_name: app.clone().unwrap_or_default(),
        bundle_id: app,
        frame: Bounds {
            x: outer.x + inner.x,
            y: outer.y + inner.y,
            ..inner
        },
        layer: 0,
        on_screen: node.visible == Some(true),
    };
    View {
        window: Window {
            info,
            focused: node.focused,
            parent: None,
            is_modal: false,
            popups: Vec::new(),
        },
        outline: Bounds {
            y: outer.y - bar,
            height: outer.height + bar,
            ..outer
        },
        level,
    }
}

pub(super) fn bounds(rect: Rect) -> Bounds {
    Bounds::new(
        rect.x.into(),
        rect.y.into(),
        rect.width.into(),
        rect.height.into(),
    )
}
