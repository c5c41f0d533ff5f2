//! Classes, enums and namespaces.

use oxc_ast::ast::{self, ClassElement, MethodDefinitionKind};
use oxc_ast_visit::Visit;

use super::reader::{BOTH, Reader, This, content, span};
use crate::facts::{Expr, ExprId, Meaning, ScopeId, ScopeKind, Space, Traits};

impl Reader {
    pub fn class(&mut self, class: &ast::Class) -> ExprId {
        self.visit_decorators(&class.decorators);
        // Members are never plain names, so this scope is around nothing.
        let scope = self.out.new_scope(ScopeKind::Class, None);
        let value = self.out.add(Expr::Scope(scope));
        let name = class.id.as_ref();
        (name.filter(|_| class.is_declaration()).iter())
            .for_each(|id| self.declare(id, BOTH, value));
        let outer = self.out.enter(ScopeKind::Block);
        (name.filter(|_| class.is_expression()).iter())
            .for_each(|id| self.declare(id, BOTH, value));
        (class.type_parameters.iter()).for_each(|it| self.visit_ts_type_parameter_declaration(it));
        if let Some(heritage) = &class.heritage {
            let base = self.value(&heritage.expression);
            self.add_base(scope, base, heritage.type_arguments.as_deref());
        }
        for interface in &class.implements {
            let base = self.type_name(&interface.expression, Space::TYPE);
            self.add_base(scope, base, interface.type_arguments.as_deref());
        }
        let instance = self.out.add(Expr::Instance(value));
        for element in &class.body.body {
            let is_static = element.r#static() || matches!(element, ClassElement::StaticBlock(_));
            let this = This {
                value: if is_static { value } else { instance },
                owner: Some(scope),
                takes_members: !is_static,
            };
            let outer = std::mem::replace(&mut self.frame.this, this);
            self.class_element(element, scope);
            self.frame.this = outer;
        }
        self.out.scope = outer;
        value
    }

    pub fn add_base(
        &mut self,
        class: ScopeId,
        base: ExprId,
        arguments: Option<&ast::TSTypeParameterInstantiation>,
    ) {
        (arguments.iter()).for_each(|it| self.visit_ts_type_parameter_instantiation(it));
        self.out.scope_mut(class).bases.push(base);
    }

    fn class_element(&mut self, element: &ClassElement, class: ScopeId) {
        let this = self.frame.this;
        let (key, meaning, overrides) = match element {
            ClassElement::MethodDefinition(it) => {
                self.visit_decorators(&it.decorators);
                let returns = self.function_result(&it.value, this);
                let value = match it.kind {
                    MethodDefinitionKind::Get => returns,
                    MethodDefinitionKind::Set => ExprId::NOTHING,
                    _ => self.out.add(Expr::Function { returns }),
                };
                (&it.key, Meaning::Declared(value), it.r#override)
            }
            ClassElement::PropertyDefinition(it) => {
                self.visit_decorators(&it.decorators);
                let meaning = self.field(it.type_annotation.as_deref(), it.value.as_ref());
                (&it.key, meaning, it.r#override)
            }
            ClassElement::AccessorProperty(it) => {
                self.visit_decorators(&it.decorators);
                let meaning = self.field(it.type_annotation.as_deref(), it.value.as_ref());
                (&it.key, meaning, it.r#override)
            }
            other => return self.visit_class_element(other),
        };
        if let Some((name, at)) = self.key(key) {
            let space = if element.r#static() {
                Space::STATIC
            } else {
                Space::VALUE
            };
            let binding = self.out.bind_in(class, &name, at, space, meaning);
            binding.traits.set(Traits::OVERRIDE, overrides);
        }
    }

    fn field(
        &mut self,
        stated: Option<&ast::TSTypeAnnotation>,
        value: Option<&ast::Expression>,
    ) -> Meaning {
        let stated = stated.map(|it| self.of_type(&it.type_annotation));
        let value = value.map_or(ExprId::NOTHING, |it| self.expecting(it, stated));
        Meaning::Declared(stated.unwrap_or_else(|| self.out.either(value, ExprId::UNKNOWN)))
    }

    pub fn enumeration(&mut self, enumeration: &ast::TSEnumDeclaration) {
        let outer = self.out.enter(ScopeKind::Class);
        for member in &enumeration.body.members {
            member
                .initializer
                .iter()
                .for_each(|it| self.visit_expression(it));
            let at = match &member.id {
                ast::TSEnumMemberName::String(quoted) => content(quoted),
                plain => span(plain),
            };
            (self.out).bind(
                member.id.static_name().as_str().unwrap_or_default(),
                at,
                BOTH,
                Meaning::Declared(ExprId::FOREIGN),
            );
        }
        self.close_as(&enumeration.id, outer);
    }

    pub fn namespace(&mut self, namespace: &ast::TSNamespaceDeclaration) {
        let outer = self.out.enter(ScopeKind::Module);
        let variables = std::mem::replace(&mut self.frame.variables, self.out.scope);
        match &namespace.body {
            ast::TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => self.namespace(inner),
            ast::TSNamespaceDeclarationBody::TSModuleBlock(it) => self.visit_statements(&it.body),
        }
        self.frame.variables = variables;
        self.close_as(&namespace.id, outer);
    }

    /// Goes back to `outer`, and there gives the scope that was left its name.
    fn close_as(&mut self, name: &ast::BindingIdentifier, outer: ScopeId) {
        let inner = std::mem::replace(&mut self.out.scope, outer);
        let value = self.out.add(Expr::Scope(inner));
        self.declare(name, BOTH, value);
    }
}
