//! Reading a tree node by node, in reading order and within the caps.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use crate::errors::Result;
use crate::perception::{AX_DEPTH_CAP, AX_NODE_CAP, Node};

/// An app that answers each call just in time must not hold a read for ever.
const LONGEST_WALK: Duration = Duration::from_secs(10);

/// The nodes from `root` down, and whether a cap left any out.
///
/// `visit` gives an item's node and the items in it, or None to leave it out. A node that is met
/// twice is kept once, which also ends a cycle.
pub fn walk<T>(
    root: T,
    visit: impl FnMut(T) -> Result<Option<(Node, Vec<T>)>>,
) -> Result<(Vec<Node>, bool)> {
    walk_until(Instant::now() + LONGEST_WALK, root, visit)
}

fn walk_until<T>(
    deadline: Instant,
    root: T,
    mut visit: impl FnMut(T) -> Result<Option<(Node, Vec<T>)>>,
) -> Result<(Vec<Node>, bool)> {
    let (mut nodes, mut seen, mut is_truncated) = (Vec::new(), HashSet::new(), false);
    let mut pending = vec![(root, None, 1)];
    while let Some((item, parent, depth)) = pending.pop() {
        if nodes.len() >= AX_NODE_CAP || (!nodes.is_empty() && Instant::now() >= deadline) {
            return Ok((nodes, true));
        }
        let Some((node, children)) = visit(item)? else {
            continue;
        };
        if !seen.insert(node.handle.clone()) {
            continue;
        }
        if depth < AX_DEPTH_CAP {
            let below = |child| (child, Some(nodes.len()), depth + 1);
            pending.extend(children.into_iter().rev().map(below));
        } else {
            is_truncated |= !children.is_empty();
        }
        nodes.push(Node { parent, ..node });
    }
    Ok((nodes, is_truncated))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::perception::sketch;

    fn read(children: impl Fn(usize) -> Vec<usize>) -> (Vec<(String, Option<usize>)>, bool) {
        let blank = sketch("window").1.nodes.remove(0);
        let node = |at: usize| Node {
            handle: at.to_string().into(),
            ..blank.clone()
        };
        let (nodes, is_truncated) = walk(0, |at| Ok(Some((node(at), children(at))))).unwrap();
        let nodes = nodes.iter().map(|it| (it.handle.to_string(), it.parent));
        (nodes.collect(), is_truncated)
    }

    #[test]
    fn nodes_come_in_reading_order_and_once() {
        let (nodes, is_truncated) = read(|at| match at {
            0 => vec![1, 3, 2],
            1 => vec![2, 0],
            _ => vec![],
        });
        let expected = [("0", None), ("1", Some(0)), ("2", Some(1)), ("3", Some(0))];
        assert_eq!(nodes, expected.map(|(it, parent)| (it.to_owned(), parent)));
        assert!(!is_truncated);
    }

    #[test]
    fn a_slow_tree_is_cut_and_says_so() {
        let node = sketch("window").1.nodes.remove(0);
        let visit = |()| Ok(Some((node.clone(), vec![()])));
        let (nodes, is_truncated) = walk_until(Instant::now(), (), visit).unwrap();
        assert_eq!((nodes.len(), is_truncated), (1, true));
    }

    #[test]
    fn an_endless_tree_is_cut_and_says_so() {
        let (deep, is_truncated) = read(|at| vec![at + 1]);
        assert_eq!((deep.len(), is_truncated), (AX_DEPTH_CAP, true));
        let (wide, is_truncated) = read(|at| Vec::from_iter(1..if at == 0 { 60_000 } else { 0 }));
        assert_eq!((wide.len(), is_truncated), (AX_NODE_CAP, true));
    }
}
