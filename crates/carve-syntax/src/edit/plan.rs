//! One edit, worked out but not yet applied.

use std::ops::Range;

use super::Kept;
use super::fitted::Fitted;
use super::frame::Frame;
use crate::language::{Flow, Role};
use crate::node::Node;
use crate::splice::{Bias, Mapping, Splice};

pub(super) struct Plan {
    /// Disjoint, in any order. The last holds what is `written`.
    pub splices: Vec<Splice>,
    pub written: Option<Written>,
    /// Where the member after a deleted one starts. It must not join the one before.
    pub successor: Option<usize>,
}

/// The new text of an edit, and what must hold once it is in the file.
pub(super) struct Written {
    /// In its splice's text at first, and in the document once it has landed.
    pub range: Range<usize>,
    pub frame: Frame,
    /// The text that it replaces.
    pub old: String,
    /// The depth of the node to report.
    pub depth: usize,
    /// The name of the node to report, if several were written.
    pub name: Option<String>,
    /// The node to report instead, if only a fragment of it was written.
    pub subject: Option<Range<usize>>,
    /// The members beside it, which must not merge with it.
    pub above: Option<Range<usize>>,
    pub below: Option<Range<usize>>,
    pub kept: Kept,
}

impl Plan {
    /// Replaces `range` of `node`'s document with `text`, and reports the node.
    pub fn fragment(node: Node, range: Range<usize>, text: String) -> Self {
        let frame = Frame::for_range(node.document, range.clone());
        let old = &node.document.text()[range.clone()];
        let written = Written {
            subject: Some(node.range()),
            ..Written::new(0..text.len(), frame, old, node.depth())
        };
        Self {
            splices: vec![Splice::replace(range, text)],
            written: Some(written),
            successor: None,
        }
    }

    pub fn removing(splices: Vec<Splice>) -> Self {
        Self {
            splices,
            written: None,
            successor: None,
        }
    }

    /// Moves it past other splices. `None` if they change the text that it replaces.
    pub fn follow(&mut self, mapping: &Mapping) -> Option<()> {
        for splice in &mut self.splices {
            splice.range = mapping.untouched(splice.range.clone())?;
        }
        self.written
            .iter_mut()
            .for_each(|written| written.follow_surroundings(mapping));
        Some(())
    }
}

impl Written {
    pub fn new(range: Range<usize>, frame: Frame, old: &str, depth: usize) -> Self {
        Self {
            range,
            frame,
            old: old.to_owned(),
            depth,
            name: None,
            subject: None,
            above: None,
            below: None,
            kept: Kept::default(),
        }
    }

    /// Asks that `fitted` stays apart from these members. Text and prose merge by nature, and
    /// a table goes where its name says.
    pub fn between(self, fitted: &Fitted, above: Option<Node>, below: Option<Node>) -> Self {
        let is_solid = |node: &Node| {
            node.role() != Role::Text
                && node
                    .membership()
                    .is_some_and(|(body, _)| body.container().flow != Flow::Prose)
        };
        let above = above.filter(|_| {
            fitted
                .nodes()
                .first()
                .is_some_and(|first| is_solid(first) && !first.is_open_section())
        });
        let range = |node: Option<Node>| node.filter(is_solid).map(Node::range);
        Self {
            above: range(above),
            below: range(below),
            ..self
        }
    }

    /// Moves the nodes around it past `mapping`, and forgets neighbours that were edited too.
    pub fn follow_surroundings(&mut self, mapping: &Mapping) {
        for neighbour in [&mut self.above, &mut self.below] {
            *neighbour = neighbour.take().and_then(|it| mapping.untouched(it));
        }
        if let Some(subject) = &mut self.subject {
            *subject =
                mapping.offset(subject.start, Bias::Left)..mapping.offset(subject.end, Bias::Right);
        }
    }
}
