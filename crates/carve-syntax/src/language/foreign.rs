//! A language that is known only by its grammar. Its tables are guessed from the names of its kinds.

use tree_sitter::{LanguageError, Parser};
use tree_sitter_language::LanguageFn;

use super::*;

impl Language {
    /// It lasts as long as the process.
    pub fn from_grammar(name: &str, load: LanguageFn) -> Result<&'static Self, LanguageError> {
        let grammar: &'static tree_sitter::Language = Box::leak(Box::new(load.into()));
        let mut parser = Parser::new();
        parser.set_language(grammar)?;
        let root = parser
            .parse("", None)
            .and_then(|tree| grammar.node_kind_for_id(tree.root_node().kind_id()));
        let kinds = |words: &[&str]| -> &'static [&'static str] {
            let named =
                (0..grammar.node_kind_count() as u16).filter(|&id| grammar.node_kind_is_named(id));
            let all = named.filter_map(|id| grammar.node_kind_for_id(id));
            Vec::from_iter(all.filter(|kind| kind.split('_').any(|word| words.contains(&word))))
                .leak()
        };
        let definitions = vec![
            Definition::new(
                kinds(&[
                    "class",
                    "struct",
                    "interface",
                    "trait",
                    "enum",
                    "module",
                    "namespace",
                ]),
                Role::Class,
            ),
            Definition::new(
                kinds(&["function", "method", "macro", "constructor"]),
                Role::Function,
            ),
            Definition::new(
                kinds(&["definition", "declaration", "item"]),
                Role::Variable,
            ),
        ];
        let containers = vec![
            Container {
                kinds: Vec::from_iter(root).leak(),
                ..Container::WHOLE
            },
            Container::braces(kinds(&["block", "body", "compound", "list"])),
        ];
        Ok(Box::leak(Box::new(Self {
            name: name.to_owned().leak(),
            grammar: Some(Box::leak(Box::new(Grammar::new(load)))),
            definitions: definitions.leak(),
            containers: containers.leak(),
            functions: kinds(&["function", "method"]),
            comments: kinds(&["comment"]),
            identifiers: kinds(&["identifier"]),
            strings: kinds(&["string", "heredoc"]),
            check: Check::Tree(|_, _| None),
            ..Self::BASE
        })))
    }
}
