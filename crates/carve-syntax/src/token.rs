//! What a piece of text is to the grammar, for finding where names are used.

use std::ops::Range;

use crate::document::Document;
use crate::language::Language;
use crate::node::Node;
use crate::syntax;

#[derive(Debug, Clone, PartialEq)]
pub enum Token {
    /// Exactly one identifier of this language.
    Identifier(&'static Language),
    /// Inside a string that stands for a type.
    QuotedAnnotation,
    /// Inside another string, which has this range.
    String(Range<usize>),
    Other,
}

impl Document {
    pub fn token(&self, range: Range<usize>) -> Token {
        let syntax = self.syntax();
        let mut in_annotation = false;
        let mut token = Token::Other;
        // An identifier inside a string is code that the string interpolates.
        for (layer, node) in syntax.path_to(range.start) {
            let (language, kind) = (layer.language, node.kind());
            in_annotation |= language.annotations.contains(&kind);
            if language.identifiers.contains(&kind) && node.byte_range() == range {
                return Token::Identifier(language);
            } else if language.strings.contains(&kind) {
                token = if in_annotation {
                    Token::QuotedAnnotation
                } else {
                    Token::String(node.byte_range())
                };
            }
        }
        token
    }
}

impl<'d> Node<'d> {
    /// The identifiers inside it, in order.
    pub fn identifiers(self) -> Vec<Range<usize>> {
        let (range, syntax) = (self.range(), self.document.syntax());
        let mut found = Vec::new();
        for layer in &syntax.layers {
            syntax::walk(layer.root(), |node| {
                let overlaps = node.start_byte() < range.end && range.start < node.end_byte();
                if overlaps && layer.language.identifiers.contains(&node.kind()) {
                    found.push(node.byte_range());
                }
                overlaps
            });
        }
        found.sort_by_key(|range| range.start);
        found
    }

    /// Where its own name is written.
    pub fn name_range(self) -> Option<Range<usize>> {
        let name = self.name()?;
        let (text, head) = (self.document.text(), self.head());
        let searched = match self.entry().name_start {
            Some(start) => start as usize..start as usize + name.len(),
            None => head..self.header_end().max(head),
        };
        let (head, header) = (searched.start, &text[searched]);
        let mut written = header
            .match_indices(name)
            .map(|(at, _)| head + at..head + at + name.len());
        written.find(|range| matches!(self.document.token(range.clone()), Token::Identifier(_)))
    }
}
