//! Replacing ranges of a text, and following an offset through the change.

use std::ops::Range;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    pub fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { range, text }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }

    pub fn remove(range: Range<usize>) -> Self {
        Self::replace(range, "")
    }

    /// The same change to `text`, without the ends that it leaves as they were.
    pub fn narrowed(&self, text: &str) -> Self {
        let (old, new) = (&text[self.range.clone()], self.text.as_str());
        let same = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b);
        let head = old.floor_char_boundary(same.count());
        let (old, new) = (&old[head..], &new[head..]);
        let same = old.bytes().rev().zip(new.bytes().rev());
        let tail = same.take_while(|(a, b)| a == b).count();
        let tail = old.len() - old.ceil_char_boundary(old.len() - tail);
        Self::replace(
            self.range.start + head..self.range.end - tail,
            &new[..new.len() - tail],
        )
    }
}

/// Which side an offset takes when text is inserted exactly there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bias {
    Left,
    Right,
}

/// Where sorted, disjoint splices move the offsets of a text.
#[derive(Debug)]
pub(crate) struct Mapping {
    /// Each splice's old range and new range.
    moves: Vec<(Range<usize>, Range<usize>)>,
}

impl Mapping {
    pub fn new(splices: &[Splice]) -> Self {
        let (mut old_end, mut new_end) = (0, 0);
        let moves = splices.iter().map(|splice| {
            let start = new_end + (splice.range.start - old_end);
            (old_end, new_end) = (splice.range.end, start + splice.text.len());
            (splice.range.clone(), start..new_end)
        });
        let moves = moves.collect();
        Self { moves }
    }

    /// Where the text of the splice at `index` ends up.
    pub fn landing(&self, index: usize) -> Range<usize> {
        self.moves[index].1.clone()
    }

    pub fn offset(&self, offset: usize, bias: Bias) -> usize {
        let passed = self.moves.partition_point(|(old, _)| match bias {
            Bias::Left => old.end <= offset && old.start < offset,
            Bias::Right => old.end <= offset,
        });
        match (self.moves.get(passed), passed.checked_sub(1)) {
            (Some((old, new)), _) if old.start < offset => new.start,
            (_, Some(last)) => self.moves[last].1.end + (offset - self.moves[last].0.end),
            (_, None) => offset,
        }
    }

    /// The range without what was inserted at its ends.
    pub fn range(&self, range: &Range<usize>) -> Range<usize> {
        let start = self.offset(range.start, Bias::Right);
        start..self.offset(range.end, Bias::Left).max(start)
    }

    /// Where `range` ends up, unless its text changes.
    pub fn untouched(&self, range: Range<usize>) -> Option<Range<usize>> {
        (!self.disturbs(&range)).then(|| self.range(&range))
    }

    /// Whether a splice changes text inside `range`.
    pub fn disturbs(&self, range: &Range<usize>) -> bool {
        let first = self
            .moves
            .partition_point(|(old, _)| old.end <= range.start);
        self.moves
            .get(first)
            .is_some_and(|(old, _)| old.start < range.end)
    }
}

/// Applies sorted, disjoint splices.
pub(crate) fn apply(text: &str, splices: &[Splice]) -> String {
    let added: usize = splices.iter().map(|splice| splice.text.len()).sum();
    let mut result = String::with_capacity(text.len() + added);
    let mut copied = 0;
    for splice in splices {
        result.push_str(&text[copied..splice.range.start]);
        result.push_str(&splice.text);
        copied = splice.range.end;
    }
    result.push_str(&text[copied..]);
    result
}
