//! Search and replace by ast-grep pattern.

mod compile;
mod pattern;
mod prune;
mod template;

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use carve_syntax::{Document, Language, Limit, Replacement, TIME_LIMIT};
use carve_workspace::{Error, Located, Operation, Result, Retouch, Target, View, WorkspacePath};

use self::pattern::{Found, Pattern};
use self::template::Template;
use crate::plan::Draft;

/// Nearly any text parses as one of these, so they are searched only when they are asked for.
const NOT_CODE: [&str; 7] = ["markdown", "html", "jinja", "json", "jsonc", "yaml", "toml"];

#[derive(Debug, Clone)]
pub struct Search {
    pub pattern: String,
    pub language: Option<&'static Language>,
    /// The ID of a folder, a file or a node.
    pub scope: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Rewrite {
    pub search: Search,
    pub replacement: String,
}

#[derive(Debug, Clone)]
pub struct Match {
    /// Of the named node around it.
    pub id: String,
    pub file: WorkspacePath,
    /// From 1.
    pub line: usize,
    pub text: String,
}

/// A search that is ready to run.
struct Compiled {
    scope: Target,
    patterns: Vec<Pattern>,
}

impl Search {
    /// By path and then by position. A match may lie inside another.
    pub fn run(&self, view: &View) -> Result<Vec<Match>> {
        let by_file = self.compile(view)?.each_file(view, true, |file, found| {
            let document = &file.document;
            Ok(Vec::from_iter(found.into_iter().map(
                |Found { range, .. }| Match {
                    id: document.node_around(range.clone()).named_ancestor().id(),
                    file: file.path.clone(),
                    line: document.point(range.start).row + 1,
                    text: document.text()[range].to_owned(),
                },
            )))
        })?;
        Ok(by_file.into_iter().flatten().collect())
    }

    fn compile(&self, view: &View) -> Result<Compiled> {
        let scope = (self.scope.as_ref()).map_or_else(|| Ok(view.root()), |id| view.resolve(id))?;
        let own = view.locate(&scope)?.map(|it| it.node().language());
        let mut present: Vec<&Language> = Vec::from_iter(own);
        for entry in &view.entries_of(&scope)? {
            let language = view.workspace.language_of(entry);
            present.extend(Some(language).filter(|it| !present.contains(it)));
        }
        let embeds = present.iter().any(|it| it.embeds());
        let is_wanted = |language: &&'static Language| match self.language {
            Some(asked) => dialects(asked, language),
            None if NOT_CODE.contains(&language.name()) => own == Some(*language),
            None => {
                present.contains(language)
                    || embeds && ["javascript", "css"].contains(&language.name())
            }
        };
        let languages = view.workspace.languages().filter(is_wanted);
        let (mut patterns, mut faults) = (Vec::new(), Vec::new());
        for language in languages.filter(|it| it.has_nodes()) {
            match Pattern::new(&self.pattern, language) {
                Ok(pattern) => patterns.push(pattern),
                Err(why) => faults.push(format!("As {}, {why}.", language.name())),
            }
        }
        if patterns.is_empty() && !faults.is_empty() {
            let advice = "Give one whole expression, statement or definition, with $A for a node and $$$A for several.";
            let message = format!("Invalid pattern. {} {advice}", faults.join(" "));
            return Err(Error::invalid("pattern", message));
        }
        Ok(Compiled { scope, patterns })
    }
}

/// Asking for TypeScript takes in `.tsx` files, and asking for JSON those with comments.
fn dialects(asked: &Language, other: &Language) -> bool {
    asked.family() == other.family() || (asked.name(), other.name()) == ("typescript", "tsx")
}

impl Compiled {
    /// Calls `visit` on each file that has matches.
    fn each_file<T: Send>(
        &self,
        view: &View,
        may_prune: bool,
        visit: impl Fn(Located, Vec<Found>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let may_hold =
            |language: &Language, it: &Pattern| it.language == language || language.embeds();
        let wanted = |language: &Language, text: &str| {
            (self.patterns.iter()).any(|it| may_hold(language, it) && it.may_match(text))
        };
        let search = |path: &WorkspacePath, document: &Arc<Document>| {
            let mut found = self.matches(view, path, document, may_prune)?;
            if let Target::Node(scope) = &self.scope {
                let Range { start, end } = scope.node().range();
                found.retain(|it| start <= it.range.start && it.range.end <= end);
            }
            (!found.is_empty())
                .then(|| visit(Located::file(path, document), found))
                .transpose()
        };
        let results = match &self.scope {
            Target::Node(scope) => vec![search(&scope.path, &scope.document)],
            scope => {
                let entries = view.entries_of(scope)?;
                let entries = view.select(&entries, |entry| {
                    let language = view.workspace.language_of(entry);
                    (self.patterns.iter()).any(|it| may_hold(language, it) && it.may_be_in(entry))
                });
                view.scan(entries, wanted, search)?
            }
        };
        results.into_iter().filter_map(Result::transpose).collect()
    }

    fn matches(
        &self,
        view: &View,
        path: &WorkspacePath,
        document: &Document,
        may_prune: bool,
    ) -> Result<Vec<Found>> {
        let deadline = Instant::now() + TIME_LIMIT;
        let should_stop = || view.task.is_cancelled() || Instant::now() > deadline;
        let stopped = || match view.task.is_cancelled() {
            true => Error::Cancelled,
            false => Error::TooLarge {
                path: path.to_string(),
                limit: Limit::Time,
            },
        };
        let pattern_for = |language| self.patterns.iter().find(|it| it.language == language);
        if let Some(pattern) = pattern_for(document.language()) {
            // The outline's tree lacks such code as an `#else` branch or some annotations.
            let found = match document.unveiled() {
                Some(text) => prune::parse(pattern.language, &text, &[])
                    .and_then(|tree| pattern.find(document.text(), tree, &should_stop)),
                None => may_prune
                    .then(|| prune::search(pattern, document, &should_stop))
                    .flatten(),
            };
            if let Some(found) = found {
                return Ok(found);
            }
        }
        let mut all = Vec::new();
        for (language, tree) in document.trees() {
            if let Some(pattern) = pattern_for(language) {
                all.extend(
                    pattern
                        .find(document.text(), tree, &should_stop)
                        .ok_or_else(stopped)?,
                );
            }
        }
        all.sort_by_key(|it| it.range.start);
        Ok(all)
    }
}

impl Rewrite {
    pub(crate) fn draft(&self, view: &View, index: usize) -> Result<Draft> {
        let (search, template) = (self.search.compile(view)?, Template::new(&self.replacement));
        search
            .patterns
            .iter()
            .try_for_each(|it| template.check(it))?;
        let by_file = search.each_file(view, false, |file, found| {
            let (mut retouch, total, mut end) = (Retouch::new(index, file), found.len(), 0);
            let outermost: Vec<_> = (found.into_iter())
                .filter(|it| {
                    (end <= it.range.start)
                        .then(|| end = it.range.end)
                        .is_some()
                })
                .collect();
            outermost
                .iter()
                .try_for_each(|it| replace(&mut retouch, it, &template))?;
            Ok((retouch, outermost.len(), total - outermost.len()))
        })?;
        let mut draft = Draft::of(Operation::Retouch {
            tool: "rewrite",
            description: format!(
                "rewrite {}",
                self.search.pattern.trim().lines().next().unwrap_or("")
            ),
            id: None,
            file_name: None,
        });
        let nested: usize = by_file.iter().map(|it| it.2).sum();
        draft.remarks.replaced = Some(by_file.iter().map(|it| it.1).sum());
        draft.retouches = by_file.into_iter().map(|it| it.0).collect();
        if nested > 0 {
            let warning =
                format!("Matches inside other matches were left: {nested}. Call again for those.");
            draft.remarks.warnings.push(warning);
        }
        Ok(draft)
    }
}

fn replace(retouch: &mut Retouch, found: &Found, template: &Template) -> Result<()> {
    let (file, range) = (&retouch.file, found.range.clone());
    let (text, node) = (
        template.fill(&file.document, found),
        file.document.node_around(range.clone()),
    );
    let is_whole_node = node.parent().is_some()
        && node.source().trim_end_matches(';')
            == file.document.text()[range.clone()].trim_end_matches(';');
    if text.is_empty() && is_whole_node {
        retouch.removals.push(file.with(node));
    } else if template.has_lines() {
        let fitted = file
            .document
            .fit(range, &text)
            .map_err(|cause| Error::Edit {
                path: file.path.to_string(),
                cause,
            })?;
        retouch.replacements.extend(fitted);
    } else {
        retouch.replacements.push(Replacement { range, text });
    }
    Ok(())
}
