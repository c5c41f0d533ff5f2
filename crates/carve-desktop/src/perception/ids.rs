//! Element IDs: a short hash of the window and of the platform's name for the node.
//!
//! So an ID lasts as long as its element, and every process gives the same one.

use std::collections::HashMap;

use parking_lot::Mutex;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Handle, Role, Tree};
use crate::models::WindowHandle;

const LENGTH: usize = 5;
/// Without the letters that look like digits in a picture.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
/// The IDs of a generation. Two generations are kept.
const GENERATION: usize = 100_000;

#[derive(Clone)]
struct Owner {
    fingerprint: u64,
    window: WindowHandle,
    handle: Handle,
}

/// The IDs given out lately. Of two elements with one hash, the later gets a longer ID.
#[derive(Default)]
pub(crate) struct Ids(Mutex<[HashMap<String, Owner>; 2]>);

impl Ids {
    pub fn of(&self, window: WindowHandle, tree: &Tree, index: usize) -> String {
        let fingerprint = fingerprint(window, tree, index);
        let mut generations = self.0.lock();
        let is_free = |id: &String| {
            let owner = generations.iter().find_map(|it| it.get(id));
            owner.is_none_or(|owner| owner.fingerprint == fingerprint)
        };
        let id = (LENGTH..12)
            .map(|length| spell(fingerprint, length))
            .find(is_free);
        let id = id.unwrap_or_else(|| spell(fingerprint, 12));
        let [recent, older] = &mut *generations;
        if recent.len() >= GENERATION {
            *older = std::mem::take(recent);
        }
        let handle = tree.nodes[index].handle.clone();
        recent.insert(
            id.clone(),
            Owner {
                fingerprint,
                window,
                handle,
            },
        );
        id
    }

    pub fn find(&self, window: WindowHandle, tree: &Tree, id: &str) -> Option<usize> {
        let is_alike = |&at: &usize| id.starts_with(&spell(fingerprint(window, tree, at), LENGTH));
        tree.indices()
            .filter(is_alike)
            .find(|&at| self.of(window, tree, at) == id)
    }

    /// The node that was given `id`. It may be gone.
    pub fn handle(&self, window: WindowHandle, id: &str) -> Option<Handle> {
        let generations = self.0.lock();
        let owner = generations.iter().find_map(|it| it.get(id))?;
        (owner.window == window).then(|| owner.handle.clone())
    }
}

fn fingerprint(window: WindowHandle, tree: &Tree, index: usize) -> u64 {
    let mut seed = window.window_id ^ u64::from(window.pid).rotate_left(40);
    let is_row = |&at: &usize| matches!(tree.nodes[at].role, Role::ListItem | Role::TableRow);
    // A reused row is another element once it shows another item.
    if tree.quirks.recycles_rows
        && let Some(row) = tree.lineage(index).find(is_row)
        && let Some(&first) = tree
            .inner_labels(row)
            .iter()
            .find(|&&at| !tree.nodes[at].name.is_empty())
    {
        seed ^= xxh3_64(tree.nodes[first].name.as_bytes());
    }
    xxh3_64_with_seed(tree.nodes[index].handle.as_bytes(), seed)
}

/// It starts with a letter, so that no client takes it for a number.
fn spell(fingerprint: u64, length: usize) -> String {
    let letters = &ALPHABET[10..];
    let first = letters[(fingerprint >> 56) as usize % letters.len()];
    let rest = (0..length - 1).map(|place| ALPHABET[(fingerprint >> (5 * place)) as usize % 32]);
    std::iter::once(first).chain(rest).map(char::from).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::{Ids, LENGTH};
    use crate::perception::sketch;

    #[test]
    fn colliding_elements_keep_their_own_ids() {
        let (window, tree) = sketch(&format!("window\n{}", " button\n".repeat(30_000)));
        let (ids, window) = (Ids::default(), window.info.handle);
        let given = Vec::from_iter(tree.indices().map(|at| ids.of(window, &tree, at)));
        assert_eq!(given.iter().collect::<HashSet<_>>().len(), given.len());
        let long = given.iter().position(|id| id.len() > LENGTH).unwrap();
        assert_eq!(ids.find(window, &tree, &given[long]), Some(long));
        assert!(ids.find(window, &tree, &given[long][..LENGTH]).unwrap() < long);
        assert!(
            tree.indices()
                .rev()
                .all(|at| ids.of(window, &tree, at) == given[at])
        );
    }
}
