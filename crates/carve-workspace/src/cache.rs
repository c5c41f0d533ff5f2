//! Parsed files. The text just read from disk is the key, so an entry is never stale.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};

use carve_syntax::{Document, Language, Limit, Source};

use crate::path::WorkspacePath;
use crate::workspace::lock;

/// Bytes that texts and outlines may take.
const OUTLINE_BUDGET: usize = 128 << 20;
/// Bytes of source whose syntax trees are kept. The trees take about 23 times this.
pub(crate) const TREE_BUDGET: usize = 2 << 20;

#[derive(Default)]
pub(crate) struct Cache(Mutex<State>);

#[derive(Default)]
struct State {
    documents: HashMap<WorkspacePath, Arc<Document>>,
    bytes: usize,
    /// Those that may hold trees, with the most recently used last.
    with_trees: VecDeque<Arc<Document>>,
    tree_bytes: usize,
}

impl Cache {
    pub fn get_or(
        &self,
        path: &WorkspacePath,
        language: &'static Language,
        source: Source,
        parse: impl FnOnce(&'static Language, Source) -> Result<Document, Limit>,
    ) -> Result<Arc<Document>, Limit> {
        let known = lock(&self.0).documents.get(path).cloned();
        let document =
            match known.filter(|known| *known.source() == source && known.language() == language) {
                Some(known) => known,
                None => Arc::new(parse(language, source)?),
            };
        self.keep(path, document.clone());
        Ok(document)
    }

    pub fn keep(&self, path: &WorkspacePath, document: Arc<Document>) {
        let mut state = lock(&self.0);
        let old = state.documents.remove(path);
        state.bytes += document.footprint();
        state.bytes -= old.as_ref().map_or(0, |old| old.footprint());
        // Any will do. A scan of a project this large pushes out each file before its next use.
        while state.bytes > OUTLINE_BUDGET
            && let Some((_, victim)) = { state.documents.extract_if(|_, _| true).next() }
        {
            state.bytes -= victim.footprint();
        }
        state.documents.insert(path.clone(), document.clone());

        let old_position = old.and_then(|old| {
            state
                .with_trees
                .iter()
                .rposition(|it| Arc::ptr_eq(it, &old))
        });
        let replaced = old_position.and_then(|at| state.with_trees.remove(at));
        state.tree_bytes =
            state.tree_bytes + weight(&document) - replaced.as_deref().map_or(0, weight);
        let mut pushed_out = Vec::from_iter(replaced.filter(|old| !Arc::ptr_eq(old, &document)));
        state.with_trees.push_back(document);
        while state.tree_bytes > TREE_BUDGET && state.with_trees.len() > 1 {
            pushed_out.extend(state.with_trees.pop_front());
            state.tree_bytes -= pushed_out.last().map_or(0, |it| weight(it));
        }
        // Freeing a tree is slow, so others must not wait for it.
        drop(state);
        pushed_out.iter().for_each(|document| document.drop_trees());
    }
}

/// Even an empty file's tree takes room.
fn weight(document: &Document) -> usize {
    document.text().len().max(1 << 10)
}
