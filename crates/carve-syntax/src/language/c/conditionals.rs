//! Directives that cut across the code. The grammar takes them only between whole members.
//!
//! ```text
//! #ifdef WIDE
//! void run(long n) {          void run(long n) {
//! #else                  →
//! void run(int n) {
//! #endif
//! ```

use std::ops::Range;

use super::lexer::{Kind, Token};

/// An `#if` whose `#endif` is still to come.
struct Group<'t> {
    /// The indices of its directives so far.
    directives: Vec<usize>,
    before: Position<'t>,
    after_first: Option<Position<'t>>,
    /// Whether every branch so far is whole members.
    is_whole: bool,
    /// Whether every branch so far ends an item or a statement, so that all of them can stay.
    is_listed: bool,
}

/// Where in the code a directive stands.
#[derive(Clone, Copy, Default)]
struct Position<'t> {
    last: Option<Token<'t>>,
    depth: isize,
    /// A bit for each open bracket, innermost lowest: whether it holds a list and not members.
    lists: u64,
}

impl<'t> Position<'t> {
    fn pass(&mut self, token: Token<'t>) {
        if token.is_any(b"([{") {
            let is_list = !token.is_any(b"{") || self.follows(b"=,");
            self.lists = self.lists << 1 | u64::from(is_list);
            self.depth += 1;
        } else if token.is_any(b")]}") {
            self.lists >>= 1;
            self.depth -= 1;
        }
        self.last = Some(token);
    }

    fn follows(self, marks: &[u8]) -> bool {
        self.last.is_some_and(|it| it.is_any(marks))
    }

    fn is_between_members(self) -> bool {
        (self.last.is_none() || self.follows(b";{}:")) && self.lists & 1 == 0
    }
}

/// The runs of `tokens` to hide, by index. One may lie inside another.
pub(super) fn crossing(tokens: &[Token]) -> Vec<Range<usize>> {
    let mut hidden = Vec::new();
    let mut open = Vec::<Group>::new();
    let mut here = Position::default();
    for (at, &token) in tokens.iter().enumerate() {
        if token.kind != Kind::Directive {
            here.pass(token);
            // `} else {` is balanced, but no member.
            if let Some(group) = open.last_mut().filter(|it| here.depth < it.before.depth) {
                (group.is_whole, group.is_listed) = (false, false);
            }
            continue;
        }
        let next = tokens.get(at + 1);
        let goes_on = next.is_some_and(|it| matches!(it.text, "else" | "catch" | "," | ":"));
        let name = token.text[1..].trim_start();
        if name.starts_with("if") {
            open.push(Group {
                directives: vec![at],
                before: here,
                after_first: None,
                is_whole: here.is_between_members() && !goes_on,
                is_listed: true,
            });
        } else if !name.starts_with("el") && !name.starts_with("endif") {
            let is_readable = here.is_between_members() && !goes_on && !name.is_empty();
            hidden.extend((!is_readable).then_some(at..at + 1));
        } else if let Some(mut group) = open.pop() {
            // What `#if 0` holds is often prose.
            if let [first] = group.directives[..]
                && first + 1 < at
                && tokens[first].text[1..].split_whitespace().eq(["if", "0"])
            {
                hidden.push(first + 1..at);
                here = group.before;
            }
            group.directives.push(at);
            let is_balanced = here.depth == group.before.depth;
            group.is_whole &= is_balanced && here.is_between_members() && !goes_on;
            group.is_listed &= is_balanced && here.follows(b",;}");
            let after_first = *group.after_first.get_or_insert(here);
            if name.starts_with("el") {
                here = group.before;
                open.push(group);
            } else if !group.is_whole {
                here = after_first;
                hidden.extend(group.directives.iter().map(|&at| at..at + 1));
                hidden.extend((!group.is_listed).then_some(group.directives[1]..at + 1));
            }
        }
    }
    hidden
}
