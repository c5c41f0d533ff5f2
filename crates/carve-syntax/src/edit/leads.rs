//! What an update keeps of all that leads a definition: decorators, comments among them, `export`.

use std::ops::Range;

use super::Kept;
use super::fitted::Fitted;
use crate::language::Role;
use crate::lines;
use crate::node::Node;

/// Puts the old decorators and `export` on the new definition in `code`, if it has none.
pub(super) fn keep(old: Node, fitted: &Fitted, code: &mut String) -> Kept {
    let nodes = fitted.nodes();
    let same_name = nodes.iter().find(|new| new.name() == old.name());
    let Some(&new) = same_name
        .or_else(|| nodes.iter().find(|new| new.role() == old.role()))
        .or(nodes.first())
        .filter(|new| new.name().is_some())
    else {
        return Kept::default();
    };
    let (decorators, export) = (old.entry().decorators.range(), old.entry().export.range());
    let place = new.entry().decorators.range();
    let kept = Kept {
        decorators: !decorators.is_empty()
            && place.is_empty()
            && (new.role() != Role::Variable || old.role() == Role::Variable),
        export: !export.is_empty() && new.entry().export.range().is_empty(),
    };

    // Documentation below the decorators stays, as it would above them, unless the snippet has some.
    let is_documented = fitted.starts_with_comment() || !documentation(new).is_empty();
    let old_documentation = documentation(old);
    let old_decorators = decorators.start..old_documentation.start;
    let start = new.range().start;
    let in_order = match export.is_empty() || decorators.start < export.start {
        true => [
            (kept.decorators, old_decorators, start.max(place.start)),
            (!is_documented, old_documentation, new.head()),
            (kept.export, export, new.head()),
        ],
        false => [
            (kept.export, export, start),
            (kept.decorators, old_decorators, new.head()),
            (!is_documented, old_documentation, new.head()),
        ],
    };
    for (_, lead, at) in in_order.into_iter().rev().filter(|(is_kept, ..)| *is_kept) {
        code.insert_str(fitted.local(at).min(code.len()), &old.document.text()[lead]);
    }
    kept
}

/// The doc comments between the last decorator and the definition proper, as Rust allows.
fn documentation(node: Node) -> Range<usize> {
    let (text, syntax) = (node.document.text(), node.document.syntax());
    let decorators = node.entry().decorators.range();
    let above = |start: usize| {
        let comment = syntax.comment_at(lines::skip_space_back(text, start).checked_sub(1)?)?;
        let marks = node.language().bound_comments;
        let is_bound = marks.iter().any(|it| text[comment.start..].starts_with(it));
        (is_bound && decorators.contains(&comment.start)).then_some(comment.start)
    };
    let first = std::iter::successors(Some(decorators.end), |&start| above(start)).last();
    first.unwrap_or(decorators.end)..decorators.end
}
