//! Proving a rename: once it is made, every name must stand for what it did before.
//!
//! A rename keeps the order of a file's uses and bindings, so the two states can be compared one
//! use at a time. That finds every collision and capture without a rule for any kind of them.

use std::collections::BTreeMap;

use carve_workspace::{Error, Result};
use rustc_hash::FxHashSet;

use super::Renamed;
use super::sites::Sites;
use crate::facts::{Span, Use};
use crate::project::{FileId, Project};
use crate::resolve::{Resolver, Symbol};
use crate::usage::{Reach, Usage};

pub(super) fn taken(name: &str, place: &str) -> Error {
    let message = format!("{name} is taken at {place}. Choose another name.");
    Error::invalid("new_name", message)
}

pub(super) fn check(
    usage: &Usage,
    sites: &Sites,
    renamed: &[Renamed],
    new: &str,
    includes_uncertain: bool,
) -> Result<()> {
    let before = usage.project;
    let after = before.with_texts(new_texts(before, renamed));
    let mut files = [usage.files.clone(), before.mentioning(new)].concat();
    files.sort();
    files.dedup();
    let skipped: FxHashSet<_> = (sites.uncertain.iter().filter(|_| !includes_uncertain))
        .map(|it| (it.file, it.used.span))
        .collect();
    let matters = |file, used: &Use| {
        [usage.name.as_str(), new].contains(&before.written(file, used.span))
            && !skipped.contains(&(file, used.span))
    };
    let faults = before.view.each(&files, |&file| {
        if let Some(span) = first_clash(before, &after, file, new) {
            return Some(taken(new, &before.place(file, span)));
        }
        let span = first_change(before, &after, file, |used| matters(file, used))?;
        let (name, place) = (before.written(file, span), before.place(file, span));
        let message = format!("{name} at {place} would come to mean something else. Choose another name, or change that place first.");
        Some(Error::invalid("new_name", message))
    })?;
    if let Some(fault) = faults.into_iter().flatten().next() {
        return Err(fault);
    }
    // A member can come to override another without any use changing its meaning.
    let kin = Usage::of(&after, usage.def)?.kin(&sites.kin.family, Reach::Everywhere)?;
    let joined = kin.family.difference(&sites.kin.family).min();
    match joined {
        Some(&Symbol::Defined(def)) => {
            Err(taken(new, &after.place(def.0, after.binding(def).span)))
        }
        _ => Ok(()),
    }
}

fn new_texts(project: &Project, renamed: &[Renamed]) -> Vec<(FileId, String)> {
    let mut by_file: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (hit, text) in renamed {
        if let Some(file) = project.file_at(hit.file.path.as_str()) {
            by_file.entry(file).or_default().push((&hit.range, text));
        }
    }
    Vec::from_iter(by_file.into_iter().map(|(file, mut changes)| {
        changes.sort_by_key(|(range, _)| range.start);
        let (old, mut new, mut copied) = (project.text(file), String::new(), 0);
        for (range, text) in changes {
            new.extend([&old[copied..range.start], text]);
            copied = range.end;
        }
        (file, new + &old[copied..])
    }))
}

/// Where a scope that gains the new name has it already.
fn first_clash(before: &Project, after: &Project, file: FileId, new: &str) -> Option<Span> {
    let old_facts = before.facts(file);
    let pairs = old_facts.bindings().zip(after.facts(file).bindings());
    let mut gained = pairs.filter(|((_, old), (_, now))| old.name != new && now.name == new);
    gained.find_map(|((_, old), _)| {
        let other = &old_facts[old_facts.named(old.scope, new, old.space).next()?];
        let import = (old_facts.uses.iter()).find(|it| Some(it.expr) == other.link());
        Some(import.map_or(other.span, |it| it.span))
    })
}

/// The first use that matters and would no longer stand for the same things.
fn first_change(
    before: &Project,
    after: &Project,
    file: FileId,
    matters: impl Fn(&Use) -> bool,
) -> Option<Span> {
    let (old_uses, new_uses) = (&before.facts(file).uses, &after.facts(file).uses);
    // The syntax check has more to say about this.
    if after.facts(file).is_partial && !before.facts(file).is_partial {
        return None;
    } else if old_uses.len() != new_uses.len() {
        return old_uses.iter().find(|it| matters(it)).map(|it| it.span);
    }
    let mut resolvers = [Resolver::new(before), Resolver::new(after)];
    let mut pairs = old_uses
        .iter()
        .zip(new_uses)
        .filter(|(old, _)| matters(old));
    let changed = pairs.find(|(old, new)| {
        let then = resolvers[0].resolve(file, old.expr);
        let now = resolvers[1].resolve(file, new.expr);
        !then.symbols().eq(now.symbols())
            || then.is_foreign != now.is_foreign && !then.referents.is_empty()
    });
    changed.map(|(old, _)| old.span)
}
