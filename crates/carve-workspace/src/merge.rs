//! Making a change on top of another one, by lines.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

/// A run of `base`'s lines, and the lines that replace it.
type Hunk<'a> = (Range<usize>, &'a [&'a [u8]]);

/// `theirs` with the change from `base` to `ours` made in it. `None` if the two changes overlap.
pub(crate) fn lines(base: &[u8], ours: &[u8], theirs: &[u8]) -> Option<Vec<u8>> {
    let [base, ours, theirs] = [base, ours, theirs]
        .map(|text| Vec::from_iter(text.split_inclusive(|&byte| byte == b'\n')));
    let mut hunks = changes(&base, &ours);
    hunks.extend(changes(&base, &theirs));
    hunks.sort_by_key(|(range, _)| (range.start, range.end));
    hunks.dedup();
    // Two insertions at one place have no right order.
    if hunks
        .windows(2)
        .any(|pair| pair[0].0.end > pair[1].0.start || pair[0].0 == pair[1].0)
    {
        return None;
    }
    let mut merged: Vec<&[u8]> = Vec::new();
    let mut copied = 0;
    for (range, lines) in hunks {
        merged.extend(base[copied..range.start].iter().chain(lines));
        copied = range.end;
    }
    merged.extend(&base[copied..]);
    // A last line with no break must not run into one that was added after it.
    merged
        .iter()
        .rev()
        .skip(1)
        .all(|line| line.ends_with(b"\n"))
        .then(|| merged.concat())
}

fn changes<'a>(base: &[&[u8]], changed: &'a [&'a [u8]]) -> Vec<Hunk<'a>> {
    let ops = capture_diff_slices_deadline(
        Algorithm::Patience,
        base,
        changed,
        Some(Instant::now() + Duration::from_secs(2)),
    );
    ops.iter()
        .filter(|op| op.tag() != DiffTag::Equal)
        .map(|op| (op.old_range(), &changed[op.new_range()]))
        .collect()
}
