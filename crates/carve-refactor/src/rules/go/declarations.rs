//! Go's declarations and types.

use tree_sitter::Node;

use super::Go;
use crate::facts::{Expr, ExprId, Facts, Meaning, ScopeId, ScopeKind, Space, Span};
use crate::rules::tree::{TreeReader, children, field, fields, span};

/// A package has one name space, and a type can be called to convert to it.
pub(super) const NAME: Space = Space::VALUE.union(Space::TYPE);

impl Go<'_> {
    /// `None` if the node is neither a declaration nor a type.
    pub(super) fn declaration(&mut self, node: Node) -> Option<ExprId> {
        match node.kind() {
            "import_spec" => self.import(node)?,
            "function_declaration" => {
                let value = self.function(node).0;
                self.declare(field(node, "name"), NAME, value);
            }
            "method_declaration" => {
                let (value, receiver) = self.function(node);
                let scope = self.out.new_scope(ScopeKind::Extension(receiver), None);
                self.member_named(scope, field(node, "name")?, Space::METHOD, value);
            }
            "func_literal" | "function_type" => return Some(self.function(node).0),
            "type_spec" | "type_alias" => {
                let value = self.in_block(|this| this.named_type(node));
                self.declare(field(node, "name"), NAME, value);
            }
            "parameter_declaration"
            | "variadic_parameter_declaration"
            | "type_parameter_declaration" => {
                let mut stated = self.read_field(node, "type");
                if node.kind().starts_with("variadic") {
                    stated = self.out.add(Expr::List(stated));
                }
                // A parameter's name does not hide a type in the same signature.
                let from = node.parent().and_then(|list| field(list.parent()?, "body"));
                for name in fields(node, "name") {
                    match node.kind() {
                        "type_parameter_declaration" => {
                            self.declare(Some(name), NAME, ExprId::UNKNOWN)
                        }
                        _ => self.local(
                            name,
                            stated,
                            from.map_or(self.text.len(), |it| it.start_byte()),
                        ),
                    }
                }
                return Some(stated);
            }
            "var_spec" | "const_spec" => {
                let stated = field(node, "type").map(|it| self.read(it));
                self.variables(node, fields(node, "name"), field(node, "value"), stated);
            }
            "short_var_declaration" => {
                self.variables(
                    node,
                    children(field(node, "left")?),
                    field(node, "right"),
                    None,
                );
            }
            _ => return self.of_type(node),
        }
        Some(ExprId::UNKNOWN)
    }

    fn import(&mut self, node: Node) -> Option<()> {
        let (written, alias) = (field(node, "path")?, field(node, "name"));
        let path = self.text(written).trim_matches(['"', '`']);
        let module = self.out.note(span(written), Expr::Module(path.into()));
        let is_version = |it: &str| {
            it.strip_prefix('v')
                .is_some_and(|it| it.parse::<u32>().is_ok())
        };
        let last = path.rsplit(['/', '.', '-']).find(|it| !is_version(it))?;
        match alias.map_or(last, |it| self.text(it)) {
            "." => self.out.import_all(Facts::TOP, module),
            name => {
                _ = (self.out).bind_in(
                    Facts::TOP,
                    name,
                    Span::default(),
                    NAME,
                    Meaning::Link(module),
                )
            }
        }
        Some(())
    }

    /// Returns the function, and its receiver.
    fn function(&mut self, node: Node) -> (ExprId, ExprId) {
        self.in_block(|this| {
            let receiver = field(node, "receiver").map(|it| this.read_children(it));
            this.read_except(node, &["name", "receiver", "result", "body"]);
            // Of several results, only the first is followed.
            let results = field(node, "result").map_or(Vec::new(), |it| match it.kind() {
                "parameter_list" => children(it),
                _ => vec![it],
            });
            let results = Vec::from_iter(results.into_iter().map(|it| this.read(it)));
            this.read_field(node, "body");
            let returns = results.first().copied().unwrap_or(ExprId::UNKNOWN);
            (
                this.out.add(Expr::Function { returns }),
                receiver.unwrap_or(ExprId::UNKNOWN),
            )
        })
    }

    fn variables(
        &mut self,
        node: Node,
        names: Vec<Node>,
        values: Option<Node>,
        stated: Option<ExprId>,
    ) {
        let values = Vec::from_iter(
            values
                .into_iter()
                .flat_map(children)
                .map(|it| self.read(it)),
        );
        for (at, name) in names.into_iter().enumerate() {
            let value = stated
                .or(values.get(at).copied())
                .unwrap_or(ExprId::UNKNOWN);
            if self.out.scope == self.out.facts.exports {
                self.declare(Some(name), NAME, value);
            } else {
                self.local(name, value, node.end_byte());
            }
        }
    }

    fn named_type(&mut self, node: Node) -> ExprId {
        self.read_field(node, "type_parameters");
        let underlying = self.read_field(node, "type");
        let kind = field(node, "type").map_or("", |it| it.kind());
        if node.kind() == "type_alias" || matches!(kind, "struct_type" | "interface_type") {
            return underlying;
        }
        let scope = self.out.new_scope(ScopeKind::Class, None);
        if matches!(kind, "type_identifier" | "qualified_type" | "generic_type") {
            self.out.scope_mut(scope).bases.push(underlying);
        }
        self.out.instance_of_scope(scope)
    }

    fn of_type(&mut self, node: Node) -> Option<ExprId> {
        Some(match node.kind() {
            "type_identifier" => self.name(node, NAME),
            "qualified_type" => {
                let package = self.name(field(node, "package")?, NAME);
                self.member(package, field(node, "name"), NAME)
            }
            "pointer_type" | "parenthesized_type" | "type_elem" => self.read_children(node),
            "generic_type" => {
                self.read_field(node, "type_arguments");
                self.read_field(node, "type")
            }
            "slice_type" | "array_type" | "implicit_length_array_type" | "map_type" => {
                let element = self.read_children(node);
                self.out.add(Expr::List(element))
            }
            "struct_type" => {
                let scope = self.out.new_scope(ScopeKind::Class, None);
                (children(node).into_iter().flat_map(children))
                    .for_each(|it| self.struct_field(it, scope));
                self.out.instance_of_scope(scope)
            }
            "interface_type" => {
                let scope = self.out.new_scope(ScopeKind::Interface, None);
                for element in children(node) {
                    if let Some(name) = field(element, "name") {
                        let value = self.function(element).0;
                        self.member_named(scope, name, Space::METHOD, value);
                    } else {
                        let embedded = self.read(element);
                        self.out.scope_mut(scope).bases.push(embedded);
                    }
                }
                self.out.instance_of_scope(scope)
            }
            _ => return None,
        })
    }

    fn struct_field(&mut self, node: Node, scope: ScopeId) {
        let (stated, names) = (self.read_field(node, "type"), fields(node, "name"));
        (names.iter()).for_each(|&name| self.member_named(scope, name, Space::FIELD, stated));
        // An embedded type lends its members, and its name is that of the field.
        if let ([], Expr::Name { name, .. } | Expr::Member { name, .. }) =
            (&names[..], &self.out.facts[stated])
        {
            let name = name.clone();
            (self.out).bind_in(
                scope,
                &name,
                Span::default(),
                Space::FIELD,
                Meaning::Link(stated),
            );
            self.out.scope_mut(scope).bases.push(stated);
        }
    }

    fn member_named(&mut self, scope: ScopeId, name: Node, space: Space, value: ExprId) {
        (self.out).bind_in(
            scope,
            self.text(name),
            span(name),
            space,
            Meaning::Declared(value),
        );
    }
}
