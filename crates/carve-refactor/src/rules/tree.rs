//! What the readers of tree-sitter trees share.

use tree_sitter::Node;

use crate::facts::{Builder, ExprId, Meaning, ScopeKind, Space, Span};

pub(super) fn span(node: Node) -> Span {
    node.byte_range().into()
}

/// The named children, without comments.
pub(super) fn children<'t>(node: Node<'t>) -> Vec<Node<'t>> {
    let named = node.named_children(&mut node.walk()).collect::<Vec<_>>();
    named
        .into_iter()
        .filter(|it| !it.is_extra() || it.is_error())
        .collect()
}

pub(super) fn field<'t>(node: Node<'t>, name: &str) -> Option<Node<'t>> {
    node.child_by_field_name(name)
}

pub(super) fn fields<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    let mut cursor = node.walk();
    Vec::from_iter(
        node.children_by_field_name(name, &mut cursor)
            .filter(Node::is_named),
    )
}

/// A reader has one rule for each kind of node that it cares about, and walks through the rest.
pub(super) trait TreeReader<'s> {
    fn source(&self) -> &'s str;

    fn out(&mut self) -> &mut Builder;

    /// Notes the names in a node. Returns what an expression is, or what a type describes.
    fn read(&mut self, node: Node) -> ExprId;

    fn text(&self, node: Node) -> &'s str {
        self.source().get(node.byte_range()).unwrap_or("")
    }

    fn read_field(&mut self, node: Node, name: &str) -> ExprId {
        field(node, name).map_or(ExprId::UNKNOWN, |it| self.read(it))
    }

    /// Returns what the last child is.
    fn read_children(&mut self, node: Node) -> ExprId {
        self.read_except(node, &[])
    }

    /// Reads the children but for those in some fields.
    fn read_except(&mut self, node: Node, names: &[&str]) -> ExprId {
        let skipped = Vec::from_iter(names.iter().flat_map(|name| fields(node, name)));
        let rest = children(node)
            .into_iter()
            .filter(|it| !skipped.contains(it));
        rest.fold(ExprId::UNKNOWN, |_, child| self.read(child))
    }

    fn in_block<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.out().enter(ScopeKind::Block);
        let result = read(self);
        self.out().scope = outer;
        result
    }

    fn name(&mut self, node: Node, space: Space) -> ExprId {
        let text = self.text(node);
        self.out().name(text, span(node), space)
    }

    fn member(&mut self, object: ExprId, name: Option<Node>, space: Space) -> ExprId {
        name.map_or(ExprId::UNKNOWN, |name| {
            let text = self.text(name);
            self.out().member(object, text, span(name), space)
        })
    }

    /// Binds a name that may be used before it is defined.
    fn declare(&mut self, name: Option<Node>, space: Space, value: ExprId) {
        if let Some(name) = name {
            let text = self.text(name);
            self.out()
                .bind(text, span(name), space, Meaning::Declared(value));
        }
    }

    /// Binds a local variable, from offset `from` on.
    fn local(&mut self, name: Node, value: ExprId, from: usize) {
        let text = self.text(name);
        (self.out()).bind_from(text, span(name), Space::VALUE, value, from as u32);
    }
}

/// The name in a file's `package` clause. It spares parsing every file to lay out the packages.
pub(super) fn package_clause(text: &str) -> &str {
    let mut in_comment = false;
    let clause = text.lines().map(str::trim_start).find_map(|line| {
        in_comment |= line.starts_with("/*");
        let clause = line.strip_prefix("package ").filter(|_| !in_comment);
        in_comment &= !line.contains("*/");
        clause
    });
    let mut words = clause.unwrap_or("").split([' ', ';', '\t', '/']);
    words.find(|word| !word.is_empty()).unwrap_or("")
}
