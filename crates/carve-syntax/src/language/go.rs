//! Go.

use tree_sitter::Node;

use super::*;
use crate::check::Problem;

static GRAMMAR: Grammar = Grammar::new(tree_sitter_go::LANGUAGE);

pub(super) static LANGUAGE: Language = Language {
    name: "go",
    extensions: &["go"],
    grammar: Some(&GRAMMAR),
    definitions: &[
        Definition::new(&["function_declaration", "method_elem"], Role::Function),
        Definition {
            standing: |node, text| {
                let receiver = child_of_kind(
                    node.child_by_field_name("receiver")?,
                    "parameter_declaration",
                )?;
                let own_type = type_name(receiver.child_by_field_name("type")?)?;
                Some(Standing::qualified(text_of(own_type, text)))
            },
            ..Definition::new(&["method_declaration"], Role::Function)
        },
        Definition::new(&["type_spec", "type_alias"], Role::Class),
        Definition {
            name: sole_name,
            value: |node| {
                let values = node.child_by_field_name("value")?;
                let value = values
                    .named_child(0)
                    .filter(|_| values.named_child_count() == 1)?;
                let is_literal = value.kind() == "composite_literal";
                value
                    .child_by_field_name("body")
                    .filter(|_| is_literal)
                    .or(Some(value))
            },
            ..Definition::new(&["const_spec", "var_spec"], Role::Variable)
        },
        Definition {
            name: |node, text| match node.child_by_field_name("name") {
                Some(_) => sole_name(node, text),
                None => name_from(node.child_by_field_name("type").and_then(type_name), text),
            },
            ..Definition::new(&["field_declaration"], Role::Key)
        },
        // One of the names in `X, Y int`.
        Definition {
            name: |node, text| name_from(Some(node), text),
            ..Definition::new(&["field_identifier"], Role::Key)
        },
        Definition {
            name: |node, text| name_from(Some(node).filter(|it| text_of(*it, text) != "_"), text),
            ..Definition::new(&["identifier"], Role::Variable)
        },
    ],
    containers: &[
        Container {
            kinds: &["source_file"],
            separator: Separator::Semicolon,
            ..Container::WHOLE
        },
        Container {
            separator: Separator::Semicolon,
            ..Container::braces(&["block", "field_declaration_list", "interface_type"])
        },
        Container::braces(&[
            "expression_switch_statement",
            "type_switch_statement",
            "select_statement",
        ]),
        Container {
            separator: Separator::Semicolon,
            ..Container::case(&[
                "expression_case",
                "type_case",
                "communication_case",
                "default_case",
            ])
        },
        Container {
            separator: Separator::Semicolon,
            ..Container::between(
                &[
                    "const_declaration",
                    "type_declaration",
                    "var_spec_list",
                    "import_spec_list",
                ],
                &["("],
                &[")"],
            )
        },
        Container {
            kinds: &["const_spec", "var_spec", "field_declaration"],
            until_at: Some(|node| {
                let mut cursor = node.walk();
                let last = node.children_by_field_name("name", &mut cursor).last();
                last.map(|it| it.end_byte())
            }),
            separator: Separator::Comma,
            when: |node, _| has_several(node, "name"),
            ..Container::WHOLE
        },
        Container {
            when: |_, named| named,
            trailing_comma: true,
            ..Container::list(&["literal_value"], Role::Element)
        },
    ],
    governors: &["labeled_statement"],
    wrappers: &["const_declaration", "type_declaration", "var_declaration"],
    transparent: &["statement_list"],
    conditionals: &["if_statement"],
    functions: &["function_declaration", "method_declaration", "func_literal"],
    prologue: &["package ", "import "],
    outdented: &["labeled_statement"],
    free_comments: &["//go:build", "// +build"],
    comment_mark: Some(b'/'),
    identifiers: &[
        "identifier",
        "type_identifier",
        "field_identifier",
        "package_identifier",
    ],
    strings: &["raw_string_literal", "interpreted_string_literal"],
    labels: &[
        ("expression_statement", "expr"),
        ("short_var_declaration", "var"),
        ("expression_switch_statement", "switch"),
        ("type_switch_statement", "switch"),
        ("expression_case", "case"),
        ("type_case", "case"),
        ("communication_case", "case"),
        ("default_case", "default"),
        ("import_spec", "import"),
        ("field_declaration", "fields"),
        ("keyed_element", "item"),
        ("literal_element", "item"),
    ],
    methods_stand_apart: true,
    body_marks: Some(*b"{{{"),
    indent: Some("\t"),
    needs_final_newline: true,
    check: Check::Tree(check),
    may_define,
    ..Language::BASE
};

/// Most sightings are in a comment, or are a type or a value that follows a dot.
fn may_define(text: &str, Sightings { offsets, is_wanted }: Sightings) -> bool {
    for word in offsets.map(|at| word_around(text, at)) {
        let line = text[crate::lines::line_start(text, word.start)..word.start].trim_start();
        let is_comment = line.starts_with("//") && !line.contains("*/");
        // An embedded field, like `*bufio.Reader`, has the name of its type, and starts its member.
        let is_member_of_other = line.strip_suffix('.').is_some_and(|qualified| {
            let lead =
                qualified.trim_end_matches(|c: char| c.is_alphanumeric() || "_* \t".contains(c));
            let is_alone = !qualified[lead.len()..]
                .trim()
                .trim_start_matches(['*', ' '])
                .contains([' ', '\t']);
            !(is_alone && (lead.is_empty() || lead.ends_with(['{', ';', '/'])))
                || text[word.end..].starts_with('(')
        });
        if !is_comment && !is_member_of_other && is_wanted(&text[word]) {
            return true;
        }
    }
    false
}

/// With several names, each is a node of its own. `_` is no name.
fn sole_name<'t>(node: Node, text: &'t str) -> Naming<'t> {
    let name = node.child_by_field_name("name");
    name_from(
        name.filter(|it| text_of(*it, text) != "_" && !has_several(node, "name")),
        text,
    )
}

/// `Stack` in `*list.Stack[T]`.
fn type_name(mut node: Node) -> Option<Node> {
    loop {
        node = match node.kind() {
            "type_identifier" => return Some(node),
            "qualified_type" => node.child_by_field_name("name")?,
            _ => node.named_child(0)?,
        };
    }
}

/// What the grammar lets through and the compiler does not.
fn check(node: Node, text: &str) -> Option<Problem> {
    const KEYWORDS: &[&str] = &[
        "break",
        "case",
        "chan",
        "const",
        "continue",
        "default",
        "defer",
        "else",
        "fallthrough",
        "for",
        "func",
        "go",
        "goto",
        "if",
        "import",
        "interface",
        "map",
        "package",
        "range",
        "return",
        "select",
        "struct",
        "switch",
        "type",
        "var",
    ];
    let starts_line = |part: Node| crate::lines::starts_line(text, part.start_byte());
    let (at, problem) = match node.kind() {
        "identifier" | "type_identifier" | "field_identifier" => {
            return keyword_as_name(node, text, KEYWORDS);
        }
        "source_file" => {
            let stray = stray_statement(node, |kind| {
                kind.ends_with("_statement") || matches!(kind, "short_var_declaration" | "block")
            });
            return stray.or_else(|| late_import(node));
        }
        "else" if starts_line(node) => (node, "`else` must be on the line of the `}` before it"),
        "literal_value" | "argument_list" | "parameter_list" => {
            let closing = node.child(node.child_count().checked_sub(1)?)?;
            let last = code_before(closing).filter(Node::is_named)?;
            let is_below = last.end_position().row < closing.start_position().row;
            is_below.then_some((last, "a comma must follow, since the line ends here"))?
        }
        _ => return None,
    };
    Some(Problem::new(at.byte_range(), problem))
}
