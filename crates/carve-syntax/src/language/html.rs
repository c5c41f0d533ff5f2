//! HTML, with the scripts and styles inside it.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::*;
use crate::check::Problem;

static GRAMMAR: Grammar = Grammar::new(tree_sitter_html::LANGUAGE);

pub(super) static LANGUAGE: Language = Language {
    name: "html",
    extensions: &["html", "htm"],
    grammar: Some(&GRAMMAR),
    definitions: &[
        Definition {
            name,
            unique: true,
            ..Definition::new(&["element", "script_element", "style_element"], Role::Key)
        },
        Definition::unnamed(&["text", "entity"], Role::Text),
    ],
    containers: &[
        Container {
            kinds: &["document"],
            flow: Flow::Markup,
            ..Container::WHOLE
        },
        Container {
            flow: Flow::Markup,
            ..Container::between(&["element"], &["start_tag"], &["end_tag"])
        },
    ],
    prologue: &["<!doctype"],
    strings: &["quoted_attribute_value"],
    nests_in_expressions: false,
    interior: |node, text| {
        let keeps_space = node.kind() == "element" && is_one_of(node, text, &["pre", "textarea"]);
        keeps_space.then_some(Interior::Verbatim)
    },
    swallows: |node, text| node.kind() == "element" && is_one_of(node, text, VOID),
    embedded: Some(embedded),
    mask: Some(mask),
    check: Check::Tree(unclosed),
    ..Language::BASE
};

const VOID: &[&str] = &[
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source",
    "track", "wbr",
];

const END_TAG_OPTIONAL: &[&str] = &[
    "html", "head", "body", "p", "li", "dt", "dd", "rt", "rp", "option", "optgroup", "caption",
    "colgroup", "thead", "tbody", "tfoot", "tr", "td", "th",
];

fn tag<'t>(element: Node, text: &'t str) -> &'t str {
    let name = element.child(0).and_then(|start| start.named_child(0));
    name.map_or("", |name| text_of(name, text))
}

fn is_one_of(element: Node, text: &str, tags: &[&str]) -> bool {
    let tag = tag(element, text);
    tags.iter().any(|it| it.eq_ignore_ascii_case(tag))
}

fn attribute<'t>(element: Node, text: &'t str, name: &str) -> Option<&'t str> {
    let start = element.child(0)?;
    start
        .named_children(&mut start.walk())
        .find_map(|attribute| {
            let is_it = text_of(attribute.named_child(0)?, text).eq_ignore_ascii_case(name);
            let value = text_of(attribute.named_child(1)?, text)
                .trim_matches(['"', '\''])
                .trim();
            (is_it && !value.is_empty()).then_some(value)
        })
}

fn name<'t>(element: Node, text: &'t str) -> Naming<'t> {
    let tag = tag(element, text).to_ascii_lowercase();
    match attribute(element, text, "id") {
        Some(id) => Naming::Name(format!("{tag}#{}", crate::lines::collapse(id)).into()),
        None => Naming::Label(tag.into()),
    }
}

fn embedded<'t>(node: Node<'t>, text: &str) -> Option<(&'static Language, Node<'t>)> {
    let language = match node.kind() {
        "style_element" => &super::css::LANGUAGE,
        "script_element" => match attribute(node, text, "type")
            .map(str::to_ascii_lowercase)
            .as_deref()
        {
            None | Some("module" | "text/javascript" | "application/javascript" | "text/babel") => {
                &super::javascript::LANGUAGE
            }
            Some(other) if other.ends_with("json") || other == "importmap" => {
                &super::json::LANGUAGE
            }
            Some(_) => return None,
        },
        _ => return None,
    };
    Some((language, child_of_kind(node, "raw_text")?))
}

/// Browsers read a `<`, `>` or `&` that starts nothing as text, and the grammar does not.
fn mask(text: &str, masked: &mut [u8]) {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        let tag = r#"<[a-z/!](?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*>?"#;
        let pattern = format!(
            r"(?is)<!--.*?-->|<script\b.*?</script>|<style\b.*?</style>|{tag}|&#?\w+;|[<>&]"
        );
        Regex::new(&pattern).expect("the pattern is valid")
    });
    for stray in MARKUP.find_iter(text).filter(|found| found.len() == 1) {
        masked[stray.start()] = b'_';
    }
}

fn unclosed(node: Node, text: &str) -> Option<Problem> {
    if node.kind() == "erroneous_end_tag" {
        return Some(Problem::new(
            node.byte_range(),
            "this end tag closes nothing",
        ));
    }
    let start = node.child(0).filter(|it| it.kind() == "start_tag")?;
    let is_closed = node.child(node.child_count() - 1)?.kind() == "end_tag";
    (!is_closed && !is_one_of(node, text, VOID) && !is_one_of(node, text, END_TAG_OPTIONAL)).then(
        || {
            Problem::new(
                start.byte_range(),
                format!("<{}> is never closed", tag(node, text)),
            )
        },
    )
}
