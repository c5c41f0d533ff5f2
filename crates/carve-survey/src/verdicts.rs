//! Edits that change a definition: a harmless one must be accepted, and a harmful one refused.

use carve_syntax::{Edit, Node, Role, Token};

use crate::tally::{Tally, expect_text};
use crate::write_back::apply;

pub fn survey(node: Node, tally: &Tally) {
    if !matches!(node.role(), Role::Function | Role::Class) {
        return;
    }
    let (document, source, range) = (node.document(), node.source(), node.range());
    let update = |snippet: &str| apply(document, Edit::Update { node, snippet });
    let is_code = |at: usize| !matches!(document.token(at..at + 1), Token::String(_));

    let opening = source.find("{\n").or(source.find(")\n"));
    if let Some(at) = opening
        .map(|at| range.start + at + 1)
        .filter(|&at| is_code(at))
    {
        let mut wanted = document.text().to_owned();
        wanted.insert(at, '\n');
        let edited = update(&wanted[range.start..=range.end]);
        let result = edited.and_then(|it| expect_text(&wanted, it.document.text()));
        tally.record("takes a blank line", node, result);
    }

    let code = source.trim_end_matches(';');
    let unclosed = code.strip_suffix('}').or(code.strip_suffix(" end"));
    if let Some(unclosed) = unclosed.filter(|_| node.children().next().is_some()) {
        let result = update(unclosed).map_or(Ok(()), |_| Err("  accepted".to_owned()));
        tally.record("refuses a lost closing", node, result);
    }
}
