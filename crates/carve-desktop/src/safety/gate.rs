//! Rule 3: whether activating a node is destructive.

use super::words::{destructive_word_in, is_affirmative};
use crate::perception::{Flags, Role, Tree, filter};

/// The destructive label of the control that `index` is, or is part of.
pub(crate) fn danger(tree: &Tree, index: usize) -> Option<String> {
    let commands = tree
        .lineage(index)
        .filter(|&at| tree.nodes[at].role.is_command());
    let label = commands
        .into_iter()
        .find_map(|at| own_label(tree, at).or_else(|| agreement(tree, at)));
    label.or_else(|| unplaced_link(tree, index))
}

/// GTK 3 does not say where in a label its links are, so the whole label counts as each.
fn unplaced_link(tree: &Tree, label: usize) -> Option<String> {
    let is_unplaced =
        |at: &usize| tree.nodes[*at].role == Role::Link && tree.nodes[*at].bounds.area() <= 0.0;
    let mut links = tree
        .children(label)
        .filter(|_| tree.nodes[label].role == Role::Text)
        .filter(is_unplaced);
    links.find_map(|at| {
        own_label(
            tree,
            if tree.nodes[at].name.is_empty() {
                label
            } else {
                at
            },
        )
    })
}

fn own_label(tree: &Tree, control: usize) -> Option<String> {
    let parts = std::iter::once(control).chain(tree.inner_labels(control));
    let mut texts = parts.flat_map(|at| [&tree.nodes[at].name, &tree.nodes[at].description]);
    texts
        .find(|text| destructive_word_in(text).is_some())
        .cloned()
}

/// Yes or OK is as destructive as the question that it answers.
fn agreement(tree: &Tree, control: usize) -> Option<String> {
    let answer = Some(filter::name(tree, control)).filter(|name| is_affirmative(name))?;
    let is_dialog = |&at: &usize| matches!(tree.nodes[at].role, Role::Dialog | Role::Alert);
    let dialog = tree.lineage(control).find(is_dialog)?;
    let question = message(tree, dialog).find(|text| destructive_word_in(text).is_some())?;
    Some(format!("{answer} to: {question}"))
}

/// A dialog's title and prose, without the labels of its controls and the items of its lists.
fn message(tree: &Tree, dialog: usize) -> impl Iterator<Item = &str> {
    let controls = tree.descendants(dialog).map(|at| &tree.nodes[at]);
    let labels = Vec::from_iter(
        controls
            .filter(|it| it.role.is_interactive())
            .map(|it| filter::bare(&it.name)),
    );
    let is_listed = |at: usize| {
        tree.within(at, Role::Document).is_none()
            && tree
                .lineage(at)
                .any(|at| matches!(tree.nodes[at].role, Role::List | Role::Table))
    };
    let is_prose = move |&at: &usize| {
        let node = &tree.nodes[at];
        let is_text = match node.role {
            Role::Text | Role::Heading => !labels.contains(&filter::bare(&node.name)),
            Role::TextInput => node.has(Flags::READ_ONLY),
            _ => false,
        };
        is_text && node.has(Flags::SHOWING) && !is_listed(at)
    };
    let prose = std::iter::once(dialog).chain(tree.descendants(dialog).filter(is_prose));
    prose.map(|at| &tree.nodes[at]).flat_map(|node| {
        [node.name.as_str(), &node.description]
            .into_iter()
            .chain(node.value.as_deref())
    })
}

#[cfg(test)]
mod tests {
    use super::danger;
    use crate::perception::sketch;

    /// The verdict on the last node.
    fn last(text: &str) -> Option<String> {
        let (_, tree) = sketch(text);
        danger(&tree, tree.nodes.len() - 1)
    }

    #[test]
    fn a_control_is_judged_with_its_parts() {
        assert!(last("window\n button \"Delete\"\n  container\n   image").is_some());
        assert!(last("window\n link\n  text \"Delete\"\n  image").is_some());
        assert!(last("window\n menu_item \"Send to\"\n  menu_item \"Desktop\"").is_some());
        assert_eq!(last("window\n text_input \"Confirm password\""), None);
        assert_eq!(last("window\n text \"Delete\""), None);
    }

    #[test]
    fn a_menu_button_is_not_judged_by_its_entries() {
        assert_eq!(
            last("window\n button \"More\"\n  menu_item\n   text \"Quit\"\n  image"),
            None
        );
    }

    #[test]
    fn agreeing_is_judged_by_the_message_alone() {
        let asks = "dialog\n text \"Delete 3 files?\"\n button";
        assert_eq!(
            last(&format!("{asks} \"Yes\"")).unwrap(),
            "Yes to: Delete 3 files?"
        );
        assert_eq!(last(&format!("{asks} \"No\"")), None);
        let form =
            "dialog\n text \"Confirm password:\"\n text_input \"Confirm password\"\n button \"OK\"";
        assert_eq!(last(form), None);
        assert_eq!(
            last("dialog\n list\n  text \"Trash\"\n button \"OK\""),
            None
        );
    }
}
