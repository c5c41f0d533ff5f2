//! PHP.

use tree_sitter::Node;

use super::*;
use crate::check::Problem;

static GRAMMAR: Grammar = Grammar::new(tree_sitter_php::LANGUAGE_PHP);

pub(super) static LANGUAGE: Language = Language {
    name: "php",
    extensions: &["php", "phtml"],
    interpreters: &["php"],
    grammar: Some(&GRAMMAR),
    definitions: &[
        Definition::new(
            &["function_definition", "method_declaration"],
            Role::Function,
        ),
        Definition::new(
            &[
                "class_declaration",
                "interface_declaration",
                "trait_declaration",
                "enum_declaration",
            ],
            Role::Class,
        ),
        // `namespace Shop;` holds nothing, so it is a plain statement.
        Definition {
            name: |node, text| {
                let has_body = node.child_by_field_name("body").is_some();
                name_from(node.child_by_field_name("name").filter(|_| has_body), text)
            },
            ..Definition::namespace(&["namespace_definition"])
        },
        Definition::new(&["enum_case"], Role::Key),
        assigned(&["property_element", "const_element"], Role::Key),
        assigned(&["assignment_expression"], Role::Variable),
    ],
    containers: &[
        Container {
            kinds: &["program"],
            open: &["php_tag"],
            until_at: Some(closing_tag),
            ..Container::WHOLE
        },
        Container::braces(&[
            "compound_statement",
            "declaration_list",
            "enum_declaration_list",
            "switch_block",
        ]),
        Container::case(&["case_statement", "default_statement", "colon_block"]),
        Container {
            trailing_comma: true,
            ..Container::list(&["match_block"], Role::Element)
        },
        Container {
            when: |_, named| named,
            trailing_comma: true,
            ..Container::list(&["array_creation_expression"], Role::Element)
        },
        Container {
            open_at: Some(|node| {
                end_before(
                    child_of_kind(node, "property_element")
                        .or(child_of_kind(node, "const_element")),
                )
            }),
            when: |node, _| child_of_kind(node, ",").is_some(),
            ..Container::declarators(&["property_declaration", "const_declaration"])
        },
    ],
    namespaces: &["namespace_definition"],
    governors: table::C_GOVERNORS,
    wrappers: &[
        "property_declaration",
        "const_declaration",
        "expression_statement",
    ],
    clauses: &[
        "else_if_clause",
        "else_clause",
        "catch_clause",
        "finally_clause",
    ],
    functions: &[
        "function_definition",
        "method_declaration",
        "anonymous_function",
        "arrow_function",
    ],
    decorators: &["attribute_list"],
    absorbed: &[";"],
    prologue: &["declare(", "declare (", "namespace "],
    identifiers: &["name", "variable_name"],
    strings: &[
        "string",
        "encapsed_string",
        "heredoc",
        "nowdoc",
        "shell_command_expression",
    ],
    labels: &[
        ("expression_statement", "expr"),
        ("namespace_use_declaration", "use"),
        ("else_if_clause", "elseif"),
        ("array_element_initializer", "item"),
        ("match_conditional_expression", "arm"),
        ("text_interpolation", "text"),
    ],
    body_marks: Some(*b"{{:"),
    indent: Some("    "),
    interior: |node, _| {
        matches!(node.kind(), "text" | "text_interpolation").then_some(Interior::Verbatim)
    },
    check: Check::Tree(check),
    ..Language::BASE
};

/// Named by its first child, with the last as its value. `$size` is also found as `size`.
const fn assigned(kinds: &'static [&'static str], role: Role) -> Definition {
    fn target(node: Node) -> Option<Node> {
        node.child(0)
            .filter(|it| matches!(it.kind(), "name" | "variable_name"))
    }
    Definition {
        name: |node, text| name_from(target(node), text),
        value: |node| node.child(node.child_count().checked_sub(1)?),
        standing: |node, text| {
            Some(Standing {
                alias: Some(text_of(target(node)?, text).strip_prefix('$')?.into()),
                ..Standing::default()
            })
        },
        ..Definition::new(kinds, role)
    }
}

/// Where the `?>` is after which no more code comes.
fn closing_tag(program: Node) -> Option<usize> {
    let last = program.child(program.child_count().checked_sub(1)?)?;
    let is_final = last.kind() == "text_interpolation" && child_of_kind(last, "php_tag").is_none();
    is_final.then(|| last.start_byte())
}

/// What the grammar lets through and PHP does not.
fn check(node: Node, _: &str) -> Option<Problem> {
    match node.kind() {
        "try_statement" => lone_try(node),
        _ => None,
    }
}
