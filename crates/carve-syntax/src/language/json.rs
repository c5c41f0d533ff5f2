//! JSON, and JSON with comments.

use std::sync::LazyLock;

use jsonc_parser::{CollectOptions, ParseOptions};
use regex::Regex;

use super::*;
use crate::check::Problem;

static GRAMMAR: Grammar = Grammar::new(tree_sitter_json::LANGUAGE);

const JSON: Language = Language {
    name: "json",
    extensions: &["json"],
    grammar: Some(&GRAMMAR),
    definitions: &[Definition {
        name: |node, text| key_from(node.child_by_field_name("key"), text),
        ..Definition::new(&["pair"], Role::Key)
    }],
    containers: &[Container::list(&["object", "array"], Role::Item)],
    strings: &["string"],
    labels: &[
        ("object", "item"),
        ("array", "item"),
        ("string", "item"),
        ("number", "item"),
    ],
    nests_in_expressions: false,
    mask: Some(mask),
    check: Check::Strict(check),
    may_define,
    ..Language::BASE
};

pub(super) static LANGUAGE: Language = JSON;

pub(super) static WITH_COMMENTS: Language = Language {
    name: "jsonc",
    family: Some("json"),
    extensions: &["jsonc"],
    claims: |path, _| allows_comments(path),
    check: Check::Strict(check_with_comments),
    ..JSON
};

fn allows_comments(path: &str) -> bool {
    let mut parts = path.rsplit('/');
    let Some(stem) = parts.next().and_then(|name| name.strip_suffix(".json")) else {
        return false;
    };
    let family = stem.trim_start_matches('.').split('.').next();
    matches!(
        family,
        Some("tsconfig" | "jsconfig" | "devcontainer" | "eslintrc")
    ) || parts.next() == Some(".vscode")
}

/// Most of a file's words are in its values, and only a key is a name.
fn may_define(text: &str, Sightings { offsets, .. }: Sightings) -> bool {
    for at in offsets {
        let rest = &text.as_bytes()[at..];
        let end = memchr::memchr3(b'"', b'\\', b'\n', rest).filter(|&end| rest[end] == b'"');
        let next = end.and_then(|end| rest[end + 1..].trim_ascii_start().first());
        if !matches!(next, Some(b',' | b'}' | b']')) {
            return true;
        }
    }
    false
}

/// The grammar knows neither `1e+5` nor a trailing comma.
fn mask(text: &str, masked: &mut [u8]) {
    static MISREAD: LazyLock<Regex> = LazyLock::new(|| {
        let comment = r"//[^\n]*\n|/\*(?:[^*]|\*+[^*/])*\*+/";
        let pattern = format!(r#""(?:[^"\\\n]|\\.)*"|{comment}|[eE]\+|,(?:\s|{comment})*[\]}}]"#);
        Regex::new(&pattern).expect("the pattern is valid")
    });
    for found in MISREAD.find_iter(text) {
        match masked[found.start()] {
            b',' => masked[found.start()] = b' ',
            b'e' | b'E' => masked[found.start() + 1] = b'0',
            _ => {}
        }
    }
}

fn check(text: &str) -> Vec<Problem> {
    let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(text) else {
        return Vec::new();
    };
    let lines_above = text
        .split_inclusive('\n')
        .take(error.line().saturating_sub(1));
    let at = lines_above.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let message = error.to_string();
    let message = message
        .rsplit_once(" at line ")
        .map_or(&*message, |(cause, _)| cause);
    vec![Problem::new(at..at + 1, message)]
}

fn check_with_comments(text: &str) -> Vec<Problem> {
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    let error = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options).err();
    Vec::from_iter(error.map(|it| Problem::new(it.range().start..it.range().end, it.kind())))
}
