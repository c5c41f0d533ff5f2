//! The part of a segment that tells a node from others with the same label.

use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::place::Place;
use crate::node::Node;

/// Each node gets the first form that is its own. The earlier forms outlast more edits.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Suffix {
    #[default]
    None,
    /// Six digits, from its header with white space ignored.
    Header(u32),
    /// Seven digits, from its whole text.
    Text(u32),
    /// For identical twins: from their scope's whole text, and which twin it is.
    Twin(u32, u32),
}

impl Suffix {
    pub fn parse(text: &str) -> Option<Self> {
        let is_digit = |c: char| matches!(c, '0'..='9' | 'a'..='f');
        let hex = |digits: &str| {
            u32::from_str_radix(digits, 16)
                .ok()
                .filter(|_| digits.chars().all(is_digit))
        };
        let text = text.strip_prefix('@')?;
        match text.split_once('-') {
            Some((digits, ordinal)) => Some(Self::Twin(hex(digits)?, ordinal.parse().ok()?)),
            None if text.len() == 7 => hex(text).map(Self::Text),
            None => hex(text).map(Self::Header),
        }
    }

    /// Whether `node` has this suffix, or would if its neighbours were others.
    pub fn fits(self, node: Node) -> bool {
        match self {
            Self::Header(_) => self == by_header(node),
            Self::Text(_) => self == by_text(node),
            Self::None | Self::Twin(..) => self == node.suffix(),
        }
    }
}

impl fmt::Display for Suffix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => Ok(()),
            Self::Header(hash) => write!(f, "@{hash:06x}"),
            Self::Text(hash) => write!(f, "@{hash:07x}"),
            Self::Twin(hash, ordinal) => write!(f, "@{hash:06x}-{ordinal}"),
        }
    }
}

/// Parts, named nodes and unnamed ones get their suffixes apart, so their hashes must differ.
fn seed(node: Node) -> u64 {
    let sort = u64::from(node.part.is_some()) + 2 * u64::from(node.name().is_some());
    // Two traits may give a type methods with one header. Their blocks tell them apart.
    let block = node.parent().filter(|it| it.extended_type().is_some());
    block.map_or(sort, |it| xxh3_64_with_seed(it.label().as_bytes(), sort))
}

fn by_header(node: Node) -> Suffix {
    let header = &node.document.text()[node.range().start..node.header_end()];
    let words = header.split_ascii_whitespace();
    let hash = words.fold(seed(node), |hash, word| {
        xxh3_64_with_seed(word.as_bytes(), hash)
    });
    Suffix::Header((hash >> 40) as u32)
}

fn by_text(node: Node) -> Suffix {
    Suffix::Text((xxh3_64_with_seed(node.source().as_bytes(), seed(node)) >> 36) as u32)
}

/// The suffixes of `nodes`, among which are all that could clash with one another.
pub(super) fn assign(nodes: &[Node], places: &[Place]) -> Vec<Suffix> {
    let mut suffixes = vec![Suffix::None; nodes.len()];
    let mut unsettled = Vec::from_iter((0..nodes.len()).filter(|&at| places[at].needs_suffix));
    for form in [by_header, by_text] {
        unsettled
            .iter()
            .for_each(|&at| suffixes[at] = form(nodes[at]));
        unsettled = clashing(&unsettled, |at| (places[at].key, suffixes[at]));
    }

    let mut scope_hashes = HashMap::new();
    let mut seen = HashMap::new();
    for at in unsettled {
        let (node, place) = (nodes[at], places[at].key);
        let scope = node.scope().unwrap_or(node.document.root());
        let scope_hash = *scope_hashes
            .entry(scope.index)
            .or_insert_with(|| xxh3_64(scope.source().as_bytes()));
        let hash =
            (xxh3_64_with_seed(node.source().as_bytes(), scope_hash ^ seed(node)) >> 40) as u32;
        let ordinal = seen.entry((place, hash)).or_insert(0);
        *ordinal += 1;
        suffixes[at] = Suffix::Twin(hash, *ordinal);
    }
    suffixes
}

/// Those of `among` whose key is not theirs alone.
fn clashing<K: Hash + Eq>(among: &[usize], key: impl Fn(usize) -> K) -> Vec<usize> {
    let mut first_with = HashMap::with_capacity(among.len());
    let mut clashes = vec![false; among.len()];
    for (position, &at) in among.iter().enumerate() {
        let first = *first_with.entry(key(at)).or_insert(position);
        if first != position {
            (clashes[first], clashes[position]) = (true, true);
        }
    }
    among
        .iter()
        .zip(clashes)
        .filter_map(|(&at, clashes)| clashes.then_some(at))
        .collect()
}
