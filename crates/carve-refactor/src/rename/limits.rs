//! The renames that could only be made by half, and what a rename cannot see.

use carve_workspace::{Error, Result};

use super::sites::Sites;
use crate::facts::{Expr, Meaning, Span, Traits};
use crate::paths;
use crate::plan::listed;
use crate::resolve::{Resolver, Symbol};
use crate::usage::{self, Usage};
use crate::words::{Word, is_word};

/// Keywords are left to the syntax check.
pub(super) fn check_spelling(old: &str, new: &str) -> Result<()> {
    let bare = match old.starts_with('#') {
        true => new.strip_prefix('#').unwrap_or(""),
        false => new,
    };
    let is_name = bare
        .chars()
        .all(|c| is_word(c) || c == '$' || c == '-' && old.contains('-'))
        && bare.starts_with(|c: char| !c.is_numeric());
    match is_name {
        true => Ok(()),
        false => Err(Error::invalid(
            "new_name",
            format!("{new:?} cannot take the place of {old}. Give one identifier."),
        )),
    }
}

/// Returns warnings. `accepts_doubt` is whether the caller has said what to do with the uncertain.
pub(super) fn check(
    usage: &Usage,
    sites: &Sites,
    new: &str,
    accepts_doubt: bool,
) -> Result<Vec<String>> {
    let (project, old, family) = (usage.project, &usage.name, &sites.kin.family);
    let refuse = |why: String| {
        Err(Error::invalid(
            "node_id",
            format!("Cannot rename {old}: {why}."),
        ))
    };
    if usage.symbols.is_empty() || sites.certain.is_empty() {
        return refuse(
            "it only passes on something that has another name or is outside the project".into(),
        );
    }
    if family.iter().any(|it| matches!(it, Symbol::Module(_))) {
        return refuse("it also names a module. To rename a file, use move with file_name".into());
    }
    let folder = |file| paths::parent(project.path(file).as_str());
    if !(project.rules.is_public)(new)
        && (project.rules.is_public)(old)
        && let Some(far) = (sites.certain.iter()).find(|it| folder(it.file) != folder(usage.def.0))
    {
        let place = project.place(far.file, far.used.span);
        return refuse(format!("{new} would be out of reach of {place}"));
    }

    let (mut resolver, mut warnings) = (Resolver::new(project), Vec::new());
    for def in usage::members(project, family) {
        let (binding, facts) = (project.binding(def), project.facts(def.0));
        if (project.rules.is_special)(old) || (project.rules.is_special)(new) {
            return refuse(format!(
                "the language gives {old} or {new} a meaning of its own"
            ));
        }
        let lineage = resolver.lineage(project.owner(def));
        let is_inherited = usage::members(project, family)
            .any(|other| lineage.classes[1..].contains(&project.owner(other)));
        let is_method = matches!(binding.meaning, Meaning::Declared(value)
            if matches!(facts[value], Expr::Function { .. }));
        let place = project.place(def.0, binding.span);
        if binding.traits.contains(Traits::OVERRIDE) && !is_inherited {
            return refuse(format!("{place} overrides something outside the project"));
        } else if lineage.is_incomplete
            && is_method
            && project.rules.implements_unmarked
            && !accepts_doubt
        {
            return refuse(format!(
                "{place} may implement a method from outside the project. If it does not, call again with possible"
            ));
        } else if lineage.is_incomplete && def == usage.def {
            let what = if is_method { "calls" } else { "uses" };
            warnings.push(format!(
                "Its class has a base outside the project. Check that the base never {what} {old}."
            ));
        }
    }
    let others = family
        .difference(&usage.symbols)
        .filter_map(|it| match *it {
            Symbol::Defined(def) => Some(project.place(def.0, project.binding(def).span)),
            Symbol::Module(_) => None,
        });
    let mut others: Vec<_> = others.collect();
    others.sort();
    warnings.extend(listed("Renamed with it", others));
    warnings.extend(listed(
        "Not renamed, in a string or an example",
        live_text(usage),
    ));
    warnings.extend(listed(
        "Not renamed, as Carve does not parse it",
        unread_files(usage),
    ));
    warnings.extend(listed(
        "Not renamed, in a file of declarations",
        stubs(usage, sites),
    ));
    Ok(warnings)
}

/// The `a.pyi` or `a.d.ts` beside the definition's file, or the other way round, if it is left out.
fn stubs(usage: &Usage, sites: &Sites) -> Vec<String> {
    let path = |file| usage.project.path(file).as_str();
    let (own, is_stub) = (path(usage.def.0), |it: &str| {
        it.ends_with(".pyi") || it.ends_with(".d.ts")
    });
    let is_twin = |other: &str| {
        (paths::parent(other), paths::stem(other)) == (paths::parent(own), paths::stem(own))
            && is_stub(other) != is_stub(own)
    };
    let left = usage
        .files
        .iter()
        .filter(|&&file| !sites.certain.iter().any(|it| it.file == file));
    Vec::from_iter(
        left.map(|&it| path(it))
            .filter(|it| is_twin(it))
            .map(str::to_owned),
    )
}

fn unread_files(usage: &Usage) -> Vec<String> {
    let (extensions, word) = (
        usage.project.rules.unread_extensions,
        Word::new(&usage.name),
    );
    let is_unread = |name: &str| {
        name.rsplit_once('.')
            .is_some_and(|(_, it)| extensions.contains(&it))
    };
    let files = usage.project.texts_named(is_unread).into_iter();
    Vec::from_iter(files.filter_map(|(path, text)| word.is_in(&text).then_some(path)))
}

/// Text that may be run: `getattr(x, "name")`, or an example in documentation.
fn live_text(usage: &Usage) -> Vec<String> {
    let (project, word) = (usage.project, Word::new(&usage.name));
    let mut places = Vec::new();
    for &file in &usage.files {
        let text = project.text(file);
        for range in word.places(text) {
            let is_in = |quote| {
                text[..range.start].ends_with(quote) && text[range.end..].starts_with(quote)
            };
            let span = Span::from(range.clone());
            let line = text[..range.start]
                .rsplit('\n')
                .next()
                .unwrap_or("")
                .trim_start();
            let is_example = [">>>", "///", "//!"]
                .iter()
                .any(|mark| line.starts_with(mark));
            if (is_in('"') || is_in('\'') || is_example)
                && !project.facts(file).uses.iter().any(|it| it.span == span)
            {
                places.push(project.place(file, span));
            }
        }
    }
    places.dedup();
    places
}
