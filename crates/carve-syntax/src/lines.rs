//! Lines and indentation of text whose only line ending is `\n`. Offsets are in bytes.

use std::ops::Range;

/// A place in a text. Both count from 0, the column in UTF-8 bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Point {
    pub row: usize,
    pub column: usize,
}

/// Where each line starts.
#[derive(Debug)]
pub(crate) struct LineIndex(Vec<u32>);

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32 + 1);
        Self(std::iter::once(0).chain(breaks).collect())
    }

    pub fn point(&self, offset: usize) -> Point {
        let row = self.0.partition_point(|&start| start as usize <= offset) - 1;
        let column = offset - self.0[row] as usize;
        Point { row, column }
    }

    pub fn start_of(&self, row: usize) -> Option<usize> {
        self.0.get(row).map(|&start| start as usize)
    }
}

pub(crate) fn is_indent(c: char) -> bool {
    c == ' ' || c == '\t'
}

pub(crate) fn line_start(text: &str, offset: usize) -> usize {
    memchr::memrchr(b'\n', &text.as_bytes()[..offset]).map_or(0, |at| at + 1)
}

/// The offset of the line's `\n`, or the end of the text.
pub(crate) fn line_end(text: &str, offset: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[offset..]).map_or(text.len(), |at| offset + at)
}

pub(crate) fn line_at(text: &str, offset: usize) -> &str {
    &text[line_start(text, offset)..line_end(text, offset)]
}

pub(crate) fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(is_indent).len()]
}

/// The indentation of the line that holds `offset`.
pub(crate) fn indent_at(text: &str, offset: usize) -> &str {
    indent_of(&text[line_start(text, offset)..])
}

pub(crate) fn starts_line(text: &str, offset: usize) -> bool {
    let before = text[..offset].trim_end_matches(is_indent);
    before.is_empty() || before.ends_with('\n')
}

pub(crate) fn ends_line(text: &str, offset: usize) -> bool {
    let after = text[offset..].trim_start_matches(is_indent);
    after.is_empty() || after.starts_with('\n')
}

pub(crate) fn on_one_line(text: &str, from: usize, to: usize) -> bool {
    memchr::memchr(b'\n', &text.as_bytes()[from..to]).is_none()
}

/// The start of the first thing at or after `offset` that is not white space.
pub(crate) fn skip_space(text: &str, offset: usize) -> usize {
    text.len() - text[offset..].trim_ascii_start().len()
}

/// The end of the last thing before `offset` that is not white space.
pub(crate) fn skip_space_back(text: &str, offset: usize) -> usize {
    text[..offset].trim_ascii_end().len()
}

/// How many blank lines the white space `from..to` holds.
pub(crate) fn blank_lines(text: &str, from: usize, to: usize) -> usize {
    let breaks = memchr::memchr_iter(b'\n', &text.as_bytes()[from..to]).count();
    breaks.saturating_sub(1)
}

/// The lines of `range` with one of the breaks around them.
pub(crate) fn whole_lines(text: &str, range: Range<usize>) -> Range<usize> {
    let (start, end) = (line_start(text, range.start), line_end(text, range.end));
    if end < text.len() {
        start..end + 1
    } else {
        start.saturating_sub(1)..end
    }
}

/// `text` on one line, with single spaces.
pub(crate) fn collapse(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

/// At most the first `limit` bytes, ending on a whole character.
pub(crate) fn prefix(text: &str, limit: usize) -> &str {
    &text[..text.floor_char_boundary(limit)]
}
