//! Which nodes would have one and the same ID, but for a suffix.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::SEPARATOR;
use crate::node::Node;

/// A hash of a node's ID up to its suffix.
pub(super) type Key = u64;

#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub key: Key,
    pub needs_suffix: bool,
    /// Whether its name alone is ambiguous.
    pub is_shared: bool,
}

impl Place {
    pub fn of_unnamed(node: Node) -> Self {
        let scope = node.scope().map_or(0, |scope| scope.index);
        Self {
            key: xxh3_64_with_seed(node.label().as_bytes(), scope.into()),
            needs_suffix: true,
            is_shared: false,
        }
    }
}

fn extend<'a>(key: Key, path: impl IntoIterator<Item = &'a str>) -> Key {
    path.into_iter()
        .fold(key, |key, part| xxh3_64_with_seed(part.as_bytes(), key))
}

/// Qualifiers are split, so that `a::b` makes the same key as `b` inside `a`.
fn own_steps<'d>(node: Node<'d>) -> impl Iterator<Item = &'d str> {
    let qualifier = node.qualifier().into_iter();
    qualifier
        .flat_map(|path| path.split(SEPARATOR))
        .chain([node.label()])
}

fn lent_steps<'d>(node: Node<'d>) -> Option<impl Iterator<Item = &'d str>> {
    Some(node.lent_path()?.flat_map(|path| path.split(SEPARATOR)))
}

/// The places of `named`, which are all of a document's named nodes, parents first.
pub(super) fn of_named(named: &[Node]) -> Vec<Place> {
    let shadowed = other_spellings(named);
    // Below a scope that has a suffix, keys start afresh. So the shorter IDs are settled first.
    let mut by_length: Vec<_> = named.iter().map(|it| length(*it)).zip(0..).collect();
    by_length.sort_unstable();
    let mut places = vec![Place::default(); named.len()];
    let mut unsuffixed = HashMap::new();
    for level in by_length.chunk_by(|a, b| a.0 == b.0) {
        // For each key, how many definitions have it, and how many prototypes.
        let mut counts = HashMap::<Key, [usize; 2]>::with_capacity(level.len());
        for &(_, at) in level {
            let node: Node = named[at];
            places[at].key = extend(key_inside(node.scope(), &unsuffixed), own_steps(node));
            counts.entry(places[at].key).or_default()[usize::from(node.is_forward())] += 1;
        }
        for &(_, at) in level {
            let (node, place) = (named[at], &mut places[at]);
            let [definitions, prototypes] = counts[&place.key];
            // Once it is deleted, its name alone would find the other.
            let shadows = shadowed
                .get(&place.key)
                .is_some_and(|others| others.iter().any(|other| !node.contains(*other)));
            let reads_as_path = reads_as_path(node);
            place.is_shared = definitions > 1 || prototypes > 1 || reads_as_path;
            // A prototype's name passes to the definition, as soon as there is one.
            place.needs_suffix = place.is_shared || prototypes > 0 || shadows;
            if !place.needs_suffix && node.descendants().next().is_some() {
                unsuffixed.insert(node.index, place.key);
            }
        }
    }
    places
}

/// The number of steps in its ID.
fn length(node: Node) -> usize {
    let scopes = std::iter::successors(node.scope(), |it| it.scope());
    let steps = |scope| lent_steps(scope).map_or_else(|| own_steps(scope).count(), Iterator::count);
    own_steps(node).count() + scopes.map(steps).sum::<usize>()
}

/// The key that those of the definitions in `scope` extend.
fn key_inside(scope: Option<Node>, unsuffixed: &HashMap<u32, Key>) -> Key {
    let Some(scope) = scope else {
        return 0;
    };
    match lent_steps(scope) {
        Some(lent) => extend(key_inside(scope.scope(), unsuffixed), lent),
        None => *unsuffixed.get(&scope.index).unwrap_or(&scope.index.into()),
    }
}

/// The nodes that each key finds when no node has it: by an alias, or without their namespaces.
fn other_spellings<'d>(named: &[Node<'d>]) -> HashMap<Key, Vec<Node<'d>>> {
    let mut found = HashMap::<_, Vec<_>>::new();
    if named.iter().all(|node| node.entry().standing.is_none()) {
        return found;
    }
    // For each scope, the keys that lead into it. Its own comes first.
    let mut ways_in = HashMap::from([(0, vec![0])]);
    for &node in named {
        let Some(outer) = node.scope().and_then(|scope| ways_in.get(&scope.index)) else {
            continue;
        };
        let starts = outer.iter().copied();
        let starts = starts.chain(node.is_type_in_namespace().then_some(0));
        let by_alias = node.alias().map(|alias| extend(outer[0], [alias]));
        let keys = starts.clone().map(|start| extend(start, own_steps(node)));
        let keys: Vec<_> = keys.chain(by_alias).collect();
        for key in &keys[1..] {
            found.entry(*key).or_default().push(node);
        }
        let lent = starts.map(|start| Some(extend(start, lent_steps(node)?)));
        let inside = lent.collect::<Option<_>>().unwrap_or(keys);
        ways_in.insert(node.index, inside);
    }
    found
}

/// Whether a name like `a::b` also spells the way to another node.
fn reads_as_path(node: Node) -> bool {
    fn spells(scope: Node, path: &str, except: Node) -> bool {
        scope
            .members()
            .filter(|member| *member != except)
            .any(
                |member| match member.name().and_then(|name| path.strip_prefix(name)) {
                    Some("") => true,
                    Some(rest) => rest
                        .strip_prefix(SEPARATOR)
                        .is_some_and(|rest| spells(member, rest, except)),
                    None => false,
                },
            )
    }
    node.label().contains(SEPARATOR)
        && node
            .scope()
            .is_some_and(|scope| spells(scope, node.label(), node))
}
