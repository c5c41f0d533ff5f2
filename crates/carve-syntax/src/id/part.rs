//! Nodes of the grammar that the outline leaves out, such as a call, a comment or a parameter.
//!
//! They are found by kind when someone asks, and then have IDs like any unnamed node.

use std::ops::Range;

use super::place::Place;
use super::suffix::{self, Suffix};
use crate::document::Document;
use crate::node::Node;
use crate::outline::Span;
use crate::{lines, syntax};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Part {
    pub span: Span,
    pub kind: &'static str,
    pub suffix: Suffix,
}

impl Document {
    /// Every node of a kind of the grammar, in order.
    pub fn nodes_of_kind(&self, kind: &str) -> Vec<Node<'_>> {
        let all = std::iter::once(self.root()).chain(self.root().descendants());
        let mut nodes: Vec<_> = all.filter(|node| node.is_kind(kind)).collect();
        nodes.extend(self.parts(kind));
        nodes.sort_by_key(|node| node.range().start);
        nodes
    }

    pub(super) fn parts(&self, kind: &str) -> Vec<Node<'_>> {
        let syntax = self.syntax();
        let mut parts = Vec::new();
        for layer in syntax
            .layers
            .iter()
            .filter(|layer| layer.language.has_kind(kind))
        {
            syntax::walk(layer.root(), |found| {
                if found.is_named() && found.kind() == kind && self.listed_as(found).is_none() {
                    let (range, kind) = (self.trimmed(found), layer.rules.kind(found.kind_id()));
                    let part = Part {
                        span: range.clone().into(),
                        kind,
                        suffix: Suffix::None,
                    };
                    parts.push(Node {
                        part: Some(part),
                        ..self.node_around(range)
                    });
                }
                true
            });
        }
        let places = Vec::from_iter(parts.iter().copied().map(Place::of_unnamed));
        let suffixes = suffix::assign(&parts, &places);
        for (node, suffix) in parts.iter_mut().zip(suffixes) {
            node.part = node.part.map(|part| Part { suffix, ..part });
        }
        parts
    }

    /// The node that stands for a node of the grammar.
    pub(crate) fn node_for(&self, found: tree_sitter::Node) -> Option<Node<'_>> {
        let is_it = |part: &Node| part.range() == self.trimmed(found);
        self.listed_as(found)
            .or_else(|| self.parts(found.kind()).into_iter().find(is_it))
    }

    fn listed_as(&self, found: tree_sitter::Node) -> Option<Node<'_>> {
        let range = self.trimmed(found);
        let is_definition = |node: &Node| {
            node.kind() == found.kind()
                && node.name().is_some()
                && node.range().end <= range.end + 1
        };
        let innermost = self.node_around(range.start..range.start);
        let same_start = innermost
            .ancestors()
            .filter(|node| node.range().start == range.start || node.parent().is_none());
        // A definition inside a wrapper starts later than its node does.
        let mut same = same_start
            .filter(|node| node.is_kind(found.kind()))
            .chain(Some(innermost).filter(is_definition));
        same.next()
    }

    fn trimmed(&self, found: tree_sitter::Node) -> Range<usize> {
        let text = self.text();
        let end = lines::skip_space_back(text, text.ceil_char_boundary(found.end_byte()));
        lines::skip_space(text, text.floor_char_boundary(found.start_byte())).min(end)..end
    }
}
