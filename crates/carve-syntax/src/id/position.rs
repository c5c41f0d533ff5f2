//! Segments by position, like `return_statement[1]`, counted as the first Carve counts them.
//!
//! They are accepted but never handed out, because an insert above one gives it to another node.

use super::SEPARATOR;
use crate::document::Document;
use crate::node::Node;
use crate::syntax::{Layer, Syntax};

/// Children of these kinds are counted within them, but addressed as their parent's.
const BODIES: &[&str] = &[
    "block",
    "class_body",
    "statement_block",
    "compound_statement",
    "do_group",
];

/// The kind and index of a segment by position.
pub(super) fn parse(segment: &str) -> Option<(&str, u32)> {
    let (kind, index) = segment.strip_suffix(']')?.split_once('[')?;
    let is_kind = kind.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    Some((kind, index.parse().ok().filter(|_| is_kind)?))
}

/// Follows `path` down the syntax tree from `start`.
pub(super) fn follow<'d>(start: Node<'d>, path: &str) -> Option<Node<'d>> {
    let document = start.document;
    let syntax = document.syntax();
    let mut current = match start.parent() {
        None => syntax.layers.first()?.root(),
        Some(_) => {
            let around = syntax.path_to(start.header_end().saturating_sub(1).max(start.head()));
            let mut same_kind = around
                .map(|(_, node)| node)
                .filter(|node| node.kind() == start.kind());
            same_kind.find(|node| node.start_byte() >= start.range().start)?
        }
    };
    for segment in path.split(SEPARATOR) {
        current = child(document, &syntax, current, segment)?;
    }
    document.node_for(current)
}

fn child<'t>(
    document: &Document,
    syntax: &'t Syntax,
    parent: tree_sitter::Node<'t>,
    segment: &str,
) -> Option<tree_sitter::Node<'t>> {
    let is_inside = |layer: &&Layer| {
        parent
            .named_child(1)
            .is_some_and(|code| code.byte_range() == layer.range)
    };
    let parent = syntax.layers[1..]
        .iter()
        .find(is_inside)
        .map_or(parent, Layer::root);
    let mut cursor = parent.walk();
    let bodies = parent
        .named_children(&mut cursor)
        .filter(|child| BODIES.contains(&child.kind()));
    let mut holders = std::iter::once(parent).chain(bodies);
    holders.find_map(|holder| match parse(segment) {
        Some((kind, index)) => holder.named_child(index).filter(|it| it.kind() == kind),
        None => holder
            .named_children(&mut holder.walk())
            .find(|child| is_called(document, *child, segment)),
    })
}

fn is_called(document: &Document, child: tree_sitter::Node, name: &str) -> bool {
    match child.child_by_field_name("name") {
        Some(own) => document.text().get(own.byte_range()) == Some(name),
        None => document
            .nodes_starting_in(child.start_byte()..child.start_byte() + 1)
            .any(|node| node.label() == name && node.is_kind(child.kind())),
    }
}
