//! What a piece of text is to the grammar, for finding where names are used.

use std::ops::Range;

use crate::document::Document;
use crate::language::{Hidden, Language};
use crate::node::Node;
use crate::{lines, syntax};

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
        if let Some(layer) = syntax.layer_at(range.start)
            && let Some(veil) = layer.veil_at(range.start)
            && veil.hides != Hidden::Comment
            && is_whole_word(self.text(), range.clone())
            && ends_in_code(&self.text()[veil.range.start..range.start])
        {
            return Token::Identifier(layer.language);
        }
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

/// For text under a veil, of which there is no tree: whether it ends outside strings and comments.
fn ends_in_code(text: &str) -> bool {
    let line = lines::line_at(text, text.len());
    line.matches('"').count().is_multiple_of(2)
        && !line.contains("//")
        && text.rfind("/*") <= text.rfind("*/")
}

fn is_whole_word(text: &str, range: Range<usize>) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    text.get(range.clone())
        .is_some_and(|it| it.chars().all(is_word))
        && !text[..range.start].ends_with(is_word)
        && !text[range.end..].starts_with(is_word)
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
