//! Which nodes are worth a line, and under what name.

use std::collections::HashSet;

use super::{Flags, Role, Tree};

/// The node's own name, or failing that the text inside it, or its description.
pub(crate) fn name(tree: &Tree, index: usize) -> String {
    let node = &tree.nodes[index];
    if !node.name.is_empty() {
        return node.name.clone();
    }
    let mut words = Vec::new();
    if node.role.wraps_its_label() {
        let is_alike = |&at: &usize| tree.nodes[at].has(Flags::SHOWING) == node.has(Flags::SHOWING);
        let labels = tree.inner_labels(index).into_iter().filter(is_alike);
        words.extend(
            labels
                .map(|at| tree.nodes[at].name.as_str())
                .filter(|it| !it.is_empty()),
        );
        words.dedup();
    }
    if words.is_empty() && (node.role.is_interactive() || node.role == Role::Image) {
        return node.description.clone();
    }
    words.join(" ")
}

/// For each node, whether a person would mention it: no layout boxes, and nothing said twice.
pub(crate) fn notable(tree: &Tree) -> Vec<bool> {
    let mut is_folded = vec![false; tree.nodes.len()];
    // A control's name, with each of the two nodes above it, under which its label may stand.
    let mut labels = HashSet::new();
    for at in tree.indices() {
        let node = &tree.nodes[at];
        if node.name.is_empty() && !node.role.wraps_its_label() {
            continue;
        }
        if node.role.is_interactive() && tree.visible(at).is_some() {
            labels.extend(
                tree.lineage(at)
                    .skip(1)
                    .take(2)
                    .map(|above| (above, bare(&node.name))),
            );
        }
        // A notebook's tab holds its whole page.
        let own = name(tree, at);
        for inner in tree
            .inner_labels(at)
            .into_iter()
            .filter(|_| node.role != Role::Window)
        {
            let text = &tree.nodes[inner].name;
            let is_whole = node.role.wraps_its_label() && node.role != Role::Tab;
            is_folded[inner] |= own == *text
                || (is_whole && own.contains(text.as_str()))
                || node.role == Role::MenuItem;
        }
    }
    let is_notable = |at: usize| {
        let node = &tree.nodes[at];
        let is_named = !name(tree, at).is_empty();
        let is_label = |above| labels.contains(&(above, bare(&node.name)));
        match node.role {
            // A menu button holds the button that is really pressed.
            Role::Button
                if tree
                    .children(at)
                    .any(|it| tree.nodes[it].role == Role::Button) =>
            {
                false
            }
            // A closed dropdown's choice is its value.
            Role::Menu | Role::MenuItem if tree.visible(at).is_some() && !tree.is_in_popup(at) => {
                tree.within(at, Role::Dropdown).is_none()
            }
            _ if node.parent.is_none() || node.role.is_interactive() => true,
            Role::Text => {
                let says_something = is_named || node.value.is_some();
                says_something && !is_folded[at] && !tree.lineage(at).skip(1).take(1).any(is_label)
            }
            Role::Image | Role::Heading => is_named && !is_folded[at],
            // An empty cell holds its column's place, unless it is only part of one.
            Role::TableCell => {
                let is_part = node
                    .parent
                    .is_some_and(|it| tree.nodes[it].role == Role::TableCell);
                is_named
                    || node.has(Flags::CHECKED)
                    || (tree.descendants(at).is_empty() && !is_part)
            }
            Role::Dialog | Role::Document | Role::Alert | Role::Menu | Role::Canvas => true,
            Role::List | Role::ListItem | Role::Table | Role::TableRow | Role::Progress => true,
            _ => is_named,
        }
    };
    tree.indices().map(is_notable).collect()
}

/// A label, without the colon that leads to its field.
pub(crate) fn bare(label: &str) -> &str {
    label.trim_end_matches([':', '：', '*', ' ', '\u{a0}'])
}
