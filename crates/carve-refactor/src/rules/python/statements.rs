//! Python's statements: what they bind, and where that holds.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Stmt};

use super::annotations::last_name;
use super::reader::{Frame, Reader, span};
use crate::facts::{Expr, ExprId, Facts, Meaning, ScopeKind, Space};

impl Reader<'_> {
    pub fn statements(&mut self, body: &[Stmt]) {
        body.iter().for_each(|statement| self.statement(statement));
    }

    /// Reads statements that may not run.
    pub fn block(&mut self, body: &[Stmt]) {
        if let Some(last) = body.last() {
            self.until(span(last).end, |this| this.statements(body));
        }
    }

    /// What `read` binds or narrows is sure only up to offset `end`.
    pub fn until<T>(&mut self, end: u32, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame.block_end, end);
        let narrowed = self.frame.narrowed.clone();
        let result = read(self);
        self.frame.narrowed.retain(|it| narrowed.contains(it));
        self.frame.block_end = outer;
        result
    }

    fn repeating(&mut self, statement: &Stmt, read: impl FnOnce(&mut Self)) {
        let (outer, all) = (self.frame.loop_start, span(statement));
        self.frame.loop_start = outer.or(Some(all.start));
        self.until(all.end, read);
        self.frame.loop_start = outer;
    }

    pub fn statement(&mut self, statement: &Stmt) {
        let end = span(statement).end;
        match statement {
            Stmt::FunctionDef(function) => self.function(function),
            Stmt::ClassDef(class) => self.class(class),
            Stmt::Import(import) => self.import(import),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::Assign(ast::StmtAssign { targets, value, .. }) => {
                let meaning = Meaning::Assigned(self.value(value));
                for target in targets {
                    self.list_exports(target, value);
                    self.assign(target, meaning, end);
                }
            }
            Stmt::AnnAssign(it) => {
                let stated = self.stated(&it.annotation);
                let value = it.value.as_ref().map(|value| {
                    self.list_exports(&it.target, value);
                    self.value(value)
                });
                let meaning = match (stated, value) {
                    (ExprId::UNKNOWN, Some(value)) => {
                        Meaning::Assigned(self.out.either(value, stated))
                    }
                    _ => Meaning::Declared(stated),
                };
                self.assign(&it.target, meaning, end);
            }
            Stmt::AugAssign(it) => {
                self.list_exports(&it.target, &it.value);
                self.value(&it.value);
                let old = self.value(&it.target);
                if let ast::Expr::Name(name) = &*it.target
                    && self.out.facts[self.frame.scope].kind == ScopeKind::Function
                {
                    self.bind(&name.id, Default::default(), Meaning::Assigned(old), end);
                }
            }
            Stmt::TypeAlias(it) => {
                let meaning = Meaning::Declared(self.annotation(&it.value));
                self.assign(&it.name, meaning, end);
            }
            Stmt::For(it) => {
                let all = self.value(&it.iter);
                let element = Meaning::Assigned(self.out.add(Expr::Element(all)));
                self.repeating(statement, |this| {
                    let outer = this.frame.loop_start.replace(span(&*it.iter).end);
                    this.assign(&it.target, element, span(&*it.iter).end);
                    this.frame.loop_start = outer;
                    this.block(&it.body);
                    this.block(&it.orelse);
                });
            }
            Stmt::While(_) => self.repeating(statement, |this| visitor::walk_stmt(this, statement)),
            Stmt::If(it) => {
                self.branch(Some(&it.test), &it.body);
                for clause in &it.elif_else_clauses {
                    self.branch(clause.test.as_ref(), &clause.body);
                }
            }
            Stmt::Assert(it) => {
                visitor::walk_stmt(self, statement);
                self.narrow(&it.test);
            }
            Stmt::With(it) => {
                for item in &it.items {
                    let manager = self.value(&item.context_expr);
                    let Some(target) = &item.optional_vars else {
                        continue;
                    };
                    let method = if it.is_async {
                        "__aenter__"
                    } else {
                        "__enter__"
                    };
                    let enter = self.out.implied_member(manager, method, Space::VALUE);
                    let entered = self.out.add(Expr::Call(enter));
                    self.assign(target, Meaning::Assigned(entered), span(item).end);
                }
                self.statements(&it.body);
            }
            Stmt::Try(it) => {
                self.block(&it.body);
                for ast::ExceptHandler::ExceptHandler(handler) in &it.handlers {
                    self.until(span(handler).end, |this| this.handler(handler));
                }
                self.block(&it.orelse);
                self.statements(&it.finalbody);
            }
            Stmt::Match(it) => {
                self.value(&it.subject);
                for case in &it.cases {
                    self.until(span(case).end, |this| {
                        // A pattern may show the subject to be of any class.
                        if let ast::Expr::Name(name) = &*it.subject {
                            (this.frame.narrowed).push((name.id.as_str().into(), ExprId::UNKNOWN));
                        }
                        this.visit_match_case(case);
                    });
                }
            }
            Stmt::Global(ast::StmtGlobal { names, .. }) => self.borrow(names, true),
            Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => self.borrow(names, false),
            Stmt::Return(ast::StmtReturn {
                value: Some(value), ..
            }) => {
                let result = match self.value(value) {
                    _ if self.is_receiver(value) => ExprId::RECEIVER,
                    result => result,
                };
                self.frame.returns = self.out.either(self.frame.returns, result);
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn branch(&mut self, test: Option<&ast::Expr>, body: &[Stmt]) {
        test.iter().for_each(|test| _ = self.value(test));
        self.until(body.last().map_or(0, |last| span(last).end), |this| {
            test.iter().for_each(|test| this.narrow(test));
            this.statements(body);
        });
    }

    fn handler(&mut self, handler: &ast::ExceptHandlerExceptHandler) {
        let caught = (handler.type_.as_ref()).map_or(ExprId::UNKNOWN, |it| self.instance_of(it));
        if let Some(name) = &handler.name {
            self.bind(name, span(name), Meaning::Assigned(caught), span(name).end);
        }
        self.statements(&handler.body);
    }

    fn borrow(&mut self, names: &[ast::Identifier], is_global: bool) {
        let here = self.out.scope;
        let outer = match self.out.facts[here].parent {
            Some(parent) if !is_global => parent,
            _ => Facts::TOP,
        };
        for name in names {
            self.out.scope = outer;
            let target = self.out.lookup(name, u32::MAX - 1, Space::VALUE);
            let target = self.out.note(span(name), target);
            self.out.scope = here;
            self.out.facts.reassigned.push(name.as_str().into());
            if outer != here {
                let link = Meaning::Link(target);
                self.out.bind(name, Default::default(), Space::VALUE, link);
                self.frame.borrowed.push((name.as_str().into(), outer));
            }
        }
    }

    fn function(&mut self, function: &ast::StmtFunctionDef) {
        let decorators = function.decorator_list.iter().map(|it| &it.expression);
        decorators.clone().for_each(|it| _ = self.value(it));
        let has = |names: &[&str]| decorators.clone().any(|it| names.contains(&last_name(it)));
        let is_method = self.out.facts[self.out.scope].has_members();
        let mut frame = self.inner_frame(ScopeKind::Function);
        let mut receiver = None;
        if is_method {
            let first = function.parameters.iter_non_variadic_params().next();
            let first = first.filter(|_| !has(&["staticmethod"]));
            frame.class = Some(self.out.scope);
            frame.receiver = first.map(|it| it.name().as_str().into());
            let takes_class = has(&["classmethod", "classproperty"])
                || ["__new__", "__init_subclass__"].contains(&function.name.as_str());
            receiver = first.map(|_| match takes_class {
                true => self.out.add(Expr::Scope(self.out.scope)),
                false => self.out.instance_of_scope(self.out.scope),
            });
        }
        (function.type_params.iter()).for_each(|it| self.visit_type_params(it));
        self.parameters(&function.parameters, &mut frame, receiver);
        let stated = function
            .returns
            .as_ref()
            .map(|it| self.result_annotation(it));
        let inferred = self.within(frame, |it| it.statements(&function.body));
        // An override or a decorator may return something else.
        let returns = stated.unwrap_or_else(|| match is_method || decorators.len() > 0 {
            true => self.out.either(inferred.returns, ExprId::UNKNOWN),
            false => inferred.returns,
        });
        let value = if has(&["setter", "deleter"]) {
            ExprId::NOTHING
        } else if has(&["property", "cached_property", "classproperty", "getter"]) {
            returns
        } else {
            self.out.add(Expr::Function { returns })
        };
        let (name, end) = (&function.name, span(function).end);
        self.bind(name, span(name), Meaning::Declared(value), end);
    }

    /// Reads defaults and annotations where the function stands, and binds the names inside it.
    pub fn parameters(
        &mut self,
        parameters: &ast::Parameters,
        frame: &mut Frame,
        mut receiver: Option<ExprId>,
    ) {
        for parameter in parameters {
            parameter.default().iter().for_each(|it| _ = self.value(it));
            let (name, stated) = (parameter.name(), parameter.annotation());
            let meaning = match (receiver.take(), stated.map(|it| self.stated(it))) {
                (Some(receiver), _) => Meaning::Assigned(receiver),
                (None, stated) => {
                    frame.receiver.take_if(|it| it == name.as_str());
                    match stated {
                        _ if parameter.is_variadic() => Meaning::Assigned(ExprId::FOREIGN),
                        Some(stated) if stated != ExprId::UNKNOWN => Meaning::Declared(stated),
                        _ => Meaning::Assigned(ExprId::UNKNOWN),
                    }
                }
            };
            (self.out).bind_in(frame.scope, name, span(name), Space::VALUE, meaning);
        }
    }

    fn class(&mut self, class: &ast::StmtClassDef) {
        (class.decorator_list.iter()).for_each(|it| self.visit_decorator(it));
        (class.type_params.iter()).for_each(|it| self.visit_type_params(it));
        class
            .keywords()
            .iter()
            .for_each(|it| self.visit_keyword(it));
        let is_protocol = class.bases().iter().any(|it| last_name(it) == "Protocol");
        let mut bases = Vec::new();
        for base in class.bases() {
            let value = self.generic_class(base);
            let adds_nothing = ["object", "Generic", "Protocol", "ABC"].contains(&last_name(base));
            bases.push(match adds_nothing && matches!(base, ast::Expr::Name(_)) {
                true => ExprId::NOTHING,
                false => value,
            });
        }
        let kind = match is_protocol {
            true => ScopeKind::Interface,
            false => ScopeKind::Class,
        };
        let scope = self.inner_frame(kind).scope;
        self.out.scope_mut(scope).bases = bases;
        self.within(Frame::new(scope), |this| this.statements(&class.body));
        let value = Meaning::Declared(self.out.add(Expr::Scope(scope)));
        self.bind(&class.name, span(&class.name), value, span(class).end);
    }
}
