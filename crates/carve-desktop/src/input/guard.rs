//! Rule 3 as a request meets it: what is refused, and what could not be checked.

use super::operation::Operation;
use crate::errors::{Error, Result};
use crate::perception::Tree;
use crate::platform::Scope;
use crate::safety::gate;

impl Operation<'_> {
    /// Rule 3, for nodes that are about to be activated.
    pub fn guard(&mut self, tree: &Tree, nodes: &[usize]) -> Result<()> {
        self.note_blind_spots(tree);
        self.refuse(nodes.iter().rev().find_map(|&at| gate::danger(tree, at)))
    }

    pub fn refuse(&self, danger: Option<String>) -> Result<()> {
        match danger.filter(|_| !self.input.unsafe_ok) {
            Some(label) => Err(Error::DestructiveActionGated {
                label: label.chars().take(200).collect(),
            }),
            None => Ok(()),
        }
    }

    /// Rule 3 could not guard the entries of a menu that nothing tells of.
    pub fn check_context_menu_would_show(&mut self) -> Result<()> {
        let quirks = self.tree(Scope::OnScreen)?.quirks;
        match quirks.hides_context_menus && quirks.has_unplaced_popups {
            true => Err(Error::not_actionable(
                "On Wayland this app's context menus cannot be read, so none is opened. \
                 Use its menu bar, or `--desktop private`.",
            )),
            false => Ok(()),
        }
    }

    pub fn note_blind_spots(&mut self, tree: &Tree) {
        if tree.nodes.len() <= 1 {
            self.unchecked = Some("the window has no accessibility tree");
        } else if tree.is_truncated {
            self.unchecked = Some("the window holds more than can be read");
        }
    }

    /// For input to a pop-up that the tree lacks. Where that is how menus come, it may be "Delete".
    pub fn guard_unread_popup(&mut self, tree: &Tree) -> Result<()> {
        self.unchecked = Some("a pop-up is open that cannot be read");
        let is_menu = tree.quirks.hides_context_menus;
        self.refuse(is_menu.then(|| "an entry of a menu that cannot be read".to_owned()))
    }
}
