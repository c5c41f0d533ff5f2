//! C#.

use tree_sitter::Node;

use super::*;
use crate::check::Problem;
use crate::lines;

static GRAMMAR: Grammar = Grammar::new(tree_sitter_c_sharp::LANGUAGE);

pub(super) static LANGUAGE: Language = Language {
    name: "csharp",
    extensions: &["cs", "csx"],
    interpreters: &["dotnet", "dotnet-script"],
    grammar: Some(&GRAMMAR),
    definitions: &[
        Definition::new(
            &[
                "method_declaration",
                "constructor_declaration",
                "local_function_statement",
            ],
            Role::Function,
        ),
        Definition {
            name: symbolic_name,
            ..Definition::new(
                &[
                    "destructor_declaration",
                    "indexer_declaration",
                    "operator_declaration",
                    "conversion_operator_declaration",
                ],
                Role::Function,
            )
        },
        // A bare `get;` would only lengthen the outline.
        Definition {
            name: |node, text| {
                let has_body = node.child_by_field_name("body").is_some();
                name_from(node.child_by_field_name("name").filter(|_| has_body), text)
            },
            ..Definition::new(&["accessor_declaration"], Role::Function)
        },
        Definition {
            standing: |node, text| {
                let is_partial = node
                    .children(&mut node.walk())
                    .any(|it| text_of(it, text) == "partial");
                is_partial.then(|| Standing::with_home(Home::Shared))
            },
            ..Definition::new(
                &[
                    "class_declaration",
                    "struct_declaration",
                    "interface_declaration",
                    "record_declaration",
                ],
                Role::Class,
            )
        },
        Definition::new(
            &[
                "enum_declaration",
                "union_declaration",
                "delegate_declaration",
            ],
            Role::Class,
        ),
        Definition::namespace(&["namespace_declaration", "file_scoped_namespace_declaration"]),
        Definition {
            name: |node, text| {
                name_from(
                    sole_declarator(node).and_then(|it| it.child_by_field_name("name")),
                    text,
                )
            },
            value: |node| {
                let declarator = sole_declarator(node)?;
                declarator.child(declarator.child_count().checked_sub(1)?)
            },
            ..Definition::new(FIELDS, Role::Key)
        },
        Definition::new(
            &[
                "property_declaration",
                "event_declaration",
                "enum_member_declaration",
                "variable_declarator",
                "parameter",
            ],
            Role::Key,
        ),
    ],
    containers: &[
        Container {
            kinds: &["compilation_unit"],
            ..Container::WHOLE
        },
        Container {
            kinds: &["file_scoped_namespace_declaration"],
            open: &[";"],
            wraps_file: true,
            ..Container::WHOLE
        },
        Container::braces(&[
            "block",
            "declaration_list",
            "accessor_list",
            "switch_body",
            "extension_body",
        ]),
        Container::case(&["switch_section"]),
        Container::list(
            &["enum_member_declaration_list", "switch_expression"],
            Role::Element,
        ),
        Container {
            when: |_, named| named,
            ..Container::list(
                &["initializer_expression", "collection_expression"],
                Role::Element,
            )
        },
        Container {
            when: |node, _| has_parent(node, &["record_declaration"]),
            ..Container::list(&["parameter_list"], Role::Element)
        },
        Container {
            open_at: Some(|node| Some(node.child_by_field_name("type")?.end_byte())),
            when: |node, _| child_of_kind(node, ",").is_some() && has_parent(node, FIELDS),
            ..Container::declarators(&["variable_declaration"])
        },
    ],
    namespaces: &["namespace_declaration", "file_scoped_namespace_declaration"],
    governors: table::C_GOVERNORS,
    wrappers: &["global_statement"],
    clauses: &["catch_clause", "finally_clause"],
    conditionals: &["if_statement"],
    functions: &[
        "method_declaration",
        "constructor_declaration",
        "local_function_statement",
        "lambda_expression",
    ],
    decorators: &["attribute_list"],
    outdented: &[
        "preproc_if",
        "preproc_elif",
        "preproc_else",
        "preproc_endif",
        "preproc_pragma",
        "preproc_nullable",
    ],
    veils: |text| {
        Veil::over_conditional_attributes(text, |line| {
            let is_global = line.starts_with("[assembly:") || line.starts_with("[module:");
            line.starts_with('[') && line.ends_with(']') && !is_global
        })
    },
    directives: &["#if", "#el", "#endif", "#pragma", "#nullable"],
    skips_else_branches: true,
    comments: &["comment", "documentation_comment", "shebang_directive"],
    comment_mark: Some(b'/'),
    identifiers: &["identifier"],
    strings: &[
        "string_literal",
        "verbatim_string_literal",
        "raw_string_literal",
        "interpolated_string_expression",
    ],
    labels: &[
        ("expression_statement", "expr"),
        ("global_statement", "statement"),
        ("local_declaration_statement", "var"),
        ("field_declaration", "fields"),
        ("using_directive", "using"),
        ("switch_section", "case"),
        ("switch_expression_arm", "arm"),
        ("preproc_if", "if"),
        ("preproc_else", "else"),
        ("preproc_endif", "endif"),
        ("preproc_region", "region"),
        ("preproc_endregion", "endregion"),
    ],
    dotted_names: true,
    body_marks: Some(*b"{{{"),
    indent: Some("    "),
    // The grammar leaves the `#` outside its directive.
    extent: |node, text| {
        let before = text
            .get(..node.start_byte())
            .filter(|_| node.kind().starts_with("preproc_"))?;
        let start = before
            .trim_end_matches(lines::is_indent)
            .strip_suffix('#')?
            .len();
        Some(start..lines::skip_space_back(text, text.ceil_char_boundary(node.end_byte())))
    },
    needs_final_newline: true,
    check: Check::Tree(check),
    ..Language::BASE
};

const FIELDS: &[&str] = &["field_declaration", "event_field_declaration"];

fn sole_declarator(field: Node) -> Option<Node> {
    let declaration = child_of_kind(field, "variable_declaration")?;
    child_of_kind(declaration, "variable_declarator")
        .filter(|_| child_of_kind(declaration, ",").is_none())
}

/// `~Jar`, `this`, `operator +` and `operator int`.
fn symbolic_name<'t>(node: Node, text: &'t str) -> Naming<'t> {
    let (prefix, field) = match node.kind() {
        "indexer_declaration" => return Naming::Name("this".into()),
        "destructor_declaration" => ("~", "name"),
        "operator_declaration" => ("operator ", "operator"),
        _ => ("operator ", "type"),
    };
    let rest = node
        .child_by_field_name(field)
        .map_or("", |it| text_of(it, text));
    Naming::Name(format!("{prefix}{}", lines::collapse(rest)).into())
}

/// What the grammar lets through and the compiler does not.
fn check(node: Node, text: &str) -> Option<Problem> {
    const KEYWORDS: &[&str] = &[
        "break",
        "case",
        "catch",
        "class",
        "continue",
        "do",
        "else",
        "finally",
        "for",
        "foreach",
        "if",
        "interface",
        "namespace",
        "new",
        "private",
        "protected",
        "public",
        "return",
        "static",
        "struct",
        "switch",
        "throw",
        "try",
        "using",
        "while",
    ];
    match node.kind() {
        "identifier" => keyword_as_name(node, text, KEYWORDS),
        "try_statement" => lone_try(node),
        _ => None,
    }
}
