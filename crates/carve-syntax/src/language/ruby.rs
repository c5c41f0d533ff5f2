//! Ruby.

use tree_sitter::Node;

use super::*;
use crate::check::Problem;
use crate::lines;

static GRAMMAR: Grammar = Grammar::new(tree_sitter_ruby::LANGUAGE);

pub(super) static LANGUAGE: Language = Language {
    name: "ruby",
    extensions: &["rb", "rake", "gemspec", "ru"],
    interpreters: &["ruby", "jruby"],
    claims: |path, _| {
        matches!(
            path.rsplit('/').next(),
            Some("Rakefile" | "Gemfile" | "Podfile" | "Vagrantfile")
        )
    },
    grammar: Some(&GRAMMAR),
    definitions: &[
        Definition::new(&["method"], Role::Function),
        Definition {
            standing: |node, text| {
                let (object, name) = (
                    node.child_by_field_name("object")?,
                    node.child_by_field_name("name")?,
                );
                Some(Standing {
                    alias: text
                        .get(object.start_byte()..name.end_byte())
                        .map(Box::from),
                    ..Standing::default()
                })
            },
            ..Definition::new(&["singleton_method"], Role::Function)
        },
        Definition {
            name: |node, text| name_from(node.child_by_field_name("name").map(last_name), text),
            standing: |node, text| {
                let scope = node
                    .child_by_field_name("name")?
                    .child_by_field_name("scope");
                Some(Standing {
                    home: Home::Shared,
                    ..Standing::qualified(
                        scope.map_or("", |it| text_of(it, text).trim_start_matches(':')),
                    )
                })
            },
            ..Definition::new(&["class", "module"], Role::Class)
        },
        Definition {
            name: |node, text| {
                let is_name = |it: &Node| {
                    it.kind().ends_with("_variable")
                        || matches!(it.kind(), "constant" | "identifier")
                };
                name_from(node.child_by_field_name("left").filter(is_name), text)
            },
            value: |node| {
                // `[…].freeze`
                let value = node.child_by_field_name("right")?;
                value.child_by_field_name("receiver").or(Some(value))
            },
            ..Definition::new(&["assignment"], Role::Variable)
        },
        Definition {
            name: |node, text| symbol_name(node.child_by_field_name("key"), text),
            ..Definition::new(&["pair"], Role::Key)
        },
        Definition {
            name: |node, text| symbol_name(node.child_by_field_name("name"), text),
            ..Definition::new(&["alias"], Role::Key)
        },
        Definition {
            name: call_name,
            ..Definition::new(&["call"], Role::Key)
        },
    ],
    containers: &[
        Container {
            kinds: &["program"],
            // The grammar has no node for the `__END__` before the data.
            until_at: Some(|node| {
                let data = child_of_kind(node, "uninterpreted")?;
                let column = data.start_position().column;
                let marker = if column == 0 {
                    "__END__\n".len()
                } else {
                    column
                };
                data.start_byte().checked_sub(marker)
            }),
            separator: Separator::Semicolon,
            ..Container::WHOLE
        },
        Container {
            kinds: &["method", "singleton_method"],
            // `def empty? = size.zero?` has no body.
            when: |node, _| child_of_kind(node, "=").is_none(),
            ..BLOCK
        },
        Container {
            kinds: &[
                "class",
                "module",
                "singleton_class",
                "do_block",
                "block",
                "begin",
                "if",
                "unless",
                "while",
                "until",
                "for",
                "case",
                "case_match",
            ],
            ..BLOCK
        },
        Container {
            kinds: &["elsif", "else", "rescue", "ensure", "when", "in_clause"],
            shape: Shape::Indented,
            ..BLOCK
        },
        Container {
            // The text of a here-document lies past the comma of its item.
            when: |node, named| named && child_of_kind(node, "heredoc_body").is_none(),
            ..Container::list(&["array", "hash"], Role::Element)
        },
    ],
    wrapped: |node| {
        // `private def run`
        let arguments = node.child_by_field_name("arguments")?;
        let only = arguments
            .child(0)
            .filter(|_| arguments.child_count() == 1)?;
        matches!(only.kind(), "method" | "singleton_method").then_some(only)
    },
    transparent: &["body_statement", "block_body", "then", "do"],
    clauses: &["elsif", "else", "rescue", "ensure"],
    namespaces: &["module"],
    functions: &["method", "singleton_method", "do_block", "block", "lambda"],
    comment_mark: Some(b'#'),
    identifiers: &[
        "identifier",
        "constant",
        "instance_variable",
        "class_variable",
        "global_variable",
    ],
    strings: &[
        "string",
        "heredoc_body",
        "subshell",
        "regex",
        "delimited_symbol",
    ],
    labels: &[
        ("singleton_class", "class"),
        ("in_clause", "in"),
        ("case_match", "case"),
    ],
    body_marks: Some(*b"{;\n"),
    continues_words: false,
    interior: |node, text| {
        let is_block_comment =
            node.kind() == "comment" && text_of(node, text).starts_with("=begin");
        // A word of `%w[…]` goes on past a `\` and a line break.
        let is_data = node.kind() == "uninterpreted"
            || matches!(node.kind(), "string_array" | "symbol_array")
                && text_of(node, text).contains("\\\n");
        (is_block_comment || is_data).then_some(Interior::Verbatim)
    },
    directives: &["=begin"],
    extent: |node, text| Some(node.start_byte()..end_of_heredocs(node, text)?),
    needs_final_newline: true,
    check: Check::Tree(check),
    ..Language::BASE
};

const BLOCK: Container = Container {
    open_at: Some(header_end),
    header: &["then", "do", ";"],
    separator: Separator::Semicolon,
    ..Container::between(&[], &[], &["end", "}", "elsif", "else", "rescue", "ensure"])
};

/// No token opens a body: it starts after the last part of its header.
fn header_end(node: Node) -> Option<usize> {
    let mut cursor = node.walk();
    cursor.goto_first_child();
    let mut end = cursor.node().end_byte();
    while cursor.goto_next_sibling() {
        match cursor.field_name() {
            Some("body" | "consequence" | "alternative" | "clauses" | "else") => break,
            Some(_) => end = cursor.node().end_byte(),
            None => {}
        }
    }
    Some(end)
}

/// `Jar` in `Shop::Jar`.
fn last_name(name: Node) -> Node {
    name.child_by_field_name("name").unwrap_or(name)
}

fn symbol_name<'t>(node: Option<Node>, text: &'t str) -> Naming<'t> {
    match node.filter(|it| it.kind() == "simple_symbol") {
        Some(symbol) => Naming::Name(text_of(symbol, text).trim_start_matches(':').into()),
        None => key_from(node, text),
    }
}

/// A call that defines one method has its name. Any other is known by the method that it calls.
fn call_name<'t>(node: Node, text: &'t str) -> Naming<'t> {
    let method = node
        .child_by_field_name("method")
        .map_or("call", |it| text_of(it, text));
    let arguments = node.child_by_field_name("arguments");
    let defined = arguments.and_then(|it| match method {
        "attr_reader" | "attr_writer" | "attr_accessor" if it.named_child_count() == 1 => {
            it.named_child(0)
        }
        "alias_method" | "define_method" => it.named_child(0),
        _ => None,
    });
    match defined.filter(|it| it.kind() == "simple_symbol") {
        Some(symbol) => symbol_name(Some(symbol), text),
        None if method.chars().all(|c| c.is_alphanumeric() || c == '_') => {
            Naming::Label(method.into())
        }
        None => Naming::Nothing,
    }
}

/// The end of the here-documents that the last line of `node` opens.
fn end_of_heredocs(node: Node, text: &str) -> Option<usize> {
    let last_line = text_of(node, text).rsplit('\n').next()?;
    let rest = text
        .get(node.end_byte()..)?
        .trim_start_matches(lines::is_indent);
    if !last_line.contains("<<") || !rest.starts_with(['\n', '#']) {
        return None;
    }
    let root = std::iter::successors(Some(node), Node::parent).last()?;
    let below = |&end: &usize| {
        let start = lines::line_end(text, end) + 1;
        let inner = root.descendant_for_byte_range(start, start + 1);
        let body =
            std::iter::successors(inner, Node::parent).find(|it| it.kind() == "heredoc_body")?;
        (end <= body.start_byte()).then(|| body.end_byte())
    };
    std::iter::successors(below(&node.end_byte()), below).last()
}

/// What the grammar lets through and Ruby does not.
fn check(node: Node, text: &str) -> Option<Problem> {
    const KEYWORDS: &[&str] = &[
        "end", "else", "elsif", "when", "then", "rescue", "ensure", "do",
    ];
    match node.kind() {
        "identifier" => keyword_as_name(node, text, KEYWORDS).filter(|_| {
            // `range.end` and `def then` are names.
            let is_name = |it: Node| matches!(it.kind(), "." | "&." | "::" | "def" | "alias");
            !code_before(node).is_some_and(is_name)
                && !has_parent(node, &["keyword_parameter", "alias"])
        }),
        "comment"
            if text_of(node, text).starts_with("=begin") && node.start_position().column > 0 =>
        {
            Some(Problem::new(
                node.byte_range(),
                "`=begin` must be at the very start of its line",
            ))
        }
        "heredoc_end" if node.byte_range().is_empty() => Some(Problem::new(
            node.parent()?.byte_range(),
            "this here-document is never closed",
        )),
        _ => None,
    }
}
