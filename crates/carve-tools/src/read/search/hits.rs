//! The lines that match a regex, grouped by the node around them.

use std::collections::HashMap;

use carve_syntax::Node;
use regex::Regex;
use schemars::JsonSchema;
use serde::Serialize;

use super::filter::Filter;

#[derive(Serialize, JsonSchema)]
pub(super) struct Hit {
    pub line: usize,
    pub text: String,
}

/// Each hit in `top` goes to the innermost node that `filter` accepts.
pub(super) fn grouped<'d>(
    text: &Regex,
    filter: &Filter,
    top: Node<'d>,
) -> Vec<(Node<'d>, Vec<Hit>)> {
    let document = top.document();
    let (mut groups, mut places) = (Vec::<(_, Vec<_>)>::new(), HashMap::<_, usize>::new());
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
                groups[place].1.push(hit);
                break;
            } else if filter.rank_node(holder).is_some() {
                places.insert(key, groups.len());
                groups.push((holder, vec![hit]));
                break;
            }
        }
    }
    groups
}
