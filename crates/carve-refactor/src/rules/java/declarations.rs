//! Java's declarations.

use tree_sitter::Node;

use super::Java;
use crate::facts::{Expr, ExprId, Facts, Meaning, ScopeId, ScopeKind, Space, Span, Traits};
use crate::rules::tree::{TreeReader, children, field, fields, span};

const FIELD: Space = Space::FIELD.union(Space::VALUE);

impl Java<'_> {
    /// Returns whether the node was one.
    pub(super) fn declaration(&mut self, node: Node) -> bool {
        let name = field(node, "name");
        match node.kind() {
            "import_declaration" => self.import(node),
            "class_declaration"
            | "interface_declaration"
            | "enum_declaration"
            | "record_declaration"
            | "annotation_type_declaration" => {
                let scope = self.in_block(|this| this.class(node));
                let class = self.out.add(Expr::Scope(scope));
                self.declare(name, Space::TYPE, class);
            }
            "method_declaration" | "annotation_type_element_declaration" => self.method(node),
            "constructor_declaration" | "compact_constructor_declaration" => {
                name.iter().for_each(|&it| _ = self.name(it, Space::TYPE));
                self.in_block(|this| this.read_except(node, &["name"]));
            }
            "field_declaration" | "constant_declaration" | "local_variable_declaration" => {
                self.read_except(node, &["type", "declarator"]);
                let stated = self.stated_type(node);
                for declarator in fields(node, "declarator") {
                    self.variable(
                        declarator,
                        stated,
                        node.kind() != "local_variable_declaration",
                    );
                }
            }
            "formal_parameter" | "catch_formal_parameter" | "resource" if name.is_some() => {
                self.read_except(node, &["type", "name", "value"]);
                let stated = self.stated_type(node);
                self.variable(node, stated, false);
            }
            "variable_declarator" => self.variable(node, None, false),
            "enum_constant" => {
                self.read_except(node, &["name", "body"]);
                let instance = self.this();
                field(node, "body")
                    .iter()
                    .for_each(|&it| _ = self.class_body(it, vec![instance]));
                self.declare(name, FIELD, instance);
            }
            "type_parameter" => {
                let mut parts = children(node)
                    .into_iter()
                    .filter(|it| !it.kind().ends_with("annotation"));
                let (name, bound) = (parts.next(), parts.next().map(|it| self.read_children(it)));
                let value = (self.out).either(bound.unwrap_or(ExprId::NOTHING), ExprId::UNKNOWN);
                self.declare(name, Space::TYPE, value);
            }
            "package_declaration"
            | "module_declaration"
            | "break_statement"
            | "continue_statement" => {}
            _ => return false,
        }
        true
    }

    fn import(&mut self, node: Node) {
        let parts = children(node);
        let Some(&path) = parts.first() else { return };
        let is_static = node.child(1).is_some_and(|it| it.kind() == "static");
        let space = match is_static && parts.len() == 1 {
            true => FIELD | Space::METHOD | Space::TYPE,
            false => Space::TYPE,
        };
        let target = self.qualified(path, space);
        match field(path, "name").filter(|_| parts.len() == 1) {
            Some(name) => {
                (self.out).bind_in(
                    Facts::TOP,
                    self.text(name),
                    Span::default(),
                    space,
                    Meaning::Link(target),
                );
            }
            None => self.out.import_all(Facts::TOP, target),
        }
    }

    /// A name in an import, which starts with a package.
    fn qualified(&mut self, node: Node, space: Space) -> ExprId {
        let Some(scope) = field(node, "scope") else {
            return self.out.add(Expr::Module(self.text(node).into()));
        };
        let owner = self.qualified(scope, Space::TYPE);
        self.member(owner, field(node, "name"), space)
    }

    fn class(&mut self, node: Node) -> ScopeId {
        let mut bases = Vec::new();
        for part in children(node) {
            match part.kind() {
                "superclass" => bases.push(self.read_children(part)),
                "super_interfaces" | "extends_interfaces" => {
                    let listed = children(part).into_iter().flat_map(children);
                    bases.extend(listed.map(|it| self.read(it)));
                }
                "modifiers" | "type_parameters" | "permits" => _ = self.read(part),
                _ => {}
            }
        }
        let scope = self.class_body(field(node, "body").unwrap_or(node), bases);
        for component in field(node, "parameters").into_iter().flat_map(children) {
            let outer = std::mem::replace(&mut self.out.scope, scope);
            let stated = self.read_except(component, &["name"]);
            self.declare(field(component, "name"), FIELD | Space::METHOD, stated);
            self.out.scope = outer;
        }
        scope
    }

    pub(super) fn class_body(&mut self, body: Node, bases: Vec<ExprId>) -> ScopeId {
        let outer = (self.out.enter(ScopeKind::Class), self.class);
        let scope = self.out.scope;
        (self.class, self.out.scope_mut(scope).bases) = (Some(scope), bases);
        self.read_children(body);
        (self.out.scope, self.class) = outer;
        scope
    }

    fn method(&mut self, node: Node) {
        let returns = self.in_block(|this| {
            this.read_except(node, &["name", "type"]);
            this.read_field(node, "type")
        });
        let Some(name) = field(node, "name") else {
            return;
        };
        let modifiers = node.child(0).filter(|it| it.kind() == "modifiers");
        let overrides = modifiers.is_some_and(|it| self.text(it).contains("@Override"));
        let value = Meaning::Declared(self.out.add(Expr::Function { returns }));
        let binding = self
            .out
            .bind(self.text(name), span(name), Space::METHOD, value);
        binding.traits.set(Traits::OVERRIDE, overrides);
    }

    /// `None` for `var`.
    pub(super) fn stated_type(&mut self, node: Node) -> Option<ExprId> {
        let stated = field(node, "type").filter(|it| self.text(*it) != "var");
        stated.map(|it| self.read(it))
    }

    fn variable(&mut self, node: Node, stated: Option<ExprId>, is_field: bool) {
        let value = self.read_field(node, "value");
        let mut value = stated.unwrap_or(value);
        if field(node, "dimensions").is_some() {
            value = self.out.add(Expr::List(value));
        }
        match field(node, "name") {
            Some(name) if !is_field => self.local(name, value, name.end_byte()),
            name => self.declare(name, FIELD, value),
        }
    }
}
