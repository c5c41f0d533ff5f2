//! `ts_query`: tree-sitter queries.

use std::collections::BTreeMap;
use std::time::Instant;

use carve_syntax::{Limit, Node, Query, QueryMatch, TIME_LIMIT};
use carve_workspace::Error;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::failure::point;
use crate::page::{Page, Window};
use crate::reply::{Render, SkippedFile};
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Failure, Route};

#[derive(Deserialize, JsonSchema)]
pub(crate) struct TsQuery {
    pattern: String,
    /// ID to search within
    scope: Option<String>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Matches {
    matches: Vec<Match>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    skipped: Vec<SkippedFile>,
    #[serde(skip)]
    window: Window,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "QueryMatch")]
struct Match {
    pattern_index: usize,
    captures: BTreeMap<String, Vec<Capture>>,
    file: String,
}

#[derive(Serialize, JsonSchema)]
struct Capture {
    text: String,
    node_type: &'static str,
    start_point: [usize; 2],
    end_point: [usize; 2],
    /// The innermost named node that holds it.
    node_id: String,
}

impl Request for TsQuery {
    type Reply = Matches;

    const NAME: &str = "ts_query";
    const DESCRIPTION: &str =
        "Run a tree-sitter query with @captures, in each language that it suits.";
    const ROUTE: Route = Route::Post("/tree/ts_query");
    const POSITIONAL: &[&str] = &["pattern"];

    fn run(self, context: &Context) -> Result<Matches, Failure> {
        let deadline = Instant::now() + TIME_LIMIT;
        let example = "An example: (call function: (identifier) @name (#eq? @name \"open\"))";
        let query =
            Query::new(&self.pattern, context.workspace()?.languages()).map_err(|error| {
                Failure::invalid(
                    "pattern",
                    format!("Invalid query pattern: {error}\n{example}"),
                )
            })?;
        let view = context.view()?;
        let scope = self.scope.map_or(Ok(view.root()), |id| view.resolve(&id))?;
        let should_stop = || view.task.is_cancelled() || Instant::now() > deadline;
        let within = |node: Node| {
            query
                .matches(node, &should_stop)
                .map(|all| Vec::from_iter(all.into_iter().map(|it| Match::new(node, it))))
        };
        let by_file = match view.locate(&scope)? {
            Some(located) => vec![within(located.node())],
            None => {
                let entries = view.entries_of(&scope)?;
                let files = entries
                    .iter()
                    .filter(|entry| query.suits(view.workspace.language_of(entry)));
                view.scan_while(
                    files,
                    |language, _| query.suits(language),
                    || !should_stop(),
                    |_, document| within(document.root()),
                )?
            }
        };
        let Some(by_file) = by_file
            .into_iter()
            .collect::<Option<Vec<_>>>()
            .filter(|_| !should_stop())
        else {
            return Err(match view.task.is_cancelled() {
                true => Error::Cancelled.into(),
                false => Failure::too_large(
                    Limit::Time.value(),
                    format!(
                        "The query was stopped: {}. Give a scope, or a narrower pattern.",
                        Limit::Time
                    ),
                ),
            });
        };
        let (matches, window) = self.page.of(by_file.into_iter().flatten().collect());
        Ok(Matches {
            matches,
            skipped: SkippedFile::all(&view),
            window,
        })
    }
}

impl Match {
    fn new(scope: Node, found: QueryMatch) -> Self {
        let document = scope.document();
        let mut captures: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for carve_syntax::Capture { name, kind, range } in found.captures {
            captures.entry(name).or_default().push(Capture {
                text: document.text()[range.clone()].to_owned(),
                node_type: kind,
                start_point: point(document.point(range.start)),
                end_point: point(document.point(range.end)),
                node_id: document.node_around(range).named_ancestor().id(),
            });
        }
        Self {
            pattern_index: found.pattern_index,
            captures,
            file: document.path().to_owned(),
        }
    }

    fn render(&self) -> String {
        let first = self
            .captures
            .values()
            .flatten()
            .min_by_key(|capture| capture.start_point);
        let mut row = first.map_or(
            format!("{} (add a @capture to see where)", self.file),
            |it| format!("{} {}", it.node_id, it.start_point[0] + 1),
        );
        for (name, capture) in self
            .captures
            .iter()
            .flat_map(|(name, all)| all.iter().map(move |it| (name, it)))
        {
            let line = capture.text.lines().next().unwrap_or("");
            let shown = &line[..line.floor_char_boundary(120)];
            row += &format!(
                " @{name} {shown}{}",
                if shown.len() < capture.text.len() {
                    "…"
                } else {
                    ""
                }
            );
        }
        row
    }
}

impl Render for Matches {
    fn render(&self) -> String {
        let rows = self.matches.iter().map(Match::render);
        self.window.render_matches(rows, &self.skipped)
    }
}
