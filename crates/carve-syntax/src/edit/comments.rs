//! The comments and punctuation around a node that go with it.

use std::ops::Range;

use crate::language::{Role, Separator};
use crate::lines;
use crate::node::Node;

/// Phrases that make a comment at the top of a file the file's own, with the lines that follow.
const LICENCE_MARKS: &[&str] = &[
    "copyright",
    "©",
    "(c) 19",
    "(c) 20",
    "spdx-",
    "@license",
    "/*!",
    "licensed under",
    "licensed to",
    "licenced under",
    "license:",
    "licence:",
    "mit licen",
    "bsd licen",
    "apache licen",
    "public licen",
    "all rights reserved",
    "this file is part of",
    "this source code",
    "released under",
    "distributed under",
];

/// Phrases of one-line directives that are about the whole file.
const DIRECTIVE_MARKS: &[&str] = &[
    "-*-",
    "# coding",
    "# encoding",
    "vim:",
    "@ts-check",
    "@ts-nocheck",
    "@flow",
    "eslint-env",
    "eslint-disable ",
    "yaml-language-server",
    "#:schema",
    "#cloud-config",
    "shellcheck shell",
    "flake8:",
    "mypy:",
    "ruff:",
    "frozen_string_literal",
    "# typed:",
    "swift-tools-version",
    "<reference ",
    "@file",
];

/// What follows a node and goes with it.
pub(super) struct Tail {
    /// Its comma or semicolon, on this line or a later one.
    pub separator: Option<usize>,
    /// The comment that ends its line.
    pub comment: Option<Range<usize>>,
    /// The end of the node, and of those two where they are on its line.
    pub end: usize,
}

impl Node<'_> {
    /// The start of the comments directly above it, or else its own.
    pub(super) fn comment_start(self) -> usize {
        let (text, syntax) = (self.document.text(), self.document.syntax());
        let mut comments: Vec<Range<usize>> = Vec::new();
        let mut start = self.range().start;
        loop {
            let above = lines::skip_space_back(text, start);
            let comment = above
                .checked_sub(1)
                .and_then(|last| syntax.comment_at(last));
            let is_attached = |comment: &Range<usize>| {
                let starts_with = |marks: &[&str]| {
                    marks
                        .iter()
                        .any(|mark| text[comment.clone()].starts_with(mark))
                };
                let language = self.language();
                (lines::blank_lines(text, above, start) == 0 || starts_with(language.bound_comments))
                    && !starts_with(language.free_comments)
                    && lines::starts_line(text, comment.start)
                    // One that is indented further ends the block above.
                    && self.document.node_around(comment.clone()).contains(self)
            };
            let Some(comment) = comment.filter(is_attached) else {
                break;
            };
            start = comment.start;
            comments.push(comment);
        }
        comments.reverse();
        let is_first = self
            .membership()
            .is_some_and(|(body, position)| position == 0 && body.is_top_level());
        let own = if is_first {
            &comments[file_header_length(text, &comments)..]
        } else {
            &comments
        };
        own.first()
            .map_or(self.range().start, |comment| comment.start)
    }

    /// Its start, with the comments above it if they are its own. A comment above a statement is
    /// often about the next few, so it stays.
    pub(super) fn owned_start(self) -> usize {
        match self.name().is_some() || matches!(self.role(), Role::Item | Role::Element) {
            true => self.comment_start(),
            false => self.range().start,
        }
    }

    pub(super) fn tail(self) -> Tail {
        let (text, syntax, own_end) = (
            self.document.text(),
            self.document.syntax(),
            self.range().end,
        );
        let comment_at = |at: usize| syntax.comment_at(at).filter(|comment| comment.start == at);
        let mut next = lines::skip_space(text, own_end);
        while let Some(comment) = comment_at(next) {
            next = lines::skip_space(text, comment.end);
        }
        let is_on_line = lines::on_one_line(text, own_end, next);
        let separator = self
            .membership()
            .and_then(|(body, _)| match body.container().separator {
                Separator::Comma | Separator::TupleComma => {
                    text[next..].starts_with(',').then_some(next)
                }
                Separator::Semicolon if is_on_line && next < body.inside().end => {
                    text[next..].starts_with(';').then_some(next)
                }
                _ => None,
            });
        let end = separator
            .filter(|_| is_on_line)
            .map_or(own_end, |at| at + 1);
        let next = end + lines::indent_of(&text[end..]).len();
        let comment = comment_at(next).filter(|comment| lines::ends_line(text, comment.end));
        Tail {
            separator,
            end: comment.as_ref().map_or(end, |comment| comment.end),
            comment,
        }
    }
}

/// How many of the comments at the top of a file are about the file.
fn file_header_length(text: &str, comments: &[Range<usize>]) -> usize {
    let text_of = |at: usize| &text[comments[at].clone()];
    let holds = |at: usize, marks: &[&str]| {
        let comment = text_of(at).to_lowercase();
        marks.iter().any(|mark| comment.contains(mark))
    };
    let is_line = |at: usize| text_of(at).starts_with('#') || text_of(at).starts_with("//");
    let end_of = |at: usize| match holds(at, LICENCE_MARKS) {
        true if is_line(at) => Some(
            (at..comments.len())
                .find(|&it| !is_line(it))
                .unwrap_or(comments.len()),
        ),
        true => Some(at + 1),
        false => (text_of(at).starts_with("#!") || holds(at, DIRECTIVE_MARKS)).then_some(at + 1),
    };
    (0..comments.len()).filter_map(end_of).max().unwrap_or(0)
}
