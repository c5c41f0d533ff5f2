//! Bash.

use tree_sitter::Node;

use super::*;
use crate::check::Problem;

static GRAMMAR: Grammar = Grammar::new(tree_sitter_bash::LANGUAGE);

pub(super) static LANGUAGE: Language = Language {
    name: "bash",
    extensions: &["sh", "bash"],
    interpreters: &["sh", "bash", "dash", "ash", "ksh"],
    grammar: Some(&GRAMMAR),
    definitions: &[
        Definition::new(&["function_definition"], Role::Function),
        Definition {
            name: |node, text| {
                name_from(
                    node.child_by_field_name("name")
                        .filter(|it| it.kind() == "variable_name"),
                    text,
                )
            },
            ..Definition::new(&["variable_assignment"], Role::Variable)
        },
    ],
    containers: &[
        Container {
            kinds: &["program"],
            separator: Separator::Semicolon,
            ..Container::WHOLE
        },
        commands(&["compound_statement"], &["{"], &["}"]),
        commands(&["subshell"], &["("], &[")"]),
        commands(&["do_group"], &["do"], &["done"]),
        commands(
            &["if_statement"],
            &["then"],
            &["elif_clause", "else_clause", "fi"],
        ),
        Container {
            shape: Shape::Indented,
            ..commands(&["elif_clause", "else_clause"], &["then", "else"], &[])
        },
        Container::between(&["case_statement"], &["in"], &["esac"]),
        Container {
            filler: None,
            ..commands(&["case_item"], &[")"], &[";;", ";&", ";;&"])
        },
        Container {
            when: |_, named| named,
            member: Role::Element,
            ..Container::between(&["array"], &["("], &[")"])
        },
    ],
    wrappers: &["declaration_command"],
    clauses: &["elif_clause", "else_clause"],
    functions: &["function_definition"],
    export_keywords: &["export", "readonly", "declare", "typeset"],
    absorbed: &["&"],
    identifiers: &["variable_name", "word"],
    strings: &["string", "raw_string", "ansi_c_string", "heredoc_redirect"],
    labels: &[
        ("redirected_statement", "command"),
        ("variable_assignment", "assignment"),
    ],
    check: Check::Tree(check),
    ..Language::BASE
};

const fn commands(
    kinds: &'static [&'static str],
    open: &'static [&'static str],
    until: &'static [&'static str],
) -> Container {
    Container {
        separator: Separator::Semicolon,
        filler: Some(":"),
        ..Container::between(kinds, open, until)
    }
}

/// What the grammar lets through and the shell does not.
fn check(node: Node, text: &str) -> Option<Problem> {
    const RESERVED: &[&str] = &["then", "elif", "else", "fi", "do", "done", "esac", "}"];
    let is_empty_after = || {
        let mut following = std::iter::successors(node.next_sibling(), Node::next_sibling);
        let next = following.find(|it| it.kind() != "comment");
        next.is_none_or(|it| !it.is_named() || it.kind().ends_with("_clause"))
    };
    let problem = match node.kind() {
        "command_name" if RESERVED.contains(&text_of(node, text)) => "this word closes nothing",
        "then" | "else" | "do" if is_empty_after() => "a command must follow",
        "{" if node.parent()?.kind() == "compound_statement" && is_empty_after() => {
            "a command must follow"
        }
        ";;" if node.parent()?.kind() != "case_item" => "this ends no `case` branch",
        "heredoc_redirect"
            if child_of_kind(node, "heredoc_end").is_none_or(|it| it.byte_range().is_empty()) =>
        {
            "this here-document is never closed"
        }
        "heredoc_end" => {
            let rest = text[node.end_byte()..].trim_start_matches(crate::lines::is_indent);
            if rest.starts_with(['#', ';', '&', '|', '}']) {
                let problem = "the end of a here-document must be alone on its line";
                return Some(Problem::new(node.byte_range(), problem));
            }
            let indent =
                &text[crate::lines::line_start(text, node.start_byte())..node.start_byte()];
            let strips_tabs = child_of_kind(node.parent()?, "<<-").is_some();
            if indent.is_empty() || strips_tabs && indent.bytes().all(|it| it == b'\t') {
                return None;
            }
            "the end of a here-document cannot be indented"
        }
        _ => return None,
    };
    Some(Problem::new(node.byte_range(), problem))
}
