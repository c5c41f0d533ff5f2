//! Finding quoted text in a node, at whatever indentation it was quoted.

use std::ops::Range;

use super::EditError;
use crate::lines;
use crate::node::Node;

/// The one place where `quote` stands.
pub(super) struct Quoted {
    pub range: Range<usize>,
    /// Whether its indentation is the file's too.
    pub is_exact: bool,
}

/// The node's comments are searched only if the node itself has no match.
pub(super) fn locate(node: Node, quote: &str) -> Result<Quoted, EditError> {
    if quote.is_empty() {
        return Err(EditError::OldTextEmpty);
    }
    let (document, text) = (node.document, node.document.text());
    let widened = |Range { start, end }| {
        let start = if lines::starts_line(text, start) {
            lines::line_start(text, start)
        } else {
            start
        };
        let end = if lines::ends_line(text, end) {
            (lines::line_end(text, end) + 1).min(text.len())
        } else {
            end
        };
        start..end
    };
    for region in [
        widened(node.range()),
        widened(node.comment_start()..node.tail().end),
    ] {
        for is_exact in [true, false] {
            let find = if is_exact {
                exact_matches
            } else {
                loose_matches
            };
            match &find(&text[region.clone()], quote)[..] {
                [] => {}
                [only] => {
                    return Ok(Quoted {
                        range: region.start + only.start..region.start + only.end,
                        is_exact,
                    });
                }
                several => {
                    let lines = several
                        .iter()
                        .map(|range| document.point(region.start + range.start).row + 1);
                    return Err(EditError::OldTextRepeated {
                        lines: lines.collect(),
                    });
                }
            }
        }
    }
    Err(EditError::OldTextMissing(node.id()))
}

/// Where `needle` starts, overlapping places included.
fn starts<'a>(text: &'a str, needle: &'a str) -> impl Iterator<Item = usize> + 'a {
    let find = move |from: usize| Some(from + text[from..].find(needle)?);
    std::iter::successors(find(0), move |&at| {
        (at < text.len()).then(|| find(text.ceil_char_boundary(at + 1)))?
    })
}

fn exact_matches(text: &str, quote: &str) -> Vec<Range<usize>> {
    starts(text, quote).map(|at| at..at + quote.len()).collect()
}

/// Matches with any white space at the start and end of each line.
fn loose_matches(text: &str, quote: &str) -> Vec<Range<usize>> {
    let mut wanted = quote
        .split('\n')
        .map(|line| line.trim_matches(lines::is_indent));
    let Some(first) = wanted.next().filter(|_| !quote.trim().is_empty()) else {
        return Vec::new();
    };
    let is_indented = !lines::indent_of(quote).is_empty();
    let match_at = |start: usize| {
        let rest = wanted
            .clone()
            .try_fold(&text[start + first.len()..], |rest, line| {
                let next_line = rest
                    .trim_start_matches(lines::is_indent)
                    .strip_prefix('\n')?;
                next_line
                    .trim_start_matches(lines::is_indent)
                    .strip_prefix(line)
            })?;
        Some(start..text.len() - rest.len())
    };
    let is_a_start =
        |&start: &usize| first.is_empty() || !is_indented || lines::starts_line(text, start);
    starts(text, if first.is_empty() { "\n" } else { first })
        .filter(is_a_start)
        .filter_map(match_at)
        .collect()
}
