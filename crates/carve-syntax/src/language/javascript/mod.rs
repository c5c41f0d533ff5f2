//! JavaScript, with JSX.

pub(super) mod strict;

use oxc_span::SourceType;
use tree_sitter::Node;

use super::*;

static GRAMMAR: Grammar = Grammar::new(tree_sitter_javascript::LANGUAGE);

pub(super) static LANGUAGE: Language = JAVASCRIPT;

/// TypeScript builds on these tables.
pub(super) const JAVASCRIPT: Language = Language {
    name: "javascript",
    extensions: &["js", "mjs", "cjs", "jsx"],
    interpreters: &["node", "nodejs", "bun", "zx"],
    grammar: Some(&GRAMMAR),
    definitions: &[
        Definition::new(
            &["function_declaration", "generator_function_declaration"],
            Role::Function,
        ),
        Definition {
            name: |node, text| key_from(node.child_by_field_name("name"), text),
            ..Definition::new(&["method_definition"], Role::Function)
        },
        Definition::new(&["class_declaration"], Role::Class),
        Definition {
            name: |node, text| {
                name_from(node.child_by_field_name("name").filter(is_plain_name), text)
            },
            ..Definition::new(&["variable_declarator"], Role::Variable)
        },
        Definition {
            name: assigned_name,
            value: |node| node.child_by_field_name("right"),
            ..Definition::new(&["assignment_expression"], Role::Variable)
        },
        Definition {
            name: default_export,
            ..Definition::new(&["export_statement"], Role::Variable)
        },
        Definition {
            name: |node, text| key_from(node.child_by_field_name("property"), text),
            ..Definition::new(&["field_definition"], Role::Key)
        },
        Definition {
            name: |node, text| key_from(node.child_by_field_name("key"), text),
            ..Definition::new(&["pair"], Role::Key)
        },
        Definition {
            name: |node, text| name_from(Some(node), text),
            ..Definition::new(&["shorthand_property_identifier"], Role::Key)
        },
        Definition {
            name: jsx_label,
            ..Definition::new(&["jsx_element", "jsx_self_closing_element"], Role::Element)
        },
        Definition::unnamed(&["jsx_text"], Role::Text),
    ],
    containers: &[
        Container {
            kinds: &["program"],
            separator: Separator::Semicolon,
            ..Container::WHOLE
        },
        Container {
            separator: Separator::Semicolon,
            ..Container::braces(&["statement_block", "class_body"])
        },
        Container::braces(&["switch_body"]),
        Container {
            separator: Separator::Semicolon,
            shape: Shape::Indented,
            ..Container::between(&["switch_case", "switch_default"], &[":"], &[])
        },
        Container {
            separator: Separator::Comma,
            when: |node, _| declares_several(node),
            ..Container::between(
                &["lexical_declaration", "variable_declaration"],
                &["const", "let", "var"],
                &[";"],
            )
        },
        Container {
            when: |node, named| named || holds_functions(node, 4),
            ..Container::list(&["object"], Role::Element)
        },
        Container {
            when: |_, named| named,
            ..Container::list(&["array"], Role::Element)
        },
        Container {
            member: Role::Element,
            flow: Flow::Markup,
            ..Container::between(
                &["jsx_element"],
                &["jsx_opening_element"],
                &["jsx_closing_element"],
            )
        },
    ],
    governors: table::C_GOVERNORS,
    wrappers: &[
        "export_statement",
        "lexical_declaration",
        "variable_declaration",
        "expression_statement",
    ],
    clauses: &["else_clause", "catch_clause", "finally_clause"],
    functions: FUNCTIONS,
    decorators: &["decorator"],
    export_keywords: &["export", "default"],
    absorbed: &[";"],
    terminates_with_brace: true,
    string_prologue: true,
    comments: &["comment", "html_comment", "hash_bang_line"],
    identifiers: &[
        "identifier",
        "property_identifier",
        "private_property_identifier",
        "shorthand_property_identifier",
        "shorthand_property_identifier_pattern",
    ],
    strings: &["string", "template_string"],
    labels: &[
        ("expression_statement", "expr"),
        ("lexical_declaration", "let"),
        ("variable_declaration", "var"),
        ("statement_block", "block"),
    ],
    body_marks: Some(*b"{{<"),
    check: Check::Strict(|text| strict::check(text, SourceType::jsx())),
    ..Language::BASE
};

const FUNCTIONS: &[&str] = &[
    "function_declaration",
    "generator_function_declaration",
    "method_definition",
    "function_expression",
    "generator_function",
    "arrow_function",
];

fn declares_several(node: Node) -> bool {
    let mut cursor = node.walk();
    let declarators = node
        .children(&mut cursor)
        .filter(|it| it.kind() == "variable_declarator");
    declarators.count() > 1 && node.parent().is_none_or(|it| it.kind() != "for_statement")
}

fn is_plain_name(node: &Node) -> bool {
    node.kind() == "identifier"
}

/// `exports.run = …` and `Pump.prototype.start = …` define something; `total = 0` only updates it.
fn assigned_name<'t>(node: Node, text: &'t str) -> Naming<'t> {
    let is_path = |target: &Node| {
        let mut parts = text_of(*target, text).split('.');
        parts.all(|part| {
            part.chars()
                .all(|c| c.is_alphanumeric() || matches!(c, '_' | '$'))
        })
    };
    let target = node.child_by_field_name("left");
    name_from(
        target
            .filter(|it| it.kind() == "member_expression")
            .filter(is_path),
        text,
    )
}

fn default_export<'t>(node: Node, _: &'t str) -> Naming<'t> {
    match node.child_by_field_name("value") {
        Some(_) => Naming::Name("default".into()),
        None => Naming::Nothing,
    }
}

fn jsx_label<'t>(node: Node, text: &'t str) -> Naming<'t> {
    let tag = node.child_by_field_name("open_tag").unwrap_or(node);
    let name = tag.child_by_field_name("name");
    Naming::Label(name.map_or("fragment", |name| text_of(name, text)).into())
}

/// Whether an object literal has methods, at most `depth` objects down.
fn holds_functions(object: Node, depth: usize) -> bool {
    object.named_children(&mut object.walk()).any(|member| {
        let value = member.child_by_field_name("value").unwrap_or(member);
        FUNCTIONS.contains(&value.kind())
            || value.kind() == "object" && depth > 0 && holds_functions(value, depth - 1)
    })
}
