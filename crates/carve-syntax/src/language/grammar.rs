//! A grammar, and a language's tables by the numbers of its kinds.

use std::sync::OnceLock;

use tree_sitter::Node;
use tree_sitter_language::LanguageFn;

use super::{Container, Definition, Language, PLAIN};

/// A grammar that is loaded on first use.
pub(crate) struct Grammar {
    load: LanguageFn,
    loaded: OnceLock<Loaded>,
}

impl Grammar {
    pub const fn new(load: LanguageFn) -> Self {
        let loaded = OnceLock::new();
        Self { load, loaded }
    }
}

pub(crate) struct Loaded {
    pub grammar: tree_sitter::Language,
    rules: Vec<Rule>,
}

/// What the tables say about one kind.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rule {
    pub definition: Option<&'static Definition>,
    pub container: Option<&'static Container>,
    pub wrapper: bool,
    pub transparent: bool,
    pub clause: bool,
    pub conditional: bool,
    pub function: bool,
    pub decorator: bool,
    pub modifiers: bool,
    pub comment: bool,
}

impl Loaded {
    fn new(language: &'static Language, grammar: tree_sitter::Language) -> Self {
        let rule = |id| {
            let kind = grammar
                .node_kind_for_id(id)
                .filter(|_| grammar.node_kind_is_named(id))?;
            Some(Rule {
                definition: language
                    .definitions
                    .iter()
                    .find(|it| it.kinds.contains(&kind)),
                container: language
                    .containers
                    .iter()
                    .find(|it| it.kinds.contains(&kind)),
                wrapper: language.wrappers.contains(&kind),
                transparent: language.transparent.contains(&kind),
                clause: language.clauses.contains(&kind),
                conditional: language.conditionals.contains(&kind),
                modifiers: language.modifiers.contains(&kind),
                function: language.functions.contains(&kind),
                decorator: language.decorators.contains(&kind),
                comment: language.comments.contains(&kind),
            })
        };
        let ids = 0..grammar.node_kind_count() as u16;
        let rules = ids.map(|id| rule(id).unwrap_or_default()).collect();
        Self { grammar, rules }
    }

    pub fn rule(&self, node: Node) -> Rule {
        // Only the kind ERROR lies past the table. Definitions inside one are still listed.
        let error = Rule {
            container: Some(&PLAIN),
            ..Rule::default()
        };
        self.rules
            .get(usize::from(node.kind_id()))
            .copied()
            .unwrap_or(error)
    }

    pub fn kind(&self, id: u16) -> &str {
        self.grammar.node_kind_for_id(id).unwrap_or("ERROR")
    }
}

impl Language {
    /// Its tables, indexed by the grammar's kind numbers.
    pub(crate) fn loaded(&'static self) -> Option<&'static Loaded> {
        let grammar = self.grammar?;
        Some(
            grammar
                .loaded
                .get_or_init(|| Loaded::new(self, grammar.load.into())),
        )
    }
}
