//! Just enough of C's tokens to find its macros and directives.

use std::ops::Range;

use crate::lines;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A keyword or a name, with any `::` in it.
    Word,
    /// One byte of punctuation.
    Mark(u8),
    Literal,
    /// A whole line that starts with `#`, and the lines that continue it.
    Directive,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_any(self, marks: &[u8]) -> bool {
        matches!(self.kind, Kind::Mark(mark) if marks.contains(&mark))
    }
}

/// The tokens of `text`, and the block comments that have more of a directive after them.
pub(super) fn tokens(text: &str) -> (Vec<Token<'_>>, Vec<Range<usize>>) {
    let mut tokens = Vec::with_capacity(text.len() / 6);
    let mut comments = Vec::new();
    let mut start = lines::skip_space(text, 0);
    while let Some(&byte) = text.as_bytes().get(start) {
        let (kind, end) = match byte {
            b'#' if lines::starts_line(text, start) => (
                Some(Kind::Directive),
                directive_end(text, start, &mut comments),
            ),
            _ => next(text, start),
        };
        tokens.extend(kind.map(|kind| Token {
            kind,
            text: &text[start..end],
            start,
        }));
        start = lines::skip_space(text, end);
    }
    (tokens, comments)
}

/// The kind of the token at `start`, or none for a comment, and its end.
fn next(text: &str, start: usize) -> (Option<Kind>, usize) {
    let bytes = text.as_bytes();
    let past = |from: usize, closing: &str| {
        let found = text[from..].find(closing);
        found.map_or(text.len(), |at| from + at + closing.len())
    };
    match bytes[start..] {
        [b'/', b'/', ..] => (None, lines::line_end(text, start)),
        [b'/', b'*', ..] => (None, past(start + 2, "*/")),
        [b'"' | b'\'', ..] => (Some(Kind::Literal), quoted_end(bytes, start)),
        [b'0'..=b'9', ..] => {
            let digits = bytes[start..]
                .iter()
                .take_while(|it| is_word(**it) || **it == b'\'');
            (Some(Kind::Literal), start + digits.count())
        }
        [first, ..] if is_word(first) => {
            let end = word_end(bytes, start);
            match raw_delimiter(&text[start..end], &text[end..]) {
                Some(delimiter) => (Some(Kind::Literal), past(end, &format!("){delimiter}\""))),
                None => (Some(Kind::Word), end),
            }
        }
        _ => (Some(Kind::Mark(bytes[start])), start + 1),
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn word_end(bytes: &[u8], mut at: usize) -> usize {
    loop {
        match bytes[at..] {
            [byte, ..] if is_word(byte) => at += 1,
            [b':', b':', byte, ..] if is_word(byte) => at += 2,
            _ => return at,
        }
    }
}

/// The `x` of `R"x(…)x"`.
fn raw_delimiter<'t>(prefix: &str, rest: &'t str) -> Option<&'t str> {
    let is_raw = matches!(prefix, "R" | "LR" | "uR" | "UR" | "u8R");
    let inside = rest.strip_prefix('"').filter(|_| is_raw)?;
    Some(lines::prefix(inside, 17).split_once('(')?.0)
}

/// A quote that is never closed ends with its line.
fn quoted_end(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\\' => at += 2,
            b'\n' => return at,
            _ if byte == bytes[start] => return at + 1,
            _ => at += 1,
        }
    }
    bytes.len()
}

fn directive_end(text: &str, start: usize, inner_comments: &mut Vec<Range<usize>>) -> usize {
    let mut end = start + 1;
    let mut comments = Vec::new();
    loop {
        let at = end + lines::indent_of(&text[end..]).len();
        let (kind, next_end) = match text.as_bytes()[at..] {
            [] | [b'\n', ..] => return comments.first().map_or(end, |it: &Range<usize>| it.start),
            [b'\\', b'\n', ..] => (Some(Kind::Mark(b'\\')), at + 2),
            _ => next(text, at),
        };
        match kind {
            Some(_) => inner_comments.append(&mut comments),
            None => comments.push(at..next_end),
        }
        end = next_end;
    }
}
