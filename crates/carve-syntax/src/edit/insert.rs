//! Inserting members into a body, with the blank lines and commas that the others have.
//!
//! ```text
//! {                        {
//!   "axe": 1         →       "axe": 1,
//! }                          "saw": 2
//!                          }
//! ```

use super::body::Body;
use super::fit::{self, Origin, Slot};
use super::fitted::Fitted;
use super::frame::Frame;
use super::layout::{Layout, Placed};
use super::plan::{Plan, Written};
use super::spacing::{Gap, Sort};
use super::{EditError, Place, Side, outdent};
use crate::language::{Flow, Role, Shape};
use crate::lines;
use crate::node::Node;
use crate::splice::Splice;

impl<'d> Place<'d> {
    /// The gap that it names, before the snippet has its say.
    pub(super) fn gap(self) -> Result<Gap<'d>, EditError> {
        self.gap_in(self.wrapping_body().or(self.node.body()))
    }

    /// The include guard or `namespace Shop;` that stands in for the file at this place.
    fn wrapping_body(self) -> Option<Body<'d>> {
        let top = self
            .node
            .body()
            .filter(|_| self.node.role() == Role::File)?;
        let last = top.member(top.len().checked_sub(1)?)?.body()?;
        let is_wrapped = match last.is_closed() {
            true => top.len() == 1,
            false => self.side == Side::End,
        };
        (last.container().wraps_file && is_wrapped).then_some(last)
    }

    /// `inside` is the body that `start` and `end` are of.
    fn gap_in(self, inside: Option<Body<'d>>) -> Result<Gap<'d>, EditError> {
        let Self { side, node } = self;
        let inside = || inside.ok_or_else(|| EditError::NoBody(node.id()));
        let beside = || {
            node.membership()
                .ok_or_else(|| EditError::NoSiblings(node.id()))
        };
        let (body, position) = match side {
            Side::Start => inside().map(|body| {
                (
                    body,
                    body.members().take_while(|it| is_prologue(*it)).count(),
                )
            })?,
            Side::End => inside().map(|body| (body, body.len()))?,
            Side::Before => beside()?,
            Side::After => beside().map(|(body, position)| (body, position + 1))?,
        };
        Ok(Gap {
            body,
            position,
            leans_down: matches!(side, Side::Start | Side::Before),
        })
    }
}

/// Whether a member only works at the top: a docstring, `'use strict'`, a doctype.
fn is_prologue(node: Node) -> bool {
    let (syntax, range) = (node.document.syntax(), node.range());
    let is_lone_string = syntax.path_to(range.start).any(|(layer, found)| {
        let rest = node.document.text().get(found.end_byte()..range.end);
        layer.language.string_prologue
            && layer.language.strings.contains(&found.kind())
            && matches!(rest, Some("" | ";"))
    });
    let listed = |opening: &&str| {
        node.source()
            .get(..opening.len())
            .is_some_and(|it| it.eq_ignore_ascii_case(opening))
    };
    node.language().prologue.iter().any(listed) || node.role() == Role::Statement && is_lone_string
}

/// An insert, and whether another of its sort at the same gap could simply follow its text.
pub(super) struct Insertion {
    pub plan: Plan,
    pub repeatable: Option<Sort>,
}

pub(super) fn plan(place: Place, snippet: &str, origin: Origin) -> Result<Insertion, EditError> {
    plan_at(place, place.gap()?, snippet, origin)
}

fn plan_at(
    place: Place,
    mut gap: Gap,
    snippet: &str,
    origin: Origin,
) -> Result<Insertion, EditError> {
    let (body, text) = (gap.body, gap.body.document.text());
    let snippet = Some(fit::trim(snippet))
        .filter(|it| !it.is_empty())
        .ok_or(EditError::EmptySnippet)?;
    let fit_at = |indent: String| {
        let frame = Frame::for_members(body, &indent);
        let slot = Slot {
            frame,
            indent,
            unit: body.owner().indent_unit(),
            old: "",
            origin,
        };
        slot.fit(snippet).map(|fitted| (slot, fitted))
    };
    let (above, below) = gap.neighbours();
    let neighbour = if gap.leans_down {
        below.or(above)
    } else {
        above.or(below)
    };
    // In a template, the members of one body are indented by tags that are only text to it.
    let own_indent = neighbour
        .filter(|it| lines::starts_line(text, it.range().start) && !it.is_outdented())
        .map(Node::indent);
    // A block of prose that took the indentation of a code block would become code itself.
    let indent = match (body.container().member, origin) {
        (Role::Paragraph, Origin::ClippedProse) => lines::indent_of(snippet).to_owned(),
        (Role::Paragraph, _) => String::new(),
        _ => own_indent.unwrap_or_else(|| body.indent()),
    };
    let (mut slot, mut fitted) = fit_at(indent)?;
    if let Some(list) = above.filter(|above| continues(*above, &fitted)) {
        return plan(
            Place {
                side: Side::End,
                node: list,
            },
            snippet,
            origin,
        );
    }
    if matches!(place.side, Side::Start | Side::End) {
        if body.container().then.is_some() && !fitted.is_all_in(body) {
            return match body.sequel() {
                Some(sequel) => plan_at(place, place.gap_in(Some(sequel))?, snippet, origin),
                None => plan_sequel(body, slot, snippet),
            };
        }
        gap = keep_sections_last(gap, &fitted);
    }

    let unfold = body.unfold().filter(|_| fitted.needs_own_line());
    let in_lines = unfold.is_some() || has_own_lines(gap, &fitted);
    if !in_lines && fitted.text.contains('\n') {
        let beside = neighbour.map_or(body.inside().start, |it| it.range().start);
        (slot, fitted) = fit_at(lines::indent_at(text, beside).to_owned())?;
    }
    if in_lines && let Some(aligned) = outdent::align(body, &slot, &fitted)? {
        (slot.indent, fitted) = aligned;
    }
    let layout = Layout::new(gap, &fitted, &slot.indent)?;
    let Placed {
        range,
        mut lead,
        own,
        trail,
        repeatable,
    } = if in_lines {
        layout.in_lines()
    } else {
        layout.within_line()
    };

    let mut splices = Vec::from_iter(unfold);
    match layout.separator_for_above(range.start) {
        Some(separator) if separator.range.start == range.start => {
            lead.insert_str(0, &separator.text)
        }
        separator => splices.extend(separator),
    }
    let (above, below) = gap.neighbours();
    let code = lead.len()..lead.len() + layout.code_length();
    let written = Written::new(code, slot.frame.clone(), "", body.owner().depth() + 1)
        .between(&fitted, above, below);
    let repeatable = layout
        .only_sort()
        .filter(|_| repeatable && splices.is_empty());
    splices.push(Splice::replace(range, format!("{lead}{own}{trail}")));
    Ok(Insertion {
        plan: Plan {
            splices,
            written: Some(written),
            successor: None,
        },
        repeatable,
    })
}

/// Ends the constants of an enum with `;`, and puts the first of its other members after that.
fn plan_sequel(body: Body, mut slot: Slot, snippet: &str) -> Result<Insertion, EditError> {
    let (text, inside, indent) = (body.document.text(), body.inside(), slot.indent.clone());
    slot.frame.before += &format!(";\n{indent}");
    let fitted = slot.fit(snippet)?;
    let semicolon = match body.members().last() {
        Some(last) => last
            .tail()
            .separator
            .map_or(last.range().end..last.range().end, |at| at..at + 1),
        None => inside.start..inside.start,
    };
    let end = lines::skip_space_back(text, inside.end).max(semicolon.end);
    let lead = format!(";{}\n\n{indent}", &text[semicolon.end..end]);
    let closing = lines::indent_at(text, inside.end);
    let code = lead.len()..lead.len() + fitted.text.len();
    let new = format!("{lead}{}\n{closing}", fitted.text);
    let plan = Plan {
        splices: vec![Splice::replace(semicolon.start..inside.end, new)],
        written: Some(Written::new(code, slot.frame, "", body.owner().depth() + 1)),
        successor: None,
    };
    let repeatable = None;
    Ok(Insertion { plan, repeatable })
}

/// Whether `fitted` is more items for the Markdown list `above`, which a blank line would not end.
fn continues(above: Node, fitted: &Fitted) -> bool {
    let marker = |node: Node| {
        node.source()
            .trim_start_matches(|c: char| c.is_ascii_digit())
            .chars()
            .next()
    };
    let is_list = above.role() == Role::Paragraph && above.body().is_some();
    is_list
        && matches!(fitted.nodes()[..], [new] if new.kind() == above.kind() && marker(new) == marker(above))
}

/// A TOML table takes in every key after it, so loose keys go above the tables, and tables below
/// them. Likewise a heading goes below the text that opens its parent.
fn keep_sections_last<'d>(gap: Gap<'d>, fitted: &Fitted) -> Gap<'d> {
    let first_section = || {
        gap.body
            .members()
            .position(Node::is_open_section)
            .unwrap_or(gap.body.len())
    };
    let position = match fitted.nodes().first().copied().map(Node::is_open_section) {
        Some(true) => gap.position.max(first_section()),
        Some(false)
            if gap.body.container().shape == Shape::Flat
                && gap.body.container().flow == Flow::Code =>
        {
            gap.position.min(first_section())
        }
        _ => gap.position,
    };
    Gap { position, ..gap }
}

/// Whether the new members get lines of their own, as the others have.
fn has_own_lines(gap: Gap, fitted: &Fitted) -> bool {
    let body = gap.body;
    let (text, inside, container) = (body.document.text(), body.inside(), body.container());
    let starts_line = |node: Node| {
        container.shape == Shape::Hanging || lines::starts_line(text, node.comment_start())
    };
    let ends_line = |node: Node| lines::ends_line(text, node.tail().end);
    let is_markup = container.flow == Flow::Markup;
    match gap.neighbours() {
        (Some(above), Some(below)) => ends_line(above) && starts_line(below),
        (Some(above), None) if ends_line(above) => {
            body.is_closed() || body.first_on_own_line().is_some() || above.is_outdented()
        }
        (Some(above), None) => starts_line(above) && !is_markup,
        (None, Some(below)) => starts_line(below),
        (None, None)
            if !container.opens_up && lines::on_one_line(text, inside.start, inside.end) =>
        {
            false
        }
        (None, None)
            if fitted.text.contains('\n')
                || !lines::on_one_line(text, inside.start, inside.end) =>
        {
            true
        }
        (None, None) if is_markup => body.is_top_level(),
        (None, None) => !body.is_closed() || lines::starts_line(text, body.owner().range().start),
    }
}

/// Adds lines to a file that has no nodes.
pub(super) fn plan_in_plain_text(Place { side, node: file }: Place, snippet: &str) -> Option<Plan> {
    let (text, lines) = (file.source(), snippet.strip_suffix('\n').unwrap_or(snippet));
    let (at, new) = match side {
        _ if file.document.language().has_nodes() => return None,
        Side::Before | Side::After => return None,
        Side::End if !text.is_empty() && !text.ends_with('\n') => {
            (text.len(), format!("\n{lines}"))
        }
        Side::End => (text.len(), format!("{lines}\n")),
        Side::Start => (0, format!("{lines}\n")),
    };
    Some(Plan::fragment(file, at..at, new))
}
