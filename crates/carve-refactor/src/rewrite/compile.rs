//! From a pattern's text to ast-grep's tree of it.

use std::borrow::Cow;
use std::sync::LazyLock;

use ast_grep_core::matcher::{PatternBuilder, PatternNode};
use ast_grep_core::tree_sitter::{LanguageExt, StrDoc};
use ast_grep_core::{Language, Pattern, PatternError};
use regex::Regex;

/// Stands in for `$`, which few languages allow in a name.
const SIGIL: char = 'µ';
/// `$A`, `$$$A` or `$$$`.
pub(super) static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\${1,3}[A-Z_][A-Z0-9_]*(?-u:\b)|\${3}").expect("the pattern is valid")
});

#[derive(Clone)]
pub(super) struct Grammar(pub tree_sitter::Language);

impl Language for Grammar {
    fn pre_process_pattern<'q>(&self, pattern: &'q str) -> Cow<'q, str> {
        VARIABLE.replace_all(pattern, |it: &regex::Captures| {
            it[0].replace('$', &SIGIL.to_string())
        })
    }

    fn expando_char(&self) -> char {
        SIGIL
    }

    fn kind_to_id(&self, kind: &str) -> u16 {
        self.0.id_for_node_kind(kind, true)
    }

    fn field_to_id(&self, field: &str) -> Option<u16> {
        self.0.field_id_for_name(field).map(u16::from)
    }

    fn build_pattern(&self, builder: &PatternBuilder) -> Result<Pattern, PatternError> {
        builder.build(|source| StrDoc::try_new(source, self.clone()))
    }
}

impl LanguageExt for Grammar {
    fn get_ts_language(&self) -> tree_sitter::Language {
        self.0.clone()
    }
}

/// Every part of a pattern.
pub(super) fn parts(root: &PatternNode) -> Vec<&PatternNode> {
    let (mut all, mut next) = (vec![root], 0);
    while let Some(&part) = all.get(next) {
        if let PatternNode::Internal { children, .. } = part {
            all.extend(children);
        }
        next += 1;
    }
    all
}

pub(super) fn kind_of(part: &PatternNode) -> Option<u16> {
    match part {
        PatternNode::Terminal { kind_id, .. } | PatternNode::Internal { kind_id, .. } => {
            Some(*kind_id)
        }
        PatternNode::MetaVar { .. } => None,
    }
}

/// Fails with the reason.
pub(super) fn compile(text: &str, grammar: &Grammar) -> Result<Pattern, &'static str> {
    // Outside its tag, PHP is text.
    if grammar.kind_to_id("php_tag") != 0 {
        let framed = |after| in_frame(grammar, ["<?php ", text, after], None);
        return framed("")
            .or_else(|| framed(";"))
            .ok_or("it does not parse as one node");
    }
    let alone = Pattern::try_new(text, grammar.clone());
    // At the top of a file, Go reads `f(x)` as a conversion and C as a declaration.
    let is_misread = |pattern: &Pattern| {
        let kind = kind_of(&pattern.node).and_then(|it| grammar.0.node_kind_for_id(it));
        matches!(
            kind,
            Some("type_conversion_expression" | "macro_type_specifier")
        )
    };
    if text.ends_with(')')
        && !alone
            .as_ref()
            .is_ok_and(|it| is_sound(it) && !is_misread(it))
    {
        for (before, after) in [("func _() {\n", "\n}"), ("void f() {\n", ";\n}")] {
            if let Some(call) = in_frame(grammar, [before, text, after], Some("call_expression")) {
                return Ok(call);
            }
        }
    }
    match alone {
        Ok(pattern) if is_sound(&pattern) => Ok(pattern),
        Err(PatternError::MultipleNode(_)) => Err("it is several nodes"),
        _ => Err("it does not parse"),
    }
}

pub(super) fn is_comment(text: &str, grammar: &Grammar) -> bool {
    let root = grammar.ast_grep(format!("{text}\n"));
    let first = root.root().child(0);
    first.is_some_and(|it| it.kind().ends_with("comment") && it.range().end >= text.len())
}

fn is_sound(pattern: &Pattern) -> bool {
    // tree-sitter gives errors the last ID.
    !(parts(&pattern.node).into_iter()).any(|it| kind_of(it) == Some(u16::MAX))
}

/// The pattern of the innermost node that is all of `text`, if it is of any `kind` asked for.
fn in_frame(
    grammar: &Grammar,
    [before, text, after]: [&str; 3],
    kind: Option<&str>,
) -> Option<Pattern> {
    let whole = [before, text, after].concat();
    let root = grammar.ast_grep(grammar.pre_process_pattern(&whole));
    let range = before.len()..before.len() + grammar.pre_process_pattern(text).len();
    let all = root.root();
    let own = all
        .dfs()
        .filter(|it| it.is_named() && it.range() == range)
        .last()?;
    let own = Some(own.kind()).filter(|own| kind.is_none_or(|kind| own == kind))?;
    Pattern::contextual(&whole, &own, grammar.clone())
        .ok()
        .filter(is_sound)
}
