//! Markdown, at the level of blocks.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::*;
use crate::check::Problem;
use crate::limit::{Limit, NESTING_LIMIT};
use crate::lines;

static GRAMMAR: Grammar = Grammar::new(tree_sitter_md::LANGUAGE);

pub(super) static LANGUAGE: Language = Language {
    name: "markdown",
    extensions: &["md", "markdown"],
    grammar: Some(&GRAMMAR),
    definitions: &[
        Definition {
            name: title,
            level,
            ..Definition::new(&["atx_heading", "setext_heading"], Role::Section)
        },
        Definition::unnamed(&["link_reference_definition"], Role::Statement),
        Definition {
            value: |node| child_of_kind(node, "list"),
            ..Definition::unnamed(&["list_item"], Role::Statement)
        },
    ],
    containers: &[
        Container {
            kinds: &["document"],
            header: FRONT_MATTER,
            member: Role::Paragraph,
            flow: Flow::Prose,
            ..Container::WHOLE
        },
        Container {
            kinds: &["list"],
            flow: Flow::Prose,
            ..Container::WHOLE
        },
    ],
    // The grammar's sections ignore underlined headings, so the outline nests by level itself.
    transparent: &["section"],
    comments: &[],
    labels: &[
        ("fenced_code_block", "code"),
        ("indented_code_block", "code"),
        ("list_item", "item"),
        ("pipe_table", "table"),
        ("block_quote", "quote"),
        ("html_block", "html"),
    ],
    nests_in_expressions: false,
    indent: None,
    screen,
    needs_final_newline: true,
    mask: Some(mask),
    check: Check::Lenient(|node, text| {
        unclosed_fence(node).or_else(|| unclosed_comment(node, text))
    }),
    ..Language::BASE
};

const FRONT_MATTER: &[&str] = &["minus_metadata", "plus_metadata"];

fn title<'t>(node: Node, text: &'t str) -> Naming<'t> {
    let content = node.child_by_field_name("heading_content");
    let content = content.map_or("", |it| text_of(it, text)).trim();
    let closed = content.trim_end_matches('#');
    let title = if closed.ends_with(' ') {
        closed
    } else {
        content
    };
    Naming::Name(if title.is_empty() {
        "#".into()
    } else {
        lines::collapse(title).into()
    })
}

fn level(node: Node) -> Option<usize> {
    node.children(&mut node.walk()).find_map(|child| {
        let rest = child
            .kind()
            .strip_prefix("atx_h")
            .or(child.kind().strip_prefix("setext_h"))?;
        rest.get(..1)?.parse().ok()
    })
}

/// Any text is Markdown, but an open fence turns the rest of the file into code.
fn unclosed_fence(node: Node) -> Option<Problem> {
    let mut cursor = node.walk();
    let fences = node
        .children(&mut cursor)
        .filter(|it| it.kind() == "fenced_code_block_delimiter");
    (node.kind() == "fenced_code_block" && fences.count() < 2).then(|| {
        Problem::new(
            node.start_byte()..node.start_byte() + 3,
            "this code fence is never closed",
        )
    })
}

/// An open comment hides the rest of the file.
fn unclosed_comment(node: Node, text: &str) -> Option<Problem> {
    let is_open = |html: &str| html.trim_start().starts_with("<!--") && !html.contains("-->");
    (node.kind() == "html_block" && is_open(text_of(node, text))).then(|| {
        Problem::new(
            node.start_byte()..node.start_byte() + 4,
            "this comment is never closed",
        )
    })
}

/// Empty table cells, or an escape after `[`, can make the grammar lose the headings that follow.
fn mask(text: &str, masked: &mut [u8]) {
    static MISREAD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)\|\||\[\\|^[ \t>]*\|[ \t]*$").expect("the pattern is valid")
    });
    for found in MISREAD.find_iter(text) {
        masked[found.start() + found.as_str().trim_end().len() - 1] = b'x';
    }
}

/// The grammar aborts the process when too many quotes and lists are open at once.
fn screen(text: &str) -> Result<bool, Limit> {
    let depth = |line: &str| {
        let is_marker = |c: char| c.is_ascii_digit() || " \t>-+*.)".contains(c);
        let markers = &line[..line.len() - line.trim_start_matches(is_marker).len()];
        let count = |set: &[char]| markers.matches(set).count();
        let has_marker = !markers.trim().is_empty();
        usize::from(has_marker)
            * (count(&['>']) + count(&[' ']).min(markers.len() / 2) + 2 * count(&['\t']))
    };
    match text.lines().any(|line| depth(line) > NESTING_LIMIT) {
        true => Err(Limit::Nesting),
        false => Ok(true),
    }
}
