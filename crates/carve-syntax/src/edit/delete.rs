//! Deleting a node with its comments, its comma and one of the gaps around it.
//!
//! ```text
//! class Stub:                 class Stub:
//!     # Temporary.       →        pass
//!     def ping(self): …
//! ```

use std::ops::Range;

use super::body::Body;
use super::plan::Plan;
use super::{governed, spacing};
use crate::language::{Flow, Role, Separator};
use crate::lines;
use crate::node::Node;
use crate::splice::Splice;

pub(super) fn plan_member(node: Node, body: Body, position: usize) -> Plan {
    let (text, container, tail) = (node.document.text(), body.container(), node.tail());
    let own = node.owned_start()..tail.end;
    if let Some(splice) = (body.len() == 1)
        .then(|| emptying(node, body, own.clone()))
        .flatten()
    {
        return Plan::removing(vec![splice]);
    }
    let (above, below) = (body.around(position).0, body.member(position + 1));
    let leaves_lone_tuple = container.separator == Separator::TupleComma && body.len() == 2;
    let (starts_line, ends_line) = (
        lines::starts_line(text, own.start),
        lines::ends_line(text, own.end),
    );
    let (before, after) = (
        lines::skip_space_back(text, own.start),
        lines::skip_space(text, own.end),
    );
    let is_markup = container.flow == Flow::Markup;
    let range = match (above, below) {
        _ if starts_line && ends_line => own_lines(node, body, own),
        // Words on either side of it keep the larger space.
        _ if is_markup && !starts_line && (own.start - before < after - own.end || ends_line) => {
            before..own.end
        }
        _ if is_markup && !starts_line => own.start..after,
        (None, Some(_)) => own.start..after,
        (Some(_), Some(_)) if !ends_line => own.start..after,
        // The last on its line leaves its separator and the line's comment to the one before it.
        (Some(above), _) if !starts_line => {
            let comma = if leaves_lone_tuple && tail.separator.is_none() {
                ","
            } else {
                ""
            };
            return Plan::removing(vec![Splice::replace(
                above.range().end..node.range().end,
                comma,
            )]);
        }
        _ if starts_line
            && node
                .document
                .syntax()
                .comment_at(before.saturating_sub(1))
                .is_some() =>
        {
            own
        }
        _ => before..own.end,
    };

    // One comma goes with it: its own, or else the one before it.
    let comma_above = || {
        above
            .filter(|_| !leaves_lone_tuple)
            .filter(|above| !body.has_directive_in(above.range().end..node.range().start))
            .and_then(|above| above.tail().separator)
    };
    let comma = tail
        .separator
        .or_else(comma_above)
        .filter(|at| container.has_commas() && !range.contains(at));
    let mut splices = Vec::from_iter(comma.map(|at| Splice::remove(at..at + 1)));
    if let Some(last) = below.filter(|last| leaves_lone_tuple && last.tail().separator.is_none()) {
        splices.push(Splice::insert(last.range().end, ","));
    }
    splices.push(Splice::remove(range));
    // Without a `;` between them, `a()` and `(b)()` are one call.
    let could_join = above.is_some() && container.separator == Separator::Semicolon;
    Plan {
        successor: below.filter(|_| could_join).map(|it| it.range().start),
        ..Plan::removing(splices)
    }
}

/// For a body's only member: leaves `pass` where something must stay, or closes up `{}`.
fn emptying(node: Node, body: Body, own: Range<usize>) -> Option<Splice> {
    let (text, inside) = (node.document.text(), body.inside());
    if let Some(filler) = body.container().filler {
        let end = node
            .tail()
            .comment
            .map_or(node.range().end, |comment| comment.end);
        return Some(Splice::replace(own.start..end, filler));
    }
    let is_all = lines::skip_space_back(text, own.start) <= inside.start
        && lines::skip_space(text, own.end) >= inside.end;
    let closes_up = match body.container().flow {
        Flow::Markup => {
            node.source().contains('\n') && !lines::on_one_line(text, inside.start, own.start)
        }
        Flow::Code | Flow::Prose => text[inside.end..].starts_with(['}', ']', ')', '<']),
    };
    (is_all && body.is_closed() && !body.follows_semicolon() && closes_up)
        .then(|| Splice::remove(inside))
}

/// The lines of `own`, and the blank lines on one side of them.
fn own_lines(node: Node, body: Body, own: Range<usize>) -> Range<usize> {
    let text = node.document.text();
    let (before, after) = (
        lines::skip_space_back(text, own.start),
        lines::skip_space(text, own.end),
    );
    let is_first = body.member(0) == Some(node)
        && (body.is_at_opening(own.start) || before < body.inside().start && !body.is_top_level());
    let with_gap_above = || lines::line_end(text, before)..lines::line_end(text, own.end);
    let with_gap_below = || lines::line_start(text, own.start)..lines::line_start(text, after);
    let gaps = || {
        (
            lines::blank_lines(text, before, own.start),
            lines::blank_lines(text, own.end, after),
        )
    };
    match after >= body.inside().end {
        _ if node.document.syntax().takes_blank_lines(text, before) => {
            let end = if after == text.len() {
                after
            } else {
                with_gap_below().end
            };
            with_gap_below().start..end
        }
        true if before == 0 => {
            lines::line_start(text, own.start)..(lines::line_end(text, own.end) + 1).min(text.len())
        }
        false if is_first || spacing::keeps_gap_above(node, gaps().0, gaps().1) => with_gap_below(),
        _ => with_gap_above(),
    }
}

/// A clause, a part or the text of a file: anything that is not in a list of members.
pub(super) fn plan_other(node: Node) -> Plan {
    if let Some(plan) = governed::delete(node) {
        return plan;
    }
    let (text, own) = (node.document.text(), node.range());
    let (before, after) = (
        lines::skip_space_back(text, own.start),
        lines::skip_space(text, own.end),
    );
    let has_comma = node.role() == Role::Part && text[after..].starts_with(',');
    let end = if has_comma { after + 1 } else { own.end };
    let has_own_lines = lines::starts_line(text, own.start) && lines::ends_line(text, end);
    let range = match node.role() {
        Role::File => own,
        Role::Clause if has_own_lines => lines::line_end(text, before)..end,
        _ if has_own_lines => lines::whole_lines(text, own.start..end),
        _ if has_comma || lines::starts_line(text, own.start) => {
            own.start..lines::skip_space(text, end)
        }
        Role::Part
            if text[..before].ends_with(',')
                && node.document.syntax().comment_at(own.start).is_none() =>
        {
            before - 1..end
        }
        _ => before..end,
    };
    Plan::fragment(node.parent().unwrap_or(node), range, String::new())
}
