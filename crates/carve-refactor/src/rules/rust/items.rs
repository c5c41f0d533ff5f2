//! Rust's items.

use tree_sitter::Node;

use super::{ITEM, Rust, modules};
use crate::facts::{Expr, ExprId, Meaning, ScopeId, ScopeKind, Space, Span, Traits};
use crate::rules::tree::{TreeReader, children, field, span};

impl Rust<'_> {
    /// Returns whether the node was one.
    pub(super) fn item(&mut self, node: Node) -> bool {
        let name = field(node, "name");
        match node.kind() {
            "function_item"
            | "function_signature_item"
            | "const_item"
            | "static_item"
            | "type_item"
            | "associated_type" => self.member_item(node, self.out.scope),
            "struct_item" | "union_item" | "enum_item" => self.data_type(node),
            "trait_item" => self.trait_item(node),
            "impl_item" => self.in_block(|this| this.impl_item(node)),
            "mod_item" => self.mod_item(node),
            "foreign_mod_item" => _ = field(node, "body").map(|it| self.read_children(it)),
            "use_declaration" => field(node, "argument")
                .iter()
                .for_each(|&it| self.use_tree(it, None)),
            "extern_crate_declaration" => {
                if let Some((name, alias)) = name.zip(field(node, "alias")) {
                    let target = self.name(name, Space::TYPE);
                    (self.out).bind(
                        self.text(alias),
                        span(alias),
                        Space::TYPE,
                        Meaning::Link(target),
                    );
                }
            }
            "macro_definition" => self.macro_definition(node),
            "attribute" => field(node, "arguments")
                .iter()
                .for_each(|&it| self.attribute_tokens(it)),
            "type_parameter" | "const_parameter" => {
                // A `where` clause may add bounds.
                let bounds = self.read_field(node, "bounds");
                self.read_except(node, &["name", "bounds"]);
                let value = self.out.either(bounds, ExprId::UNKNOWN);
                self.declare(name, ITEM, value);
            }
            "visibility_modifier" | "lifetime" | "label" => {}
            _ => return false,
        }
        true
    }

    /// Gives the current module its names for itself, its parent and its crate.
    pub(super) fn open_module(&mut self, parent: ExprId) {
        let own = self.out.add(Expr::Scope(self.module));
        let root = self.out.add(Expr::Module(modules::ROOT.into()));
        for (name, value) in [("self", own), ("super", parent), ("crate", root)] {
            self.implied(name, Space::TYPE, value);
        }
    }

    pub(super) fn implied(&mut self, name: &str, space: Space, value: ExprId) {
        let binding = (self.out).bind(name, Span::default(), space, Meaning::Declared(value));
        binding.traits = Traits::PRIVATE;
    }

    fn mod_item(&mut self, node: Node) {
        let Some(name) = field(node, "name") else {
            return;
        };
        let Some(body) = field(node, "body") else {
            let attributes =
                std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling);
            let path = (attributes.take_while(|it| it.kind() == "attribute_item"))
                .find_map(|it| self.text(it).strip_prefix("#[path")?.split('"').nth(1));
            let spelling =
                path.map_or_else(|| [&self.folders, self.text(name)].concat(), str::to_owned);
            let module = self.out.add(Expr::Module(spelling.into()));
            (self.out).bind(
                self.text(name),
                span(name),
                Space::TYPE,
                Meaning::Link(module),
            );
            return;
        };
        let inner = self.out.new_scope(ScopeKind::Module, None);
        let (value, parent) = (
            self.out.add(Expr::Scope(inner)),
            self.out.add(Expr::Scope(self.module)),
        );
        self.declare(Some(name), Space::TYPE, value);
        let outer = (self.out.scope, self.module, self.folders.clone());
        (self.out.scope, self.module) = (inner, inner);
        self.folders.extend([self.text(name), "/"]);
        self.open_module(parent);
        self.read_children(body);
        (self.out.scope, self.module, self.folders) = outer;
    }

    /// An item that may stand in a module, a trait or an `impl`, which `owner` is the scope of.
    fn member_item(&mut self, node: Node, owner: ScopeId) {
        let (space, value) = self.in_block(|this| {
            this.read_field(node, "type_parameters");
            match node.kind() {
                "function_item" | "function_signature_item" => {
                    let returns = this.read_field(node, "return_type");
                    this.read_except(node, &["name", "type_parameters", "return_type"]);
                    (Space::VALUE, this.out.add(Expr::Function { returns }))
                }
                kind => {
                    let stated = this.read_field(node, "type");
                    this.read_except(node, &["name", "type_parameters", "type"]);
                    (
                        if kind.contains("type") {
                            Space::TYPE
                        } else {
                            Space::VALUE
                        },
                        stated,
                    )
                }
            }
        });
        let Some(name) = field(node, "name") else {
            return;
        };
        let takes_self = field(node, "parameters").and_then(|it| children(it).into_iter().next());
        let takes_self = takes_self.is_some_and(|it| {
            it.kind() == "self_parameter"
                || field(it, "pattern").is_some_and(|it| it.kind() == "self")
        });
        let space = if takes_self {
            space | Space::METHOD
        } else {
            space
        };
        let scope = &self.out.facts[owner];
        let overrides = matches!(scope.kind, ScopeKind::Extension(_)) && !scope.bases.is_empty();
        let binding = (self.out).bind_in(
            owner,
            self.text(name),
            span(name),
            space,
            Meaning::Declared(value),
        );
        binding.traits.set(Traits::OVERRIDE, overrides);
    }

    fn member_items(&mut self, node: Node, owner: ScopeId) {
        for item in field(node, "body").into_iter().flat_map(children) {
            match field(item, "name") {
                Some(_) => self.member_item(item, owner),
                None => _ = self.read(item),
            }
        }
    }

    fn trait_item(&mut self, node: Node) {
        let scope = self.out.new_scope(ScopeKind::Class, None);
        let class = self.out.add(Expr::Scope(scope));
        self.declare(field(node, "name"), Space::TYPE, class);
        self.in_block(|this| {
            this.implied("Self", ITEM, class);
            this.read_except(node, &["name", "bounds", "body"]);
            // A supertrait's members can be called, but are not overridden here.
            let bounds = this.read_field(node, "bounds");
            this.out
                .scope_mut(scope)
                .bases
                .extend(field(node, "bounds").map(|_| bounds));
            this.member_items(node, scope);
        });
    }

    fn impl_item(&mut self, node: Node) {
        self.read_except(node, &["type", "trait", "body"]);
        let class = self.read_field(node, "type");
        self.implied("Self", ITEM, class);
        let scope = self.out.new_scope(ScopeKind::Extension(class), None);
        let implemented = field(node, "trait").map(|it| self.read(it));
        self.out.scope_mut(scope).bases.extend(implemented);
        self.member_items(node, scope);
    }

    fn data_type(&mut self, node: Node) {
        let (scope, body) = (
            self.out.new_scope(ScopeKind::Class, None),
            field(node, "body"),
        );
        let class = self.out.add(Expr::Scope(scope));
        // Only a struct without named fields is a value too.
        let is_value = body.is_none_or(|it| it.kind() == "ordered_field_declaration_list");
        self.declare(
            field(node, "name"),
            if is_value { ITEM } else { Space::TYPE },
            class,
        );
        self.in_block(|this| {
            this.implied("Self", ITEM, class);
            this.read_except(node, &["name", "body"]);
            this.data_members(body, scope);
        });
    }

    fn data_members(&mut self, body: Option<Node>, owner: ScopeId) {
        for member in body.into_iter().flat_map(children) {
            let (space, value) = match member.kind() {
                "field_declaration" => (Space::FIELD, self.read_field(member, "type")),
                "enum_variant" => (ITEM, self.variant(member, owner)),
                _ => {
                    self.read(member);
                    continue;
                }
            };
            if let Some(name) = field(member, "name") {
                (self.out).bind_in(
                    owner,
                    self.text(name),
                    span(name),
                    space,
                    Meaning::Declared(value),
                );
            }
        }
    }

    fn variant(&mut self, variant: Node, enumeration: ScopeId) -> ExprId {
        self.read_field(variant, "value");
        let Some(body) = field(variant, "body") else {
            return self.out.instance_of_scope(enumeration);
        };
        // Its values have its own fields, and the enum's methods.
        let scope = self.out.new_scope(ScopeKind::Class, None);
        let base = self.out.add(Expr::Scope(enumeration));
        self.out.scope_mut(scope).bases.push(base);
        self.data_members(Some(body), scope);
        self.out.add(Expr::Scope(scope))
    }
}
