//! Fitting a snippet to its place: indentation, and tabs or spaces.
//!
//! Say this method is to go where members are indented by four:
//!
//! ```text
//! def greet(self):
//!     """Says hello.
//!     Twice."""
//!     return """hello
//! hello"""
//! ```
//!
//! 1. The snippet is parsed in its [`Frame`], to learn what each line is. Line 3 is inside a
//!    docstring, so it moves with the code. Line 5 is inside a string, so it is never touched.
//! 2. If the snippet uses spaces and the file tabs, or the reverse, it is converted.
//! 3. The first line is bare, so there are two readings: all of it is at column 0, or the other
//!    lines already stand as they would in the file. Here the second leaves `def` without a body,
//!    so the first wins. If both parse, the winner is the one whose block is indented by the
//!    file's own step; then the one that keeps more of the old lines; then the second if its lines
//!    evidently line up with the place; and else column 0.
//!
//! A snippet whose first line is indented has one reading: that indentation is its column 0.

use std::collections::HashSet;

use super::fitted::Fitted;
use super::frame::Frame;
use super::indent::{self, Line};
use crate::language::Interior;
use crate::limit::Limit;
use crate::lines;

/// The place that a snippet is to fill.
pub(super) struct Slot<'a> {
    pub frame: Frame,
    /// The indentation of the snippet's first line, which the file supplies.
    pub indent: String,
    /// One level of indentation, if the file shows one.
    pub unit: Option<&'a str>,
    /// The text that is replaced.
    pub old: &'a str,
    pub origin: Origin,
}

/// What is known about how a snippet is indented.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Unknown,
    /// It was cut from a file, with the indentation of its first line.
    Clipped,
    /// Likewise, but it is a block of prose, whose indentation may be what makes it code.
    ClippedProse,
    /// Its author quoted the old text as it stands in the file.
    QuotedExactly,
    /// Its author quoted the old text with other indentation, even inside a string.
    QuotedWithStringsMoved,
}

impl Origin {
    fn is_clipped(self) -> bool {
        matches!(self, Self::Clipped | Self::ClippedProse)
    }
}

/// `snippet` without blank lines before it and white space after it.
pub(super) fn trim(snippet: &str) -> &str {
    let first = lines::line_start(snippet, lines::skip_space(snippet, 0));
    snippet[first..].trim_ascii_end()
}

impl Slot<'_> {
    pub fn fit(&self, snippet: &str) -> Result<Fitted, Limit> {
        let mut lines = Line::split(snippet);
        let all_moved = self.read_interiors(&mut lines)?;
        if !self.origin.is_clipped() && !lines.iter().all(is_note_to_carve) {
            lines.retain(|line| !is_note_to_carve(line) || self.old.contains(line.content));
        }
        let old: HashSet<&str> = self.old.split('\n').collect();
        let is_old = |line: &Line| {
            !line.indent.is_empty()
                && line.is_code()
                && old.contains(&*line.shifted(&lines[0].indent, &self.indent))
        };
        if let Some(unit) = self.unit.filter(|_| {
            !lines[1..]
                .iter()
                .any(|line| line.indent != lines[0].indent && is_old(line))
        }) {
            indent::restyle(&mut lines, unit);
        }

        let base = &lines[0].indent;
        let text = indent::join(&lines, |line| {
            let (shifted, unshifted) = (line.shifted(base, &self.indent), line.unshifted());
            // A comment left of the old node could not be dedented with the rest.
            let was_at_margin = matches!(line.interior, Interior::Moves | Interior::Comment)
                && line.indent.len() < self.indent.len()
                && old.contains(&*unshifted);
            if was_at_margin && !old.contains(&*shifted) {
                unshifted
            } else {
                shifted
            }
        });
        let from_column_0 = if text == all_moved.text {
            all_moved
        } else {
            Fitted::new(&self.frame, text)?
        };
        let as_in_file = indent::join(&lines, Line::unshifted);
        if !base.is_empty() || self.origin.is_clipped() || as_in_file == from_column_0.text {
            return Ok(from_column_0);
        }

        let floor = self.floor();
        let sticks_out = |line: &Line| {
            line.is_code() && line.indent.len() < floor && !old.contains(&*line.unshifted())
        };
        let (is_left_of_place, errors) =
            (lines[1..].iter().any(sticks_out), from_column_0.errors());
        if is_left_of_place && errors == 0 {
            return Ok(from_column_0);
        }
        let as_in_file = Fitted::new(&self.frame, as_in_file)?;
        let kept = |fitted: &Fitted| {
            fitted
                .text
                .split('\n')
                .skip(1)
                .filter(|line| old.contains(line))
                .count()
        };
        let has_unit = |fitted: &Fitted| self.unit.is_some() && fitted.step() == self.unit;
        let prefers_file = match as_in_file.errors() {
            other if is_left_of_place => other == 0,
            other if other != errors => other < errors,
            // It would turn the children of a key into its siblings.
            _ if as_in_file.nodes().len() > from_column_0.nodes().len() => false,
            // Lines that only changed depth can look kept, but the file's own step does not lie.
            _ if as_in_file.step().is_some()
                && has_unit(&as_in_file) != has_unit(&from_column_0) =>
            {
                has_unit(&as_in_file)
            }
            _ if kept(&as_in_file) != kept(&from_column_0) => {
                kept(&as_in_file) > kept(&from_column_0)
            }
            _ => self.origin == Origin::QuotedExactly || self.lines_up(&lines),
        };
        Ok(if prefers_file {
            as_in_file
        } else {
            from_column_0
        })
    }

    /// Marks the lines that are not code. Returns the snippet with every line moved to its place.
    pub fn read_interiors(&self, lines: &mut [Line]) -> Result<Fitted, Limit> {
        let base = lines[0].indent.clone();
        let all_moved = Fitted::new(
            &self.frame,
            indent::join(lines, |line| line.shifted(&base, &self.indent)),
        )?;
        // Moving the end of a here-document breaks it.
        let unmoved = match lines.len() > 1 && all_moved.confuses_grammar() {
            true => Some(Fitted::new(
                &self.frame,
                indent::join(lines, Line::unshifted),
            )?),
            false => None,
        };
        let sound = unmoved
            .as_ref()
            .filter(|it| !it.confuses_grammar())
            .unwrap_or(&all_moved);
        for (line, interior) in lines.iter_mut().zip(sound.interiors()) {
            let moves_anyway =
                interior == Interior::Verbatim && self.origin == Origin::QuotedWithStringsMoved;
            line.interior = if moves_anyway {
                Interior::Moves
            } else {
                interior
            };
        }
        // In a shell, `a\` and then `b` is one word, which indentation would split.
        for at in 1..lines.len() {
            let above = lines[at - 1].content.strip_suffix('\\');
            let continues_word = self.frame.language.continues_words
                && above.is_some_and(|it| !it.is_empty() && !it.ends_with(lines::is_indent));
            let line = &lines[at];
            if line.indent.is_empty()
                && (continues_word && line.is_code() || self.is_directive_at_margin(line))
            {
                lines[at].interior = Interior::Verbatim;
            }
        }
        Ok(all_moved)
    }

    /// Whether a line like `#ifdef`, which the snippet has at column 0, is to stay there.
    fn is_directive_at_margin(&self, line: &Line) -> bool {
        let was_indented = || {
            let mut old = self.old.split('\n');
            old.any(|old| old.strip_prefix(&self.indent) == Some(line.content))
        };
        line.interior != Interior::Moves
            && self.frame.language.is_directive(line.content)
            && !was_indented()
    }

    /// The least indentation that a line in this place can have.
    fn floor(&self) -> usize {
        let quoted = self
            .old
            .split('\n')
            .skip(1)
            .filter(|line| self.origin == Origin::QuotedExactly && !line.trim().is_empty());
        quoted
            .map(|line| lines::indent_of(line).len())
            .fold(self.indent.len(), usize::min)
    }

    /// Whether the lines after a bare first one evidently stand as they would in the file: a block
    /// is one level in from the place, or a closing bracket or a second member is exactly at it.
    fn lines_up(&self, lines: &[Line]) -> bool {
        let code: Vec<_> = lines.iter().filter(|line| line.is_code()).collect();
        let is_prose = self.frame.language.indent.is_none();
        let mut open_brackets = 0;
        code.windows(2).enumerate().any(|(at, pair)| {
            let (above, line) = (pair[0].content.trim_end(), pair[1]);
            open_brackets += above.matches(['(', '[', '{']).count() as isize
                - above.matches([')', ']', '}']).count() as isize;
            let step = line.indent.strip_prefix(&self.indent);
            if line.content.starts_with([')', ']', '}']) {
                step == Some("")
            } else if above.ends_with([':', '{', '[', '(']) {
                at == 0 && step == Some(self.unit.unwrap_or("    "))
            } else {
                let continues = line
                    .content
                    .starts_with(['.', '?', ':', '|', '&', '+', '-', '*'])
                    || above.ends_with(['\\', '=', '+', '|', '&']);
                step == Some("") && open_brackets == 0 && !continues && !is_prose
            }
        })
    }
}

/// A comment that begins `carve:` is for the tool, not for the file.
fn is_note_to_carve(line: &Line) -> bool {
    let comment = line
        .content
        .strip_prefix('#')
        .or(line.content.strip_prefix("//"));
    line.interior == Interior::Comment
        && comment.is_some_and(|it| it.trim_start().starts_with("carve:"))
}
