//! A change as a unified diff.

use std::fmt::Write;
use std::time::Duration;

use carve_syntax::Source;
use similar::{ChangeTag, DiffOp, DiffTag, TextDiff};

use crate::disk::{Kind, Op, Thing};
use crate::path::WorkspacePath;

/// Enough to place a hunk, since the reply names the node too.
const CONTEXT_LINES: usize = 1;

/// It stops soon after `limit` bytes.
pub(crate) fn of(ops: &[Op], limit: usize) -> String {
    with_context(ops, limit, CONTEXT_LINES)
}

pub(crate) fn with_context(ops: &[Op], limit: usize, context: usize) -> String {
    let mut diff = String::new();
    for op in ops {
        if diff.len() > limit {
            break;
        }
        diff += &match op {
            Op::Rename { from, to } => format!("rename from {from}\nrename to {to}\n"),
            Op::Set {
                path,
                before,
                after,
            } => unified(path, before.as_ref(), after.as_ref(), context).unwrap_or_else(|| {
                let verb = if op.makes() {
                    "created"
                } else if op.removes() {
                    "deleted"
                } else {
                    "changed"
                };
                format!("{verb} {path}\n")
            }),
        };
    }
    diff
}

/// How many bytes two texts share at their start, and then at their end.
pub(crate) fn shared_ends(old: &[u8], new: &[u8]) -> (usize, usize) {
    const BLOCK: usize = 256;
    let blocks = std::iter::zip(old.as_chunks::<BLOCK>().0, new.as_chunks::<BLOCK>().0)
        .take_while(|(a, b)| a == b)
        .count()
        * BLOCK;
    let head = blocks
        + old[blocks..]
            .iter()
            .zip(&new[blocks..])
            .take_while(|(a, b)| a == b)
            .count();
    let (old, new) = (&old[head..], &new[head..]);
    let blocks = old
        .rchunks_exact(BLOCK)
        .zip(new.rchunks_exact(BLOCK))
        .take_while(|(a, b)| a == b)
        .count()
        * BLOCK;
    (
        head,
        blocks
            + old
                .iter()
                .rev()
                .zip(new.iter().rev())
                .skip(blocks)
                .take_while(|(a, b)| a == b)
                .count(),
    )
}

/// `None` unless it is a file whose text differs.
fn unified(
    path: &WorkspacePath,
    before: Option<&Thing>,
    after: Option<&Thing>,
    context: usize,
) -> Option<String> {
    let side = |thing: Option<&Thing>, prefix| match thing {
        None => Some(("/dev/null".to_owned(), Source::new(""))),
        Some(thing) => Some((
            format!("{prefix}/{path}"),
            Source::decode(&thing.bytes)
                .ok()
                .filter(|_| thing.is(Kind::File))?,
        )),
    };
    let ((old_name, old), (new_name, new)) = (side(before, "a")?, side(after, "b")?);
    let (old, new) = Some((old.text(), new.text())).filter(|(old, new)| old != new)?;

    // Only the lines around the change are compared, however long the file is.
    let (head, tail) = shared_ends(old.as_bytes(), new.as_bytes());
    let is_break = |(_, byte): &(usize, &u8)| **byte == b'\n';
    let start = old.as_bytes()[..head]
        .iter()
        .enumerate()
        .rev()
        .filter(is_break)
        .nth(context)
        .map_or(0, |(at, _)| at + 1);
    let spare = old.as_bytes()[old.len() - tail..]
        .iter()
        .enumerate()
        .filter(is_break)
        .nth(context)
        .map_or(0, |(at, _)| tail - at - 1);
    let compare = |start: usize, spare: usize| {
        let (old_part, new_part) = (
            &old[start..old.len() - spare],
            &new[start..new.len() - spare],
        );
        (
            TextDiff::configure()
                .timeout(Duration::from_secs(1))
                .diff_lines(old_part, new_part),
            old[..start].matches('\n').count(),
        )
    };
    let (mut diff, mut lines_above) = compare(start, spare);
    // Among repeated lines, a hunk can slide to the edge of that part, and so lose its context.
    let is_change = |op: Option<&DiffOp>| op.is_some_and(|op| op.tag() != DiffTag::Equal);
    if start > 0 && is_change(diff.ops().first()) || spare > 0 && is_change(diff.ops().last()) {
        (diff, lines_above) = compare(0, 0);
    }

    let mut text = format!("--- {old_name}\n+++ {new_name}\n");
    for hunk in diff.grouped_ops(context) {
        let (first, last) = (hunk.first()?, hunk.last()?);
        let range = |start: usize, end: usize| match end - start {
            1 => format!("{}", lines_above + start + 1),
            length => format!("{},{length}", lines_above + start + usize::from(length > 0)),
        };
        writeln!(
            text,
            "@@ -{} +{} @@",
            range(first.old_range().start, last.old_range().end),
            range(first.new_range().start, last.new_range().end)
        )
        .ok()?;
        for line in hunk.iter().flat_map(|op| diff.iter_changes(op)) {
            let sign = match line.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            };
            let end = if line.missing_newline() {
                "\n\\ No newline at end of file\n"
            } else {
                ""
            };
            write!(text, "{sign}{}{end}", line.value()).ok()?;
        }
    }
    Some(text)
}
