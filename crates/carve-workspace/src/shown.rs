//! What source this process has shown, so that an edit cannot overwrite a change that its author
//! never saw.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use carve_syntax::{Document, Node, NodeKey};

use crate::disk::Op;
use crate::error::{Error, Result};
use crate::lookup::{Located, Target};
use crate::path::WorkspacePath;
use crate::view::View;
use crate::workspace::lock;

/// The most showings kept for one file.
const PER_FILE: usize = 512;

/// By real path, with the newest last.
#[derive(Default)]
pub(crate) struct Shown(Mutex<HashMap<WorkspacePath, Vec<Showing>>>);

/// A node as its reader last knew it.
struct Showing {
    document: Arc<Document>,
    key: NodeKey,
}

impl Showing {
    fn node(&self) -> Node<'_> {
        self.document.node_by_key(self.key)
    }
}

impl Shown {
    pub fn has(&self, path: &WorkspacePath) -> bool {
        lock(&self.0).contains_key(path)
    }

    fn note(&self, path: WorkspacePath, located: &Located) {
        let mut all = lock(&self.0);
        let showings = all.entry(path).or_default();
        showings.retain(|old| !covers(located.node(), old.node()));
        showings.drain(..showings.len().saturating_sub(PER_FILE));
        showings.push(Showing {
            document: located.document.clone(),
            key: located.node().key(),
        });
    }

    fn has_changed(&self, path: &WorkspacePath, node: Node) -> bool {
        let all = lock(&self.0);
        let showings = all.get(path).map_or(&[][..], Vec::as_slice);
        if showings
            .iter()
            .all(|it| std::ptr::eq(&*it.document, node.document()))
        {
            return false;
        }
        for shown in showings.iter().rev().map(Showing::node) {
            // A statement that is new since then is judged by the definition around it.
            let known = node
                .ancestors()
                .take_while(|it| *it == node || node.name().is_none())
                .find_map(|now| Some((now, shown.document().node_like(now)?)));
            match known {
                Some((now, then)) if shown.contains(then) => return now.source() != then.source(),
                _ if covers(node, shown)
                    && node
                        .document()
                        .node_like(shown)
                        .is_none_or(|now| now.source() != shown.source()) =>
                {
                    return true;
                }
                _ => {}
            }
        }
        false
    }

    /// After a change of our own, which is no news to the reader.
    pub fn advance(&self, path: &WorkspacePath, before: &Document, after: &Arc<Document>) {
        let mut all = lock(&self.0);
        let Some(showings) = all.get_mut(path) else {
            return;
        };
        for showing in std::mem::take(showings) {
            let is_current = |then: Node| {
                before
                    .node_like(then)
                    .is_some_and(|now| now.source() == then.source())
            };
            let (mut pending, mut advanced) = (vec![showing.node()], Vec::new());
            // Of a node that did change outside, the parts that did not still move on.
            while let Some(then) = pending.pop() {
                match is_current(then) {
                    true => advanced.extend(after.node_like(then).map(|now| Showing {
                        document: after.clone(),
                        key: now.key(),
                    })),
                    false => pending.extend(then.members().filter(|it| it.is_scope())),
                }
            }
            let is_outdated = !is_current(showing.node());
            showings.extend(is_outdated.then_some(showing));
            showings.retain(|old| {
                !advanced
                    .iter()
                    .any(|new| Arc::ptr_eq(&old.document, after) && new.node() == old.node())
            });
            showings.extend(advanced);
        }
    }

    /// After we have made or renamed a file or folder.
    pub fn follow(&self, op: &Op) {
        let mut all = lock(&self.0);
        all.remove(op.path());
        let Op::Rename { from, to } = op else { return };
        let moved: Vec<_> = all.extract_if(|path, _| from.holds(path)).collect();
        all.extend(
            moved
                .into_iter()
                .filter_map(|(path, showings)| Some((path.rebased(from, to)?, showings))),
        );
    }
}

/// Whether `outer` holds what `inner`, of another state of the file, stands for.
fn covers(outer: Node, inner: Node) -> bool {
    inner
        .ancestors()
        .find_map(|then| outer.document().node_like(then))
        .is_some_and(|now| outer.contains(now))
}

impl View<'_> {
    /// Records that the caller has been given this node's source.
    pub fn show(&self, located: &Located) {
        if let Ok(real) = self.workspace.root.readable(&located.path) {
            self.workspace.shown.note(real, located);
        }
    }

    /// Fails, once, if `target` has changed outside since its source was shown.
    pub(crate) fn refuse_unseen_change(&self, target: &Target) -> Result<()> {
        let shown = &self.workspace.shown;
        let paths: Vec<_> = match target {
            Target::Folder(folder) => lock(&shown.0)
                .keys()
                .filter(|path| folder.holds(path))
                .cloned()
                .collect(),
            _ if lock(&shown.0).is_empty() => Vec::new(),
            _ => self
                .workspace
                .root
                .readable(target.path())
                .into_iter()
                .filter(|real| shown.has(real))
                .collect(),
        };
        for path in paths {
            let now = if let Target::Node(node) = target {
                Ok(node.clone())
            } else {
                self.file(&path)
            };
            if let Some(now) = now.ok().filter(|now| shown.has_changed(&path, now.node())) {
                return Err(self.conflict(&now));
            }
        }
        Ok(())
    }

    /// The error shows the current source, so the next try is made knowingly.
    pub(crate) fn conflict(&self, now: &Located) -> Error {
        self.show(now);
        Error::Conflict {
            id: now.node().id(),
            current: Some(now.node().source().to_owned()),
        }
    }
}
