//! TypeScript: the tables of JavaScript, and what types add.

use oxc_span::SourceType;
use tree_sitter::Node;

use super::javascript::{JAVASCRIPT, strict};
use super::*;

static GRAMMAR: Grammar = Grammar::new(tree_sitter_typescript::LANGUAGE_TYPESCRIPT);
static GRAMMAR_WITH_JSX: Grammar = Grammar::new(tree_sitter_typescript::LANGUAGE_TSX);

pub(super) static LANGUAGE: Language = TYPESCRIPT;

pub(super) static WITH_JSX: Language = Language {
    name: "tsx",
    family: Some(TYPESCRIPT.name),
    extensions: &["tsx"],
    interpreters: &[],
    grammar: Some(&GRAMMAR_WITH_JSX),
    check: Check::Strict(|text| strict::check(text, SourceType::tsx())),
    ..TYPESCRIPT
};

/// In a declaration file, constants need no value and functions no body.
pub(super) static DECLARATIONS: Language = Language {
    extensions: &[],
    interpreters: &[],
    claims: |path, _| {
        [".d.ts", ".d.mts", ".d.cts"]
            .iter()
            .any(|it| path.ends_with(it))
    },
    check: Check::Strict(|text| strict::check(text, SourceType::d_ts())),
    ..TYPESCRIPT
};

const TYPESCRIPT: Language = Language {
    name: "typescript",
    extensions: &["ts", "mts", "cts"],
    interpreters: &["ts-node", "tsx", "deno"],
    grammar: Some(&GRAMMAR),
    definitions: joined!(DEFINITIONS, JAVASCRIPT.definitions),
    containers: joined!(CONTAINERS, JAVASCRIPT.containers),
    wrappers: joined!(&["ambient_declaration"], JAVASCRIPT.wrappers),
    absorbed: joined!(&[","], JAVASCRIPT.absorbed),
    free_comments: &["/// <"],
    identifiers: joined!(&["type_identifier"], JAVASCRIPT.identifiers),
    strings: joined!(&["template_literal_type"], JAVASCRIPT.strings),
    labels: joined!(&[("ambient_declaration", "declare")], JAVASCRIPT.labels),
    check: Check::Strict(|text| strict::check(text, SourceType::ts())),
    ..JAVASCRIPT
};

const DEFINITIONS: &[Definition] = &[
    keyed(
        &[
            "function_signature",
            "method_signature",
            "abstract_method_signature",
        ],
        Role::Function,
    ),
    Definition {
        name: |_, _| Naming::Name("new".into()),
        ..Definition::new(&["construct_signature"], Role::Function)
    },
    Definition::new(
        &[
            "abstract_class_declaration",
            "interface_declaration",
            "enum_declaration",
            "type_alias_declaration",
        ],
        Role::Class,
    ),
    Definition {
        name: key,
        ..Definition::namespace(&["internal_module", "module"])
    },
    keyed(&["public_field_definition", "enum_assignment"], Role::Key),
    Definition {
        value: |node| node.child_by_field_name("type")?.named_child(0),
        ..keyed(&["property_signature"], Role::Key)
    },
    // An enum's variant that has no value.
    Definition {
        name: |node, text| name_from(Some(node), text),
        ..Definition::new(&["property_identifier"], Role::Key)
    },
];

const CONTAINERS: &[Container] = &[
    MEMBER_TYPES,
    Container {
        kinds: &["object_type"],
        when: |node, named| named || extends_alias(node),
        ..MEMBER_TYPES
    },
    Container::list(&["enum_body"], Role::Element),
];

const MEMBER_TYPES: Container = Container {
    separator: Separator::Either,
    ..Container::braces(&["interface_body"])
};

const fn keyed(kinds: &'static [&'static str], role: Role) -> Definition {
    Definition {
        name: key,
        ..Definition::new(kinds, role)
    }
}

fn key<'t>(node: Node, text: &'t str) -> Naming<'t> {
    key_from(node.child_by_field_name("name"), text)
}

/// Whether it is the braces of `type Props = Base & { … }`.
fn extends_alias(object: Node) -> bool {
    let mut outer = std::iter::successors(object.parent(), Node::parent);
    outer
        .find(|it| it.kind() != "intersection_type")
        .is_some_and(|it| it.kind() == "type_alias_declaration")
}
