//! `search`: nodes by name, kind or text.

mod filter;
mod hits;

use carve_syntax::{Node, Role};
use carve_workspace::{Entry, EntryKind, Target, View, WorkspacePath};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::filter::{Filter, Rank};
use self::hits::Hit;
use super::{FILE, kind_of};
use crate::foremost::Foremost;
use crate::page::{Page, Window};
use crate::reply::{Render, SkippedFile};
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Failure, Route};

/// In bytes. Shorter rows only make for a shorter page.
const SHORTEST_ROW: usize = 32;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Search {
    /// Regex over names and paths, in any case
    pattern: Option<String>,
    /// Regex over source
    text: Option<String>,
    /// A tree-sitter kind, or file or directory
    node_type: Option<String>,
    /// ID to search within
    scope: Option<String>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct Found {
    matches: Vec<Match>,
    #[serde(skip)]
    window: Window,
}

#[derive(Default, Serialize, JsonSchema)]
struct Match {
    node_id: String,
    #[serde(rename = "type")]
    kind: &'static str,
    signature: String,
    /// Where it starts, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    /// The lines in it that match `text`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hits: Vec<Hit>,
    /// Set on the entries at the end: why this file could not be searched.
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped: Option<String>,
}

impl Request for Search {
    type Reply = Found;

    const NAME: &str = "search";
    const DESCRIPTION: &str = "Find definitions and files by name, best match first, or grep any text with hits grouped by node.";
    const ROUTE: Route = Route::Post("/tree/search");
    const POSITIONAL: &[&str] = &["pattern"];

    fn run(self, context: &Context) -> Result<Found, Failure> {
        let given = |value: Option<String>| value.filter(|value| !value.is_empty());
        let filter = Filter::new(given(self.pattern), given(self.text), given(self.node_type))?;
        let view = context.view()?;
        let scope = given(self.scope).map_or(Ok(view.root()), |id| view.resolve(&id))?;
        let page = context.fit(self.page, SHORTEST_ROW);
        let search = Searching {
            filter,
            found: Foremost::new(page.end()),
        };
        match &scope {
            Target::Node(located) => search.within(0, located.node()),
            Target::File(path) => {
                search.among([(0, &Entry::new(path.clone(), EntryKind::File))]);
                search.within(0, view.file(path)?.node());
            }
            Target::Folder(folder) => search.under(&view, folder)?,
        }
        let (matches, total) = search.found.finish();
        let (mut matches, window) = page.of_first(matches, total);
        let skipped = SkippedFile::all(&view).into_iter();
        matches.extend(skipped.map(|it| Match {
            node_id: it.file,
            kind: FILE,
            skipped: Some(it.reason),
            ..Match::default()
        }));
        Ok(Found { matches, window })
    }
}

struct Searching {
    filter: Filter,
    /// By rank, then by the place of the file, then by the place in it.
    found: Foremost<(Rank, usize, usize), Match>,
}

impl Searching {
    fn under(&self, view: &View, folder: &WorkspacePath) -> Result<(), Failure> {
        let (filter, entries) = (&self.filter, view.entries(folder, None)?);
        let named = view.select(&entries, |entry| filter.rank_entry(entry).is_some());
        let place = |entry| Some((1 + entries.element_offset(entry)?, entry));
        self.among([(0, &Entry::new(folder.clone(), EntryKind::Folder))]);
        self.among(named.into_iter().filter_map(place));
        view.scan(
            view.select(&entries, |entry| filter.looks_into(view, entry)),
            |language, text| filter.wants(language, text),
            |path, document| self.within(1 + entries.place_of(path), document.root()),
        )?;
        Ok(())
    }

    /// Adds those whose own paths match. Each comes with its place.
    fn among<'e>(&self, entries: impl IntoIterator<Item = (usize, &'e Entry)>) {
        let ranked = |(place, entry)| Some(((self.filter.rank_entry(entry)?, place, 0), entry));
        self.found
            .offer(entries.into_iter().filter_map(ranked), Match::of_entry);
    }

    /// Adds the matches in `top`, which is among them unless it is a file.
    fn within(&self, place: usize, top: Node) {
        match &self.filter.text {
            Some(text) => {
                let groups = (1..).zip(hits::grouped(text, &self.filter, top));
                let keyed = groups.map(|(at, group)| ((Rank::default(), place, at), group));
                self.found.offer(keyed, |(node, hits)| Match {
                    hits,
                    ..Match::of_node(node)
                });
            }
            None => {
                let nodes = (1..).zip(self.filter.nodes_in(top));
                let keyed = nodes.map(|(at, (rank, node))| ((rank, place, at), node));
                self.found.offer(keyed, Match::of_node);
            }
        }
    }
}

impl Match {
    fn of_entry(entry: &Entry) -> Self {
        Self {
            node_id: entry.path.to_string(),
            kind: kind_of(entry),
            ..Self::default()
        }
    }

    fn of_node(node: Node) -> Self {
        Self {
            node_id: node.id(),
            kind: node.kind(),
            signature: node.signature(),
            line: (node.role() != Role::File).then(|| node.lines().0),
            ..Self::default()
        }
    }
}

impl Render for Found {
    fn render(&self) -> String {
        let skipped = self.matches.iter().filter_map(|it| {
            Some(SkippedFile {
                file: it.node_id.clone(),
                reason: it.skipped.clone()?,
            })
        });
        let rows = self
            .matches
            .iter()
            .filter(|it| it.skipped.is_none())
            .map(|it| match (it.line, &it.hits[..]) {
                (Some(line), []) => format!("{} {line} {}", it.node_id, it.signature),
                (_, hits) => hits
                    .iter()
                    .fold(it.node_id.clone(), |row, Hit { line, text }| {
                        row + &format!("\n {line} {text}")
                    }),
            });
        let head = if self.window.total == 0 {
            "No matches. pattern looks at a node's own name, text at source, and node_type is a \
            tree-sitter kind such as function_definition.\n"
        } else {
            ""
        };
        self.window.render(
            head,
            rows,
            "matches",
            &SkippedFile::render(&Vec::from_iter(skipped)),
        )
    }
}
