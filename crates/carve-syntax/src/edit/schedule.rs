//! Applying a list of edits that all refer to one state of a document.
//!
//! Updates are planned against that state, and carried along until the end. An insert or a delete
//! depends on its neighbours (who gets the comma, is anything left), so two at the same gap cannot
//! be planned together: the second waits for another [`Round`], on the parsed result of the first.
//! Most lists take one round.

use std::ops::Range;

use super::fit::Origin;
use super::plan::Plan;
use super::round::{Round, Step};
use super::verify::{self, Landed};
use super::{Both, Edit, EditError, Edited, Place, Refusal, delete, insert, replace, update};
use crate::document::Document;
use crate::source::normalize;
use crate::splice::{Mapping, Splice};

pub(super) fn apply(original: &Document, edits: &[Edit], both: Both) -> Result<Edited, Refusal> {
    let (mut rewrites, mut waiting, mut claims) = (Vec::new(), Vec::new(), Vec::new());
    for (index, edit) in edits.iter().enumerate() {
        let (work, claim) =
            prepare(original, index, edit).map_err(|error| Refusal { edit: index, error })?;
        claims.push((claim, index));
        match work {
            Work::Rewrite(plan) => rewrites.push((index, *plan)),
            Work::Step(step) => waiting.push(step),
        }
    }
    refuse_overlaps(claims)?;
    // A delete may remove the node that an insert is placed by.
    waiting.sort_by_key(Step::is_delete);

    let mut current: Option<Document> = None;
    let mut landed: Vec<Landed> = Vec::new();
    let mut history = Vec::new();
    loop {
        let document = current.as_ref().unwrap_or(original);
        let mut round = Round::new(document);
        for step in std::mem::take(&mut waiting) {
            let edit = step.edit;
            let refusal = |error| Refusal { edit, error };
            step.check_spares(&landed, document).map_err(refusal)?;
            waiting.extend(round.take(step).map_err(refusal)?);
        }
        if waiting.is_empty() {
            round.plans.append(&mut rewrites);
        }

        let first_fresh = landed.len();
        let (splices, mapping) = land(round.plans, &mut landed)?;
        let last_edit = landed.last().map_or(0, |last| last.edit);
        let narrowed: Vec<_> = splices
            .iter()
            .map(|splice| splice.narrowed(document.text()))
            .collect();
        let next = document
            .spliced(&narrowed, waiting.is_empty().then_some(both))
            .map_err(|limit| Refusal {
                edit: last_edit,
                error: limit.into(),
            })?;
        history.push(Mapping::new(&narrowed));
        if waiting.is_empty() {
            return verify::finish(original, next, edits.len(), &landed, &history);
        }

        waiting
            .iter_mut()
            .for_each(|step| step.follow(&mapping, &landed[first_fresh..], &next));
        for (edit, plan) in &mut rewrites {
            plan.follow(&mapping).ok_or(overlap(*edit, last_edit))?;
        }
        current = Some(next);
    }
}

enum Work {
    Rewrite(Box<Plan>),
    Step(Step),
}

/// What an edit needs of the original text.
enum Claim {
    Changes(Range<usize>),
    /// It adds to this node, which must not be replaced or deleted.
    AddsTo(Range<usize>),
}

fn prepare(document: &Document, index: usize, edit: &Edit) -> Result<(Work, Claim), EditError> {
    let rewrite = |plan: Plan, snippet: &str| {
        if plan
            .splices
            .iter()
            .any(|splice| document.text()[splice.range.clone()] != splice.text)
        {
            check_characters(document, snippet)?;
        }
        let claim = Claim::Changes(
            plan.splices
                .last()
                .map_or(0..0, |splice| splice.range.clone()),
        );
        Ok((Work::Rewrite(Box::new(plan)), claim))
    };
    let insert = |place: Place, snippet: String, origin: Origin| match insert::plan_in_plain_text(
        place, &snippet,
    ) {
        Some(plan) => rewrite(plan, ""),
        None => {
            let place = place.for_snippet(&snippet)?;
            // A file's only member may be as long as the file, and deleting it is no clash.
            let owner = place.gap()?.body.owner();
            let claim = Claim::AddsTo(
                owner.range().start..owner.range().end + usize::from(owner.parent().is_none()),
            );
            Ok((
                Work::Step(Step::insert(index, place, snippet, origin)),
                claim,
            ))
        }
    };
    let is_foreign = |clipping: &super::Clipping| {
        clipping.is_unicode != document.source().is_unicode() && !clipping.text.is_ascii()
    };
    match *edit {
        Edit::Insert { place, snippet } => {
            let snippet = normalize(snippet);
            check_characters(document, &snippet)?;
            insert(place, snippet, Origin::Unknown)
        }
        Edit::Paste { clipping, .. } if is_foreign(clipping) => Err(EditError::NotAscii),
        Edit::Paste { place, clipping } => insert(place, clipping.text.clone(), clipping.origin),
        Edit::Update { node, snippet }
            if !normalize(snippet).trim_ascii().is_empty() || node.parent().is_none() =>
        {
            let snippet = normalize(snippet);
            rewrite(update::plan(node, &snippet)?, &snippet)
        }
        Edit::Replace {
            node,
            old_text,
            snippet,
        } => {
            let snippet = normalize(snippet);
            rewrite(
                replace::plan(node, &normalize(old_text), &snippet)?,
                &snippet,
            )
        }
        Edit::Delete { node } | Edit::Update { node, .. } => match node.membership() {
            Some(_) => Ok((
                Work::Step(Step::delete(index, node)),
                Claim::Changes(node.range()),
            )),
            None => rewrite(delete::plan_other(node), ""),
        },
    }
}

fn check_characters(document: &Document, snippet: &str) -> Result<(), EditError> {
    match snippet {
        _ if snippet.contains('\0') => Err(EditError::Nul),
        _ if !snippet.is_ascii() && !document.source().is_unicode() => Err(EditError::NotAscii),
        _ => Ok(()),
    }
}

fn overlap(a: usize, b: usize) -> Refusal {
    Refusal {
        edit: a.max(b),
        error: EditError::Overlap { other: a.min(b) },
    }
}

fn refuse_overlaps(claims: Vec<(Claim, usize)>) -> Result<(), Refusal> {
    let (mut changes, mut parents) = (Vec::new(), Vec::new());
    for (claim, edit) in claims {
        match claim {
            Claim::Changes(range) => changes.push((range, edit)),
            Claim::AddsTo(range) => parents.push((range, edit)),
        }
    }
    changes.sort_by_key(|(range, _)| (range.start, range.end));
    if let Some(pair) = changes
        .windows(2)
        .find(|pair| pair[0].0.end > pair[1].0.start)
    {
        return Err(overlap(pair[0].1, pair[1].1));
    }
    for (parent, edit) in parents {
        let last_begun =
            changes[..changes.partition_point(|(range, _)| range.start <= parent.start)].last();
        if let Some((_, other)) = last_begun.filter(|(range, _)| parent.end <= range.end) {
            return Err(overlap(edit, *other));
        }
    }
    Ok(())
}

/// Puts the splices of `plans` in order, and records where each edit, old or new, is after them.
fn land(
    plans: Vec<(usize, Plan)>,
    landed: &mut Vec<Landed>,
) -> Result<(Vec<Splice>, Mapping), Refusal> {
    let mut sorted = Vec::new();
    for (edit, mut plan) in plans {
        let main = plan.splices.pop();
        sorted.extend(plan.splices.into_iter().map(|splice| (splice, edit, None)));
        sorted.extend(main.map(|splice| (splice, edit, Some((plan.written, plan.successor)))));
    }
    sorted.sort_by_key(|(splice, ..)| (splice.range.start, splice.range.end));
    if let Some(pair) = sorted
        .windows(2)
        .find(|pair| pair[0].0.range.end > pair[1].0.range.start)
    {
        return Err(overlap(pair[0].1, pair[1].1));
    }
    let (splices, edits): (Vec<_>, Vec<_>) = sorted
        .into_iter()
        .map(|(splice, edit, main)| (splice, (edit, main)))
        .unzip();
    let mapping = Mapping::new(&splices);
    landed
        .iter_mut()
        .for_each(|earlier| earlier.follow(&mapping));
    let mains = edits
        .into_iter()
        .enumerate()
        .filter_map(|(at, (edit, main))| Some((at, edit, main?)));
    landed.extend(mains.map(|(at, edit, (written, successor))| {
        Landed::new(edit, written, successor, at, &mapping)
    }));
    Ok((splices, mapping))
}
