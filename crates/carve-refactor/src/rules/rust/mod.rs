//! Rust.

mod expressions;
mod items;
mod macros;
mod modules;
mod paths;

use std::sync::Arc;

use tree_sitter::Node;

use super::tree::TreeReader;
use super::{Reader, Rules};
use crate::facts::{Builder, Expr, ExprId, Facts, ScopeId, Space};

pub(super) static RULES: Rules = Rules {
    precedes_extension: Some(|before| {
        ["fn ", "const ", "type "]
            .iter()
            .any(|it| before.ends_with(it))
    }),
    ..Rules::new(&["rust"], Reader::OfTree(read), |project| {
        Arc::new(modules::Crates::of(project))
    })
};

/// What a path can lead to.
const ITEM: Space = Space::VALUE.union(Space::TYPE);

struct Rust<'s> {
    text: &'s str,
    out: Builder,
    /// The innermost module.
    module: ScopeId,
    /// The inline modules around the code, as folders with a final `/`.
    folders: String,
}

fn read(root: Node, text: &str) -> Facts {
    let mut reader = Rust {
        text,
        out: Builder::new(),
        module: Facts::TOP,
        folders: String::new(),
    };
    let parent = reader.out.add(Expr::Module(modules::PARENT.into()));
    reader.open_module(parent);
    reader.read_children(root);
    reader.out.finish(root.has_error())
}

impl<'s> TreeReader<'s> for Rust<'s> {
    fn source(&self) -> &'s str {
        self.text
    }

    fn out(&mut self) -> &mut Builder {
        &mut self.out
    }

    fn read(&mut self, node: Node) -> ExprId {
        if self.item(node) {
            return ExprId::UNKNOWN;
        }
        (self.of_type(node)).unwrap_or_else(|| self.expression(node))
    }
}
