//! Rules that several languages have, and that their grammars do not enforce.

use tree_sitter::Node;

use super::text_of;
use crate::check::Problem;

/// A grammar reads a keyword as a name wherever the keyword itself cannot stand.
pub(super) fn keyword_as_name(name: Node, text: &str, keywords: &[&str]) -> Option<Problem> {
    let word = text_of(name, text);
    let problem = || Problem::new(name.byte_range(), format!("`{word}` cannot stand here"));
    keywords.contains(&word).then(problem)
}

/// The first child of a file or namespace whose kind `is_statement`.
pub(super) fn stray_statement(node: Node, is_statement: fn(&str) -> bool) -> Option<Problem> {
    let mut cursor = node.walk();
    let mut children = node.named_children(&mut cursor);
    let stray = children.find(|it| !it.is_extra() && is_statement(it.kind()))?;
    Some(Problem::new(
        stray.byte_range(),
        "a statement must be inside a function",
    ))
}

pub(super) fn lone_try(node: Node) -> Option<Problem> {
    let is_alone = node.child_by_field_name("body")?.end_byte() == node.end_byte();
    is_alone.then(|| Problem::new(node.byte_range(), "`catch` or `finally` must follow"))
}

/// For a language in which only `"""` may span lines.
pub(super) fn unclosed_string(string: Node, text: &str) -> Option<Problem> {
    let source = text_of(string, text);
    let is_broken =
        source.contains('\n') && !source.starts_with("\"\"\"") && !source.contains("${");
    is_broken.then(|| Problem::new(string.byte_range(), "this string is never closed"))
}

/// An import below a definition, in a language that wants them all at the top.
pub(super) fn late_import(file: Node) -> Option<Problem> {
    let is_import = |it: &Node| it.kind() == "import_declaration";
    let is_header = |it: &Node| it.is_extra() || is_import(it) || it.kind().starts_with("package_");
    let mut cursor = file.walk();
    let late = file
        .named_children(&mut cursor)
        .skip_while(is_header)
        .find(is_import)?;
    Some(Problem::new(
        late.byte_range(),
        "an import must come before the definitions",
    ))
}
