//! CSS as its syntax module defines it: rules, declarations and balanced blocks.
//!
//! The grammar lists the selectors, queries and values that it knows, so it flags much valid new
//! CSS. This reading, on Servo's tokenizer, takes any of them, and finds what is wrong in any era.

use std::ops::Range;

use cssparser::{ParseError, Parser, Token};

use crate::check::Problem;

pub(super) fn check(text: &str) -> Vec<Problem> {
    Reader::read(text).problems
}

/// Reduces each selector, query and value to one plain word.
pub(super) fn mask(text: &str, masked: &mut [u8]) {
    for range in Reader::read(text).details {
        masked[range].fill(b'x');
    }
}

struct Reader<'t> {
    text: &'t str,
    problems: Vec<Problem>,
    details: Vec<Range<usize>>,
}

/// The rule or declaration being read.
struct Item {
    range: Range<usize>,
    is_at_rule: bool,
    /// The offsets of its colons, outside brackets.
    colons: Vec<usize>,
}

impl<'t> Reader<'t> {
    fn read(text: &'t str) -> Self {
        let mut reader = Self {
            text,
            problems: Vec::new(),
            details: Vec::new(),
        };
        let mut parser = Parser::new(text);
        parser.set_nested_block_limit(u8::MAX);
        reader.items(&mut parser, false);
        reader
    }

    fn items(&mut self, parser: &mut Parser, in_block: bool) {
        let mut current: Option<Item> = None;
        while let Some((token, range)) = self.next(parser) {
            match token {
                Token::Semicolon => self.end_statement(current.take(), in_block),
                Token::CDO | Token::CDC => {}
                Token::CurlyBracketBlock
                    if !current.as_ref().is_some_and(|it| self.is_custom(it)) =>
                {
                    self.end_prelude(current.take(), &range);
                    self.nested(parser, range, |reader, parser| reader.items(parser, true));
                }
                token => {
                    let item = current.get_or_insert_with(|| Item {
                        range: range.clone(),
                        is_at_rule: matches!(token, Token::AtKeyword(_)),
                        colons: Vec::new(),
                    });
                    if token == Token::Colon {
                        item.colons.push(range.start);
                    }
                    self.value(parser, &token, range);
                    item.range.end = parser.position().byte_index();
                }
            }
        }
        self.end_statement(current, in_block);
    }

    /// The next token that is not space or a comment.
    fn next<'i>(&mut self, parser: &mut Parser<'i>) -> Option<(Token<'i>, Range<usize>)> {
        loop {
            let start = parser.position().byte_index();
            let token = parser
                .next_including_whitespace_and_comments()
                .ok()?
                .clone();
            let range = start..parser.position().byte_index();
            match token {
                Token::Comment(inside) if range.len() < inside.len() + 4 => {
                    self.report(range, "this comment is never closed")
                }
                Token::Comment(_) | Token::WhiteSpace(_) => {}
                token => return Some((token, range)),
            }
        }
    }

    fn value(&mut self, parser: &mut Parser, token: &Token, range: Range<usize>) {
        match token {
            Token::Function(_)
            | Token::ParenthesisBlock
            | Token::SquareBracketBlock
            | Token::CurlyBracketBlock => {
                self.nested(parser, range, |reader, parser| {
                    while let Some((token, range)) = reader.next(parser) {
                        reader.value(parser, &token, range);
                    }
                });
            }
            Token::BadString(_) | Token::BadUrl(_) => {
                self.report(range, "this string or URL is never closed")
            }
            token if token.is_parse_error() => self.report(range, "this bracket closes nothing"),
            _ => {}
        }
    }

    fn nested(
        &mut self,
        parser: &mut Parser,
        opening: Range<usize>,
        read: impl FnOnce(&mut Self, &mut Parser),
    ) {
        let inner_end = parser.parse_nested_block(|parser| {
            read(self, parser);
            Ok::<_, ParseError<()>>(parser.position())
        });
        // The tokenizer closes an open block at the end of the text without complaint.
        if inner_end.is_ok_and(|end| end == parser.position()) {
            self.report(opening, "this bracket is never closed");
        }
    }

    fn is_custom(&self, item: &Item) -> bool {
        self.text[item.range.start..].starts_with("--") && !item.colons.is_empty()
    }

    fn end_prelude(&mut self, item: Option<Item>, brace: &Range<usize>) {
        match item {
            None => self.report(brace.clone(), "a selector must come before this block"),
            Some(item) if item.is_at_rule => self.mask_at_rule(&item),
            Some(item) => self.details.push(item.range),
        }
    }

    fn end_statement(&mut self, item: Option<Item>, in_block: bool) {
        let Some(item) = item else { return };
        let Range { start, end } = item.range;
        match item.colons[..] {
            _ if item.is_at_rule => self.mask_at_rule(&item),
            _ if !in_block => {
                self.report(item.range, "a block in braces must follow this selector")
            }
            [] => self.report(item.range, "a declaration needs a colon"),
            [colon, ..] => {
                let property = self.text[start..colon].trim_end();
                let is_free = self.is_custom(&item) || self.text[colon..end].contains("progid:");
                if property.is_empty()
                    || property.contains(char::is_whitespace) && !property.contains("/*")
                {
                    self.report(start..colon, "this is not one property name");
                } else if let Some(&second) = item.colons.get(1).filter(|_| !is_free) {
                    self.report(
                        second..second + 1,
                        "a semicolon is missing before this property",
                    );
                } else if colon + 1 == end && !is_free {
                    self.report(item.range, "a declaration needs a value");
                }
                self.details.push(start..colon);
                self.details.push(colon + 1..end);
            }
        }
    }

    fn mask_at_rule(&mut self, item: &Item) {
        self.details.push(item.range.start + 1..item.range.end);
    }

    fn report(&mut self, range: Range<usize>, message: &str) {
        self.problems.push(Problem::new(range, message));
    }
}
