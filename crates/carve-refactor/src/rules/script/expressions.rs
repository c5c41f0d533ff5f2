//! A script's expressions: the names that they use, and what they are.

use oxc_ast::ast::{self, Expression as Js};
use oxc_ast_visit::{Visit, walk};

use super::reader::{Reader, Signature, This, content, span, text};
use crate::facts::{Expr, ExprId, Form, Meaning, Name, ScopeId, ScopeKind, Space, Span, Traits};

impl Reader {
    pub fn value(&mut self, expr: &Js) -> ExprId {
        self.expecting(expr, None)
    }

    /// `expected` is the type that its place gives it, which ties a literal's keys to members.
    pub fn expecting(&mut self, expr: &Js, expected: Option<ExprId>) -> ExprId {
        if let Some(member) = expr.as_member_expression() {
            return self.member(member);
        }
        match expr {
            Js::Identifier(it) if it.name == "undefined" => ExprId::NOTHING,
            Js::NullLiteral(_) => ExprId::NOTHING,
            Js::Identifier(it) => self.out.name(&it.name, span(&**it), Space::VALUE),
            Js::ThisExpression(_) => self.frame.this.value,
            Js::Super(_) => match self.frame.this.owner {
                Some(class) => self.out.add(Expr::Super(class)),
                None => ExprId::UNKNOWN,
            },
            Js::CallExpression(call) => self.call(call),
            Js::NewExpression(it) => {
                let class = self.value(&it.callee);
                self.arguments(it.type_arguments.as_deref(), &it.arguments);
                self.out.add(Expr::New(class))
            }
            Js::ChainExpression(chain) => match &chain.expression {
                ast::ChainElement::CallExpression(call) => self.call(call),
                ast::ChainElement::TSNonNullExpression(it) => self.value(&it.expression),
                member => self.member(member.to_member_expression()),
            },
            Js::ImportExpression(it) if let Js::StringLiteral(source) = &it.source => {
                self.module(source)
            }
            Js::AwaitExpression(it) => self.value(&it.argument),
            Js::TSNonNullExpression(it) => self.expecting(&it.expression, expected),
            Js::ParenthesizedExpression(it) => self.expecting(&it.expression, expected),
            Js::TSAsExpression(it) => self.cast(&it.expression, &it.type_annotation),
            Js::TSTypeAssertion(it) => self.cast(&it.expression, &it.type_annotation),
            Js::TSSatisfiesExpression(it) => {
                let stated = self.of_type(&it.type_annotation);
                self.expecting(&it.expression, Some(stated))
            }
            Js::ConditionalExpression(it) => {
                self.value(&it.test);
                self.one_of([&it.consequent, &it.alternate], expected)
            }
            Js::LogicalExpression(it) => self.one_of([&it.left, &it.right], expected),
            Js::AssignmentExpression(it) => self.assignment(it),
            Js::FunctionExpression(it) => self.function(it, This::UNKNOWN),
            Js::ArrowFunctionExpression(it) => self.arrow(it),
            Js::ClassExpression(it) => self.class(it),
            Js::ObjectExpression(it) => self.object(it, expected),
            Js::ArrayExpression(it) => {
                let expected = expected.map(|all| self.out.add(Expr::Element(all)));
                for element in &it.elements {
                    match element.as_expression() {
                        Some(element) => _ = self.expecting(element, expected),
                        None => self.visit_array_expression_element(element),
                    }
                }
                ExprId::FOREIGN
            }
            _ => {
                walk::walk_expression(self, expr);
                match expr.is_literal() || matches!(expr, Js::TemplateLiteral(_)) {
                    true => ExprId::FOREIGN,
                    false => ExprId::UNKNOWN,
                }
            }
        }
    }

    fn one_of(&mut self, [first, second]: [&Js; 2], expected: Option<ExprId>) -> ExprId {
        let first = self.expecting(first, expected);
        let second = self.expecting(second, expected);
        self.out.either(first, second)
    }

    fn cast(&mut self, expr: &Js, stated: &ast::TSType) -> ExprId {
        if stated.is_const_type_reference() {
            return self.value(expr);
        }
        let stated = self.of_type(stated);
        self.expecting(expr, Some(stated));
        stated
    }

    pub fn member(&mut self, member: &ast::MemberExpression) -> ExprId {
        let object = match member.object() {
            Js::Identifier(it) if it.name == "exports" => self.own_exports(),
            object if is_module_exports(object) => self.own_exports(),
            object => self.value(object),
        };
        match member {
            ast::MemberExpression::ComputedMemberExpression(it) => match &it.expression {
                Js::StringLiteral(key) => self.quoted_member(object, key),
                index => {
                    self.value(index);
                    self.out.add(Expr::Element(object))
                }
            },
            _ => match member_name(member) {
                Some((name, _)) if name == "prototype" => self.out.add(Expr::Instance(object)),
                Some((name, at)) => self.out.member(object, &name, at, Space::VALUE),
                None => ExprId::UNKNOWN,
            },
        }
    }

    /// The `name` of `object["name"]`.
    pub fn quoted_member(&mut self, object: ExprId, key: &ast::StringLiteral) -> ExprId {
        (self.out).with_form(Form::Listed, |out| {
            out.member(object, text(key), content(key), Space::VALUE)
        })
    }

    pub fn tag(&mut self, tag: &ast::JSXMemberExpression) -> ExprId {
        use ast::JSXMemberExpressionObject::*;
        let object = match &tag.object {
            IdentifierReference(it) => self.out.name(&it.name, span(&**it), Space::VALUE),
            MemberExpression(it) => self.tag(it),
            ThisExpression(_) => self.frame.this.value,
        };
        (self.out).member(
            object,
            &tag.property.name,
            span(&tag.property),
            Space::VALUE,
        )
    }

    fn call(&mut self, call: &ast::CallExpression) -> ExprId {
        if let Some(source) = call.common_js_require() {
            return self.required(source);
        }
        let callee = self.value(&call.callee);
        self.arguments(call.type_arguments.as_deref(), &call.arguments);
        self.out.add(Expr::Call(callee))
    }

    fn arguments(
        &mut self,
        types: Option<&ast::TSTypeParameterInstantiation>,
        all: &[ast::Argument],
    ) {
        (types.iter()).for_each(|it| self.visit_ts_type_parameter_instantiation(it));
        all.iter().for_each(|it| self.visit_argument(it));
    }

    fn arrow(&mut self, arrow: &ast::ArrowFunctionExpression) -> ExprId {
        let signature = Signature {
            type_parameters: arrow.type_parameters.as_deref(),
            parameters: &arrow.params,
            result: arrow.return_type.as_deref(),
        };
        let returns = self.callable(signature, self.frame.this, |this| match &arrow.body {
            ast::ArrowFunctionBody::FunctionBody(body) => this.visit_statements(&body.statements),
            result => this.give_back(result.to_expression()),
        });
        self.out.add(Expr::Function { returns })
    }

    fn assignment(&mut self, assignment: &ast::AssignmentExpression) -> ExprId {
        let (left, right) = (assignment.left.as_member_expression(), &assignment.right);
        if let Some(value) = left.and_then(|left| self.assign_export(left, right)) {
            return value;
        }
        let this = self.frame.this;
        let own =
            left.filter(|it| matches!(it.object(), Js::ThisExpression(_)) && this.takes_members);
        let Some(((name, at), class)) = own.and_then(member_name).zip(this.owner) else {
            self.visit_assignment_target(&assignment.left);
            return self.value(right);
        };
        let value = self.value(right);
        let binding = (self.out).bind_in(class, &name, at, Space::VALUE, Meaning::Assigned(value));
        binding.traits = Traits::ATTRIBUTE;
        value
    }

    /// The name that a key spells out. A computed key is read as the expression that it is.
    pub fn key(&mut self, key: &ast::PropertyKey) -> Option<(Name, Span)> {
        match key {
            ast::PropertyKey::StaticIdentifier(it) => Some((it.name.as_str().into(), span(key))),
            ast::PropertyKey::PrivateIdentifier(it) => Some((private(it), span(key))),
            ast::PropertyKey::StaticStringLiteral(it) | ast::PropertyKey::StringLiteral(it) => {
                Some((text(it).into(), content(it)))
            }
            other => {
                other.as_expression().map(|it| self.value(it));
                None
            }
        }
    }

    fn object(&mut self, object: &ast::ObjectExpression, expected: Option<ExprId>) -> ExprId {
        let scope = self.out.new_scope(ScopeKind::Object, None);
        self.out.scope_mut(scope).bases.extend(expected);
        let this = This {
            value: self.out.add(Expr::Scope(scope)),
            owner: Some(scope),
            takes_members: false,
        };
        for property in &object.properties {
            match property {
                ast::ObjectPropertyKind::ObjectProperty(it) => {
                    self.property(it, scope, this, expected)
                }
                ast::ObjectPropertyKind::MethodProperty(it) => self.method(it, scope, this),
                ast::ObjectPropertyKind::SpreadProperty(it) => {
                    let spread = self.value(&it.argument);
                    self.out.scope_mut(scope).bases.push(spread);
                }
            }
        }
        this.value
    }

    pub fn property(
        &mut self,
        property: &ast::ObjectProperty,
        scope: ScopeId,
        this: This,
        expected: Option<ExprId>,
    ) {
        let key = self.key(&property.key);
        let expected = (expected.zip(key.as_ref()))
            .map(|(object, (name, _))| self.out.implied_member(object, name, Space::VALUE));
        let [key_form, value_form] = match property.shorthand {
            true => [Form::ShorthandKey, Form::ShorthandValue],
            false => [Form::Plain; 2],
        };
        self.out.form = value_form;
        let value = match &property.value {
            Js::FunctionExpression(it) => self.function(it, this),
            value => self.expecting(value, expected),
        };
        self.out.form = key_form;
        if let Some((name, at)) = key {
            let meaning = match scope == self.out.facts.exports {
                true => self.export_meaning(&property.value, value),
                false => Meaning::Assigned(value),
            };
            self.out.bind_in(scope, &name, at, Space::VALUE, meaning);
        }
        self.out.form = Form::Plain;
    }

    pub fn method(&mut self, method: &ast::ObjectMethodProperty, scope: ScopeId, this: This) {
        let key = self.key(&method.key);
        let value = match method.kind {
            ast::ObjectMethodKind::Method => self.function(&method.value, this),
            _ => self.function_result(&method.value, this),
        };
        let meaning = match scope == self.out.facts.exports {
            true => Meaning::Declared(value),
            false => Meaning::Assigned(value),
        };
        if let Some((name, at)) = key {
            self.out.bind_in(scope, &name, at, Space::VALUE, meaning);
        }
    }
}

fn private(name: &ast::PrivateIdentifier) -> Name {
    compact_str::format_compact!("#{}", name.name)
}

/// The name after the dot.
pub(super) fn member_name(member: &ast::MemberExpression) -> Option<(Name, Span)> {
    match member {
        ast::MemberExpression::StaticMemberExpression(it) => {
            Some((it.property.name.as_str().into(), span(&it.property)))
        }
        ast::MemberExpression::PrivateFieldExpression(it) => {
            Some((private(&it.field), span(&it.field)))
        }
        ast::MemberExpression::ComputedMemberExpression(_) => None,
    }
}

pub(super) fn is_module_exports(expr: &Js) -> bool {
    expr.is_specific_member_access("module", "exports")
}
