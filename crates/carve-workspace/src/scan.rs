//! Project-wide questions: read every file, parse only those whose text could matter, on all cores.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use carve_syntax::{Document, Language, Source};
use rayon::prelude::*;

use crate::cache::TREE_BUDGET;
use crate::cores;
use crate::entries::{Entry, EntryKind};
use crate::error::{Error, Result};
use crate::listing::Sketch;
use crate::path::WorkspacePath;
use crate::view::{View, decode, read_regular};
use crate::workspace::lock;

/// A file that a project-wide call could not look into.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Skipped {
    pub path: WorkspacePath,
    pub reason: String,
}

impl View<'_> {
    /// Those of `items` that pass `test`, which runs on all cores.
    pub fn select<'i, I: Sync>(
        &self,
        items: &'i [I],
        test: impl Fn(&I) -> bool + Sync,
    ) -> Vec<&'i I> {
        cores::on_all(|| items.par_iter().filter(|item| test(item)).collect())
    }

    /// The same, of the files that have nodes.
    pub fn code_among<'e>(
        &self,
        entries: &'e [Entry],
        test: impl Fn(&Entry) -> bool + Sync,
    ) -> Vec<&'e Entry> {
        self.select(entries, |it| {
            test(it) && self.workspace.language_of(it).has_nodes()
        })
    }

    /// The text of a file that a walk found. One that cannot be read counts as skipped.
    pub fn read_or_skip(&self, Entry { path, sketch, .. }: &Entry) -> Option<Source> {
        let absolute = self.workspace.root.absolute(path);
        let watcher = self.listed.get().and_then(|it| it.watcher.as_ref());
        let watch =
            (watcher.filter(|_| sketch.get().is_none())).and_then(|it| it.add_file(&absolute));
        let source = read_regular(path, &absolute).and_then(|bytes| decode(path, &bytes));
        let source = self.or_skip(path, source)?;
        if let Some(watch) = watch {
            _ = sketch.set(Sketch::of(source.text(), watch));
        }
        Some(source)
    }

    /// Calls `visit` on the text of each file among `entries`. Results keep their order.
    pub fn read_each<'e, T: Send>(
        &self,
        entries: impl IntoIterator<Item = &'e Entry>,
        visit: impl Fn(&'e WorkspacePath, Source) -> Option<T> + Sync,
    ) -> Result<Vec<T>> {
        let files: Vec<_> = entries
            .into_iter()
            .filter(|entry| entry.kind == EntryKind::File)
            .collect();
        let read = |entry: &'e Entry| visit(&entry.path, self.read_or_skip(entry)?);
        let found = cores::on_all(|| {
            files
                .into_par_iter()
                .filter(|_| !self.task.is_cancelled())
                .filter_map(read)
                .collect()
        });
        self.check_cancelled()?;
        Ok(found)
    }

    /// Calls `visit` on each file among `entries` whose text is `wanted`. Results keep their order.
    pub fn scan<'e, T: Send>(
        &self,
        entries: impl IntoIterator<Item = &'e Entry>,
        wanted: impl Fn(&'static Language, &str) -> bool + Sync,
        visit: impl Fn(&WorkspacePath, &Arc<Document>) -> T + Sync,
    ) -> Result<Vec<T>> {
        self.scan_while(entries, wanted, || true, visit)
    }

    /// A scan that parses no more files once `go_on` is false.
    pub fn scan_while<'e, T: Send>(
        &self,
        entries: impl IntoIterator<Item = &'e Entry>,
        wanted: impl Fn(&'static Language, &str) -> bool + Sync,
        go_on: impl Fn() -> bool + Sync,
        visit: impl Fn(&WorkspacePath, &Arc<Document>) -> T + Sync,
    ) -> Result<Vec<T>> {
        let is_wanted = |path: &WorkspacePath, text: &str| {
            wanted(
                self.workspace
                    .settings
                    .languages
                    .of_file(path.as_str(), text),
                text,
            )
        };
        let is_selective = AtomicBool::new(false);
        let sources = self.read_each(entries, |path, source| {
            let is_wanted = is_wanted(path, source.text());
            is_selective.fetch_or(!is_wanted, Ordering::Relaxed);
            is_wanted.then_some((path, source))
        })?;
        let (done, total) = (AtomicU64::new(0), sources.len() as u64);
        // Trees that cannot all be kept would only push each other out.
        let can_keep_trees = sources
            .iter()
            .map(|(_, source)| source.text().len())
            .sum::<usize>()
            <= TREE_BUDGET;
        // A process that ends after one pass over everything is quicker for reusing their memory.
        let may_return =
            self.workspace.listing.is_some() || is_selective.into_inner() || total == 1;
        let keeps_trees = can_keep_trees && may_return;
        let visit = |path, document: Arc<Document>| {
            let result = visit(path, &document);
            if !keeps_trees {
                document.drop_trees();
            }
            result
        };
        // The largest first, so that no core is left with one at the end.
        let mut sources: Vec<_> = sources.into_iter().enumerate().collect();
        sources.sort_by_key(|(_, (_, source))| std::cmp::Reverse(source.text().len()));
        let parse = |(position, (path, source))| {
            let result = self
                .parse_or_skip(path, source)
                .map(|document| (position, visit(path, document)));
            self.task
                .report(done.fetch_add(1, Ordering::Relaxed) + 1, total);
            result
        };
        let mut found: Vec<_> = cores::on_all(|| {
            sources
                .into_iter()
                .take_while(|_| go_on() && !self.task.is_cancelled())
                .par_bridge()
                .filter_map(parse)
                .collect()
        });
        self.check_cancelled()?;
        found.sort_by_key(|(position, _)| *position);
        Ok(found.into_iter().map(|(_, result)| result).collect())
    }

    /// Calls `visit` on each item, on all cores. Results keep their order.
    pub fn each<I: Sync, T: Send>(
        &self,
        items: &[I],
        visit: impl Fn(&I) -> T + Sync,
    ) -> Result<Vec<T>> {
        let done = AtomicU64::new(0);
        let visit = |item| {
            let result = visit(item);
            (self.task).report(done.fetch_add(1, Ordering::Relaxed) + 1, items.len() as u64);
            result
        };
        // One at a time, because a file may take a thousand times as long as the next.
        let items = items.par_iter().with_max_len(1);
        let results = cores::on_all(|| {
            items
                .filter(|_| !self.task.is_cancelled())
                .map(visit)
                .collect()
        });
        self.check_cancelled()?;
        Ok(results)
    }

    /// The document for text that was read from `path`. A file past a limit counts as skipped.
    pub fn parse_or_skip(&self, path: &WorkspacePath, source: Source) -> Option<Arc<Document>> {
        let parse = |language, source| self.outlines.parse(language, path, source);
        self.or_skip(path, self.parse_with(path, source, parse))
    }

    fn or_skip<T>(&self, path: &WorkspacePath, result: Result<T>) -> Option<T> {
        let reason = match result {
            Ok(value) => return Some(value),
            Err(Error::TooLarge { limit, .. }) => limit.to_string(),
            Err(Error::Io { cause, .. }) if !crate::root::is_absent(&cause) => cause.to_string(),
            // Nobody expects a search to cover a picture, but source that cannot be read is news.
            Err(Error::NotText { cause, .. }) if self.workspace.language(path).has_nodes() => {
                cause.to_string()
            }
            Err(_) => return None,
        };
        lock(&self.skipped).push(Skipped {
            path: path.clone(),
            reason,
        });
        None
    }

    /// The files that this call has had to pass over.
    pub fn skipped(&self) -> Vec<Skipped> {
        let mut skipped = lock(&self.skipped).clone();
        skipped.sort();
        skipped.dedup();
        skipped
    }
}
