//! An ast-grep pattern in one language, matched on trees that Carve has parsed.

use std::collections::HashSet;
use std::ops::Range;

use ast_grep_core::matcher::{MatcherExt, PatternNode};
use ast_grep_core::meta_var::MetaVariable;
use ast_grep_core::tree_sitter::StrDoc;
use ast_grep_core::{AstGrep, Matcher, NodeMatch};
use carve_syntax::Language;
use carve_workspace::{Entry, Words};

use super::compile::{Grammar, VARIABLE, compile, is_comment, kind_of, parts};
use crate::words::Word;

/// In bytes. Matching recurses as deeply as the pattern nests.
const LONGEST: usize = 8 << 10;

pub(super) struct Pattern {
    pub language: &'static Language,
    grammar: Grammar,
    pattern: ast_grep_core::Pattern,
    /// The tokens that every match holds, longest first, each with whether it is an identifier.
    literals: Vec<(String, bool)>,
    /// Of the longest of those.
    words: Words,
    /// Its text, if it is a comment. Some grammars have no node for the words in one.
    comment: Option<String>,
    /// Whether a statement inside a match can only be part of a variable, and be anything at all.
    pub ignores_statements: bool,
}

pub(super) struct Found {
    pub range: Range<usize>,
    /// By name, without the `$`.
    pub captures: Vec<(String, Range<usize>)>,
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
            comment: is_comment(text.trim(), &grammar).then(|| text.trim().to_owned()),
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

    /// The kind of node that it matches, unless it is only a variable or a comment.
    pub fn kind(&self) -> Option<&str> {
        self.comment.is_none().then_some(())?;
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
            let is_of_kind = match self.comment {
                Some(_) => node.kind().ends_with("comment"),
                None => (kinds.as_ref()).is_none_or(|it| it.contains(node.kind_id().into())),
            };
            if is_of_kind {
                if should_stop() {
                    return None;
                }
                found.extend(match &self.comment {
                    Some(comment) => (node.text().trim_end() == comment).then(|| Found {
                        range: node.range().start..node.range().start + comment.len(),
                        captures: Vec::new(),
                    }),
                    None => self.pattern.match_node(node).map(|it| self.found(&it)),
                });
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
