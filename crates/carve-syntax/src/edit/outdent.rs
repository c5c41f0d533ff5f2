//! Indenting a snippet that starts with a label or a directive, which its members do not line up with.
//!
//! ```text
//! class Jar {               class Jar {
//!  public:                   public:
//!   int width;       →        int width;
//! };                         private:
//!                             int height;
//!                           };
//! ```

use super::body::Body;
use super::fit::Slot;
use super::fitted::Fitted;
use super::indent::{self, Line};
use crate::language::Interior;
use crate::limit::Limit;
use crate::lines;
use crate::node::Node;

/// The indentation of the first line, and the snippet with its members where the others are.
pub(super) fn align(
    body: Body,
    slot: &Slot,
    fitted: &Fitted,
) -> Result<Option<(String, Fitted)>, Limit> {
    let nodes = fitted.nodes();
    let Some(&first) = nodes.first().filter(|it| it.is_outdented()) else {
        return Ok(None);
    };
    let labels = Vec::from_iter(nodes.iter().filter(|it| it.is_outdented()));

    let mut lines = Line::split(&fitted.text);
    for (row, (line, interior)) in lines.iter_mut().zip(fitted.interiors()).enumerate() {
        line.interior = interior;
        if let Some(label) = labels
            .iter()
            .find(|it| it.start().row == first.start().row + row)
        {
            (line.indent, line.interior) = (indent_of(**label, body).into(), Interior::Verbatim);
        }
    }
    let member = lines
        .iter()
        .find(|line| line.is_code() && !body.language().is_directive(line.content));
    let from = member.map_or(&*slot.indent, |line| &line.indent);
    let text = indent::join(&lines, |line| line.shifted(from, &slot.indent));
    Ok(Some((
        indent_of(first, body),
        Fitted::new(&slot.frame, text)?,
    )))
}

/// Like the last of its kind in `body`, or else where such a line usually is.
fn indent_of(label: Node, body: Body) -> String {
    match body.members().filter(|it| it.kind() == label.kind()).last() {
        Some(like) => like.indent(),
        None if body.language().is_directive(label.source()) => String::new(),
        None => lines::indent_at(body.document.text(), body.inside().end).to_owned(),
    }
}
