//! TOML.

use tree_sitter::Node;

use super::*;
use crate::check::Problem;

static GRAMMAR: Grammar = Grammar::new(tree_sitter_toml_ng::LANGUAGE);

pub(super) static LANGUAGE: Language = Language {
    name: "toml",
    extensions: &["toml"],
    claims: |path, _| {
        matches!(
            path.rsplit('/').next(),
            Some("Cargo.lock" | "uv.lock" | "poetry.lock" | "Pipfile")
        )
    },
    grammar: Some(&GRAMMAR),
    definitions: &[
        Definition {
            name: key,
            value: |node| node.named_child(1),
            ..Definition::new(&["pair"], Role::Key)
        },
        Definition {
            name: key,
            ..Definition::new(TABLES, Role::Section)
        },
    ],
    containers: &[
        Container {
            kinds: &["document"],
            ..Container::WHOLE
        },
        Container {
            kinds: TABLES,
            open: &["]", "]]"],
            ..Container::WHOLE
        },
        Container::list(&["array"], Role::Item),
        // Before TOML 1.1, it had to stay on one line.
        Container {
            opens_up: false,
            ..Container::list(&["inline_table"], Role::Item)
        },
    ],
    strings: &["string"],
    comment_mark: Some(b'#'),
    labels: &[
        ("inline_table", "item"),
        ("array", "item"),
        ("string", "item"),
        ("integer", "item"),
    ],
    nests_in_expressions: false,
    dotted_names: true,
    name_within: Some(name_within),
    indent: Some("    "),
    mask: Some(mask),
    check: Check::Strict(check),
    ..Language::BASE
};

const TABLES: &[&str] = &["table", "table_array_element"];

fn key<'t>(node: Node, text: &'t str) -> Naming<'t> {
    let mut key = node.named_child(0);
    let mut parts = Vec::new();
    while let Some(dotted) = key.filter(|it| it.kind() == "dotted_key") {
        parts.extend(dotted.named_child(1));
        key = dotted.named_child(0);
    }
    if parts.is_empty() {
        return key_from(key, text);
    }
    let parts = key.into_iter().chain(parts.into_iter().rev());
    let parts: Vec<_> = parts.map(|part| unquoted(text_of(part, text))).collect();
    Naming::Name(parts.join(".").into())
}

/// `[a.b]` belongs to the `[[a]]` above it, and apart from it would belong to another.
fn name_within(outer: Node, inner: Node, text: &str) -> Option<String> {
    if outer.kind() != "table_array_element" || !TABLES.contains(&inner.kind()) {
        return None;
    }
    let (Naming::Name(outer), Naming::Name(inner)) = (key(outer, text), key(inner, text)) else {
        return None;
    };
    Some(inner.strip_prefix(&*outer)?.strip_prefix('.')?.to_owned())
}

/// The grammar predates TOML 1.1, whose inline tables may span lines and end with a comma.
fn mask(text: &str, masked: &mut [u8]) {
    use toml_parser::lexer::TokenKind;

    let mut brackets = Vec::new();
    let mut last_comma = None;
    for token in toml_parser::Source::new(text).lex() {
        let range = token.span().start()..token.span().end();
        let in_table = brackets.last() == Some(&TokenKind::LeftCurlyBracket);
        match token.kind() {
            TokenKind::Newline | TokenKind::Comment if in_table => masked[range].fill(b' '),
            TokenKind::Whitespace => {}
            kind => {
                match (kind, last_comma.take()) {
                    (TokenKind::RightCurlyBracket, Some(comma)) => masked[comma] = b' ',
                    (TokenKind::Comma, _) => last_comma = Some(range.start),
                    _ => {}
                }
                match kind {
                    TokenKind::LeftCurlyBracket | TokenKind::LeftSquareBracket => {
                        brackets.push(kind)
                    }
                    TokenKind::RightCurlyBracket | TokenKind::RightSquareBracket => {
                        _ = brackets.pop()
                    }
                    _ => {}
                }
            }
        }
    }
}

fn check(text: &str) -> Vec<Problem> {
    let (_, errors) = ::toml::de::DeTable::parse_recoverable(text);
    let problems = errors.iter().map(|error| Problem {
        is_about_names: error.message().contains("duplicate"),
        ..Problem::new(error.span().unwrap_or_default(), error.message())
    });
    problems.collect()
}
