//! Jinja and Django templates.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::*;

static GRAMMAR: Grammar = Grammar::new(carve_jinja::LANGUAGE);

pub(super) static LANGUAGE: Language = Language {
    name: "jinja",
    extensions: &["jinja", "jinja2", "j2"],
    claims: |path, text| {
        super::html::LANGUAGE.has_extension(path.rsplit('.').next().unwrap_or(""))
            && text.contains("{%")
    },
    grammar: Some(&GRAMMAR),
    definitions: &[
        Definition {
            name,
            unique: true,
            ..Definition::new(&["block_statement"], Role::Section)
        },
        Definition {
            name,
            ..Definition::new(&["macro_statement"], Role::Function)
        },
        Definition {
            name: keyword,
            ..Definition::new(&["paired_statement", "tag"], Role::Statement)
        },
        Definition {
            name: keyword,
            ..Definition::new(&["branch"], Role::Clause)
        },
        Definition::unnamed(&["text", "raw_text"], Role::Text),
    ],
    containers: &[
        Container {
            kinds: &["source_file"],
            flow: Flow::Markup,
            ..Container::WHOLE
        },
        Container {
            flow: Flow::Markup,
            ..Container::between(
                &["block_statement", "macro_statement", "paired_statement"],
                &["start_tag"],
                &["branch", "end_tag"],
            )
        },
        Container {
            flow: Flow::Markup,
            ..Container::between(&["branch"], &["branch_tag"], &[])
        },
    ],
    transparent: &["body"],
    clauses: &["branch"],
    prologue: &["{% extends", "{%- extends", "{% load", "<!doctype"],
    identifiers: &["identifier"],
    strings: &["string"],
    nests_in_expressions: false,
    is_preformatted,
    check: Check::Tree(|_, _| None),
    ..Language::BASE
};

/// The HTML around the tags is not parsed, so this looks a short way back for an open element.
fn is_preformatted(text: &str, offset: usize) -> bool {
    const REACH: usize = 8000;
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"</?(?i-u:pre|textarea)[ \t\n>]").expect("the pattern is valid")
    });
    let above = &text[text.floor_char_boundary(offset.saturating_sub(REACH))..offset];
    let last = TAG.find_iter(above).last();
    last.is_some_and(|tag| !tag.as_str().starts_with("</"))
}

/// A field of the node, or of the tag that opens it.
fn field<'t>(node: Node<'t>, name: &str) -> Option<Node<'t>> {
    node.child_by_field_name(name)
        .or_else(|| node.child(0)?.child_by_field_name(name))
}

fn name<'t>(node: Node, text: &'t str) -> Naming<'t> {
    name_from(field(node, "name"), text)
}

fn keyword<'t>(node: Node, text: &'t str) -> Naming<'t> {
    field(node, "keyword").map_or(Naming::Nothing, |it| {
        Naming::Label(text_of(it, text).into())
    })
}
