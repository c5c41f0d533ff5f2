//! Go.

mod declarations;
mod expressions;
mod packages;

use std::sync::Arc;

use tree_sitter::Node;

use super::tree::TreeReader;
use super::{Reader, Rules, is_among};
use crate::facts::{Builder, Expr, ExprId, Facts, ScopeKind};

pub(super) static RULES: Rules = Rules {
    package: Some(super::tree::package_clause),
    // The standard library looks for these as the program runs, so no compiler would miss them.
    is_special: |name| is_among("Error String Unwrap MarshalJSON UnmarshalJSON", name),
    is_public: |name| name.starts_with(char::is_uppercase),
    precedes_extension: Some(|before| before.ends_with(") ")),
    ..Rules::new(&["go"], Reader::OfTree(read), |project| {
        Arc::new(packages::Packages::of(project))
    })
};

struct Go<'s> {
    text: &'s str,
    out: Builder,
}

fn read(root: Node, text: &str) -> Facts {
    let mut out = Builder::new();
    let package = out.add(Expr::Module(packages::OWN.into()));
    out.import_all(Facts::TOP, package);
    out.enter(ScopeKind::Module);
    out.facts.exports = out.scope;
    let mut reader = Go { text, out };
    reader.read_children(root);
    reader.out.finish(root.has_error())
}

impl<'s> TreeReader<'s> for Go<'s> {
    fn source(&self) -> &'s str {
        self.text
    }

    fn out(&mut self) -> &mut Builder {
        &mut self.out
    }

    fn read(&mut self, node: Node) -> ExprId {
        (self.declaration(node)).unwrap_or_else(|| self.expression(node))
    }
}
