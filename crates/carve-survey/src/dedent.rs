//! A node's source as someone would write it at another indentation.

use carve_syntax::{Node, Token};

/// The source with `margin` in place of the file's. The inside of a string stays as it is, unless
/// it is a docstring. `None` if a line of code lies left of the node, or the node starts mid-line.
pub fn with_margin(node: Node, margin: &str) -> Option<String> {
    let (document, own, source) = (node.document(), node.margin(), node.source());
    let keeps_space = ["<pre", "<textarea"]
        .iter()
        .any(|tag| node.language().name() == "html" && source.contains(tag));
    if node.start().column != own.len() && source.contains('\n') || keeps_space {
        return None;
    }
    let mut start = node.range().start;
    let mut lines = Vec::new();
    for line in source.split('\n') {
        let in_string = !lines.is_empty()
            && match document.token(start - 1..start) {
                Token::String(string) => {
                    string.end > start
                        && !(node.language().name() == "python"
                            && document.node_around(string.clone()).range() == string
                            && document.node_around(string).role() == carve_syntax::Role::Statement)
                }
                token => token == Token::QuotedAnnotation,
            };
        lines.push(match line.strip_prefix(own) {
            _ if lines.is_empty() => format!("{margin}{line}"),
            _ if in_string || line.is_empty() => line.to_owned(),
            // Dedenting would lose a line that is only the margin.
            Some(rest) if !rest.is_empty() => format!("{margin}{rest}"),
            _ => return None,
        });
        start += line.len() + 1;
    }
    Some(lines.join("\n"))
}
