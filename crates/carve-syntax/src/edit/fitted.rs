//! A snippet in its place, and what parsing it there shows.

use std::ops::Range;

use super::EditError;
use super::body::Body;
use super::frame::Frame;
use crate::document::Document;
use crate::language::{Interior, Role, Shape};
use crate::limit::Limit;
use crate::lines;
use crate::node::Node;

/// Offsets are into `text`, unless they come from one of its nodes.
pub(super) struct Fitted {
    /// Its first line is bare.
    pub text: String,
    parsed: Document,
    /// Where `text` starts in `parsed`.
    offset: usize,
    bare_owner: Option<&'static str>,
}

impl Fitted {
    pub fn new(frame: &Frame, text: String) -> Result<Self, Limit> {
        Ok(Self {
            parsed: frame.parse(&text)?,
            offset: frame.before.len(),
            bare_owner: frame.bare_owner,
            text,
        })
    }

    /// Its outermost nodes.
    pub fn nodes(&self) -> Vec<Node<'_>> {
        let inside = self
            .parsed
            .nodes_starting_in(self.offset..self.offset + self.text.len());
        let top = inside.clone().map(Node::depth).min();
        let nodes: Vec<_> = inside.filter(|node| Some(node.depth()) == top).collect();
        match nodes[..] {
            [owner] if Some(owner.kind()) == self.bare_owner => owner.children().collect(),
            _ => nodes,
        }
    }

    /// The offset in `text` of an offset of one of its nodes.
    pub fn local(&self, offset: usize) -> usize {
        offset.saturating_sub(self.offset).min(self.text.len())
    }

    pub fn comment_at(&self, offset: usize) -> Option<Range<usize>> {
        let comment = self.parsed.syntax().comment_at(self.offset + offset)?;
        Some(self.local(comment.start)..self.local(comment.end))
    }

    /// What each of its lines is.
    pub fn interiors(&self) -> Vec<Interior> {
        let syntax = self.parsed.syntax();
        let starts = std::iter::once(0).chain(self.text.match_indices('\n').map(|(at, _)| at + 1));
        let interior = |start: usize| {
            let after_break = start
                .checked_sub(1)
                .map(|at| syntax.interior_after(self.parsed.text(), self.offset + at));
            match after_break.unwrap_or(Interior::Code) {
                Interior::Code
                    if self
                        .comment_at(start + lines::indent_of(&self.text[start..]).len())
                        .is_some() =>
                {
                    Interior::Comment
                }
                interior => interior,
            }
        };
        starts.map(interior).collect()
    }

    pub fn starts_with_comment(&self) -> bool {
        self.comment_at(0).is_some()
    }

    /// Where the comments at its end begin.
    fn code_end(&self) -> usize {
        let mut end = self.text.len();
        while let Some(comment) = end.checked_sub(1).and_then(|last| self.comment_at(last)) {
            end = lines::skip_space_back(&self.text, comment.start);
        }
        end
    }

    /// Whether it ends in a comment that would take in the rest of its line.
    pub fn ends_in_line_comment(&self) -> bool {
        let last = self
            .text
            .len()
            .checked_sub(1)
            .and_then(|last| self.comment_at(last));
        last.is_some_and(|comment| {
            ["#", "//"]
                .iter()
                .any(|mark| self.text[comment.clone()].starts_with(mark))
        })
    }

    /// Whether it is more than simple statements on one line.
    pub fn needs_own_line(&self) -> bool {
        let nodes = self.nodes();
        let has_block = |node: &Node| {
            node.own_body()
                .is_some_and(|body| body.container.shape == Shape::Indented)
        };
        self.starts_with_comment()
            || nodes
                .iter()
                .any(|node| has_block(node) || node.start().row != nodes[0].start().row)
    }

    /// How far its first block is indented from the line that opens it.
    pub fn step(&self) -> Option<&str> {
        self.nodes().first()?.body()?.step()
    }

    pub fn confuses_grammar(&self) -> bool {
        self.parsed.syntax().has_errors()
    }

    pub fn errors(&self) -> usize {
        let problems = self.parsed.problems();
        problems
            .iter()
            .filter(|problem| !problem.needs_context)
            .count()
            + usize::from(self.confuses_grammar())
    }

    /// Whether it parses as members of the sort that `body` has.
    pub fn is_all_in(&self, body: Body) -> bool {
        let fits = |node: &Node| {
            node.membership()
                .is_some_and(|(own, _)| own.container().open == body.container().open)
        };
        !self.confuses_grammar() && self.nodes().iter().all(fits)
    }

    /// Whether it closes the body that it is for, and opens another to make up for that.
    fn breaks_out(&self) -> bool {
        let bodies = self.parsed.outline.bodies.iter();
        let around = bodies
            .filter(|body| {
                body.inside.range().start < self.offset && self.offset <= body.inside.range().end
            })
            .max_by_key(|body| body.inside.range().start);
        around.is_some_and(|body| {
            body.closed && body.inside.range().end < self.offset + self.text.len()
        }) && self.errors() == 0
    }

    /// Its text without a comma of its own, and if `terminate`, with the terminator that it may need.
    pub fn as_members_of(&self, body: Body, terminate: bool) -> Result<MemberText, EditError> {
        let (code, comments) = self.text.split_at(self.code_end());
        let nodes = self.nodes();
        // A YAML value without its key is well-formed where the key was the only one.
        if !body.container().only.is_empty()
            && nodes.is_empty()
            && !code.is_empty()
            && !self.confuses_grammar()
        {
            return Err(EditError::NotAMember);
        }
        // Where a YAML list is flush with its key, a key among its items would be the parent's.
        let is_of_other_kind = |new: &Node| {
            body.container().only.contains(&new.kind())
                && body.member(0).is_some_and(|old| old.kind() != new.kind())
        };
        if body.owner().role() == Role::Key
            && body.step().is_none()
            && nodes.first().is_some_and(is_of_other_kind)
        {
            return Err(EditError::NotAMember);
        }
        if self.breaks_out() {
            return Err(EditError::Merges(format!(
                "the end of {}",
                body.owner().id()
            )));
        }
        let mut code = code
            .strip_suffix(',')
            .filter(|_| body.container().has_commas())
            .unwrap_or(code)
            .to_owned();
        let last = nodes
            .last()
            .filter(|_| terminate && !code.ends_with([';', ',']));
        code.extend(last.and_then(|last| body.missing_terminator(*last)));
        Ok(MemberText {
            code,
            comments: comments.to_owned(),
        })
    }
}

pub(super) struct MemberText {
    pub code: String,
    /// The comments after the code. A separator goes between the two.
    pub comments: String,
}

impl MemberText {
    pub fn with(&self, separator: &str) -> String {
        let separator = if self.code.is_empty() { "" } else { separator };
        format!("{}{separator}{}", self.code, self.comments)
    }
}
