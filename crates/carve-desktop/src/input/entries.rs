//! Choosing from an open menu or dropdown by keys, where no one can say where on the screen it is.

use super::operation::Operation;
use crate::errors::{Error, Result};
use crate::models::Key;
use crate::perception::{Flags, Role, Tree};
use crate::platform::{Event, Scope};

impl Operation<'_> {
    /// False, with nothing done, unless the element is an entry of such a pop-up.
    pub fn choose_by_keys(&mut self, id: &str) -> Result<bool> {
        let tree = self.tree(Scope::OnScreen)?;
        if !tree.quirks.has_unplaced_popups || tree.popups.is_empty() {
            return Ok(false);
        }
        let (tree, index) = self.find(id)?;
        let would_leak =
            tree.quirks.leaks_dropdown_keys && tree.within(index, Role::Dropdown).is_some();
        if !is_entry(&tree, index) || would_leak {
            return Ok(false);
        }
        self.target = Some(self.record(&tree, index));
        self.guard(&tree, &[index])?;
        if !self.is_rehearsal {
            self.light(id, tree.nodes.len())?;
            self.before_press = Some(self.tree(Scope::OnScreen)?);
            let target = self.target.take();
            let pressed = self.press(&Key::Return.into());
            self.target = target;
            pressed?;
        }
        Ok(true)
    }

    fn light(&mut self, id: &str, most_steps: usize) -> Result<()> {
        for _ in 0..most_steps {
            let (tree, wanted) = self.find(id)?;
            let key = match lit(&tree) {
                Some(at) if at == wanted => return Ok(()),
                Some(at) if at > wanted => Key::ArrowUp,
                _ => Key::ArrowDown,
            };
            let handle = |tree: &Tree| lit(tree).map(|at| tree.nodes[at].handle.clone());
            let was = handle(&tree);
            self.post(&[Event::Key(key.into())])?;
            if !self.until_tree(Scope::All, |_, tree| handle(tree) != was)? {
                break;
            }
        }
        Err(Error::not_actionable(format!(
            "The arrow keys do not reach element {id}. Close any submenu with Escape."
        )))
    }
}

fn is_entry(tree: &Tree, index: usize) -> bool {
    matches!(tree.nodes[index].role, Role::MenuItem | Role::ListItem)
        && tree.lineage(index).any(|at| tree.is_in_popup(at))
}

/// The entry that Return would take.
fn lit(tree: &Tree) -> Option<usize> {
    let having = |flags| {
        tree.indices()
            .rfind(|&at| tree.nodes[at].has(flags) && is_entry(tree, at))
    };
    having(Flags::FOCUSED).or_else(|| having(Flags::SELECTED))
}
