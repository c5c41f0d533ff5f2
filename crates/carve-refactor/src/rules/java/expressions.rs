//! Java's expressions, statements and types.

use tree_sitter::Node;

use super::Java;
use crate::facts::{Expr, ExprId, Space};
use crate::rules::tree::{TreeReader, children, field, span};

impl Java<'_> {
    pub(super) fn this(&mut self) -> ExprId {
        self.class
            .map_or(ExprId::UNKNOWN, |it| self.out.instance_of_scope(it))
    }

    pub(super) fn expression(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "identifier" => self.name(node, Space::VALUE),
            "this" => self.this(),
            "super" => self
                .class
                .map_or(ExprId::UNKNOWN, |it| self.out.add(Expr::Super(it))),
            "field_access" => self.field_access(node, Space::FIELD),
            "method_invocation" => {
                let method = match (field(node, "object"), field(node, "name")) {
                    (Some(object), name) => {
                        let object = self.qualifier(object);
                        self.member(object, name, Space::METHOD)
                    }
                    (None, name) => name.map_or(ExprId::UNKNOWN, |it| self.name(it, Space::METHOD)),
                };
                self.read_except(node, &["object", "name"]);
                self.out.add(Expr::Call(method))
            }
            "method_reference" => {
                let parts = children(node);
                let object = parts
                    .first()
                    .map_or(ExprId::UNKNOWN, |&it| self.qualifier(it));
                let name = parts.iter().skip(1).find(|it| it.kind() == "identifier");
                self.member(object, name.copied(), Space::METHOD);
                ExprId::UNKNOWN
            }
            "object_creation_expression" => {
                let stated = self.read_field(node, "type");
                for part in children(node)
                    .into_iter()
                    .filter(|it| Some(*it) != field(node, "type"))
                {
                    match part.kind() {
                        "class_body" => _ = self.class_body(part, vec![stated]),
                        _ => _ = self.read(part),
                    }
                }
                stated
            }
            "cast_expression" => {
                self.read_field(node, "value");
                self.read_except(node, &["value"])
            }
            "array_access" => {
                let all = self.read_field(node, "array");
                self.read_field(node, "index");
                self.out.add(Expr::Element(all))
            }
            "parenthesized_expression" | "annotated_type" => self.read_children(node),
            "string_literal" => ExprId::FOREIGN,
            "type_identifier" | "scoped_type_identifier" | "generic_type" => {
                let class = self.type_name(node);
                self.out.add(Expr::Instance(class))
            }
            "array_type" => {
                let element = self.read_field(node, "element");
                match field(node, "dimensions").map(|it| self.text(it)) {
                    Some("[]") => self.out.add(Expr::List(element)),
                    _ => ExprId::FOREIGN,
                }
            }
            _ => {
                self.statement(node);
                ExprId::UNKNOWN
            }
        }
    }

    /// What stands before a dot: a value, a type or a package.
    fn qualifier(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "identifier" => self.name(node, Space::VALUE | Space::TYPE),
            "field_access" => self.field_access(node, Space::FIELD | Space::TYPE),
            _ => self.read(node),
        }
    }

    fn field_access(&mut self, node: Node, space: Space) -> ExprId {
        let object = field(node, "object").map_or(ExprId::UNKNOWN, |it| self.qualifier(it));
        match field(node, "field") {
            Some(this) if this.kind() == "this" => self.out.add(Expr::Instance(object)),
            name => self.member(object, name, space),
        }
    }

    fn type_name(&mut self, node: Node) -> ExprId {
        let mut parts = children(node);
        let last = parts.pop();
        let Some(&first) = parts.first() else {
            return self.name(node, Space::TYPE);
        };
        let owner = self.type_name(first);
        match last {
            Some(arguments) if arguments.kind() == "type_arguments" => {
                self.read(arguments);
                owner
            }
            name => self.member(owner, name, Space::TYPE),
        }
    }

    fn statement(&mut self, node: Node) {
        match node.kind() {
            "block"
            | "for_statement"
            | "catch_clause"
            | "try_with_resources_statement"
            | "switch_rule" => {
                self.in_block(|this| this.read_children(node));
            }
            "enhanced_for_statement" => {
                let (stated, all) = (self.stated_type(node), self.read_field(node, "value"));
                let element = stated.unwrap_or_else(|| self.out.add(Expr::Element(all)));
                self.in_block(|this| {
                    field(node, "name")
                        .iter()
                        .for_each(|&it| this.local(it, element, 0));
                    this.read_field(node, "body");
                });
            }
            "lambda_expression" => self.in_block(|this| {
                match field(node, "parameters") {
                    Some(one) if one.kind() == "identifier" => this.local(one, ExprId::UNKNOWN, 0),
                    Some(all) if all.kind() == "inferred_parameters" => {
                        children(all)
                            .into_iter()
                            .for_each(|it| this.local(it, ExprId::UNKNOWN, 0));
                    }
                    _ => _ = this.read_field(node, "parameters"),
                }
                this.read_field(node, "body");
            }),
            "instanceof_expression" => {
                let stated = self.read_except(node, &["name"]);
                field(node, "name")
                    .iter()
                    .for_each(|&it| self.local(it, stated, it.end_byte()));
            }
            "type_pattern" | "record_pattern_component" => {
                if let [stated, name] = children(node)[..] {
                    let stated = self.read(stated);
                    self.local(name, stated, name.end_byte());
                }
            }
            "record_pattern" => {
                if let [stated, body] = children(node)[..] {
                    self.type_name(stated);
                    self.read(body);
                }
            }
            "switch_expression" => {
                let subject = self.read_field(node, "condition");
                let outer = std::mem::replace(&mut self.subject, subject);
                self.in_block(|this| this.read_field(node, "body"));
                self.subject = outer;
            }
            "switch_label" => children(node).into_iter().for_each(|it| self.label(it)),
            "annotation" | "marker_annotation" => self.annotation(node),
            "labeled_statement" => children(node)
                .pop()
                .iter()
                .for_each(|&it| _ = self.read(it)),
            _ => _ = self.read_children(node),
        }
    }

    /// An enum's constant needs no qualifier after `case`.
    fn label(&mut self, node: Node) {
        match node.kind() {
            "identifier" => {
                (self.out).member_or_name(self.subject, self.text(node), span(node), Space::VALUE)
            }
            _ => _ = self.read(node),
        }
    }

    fn annotation(&mut self, node: Node) {
        let class = field(node, "name").map_or(ExprId::UNKNOWN, |it| self.type_name(it));
        for argument in field(node, "arguments").into_iter().flat_map(children) {
            if argument.kind() == "element_value_pair" {
                self.member(class, field(argument, "key"), Space::METHOD);
                self.read_field(argument, "value");
            } else {
                self.read(argument);
            }
        }
    }
}
