//! Rust.

use tree_sitter::Node;

use super::*;
use crate::check::Problem;
use crate::lines;

static GRAMMAR: Grammar = Grammar::new(tree_sitter_rust::LANGUAGE);

pub(super) static LANGUAGE: Language = Language {
    name: "rust",
    extensions: &["rs"],
    interpreters: &["rust-script", "cargo"],
    grammar: Some(&GRAMMAR),
    definitions: &[
        Definition::new(
            &[
                "function_item",
                "function_signature_item",
                "macro_definition",
            ],
            Role::Function,
        ),
        Definition::new(
            &[
                "struct_item",
                "enum_item",
                "union_item",
                "trait_item",
                "mod_item",
                "type_item",
                "associated_type",
            ],
            Role::Class,
        ),
        Definition {
            name: impl_name,
            standing: |node, text| {
                let own_type = type_name(node.child_by_field_name("type")?, text);
                Some(Standing::with_home(Home::Type(own_type.into())))
            },
            ..Definition::new(&["impl_item"], Role::Class)
        },
        Definition::new(&["const_item", "static_item"], Role::Variable),
        Definition::new(&["field_declaration", "enum_variant"], Role::Key),
        Definition {
            name: statement_label,
            ..Definition::new(&["expression_statement"], Role::Statement)
        },
    ],
    containers: &[
        Container {
            kinds: &["source_file"],
            ..Container::WHOLE
        },
        Container::braces(&["block", "declaration_list"]),
        Container {
            separator: Separator::CommaOrBlock,
            ..Container::braces(&["match_block"])
        },
        list(&["field_declaration_list", "enum_variant_list"]),
        Container {
            when: |node, named| {
                let is_borrowed = || {
                    node.parent().is_some_and(|it| {
                        it.kind() == "reference_expression"
                            && has_parent(it, &["const_item", "static_item"])
                    })
                };
                child_of_kind(node, ";").is_none() && (named || is_borrowed())
            },
            ..list(&["array_expression"])
        },
    ],
    clauses: &["else_clause"],
    namespaces: &["mod_item"],
    functions: &["function_item", "closure_expression"],
    decorators: &["attribute_item"],
    absorbed: &[";"],
    prologue: &["#!["],
    comments: &["line_comment", "block_comment", "shebang"],
    bound_comments: &["/// ", "/** ", "/**\n"],
    free_comments: &["//!", "/*!"],
    comment_mark: Some(b'/'),
    identifiers: &[
        "identifier",
        "type_identifier",
        "field_identifier",
        "shorthand_field_identifier",
    ],
    strings: &["string_literal", "raw_string_literal"],
    labels: &[
        ("macro_invocation", "macro"),
        ("match_arm", "arm"),
        ("inner_attribute_item", "attribute"),
        ("foreign_mod_item", "extern"),
    ],
    methods_stand_apart: true,
    body_marks: Some(*b"{{{"),
    indent: Some("    "),
    check: Check::Strict(check),
    ..Language::BASE
};

const fn list(kinds: &'static [&'static str]) -> Container {
    Container {
        trailing_comma: true,
        ..Container::list(kinds, Role::Element)
    }
}

/// `if` and `return` are expressions to the grammar, but a reader knows them by their keyword.
fn statement_label<'t>(node: Node, _: &'t str) -> Naming<'t> {
    const KEYWORDS: &[&str] = &[
        "if", "match", "for", "while", "loop", "return", "break", "continue",
    ];
    let inner = node
        .child(0)
        .and_then(|it| it.kind().strip_suffix("_expression"));
    let keyword = KEYWORDS.iter().find(|it| Some(**it) == inner);
    Naming::Label((*keyword.unwrap_or(&"expr")).into())
}

/// `impl Tank`, or `impl From<u8> for Tank`.
fn impl_name<'t>(node: Node, text: &'t str) -> Naming<'t> {
    let Some(own_type) = node.child_by_field_name("type") else {
        return Naming::Nothing;
    };
    let implemented = node.child_by_field_name("trait").map(|it| {
        let arguments = it.child_by_field_name("type_arguments");
        let arguments = arguments.map_or("", |it| text_of(it, text));
        format!("{}{} for ", type_name(it, text), lines::collapse(arguments))
    });
    let own_type = type_name(own_type, text);
    Naming::Name(format!("impl {}{own_type}", implemented.unwrap_or_default()).into())
}

/// `Tank` for `&mut fuel::Tank<T>`. A type with no name, like `[T]`, is called as it is written.
fn type_name(mut node: Node, text: &str) -> String {
    loop {
        let field = match node.kind() {
            "generic_type" | "reference_type" | "pointer_type" => "type",
            "scoped_type_identifier" => "name",
            "dynamic_type" => "trait",
            _ => break,
        };
        let Some(inner) = node.child_by_field_name(field) else {
            break;
        };
        node = inner;
    }
    lines::collapse(text_of(node, text))
}

fn check(text: &str) -> Vec<Problem> {
    let is_shebang = text.starts_with("#!") && !text[2..].trim_start().starts_with('[');
    let skipped = if is_shebang {
        lines::line_end(text, 0)
    } else {
        0
    };
    let errors = syn::parse_str::<syn::File>(&text[skipped..]).err();
    let problem = |error: syn::Error| {
        let range = match error.span().byte_range() {
            // An error at the end of the input has no place of its own.
            range if range.end == 0 && error.to_string().contains("end of input") => {
                text.len()..text.len()
            }
            range => skipped + range.start..skipped + range.end,
        };
        match error.to_string().as_str() {
            "cannot parse string into token stream" => {
                Problem::new(range, "this bracket, quote or comment has no partner")
            }
            message => Problem::new(range, message),
        }
    };
    let problems = errors.into_iter().flatten().map(problem).collect();
    // The lexer would keep a copy of every text that this thread has checked.
    proc_macro2::extra::invalidate_current_thread_spans();
    problems
}
