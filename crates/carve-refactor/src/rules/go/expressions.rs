//! Go's expressions and statements.

use tree_sitter::Node;

use super::Go;
use super::declarations::NAME;
use crate::facts::{Expr, ExprId, Space};
use crate::rules::tree::{TreeReader, children, field, fields, span};

/// What may follow a dot.
const SELECTED: Space = NAME.union(Space::FIELD).union(Space::METHOD);

impl Go<'_> {
    pub(super) fn expression(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "identifier" => self.name(node, NAME),
            "selector_expression" => {
                let object = self.read_field(node, "operand");
                self.member(object, field(node, "field"), SELECTED)
            }
            "call_expression" => {
                let callee = self.read_field(node, "function");
                self.read_field(node, "type_arguments");
                let arguments = field(node, "arguments").into_iter().flat_map(children);
                let arguments = Vec::from_iter(arguments.map(|it| self.read(it)));
                match (
                    field(node, "function").map(|it| self.text(it)),
                    arguments.first(),
                ) {
                    (Some("new" | "make" | "append"), Some(&first)) => first,
                    _ => self.out.add(Expr::Call(callee)),
                }
            }
            "composite_literal" => {
                let stated = self.read_field(node, "type");
                field(node, "body")
                    .iter()
                    .for_each(|&it| self.literal(it, stated));
                stated
            }
            "index_expression" => {
                let all = self.read_field(node, "operand");
                self.read_field(node, "index");
                self.out.add(Expr::Element(all))
            }
            "type_conversion_expression" => {
                self.read_field(node, "operand");
                self.read_field(node, "type")
            }
            "unary_expression" if !self.text(node).starts_with("<-") => self.read_children(node),
            "parenthesized_expression" | "type_assertion_expression" => self.read_children(node),
            "interpreted_string_literal" | "raw_string_literal" => ExprId::FOREIGN,
            _ => {
                self.statement(node);
                ExprId::UNKNOWN
            }
        }
    }

    fn statement(&mut self, node: Node) {
        match node.kind() {
            "block"
            | "if_statement"
            | "for_statement"
            | "expression_switch_statement"
            | "expression_case"
            | "default_case"
            | "communication_case" => _ = self.in_block(|this| this.read_children(node)),
            "type_switch_statement" => self.in_block(|this| this.type_switch(node)),
            "range_clause" | "receive_statement" => {
                let all = self.read_field(node, "right");
                let declares = node.children(&mut node.walk()).any(|it| it.kind() == ":=");
                for (at, name) in field(node, "left")
                    .into_iter()
                    .flat_map(children)
                    .enumerate()
                {
                    let value = if at == 1 {
                        self.out.add(Expr::Element(all))
                    } else {
                        ExprId::UNKNOWN
                    };
                    match declares {
                        true => self.local(name, value, node.end_byte()),
                        false => _ = self.read(name),
                    }
                }
            }
            _ => _ = self.read_children(node),
        }
    }

    fn type_switch(&mut self, node: Node) {
        self.read_field(node, "initializer");
        self.read_field(node, "value");
        let alias = field(node, "alias").and_then(|it| children(it).pop());
        for case in children(node)
            .into_iter()
            .filter(|it| it.kind().ends_with("_case"))
        {
            self.in_block(|this| {
                let types =
                    Vec::from_iter(fields(case, "type").into_iter().map(|it| this.read(it)));
                let value = if let [only] = types[..] {
                    only
                } else {
                    ExprId::UNKNOWN
                };
                let body = fields(case, "type").pop().map_or(0, |it| it.end_byte());
                alias.iter().for_each(|&it| this.local(it, value, body));
                this.read_except(case, &["type"]);
            });
        }
    }

    /// The braces of a literal of type `stated`.
    fn literal(&mut self, node: Node, stated: ExprId) {
        for element in children(node) {
            let value = field(element, "value").unwrap_or(element);
            match field(element, "key").and_then(|it| children(it).pop()) {
                Some(key) if key.kind() == "identifier" => self.key(key, stated),
                key => key.iter().for_each(|&it| _ = self.read(it)),
            }
            match children(value).pop() {
                Some(inner) if inner.kind() == "literal_value" => {
                    let element = self.out.add(Expr::Element(stated));
                    self.literal(inner, element);
                }
                _ => _ = self.read(value),
            }
        }
    }

    /// A field of a struct, or else a constant that is a key of a map.
    fn key(&mut self, key: Node, stated: ExprId) {
        if matches!(self.out.facts[stated], Expr::List(_)) {
            self.name(key, NAME);
        } else {
            (self.out).member_or_name(stated, self.text(key), span(key), SELECTED);
        }
    }
}
