//! From the segments of an ID to its node.

use super::{SEPARATOR, Suffix, position};
use crate::document::Document;
use crate::language::{Home, Role, Shape};
use crate::node::Node;

const CANDIDATES: usize = 6;
/// How many nodes of one name an error lists.
const NAMESAKES: usize = 30;

/// Each carries the IDs that the caller may have meant.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum LookupError {
    #[error("no node has this ID")]
    NotFound(Vec<String>),
    #[error("several nodes have this name")]
    Ambiguous(Vec<String>),
    #[error("the node has changed or is gone")]
    Stale(Vec<String>),
}

impl Document {
    /// The node whose ID, after the file's path and `::`, is `path`.
    pub fn find(&self, path: &str) -> Result<Node<'_>, LookupError> {
        self.root().find(path)
    }

    /// The named nodes that most resemble `path`, best first, each with a score up to 1.
    pub fn nearest(&self, path: &str) -> Vec<(f64, Node<'_>)> {
        let (outer, last) = path.rsplit_once(SEPARATOR).unwrap_or(("", path));
        let (outer, last) = (
            outer.rsplit(SEPARATOR).next(),
            crate::lines::prefix(last, 200).to_lowercase(),
        );
        let scored = self.root().descendants().filter_map(|node| {
            let name = crate::lines::prefix(node.name()?, 200).to_lowercase();
            let likeness = strsim::jaro_winkler(&name, &last).max(if name.contains(&last) {
                0.8
            } else {
                0.0
            });
            let in_place = node.scope().map(|scope| scope.name().unwrap_or("")) == outer;
            Some((0.9 * likeness + if in_place { 0.1 } else { 0.0 }, node))
        });
        let mut scored: Vec<_> = scored.collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.truncate(CANDIDATES);
        let best = scored.first().map_or(0.0, |best| best.0);
        scored.retain(|(score, _)| *score > best - 0.15);
        scored
    }
}

impl<'d> Node<'d> {
    /// The node at `path` below this one.
    pub fn find(self, path: &str) -> Result<Self, LookupError> {
        let search = Search::run(self, path);
        if let Some(node) = search.settled(self, path) {
            return Ok(node);
        }
        let ids =
            |nodes: &[Self], most: usize| nodes.iter().take(most).map(|node| node.id()).collect();
        let found: Vec<_> = search.found.iter().map(|(node, _)| *node).collect();
        match found[..] {
            [_, ..] if search.by_suffix_twice => Err(LookupError::Stale(ids(&found, NAMESAKES))),
            [_, ..] => Err(LookupError::Ambiguous(ids(&found, NAMESAKES))),
            [] => match (self.find_by_position(path), search.outdated) {
                (Some(node), _) => Ok(node),
                (None, Some(others)) => Err(LookupError::Stale(ids(&others, CANDIDATES))),
                (None, None) => {
                    let nearest = self.document.nearest(path).into_iter();
                    Err(LookupError::NotFound(
                        nearest.map(|(_, node)| node.id()).collect(),
                    ))
                }
            },
        }
    }

    /// Like `find`, without the cost of saying why there is none.
    pub(super) fn find_only(self, path: &str) -> Option<Self> {
        Search::run(self, path).settled(self, path)
    }

    fn find_by_position(self, path: &str) -> Option<Self> {
        let first = path
            .split(SEPARATOR)
            .position(|segment| position::parse(segment).is_some())?;
        let named: usize = path
            .split(SEPARATOR)
            .take(first)
            .map(|it| it.len() + SEPARATOR.len())
            .sum();
        let start = match path[..named].strip_suffix(SEPARATOR) {
            Some(outer) => self.find(outer).ok()?,
            None => self,
        };
        position::follow(start, &path[named..])
    }
}

/// A name may hold `::` or `@`, so a path is matched against the labels that exist, not split.
#[derive(Default)]
struct Search<'d> {
    /// Each match, and whether a shared name led to it.
    found: Vec<(Node<'d>, bool)>,
    by_suffix_twice: bool,
    /// What stands where a suffix matched nothing.
    outdated: Option<Vec<Node<'d>>>,
}

impl<'d> Search<'d> {
    fn run(start: Node<'d>, path: &str) -> Self {
        let mut search = Self::default();
        search.below(start, path, false);
        if search.found.is_empty() && start.parent().is_none() {
            let types = start.descendants().filter(|it| it.is_type_in_namespace());
            search.among(types, path, false);
        }
        search
    }

    /// The one node that `path` means, if there is one.
    fn settled(&self, start: Node, path: &str) -> Option<Node<'d>> {
        match self.found[..] {
            [(node, false)] => Some(node),
            [(a, false), (b, false)] if a.is_forward() != b.is_forward() => {
                Some(if a.is_forward() { b } else { a })
            }
            _ => {
                let spelled_out = format!("{}{SEPARATOR}{path}", start.id());
                let mut found = self.found.iter().map(|(node, _)| *node);
                found.find(|node| node.id() == spelled_out)
            }
        }
    }

    fn below(&mut self, scope: Node<'d>, path: &str, shared: bool) {
        let before = self.found.len();
        self.among(scope.members(), path, shared);
        self.by_suffix(scope, path, shared);
        if self.found.len() == before {
            for node in scope.members() {
                if let Some(rest) = node.alias().and_then(|alias| path.strip_prefix(alias)) {
                    self.arrive_by_name(node, rest, shared);
                }
            }
        }
        if self.found.len() == before {
            let further_down = |node: &Node| node.entry().unique && node.scope() != Some(scope);
            self.by_name(scope.descendants().filter(further_down), path, shared);
        }
        if self.found.len() == before {
            // A key of a YAML stream needs no document before it, if only one has it.
            let is_document = |node: &Node| {
                node.role() == Role::Item
                    && node
                        .own_body()
                        .is_some_and(|body| body.container.shape == Shape::Flat)
            };
            self.by_name(
                scope.members().filter(is_document).flat_map(Node::members),
                path,
                shared,
            );
        }
        if self.found.len() == before {
            // `script::run` for what is `run` inside a script element.
            let is_host = |node: &Node| {
                node.own_body()
                    .is_some_and(|body| body.language != node.language())
            };
            for host in scope.members().filter(is_host) {
                if let Some(rest) = path.strip_prefix(host.label()) {
                    self.arrive(host, rest, shared);
                }
            }
        }
    }

    /// Follows `path` by the names of `nodes`, and through those that lend their members a path.
    fn among(&mut self, nodes: impl Iterator<Item = Node<'d>> + Clone, path: &str, shared: bool) {
        self.by_name(nodes.clone(), path, shared);
        for block in nodes {
            let past = |path, part| after_separator(block, after_part(block, part, path)?);
            if let Some(rest) = block.lent_path().and_then(|mut it| it.try_fold(path, past)) {
                self.below(block, rest, shared);
            }
        }
    }

    fn by_name(&mut self, nodes: impl Iterator<Item = Node<'d>>, path: &str, shared: bool) {
        for (node, rest) in nodes.filter_map(|node| Some((node, after_name(node, path)?))) {
            let goes_on = after_separator(node, rest).is_some() && *node.home() != Home::Shared;
            if rest.is_empty() || goes_on {
                self.arrive_by_name(node, rest, shared);
            }
        }
    }

    /// A shared name is ambiguous on the way, even if only one of its nodes leads further.
    fn arrive_by_name(&mut self, node: Node<'d>, rest: &str, shared: bool) {
        self.arrive(node, rest, shared || !rest.is_empty() && node.shares_name());
    }

    fn by_suffix(&mut self, scope: Node<'d>, path: &str, shared: bool) {
        for (at, _) in path.match_indices('@').take(CANDIDATES) {
            let (label, tail) = path.split_at(at);
            let (suffix, rest) = tail.split_at(tail.find(SEPARATOR).unwrap_or(tail.len()));
            let Some(suffix) = Suffix::parse(suffix) else {
                continue;
            };
            let is_one_word = !label.contains(SEPARATOR);
            let mut labelled: Vec<_> = scope
                .members()
                .filter(|node| after_qualifier(*node, label) == Some(node.label()))
                .collect();
            if is_one_word && !labelled.iter().any(|node| suffix.fits(*node)) {
                let is_member = |part: &Node| {
                    part.ancestors().find(|it| *it == scope || it.is_scope()) == Some(scope)
                };
                labelled.extend(scope.document.parts(label).into_iter().filter(is_member));
            }
            let fitting: Vec<_> = labelled
                .iter()
                .copied()
                .filter(|node| suffix.fits(*node))
                .collect();
            self.by_suffix_twice |= fitting.len() > 1;
            for &node in &fitting {
                self.arrive(node, rest, shared || fitting.len() > 1);
            }
            if fitting.is_empty() && (is_one_word || !labelled.is_empty()) {
                self.outdated.get_or_insert(if labelled.is_empty() {
                    vec![scope]
                } else {
                    labelled
                });
            }
        }
    }

    /// Goes on from `node`, whose segment left `rest` of the path.
    fn arrive(&mut self, node: Node<'d>, rest: &str, shared: bool) {
        if rest.is_empty() {
            self.found.push((node, shared));
        } else if let Some(rest) = after_separator(node, rest) {
            self.below(node, rest, shared);
        }
    }
}

fn after_separator<'p>(node: Node, path: &'p str) -> Option<&'p str> {
    let dot = || {
        path.strip_prefix('.')
            .filter(|_| node.language().dotted_names)
    };
    path.strip_prefix(SEPARATOR).or_else(dot)
}

fn after_qualifier<'p>(node: Node, path: &'p str) -> Option<&'p str> {
    match node.qualifier() {
        Some(qualifier) => after_separator(node, after_part(node, qualifier, path)?),
        None => Some(path),
    }
}

fn after_name<'p>(node: Node, path: &'p str) -> Option<&'p str> {
    after_part(node, node.name()?, after_qualifier(node, path)?)
}

/// What is left of `path` after `part`, which is a name of `node` or of what it belongs to.
fn after_part<'p>(node: Node, part: &str, path: &'p str) -> Option<&'p str> {
    if !node.language().dotted_names {
        return path.strip_prefix(part);
    }
    let mut words = part.split('.');
    let first = path.strip_prefix(words.next()?)?;
    words.try_fold(first, |rest, word| {
        after_separator(node, rest)?.strip_prefix(word)
    })
}
