//! Swift.

use tree_sitter::Node;

use super::*;
use crate::check::Problem;
use crate::lines;

static GRAMMAR: Grammar = Grammar::new(tree_sitter_swift::LANGUAGE);

pub(super) static LANGUAGE: Language = Language {
    name: "swift",
    extensions: &["swift"],
    interpreters: &["swift"],
    grammar: Some(&GRAMMAR),
    definitions: &[
        Definition {
            name: |node, text| name_from(function_name(node), text),
            standing: with_labels,
            ..Definition::new(
                &[
                    "function_declaration",
                    "protocol_function_declaration",
                    "init_declaration",
                    "deinit_declaration",
                    "subscript_declaration",
                    "macro_declaration",
                ],
                Role::Function,
            )
        },
        Definition {
            name: |node, text| match extended_type(node, text) {
                Some(_) => extension_name(node, text),
                None => name_from(node.child_by_field_name("name"), text),
            },
            standing: |node, text| {
                Some(Standing::with_home(Home::Type(
                    extended_type(node, text)?.into(),
                )))
            },
            ..Definition::new(&["class_declaration"], Role::Class)
        },
        Definition::new(
            &[
                "protocol_declaration",
                "typealias_declaration",
                "associatedtype_declaration",
            ],
            Role::Class,
        ),
        Definition {
            name: |node, text| name_from(sole_name(node).and_then(bound_name), text),
            ..Definition::new(
                &["property_declaration", "protocol_property_declaration"],
                Role::Variable,
            )
        },
        Definition {
            name: |node, text| name_from(sole_name(node), text),
            ..Definition::new(&["enum_entry"], Role::Key)
        },
        // One of the names in `var a, b: Int`, or in `case a, b`.
        Definition {
            name: |node, text| name_from(bound_name(node), text),
            ..Definition::new(&["pattern"], Role::Variable)
        },
        Definition {
            name: |node, text| name_from(has_parent(node, &["enum_entry"]).then_some(node), text),
            ..Definition::new(&["simple_identifier"], Role::Key)
        },
    ],
    containers: &[
        Container {
            kinds: &["source_file"],
            separator: Separator::Semicolon,
            ..Container::WHOLE
        },
        BLOCK,
        Container {
            kinds: &["lambda_literal"],
            header: &["attribute", "capture_list", "lambda_function_type", "in"],
            ..BLOCK
        },
        Container {
            separator: Separator::Semicolon,
            filler: Some("break"),
            ..Container::case(&["switch_entry"])
        },
        Container {
            when: |node, named| {
                named && (node.named_child_count() > 0 || node.kind() == "array_literal")
            },
            flat_members: true,
            ..Container::list(&["array_literal", "dictionary_literal"], Role::Element)
        },
        Container {
            open_at: Some(|node| end_before(node.child_by_field_name("name"))),
            when: |node, _| has_several(node, "name"),
            flat_members: true,
            ..Container::declarators(&["enum_entry", "property_declaration"])
        },
    ],
    transparent: &["statements"],
    clauses: &["catch_block"],
    conditionals: &["if_statement"],
    functions: &[
        "function_body",
        "computed_property",
        "willset_didset_block",
        "lambda_literal",
    ],
    decorators: &["attribute"],
    modifiers: &["modifiers"],
    outdented: &["directive"],
    veils: |text| {
        Veil::over_conditional_attributes(text, |line| {
            let (name, arguments) = line.split_once('(').unwrap_or((line, ")"));
            name.starts_with('@')
                && !name.contains(' ')
                && arguments.find(')') == arguments.len().checked_sub(1)
        })
    },
    directives: &["#if", "#el", "#endif"],
    comments: &["comment", "multiline_comment", "shebang_line"],
    free_comments: &["// MARK:"],
    comment_mark: Some(b'/'),
    identifiers: &["simple_identifier", "type_identifier"],
    strings: &[
        "line_string_literal",
        "multi_line_string_literal",
        "raw_string_literal",
        "regex_literal",
    ],
    labels: &[
        ("property_declaration", "var"),
        ("control_transfer_statement", "return"),
        ("switch_entry", "case"),
        ("enum_entry", "case"),
        ("catch_block", "catch"),
        ("computed_getter", "get"),
        ("computed_setter", "set"),
        ("willset_clause", "willSet"),
        ("didset_clause", "didSet"),
    ],
    body_marks: Some(*b"{{{"),
    indent: Some("    "),
    needs_final_newline: true,
    check: Check::Tree(check),
    ..Language::BASE
};

const BLOCK: Container = Container {
    separator: Separator::Semicolon,
    ..Container::braces(&[
        "class_body",
        "enum_class_body",
        "protocol_body",
        "function_body",
        "computed_property",
        "computed_getter",
        "computed_setter",
        "computed_modify",
        "willset_didset_block",
        "willset_clause",
        "didset_clause",
        "if_statement",
        "guard_statement",
        "for_statement",
        "while_statement",
        "repeat_while_statement",
        "do_statement",
        "catch_block",
        "switch_statement",
    ])
};

fn function_name(node: Node) -> Option<Node> {
    match node.kind() {
        "deinit_declaration" => child_of_kind(node, "deinit"),
        "subscript_declaration" => child_of_kind(node, "subscript"),
        "macro_declaration" => child_of_kind(node, "simple_identifier"),
        _ => node.child_by_field_name("name"),
    }
}

/// A function is also found as Swift spells it, `add(_:to:)`, which tells most overloads apart.
fn with_labels(node: Node, text: &str) -> Option<Standing> {
    let mut cursor = node.walk();
    let parameters = node
        .children(&mut cursor)
        .filter(|it| it.kind() == "parameter");
    let labels = parameters.filter_map(|it| child_of_kind(it, "simple_identifier"));
    let labels = String::from_iter(labels.flat_map(|label| [text_of(label, text), ":"]));
    Some(Standing {
        alias: Some(format!("{}({labels})", text_of(function_name(node)?, text)).into()),
        ..Standing::default()
    })
}

fn sole_name(node: Node) -> Option<Node> {
    node.child_by_field_name("name")
        .filter(|_| !has_several(node, "name"))
}

fn bound_name(pattern: Node) -> Option<Node> {
    pattern.child_by_field_name("bound_identifier")
}

/// `Shelf::Slot` for `extension Shelf.Slot<T>`.
fn extended_type(node: Node, text: &str) -> Option<String> {
    let is_extension = node.child_by_field_name("declaration_kind")?.kind() == "extension";
    let name = text_of(
        node.child_by_field_name("name").filter(|_| is_extension)?,
        text,
    );
    Some(lines::collapse(name.split('<').next()?).replace('.', "::"))
}

/// `extension Jar`, or `extension Jar: Equatable`.
fn extension_name<'t>(node: Node, text: &'t str) -> Naming<'t> {
    let own_type = node
        .child_by_field_name("name")
        .map_or("", |it| text_of(it, text));
    let mut cursor = node.walk();
    let protocols = node
        .children(&mut cursor)
        .filter(|it| it.kind() == "inheritance_specifier");
    let protocols = Vec::from_iter(protocols.map(|it| text_of(it, text))).join(", ");
    let colon = if protocols.is_empty() { "" } else { ": " };
    Naming::Name(lines::collapse(&format!("extension {own_type}{colon}{protocols}")).into())
}

/// What the grammar lets through and the compiler does not.
fn check(node: Node, text: &str) -> Option<Problem> {
    match node.kind() {
        "line_string_literal" if !text_of(node, text).contains("\\(") => {
            unclosed_string(node, text)
        }
        _ => None,
    }
}
