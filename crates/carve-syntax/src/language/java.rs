//! Java.

use tree_sitter::Node;

use super::*;
use crate::check::Problem;

static GRAMMAR: Grammar = Grammar::new(tree_sitter_java::LANGUAGE);

pub(super) static LANGUAGE: Language = Language {
    name: "java",
    extensions: &["java"],
    interpreters: &["java"],
    grammar: Some(&GRAMMAR),
    definitions: &[
        Definition::new(
            &[
                "method_declaration",
                "constructor_declaration",
                "compact_constructor_declaration",
                "annotation_type_element_declaration",
            ],
            Role::Function,
        ),
        Definition::new(
            &[
                "class_declaration",
                "interface_declaration",
                "enum_declaration",
                "record_declaration",
                "annotation_type_declaration",
                "module_declaration",
            ],
            Role::Class,
        ),
        Definition {
            name: |node, text| {
                name_from(
                    sole_declarator(node).and_then(|it| it.child_by_field_name("name")),
                    text,
                )
            },
            value: |node| sole_declarator(node)?.child_by_field_name("value"),
            ..Definition::new(FIELDS, Role::Key)
        },
        Definition::new(
            &["variable_declarator", "enum_constant", "formal_parameter"],
            Role::Key,
        ),
    ],
    containers: &[
        Container {
            kinds: &["program"],
            ..Container::WHOLE
        },
        Container::braces(&[
            "block",
            "class_body",
            "constructor_body",
            "interface_body",
            "annotation_type_body",
            "module_body",
            "switch_block",
        ]),
        Container {
            header: &["switch_label", ":"],
            ..Container::case(&["switch_block_statement_group"])
        },
        Container {
            when: |node, _| has_parent(node, &["record_declaration"]),
            ..Container::list(&["formal_parameters"], Role::Element)
        },
        Container {
            until: &[";", "}"],
            then: Some(&Container::between(&["enum_body"], &[";"], &["}"])),
            ..Container::list(&["enum_body"], Role::Element)
        },
        Container::declarators(FIELDS),
        Container {
            when: |_, named| named,
            ..Container::list(&["array_initializer"], Role::Element)
        },
    ],
    transparent: &["enum_body_declarations"],
    clauses: &["catch_clause", "finally_clause"],
    conditionals: &["if_statement"],
    governors: table::C_GOVERNORS,
    functions: &[
        "method_declaration",
        "constructor_declaration",
        "lambda_expression",
    ],
    decorators: &["annotation", "marker_annotation"],
    modifiers: &["modifiers"],
    absorbed: &[";"],
    prologue: &["package ", "import ", "super(", "this("],
    comments: &["line_comment", "block_comment"],
    comment_mark: Some(b'/'),
    identifiers: &["identifier", "type_identifier"],
    strings: &["string_literal"],
    labels: &[
        ("expression_statement", "expr"),
        ("local_variable_declaration", "var"),
        ("field_declaration", "fields"),
        ("enhanced_for_statement", "for"),
        ("try_with_resources_statement", "try"),
        ("switch_block_statement_group", "case"),
        ("switch_rule", "case"),
        ("explicit_constructor_invocation", "expr"),
        ("static_initializer", "static"),
    ],
    body_marks: Some(*b"{{{"),
    indent: Some("    "),
    mask: Some(|text, masked| {
        if text.starts_with("#!") {
            masked[..2].copy_from_slice(b"//");
        }
    }),
    check: Check::Tree(check),
    ..Language::BASE
};

const FIELDS: &[&str] = &["field_declaration", "constant_declaration"];

fn sole_declarator(node: Node) -> Option<Node> {
    let declarator = node.child_by_field_name("declarator");
    declarator.filter(|_| !has_several(node, "declarator"))
}

/// What the grammar lets through and the compiler does not.
fn check(node: Node, text: &str) -> Option<Problem> {
    const KEYWORDS: &[&str] = &[
        "abstract",
        "break",
        "case",
        "catch",
        "class",
        "continue",
        "do",
        "else",
        "extends",
        "final",
        "finally",
        "for",
        "if",
        "implements",
        "import",
        "instanceof",
        "interface",
        "new",
        "package",
        "private",
        "protected",
        "public",
        "return",
        "static",
        "switch",
        "throw",
        "throws",
        "try",
        "while",
    ];
    match node.kind() {
        "identifier" | "type_identifier" => keyword_as_name(node, text, KEYWORDS),
        "program" => {
            stray_statement(node, |kind| kind.ends_with("_statement")).or_else(|| late_import(node))
        }
        "try_statement" => lone_try(node),
        "string_literal" => unclosed_string(node, text),
        _ => None,
    }
}
