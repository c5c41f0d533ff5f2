//! Python.

mod defines;
mod strict;

use std::collections::HashSet;

use tree_sitter::Node;

use super::*;
use crate::limit::{Limit, NESTING_LIMIT};

static GRAMMAR: Grammar = Grammar::new(tree_sitter_python::LANGUAGE);

pub(super) static LANGUAGE: Language = Language {
    name: "python",
    extensions: &["py", "pyw", "pyi"],
    interpreters: &["python", "pypy", "uv"],
    grammar: Some(&GRAMMAR),
    definitions: &[
        Definition::new(&["function_definition"], Role::Function),
        Definition::new(&["class_definition"], Role::Class),
        Definition {
            name: assigned_name,
            value: |node| node.child_by_field_name("right"),
            ..Definition::new(&["assignment", "type_alias_statement"], Role::Variable)
        },
    ],
    containers: &[
        Container {
            kinds: &["module"],
            separator: Separator::Semicolon,
            ..Container::WHOLE
        },
        Container {
            kinds: &[
                "function_definition",
                "class_definition",
                "if_statement",
                "elif_clause",
                "else_clause",
                "for_statement",
                "while_statement",
                "try_statement",
                "except_clause",
                "finally_clause",
                "with_statement",
                "case_clause",
            ],
            filler: Some("pass"),
            ..BLOCK
        },
        Container {
            kinds: &["match_statement"],
            ..BLOCK
        },
        Container {
            when: |_, named| named,
            ..Container::list(&["list", "set", "dictionary"], Role::Element)
        },
        Container {
            when: |_, named| named,
            separator: Separator::TupleComma,
            ..Container::list(&["tuple"], Role::Element)
        },
    ],
    wrappers: &["decorated_definition", "expression_statement"],
    transparent: &["block"],
    clauses: CLAUSES,
    functions: &["function_definition"],
    decorators: &["decorator"],
    string_prologue: true,
    prologue: &["from __future__"],
    identifiers: &["identifier"],
    strings: &["string"],
    annotations: &["type"],
    comment_mark: Some(b'#'),
    labels: &[
        ("expression_statement", "expr"),
        ("import_from_statement", "import"),
    ],
    nests_in_expressions: false,
    indent: Some("    "),
    top_level_gap: 2,
    interior: |node, _| is_docstring(node).then_some(Interior::Moves),
    screen,
    check: Check::Strict(strict::check),
    may_define: defines::may_define,
    ..Language::BASE
};

const CLAUSES: &[&str] = &[
    "elif_clause",
    "else_clause",
    "except_clause",
    "finally_clause",
];

const BLOCK: Container = Container {
    open: &[":"],
    until: CLAUSES,
    separator: Separator::Semicolon,
    shape: Shape::Indented,
    ..Container::WHOLE
};

/// The grammar aborts the process at some 380 levels of indentation, each of another width.
fn screen(text: &str) -> Result<bool, Limit> {
    const SHALLOW: usize = 100;
    let mut deep = HashSet::new();
    let mut width = 0;
    for line in text.split('\n') {
        let content = line.trim_start_matches([' ', '\t', '\r', '\x0c']);
        for space in line[..line.len() - content.len()].bytes() {
            width = match space {
                b' ' => width + 1,
                b'\t' => width + 8,
                _ => 0,
            };
        }
        if width > SHALLOW {
            deep.insert(width);
        }
        // Indentation goes on past a backslash.
        if content.trim_end() != "\\" {
            width = 0;
        }
    }
    match deep.len() > NESTING_LIMIT {
        true => Err(Limit::Nesting),
        false => Ok(true),
    }
}

fn assigned_name<'t>(node: Node, text: &'t str) -> Naming<'t> {
    let mut target = node.child_by_field_name("left");
    while let Some(outer) = target.filter(|it| matches!(it.kind(), "type" | "generic_type")) {
        target = outer.named_child(0);
    }
    name_from(target.filter(|it| it.kind() == "identifier"), text)
}

fn is_docstring(node: Node) -> bool {
    node.kind() == "expression_statement"
        && node.named_child_count() == 1
        && node
            .named_child(0)
            .is_some_and(|only| only.kind() == "string")
}
