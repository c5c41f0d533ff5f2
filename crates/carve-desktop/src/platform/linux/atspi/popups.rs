//! A window's pop-ups as its tree shows them, where the display hides them.

use super::apps::Toolkit;
use crate::models::Popup;
use crate::perception::{Flags, Node, Role};

/// Their frames are only where the toolkit believes them to be.
pub(super) fn shown_by(nodes: &[Node], toolkit: Toolkit) -> Vec<Popup> {
    let is_within = |node: &Node, role| {
        std::iter::successors(node.parent, |&at| nodes[at].parent).any(|at| nodes[at].role == role)
    };
    let mut popups = Vec::<Popup>::new();
    for node in nodes
        .iter()
        .filter(|it| it.has(Flags::SHOWING) && it.bounds.area() > 0.0)
    {
        let Some(parent) = node.parent.map(|at| &nodes[at]) else {
            continue;
        };
        let is_own_surface = match node.role {
            Role::Menu => true,
            Role::MenuItem => parent.role != Role::MenuBar,
            Role::List => is_within(node, Role::Dropdown),
            // A popover overflows its button, as an expander's content does not.
            _ => {
                toolkit == Toolkit::Gtk4
                    && parent.has(Flags::EXPANDED)
                    && node.bounds.share_in(&parent.bounds) < 0.9
            }
        };
        let is_new = || {
            popups
                .iter()
                .all(|it| node.bounds.share_in(&it.frame) <= 0.9)
        };
        // A page draws its own menus.
        if is_own_surface && is_new() && !is_within(node, Role::Document) {
            popups.push(Popup {
                id: popups.len() as u64,
                frame: node.bounds,
            });
        }
    }
    popups
}
