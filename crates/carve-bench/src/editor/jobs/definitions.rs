//! Listing every definition in the project, from a process that is not the first to do so.

use std::collections::HashSet;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use crate::Result;
use crate::carve::{Client, Format};
use crate::editor::Bench;
use crate::measure::{Answer, ensure, race};
use crate::report::Figure;

/// A file and a name.
type Definition<'a> = (&'a str, &'a str);

/// The share of the expected ones that must be found. A few are lines of strings that only look like
/// code, and ctags loses its way in some TypeScript files.
const OURS: f64 = 0.98;
const THEIRS: f64 = 0.8;

pub fn run(bench: &Bench) -> Result<Vec<Figure>> {
    let Bench { carve, peers, .. } = bench;
    let expected = expected(bench);
    let (mut json, mut text) = (carve.cli(Format::Json)?, carve.cli(Format::Text)?);
    let [whole, page, ctags, ctags_of_all] = race(
        bench.few_runs(),
        [
            &mut || check(&json.call("search", json!({}))?, &expected, ours, OURS),
            &mut || time_first_page(&mut text, expected.len()),
            &mut || check(&peers.ctags()?, &expected, theirs, THEIRS),
            &mut || check(&peers.ctags_of_every_language()?, &expected, theirs, THEIRS),
        ],
    )?;
    let work = |form| format!("Every definition, second CLI run, {form}");
    Ok(vec![
        Figure::versus(work("all as JSON"), whole, ("ctags", ctags)).goal(2.0),
        Figure::versus(
            work("all as JSON"),
            whole,
            ("ctags on every language", ctags_of_all),
        ),
        Figure::versus(work("a page of text"), page, ("ctags", ctags)),
    ])
}

pub fn expected(bench: &Bench) -> HashSet<Definition<'_>> {
    let all = bench.corpus.sources.iter().flat_map(|source| {
        let names = bench.subject.tongue.outline(&source.text).into_iter();
        names.map(|name| (source.path.as_str(), name))
    });
    all.collect()
}

/// A text reply is cut short, so it is checked by its count.
pub fn time_first_page(client: &mut impl Client, at_least: usize) -> Result<Duration> {
    client.call("search", json!({}))?.check(|text| {
        let footer = text.lines().last().unwrap_or_default();
        let more = footer
            .strip_prefix("… ")
            .and_then(|it| it.split(' ').next()?.parse().ok());
        let listed = text.lines().count() + more.unwrap_or(0);
        ensure(listed >= at_least, format!("fewer than {at_least} matches"))
    })
}

fn check(
    answer: &Answer,
    expected: &HashSet<Definition>,
    read: fn(&str) -> Result<Vec<Definition>>,
    least_share: f64,
) -> Result<Duration> {
    answer.check(|text| {
        let found = read(text)?.into_iter().filter(|it| expected.contains(it));
        let share = HashSet::<_>::from_iter(found).len() as f64 / expected.len() as f64;
        ensure(
            share >= least_share,
            format!("it has only {share:.2} of the definitions"),
        )
    })
}

fn ours(text: &str) -> Result<Vec<Definition<'_>>> {
    #[derive(Deserialize)]
    struct Match<'a> {
        #[serde(borrow)]
        node_id: &'a serde_json::value::RawValue,
    }
    let matches = serde_json::from_str::<Vec<Match>>(text)?.into_iter();
    Ok(Vec::from_iter(matches.filter_map(|it| {
        let (file, inner) = it.node_id.get().trim_matches('"').split_once("::")?;
        Some((file, inner.rsplit("::").next()?.split('@').next()?))
    })))
}

fn theirs(text: &str) -> Result<Vec<Definition<'_>>> {
    Ok(Vec::from_iter(text.lines().filter_map(|line| {
        let (name, rest) = line.split_once('\t')?;
        Some((rest.split('\t').next()?, name))
    })))
}
