//! Imports and exports, of ES modules and of CommonJS.

use oxc_ast::ast::{self, Expression as Js, ModuleDeclaration as Declaration};
use oxc_ast_visit::Visit;

use super::expressions::{is_module_exports, member_name};
use super::reader::{BOTH, Reader, This, content, span, text};
use crate::facts::{Expr, ExprId, Facts, Meaning, Space, Span, Traits};
use crate::resolve::WHOLE_EXPORT;

impl Reader {
    pub fn module(&mut self, source: &ast::StringLiteral) -> ExprId {
        (self.out).note(content(source), Expr::Module(text(source).into()))
    }

    pub fn required(&mut self, source: &ast::StringLiteral) -> ExprId {
        self.out.facts.is_global = false;
        (self.out).note(content(source), Expr::Required(text(source).into()))
    }

    pub fn own_exports(&mut self) -> ExprId {
        let exports = self.out.add(Expr::Scope(self.out.facts.exports));
        self.out.either(exports, ExprId::UNKNOWN)
    }

    /// Inside a namespace, every name can be reached already.
    fn export(&mut self, name: &str, at: Span, meaning: Meaning) {
        if self.out.scope == Facts::TOP {
            let binding = (self.out).bind_in(self.out.facts.exports, name, at, BOTH, meaning);
            binding.traits.set(Traits::PRIVATE, name == "default");
        }
    }

    /// Exports the top-level name `own` as `name`.
    fn export_declared(&mut self, name: &str, own: &str, space: Space) {
        let target = self.out.add(self.out.lookup(own, 0, space));
        self.export(name, Span::default(), Meaning::Link(target));
    }

    /// A name is passed on. Anything else is defined by being exported.
    pub fn export_meaning(&self, written: &Js, value: ExprId) -> Meaning {
        match matches!(written, Js::Identifier(_)) || self.is_required(value) {
            true => Meaning::Link(value),
            false => Meaning::Declared(value),
        }
    }

    fn export_value(&mut self, name: &str, written: &Js) {
        let value = match written {
            Js::Identifier(it) => self.out.name(&it.name, span(&**it), BOTH),
            _ => self.value(written),
        };
        self.export(name, Span::default(), self.export_meaning(written, value));
    }

    pub fn module_declaration(&mut self, declaration: &Declaration) {
        match declaration {
            Declaration::ImportDeclaration(import) => self.import(import),
            Declaration::ExportDeclaration(it) => {
                let known = self.out.bindings_mut().len();
                self.visit_declaration(&it.declaration);
                let added = self.out.bindings_mut()[known..].iter();
                let added = added.filter(|it| it.scope == Facts::TOP);
                for (name, space) in Vec::from_iter(added.map(|it| (it.name.clone(), it.space))) {
                    self.export_declared(&name, &name, space);
                }
            }
            Declaration::ExportNamedDeclaration(it) => {
                for specifier in &it.specifiers {
                    let local =
                        (self.out).name(&specifier.local.name(), span(&specifier.local), BOTH);
                    self.export_as(specifier, local);
                }
            }
            Declaration::ExportFromDeclaration(it) => {
                let module = self.module(&it.source);
                for specifier in &it.specifiers {
                    let (name, at) = (specifier.local.name(), span(&specifier.local));
                    let theirs = self.out.member(module, &name, at, BOTH);
                    self.export_as(specifier, theirs);
                }
            }
            Declaration::ExportAllDeclaration(it) => {
                let module = self.module(&it.source);
                match &it.exported {
                    Some(name) => self.export(&name.name(), span(name), Meaning::Link(module)),
                    None => self.out.import_all(self.out.facts.exports, module),
                }
            }
            Declaration::ExportDefaultDeclaration(it) => self.export_default(&it.declaration),
            Declaration::TSExportAssignment(it) => self.export_value(WHOLE_EXPORT, &it.expression),
            Declaration::TSNamespaceExportDeclaration(_) => {}
        }
    }

    fn export_as(&mut self, specifier: &ast::ExportSpecifier, target: ExprId) {
        let at = Some(span(&specifier.exported)).filter(|at| *at != span(&specifier.local));
        self.export(
            &specifier.exported.name(),
            at.unwrap_or_default(),
            Meaning::Link(target),
        );
    }

    fn export_default(&mut self, declaration: &ast::ExportDefaultDeclarationKind) {
        use ast::ExportDefaultDeclarationKind::*;
        let (id, value) = match declaration {
            FunctionDeclaration(it) => (it.id.as_ref(), self.function(it, This::UNKNOWN)),
            ClassDeclaration(it) => (it.id.as_ref(), self.class(it)),
            TSInterfaceDeclaration(it) => {
                self.interface(it);
                (Some(&it.id), ExprId::UNKNOWN)
            }
            other => return self.export_value("default", other.to_expression()),
        };
        match id {
            Some(id) => self.export_declared("default", &id.name, BOTH),
            None => self.export("default", Span::default(), Meaning::Declared(value)),
        }
    }

    fn import(&mut self, import: &ast::ImportDeclaration) {
        use ast::ImportDeclarationSpecifier::*;
        let module = self.module(&import.source);
        for specifier in import.specifiers.iter().flatten() {
            let (local, mut at) = (specifier.local(), span(specifier.local()));
            let target = match specifier {
                ImportSpecifier(it) => {
                    if span(&it.imported) == at {
                        at = Span::default();
                    }
                    (self.out).member(module, &it.imported.name(), span(&it.imported), BOTH)
                }
                ImportDefaultSpecifier(_) => self.out.implied_member(module, "default", BOTH),
                ImportNamespaceSpecifier(_) => module,
            };
            self.out.bind(&local.name, at, BOTH, Meaning::Link(target));
        }
    }

    pub fn import_equals(&mut self, import: &ast::TSImportEqualsDeclaration) {
        use ast::TSModuleReference::*;
        let target = match &import.module_reference {
            ExternalModuleReference(it) => self.required(&it.expression),
            IdentifierReference(it) => self.out.name(&it.name, span(&**it), BOTH),
            QualifiedName(it) => self.qualified_name(it, BOTH),
        };
        (self.out).bind(
            &import.id.name,
            span(&import.id),
            BOTH,
            Meaning::Link(target),
        );
    }

    /// Reads `module.exports = …` and `exports.name = …`. `None` for any other assignment.
    pub fn assign_export(&mut self, left: &ast::MemberExpression, right: &Js) -> Option<ExprId> {
        let exports = self.out.facts.exports;
        let (name, at) = match left.object() {
            _ if left.is_specific_member_access("module", "exports") => {
                (WHOLE_EXPORT.into(), Span::default())
            }
            it if it.is_specific_id("exports") || is_module_exports(it) => member_name(left)?,
            _ => return None,
        };
        self.out.facts.is_global = false;
        if let (WHOLE_EXPORT, Js::ObjectExpression(object)) = (name.as_str(), right) {
            let this = This {
                value: self.own_exports(),
                ..This::UNKNOWN
            };
            for property in &object.properties {
                match property {
                    ast::ObjectPropertyKind::ObjectProperty(it) => {
                        self.property(it, exports, this, None)
                    }
                    ast::ObjectPropertyKind::MethodProperty(it) => self.method(it, exports, this),
                    ast::ObjectPropertyKind::SpreadProperty(it) => {
                        let spread = self.value(&it.argument);
                        self.out.import_all(exports, spread);
                    }
                }
            }
            return Some(this.value);
        }
        let value = self.value(right);
        if name == WHOLE_EXPORT && self.is_required(value) {
            self.out.import_all(exports, value);
        }
        let meaning = self.export_meaning(right, value);
        self.out.bind_in(exports, &name, at, Space::VALUE, meaning);
        Some(value)
    }
}
