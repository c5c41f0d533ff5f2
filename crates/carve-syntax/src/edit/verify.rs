//! Judging an edited document: no new syntax error, and each snippet stayed in its place.

use std::ops::Range;

use super::plan::Written;
use super::{EditError, Edited, Outcome, Refusal};
use crate::check::{Difference, Problem};
use crate::document::Document;
use crate::language::{Flow, Interior, Role};
use crate::lines;
use crate::node::Node;
use crate::splice::{Bias, Mapping, Splice};

/// An edit that has been applied, with offsets into the newest text.
pub(super) struct Landed {
    pub edit: usize,
    written: Option<Written>,
    /// The first byte of the member that followed a deleted one, unless that was edited too.
    successor: Option<Range<usize>>,
}

impl Landed {
    /// `splice` is the index in `mapping` of the one that holds what was written.
    pub fn new(
        edit: usize,
        mut written: Option<Written>,
        successor: Option<usize>,
        splice: usize,
        mapping: &Mapping,
    ) -> Self {
        if let Some(written) = &mut written {
            let start = mapping.landing(splice).start;
            written.range = start + written.range.start..start + written.range.end;
            written.follow_surroundings(mapping);
        }
        let successor = successor.and_then(|start| mapping.untouched(start..start + 1));
        Self {
            edit,
            written,
            successor,
        }
    }

    pub fn follow(&mut self, mapping: &Mapping) {
        self.successor = self.successor.take().and_then(|it| mapping.untouched(it));
        if let Some(written) = &mut self.written {
            written.range = mapping.range(&written.range);
            written.follow_surroundings(mapping);
        }
    }

    pub fn starts_in(&self, range: Range<usize>) -> bool {
        let written = self.written.as_ref().filter(|it| !it.range.is_empty());
        written.is_some_and(|it| range.contains(&it.range.start))
    }

    /// The nodes that it wrote at the depth that it aimed for.
    pub fn members<'d>(&self, document: &'d Document) -> impl Iterator<Item = Node<'d>> {
        let (range, depth) = self
            .written
            .as_ref()
            .map_or((0..0, 0), |it| (it.reported(), it.depth));
        document
            .nodes_starting_in(range)
            .filter(move |node| node.depth() == depth)
    }

    fn outcome(&self, document: &Document) -> Outcome {
        let Some(written) = &self.written else {
            return Outcome::default();
        };
        let same_name = || {
            self.members(document)
                .find(|node| node.name().is_some() && node.name() == written.name.as_deref())
        };
        let is_not_deeper =
            |node: &Node| written.subject.is_none() || node.depth() <= written.depth;
        let node = same_name()
            .or_else(|| self.members(document).next())
            .or_else(|| {
                document
                    .nodes_starting_in(written.reported())
                    .find(is_not_deeper)
            });
        let is_newly_named =
            |node: Node| written.subject.is_none() && node.name() != written.name.as_deref();
        let around = || {
            if written.depth == 0 {
                document.root()
            } else {
                document.node_around(written.reported())
            }
        };
        Outcome {
            id: Some(node.unwrap_or_else(around).id()),
            kept: written.kept,
            shares_name: node.is_some_and(|node| is_newly_named(node) && node.shares_name()),
        }
    }

    /// The neighbour that the snippet took in or became part of.
    fn merged_with(&self, document: &Document) -> Option<Range<usize>> {
        if let Some(first) = self.successor.clone() {
            let is_lost = document.nodes_starting_in(first.clone()).next().is_none();
            return is_lost.then(|| first.start..document.text().len());
        }
        let written = self.written.as_ref()?;
        let stands_alone =
            |node: Node| node.depth() <= written.depth || node.role() == Role::Clause;
        let is_new = |node: Node| {
            written.range.contains(&node.range().start)
                && (node.name().is_some() || node.range().start > written.range.start)
        };
        let is_in_place =
            |node: Node| node.depth() == written.depth && !node.parent().is_some_and(is_new);
        let is_lost = |range: &Range<usize>| {
            !document
                .nodes_starting_in(range.start..range.start + 1)
                .any(is_in_place)
        };
        let is_absorbed = !document
            .nodes_starting_in(written.range.clone())
            .next()
            .is_some_and(stands_alone);
        written
            .below
            .clone()
            .filter(is_lost)
            .or(written.above.clone().filter(|_| is_absorbed))
            .or_else(|| self.overrun(document))
    }

    /// The lines below that a new value took in, as a block scalar does an indented comment.
    fn overrun(&self, document: &Document) -> Option<Range<usize>> {
        let written = self.written.as_ref().filter(|it| it.subject.is_none())?;
        let last = self.members(document).last()?;
        let is_data = matches!(last.role(), Role::Key | Role::Item)
            && last.membership()?.0.container().flow == Flow::Code;
        let rest = lines::skip_space(document.text(), written.range.end)..last.range().end;
        let is_below = !lines::on_one_line(document.text(), written.range.end, rest.start);
        (is_data && is_below && !rest.is_empty()).then_some(rest)
    }

    /// The errors that its text brings when it is checked without the rest of the file.
    fn problems_alone(&self, document: &Document) -> Vec<Problem> {
        let Some(Written {
            frame, old, range, ..
        }) = &self.written
        else {
            return Vec::new();
        };
        let text = document.text();
        let (Ok(before), Ok(after)) = (frame.parse(old), frame.parse(&text[range.clone()])) else {
            return Vec::new();
        };
        let mapping = Mapping::new(&[
            Splice::replace(0..before.text().len(), after.text()).narrowed(before.text())
        ]);
        let difference = Difference::between(&before, &after, after.problems(), |at| {
            mapping.offset(at, Bias::Right)
        });
        // Fixing the error that stopped a parser lets it reach the next one.
        let was_hidden = |problem: &Problem| {
            difference.fixed_any
                && !old.is_empty()
                && problem.range.start > mapping.landing(0).end + 1
        };
        let in_document = |at: usize| {
            (range.start + at)
                .saturating_sub(frame.before.len())
                .clamp(range.start, range.end)
        };
        let own = difference
            .added
            .iter()
            .filter(|problem| !problem.needs_context && !was_hidden(problem));
        own.map(|it| Problem {
            range: in_document(it.range.start)..in_document(it.range.end),
            ..it.clone()
        })
        .collect()
    }
}

impl Written {
    fn reported(&self) -> Range<usize> {
        self.subject.as_ref().unwrap_or(&self.range).clone()
    }
}

/// `history` takes offsets of `original` to `document`.
pub(super) fn finish(
    original: &Document,
    document: Document,
    edits: usize,
    landed: &[Landed],
    history: &[Mapping],
) -> Result<Edited, Refusal> {
    if document.text() != original.text() {
        refuse_new_errors(original, &document, landed, history)?;
        refuse_unpaired(original, &document, landed)?;
        refuse_merges(original, &document, landed)?;
    }
    let mut outcomes = vec![Outcome::default(); edits];
    landed
        .iter()
        .for_each(|it| outcomes[it.edit] = it.outcome(&document));
    Ok(Edited { document, outcomes })
}

fn refuse_new_errors(
    original: &Document,
    document: &Document,
    landed: &[Landed],
    history: &[Mapping],
) -> Result<(), Refusal> {
    let problems = document.problems();
    if problems.is_empty() {
        return Ok(());
    }
    let refuse = |edit: usize, problems: &[Problem]| {
        Err(Refusal {
            edit,
            error: EditError::Syntax(document.report(problems)),
        })
    };
    let follow = |at: usize| {
        history
            .iter()
            .fold(at, |at, mapping| mapping.offset(at, Bias::Right))
    };
    let Difference {
        mut added,
        fixed_any,
        first_old,
    } = Difference::between(original, document, problems, follow);
    if let Some(first_old) = first_old {
        for edit in landed {
            let alone = edit.problems_alone(document);
            if !alone.is_empty() {
                return refuse(edit.edit, &alone);
            }
        }
        added.retain(|problem| {
            if problem.is_about_names {
                !fixed_any
            } else {
                problem.range.start < first_old
            }
        });
    }
    let Some(first) = added.first() else {
        return Ok(());
    };
    let distance = |edit: &&Landed| match &edit.written {
        Some(it) if it.range.start <= first.range.start => (0, first.range.start - it.range.start),
        Some(it) => (1, it.range.start - first.range.start),
        None => (2, 0),
    };
    let Some(nearest) = landed.iter().min_by_key(distance) else {
        return refuse(0, &added);
    };
    // An open bracket is noticed only in the code below, which is not where to look.
    let is_below = nearest
        .written
        .as_ref()
        .is_some_and(|it| it.range.end < first.range.start);
    let alone = if is_below {
        nearest.problems_alone(document)
    } else {
        Vec::new()
    };
    refuse(nearest.edit, if alone.is_empty() { &added } else { &alone })
}

/// An `#if` that cuts across a definition confuses a grammar, and that old error would hide the
/// loss of its `#endif`.
fn refuse_unpaired(
    original: &Document,
    document: &Document,
    landed: &[Landed],
) -> Result<(), Refusal> {
    match unpaired_directive(document).filter(|_| unpaired_directive(original).is_none()) {
        Some(problem) => Err(Refusal {
            edit: landed.first().map_or(0, |it| it.edit),
            error: EditError::Syntax(document.report(&[problem])),
        }),
        None => Ok(()),
    }
}

fn unpaired_directive(document: &Document) -> Option<Problem> {
    let (text, language) = (document.text(), document.language());
    if !language.is_directive("#if") {
        return None;
    }
    let (syntax, mut open) = (document.syntax(), Vec::new());
    for at in memchr::memchr_iter(b'#', text.as_bytes()).filter(|&at| lines::starts_line(text, at))
    {
        let line = at..lines::line_end(text, at);
        let mut words = text[at + 1..line.end]
            .trim_start()
            .split(|c: char| !c.is_alphanumeric());
        let is_code = || {
            let above = lines::line_start(text, at).checked_sub(1);
            above.is_none_or(|it| syntax.interior_after(text, it) == Interior::Code)
                && syntax.comment_at(at).is_none()
        };
        match words.next() {
            Some("if" | "ifdef" | "ifndef") if is_code() => open.push(line),
            Some("endif") if is_code() && open.pop().is_none() => {
                return Some(Problem::new(line, "this has no `#if`"));
            }
            _ => {}
        }
    }
    open.pop()
        .map(|line| Problem::new(line, "this lacks its `#endif`"))
}

fn refuse_merges(
    original: &Document,
    document: &Document,
    landed: &[Landed],
) -> Result<(), Refusal> {
    // The outline of a broken file shifts for reasons of its own.
    if original.language() != document.language()
        || original.syntax().has_errors()
        || document.syntax().has_errors()
    {
        return Ok(());
    }
    let merged = landed
        .iter()
        .find_map(|edit| Some((edit.edit, edit.merged_with(document)?)));
    merged.map_or(Ok(()), |(edit, neighbour)| {
        Err(Refusal {
            edit,
            error: EditError::merges(&document.text()[neighbour]),
        })
    })
}
