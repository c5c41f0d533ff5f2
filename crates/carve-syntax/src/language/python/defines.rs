//! Whether a Python file can define a name, decided a hundred times sooner than it can be parsed.

use crate::language::{Sightings, word_around};
use crate::lines;

/// A name follows `def`, `class` or `type`, or starts an assignment that is not local.
pub(super) fn may_define(text: &str, Sightings { offsets, is_wanted }: Sightings) -> bool {
    let is_space = |c: char| lines::is_indent(c) || c == '\x0c';
    let mut assignments = Vec::new();
    for word in offsets.map(|at| word_around(text, at)) {
        let before = text[..word.start].trim_end_matches(is_space);
        let after = text[word.end..].trim_start_matches(is_space);
        let is_header = ["def", "class", "type", "\\\n"]
            .iter()
            .any(|it| before.ends_with(it));
        let is_assignment = (before.is_empty() || before.ends_with(['\n', ':', ';']))
            && after.starts_with(['=', ':', '\\']);
        if (is_header || is_assignment) && is_wanted(&text[word.clone()]) {
            if is_header {
                return true;
            }
            assignments.push(word.start);
        }
    }
    !assignments.is_empty() && are_all_local(text.as_bytes(), &assignments) != Some(true)
}

/// Whether each of `starts` is in a function, between brackets, or in a string or comment, as most
/// are. `None` if the text cannot be followed that far.
fn are_all_local(text: &[u8], mut starts: &[usize]) -> Option<bool> {
    let mut nesting = Nesting::default();
    let (mut at, mut depth) = (nesting.enter_line(text, 0)?, 0_usize);
    loop {
        let plain = text[at..].iter().position(|&it| MARKS[usize::from(it)]);
        let mark = plain.map_or(text.len(), |length| at + length);
        let (passed, rest) = starts.split_at(starts.partition_point(|&it| it < mark));
        let is_local = depth > 0 || nesting.is_in_function();
        if !is_local && passed.last().is_some_and(|&it| it >= at) {
            return Some(false);
        }
        (starts, at) = (rest, mark + 1);
        match text.get(mark) {
            None => return (depth == 0).then_some(true),
            Some(b'(' | b'[' | b'{') => depth += 1,
            Some(b')' | b']' | b'}') => depth = depth.checked_sub(1)?,
            Some(b'#') => at += memchr::memchr(b'\n', &text[at..]).unwrap_or(text.len() - at),
            Some(b'\\') => at = text.len().min(at + 1),
            Some(b'\n') if depth > 0 => {}
            Some(b'\n') => at = nesting.enter_line(text, at)?,
            Some(_) => at = string_end(text, mark)?,
        }
    }
}

/// The bytes at which the reading has to stop and look.
static MARKS: [bool; 256] = {
    let (mut table, mut marks) = ([false; 256], b"()[]{}#\\\n'\"".as_slice());
    while let [mark, rest @ ..] = marks {
        (table[*mark as usize], marks) = (true, rest);
    }
    table
};

/// What is around a line.
#[derive(Default)]
struct Nesting {
    /// The indentation of each block.
    levels: Vec<usize>,
    /// The indentation of each `def` and `class`, and whether it is a `def`.
    scopes: Vec<(usize, bool)>,
}

impl Nesting {
    fn is_in_function(&self) -> bool {
        self.scopes.last().is_some_and(|&(_, is_def)| is_def)
    }

    /// Notes the scopes that the line at `start` ends and begins, and gives the start of its code.
    fn enter_line(&mut self, text: &[u8], start: usize) -> Option<usize> {
        let line = &text[start..];
        let code = &line[line
            .iter()
            .take_while(|it| matches!(it, b' ' | b'\t'))
            .count()..];
        let margin = &line[..line.len() - code.len()];
        match code.first() {
            None | Some(b'\n' | b'#') => {}
            Some(b'\\' | b'\x0c' | b'\r') => return None,
            Some(_) => {
                // As the grammar counts it.
                let width = margin.len() + 7 * margin.iter().filter(|it| **it == b'\t').count();
                let deeper = self.levels.partition_point(|&it| it <= width);
                let is_dedent = deeper < self.levels.len();
                self.levels.truncate(deeper);
                if self.levels.last().unwrap_or(&0) != &width {
                    // The grammar has its own idea of a line that returns to no level.
                    (!is_dedent).then(|| self.levels.push(width))?;
                }
                let scopes = &mut self.scopes;
                scopes.truncate(scopes.partition_point(|&(own, _)| own < width));
                let is_word = |it: &u8| it.is_ascii_alphanumeric() || *it == b'_' || !it.is_ascii();
                match code
                    .strip_prefix(b"async ")
                    .unwrap_or(code)
                    .split(|it| !is_word(it))
                    .next()
                {
                    Some(b"def") => scopes.push((width, true)),
                    Some(b"class") => scopes.push((width, false)),
                    _ => {}
                }
            }
        }
        Some(start + margin.len())
    }
}

/// The end of the string whose quote is at `start`.
fn string_end(text: &[u8], start: usize) -> Option<usize> {
    let long = [text[start]; 3];
    let quote = &long[..if text[start..].starts_with(&long) {
        3
    } else {
        1
    }];
    let mut at = start + quote.len();
    loop {
        at += memchr::memchr2(quote[0], b'\\', text.get(at..)?)?;
        match text[at] {
            b'\\' => at += 2,
            _ if text[at..].starts_with(quote) => break,
            _ => at += 1,
        }
    }
    let inside = &text[start..at];
    let count = |byte| inside.iter().filter(|it| **it == byte).count();
    // The braces of an f-string may hold the same quote, which then ended it too soon.
    let is_formatted = text[..start]
        .iter()
        .rev()
        .take(2)
        .any(|it| b"fFtT".contains(it));
    let is_cut_short = is_formatted && count(b'{') != count(b'}');
    let is_unclosed = quote.len() == 1 && inside.contains(&b'\n');
    (!is_cut_short && !is_unclosed).then_some(at + quote.len())
}
