//! Syntax errors, and telling the new ones from those that were there before.

use std::ops::Range;

use crate::document::Document;
use crate::language::{Check, Language};
use crate::lines::{self, Point};
use crate::syntax::{self, Layer, Syntax};

/// A syntax error, as it is reported.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SyntaxError {
    pub start: Point,
    pub end: Point,
    pub message: String,
    /// The line that holds it, or the part of a long line around it.
    pub text: String,
}

/// A syntax error, as a checker finds it.
#[derive(Debug, Clone)]
pub(crate) struct Problem {
    pub range: Range<usize>,
    pub message: String,
    /// Whether it is about a name, like a repeated key, and so cannot follow from another error.
    pub is_about_names: bool,
    /// Whether code elsewhere could put it right, like an unknown alias.
    pub needs_context: bool,
}

impl Problem {
    pub fn new(range: Range<usize>, message: impl ToString) -> Self {
        Self {
            range,
            message: message.to_string(),
            is_about_names: false,
            needs_context: false,
        }
    }
}

impl Document {
    pub fn syntax_errors(&self) -> Vec<SyntaxError> {
        self.report(&self.problems())
    }

    pub(crate) fn problems(&self) -> Vec<Problem> {
        self.problems
            .get_or_init(|| problems(self.language(), self.text(), &self.syntax()))
            .clone()
    }

    pub(crate) fn report(&self, problems: &[Problem]) -> Vec<SyntaxError> {
        const SHOWN: usize = 100;
        let text = self.text();
        let report = |Problem { range, message, .. }: &Problem| {
            // An error at the very end is about the last thing before it.
            let at = if text[range.start..].trim().is_empty() {
                lines::skip_space_back(text, range.start)
            } else {
                range.start
            };
            let from = lines::line_start(text, at)
                .max(text.floor_char_boundary(at.saturating_sub(SHOWN - 20)));
            SyntaxError {
                start: self.point(at),
                end: self.point(range.end),
                message: message.clone(),
                text: lines::prefix(&text[from..lines::line_end(text, at)], SHOWN).to_owned(),
            }
        };
        problems.iter().take(10).map(report).collect()
    }
}

/// In order, with offsets that are safe to slice at.
pub(crate) fn problems(language: &Language, text: &str, syntax: &Syntax) -> Vec<Problem> {
    let mut problems = syntax::with_deep_stack(|| match (&syntax.layers[..], &language.check) {
        ([], Check::Strict(check)) => check(text),
        (layers, _) => layers
            .iter()
            .flat_map(|layer| check_layer(layer, text))
            .collect(),
    });
    for Problem { range, .. } in &mut problems {
        *range = text.floor_char_boundary(range.start)
            ..text.ceil_char_boundary(range.end.max(range.start));
    }
    problems.sort_by_key(|problem| problem.range.start);
    problems
}

fn check_layer(layer: &Layer, text: &str) -> Vec<Problem> {
    let mut problems = Vec::new();
    match layer.language.check {
        Check::Strict(check) => {
            let start = layer.range.start;
            let code = &text[layer.range.clone()];
            // An element that only has a `src` holds nothing to check.
            if start == 0 || !code.trim().is_empty() {
                problems = check(code);
            }
            for Problem { range, .. } in &mut problems {
                *range = start + range.start..start + range.end;
            }
        }
        Check::Tree(check) => syntax::walk(layer.root(), |node| {
            problems.extend(grammar_problem(node).or_else(|| check(node, text)));
            !node.is_error()
        }),
        Check::Lenient(check) => syntax::walk(layer.root(), |node| {
            problems.extend(check(node, text));
            true
        }),
    }
    problems
}

fn grammar_problem(node: tree_sitter::Node) -> Option<Problem> {
    if node.is_missing() {
        // The place to look is where the unfinished thing starts.
        let start = node
            .parent()
            .map_or(node.start_byte(), |parent| parent.start_byte());
        let missing = node.kind().replace('_', " ");
        return Some(Problem::new(
            start..node.end_byte(),
            format!("this lacks its `{missing}`"),
        ));
    }
    let hides_error = node.has_error()
        && !node
            .children(&mut node.walk())
            .any(|child| child.has_error());
    (node.is_error() || hides_error)
        .then(|| Problem::new(node.byte_range(), "this is unexpected or unfinished"))
}

/// How the problems of a text differ after an edit.
pub(crate) struct Difference {
    pub added: Vec<Problem>,
    /// Whether an old one is gone. A parser may then reach others that it used to hide.
    pub fixed_any: bool,
    /// Where the first old one is now. Past it, a parser's complaints prove nothing.
    pub first_old: Option<usize>,
}

impl Difference {
    /// `follow` takes an offset of `old` to its place in `new`.
    pub fn between(
        old: &Document,
        new: &Document,
        mut added: Vec<Problem>,
        follow: impl Fn(usize) -> usize,
    ) -> Self {
        let problems = old.problems();
        let mut fixed_any = false;
        for problem in &problems {
            let (moved_to, line) = (
                follow(problem.range.start),
                old.line_at(problem.range.start).trim(),
            );
            let is_same = |other: &Problem| {
                other.message == problem.message
                    && (other.range.start == moved_to
                        || new.line_at(other.range.start).trim() == line)
            };
            match added.iter().position(is_same) {
                Some(at) => drop(added.remove(at)),
                None => fixed_any = true,
            }
        }
        let first_old = problems.first().map(|problem| follow(problem.range.start));
        Self {
            added,
            fixed_any,
            first_old,
        }
    }
}
