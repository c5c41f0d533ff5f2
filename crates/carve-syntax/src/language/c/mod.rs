//! C. Its tables are the base of those of C++.

mod conditionals;
mod lexer;
mod macros;
pub(super) mod names;
mod quirks;
mod words;

use tree_sitter::Node;

use super::*;
use crate::check::Problem;

static GRAMMAR: Grammar = Grammar::new(tree_sitter_c::LANGUAGE);

pub(super) static LANGUAGE: Language = C;

pub(super) const C: Language = Language {
    name: "c",
    extensions: &["c", "h"],
    grammar: Some(&GRAMMAR),
    definitions: &[
        declared(&["function_definition"], Role::Function),
        declared(
            &["struct_specifier", "union_specifier", "enum_specifier"],
            Role::Class,
        ),
        declared(&["type_definition"], Role::Class),
        Definition {
            role_of: names::role,
            value: |node| {
                node.child_by_field_name("declarator")?
                    .child_by_field_name("value")
            },
            ..declared(&["declaration"], Role::Variable)
        },
        Definition {
            role_of: names::role,
            value: |node| node.child_by_field_name("default_value"),
            ..declared(&["field_declaration"], Role::Key)
        },
        // One of the names in `int a, *b;`.
        Definition {
            name: |node, text| match has_parent(node, DECLARATIONS) {
                true => names::name(node, text),
                false => Naming::Nothing,
            },
            role_of: |node| has_parent(node, &["field_declaration"]).then_some(Role::Key),
            ..Definition::new(DECLARATORS, Role::Variable)
        },
        Definition::new(&["enumerator"], Role::Key),
        Definition::new(&["preproc_def"], Role::Variable),
        Definition::new(&["preproc_function_def"], Role::Function),
    ],
    containers: &[
        Container {
            kinds: &["translation_unit"],
            ..Container::WHOLE
        },
        Container::braces(&[
            "compound_statement",
            "field_declaration_list",
            "declaration_list",
        ]),
        Container::case(&["case_statement"]),
        Container::list(&["enumerator_list"], Role::Element),
        Container {
            when: |_, named| named,
            ..Container::list(&["initializer_list"], Role::Element)
        },
        Container {
            when: |node, _| names::is_list(node),
            flat_members: true,
            ..Container::declarators(DECLARATIONS)
        },
        Container {
            kinds: &[
                "preproc_if",
                "preproc_ifdef",
                "preproc_elif",
                "preproc_elifdef",
                "preproc_else",
            ],
            open_at: Some(|node| {
                let test = ["condition", "name"].map(|field| node.child_by_field_name(field));
                Some(test[0].or(test[1]).or(node.child(0))?.end_byte())
            }),
            until: &["#endif", "preproc_elif", "preproc_elifdef", "preproc_else"],
            wraps_file: true,
            ..Container::WHOLE
        },
    ],
    governors: table::C_GOVERNORS,
    wrappers: &["linkage_specification"],
    clauses: &[
        "else_clause",
        "preproc_elif",
        "preproc_elifdef",
        "preproc_else",
    ],
    functions: &["function_definition"],
    decorators: &["attribute_declaration", "attribute_specifier"],
    absorbed: &[";"],
    terminated: &["struct_specifier", "union_specifier", "enum_specifier"],
    prologue: &["#pragma once", "#define "],
    outdented: &[
        "preproc_if",
        "preproc_ifdef",
        "preproc_def",
        "preproc_function_def",
        "preproc_call",
        "preproc_include",
        "labeled_statement",
    ],
    directives: &["#"],
    comment_mark: Some(b'/'),
    identifiers: &["identifier", "type_identifier", "field_identifier"],
    strings: &["string_literal"],
    labels: &[
        ("expression_statement", "expr"),
        ("declaration", "var"),
        ("field_declaration", "fields"),
        ("compound_statement", "block"),
        ("preproc_include", "include"),
        ("preproc_def", "define"),
        ("preproc_call", "directive"),
        ("preproc_if", "if"),
        ("preproc_ifdef", "ifdef"),
        ("preproc_elif", "elif"),
        ("preproc_elifdef", "elif"),
        ("preproc_else", "else"),
        ("linkage_specification", "extern"),
        ("struct_specifier", "struct"),
        ("enum_specifier", "enum"),
        ("initializer_list", "item"),
        ("initializer_pair", "item"),
    ],
    body_marks: Some(*b"{{{"),
    indent: Some("    "),
    // A macro's text is not parsed, so a string may run over its lines.
    interior: |node, _| {
        matches!(
            node.kind(),
            "preproc_def" | "preproc_function_def" | "preproc_call"
        )
        .then_some(Interior::Verbatim)
    },
    needs_final_newline: true,
    veils,
    check: Check::Tree(check),
    ..Language::BASE
};

const DECLARATIONS: &[&str] = &["declaration", "field_declaration", "type_definition"];

const DECLARATORS: &[&str] = &[
    "identifier",
    "field_identifier",
    "type_identifier",
    "init_declarator",
    "pointer_declarator",
    "reference_declarator",
    "array_declarator",
    "function_declarator",
];

pub(super) const fn declared(kinds: &'static [&'static str], role: Role) -> Definition {
    Definition {
        name: names::name,
        standing: names::standing,
        ..Definition::new(kinds, role)
    }
}

/// What the preprocessor would have dealt with, before a compiler parsed the text.
fn veils(text: &str) -> Vec<Veil> {
    let (mut tokens, comments) = lexer::tokens(text);
    let crossing = conditionals::crossing(&tokens);
    let ranges = crossing
        .iter()
        .map(|run| tokens[run.start].start..tokens[run.end - 1].end());
    let blank = |range| Veil::new(range, "");
    let mut veils = outermost(ranges.chain(comments).map(blank).collect());
    let mut pending = veils.iter().peekable();
    tokens.retain(|token| {
        while pending.next_if(|it| it.range.end <= token.start).is_some() {}
        pending.peek().is_none_or(|it| token.start < it.range.start)
    });
    veils.extend(macros::veils(text, &tokens));
    veils.extend(quirks::veils(&tokens));
    outermost(veils)
}

/// In order, and without those that start inside another.
fn outermost(mut veils: Vec<Veil>) -> Vec<Veil> {
    veils.sort_by_key(|it| (it.range.start, std::cmp::Reverse(it.range.end)));
    veils.dedup_by(|later, earlier| later.range.start < earlier.range.end);
    veils
}

/// What the grammar lets through and a compiler does not.
fn check(node: Node, text: &str) -> Option<Problem> {
    const KEYWORDS: &[&str] = &[
        "break", "case", "continue", "do", "else", "for", "goto", "if", "return", "switch", "while",
    ];
    match node.kind() {
        "identifier" | "type_identifier" | "field_identifier" => {
            keyword_as_name(node, text, KEYWORDS)
        }
        "translation_unit" | "declaration_list" => {
            // A macro's call may be anything, and so may the block after it.
            stray_statement(node, |kind| {
                kind.ends_with("_statement")
                    && !matches!(kind, "expression_statement" | "compound_statement")
            })
        }
        "preproc_call" => {
            let directive = text_of(node.child(0)?, text).trim_start_matches(['#', ' ', '\t']);
            matches!(directive, "endif" | "else" | "elif")
                .then(|| Problem::new(node.byte_range(), "this follows no `#if`"))
        }
        _ => None,
    }
}
