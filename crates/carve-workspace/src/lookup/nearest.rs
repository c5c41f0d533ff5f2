//! The IDs to offer for one that names nothing.

use std::sync::Arc;

use carve_syntax::Document;

use super::CANDIDATES;
use crate::entries::Entry;
use crate::error::Result;
use crate::path::WorkspacePath;
use crate::view::View;
use crate::words::Words;

impl View<'_> {
    /// Looks only in files that define the first name, or something that starts or ends like the last.
    pub(super) fn nearest_nodes(&self, entries: &[Entry], rest: &str) -> Result<Vec<String>> {
        const END: usize = 5;
        let (first, last) = (
            rest.split("::").next().unwrap_or(rest),
            rest.rsplit("::").next().unwrap_or(rest),
        );
        let length = END.min(last.len().div_ceil(2));
        let (start, end) = (
            &last[..last.ceil_char_boundary(length)],
            &last[last.floor_char_boundary(last.len() - length)..],
        );
        let near = |words: Words| {
            let nearest = |_: &_, document: &Arc<Document>| {
                Vec::from_iter(
                    document
                        .nearest(rest)
                        .into_iter()
                        .map(|(score, node)| (score, node.id())),
                )
            };
            self.scan(
                self.code_among(entries, |it| words.may_be_in(it)),
                |language, text| words.may_be_defined(language, text, &|_| true),
                nearest,
            )
        };
        let mut scored = near(Words::of_names([first], true))?.concat();
        if scored.is_empty() {
            scored = near(Words::of_names([start, end], true))?.concat();
        }
        Ok(best(scored))
    }

    pub(super) fn nearest_paths(&self, head: &str, rest: Option<&str>) -> Result<Vec<String>> {
        let head = &head[head.floor_char_boundary(head.len().saturating_sub(300))..];
        let name = head.rsplit('/').next().unwrap_or(head);
        let entries = self.entries(&WorkspacePath::default(), None)?;
        let scored = entries.iter().filter_map(|Entry { path, .. }| {
            let likeness = strsim::jaro_winkler(path.name(), name);
            let score = (likeness > 0.7)
                .then(|| (2.0 * likeness + strsim::sorensen_dice(path.as_str(), head)) / 3.0)?;
            Some((
                score,
                rest.map_or(path.to_string(), |rest| format!("{path}::{rest}")),
            ))
        });
        // An ID is offered with its segments only if that file has them.
        let exists = |id: String| match id.split_once("::") {
            Some((path, _)) if self.resolve(&id).is_err() => path.to_owned(),
            _ => id,
        };
        Ok(best(scored.collect()).into_iter().map(exists).collect())
    }
}

fn best(mut scored: Vec<(f64, String)>) -> Vec<String> {
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let cutoff = scored.first().map_or(0.0, |best| best.0 - 0.15);
    scored
        .into_iter()
        .take(CANDIDATES)
        .filter(|(score, _)| *score > cutoff)
        .map(|(_, id)| id)
        .collect()
}
