//! Variables and parameters, and the patterns that bind them.

use oxc_ast::ast::{self, BindingPattern as Pattern};
use oxc_ast_visit::Visit;

use super::reader::{Reader, span};
use crate::facts::{Expr, ExprId, Form, Meaning, ScopeId, Space};

impl Reader {
    /// `implied` is the value of a variable that is given none here.
    pub fn variables(&mut self, declaration: &ast::VariableDeclaration, implied: ExprId) {
        let scope = match declaration.kind.is_var() {
            true => self.frame.variables,
            false => self.out.scope,
        };
        for it in &declaration.declarations {
            let stated = (it.type_annotation.as_ref()).map(|it| self.of_type(&it.type_annotation));
            let value = (it.init.as_ref()).map_or(implied, |init| self.expecting(init, stated));
            let meaning = match stated {
                _ if self.is_required(value) => Meaning::Link(value),
                Some(stated) => Meaning::Declared(stated),
                None if declaration.kind.is_const() => Meaning::Assigned(value),
                None => Meaning::Assigned(self.out.either(value, ExprId::UNKNOWN)),
            };
            self.pattern(&it.id, scope, meaning);
        }
    }

    pub fn parameter(&mut self, parameter: &ast::FormalParameter) {
        self.visit_decorators(&parameter.decorators);
        let stated =
            (parameter.type_annotation.as_ref()).map(|it| self.of_type(&it.type_annotation));
        (parameter.initializer.iter()).for_each(|it| _ = self.expecting(it, stated));
        let meaning = Meaning::Declared(stated.unwrap_or(ExprId::UNKNOWN));
        let this = self.frame.this;
        match (parameter.pattern.get_binding_identifier(), this.owner) {
            // `private x` in a constructor is one thing under two scopes.
            (Some(id), Some(class)) if parameter.has_modifier() => {
                self.out
                    .bind_in(class, &id.name, span(id), Space::VALUE, meaning);
                let member = self.out.implied_member(this.value, &id.name, Space::VALUE);
                (self.out).bind(
                    &id.name,
                    Default::default(),
                    Space::VALUE,
                    Meaning::Link(member),
                );
            }
            _ => self.pattern(&parameter.pattern, self.out.scope, meaning),
        }
    }

    pub fn pattern(&mut self, pattern: &Pattern, scope: ScopeId, meaning: Meaning) {
        let (Meaning::Declared(whole) | Meaning::Assigned(whole) | Meaning::Link(whole)) = meaning;
        let unknown = Meaning::Assigned(ExprId::UNKNOWN);
        match pattern {
            Pattern::BindingIdentifier(id) => {
                (self.out).bind_in(scope, &id.name, span(&**id), Space::VALUE, meaning);
            }
            Pattern::AssignmentPattern(it) => {
                self.pattern(&it.left, scope, meaning);
                self.out.form = Form::Plain;
                self.value(&it.right);
            }
            Pattern::ArrayPattern(it) => {
                let element = Meaning::Assigned(self.out.add(Expr::Element(whole)));
                (it.elements.iter().filter_map(|it| it.as_binding_pattern()))
                    .for_each(|it| self.pattern(it, scope, element));
                (it.rest.iter()).for_each(|it| self.pattern(&it.argument, scope, unknown));
            }
            Pattern::ObjectPattern(it) => {
                for property in &it.properties {
                    let key = self.key(&property.key);
                    let form = |short| {
                        if property.shorthand {
                            short
                        } else {
                            Form::Plain
                        }
                    };
                    self.out.form = form(Form::ShorthandKey);
                    let part =
                        key.map(|(name, at)| self.out.member(whole, &name, at, Space::VALUE));
                    let meaning = match (part, meaning) {
                        (Some(part), Meaning::Link(_)) => Meaning::Link(part),
                        (part, _) => part.map_or(unknown, Meaning::Assigned),
                    };
                    self.out.form = form(Form::ShorthandValue);
                    self.pattern(&property.value, scope, meaning);
                    self.out.form = Form::Plain;
                }
                (it.rest.iter()).for_each(|it| self.pattern(&it.argument, scope, unknown));
            }
        }
    }

    /// Whether it is `require("m")` or `require("m").name`, which import rather than assign.
    pub fn is_required(&self, value: ExprId) -> bool {
        let is_module = |it| matches!(self.out.facts[it], Expr::Required(_) | Expr::Module(_));
        match self.out.facts[value] {
            Expr::Member { object, .. } => is_module(object),
            _ => is_module(value),
        }
    }
}
