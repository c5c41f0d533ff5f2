//! CSS.

mod structure;

use tree_sitter::Node;

use super::*;
use crate::lines::collapse;

static GRAMMAR: Grammar = Grammar::new(tree_sitter_css::LANGUAGE);

pub(super) static LANGUAGE: Language = Language {
    name: "css",
    extensions: &["css"],
    grammar: Some(&GRAMMAR),
    definitions: &[
        Definition {
            name: prelude,
            value: block,
            ..Definition::new(
                &[
                    "rule_set",
                    "media_statement",
                    "supports_statement",
                    "scope_statement",
                    "at_rule",
                    "keyframes_statement",
                    "keyframe_block",
                ],
                Role::Section,
            )
        },
        Definition {
            name: property,
            ..Definition::new(&["declaration"], Role::Key)
        },
    ],
    containers: &[
        Container {
            kinds: &["stylesheet"],
            ..Container::WHOLE
        },
        Container::braces(&["block", "keyframe_block_list"]),
    ],
    terminated: &["declaration"],
    prologue: &["@charset", "@import"],
    identifiers: &["plain_value", "property_name", "keyframes_name"],
    strings: &["string_value"],
    nests_in_expressions: false,
    mask: Some(structure::mask),
    check: Check::Strict(structure::check),
    ..Language::BASE
};

fn block(node: Node) -> Option<Node> {
    child_of_kind(node, "block").or_else(|| child_of_kind(node, "keyframe_block_list"))
}

// Names are read from the text, because a masked tree has no parts to read them from.

fn prelude<'t>(node: Node, text: &'t str) -> Naming<'t> {
    let prelude = block(node).map(|block| collapse(&text[node.start_byte()..block.start_byte()]));
    let Some(prelude) = prelude.filter(|it| !it.is_empty()) else {
        return Naming::Nothing;
    };
    match prelude.strip_prefix("@keyframes ") {
        Some(animation) => Naming::Name(animation.to_owned().into()),
        None => Naming::Name(prelude.into()),
    }
}

fn property<'t>(node: Node, text: &'t str) -> Naming<'t> {
    let property = text_of(node, text).split_once(':');
    property.map_or(Naming::Nothing, |(name, _)| {
        Naming::Name(name.trim().into())
    })
}
