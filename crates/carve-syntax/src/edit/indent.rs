//! Moving lines sideways, and trading tabs for spaces.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::language::Interior;
use crate::lines;

#[derive(Clone)]
pub(super) struct Line<'s> {
    pub indent: Cow<'s, str>,
    pub content: &'s str,
    pub interior: Interior,
}

impl<'s> Line<'s> {
    pub fn split(text: &'s str) -> Vec<Self> {
        let line = |line: &'s str| {
            let (indent, content) = line.split_at(lines::indent_of(line).len());
            Self {
                indent: indent.into(),
                content,
                interior: Interior::Code,
            }
        };
        text.split('\n').map(line).collect()
    }

    pub fn is_code(&self) -> bool {
        self.interior == Interior::Code && !self.content.is_empty()
    }

    /// The line with the indentation `from` traded for `to`. One left of `from` stays where it is.
    pub fn shifted(&self, from: &str, to: &str) -> String {
        let is_empty = self.indent.is_empty() && self.content.is_empty();
        match self
            .indent
            .strip_prefix(from)
            .filter(|_| self.interior != Interior::Verbatim && !is_empty)
        {
            Some(deeper) => format!("{to}{deeper}{}", self.content),
            None => self.unshifted(),
        }
    }

    pub fn unshifted(&self) -> String {
        format!("{}{}", self.indent, self.content)
    }
}

/// Joins `lines`, with the first one bare and each other one as `place` gives it.
pub(super) fn join<'s>(lines: &[Line<'s>], place: impl Fn(&Line<'s>) -> String) -> String {
    let first = lines.first().map(|line| line.content.to_owned());
    first
        .into_iter()
        .chain(lines.iter().skip(1).map(place))
        .collect::<Vec<_>>()
        .join("\n")
}

/// Converts lines that are all indented the other way to the file's `unit`. A mix is left alone.
pub(super) fn restyle(lines: &mut [Line], unit: &str) {
    let uses = |c: char| {
        lines
            .iter()
            .any(|line| line.is_code() && line.indent.starts_with(c))
    };
    let (from, to) = match (unit.starts_with('\t'), uses('\t'), uses(' ')) {
        (true, false, true) => (" ".repeat(usual_step(lines)), "\t"),
        (false, true, false) => ("\t".to_owned(), unit),
        _ => return,
    };
    for line in lines
        .iter_mut()
        .filter(|line| line.interior != Interior::Verbatim)
    {
        let rest = line.indent.trim_start_matches(&from);
        let levels = (line.indent.len() - rest.len()) / from.len();
        line.indent = (to.repeat(levels) + rest).into();
    }
}

/// The commonest change of indentation from one line of code to the next.
fn usual_step(lines: &[Line]) -> usize {
    let widths: Vec<_> = lines
        .iter()
        .filter(|line| line.is_code())
        .map(|line| line.indent.len())
        .collect();
    let steps = widths.windows(2).map(|pair| pair[0].abs_diff(pair[1]));
    // A line that is aligned with a bracket can be any distance in, but the shallowest is not one.
    let depths = widths.iter().map(|width| width.saturating_sub(widths[0]));
    let shallowest = depths.filter(|&depth| depth > 1).min().unwrap_or(0);
    commonest(steps.filter(|&step| step > 1 && shallowest % step == 0)).unwrap_or(4)
}

/// Of equally common values, the smallest.
pub(super) fn commonest(values: impl Iterator<Item = usize>) -> Option<usize> {
    let mut counts = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_insert(0) += 1);
    counts
        .into_iter()
        .rev()
        .max_by_key(|&(_, count)| count)
        .map(|(value, _)| value)
}
