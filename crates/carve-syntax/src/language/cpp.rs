//! C++: the tables of C, and what classes, templates and namespaces add.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::c::{C, declared, names};
use super::*;

static GRAMMAR: Grammar = Grammar::new(tree_sitter_cpp::LANGUAGE);

pub(super) static LANGUAGE: Language = Language {
    name: "cpp",
    extensions: &[
        "cpp", "cc", "cxx", "c++", "hpp", "hh", "hxx", "h++", "ipp", "tpp", "inl", "cppm",
    ],
    claims: |path, text| path.ends_with(".h") && reads_as_cpp(text),
    grammar: Some(&GRAMMAR),
    definitions: joined!(DEFINITIONS, C.definitions),
    namespaces: &["namespace_definition"],
    wrappers: joined!(&["template_declaration", "friend_declaration"], C.wrappers),
    before_decorators: &["template_declaration"],
    clauses: joined!(&["catch_clause"], C.clauses),
    functions: joined!(&["lambda_expression"], C.functions),
    absorbed: joined!(&[":"], C.absorbed),
    terminated: joined!(&["class_specifier"], C.terminated),
    prologue: joined!(&["public:", "protected:", "private:"], C.prologue),
    outdented: joined!(&["access_specifier"], C.outdented),
    identifiers: joined!(&["namespace_identifier"], C.identifiers),
    strings: joined!(&["raw_string_literal"], C.strings),
    labels: joined!(
        &[
            ("access_specifier", "access"),
            ("class_specifier", "class"),
            ("for_range_loop", "for")
        ],
        C.labels,
    ),
    ..C
};

const DEFINITIONS: &[Definition] = &[
    declared(&["class_specifier"], Role::Class),
    Definition::new(&["alias_declaration", "concept_definition"], Role::Class),
    Definition {
        standing: |node, text| {
            Some(Standing {
                home: Home::Shared,
                ..names::standing(node, text).unwrap_or_default()
            })
        },
        ..declared(&["namespace_definition"], Role::Class)
    },
];

/// Whether a header has a line that only C++ could have.
fn reads_as_cpp(text: &str) -> bool {
    static ONLY_CPP: LazyLock<Regex> = LazyLock::new(|| {
        let starts = [
            r"namespace(\s+[\w:]+)?\s*[{=]",
            r"(enum\s+)?class(\s+\w+){1,3}\s*[{:;]",
            r"template\s*<",
            r"using\s+(namespace\s|\w+\s*(=|::))",
            r"(public|protected|private)\s*:",
            r"(virtual|constexpr|explicit)\s",
            r"struct\s+\w+\s*:",
            r"#\s*include\s*<\w+>",
            r"\w[\w \t,<(*&]*::[~\w]",
        ];
        let pattern = format!(r"(?m-u)^[ \t]*({})", starts.join("|"));
        Regex::new(&pattern).expect("the pattern is valid")
    });
    ONLY_CPP.is_match(text.as_bytes())
}
