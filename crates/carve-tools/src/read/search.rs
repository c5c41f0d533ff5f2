//! `search`: nodes by name, kind or text.

use std::collections::HashMap;

use carve_syntax::{Document, Language, Node, Role};
use carve_workspace::{Entry, EntryKind, Target, Words};
use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FILE, FOLDER};
use crate::page::{Page, Window};
use crate::reply::{Render, SkippedFile};
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Failure, Route, arguments};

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
    #[serde(skip)]
    rank: Rank,
}

#[derive(Serialize, JsonSchema)]
struct Hit {
    line: usize,
    text: String,
}

/// How well the name matches, then how much the node is a definition. Less is better.
type Rank = (u8, u8);

impl Request for Search {
    type Reply = Found;

    const NAME: &str = "search";
    const DESCRIPTION: &str = "Find definitions and files by name, best match first, or grep any text with hits grouped by node.";
    const ROUTE: Route = Route::Post("/tree/search");
    const POSITIONAL: &[&str] = &["pattern"];

    fn run(self, context: &Context) -> Result<Found, Failure> {
        let given = |value: Option<String>| value.filter(|value| !value.is_empty());
        let (pattern, node_type) = (given(self.pattern), given(self.node_type));
        let filter = Filter {
            name: pattern
                .as_ref()
                .map(|it| arguments::regex("pattern", it, true))
                .transpose()?,
            text: given(self.text)
                .map(|it| arguments::regex("text", &it, false))
                .transpose()?,
            words: Words::of_pattern(pattern.as_deref().unwrap_or("")),
            kind: node_type.as_deref(),
        };
        let view = context.view()?;
        let scope = given(self.scope).map_or(Ok(view.root()), |id| view.resolve(&id))?;
        let mut matches = match &scope {
            Target::Node(located) => filter.within(located.node()),
            Target::File(path) => {
                let file = Entry {
                    path: path.clone(),
                    kind: EntryKind::File,
                };
                filter
                    .entry(&file)
                    .into_iter()
                    .chain(filter.within(view.file(path)?.node()))
                    .collect()
            }
            Target::Folder(folder) => {
                let mut entries = vec![Entry {
                    path: folder.clone(),
                    kind: EntryKind::Folder,
                }];
                entries.extend(view.entries(folder, None)?);
                let files = entries.iter().filter(|entry| {
                    filter.text.is_some() || view.workspace.language_of(entry).has_nodes()
                });
                let wanted = |language, text: &str| filter.wants(language, text);
                let inside = view.scan(
                    files.filter(|_| filter.looks_inside()),
                    wanted,
                    |path, document| (path.clone(), filter.within(document.root())),
                )?;
                let mut inside = inside.into_iter().peekable();
                let mut in_order = |entry: &Entry| {
                    let own = inside
                        .next_if(|(path, _)| *path == entry.path)
                        .map(|(_, matches)| matches);
                    filter
                        .entry(entry)
                        .into_iter()
                        .chain(own.into_iter().flatten())
                };
                entries.iter().flat_map(&mut in_order).collect::<Vec<_>>()
            }
        };
        if filter.text.is_none() {
            matches.sort_by_key(|it| it.rank);
        }
        let (mut matches, window) = self.page.of(matches);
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

struct Filter<'a> {
    name: Option<Regex>,
    text: Option<Regex>,
    words: Words,
    kind: Option<&'a str>,
}

impl Filter<'_> {
    fn looks_inside(&self) -> bool {
        self.text.is_some() || !matches!(self.kind, Some(FILE | FOLDER))
    }

    fn wants(&self, language: &'static Language, text: &str) -> bool {
        match (&self.text, self.kind) {
            (Some(regex), _) => regex.is_match(text),
            (None, Some(kind)) if !language.embeds() && !language.has_kind(kind) => false,
            // An unnamed node's segment holds a word for its kind, which need not be in the text.
            (None, Some(kind)) if self.name.as_ref().is_some_and(|name| name.is_match(kind)) => {
                true
            }
            (None, Some(_)) => self.words.occur_in(text),
            (None, None) => self
                .words
                .may_be_defined(language, text, &|name| self.fit(name).is_some()),
        }
    }

    /// `None` if the pattern does not match.
    fn fit(&self, name: &str) -> Option<u8> {
        let Some(regex) = &self.name else {
            return Some(0);
        };
        let found = regex.find(name)?;
        Some(match (found.start() == 0, found.end() == name.len()) {
            (true, true) if regex.as_str().contains(name) => 0,
            (true, true) => 1,
            (true, false) => 2,
            _ => 3,
        })
    }

    fn entry(&self, Entry { path, kind }: &Entry) -> Option<Match> {
        let kind = if *kind == EntryKind::Folder {
            FOLDER
        } else {
            FILE
        };
        let is_excluded =
            self.text.is_some() || self.kind.map_or(path.is_root(), |wanted| wanted != kind);
        self.fit(path.as_str()).filter(|_| !is_excluded)?;
        let rank = if self.name.is_some() {
            (self.fit(path.name()).unwrap_or(4), 4)
        } else {
            Rank::default()
        };
        Some(Match {
            node_id: path.to_string(),
            kind,
            rank,
            ..Match::default()
        })
    }

    fn node(&self, node: Node) -> Option<Match> {
        let fit = match (node.name(), self.kind) {
            (_, Some(kind)) if !node.is_kind(kind) => None,
            (Some(name), _) => self.fit(name),
            (None, _) if node.role() == Role::File => self.fit(node.document().path()),
            (None, Some(_)) => self.fit(&node.segment()),
            (None, None) => None,
        };
        let importance = match node.role() {
            _ if self.name.is_none() => 0,
            Role::Class | Role::Function => {
                u8::from(node.scope().is_some_and(|it| it.role() == Role::Function))
            }
            Role::Section | Role::Variable => 2,
            _ => 3,
        };
        let line = (node.role() != Role::File).then(|| node.lines().0);
        Some(Match {
            rank: (fit?, importance),
            node_id: node.id(),
            kind: node.kind(),
            signature: node.signature(),
            line,
            ..Match::default()
        })
    }

    /// The matches in `top`, which is among them unless it is a file.
    fn within(&self, top: Node) -> Vec<Match> {
        let document = top.document();
        let nodes: Vec<_> = match (&self.text, self.kind) {
            (Some(text), _) => return self.hits(text, top, document),
            (None, Some(kind)) => document.nodes_of_kind(kind),
            (None, None) => std::iter::once(top)
                .chain(top.descendants())
                .filter(|node| node.name().is_some())
                .collect(),
        };
        let is_inside = |node: &Node| {
            top.range().start <= node.range().start && node.range().end <= top.range().end
        };
        nodes
            .into_iter()
            .filter(|node| node.role() != Role::File && is_inside(node))
            .filter_map(|node| self.node(node))
            .collect()
    }

    fn hits(&self, text: &Regex, top: Node, document: &Document) -> Vec<Match> {
        let (mut groups, mut places) = (Vec::<Match>::new(), HashMap::<_, usize>::new());
        let mut last_line = 0;
        // From the start of its line, so that `^` means the same in any scope.
        let (before, scope) = (&document.text()[..top.range().start], top.range());
        let from = before.rfind('\n').map_or(0, |at| at + 1);
        for found in text.find_iter(&document.text()[from..scope.end]) {
            // `^\s*def` also takes in the blank lines above, which are not what was looked for.
            let space = found.as_str().find(|c: char| !c.is_whitespace());
            let at = from + found.start() + space.unwrap_or(0);
            if at < scope.start && from + found.end() <= scope.start {
                continue;
            }
            let at = at.max(scope.start);
            let line = document.point(at).row + 1;
            if std::mem::replace(&mut last_line, line) == line || at == document.text().len() {
                continue;
            }
            let hit = Hit {
                line,
                text: document.excerpt(at),
            };
            for holder in document.node_around(at..at).ancestors() {
                let key = (holder.range(), holder.kind());
                if let Some(&place) = places.get(&key) {
                    groups[place].hits.push(hit);
                    break;
                } else if let Some(group) = self.node(holder) {
                    places.insert(key, groups.len());
                    groups.push(Match {
                        hits: vec![hit],
                        ..group
                    });
                    break;
                }
            }
        }
        groups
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
