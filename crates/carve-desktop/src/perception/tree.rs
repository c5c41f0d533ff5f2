//! A window's accessibility tree, whole, as a platform read it.
//!
//! The rules judge this. A [`UiMap`](super::UiMap) is the short account of it.

use std::sync::Arc;
use std::time::Duration;

use super::{Flags, Role};
use crate::models::{Bounds, Point, Popup, Window};

/// A platform's name for a node, which it never gives to another.
pub(crate) type Handle = Arc<str>;

#[derive(Debug, Clone)]
pub(crate) struct Node {
    pub handle: Handle,
    pub parent: Option<usize>,
    pub role: Role,
    pub name: String,
    pub description: String,
    pub value: Option<String>,
    pub flags: Flags,
    /// Empty where it is not known.
    pub bounds: Bounds,
}

impl Node {
    pub fn has(&self, flags: Flags) -> bool {
        self.flags.contains(flags)
    }
}

/// What a toolkit's tree leaves unsaid.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Quirks {
    /// How far beyond its bounds a control may take clicks, in pixels.
    pub padding: f64,
    /// How long the tree may lag behind the picture.
    pub lag: Duration,
    /// It does not mark the button that Return presses.
    pub hides_default: bool,
    /// Such a button is as usual in a plain window as in a dialog.
    pub has_defaults_anywhere: bool,
    /// A list's rows are reused for other items as it scrolls.
    pub recycles_rows: bool,
    /// It does not mark every field that hides its text.
    pub hides_passwords: bool,
    /// A menu's shortcut takes a key before the focused field sees it.
    pub has_eager_shortcuts: bool,
    /// Its menus may be anywhere on the screen, whatever it says.
    pub has_unplaced_popups: bool,
    /// The Return or Escape that closes a dropdown goes on to its dialog.
    pub leaks_dropdown_keys: bool,
    /// A context menu is not in the tree.
    pub hides_context_menus: bool,
}

#[derive(Debug, Clone, Copy)]
struct Place {
    /// The part that is in view.
    visible: Option<Bounds>,
    /// What its children are cut to.
    clip: Option<Bounds>,
    /// The pop-up that it is drawn in, as an index into the window's.
    popup: Option<usize>,
    /// One past its last descendant.
    end: usize,
}

/// Empty for a window that has no accessibility.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tree {
    /// In reading order, each before its descendants. The first is the window.
    pub nodes: Vec<Node>,
    pub is_truncated: bool,
    pub quirks: Quirks,
    /// The window's, as they were when it was read.
    pub popups: Vec<Popup>,
    /// The display shows a menu that is not among those.
    pub has_stray_menu: bool,
    places: Vec<Place>,
}

impl Tree {
    pub fn new(nodes: Vec<Node>, window: &Window, quirks: Quirks, is_truncated: bool) -> Self {
        let mut tree = Self {
            nodes,
            is_truncated,
            quirks,
            popups: window.popups.clone(),
            has_stray_menu: false,
            places: Vec::new(),
        };
        for index in 0..tree.nodes.len() {
            let place = tree.place(index, window);
            tree.places.push(place);
        }
        for index in tree.indices().rev() {
            if let Some(parent) = tree.nodes[index].parent {
                tree.places[parent].end = tree.places[parent].end.max(tree.places[index].end);
            }
        }
        tree
    }

    fn place(&self, index: usize, window: &Window) -> Place {
        let node = &self.nodes[index];
        let (popup, clip) = match (self.opens_in(index, window), node.parent) {
            (Some(popup), _) => (Some(popup), Some(window.popups[popup].frame)),
            (None, Some(parent)) => (self.places[parent].popup, self.places[parent].clip),
            (None, None) => (None, Some(window.info.frame)),
        };
        let visible = clip
            .and_then(|clip| clip.intersection(&node.bounds))
            .filter(|_| node.has(Flags::SHOWING));
        let clip = if node.role.clips() { visible } else { clip };
        Place {
            visible,
            clip,
            popup,
            end: index + 1,
        }
    }

    /// No toolkit says which nodes a pop-up draws, so go by where they are and what they are.
    fn opens_in(&self, index: usize, window: &Window) -> Option<usize> {
        let node = &self.nodes[index];
        let parent = node.parent.filter(|_| node.has(Flags::SHOWING))?;
        let is_entry = match node.role {
            Role::MenuItem => self.nodes[parent].role != Role::MenuBar,
            Role::Menu | Role::Window => true,
            Role::List | Role::ListItem => self.within(parent, Role::Dropdown).is_some(),
            _ => false,
        };
        window.popups.iter().rposition(|popup| {
            let fills = node.role == Role::Container && popup.frame.share_in(&node.bounds) > 0.5;
            (is_entry || fills) && node.bounds.share_in(&popup.frame) > 0.9
        })
    }

    pub fn indices(&self) -> std::ops::Range<usize> {
        0..self.nodes.len()
    }

    /// The node itself, then upwards.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&at| self.nodes[at].parent)
    }

    /// The nearest node with this role, of the node itself and those above it.
    pub fn within(&self, index: usize, role: Role) -> Option<usize> {
        self.lineage(index).find(|&at| self.nodes[at].role == role)
    }

    pub fn descendants(&self, index: usize) -> std::ops::Range<usize> {
        index + 1..self.places[index].end
    }

    pub fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        let end = self.places[index].end;
        let before_end = move |at: usize| (at < end).then_some(at);
        std::iter::successors(before_end(index + 1), move |&at| {
            before_end(self.places[at].end)
        })
    }

    pub fn visible(&self, index: usize) -> Option<Bounds> {
        self.places[index].visible
    }

    pub fn is_in_popup(&self, index: usize) -> bool {
        self.places[index].popup.is_some()
    }

    /// Whether a pop-up is open that holds no node.
    pub fn has_unread_popup(&self) -> bool {
        self.has_stray_menu || (0..self.popups.len()).any(|it| self.is_unread(it))
    }

    pub fn has_unread_popup_at(&self, (x, y): Point) -> bool {
        let popup = self
            .popups
            .iter()
            .rposition(|it| it.frame.contains_point(x, y));
        popup.is_some_and(|it| self.is_unread(it))
    }

    fn is_unread(&self, popup: usize) -> bool {
        // An option of a closed list may claim to show, just where the pop-up is.
        let is_drawn = |node: &Node| {
            node.parent
                .is_some_and(|at| self.nodes[at].has(Flags::SHOWING))
        };
        let mut held = self
            .indices()
            .filter(|&at| self.places[at].popup == Some(popup));
        !self.nodes.is_empty() && !held.any(|at| is_drawn(&self.nodes[at]))
    }

    /// The text and pictures inside a node, short of any control or pop-up that it holds.
    pub fn inner_labels(&self, index: usize) -> Vec<usize> {
        let (mut labels, mut at) = (Vec::new(), index + 1);
        while at < self.places[index].end {
            let role = self.nodes[at].role;
            let is_apart = self.places[at].popup != self.places[index].popup;
            if is_apart || role.is_interactive() || role == Role::Menu {
                at = self.places[at].end;
                continue;
            }
            if matches!(role, Role::Text | Role::Image | Role::Heading) {
                labels.push(at);
            }
            at += 1;
        }
        labels
    }

    /// The nodes that a click at `point` may reach, outermost first. It errs towards too many.
    pub fn under(&self, point: Point, window: &Window) -> Vec<usize> {
        if self.quirks.hides_context_menus && self.has_unread_popup_at(point) {
            return Vec::new();
        }
        let is_over = |bounds: Bounds| bounds.contains_point(point.0, point.1);
        let mut hits = Vec::from_iter(
            self.indices()
                .filter(|&at| self.visible(at).is_some_and(is_over)),
        );
        let popup = window.popups.iter().rposition(|popup| is_over(popup.frame));
        let in_same_layer = |at: &usize| popup.is_none() || self.places[*at].popup == popup;
        let is_layer_known = self.indices().any(|at| in_same_layer(&at));
        if is_layer_known {
            hits.retain(in_same_layer);
        }
        // A dialog drawn inside the window, as on a web page, lies over the rest.
        if let Some(&dialog) = hits
            .iter()
            .rfind(|&&at| self.nodes[at].role == Role::Dialog)
        {
            hits.retain(|&at| at >= dialog);
        }
        if !hits.iter().any(|&at| self.nodes[at].role.is_interactive()) {
            let controls = self
                .indices()
                .filter(|&at| self.nodes[at].role.is_interactive());
            let near = controls
                .filter(|at| !is_layer_known || in_same_layer(at))
                .filter_map(|at| Some((self.visible(at)?.distance_to(point), at)))
                .filter(|&(distance, _)| distance < self.quirks.padding);
            hits.extend(near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at)| at));
        }
        hits
    }

    pub fn has_open_menu(&self) -> bool {
        self.indices()
            .any(|at| self.nodes[at].role == Role::MenuItem && self.is_in_popup(at))
    }

    /// The tree as it would be with the focus moved.
    pub fn with_focus_on(&self, index: usize) -> Self {
        let mut tree = self.clone();
        for (at, node) in tree.nodes.iter_mut().enumerate() {
            node.flags.set(Flags::FOCUSED, at == index);
        }
        tree
    }

    /// Where keys may go, likeliest first. Toolkits leave several nodes marked as focused.
    pub fn focus(&self) -> Vec<usize> {
        let is_lit_entry = |at: usize| {
            let node = &self.nodes[at];
            let is_lit = node.flags.intersects(Flags::SELECTED | Flags::FOCUSED);
            is_lit && node.role == Role::MenuItem && self.is_in_popup(at)
        };
        let mut focus = Vec::from_iter(
            self.indices()
                .filter(|&at| is_lit_entry(at) || self.nodes[at].has(Flags::FOCUSED)),
        );
        focus.sort_by_key(|&at| {
            let node = &self.nodes[at];
            let takes_keys = node.has(Flags::FOCUSABLE);
            std::cmp::Reverse((is_lit_entry(at), takes_keys, node.role.is_interactive(), at))
        });
        focus
    }
}
