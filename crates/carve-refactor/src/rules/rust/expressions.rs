//! Rust's expressions and patterns.

use tree_sitter::Node;

use super::{ITEM, Rust};
use crate::facts::{Expr, ExprId, Form, Space};
use crate::rules::tree::{TreeReader, children, field};

impl Rust<'_> {
    pub(super) fn expression(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "identifier" | "self" | "scoped_identifier" => self.path(node, Space::VALUE),
            "field_expression" => {
                let object = self.read_field(node, "value");
                self.member(object, field(node, "field"), Space::FIELD)
            }
            "call_expression" => self.call(node),
            "struct_expression" => self.struct_expression(node),
            "macro_invocation" => self.macro_invocation(node),
            "reference_expression"
            | "parenthesized_expression"
            | "await_expression"
            | "type_cast_expression" => self.read_children(node),
            "try_expression" => {
                let whole = self.read_children(node);
                self.out.add(Expr::Element(whole))
            }
            "index_expression" => {
                let parts = Vec::from_iter(
                    children(node)
                        .into_iter()
                        .map(|it| (it.kind(), self.read(it))),
                );
                match parts[..] {
                    [(_, all), ("integer_literal", _)] => self.out.add(Expr::Element(all)),
                    // The index may be a range, which gives a slice.
                    _ => ExprId::UNKNOWN,
                }
            }
            "string_literal" | "raw_string_literal" | "integer_literal" => ExprId::FOREIGN,
            "let_declaration" | "let_condition" | "parameter" => {
                let value = self.read_field(node, "value");
                let stated = field(node, "type").map(|it| self.read(it));
                self.read_field(node, "alternative");
                self.pattern_field(node, stated.unwrap_or(value), node.end_byte());
                ExprId::UNKNOWN
            }
            "self_parameter" => {
                let class = self.out.add(self.out.lookup("Self", 0, Space::TYPE));
                let instance = self.out.add(Expr::Instance(class));
                self.implied("self", Space::VALUE, instance);
                ExprId::UNKNOWN
            }
            _ => {
                self.statement(node);
                ExprId::UNKNOWN
            }
        }
    }

    /// What has a scope of its own, and anything else whose value is not followed.
    fn statement(&mut self, node: Node) {
        match node.kind() {
            "block" | "closure_expression" | "while_expression" | "function_type" => {
                self.in_block(|this| this.read_children(node));
            }
            "if_expression" => {
                self.in_block(|this| this.read_except(node, &["alternative"]));
                self.read_field(node, "alternative");
            }
            "for_expression" => {
                let all = self.read_field(node, "value");
                let element = self.out.add(Expr::Element(all));
                self.in_block(|this| {
                    this.pattern_field(node, element, 0);
                    this.read_field(node, "body");
                });
            }
            "match_expression" => {
                let subject = self.read_field(node, "value");
                for arm in field(node, "body").into_iter().flat_map(children) {
                    self.in_block(|this| {
                        this.pattern_field(arm, subject, 0);
                        this.read_except(arm, &["pattern"]);
                    });
                }
            }
            "closure_parameters" => {
                for parameter in children(node) {
                    match parameter.kind() {
                        "parameter" => _ = self.read(parameter),
                        _ => self.pattern(parameter, ExprId::UNKNOWN, 0),
                    }
                }
            }
            _ => _ = self.read_children(node),
        }
    }

    fn call(&mut self, node: Node) -> ExprId {
        let mut function = field(node, "function");
        if let Some(generic) = function.filter(|it| it.kind() == "generic_function") {
            self.read_field(generic, "type_arguments");
            function = field(generic, "function");
        }
        let result = match function {
            Some(method) if method.kind() == "field_expression" => {
                let (object, name) = (self.read_field(method, "value"), field(method, "field"));
                let method = self.member(object, name, Space::METHOD);
                match name.map_or("", |it| self.text(it)) {
                    "clone" => object,
                    "unwrap" | "expect" => self.out.add(Expr::Element(object)),
                    _ => self.out.add(Expr::Call(method)),
                }
            }
            _ => {
                let callee = function.map_or(ExprId::UNKNOWN, |it| self.read(it));
                self.out.add(Expr::Call(callee))
            }
        };
        self.read_field(node, "arguments");
        result
    }

    fn instance(&mut self, path: Option<Node>) -> ExprId {
        let class = path.map_or(ExprId::UNKNOWN, |it| self.path(it, Space::TYPE));
        self.out.add(Expr::Instance(class))
    }

    fn struct_expression(&mut self, node: Node) -> ExprId {
        let object = self.instance(field(node, "name"));
        for part in field(node, "body").into_iter().flat_map(children) {
            if part.kind() == "shorthand_field_initializer" {
                children(part)
                    .pop()
                    .iter()
                    .for_each(|&it| self.shorthand(object, it));
            } else {
                self.member(object, field(part, "field"), Space::FIELD);
                self.read_except(part, &["field"]);
            }
        }
        object
    }

    /// The `a` of `Point { a }`.
    pub(super) fn shorthand(&mut self, object: ExprId, name: Node) {
        self.out.form = Form::ShorthandKey;
        self.member(object, Some(name), Space::FIELD);
        self.out.form = Form::ShorthandValue;
        self.name(name, Space::VALUE);
        self.out.form = Form::Plain;
    }

    fn pattern_field(&mut self, node: Node, value: ExprId, from: usize) {
        (field(node, "pattern").iter()).for_each(|&it| self.pattern(it, value, from));
    }

    fn pattern(&mut self, node: Node, value: ExprId, from: usize) {
        let stated = field(node, "type");
        let parts = children(node).into_iter().filter(|it| Some(*it) != stated);
        match node.kind() {
            // By convention, only constants and variants start with a capital.
            "identifier" if self.text(node).starts_with(char::is_uppercase) => {
                _ = self.name(node, ITEM)
            }
            "identifier" | "self" => self.local(node, value, from),
            "tuple_struct_pattern" => {
                stated.iter().for_each(|&it| _ = self.path(it, ITEM));
                let inner = match stated.map(|it| self.text(it)) {
                    Some("Some" | "Ok") => self.out.add(Expr::Element(value)),
                    _ => ExprId::UNKNOWN,
                };
                parts.for_each(|it| self.pattern(it, inner, from));
            }
            "struct_pattern" => {
                let object = self.instance(stated);
                parts.for_each(|it| self.field_pattern(it, object, from));
            }
            "match_pattern" => {
                let guard = field(node, "condition");
                parts
                    .filter(|it| Some(*it) != guard)
                    .for_each(|it| self.pattern(it, value, from));
                self.read_field(node, "condition");
            }
            "ref_pattern" | "mut_pattern" | "reference_pattern" | "or_pattern"
            | "captured_pattern" => {
                parts.for_each(|it| self.pattern(it, value, from));
            }
            "tuple_pattern" | "slice_pattern" => {
                parts.for_each(|it| self.pattern(it, ExprId::UNKNOWN, from))
            }
            _ => _ = self.read(node),
        }
    }

    fn field_pattern(&mut self, node: Node, object: ExprId, from: usize) {
        let Some(name) = field(node, "name") else {
            return;
        };
        if let Some(pattern) = field(node, "pattern") {
            let value = self.member(object, Some(name), Space::FIELD);
            return self.pattern(pattern, value, from);
        }
        // In `ref mut a`, the key goes in front of the keywords.
        let form = match name.start_byte() == node.start_byte() {
            true => Form::ShorthandKey,
            false => Form::ShorthandKeyAfter((name.start_byte() - node.start_byte()) as u16),
        };
        self.out.form = form;
        let value = self.member(object, Some(name), Space::FIELD);
        self.out.form = Form::ShorthandValue;
        self.local(name, value, from);
        self.out.form = Form::Plain;
    }
}
