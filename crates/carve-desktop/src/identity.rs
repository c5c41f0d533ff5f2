//! What tells one element from all others, for finding the code that makes it.

use crate::desktop::Desktop;
use crate::errors::{Error, Result};
use crate::models::WindowHandle;
use crate::perception::{Role, Tree, filter};
use crate::platform::Scope;

/// How many names are taken on each side of an element, and above it.
const REACH: usize = 3;

/// An element and its surroundings. What it lacks is empty.
#[derive(Debug, Clone)]
pub struct Identity {
    /// What kind of thing it is.
    pub role: Role,
    /// What its programmer called it: an HTML `id`, or Qt's `objectName`.
    pub identifier: String,
    /// Its label.
    pub name: String,
    /// Usually its tooltip.
    pub description: String,
    /// The names before it in reading order, nearest first.
    pub before: Vec<String>,
    /// Those after it.
    pub after: Vec<String>,
    /// The names of what holds it, innermost first.
    pub above: Vec<String>,
}

impl Desktop {
    /// Reads what an element is called, and what stands around it. It need not be on screen.
    pub fn identify(&self, window: WindowHandle, element: &str) -> Result<Identity> {
        let call = self.begin(&|| false)?;
        let known = call.ids().handle(window, element);
        let scope = known.as_ref().map_or(Scope::All, Scope::AllWith);
        let tree = call
            .accessibility()
            .read(&call.screen().window(window)?, scope)?;
        let at = call
            .ids()
            .find(window, &tree, element)
            .ok_or_else(|| Error::unknown_element(element))?;
        let (node, name) = (&tree.nodes[at], filter::name(&tree, at));
        // What lies deeper, such as a submenu's items, is written elsewhere.
        let depth = tree.lineage(at).count();
        let is_beside =
            |&it: &usize| !tree.descendants(it).contains(&at) && !is_folded_away(&tree, it, depth);
        Ok(Identity {
            role: node.role,
            identifier: call.accessibility().identifier(&node.handle)?,
            description: node.description.clone(),
            before: names(&tree, (0..at).rev().filter(is_beside), &name),
            after: names(
                &tree,
                (tree.descendants(at).end..tree.nodes.len()).filter(is_beside),
                &name,
            ),
            above: names(&tree, tree.lineage(at).skip(1), &name),
            name,
        })
    }
}

/// Whether a node is inside a menu, list or tab that is at least `depth` deep.
fn is_folded_away(tree: &Tree, at: usize, depth: usize) -> bool {
    let above = Vec::from_iter(tree.lineage(at).skip(1));
    let deep = &above[..(above.len() + 1).saturating_sub(depth)];
    deep.iter().any(|&it| {
        matches!(
            tree.nodes[it].role,
            Role::Menu | Role::MenuItem | Role::Dropdown | Role::List | Role::Table | Role::Tab
        )
    })
}

/// The first few different names of `nodes`, other than `own`.
fn names(tree: &Tree, nodes: impl Iterator<Item = usize>, own: &str) -> Vec<String> {
    let mut names = Vec::new();
    for name in nodes.map(|it| filter::name(tree, it)) {
        if names.len() == REACH {
            break;
        }
        if !name.trim().is_empty()
            && filter::bare(&name) != filter::bare(own)
            && !names.contains(&name)
        {
            names.push(name);
        }
    }
    names
}
