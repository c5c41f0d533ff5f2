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
///
/// Rule 3 needs pop-ups and menus, which come last. So what `is_vital` has the caps twice over.
pub fn walk<T>(
    root: T,
    is_vital: impl Fn(&T) -> bool,
    visit: impl FnMut(T) -> Result<Option<(Node, Vec<T>)>>,
) -> Result<(Vec<Node>, bool)> {
    let start = Instant::now();
    walk_by(|| start.elapsed(), root, is_vital, visit)
}

fn walk_by<T>(
    elapsed: impl Fn() -> Duration,
    root: T,
    is_vital: impl Fn(&T) -> bool,
    mut visit: impl FnMut(T) -> Result<Option<(Node, Vec<T>)>>,
) -> Result<(Vec<Node>, bool)> {
    let (mut nodes, mut seen, mut is_truncated) = (Vec::new(), HashSet::new(), false);
    let mut pending = vec![(root, None, 1, false)];
    while let Some((item, parent, depth, is_in_vital)) = pending.pop() {
        let is_spared = is_in_vital || is_vital(&item);
        let (most, longest) = match is_spared {
            true => (2 * AX_NODE_CAP, 2 * LONGEST_WALK),
            false => (AX_NODE_CAP, LONGEST_WALK),
        };
        if nodes.len() >= most || (!nodes.is_empty() && elapsed() >= longest) {
            is_truncated = true;
            continue;
        }
        let Some((node, children)) = visit(item)? else {
            continue;
        };
        if !seen.insert(node.handle.clone()) {
            continue;
        }
        if depth < AX_DEPTH_CAP {
            let below = |child| (child, Some(nodes.len()), depth + 1, is_spared);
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
    use std::cell::Cell;

    use super::*;
    use crate::perception::sketch;

    fn read(children: impl Fn(usize) -> Vec<usize>) -> (Vec<(String, Option<usize>)>, bool) {
        let blank = sketch("window").1.nodes.remove(0);
        let node = |at: usize| Node {
            handle: at.to_string().into(),
            ..blank.clone()
        };
        let (nodes, is_truncated) =
            walk(0, |_| false, |at| Ok(Some((node(at), children(at))))).unwrap();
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
    fn a_slow_tree_is_cut_and_says_so_but_keeps_its_menus() {
        let (blank, clock) = (
            sketch("window").1.nodes.remove(0),
            Cell::new(Duration::ZERO),
        );
        let visit = |name: &'static str| {
            clock.set(clock.get() + LONGEST_WALK * 27 / 100);
            let children = match name {
                "window" => vec!["box", "late", "popup", "bar"],
                // The time runs out inside a pop-up that is also a child.
                "box" => vec!["popup"],
                "popup" => vec!["open", "delete"],
                "bar" => vec!["quit", "too late"],
                _ => vec![],
            };
            let node = Node {
                handle: name.into(),
                ..blank.clone()
            };
            Ok(Some((node, children)))
        };
        let is_vital = |it: &&str| ["popup", "bar"].contains(it);
        let (nodes, is_truncated) = walk_by(|| clock.get(), "window", is_vital, visit).unwrap();
        let names = Vec::from_iter(nodes.iter().map(|it| &*it.handle));
        assert_eq!(
            names,
            ["window", "box", "popup", "open", "delete", "bar", "quit"]
        );
        assert!(is_truncated);
    }

    #[test]
    fn an_endless_tree_is_cut_and_says_so() {
        let (deep, is_truncated) = read(|at| vec![at + 1]);
        assert_eq!((deep.len(), is_truncated), (AX_DEPTH_CAP, true));
        let (wide, is_truncated) = read(|at| Vec::from_iter(1..if at == 0 { 60_000 } else { 0 }));
        assert_eq!((wide.len(), is_truncated), (AX_NODE_CAP, true));
    }
}
