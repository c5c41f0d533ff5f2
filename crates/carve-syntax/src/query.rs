//! Tree-sitter queries over any of the languages.

use std::ops::{ControlFlow, Range};
use std::sync::OnceLock;

use tree_sitter::{QueryCursor, QueryCursorOptions, StreamingIterator};

use crate::language::Language;
use crate::node::Node;

/// A pattern, compiled for each language when it is first needed.
pub struct Query {
    pattern: String,
    compiled: Vec<(
        &'static Language,
        OnceLock<Result<tree_sitter::Query, QueryError>>,
    )>,
}

#[derive(Debug, Clone, thiserror::Error)]
#[error("{message} (as {language})")]
pub struct QueryError {
    message: String,
    language: &'static str,
    /// How far into the pattern the compiler got.
    offset: usize,
}

#[derive(Debug)]
pub struct QueryMatch {
    pub pattern_index: usize,
    pub captures: Vec<Capture>,
}

#[derive(Debug)]
pub struct Capture {
    pub name: String,
    pub kind: &'static str,
    pub range: Range<usize>,
}

impl Query {
    /// Fails if no language accepts the pattern, with the complaint of the one that got furthest.
    pub fn new(
        pattern: &str,
        languages: impl Iterator<Item = &'static Language>,
    ) -> Result<Self, QueryError> {
        let with_grammars = languages.filter(|language| language.has_nodes());
        let compiled = with_grammars
            .map(|language| (language, OnceLock::new()))
            .collect();
        let query = Self {
            pattern: pattern.to_owned(),
            compiled,
        };
        let mut furthest: Option<&QueryError> = None;
        for &(language, _) in &query.compiled {
            match query.compiled_for(language) {
                Some(Ok(_)) => return Ok(query),
                Some(Err(error)) if furthest.is_none_or(|it| it.offset < error.offset) => {
                    furthest = Some(error)
                }
                _ => {}
            }
        }
        furthest.cloned().map_or(Ok(()), Err)?;
        Ok(query)
    }

    fn compiled_for(
        &self,
        language: &'static Language,
    ) -> Option<&Result<tree_sitter::Query, QueryError>> {
        let (_, slot) = self.compiled.iter().find(|(own, _)| *own == language)?;
        let grammar = &language.loaded()?.grammar;
        Some(slot.get_or_init(|| {
            tree_sitter::Query::new(grammar, &self.pattern).map_err(|error| QueryError {
                message: error.to_string(),
                language: language.name,
                offset: error.offset,
            })
        }))
    }

    /// False if no file of this language can match.
    pub fn suits(&self, language: &'static Language) -> bool {
        language.embedded.is_some() || matches!(self.compiled_for(language), Some(Ok(_)))
    }

    /// The matches inside `node`. `None` if `should_stop` ended the search.
    pub fn matches(&self, node: Node, should_stop: &dyn Fn() -> bool) -> Option<Vec<QueryMatch>> {
        let (text, syntax, range) = (node.document.text(), node.document.syntax(), node.range());
        let mut found = Vec::new();
        for layer in &syntax.layers {
            let Some(Ok(query)) = self.compiled_for(layer.language) else {
                continue;
            };
            let mut on_progress = |_: &_| {
                if should_stop() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            };
            let options = QueryCursorOptions::new().progress_callback(&mut on_progress);
            let mut cursor = QueryCursor::new();
            cursor.set_byte_range(range.clone());
            let mut matches = cursor.matches_with_options(
                query,
                layer.plain.root_node(),
                text.as_bytes(),
                options,
            );
            while let Some(matched) = matches.next() {
                let captures = matched.captures().iter().map(|capture| Capture {
                    name: query.capture_names()[capture.index as usize].to_owned(),
                    kind: layer.rules.kind(capture.node.kind_id()),
                    range: text.floor_char_boundary(capture.node.start_byte())
                        ..text.ceil_char_boundary(capture.node.end_byte()),
                });
                let captures: Vec<_> = captures.collect();
                if captures.iter().all(|capture| {
                    range.start <= capture.range.start && capture.range.start <= range.end
                }) {
                    found.push(QueryMatch {
                        pattern_index: matched.pattern_index,
                        captures,
                    });
                }
            }
        }
        (!should_stop()).then_some(found)
    }
}
