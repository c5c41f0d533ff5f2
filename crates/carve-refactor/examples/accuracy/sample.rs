//! Picking definitions at random.

use std::collections::HashMap;

use carve_syntax::{Node, Role};
use carve_workspace::{Located, View};
use clap::ValueEnum;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Arguments, Result};

const LANGUAGES: [&str; 7] = [
    "python",
    "javascript",
    "typescript",
    "tsx",
    "rust",
    "go",
    "java",
];

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum Kind {
    /// At the top level of a file
    Top,
    /// At the top level, with a name that something else in the project has too
    Repeated,
    Method,
}

pub fn shuffle_key(text: &str, seed: u64) -> u64 {
    xxh3_64_with_seed(text.as_bytes(), seed)
}

/// The source files whose paths start with `under`.
pub fn files(view: &View, under: &str) -> Result<Vec<Located>> {
    let entries = view.entries_of(&view.root())?;
    let code = entries.iter().filter(|it| {
        it.path.as_str().starts_with(under)
            && LANGUAGES.contains(&view.workspace.language_of(it).name())
    });
    Ok(view.scan(code, |_, _| true, Located::file)?)
}

/// All the definitions of one kind, in a random order.
pub fn definitions(files: &[Located], kind: Kind, arguments: &Arguments) -> Vec<Located> {
    let named = files.iter().flat_map(|file| {
        let nodes = file
            .node()
            .descendants()
            .filter(|it| it.name_range().is_some());
        nodes.map(|node| file.with(node))
    });
    let mut all: Vec<_> = named.collect();
    let mut counts: HashMap<_, usize> = HashMap::new();
    for it in &all {
        *counts
            .entry(it.node().name().map(str::to_owned))
            .or_default() += 1;
    }
    let is_top = |node: Node| node.scope().is_some_and(|it| it.parent().is_none());
    all.retain(|it| {
        let (node, name) = (it.node(), it.node().name().map(str::to_owned));
        let is_special = name
            .as_ref()
            .is_some_and(|it| it.starts_with("__") || it == "constructor");
        let is_in_type = node
            .scope()
            .is_some_and(|it| is_top(it) && it.role() != Role::Function);
        !is_special
            && match kind {
                Kind::Top => is_top(node),
                Kind::Repeated => is_top(node) && counts[&name] > 1,
                Kind::Method => node.role() == Role::Function && is_in_type,
            }
    });
    all.sort_by_cached_key(|it| shuffle_key(&it.node().id(), arguments.seed));
    all
}
