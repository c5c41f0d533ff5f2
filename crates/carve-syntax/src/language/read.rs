//! Reading names and children off the nodes of a grammar.

use tree_sitter::Node;

use super::Naming;

pub(crate) fn text_of<'t>(node: Node, text: &'t str) -> &'t str {
    text.get(node.byte_range()).unwrap_or("")
}

pub(super) fn name_from<'t>(node: Option<Node>, text: &'t str) -> Naming<'t> {
    match node.map(|node| text_of(node, text)) {
        Some(name) if !name.is_empty() => Naming::Name(name.into()),
        _ => Naming::Nothing,
    }
}

/// A key's name: its text without quotes, on one line.
pub(super) fn key_from<'t>(node: Option<Node>, text: &'t str) -> Naming<'t> {
    match node.map(|node| unquoted(text_of(node, text))) {
        Some(key) if key.contains('\n') => Naming::Name(crate::lines::collapse(key).into()),
        Some(key) if !key.is_empty() => Naming::Name(key.into()),
        _ => Naming::Nothing,
    }
}

/// An empty key keeps its quotes, so that it still has a name.
pub(super) fn unquoted(key: &str) -> &str {
    let inside = |quote| key.strip_prefix(quote)?.strip_suffix(quote);
    inside('"')
        .or_else(|| inside('\''))
        .filter(|inside| !inside.is_empty())
        .unwrap_or(key)
}

pub(super) fn child_of_kind<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    node.children(&mut node.walk())
        .find(|child| child.kind() == kind)
}

pub(super) fn has_several(node: Node, field: &str) -> bool {
    node.children_by_field_name(field, &mut node.walk())
        .filter(Node::is_named)
        .nth(1)
        .is_some()
}

/// The end of whatever comes before `node` in its parent.
pub(super) fn end_before(node: Option<Node>) -> Option<usize> {
    Some(code_before(node?)?.end_byte())
}

/// The sibling before `node`, comments aside.
pub(super) fn code_before(node: Node) -> Option<Node> {
    std::iter::successors(node.prev_sibling(), Node::prev_sibling).find(|it| !it.is_extra())
}

pub(super) fn has_parent(node: Node, kinds: &[&str]) -> bool {
    node.parent().is_some_and(|it| kinds.contains(&it.kind()))
}
