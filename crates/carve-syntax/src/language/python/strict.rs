//! Python's syntax errors, from ruff's parser: those of the grammar, and those that CPython finds
//! when it compiles.

use std::cell::RefCell;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, PythonVersion, Stmt};
use ruff_python_parser::semantic_errors::{
    LazyImportContext, SemanticSyntaxChecker, SemanticSyntaxContext, SemanticSyntaxError,
};
use ruff_python_parser::{Mode, ParseOptions, parse_unchecked};
use ruff_text_size::TextRange;

use crate::check::Problem;

/// A project's own version is unknown, so whatever the newest accepts is valid.
const VERSION: PythonVersion = PythonVersion::PY315;

pub(super) fn check(text: &str) -> Vec<Problem> {
    let options = ParseOptions::from(Mode::Module).with_target_version(VERSION);
    let parsed = parse_unchecked(text, options);
    let invalid = parsed
        .errors()
        .iter()
        .map(|it| Problem::new(it.location.into(), &it.error));
    let unsupported = parsed.unsupported_syntax_errors().iter();
    let unsupported = unsupported.map(|it| Problem::new(it.range.into(), it));
    let mut compiler = Compiler {
        text,
        checker: SemanticSyntaxChecker::new(),
        scope: Scope {
            kind: ScopeKind::Module,
            in_loop: false,
            in_generator: false,
        },
        problems: RefCell::new(invalid.chain(unsupported).collect()),
    };
    if let Some(module) = parsed.syntax().as_module() {
        compiler.visit_body(&module.body);
    }
    compiler.problems.into_inner()
}

#[derive(Clone, Copy, PartialEq)]
enum ScopeKind {
    Module,
    Class,
    Function,
    AsyncFunction,
}

#[derive(Clone, Copy)]
struct Scope {
    kind: ScopeKind,
    in_loop: bool,
    in_generator: bool,
}

/// Tells ruff's checker where it is. Names are not tracked, so questions about them get the
/// answer that reports nothing.
struct Compiler<'t> {
    text: &'t str,
    checker: SemanticSyntaxChecker,
    scope: Scope,
    problems: RefCell<Vec<Problem>>,
}

impl Compiler<'_> {
    fn with_checker(&mut self, visit: impl FnOnce(&mut SemanticSyntaxChecker, &Self)) {
        let mut checker = std::mem::take(&mut self.checker);
        visit(&mut checker, self);
        self.checker = checker;
    }

    fn within(&mut self, scope: Scope, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.scope, scope);
        visit(self);
        self.scope = outer;
    }

    fn within_new(&mut self, kind: ScopeKind, visit: impl FnOnce(&mut Self)) {
        let scope = Scope {
            kind,
            in_loop: false,
            in_generator: false,
        };
        self.within(scope, visit);
    }

    fn visit_loop(&mut self, head: &Expr, body: &[Stmt], orelse: &[Stmt]) {
        self.visit_expr(head);
        self.within(
            Scope {
                in_loop: true,
                ..self.scope
            },
            |it| it.visit_body(body),
        );
        self.visit_body(orelse);
    }
}

impl<'a> Visitor<'a> for Compiler<'_> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        self.with_checker(|checker, context| checker.visit_stmt(stmt, context));
        match stmt {
            Stmt::FunctionDef(function) => {
                function
                    .decorator_list
                    .iter()
                    .for_each(|it| self.visit_decorator(it));
                self.visit_parameters(&function.parameters);
                let kind = if function.is_async {
                    ScopeKind::AsyncFunction
                } else {
                    ScopeKind::Function
                };
                self.within_new(kind, |it| it.visit_body(&function.body));
            }
            Stmt::ClassDef(class) => {
                class
                    .decorator_list
                    .iter()
                    .for_each(|it| self.visit_decorator(it));
                self.within_new(ScopeKind::Class, |it| it.visit_body(&class.body));
            }
            Stmt::For(it) => self.visit_loop(&it.iter, &it.body, &it.orelse),
            Stmt::While(it) => self.visit_loop(&it.test, &it.body, &it.orelse),
            _ => visitor::walk_stmt(self, stmt),
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        self.with_checker(|checker, context| checker.visit_expr(expr, context));
        let walk = |it: &mut Self| visitor::walk_expr(it, expr);
        match expr {
            Expr::Lambda(_) => self.within_new(ScopeKind::Function, walk),
            Expr::Generator(_) => self.within(
                Scope {
                    in_generator: true,
                    ..self.scope
                },
                walk,
            ),
            _ => walk(self),
        }
    }
}

impl SemanticSyntaxContext for Compiler<'_> {
    fn future_annotations_or_stub(&self) -> bool {
        false
    }
    fn lazy_import_context(&self) -> Option<LazyImportContext> {
        None
    }
    fn python_version(&self) -> PythonVersion {
        VERSION
    }
    fn source(&self) -> &str {
        self.text
    }
    fn global(&self, _: &str) -> Option<TextRange> {
        None
    }
    fn has_nonlocal_binding(&self, _: &str) -> bool {
        true
    }
    fn in_async_context(&self) -> bool {
        self.scope.kind == ScopeKind::AsyncFunction
    }
    fn in_await_allowed_context(&self) -> bool {
        self.in_function_scope() || self.scope.in_generator
    }
    fn in_yield_allowed_context(&self) -> bool {
        self.in_function_scope()
    }
    fn in_sync_comprehension(&self) -> bool {
        false
    }
    fn in_class_body_comprehension(&self) -> bool {
        false
    }
    fn in_module_scope(&self) -> bool {
        self.scope.kind == ScopeKind::Module
    }
    fn in_function_scope(&self) -> bool {
        matches!(
            self.scope.kind,
            ScopeKind::Function | ScopeKind::AsyncFunction
        )
    }
    fn in_generator_context(&self) -> bool {
        self.scope.in_generator
    }
    fn in_notebook(&self) -> bool {
        false
    }
    fn in_loop_context(&self) -> bool {
        self.scope.in_loop
    }
    fn is_bound_parameter(&self, _: &str) -> bool {
        false
    }

    fn report_semantic_error(&self, error: SemanticSyntaxError) {
        self.problems
            .borrow_mut()
            .push(Problem::new(error.range.into(), &error));
    }
}
