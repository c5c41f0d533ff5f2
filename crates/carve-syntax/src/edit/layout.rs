//! The exact spot for new members, and the white space and separators around them.

use std::ops::Range;

use super::EditError;
use super::fitted::{Fitted, MemberText};
use super::spacing::{Gap, Sort};
use crate::language::{Flow, Separator};
use crate::lines;
use crate::node::Node;
use crate::splice::Splice;

pub(super) struct Layout<'a> {
    gap: Gap<'a>,
    text: &'a str,
    member: MemberText,
    first: Sort,
    last: Sort,
    is_named: bool,
    ends_in_line_comment: bool,
    indent: &'a str,
}

/// The new text `own`, with what goes on either side of it, and the white space that it replaces.
pub(super) struct Placed {
    pub range: Range<usize>,
    pub lead: String,
    pub own: String,
    pub trail: String,
    /// Whether the same again, right after it, would be spaced rightly too.
    pub repeatable: bool,
}

impl<'a> Layout<'a> {
    pub fn new(gap: Gap<'a>, fitted: &Fitted, indent: &'a str) -> Result<Self, EditError> {
        let nodes = fitted.nodes();
        Ok(Self {
            gap,
            text: gap.body.document.text(),
            member: fitted.as_members_of(gap.body, true)?,
            first: nodes.first().copied().map_or(Sort::COMMENT, Sort::of),
            last: nodes.last().copied().map_or(Sort::COMMENT, Sort::of),
            is_named: nodes.first().is_some_and(|first| first.name().is_some()),
            ends_in_line_comment: fitted.ends_in_line_comment(),
            indent,
        })
    }

    pub fn code_length(&self) -> usize {
        self.member.code.len()
    }

    pub fn only_sort(&self) -> Option<Sort> {
        (self.first == self.last).then_some(self.first)
    }

    /// The separator that the member above lacks, if new code is to follow it at `at`.
    pub fn separator_for_above(&self, at: usize) -> Option<Splice> {
        let above = self
            .gap
            .neighbours()
            .0
            .filter(|_| !self.member.code.is_empty())?;
        let separator = match self.gap.body.container().has_commas() {
            true => above
                .tail()
                .separator
                .is_none_or(|comma| comma >= at)
                .then_some(","),
            false => self.gap.body.missing_terminator(above),
        };
        Some(Splice::insert(above.range().end, separator?))
    }

    /// The new members, with a comma if the one before them has one or others follow.
    fn own_text(&self, at: usize, ends_line: bool) -> String {
        let container = self.gap.body.container();
        let wants_comma = match self.gap.neighbours() {
            (Some(_), _) => self.separator_for_above(at).is_none(),
            (None, below) => {
                below.is_some()
                    || container.separator == Separator::TupleComma
                    || container.trailing_comma && ends_line
            }
        };
        self.member.with(if container.has_commas() && wants_comma {
            ","
        } else {
            ""
        })
    }

    pub fn in_lines(&self) -> Placed {
        let Self {
            gap,
            text,
            first,
            last,
            ..
        } = *self;
        let (above, below) = gap.neighbours();
        let inside = gap.body.inside();
        let content_end = lines::skip_space_back(text, inside.end).max(inside.start);

        // The two things that the new lines go between. Either may be a comment that is nobody's.
        let (top, bottom) = match (above.map(|it| it.tail().end), below) {
            (Some(end), None)
                if content_end > end
                    && (first.is_spaced() || gap.body.has_directive_in(end..content_end)) =>
            {
                (content_end, inside.end)
            }
            (Some(end), _) if !gap.leans_down || below.is_none() => {
                (end, lines::skip_space(text, end))
            }
            (_, Some(below)) => (
                lines::skip_space_back(text, below.comment_start()),
                below.comment_start(),
            ),
            (_, None) => (content_end, inside.end),
        };
        if gap.body.document.syntax().takes_blank_lines(text, top)
            && let Some(last_break) = text[top..lines::skip_space(text, top)].rfind('\n')
        {
            return Placed {
                repeatable: false,
                ..self.after(top + last_break, 0)
            };
        }
        let sort_above = match above {
            Some(above) if top <= above.tail().end => Some(Sort::of(above)),
            None if gap.body.is_at_opening(top)
                || top < inside.start && !gap.body.is_top_level() =>
            {
                None
            }
            _ => Some(Sort::COMMENT),
        };
        let sort_below = match below {
            Some(below) if bottom >= below.comment_start() => Some(Sort::of(below)),
            _ => (bottom < inside.end).then_some(Sort::COMMENT),
        };
        match (sort_above, sort_below) {
            (Some(above), Some(below)) => {
                let present = lines::blank_lines(text, top, bottom);
                match gap.split(present, above, (first, last), below) {
                    (up, down) if down == present => self.after(top, up),
                    (up, down) if up == present => self.before(bottom, down),
                    (up, down) => Placed {
                        trail: "\n".repeat(down - present),
                        repeatable: false,
                        ..self.after(top, up)
                    },
                }
            }
            (None, Some(below)) => self.before(bottom, gap.usual(below, last)),
            (Some(above), None) => {
                // Right under a comment, a definition would come to own it.
                let least = usize::from(
                    above == Sort::COMMENT
                        && self.is_named
                        && !gap
                            .body
                            .has_directive_in(lines::line_start(text, top).saturating_sub(1)..top),
                );
                self.opened(self.after(top, gap.usual(above, first).max(least)))
            }
            (None, None) if top == 0 => Placed {
                repeatable: false,
                ..self.before(0, 0)
            },
            (None, None) => {
                let placed = self
                    .opened(self.after(top, usize::from(gap.body.container().flow == Flow::Prose)));
                Placed {
                    repeatable: false,
                    ..placed
                }
            }
        }
    }

    /// New lines below the line of `top`.
    fn after(&self, top: usize, blank_lines: usize) -> Placed {
        let ends_line = lines::ends_line(self.text, top);
        let at = if ends_line {
            lines::line_end(self.text, top)
        } else {
            top
        };
        let trail = if self.ends_in_line_comment && !ends_line {
            format!("\n{}", self.indent)
        } else {
            String::new()
        };
        self.placed(
            at,
            "\n".repeat(blank_lines + 1) + self.indent,
            trail,
            blank_lines,
        )
    }

    /// New lines above `bottom`, which may hang after a `- `.
    fn before(&self, bottom: usize, blank_lines: usize) -> Placed {
        let breaks = "\n".repeat(blank_lines + 1);
        match lines::starts_line(self.text, bottom) {
            true => self.placed(
                lines::line_start(self.text, bottom),
                self.indent.to_owned(),
                breaks,
                blank_lines,
            ),
            false => self.placed(bottom, String::new(), breaks + self.indent, blank_lines),
        }
    }

    fn placed(&self, at: usize, lead: String, trail: String, blank_lines: usize) -> Placed {
        let repeatable =
            self.member.comments.is_empty() && blank_lines == self.gap.usual(self.last, self.first);
        Placed {
            range: at..at,
            lead,
            own: self.own_text(at, true),
            trail,
            repeatable,
        }
    }

    /// Gives the bracket of an empty `{}` a line of its own.
    fn opened(&self, placed: Placed) -> Placed {
        let (body, text, at) = (self.gap.body, self.text, placed.range.start);
        let inside = body.inside();
        if body.len() > 0
            || !body.is_closed()
            || at > inside.end
            || !lines::on_one_line(text, at, inside.end)
        {
            return placed;
        }
        Placed {
            range: at..inside.end,
            trail: format!("\n{}", lines::indent_at(text, inside.start)),
            repeatable: false,
            ..placed
        }
    }

    pub fn within_line(&self) -> Placed {
        let Gap {
            body, leans_down, ..
        } = self.gap;
        let container = body.container();
        let space = match (container.flow, body.member(0).zip(body.member(1))) {
            (Flow::Markup, _) => "",
            (_, Some((first, second)))
                if !self.text[first.range().end..second.range().start].contains([' ', '\n']) =>
            {
                ""
            }
            _ => " ",
        };
        let semicolon_after = |code: &str| {
            let is_ended = code.ends_with([';', '&'])
                || code.ends_with('}') && body.language().terminates_with_brace;
            if container.separator == Separator::Semicolon && !is_ended {
                ";"
            } else {
                ""
            }
        };
        // A deletion takes the space after a member, so between two that is the side to add one.
        let shares_line = |above: Node, below: Node| {
            container.flow == Flow::Code
                && self.text[above.range().end..below.range().start]
                    .trim_matches([' ', '\t', ',', ';'])
                    .is_empty()
        };
        let own_semicolon = semicolon_after(&self.member.code);
        let (at, lead, own, trail) = match self.gap.neighbours() {
            (above, Some(below))
                if above.is_none_or(|above| leans_down || shares_line(above, below)) =>
            {
                let at = below.range().start;
                let own = if own_semicolon.is_empty() {
                    self.own_text(at, false)
                } else {
                    self.member.with(own_semicolon)
                };
                (at, String::new(), own, space)
            }
            (Some(above), below) => {
                let needs_own = below.is_some() && above.tail().separator.is_none();
                let own = self.member.with(if needs_own { own_semicolon } else { "" });
                (
                    above.range().end,
                    format!("{}{space}", semicolon_after(above.source())),
                    own,
                    "",
                )
            }
            (None, _) => (
                body.inside().start,
                String::new(),
                self.own_text(0, false),
                "",
            ),
        };
        let trail = if self.ends_in_line_comment {
            format!("\n{}", self.indent)
        } else {
            trail.to_owned()
        };
        Placed {
            range: at..at,
            lead,
            own,
            trail,
            repeatable: body.len() > 1
                && self.member.comments.is_empty()
                && container.separator != Separator::Semicolon,
        }
    }
}
