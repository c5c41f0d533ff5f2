//! Kotlin.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::*;
use crate::check::Problem;
use crate::lines;

static GRAMMAR: Grammar = Grammar::new(tree_sitter_kotlin_sg::LANGUAGE);

pub(super) static LANGUAGE: Language = Language {
    name: "kotlin",
    extensions: &["kt", "kts"],
    interpreters: &["kotlin"],
    grammar: Some(&GRAMMAR),
    definitions: &[
        Definition {
            standing: extension,
            ..declared(&["function_declaration"], Role::Function)
        },
        Definition {
            name: |_, _| Naming::Name("constructor".into()),
            ..Definition::new(&["secondary_constructor"], Role::Function)
        },
        declared(
            &["class_declaration", "object_declaration", "type_alias"],
            Role::Class,
        ),
        Definition {
            name: |node, text| Naming::Name(own_name(node, text).unwrap_or("Companion").into()),
            standing: |_, _| Some(Standing::with_home(Home::Outer)),
            ..Definition::new(&["companion_object"], Role::Class)
        },
        Definition {
            standing: extension,
            ..declared(&["property_declaration"], Role::Variable)
        },
        declared(&["enum_entry"], Role::Key),
        Definition {
            name: |node, text| {
                name_from(
                    child_of_kind(node, "binding_pattern_kind").and(name_holder(node)),
                    text,
                )
            },
            ..Definition::new(&["class_parameter"], Role::Key)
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
            header: &["lambda_parameters", "->"],
            ..BLOCK
        },
        Container {
            until: &[";", "}"],
            then: Some(&Container {
                open: &[";"],
                ..BLOCK
            }),
            ..Container::list(&["enum_class_body"], Role::Element)
        },
        Container::list(&["primary_constructor"], Role::Element),
    ],
    transparent: &["statements", "import_list"],
    clauses: &["catch_block", "finally_block"],
    conditionals: &["if_expression"],
    governors: table::C_GOVERNORS,
    functions: &[
        "function_declaration",
        "secondary_constructor",
        "anonymous_initializer",
        "anonymous_function",
        "lambda_literal",
        "getter",
        "setter",
    ],
    decorators: &["annotation"],
    modifiers: &["modifiers"],
    accessors: &["getter", "setter"],
    prologue: &["@file:", "package ", "import "],
    comments: &["line_comment", "multiline_comment", "shebang_line"],
    comment_mark: Some(b'/'),
    identifiers: &[
        "simple_identifier",
        "type_identifier",
        "interpolated_identifier",
    ],
    strings: &["string_literal"],
    labels: &[
        ("package_header", "package"),
        ("import_header", "import"),
        ("jump_expression", "return"),
        ("property_declaration", "var"),
        ("anonymous_initializer", "init"),
        ("when_entry", "case"),
        ("catch_block", "catch"),
        ("finally_block", "finally"),
    ],
    body_marks: Some(*b"{{{"),
    indent: Some("    "),
    needs_final_newline: true,
    veils,
    mask: Some(mask),
    is_misread: |root| child_of_kind(root, "infix_expression").is_some(),
    check: Check::Tree(check),
    ..Language::BASE
};

const BLOCK: Container = Container {
    separator: Separator::Semicolon,
    ..Container::braces(&[
        "class_body",
        "function_body",
        "control_structure_body",
        "anonymous_initializer",
        "secondary_constructor",
        "when_expression",
        "try_expression",
        "catch_block",
        "finally_block",
    ])
};

const fn declared(kinds: &'static [&'static str], role: Role) -> Definition {
    Definition {
        name: |node, text| {
            own_name(node, text).map_or(Naming::Nothing, |it| Naming::Name(it.into()))
        },
        ..Definition::new(kinds, role)
    }
}

fn name_holder(node: Node) -> Option<Node> {
    let mut cursor = node.walk();
    let mut children = node.children(&mut cursor);
    children.find(|it| {
        matches!(
            it.kind(),
            "simple_identifier"
                | "type_identifier"
                | "variable_declaration"
                | "multi_variable_declaration"
        )
    })
}

/// Without the backticks that let it hold spaces.
fn own_name<'t>(node: Node, text: &'t str) -> Option<&'t str> {
    let name = match name_holder(node)? {
        name if name.kind().ends_with("_identifier") => name,
        declaration => child_of_kind(declaration, "simple_identifier")?,
    };
    Some(text_of(name, text).trim_matches('`')).filter(|it| !it.is_empty())
}

/// `fun Jar.open()` is `Jar::open`, and is also found as `open`.
fn extension(node: Node, text: &str) -> Option<Standing> {
    let mut receiver = child_of_kind(node, "receiver_type")?.named_child(0)?;
    if receiver.kind() == "nullable_type" {
        receiver = receiver.named_child(0)?;
    }
    let mut cursor = receiver.walk();
    let names = receiver
        .children(&mut cursor)
        .filter(|it| it.kind() == "type_identifier");
    let path = Vec::from_iter(names.map(|it| text_of(it, text))).join("::");
    (!path.is_empty()).then(|| Standing {
        alias: own_name(node, text).map(Box::from),
        ..Standing::qualified(&path)
    })
}

/// What the grammar gets wrong without finding an error.
///
/// Outside a class, it may read `@Suppress("x") private fun f() {}` or `public open class A {}` as an
/// expression, unless what leads the keyword is hidden. And it loses a block comment that another
/// comment follows.
fn veils(text: &str) -> Vec<Veil> {
    static SUSPECT: LazyLock<Regex> = LazyLock::new(|| {
        let plain = r#"[^()"]|"(?:[^"\\\n]|\\.)*""#;
        let arguments = format!(r"\((?:{plain}|\((?:{plain})*\))*\)");
        let modifiers = "public|internal|private|abstract|open|sealed|final|data|value|annotation\
            |inline|suspend|operator|infix|tailrec|external|expect|actual";
        let pattern =
            format!(r"(?m)^@[\w.]+(?:{arguments})?|^[ \t]*/\*(?s:.*?)\*/|^(?:(?:{modifiers}) +)+");
        Regex::new(&pattern).expect("the pattern is valid")
    });
    let veil = |found: regex::Match| {
        let (own, rest) = (found.as_str(), &text[found.end()..]);
        let next = rest.trim_ascii_start();
        let is_declared = next.len() < rest.len()
            && next.starts_with(|c: char| c == '@' || c.is_ascii_lowercase());
        let hides = match own.starts_with('@') {
            // Raw strings must stay in sight, so that their lines are never moved.
            _ if own.contains(r#"""""#) => return None,
            true if is_declared => Hidden::Decorator,
            false if own.ends_with(' ') => {
                let keyword = next.split(' ').next()?;
                matches!(keyword, "class" | "enum" | "interface" | "object" | "fun")
                    .then_some(Hidden::Lead)?
            }
            false if next.starts_with('/') && own.matches("/*").count() == 1 => Hidden::Comment,
            _ => return None,
        };
        let range =
            lines::skip_space(text, found.start())..lines::skip_space_back(text, found.end());
        Some(Veil {
            hides,
            ..Veil::new(range, "")
        })
    };
    SUSPECT.find_iter(text).filter_map(veil).collect()
}

/// Respells valid code that the grammar misreads.
fn mask(text: &str, masked: &mut [u8]) {
    /// Each pattern's one group is replaced by the text beside it, and then by spaces.
    const MISREAD: &[(&str, &str)] = &[
        // A class body that closes on the line of its last member.
        (r"( )\}", "\n"),
        // `object Shelf { … }`, read as an operator between two values.
        (
            r"(?m)^(?:public |internal |private |data )*(object) \w",
            "class",
        ),
        (r"= (\[\])", "0"),
        (r"(@\w+) \(", ""),
        (r"(?m)^ *(context\([^()]*\))$", ""),
        (r"class \w+((?:\s*//[^\n]*)+\s)\s*(?:\w+ )?constructor", ""),
        // A line that starts with a bracket is no call of the line above.
        (r"\n *( )\(", ";"),
    ];
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        let skipped =
            r#"//[^\n]*|(?s:/\*.*?\*/|""".*?""")|"(?:[^"\\\n]|\\.)*"|'.'|[,(=+|&]\s*\n *"#;
        let all = MISREAD.iter().map(|(pattern, _)| format!("|(?:{pattern})"));
        Regex::new(&format!("{skipped}{}", String::from_iter(all))).expect("the pattern is valid")
    });
    for found in PATTERN.captures_iter(text) {
        for (group, (_, shown)) in found.iter().skip(1).zip(MISREAD) {
            group.inspect(|it| Veil::new(it.range(), shown).draw(masked));
        }
    }
}

/// What the grammar lets through and the compiler does not.
fn check(node: Node, text: &str) -> Option<Problem> {
    const KEYWORDS: &[&str] = &[
        "else", "for", "fun", "if", "try", "val", "var", "when", "while",
    ];
    match node.kind() {
        "simple_identifier" => keyword_as_name(node, text, KEYWORDS),
        "string_literal" => unclosed_string(node, text),
        _ => None,
    }
}
