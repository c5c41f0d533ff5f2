//! Searching a file whose outline is still kept, but not its tree.
//!
//! Parsing is nearly all the cost of a search. The outline shows which definitions and statements
//! lack the pattern's literals, and their lines are left out of the parse.

use std::ops::Range;

use carve_syntax::{Document, Language, Node, Role};

use super::pattern::{Found, Pattern};

/// `None` if only the whole tree can give the answer.
pub(super) fn search(
    pattern: &Pattern,
    document: &Document,
    should_stop: &dyn Fn() -> bool,
) -> Option<Vec<Found>> {
    if document.has_trees() || document.language().embeds() {
        return None;
    }
    let mut gaps = Vec::new();
    if !add_gaps(document.root(), pattern, pattern.kind()?, &mut gaps)? {
        return Some(Vec::new());
    }
    let point = |offset| {
        let point = document.point(offset);
        tree_sitter::Point::new(point.row, point.column)
    };
    let text = document.text();
    let starts = std::iter::once(0).chain(gaps.iter().map(|gap| gap.end));
    let ends = gaps.iter().map(|gap| gap.start).chain([text.len()]);
    let kept = starts.zip(ends).filter(|(start, end)| start < end);
    let kept = Vec::from_iter(kept.map(|(start_byte, end_byte)| tree_sitter::Range {
        start_byte,
        end_byte,
        start_point: point(start_byte),
        end_point: point(end_byte),
    }));
    let tree = parse(document.language(), text, &kept)?;
    let found = pattern.find(text, tree, should_stop)?;
    let is_whole = |it: &Found| {
        !gaps
            .iter()
            .any(|gap| gap.start < it.range.end && it.range.start < gap.end)
    };
    found.iter().all(is_whole).then_some(found)
}

/// The tree of these parts of a text, or of all of it, unless that has errors.
pub(super) fn parse(
    language: &'static Language,
    text: &str,
    parts: &[tree_sitter::Range],
) -> Option<tree_sitter::Tree> {
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&language.tree_sitter()?).ok()?;
    parser.set_included_ranges(parts).ok()?;
    let tree = parser.parse(text, None);
    tree.filter(|it| !it.root_node().has_error())
}

/// Adds the lines of `parent` that no match can touch. Returns whether any member may hold one.
fn add_gaps(
    parent: Node,
    pattern: &Pattern,
    kind: &str,
    gaps: &mut Vec<Range<usize>>,
) -> Option<bool> {
    if parent.is_kind(kind) && !pattern.ignores_statements {
        return None;
    }
    let text = parent.document().text();
    let mut may_match = false;
    for member in parent.children() {
        let role = member.role();
        // What is not a whole statement may be missed, as an `except` is by its `try`.
        let can_go = matches!(
            role,
            Role::Statement | Role::Function | Role::Class | Role::Variable
        ) || matches!(parent.role(), Role::File | Role::Class);
        let is_hopeful = pattern.may_match(member.source());
        if is_hopeful || !can_go {
            may_match |= is_hopeful;
            if role == Role::Class || pattern.ignores_statements {
                add_gaps(member, pattern, kind, gaps)?;
            }
            continue;
        }
        let Range { start, end } = member.range();
        let start = start - member.margin().len();
        if (start == 0 || text[..start].ends_with('\n')) && text[end..].starts_with('\n') {
            gaps.push(start..end + 1);
        }
    }
    Some(may_match)
}
