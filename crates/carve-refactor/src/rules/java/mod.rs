//! Java.

mod declarations;
mod expressions;
mod packages;

use std::sync::Arc;

use tree_sitter::Node;

use super::tree::TreeReader;
use super::{Reader, Rules, is_among};
use crate::facts::{Builder, Expr, ExprId, Facts, ScopeId, ScopeKind};

pub(super) static RULES: Rules = Rules {
    package: Some(super::tree::package_clause),
    unread_extensions: &["kt", "scala", "groovy", "jsp"],
    inherits_plain_names: true,
    has_overloads: true,
    implements_unmarked: true,
    names_files_after_types: true,
    is_special: |name| is_among("main toString equals hashCode serialVersionUID", name),
    ..Rules::new(&["java"], Reader::OfTree(read), |project| {
        Arc::new(packages::Packages::of(project))
    })
};

struct Java<'s> {
    text: &'s str,
    out: Builder,
    /// The innermost class.
    class: Option<ScopeId>,
    /// What the innermost `switch` is about.
    subject: ExprId,
}

fn read(root: Node, text: &str) -> Facts {
    let mut out = Builder::new();
    out.enter(ScopeKind::Module);
    out.facts.exports = out.scope;
    let mut reader = Java {
        text,
        out,
        class: None,
        subject: ExprId::UNKNOWN,
    };
    reader.read_children(root);
    // The last is looked in first.
    let package = reader.out.add(Expr::Module(packages::OWN.into()));
    reader.out.import_all(Facts::TOP, package);
    reader.out.finish(root.has_error())
}

impl<'s> TreeReader<'s> for Java<'s> {
    fn source(&self) -> &'s str {
        self.text
    }

    fn out(&mut self) -> &mut Builder {
        &mut self.out
    }

    fn read(&mut self, node: Node) -> ExprId {
        match self.declaration(node) {
            true => ExprId::UNKNOWN,
            false => self.expression(node),
        }
    }
}
