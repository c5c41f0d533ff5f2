//! The one statement that an `if`, a loop or a label holds without braces.
//!
//! ```text
//! if (full)              if (full) {
//!     drain();      →        warn();
//!                            drain();
//!                        }
//! ```
//!
//! Without the braces, a second statement would always run. Deleting the only one would put the
//! next in its place.

use super::EditError;
use super::plan::Plan;
use crate::lines;
use crate::node::Node;
use crate::splice::Splice;
use crate::syntax::Syntax;

/// Where the header above `node` ends, and whether it is a label.
fn header(node: Node) -> Option<(usize, bool)> {
    let (start, syntax) = (node.part?.span.range().start, node.document.syntax());
    let (own, header) = syntax.governed_at(start)?;
    (own.kind() == node.kind()).then(|| (header.end_byte(), header.kind() == ":"))
}

/// Where braces would open. A label needs none, and they would hide a loop from it.
fn header_end(node: Node) -> Option<usize> {
    header(node).and_then(|(end, is_label)| (!is_label).then_some(end))
}

/// `node` with its label, which is the member that inserts go by.
pub(super) fn label_of(node: Node) -> Option<Node> {
    header(node).filter(|&(_, is_label)| is_label)?;
    node.parent()
}

pub(super) fn delete(node: Node) -> Option<Plan> {
    let (text, own, header) = (node.document.text(), node.range(), header_end(node)?);
    let (range, new) = match text.get(header..own.start)?.trim().is_empty() {
        true => (header..own.end, " {}"),
        false => (own, "{}"),
    };
    Some(Plan::removing(vec![Splice::replace(range, new)]))
}

/// Replaces `node` with `new` in braces, unless `new` stands there as one statement.
pub(super) fn update(node: Node, new: &str) -> Result<Option<Plan>, EditError> {
    let Some(header) = header_end(node) else {
        return Ok(None);
    };
    let (text, own) = (node.document.text(), node.range());
    let edited = [&text[..own.start], new, &text[own.end..]].concat();
    let syntax = Syntax::parse(node.document.language(), &edited, None)?;
    let written = own.start..own.start + new.len();
    if syntax
        .path_to(own.start)
        .any(|(_, it)| it.byte_range() == written)
    {
        return Ok(None);
    }
    let outer = lines::indent_at(text, header);
    let between = &text[header..own.start];
    let braced = format!(" {{{between}{new}\n{outer}}}");
    Ok(Some(Plan::fragment(node, header..own.end, braced)))
}
