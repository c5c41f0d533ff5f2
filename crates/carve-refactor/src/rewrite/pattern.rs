//! An ast-grep pattern in one language, matched on trees that Carve has parsed.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use ast_grep_core::matcher::{MatcherExt, PatternBuilder, PatternNode};
use ast_grep_core::meta_var::MetaVariable;
use ast_grep_core::tree_sitter::{LanguageExt, StrDoc};
use ast_grep_core::{AstGrep, Matcher, NodeMatch, PatternError};
use carve_syntax::Language;
use carve_workspace::{Entry, Words};
use regex::Regex;

use crate::words::Word;

/// Stands in for `$`, which few languages allow in a name.
const SIGIL: char = 'µ';
/// In bytes. Matching recurses as deeply as the pattern nests.
const LONGEST: usize = 8 << 10;

/// `$A`, `$$$A` or `$$$`.
pub(super) static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\${1,3}[A-Z_][A-Z0-9_]*(?-u:\b)|\${3}").expect("the pattern is valid")
});

#[derive(Clone)]
struct Grammar(tree_sitter::Language);

impl ast_grep_core::Language for Grammar {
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

    fn build_pattern(
        &self,
        builder: &PatternBuilder,
    ) -> Result<ast_grep_core::Pattern, PatternError> {
        builder.build(|source| StrDoc::try_new(source, self.clone()))
    }
}

impl LanguageExt for Grammar {
    fn get_ts_language(&self) -> tree_sitter::Language {
        self.0.clone()
    }
}

pub(super) struct Pattern {
    pub language: &'static Language,
    grammar: Grammar,
    pattern: ast_grep_core::Pattern,
    /// The tokens that every match holds, longest first, each with whether it is an identifier.
    literals: Vec<(String, bool)>,
    /// Of the longest of those.
    words: Words,
    /// Whether a statement inside a match can only be part of a variable, and be anything at all.
    pub ignores_statements: bool,
}

pub(super) struct Found {
    pub range: Range<usize>,
    /// By name, without the `$`.
    pub captures: Vec<(String, Range<usize>)>,
}

/// Every part of a pattern.
fn parts(root: &PatternNode) -> Vec<&PatternNode> {
    let (mut all, mut next) = (vec![root], 0);
    while let Some(&part) = all.get(next) {
        if let PatternNode::Internal { children, .. } = part {
            all.extend(children);
        }
        next += 1;
    }
    all
}

fn kind_of(part: &PatternNode) -> Option<u16> {
    match part {
        PatternNode::Terminal { kind_id, .. } | PatternNode::Internal { kind_id, .. } => {
            Some(*kind_id)
        }
        PatternNode::MetaVar { .. } => None,
    }
}

impl Pattern {
    /// Fails with the reason.
    pub fn new(text: &str, language: &'static Language) -> Result<Self, &'static str> {
        let grammar = Grammar(language.tree_sitter().ok_or("there is no grammar")?);
        if text.len() > LONGEST {
            return Err("it is longer than 8 KB");
        }
        let pattern = compile(text.trim(), &grammar)?;
        let literal = |part: &PatternNode| match part {
            PatternNode::Terminal {
                text,
                is_named: true,
                kind_id,
            } => {
                let kind = grammar.0.node_kind_for_id(*kind_id)?;
                (!kind.contains("comment")).then(|| (text.clone(), kind.ends_with("identifier")))
            }
            _ => None,
        };
        let mut literals: Vec<_> = parts(&pattern.node)
            .into_iter()
            .filter_map(literal)
            .collect();
        literals.retain(|(text, _)| !text.is_empty());
        literals.sort_by_key(|(text, _)| std::cmp::Reverse(text.len()));
        let mut kinds = (parts(&pattern.node).into_iter())
            .filter_map(|part| grammar.0.node_kind_for_id(kind_of(part)?));
        let mut variables = HashSet::new();
        Ok(Self {
            ignores_statements: !kinds.any(|kind| language.holds_members(kind))
                && (VARIABLE.find_iter(text)).all(|it| variables.insert(it.as_str())),
            language,
            grammar,
            pattern,
            words: Words::of_names(literals.first().map(|(text, _)| &**text), false),
            literals,
        })
    }

    pub fn defines(&self, variable: &str) -> bool {
        self.pattern.defined_vars().contains(variable)
    }

    /// The kind of node that it matches, unless it is only a variable.
    pub fn kind(&self) -> Option<&str> {
        self.grammar
            .0
            .node_kind_for_id(kind_of(&self.pattern.node)?)
    }

    /// False only if the file is known to hold no match.
    pub fn may_be_in(&self, entry: &Entry) -> bool {
        self.words.may_be_in(entry)
    }

    /// False only if no match can lie inside `text`.
    pub fn may_match(&self, text: &str) -> bool {
        self.literals
            .iter()
            .all(|(literal, is_identifier)| match is_identifier {
                true => Word::new(literal).is_in(text),
                false => text.contains(literal),
            })
    }

    /// Outer matches come before those inside them. `None` if it was stopped.
    pub fn find(
        &self,
        text: &str,
        tree: tree_sitter::Tree,
        should_stop: &dyn Fn() -> bool,
    ) -> Option<Vec<Found>> {
        let (src, lang) = (text.to_owned(), self.grammar.clone());
        let root = AstGrep::doc(StrDoc { src, lang, tree });
        let anchors = self.literals.first().map(|(literal, _)| {
            Vec::from_iter(memchr::memmem::find_iter(text.as_bytes(), literal))
        });
        let holds_anchor = |range: Range<usize>| {
            anchors.as_ref().is_none_or(|all| {
                let first = all.partition_point(|&at| at < range.start);
                all.get(first).is_some_and(|&at| at < range.end)
            })
        };
        let kinds = self.pattern.potential_kinds();
        let (mut found, mut pending) = (Vec::new(), vec![root.root()]);
        while let Some(node) = pending.pop() {
            let first_child = pending.len();
            pending.extend(node.children().filter(|it| holds_anchor(it.range())));
            pending[first_child..].reverse();
            if kinds
                .as_ref()
                .is_none_or(|it| it.contains(node.kind_id().into()))
            {
                if should_stop() {
                    return None;
                }
                found.extend(self.pattern.match_node(node).map(|it| self.found(&it)));
            }
        }
        Some(found)
    }

    fn found(&self, matched: &NodeMatch<StrDoc<Grammar>>) -> Found {
        let (Range { start, end }, variables) = (matched.range(), matched.get_env());
        // A pattern without a final `;` does not take the one that is there.
        let length = self.pattern.get_match_len(matched.get_node().clone());
        let capture = |variable| match variable {
            MetaVariable::Capture(name, _) => {
                let range = variables.get_match(&name)?.range();
                Some((name, range))
            }
            MetaVariable::MultiCapture(name) => {
                let all = variables.get_multiple_matches(&name);
                Some((name, all.first()?.range().start..all.last()?.range().end))
            }
            _ => None,
        };
        Found {
            range: start..length.map_or(end, |length| start + length),
            captures: variables
                .get_matched_variables()
                .filter_map(capture)
                .collect(),
        }
    }
}

fn compile(text: &str, grammar: &Grammar) -> Result<ast_grep_core::Pattern, &'static str> {
    let is_sound = |pattern: &ast_grep_core::Pattern| {
        // tree-sitter gives errors the last ID.
        !parts(&pattern.node)
            .into_iter()
            .any(|it| kind_of(it) == Some(u16::MAX))
    };
    let alone = ast_grep_core::Pattern::try_new(text, grammar.clone());
    // At the top of a file, Go reads `f(x)` as a conversion and C as a declaration.
    let is_misread = |pattern: &ast_grep_core::Pattern| {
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
            let body = [before, text, after].concat();
            let call =
                ast_grep_core::Pattern::contextual(&body, "call_expression", grammar.clone());
            let is_whole = |it: &_| is_sound(it) && is_one_call(&body, before.len(), text, grammar);
            if let Some(call) = call.ok().filter(is_whole) {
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

/// Whether `text`, at offset `start` of `body`, is one call and nothing else.
fn is_one_call(body: &str, start: usize, text: &str, grammar: &Grammar) -> bool {
    use ast_grep_core::Language;
    let root = grammar.ast_grep(grammar.pre_process_pattern(body));
    let call = root.root().dfs().find(|it| it.kind() == "call_expression");
    call.is_some_and(|it| it.range() == (start..start + grammar.pre_process_pattern(text).len()))
}
