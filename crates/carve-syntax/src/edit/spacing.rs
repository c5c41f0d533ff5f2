//! The blank lines around members.
//!
//! An insert splits one gap into two, and a delete must pick one of two. They are made to agree, so
//! that deleting what was inserted restores the file: a definition that wants room keeps the old gap
//! on one side and takes at least as much on the other, and deleting it keeps the smaller. A plain
//! line keeps the old gap on one side and takes at most as much, and deleting it keeps the larger.

use super::body::Body;
use super::indent::commonest;
use crate::language::{Flow, Role};
use crate::lines;
use crate::node::Node;

/// How many members on either side show what is usual.
const SAMPLE: usize = 40;

/// What matters about a member for the space around it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Sort {
    role: Role,
    kind: &'static str,
}

impl Sort {
    pub const COMMENT: Self = Self {
        role: Role::Part,
        kind: "comment",
    };

    pub fn of(node: Node) -> Self {
        Self {
            role: node.role(),
            kind: node.kind(),
        }
    }

    pub fn is_spaced(self) -> bool {
        self.role.is_spaced()
    }
}

/// The gap before `position` in a body, where new members go.
#[derive(Clone, Copy)]
pub(super) struct Gap<'d> {
    pub body: Body<'d>,
    pub position: usize,
    /// Whether they belong with the member below rather than the one above.
    pub leans_down: bool,
}

impl<'d> Gap<'d> {
    pub fn neighbours(self) -> (Option<Node<'d>>, Option<Node<'d>>) {
        self.body.around(self.position)
    }

    /// The blank lines that members of this body have between an `old` one and a `new` one.
    pub fn usual(self, old: Sort, new: Sort) -> usize {
        let Self { body, position, .. } = self;
        let text = body.document.text();
        let among = |is_like: &dyn Fn(Sort, Sort) -> bool| {
            let pairs = (position.saturating_sub(SAMPLE)..position + SAMPLE)
                .filter_map(|at| body.member(at).zip(body.member(at + 1)));
            let alike = pairs.filter(|&(above, below)| is_like(Sort::of(above), Sort::of(below)));
            commonest(alike.filter_map(|(above, below)| {
                let (end, next) = (above.range().end, below.range().start);
                let end = end + text[end..next.max(end)].find('\n')?;
                Some(lines::blank_lines(text, end, lines::skip_space(text, end)))
            }))
        };
        if !old.is_spaced() && !new.is_spaced() {
            return among(&|above, below| above == new && below == new).unwrap_or(0);
        }
        let container = body.container();
        let by_default = match container.flow {
            _ if container.has_commas() => 0,
            Flow::Code if body.is_top_level() => body.language().top_level_gap,
            Flow::Markup if !body.is_top_level() => 0,
            _ => 1,
        };
        let usual = among(&|above, below| above.is_spaced() && below.is_spaced());
        let usual = usual.or_else(|| among(&|above, below| above.is_spaced() || below.is_spaced()));
        usual
            .unwrap_or(by_default)
            .max(usize::from(container.flow == Flow::Prose))
    }

    /// The blank lines above and below new members that run from `first` to `last`, where there
    /// were `present` between `above` and `below`.
    pub fn split(
        self,
        present: usize,
        above: Sort,
        (first, last): (Sort, Sort),
        below: Sort,
    ) -> (usize, usize) {
        if first.is_spaced() || last.is_spaced() {
            let roomy =
                present.max(self.usual(above, if first.is_spaced() { first } else { last }));
            return match (above.is_spaced(), below.is_spaced()) {
                // Without a blank line, paragraphs would run together.
                _ if present == 0 && first.role == Role::Paragraph => {
                    (1, usize::from(below.role != Role::Section))
                }
                (true, true) => (present, present),
                (false, true) => (present, roomy),
                (false, false) if self.leans_down => (present, roomy),
                (_, false) => (roomy, present),
            };
        }
        let snug = present.min(self.usual(first, first));
        // A line joins its own kind first, and else the member that it was placed by.
        let pull = |other: Sort, new: Sort, leans: bool| match other.is_spaced()
            || other == Sort::COMMENT
        {
            true => 0,
            false => 2 * usize::from(other == new) + usize::from(leans),
        };
        match (
            pull(above, first, !self.leans_down),
            pull(below, last, self.leans_down),
        ) {
            (0, 0) => (present, present),
            (up, down) if up > down => (snug, present),
            _ => (present, snug),
        }
    }
}

/// Such a heading would take in a paragraph right above it.
fn precedes_underlined_heading(node: Node) -> bool {
    let (document, text) = (node.document, node.document.text());
    let next = lines::skip_space(text, node.range().end);
    let body = document
        .nodes_starting_in(next..next + 1)
        .find(|it| it.role() == Role::Section)
        .and_then(Node::body);
    body.is_some_and(|it| {
        it.container().flow == Flow::Prose && !lines::on_one_line(text, next, it.inside().start)
    })
}

/// Whether deleting `node` keeps the gap above it rather than the gap below.
pub(super) fn keeps_gap_above(node: Node, above: usize, below: usize) -> bool {
    let parts_paragraphs = (node.role() == Role::Paragraph || precedes_underlined_heading(node))
        && above.min(below) == 0;
    match node.role().is_spaced() && !parts_paragraphs {
        true => above < below,
        false => above > below,
    }
}
