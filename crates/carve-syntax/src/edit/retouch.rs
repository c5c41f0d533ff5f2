//! Changing ranges that something other than an ID picked out, as a rename or a pattern does.

use std::ops::Range;

use super::{EditError, update};
use crate::check::{Difference, SyntaxError};
use crate::document::Document;
use crate::id::Part;
use crate::language::{Interior, Language};
use crate::node::Node;
use crate::splice::{Bias, Mapping, Splice};

/// New text for a range of [`Document::text`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Replacement {
    pub range: Range<usize>,
    pub text: String,
}

/// A document after replacements.
pub struct Retouched {
    pub document: std::sync::Arc<Document>,
    /// Those that the replacements brought. Further edits may mend them, as when a definition
    /// leaves the file that now imports it.
    pub errors: Vec<SyntaxError>,
    mapping: Mapping,
}

impl Retouched {
    /// What has become of a node of the old document. `None` if it is no longer a node.
    pub fn follow(&self, old: Node) -> Option<Node<'_>> {
        if old.parent().is_none() {
            return Some(self.document.root());
        }
        let range = self.mapping.range(&old.range());
        let is_same = |new: &Node| new.kind() == old.kind() && new.range() == range;
        match old.part {
            Some(_) => (self.document.nodes_of_kind(old.kind()).into_iter()).find(is_same),
            None => (self.document.node_around(range.clone()).ancestors()).find(is_same),
        }
    }
}

impl Document {
    /// Applies sorted, disjoint replacements.
    pub fn retouch(&self, replacements: &[Replacement]) -> Result<Retouched, EditError> {
        let mut splices = Vec::new();
        for Replacement { range, text } in replacements {
            // What it only moves about is in the file's encoding already.
            let is_new = |c: char| !c.is_ascii() && !self.text()[range.clone()].contains(c);
            if text.contains('\0') {
                return Err(EditError::Nul);
            } else if !self.source().is_unicode() && text.contains(is_new) {
                return Err(EditError::NotAscii);
            }
            splices.push(Splice::replace(range.clone(), text));
        }
        let narrowed = Vec::from_iter(splices.iter().map(|it| it.narrowed(self.text())));
        let (document, mapping) = (self.spliced(&narrowed, None)?, Mapping::new(&splices));
        let (problems, mut errors) = (document.problems(), Vec::new());
        if !problems.is_empty() {
            let follow = |at| mapping.offset(at, Bias::Right);
            let Difference { added, .. } = Difference::between(self, &document, problems, follow);
            errors = document.report(&added);
        }
        let document = document.into();
        Ok(Retouched {
            document,
            errors,
            mapping,
        })
    }

    /// Fits a snippet to the place of `range`, as an update does.
    pub fn fit(&self, range: Range<usize>, snippet: &str) -> Result<Vec<Replacement>, EditError> {
        let part = Some(Part {
            span: range.clone().into(),
            kind: "fragment",
            suffix: Default::default(),
        });
        let node = Node {
            part,
            ..self.node_around(range)
        };
        let splices = update::plan(node, snippet)?.splices.into_iter();
        Ok(Vec::from_iter(
            splices.map(|Splice { range, text }| Replacement { range, text }),
        ))
    }

    /// Whether the line after the break at `offset` is inside a string, and so must not be indented.
    pub fn is_verbatim_after(&self, offset: usize) -> bool {
        self.syntax().interior_after(self.text(), offset) == Interior::Verbatim
    }

    /// The syntax tree of the file, then those of the scripts and styles inside it.
    pub fn trees(&self) -> Vec<(&'static Language, tree_sitter::Tree)> {
        let syntax = self.syntax();
        Vec::from_iter((syntax.layers.iter()).map(|layer| (layer.language, layer.plain.clone())))
    }
}

impl Language {
    /// `None` for plain text.
    pub fn tree_sitter(&'static self) -> Option<tree_sitter::Language> {
        Some(self.loaded()?.grammar.clone())
    }
}
