//! Whether a Python file can define a name, decided far sooner than the grammar could parse it.

use ruff_python_ast::Stmt;
use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_text_size::Ranged;

use crate::language::Sightings;
use crate::lines;
use crate::syntax::with_deep_stack;

/// Above this size, a file might nest too deep for a parse that nothing has screened.
const SCREENED_SIZE: usize = 500_000;

/// A name follows `def`, `class` or `type`, or starts an assignment that is not local.
pub(super) fn may_define(text: &str, Sightings { offsets, is_wanted }: Sightings) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || !c.is_ascii();
    let is_space = |c: char| lines::is_indent(c) || c == '\x0c';
    let mut assignments = Vec::new();
    for at in offsets {
        let (before, after) = (
            text[..at].trim_end_matches(is_word),
            text[at..].trim_start_matches(is_word),
        );
        let start = before.len();
        if !is_wanted(&text[start..text.len() - after.len()]) {
            continue;
        }
        let (before, after) = (
            before.trim_end_matches(is_space),
            after.trim_start_matches(is_space),
        );
        if matches!(
            before.rsplit(|c| !is_word(c)).next(),
            Some("def" | "class" | "type")
        ) || before.ends_with("\\\n")
        {
            return true;
        }
        if (before.is_empty() || before.ends_with(['\n', ':', ';']))
            && after.starts_with(['=', ':', '\\'])
        {
            assignments.push(start);
        }
    }
    !assignments.is_empty()
        && (text.len() > SCREENED_SIZE || with_deep_stack(|| any_is_not_local(text, &assignments)))
}

/// Most of `starts` are keyword arguments and local variables.
fn any_is_not_local(text: &str, starts: &[usize]) -> bool {
    let Ok(module) = ruff_python_parser::parse_module(text) else {
        return true;
    };
    let mut finder = Finder {
        starts,
        local: false,
        found: false,
    };
    finder.visit_body(module.suite());
    finder.found
}

struct Finder<'a> {
    starts: &'a [usize],
    local: bool,
    found: bool,
}

impl<'a> StatementVisitor<'a> for Finder<'_> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        let outer = self.local;
        match stmt {
            Stmt::FunctionDef(_) => self.local = true,
            Stmt::ClassDef(_) => self.local = false,
            _ => {
                self.found |= !self.local && self.starts.binary_search(&stmt.start().into()).is_ok()
            }
        }
        walk_stmt(self, stmt);
        self.local = outer;
    }
}
