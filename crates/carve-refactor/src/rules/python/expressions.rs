//! Python's expressions: the names that they use, and what they are.

use ruff_python_ast::visitor;
use ruff_python_ast::{self as ast, Expr as Python};

use super::annotations::{is_generic, last_name};
use super::reader::{Reader, span};
use crate::facts::{Expr, ExprId, Form, Meaning, ScopeKind, Space};
use crate::rules::is_among;

impl Reader<'_> {
    pub fn value(&mut self, expr: &Python) -> ExprId {
        match expr {
            Python::Name(name) => {
                let plain = self.out.name(&name.id, span(name), Space::VALUE);
                let narrowed = self.frame.narrowed.iter().rfind(|it| name.id == *it.0);
                narrowed.map_or(plain, |it| it.1)
            }
            Python::Attribute(ast::ExprAttribute { value, attr, .. }) => {
                let object = self.value(value);
                match (attr.as_str(), self.frame.class) {
                    ("__class__", Some(class)) if self.is_receiver(value) => {
                        self.out.add(Expr::Scope(class))
                    }
                    _ => self.out.member(object, attr, span(attr), Space::VALUE),
                }
            }
            Python::Call(call) => self.call(call),
            Python::Await(it) => self.value(&it.value),
            // The right side of an alias, where a string is a type too.
            Python::Subscript(_) if is_generic(last_name(expr)) => self.annotation(expr),
            Python::Subscript(it) => {
                let all = self.value(&it.value);
                self.value(&it.slice);
                match *it.slice {
                    Python::Slice(_) => all,
                    _ => self.out.add(Expr::Element(all)),
                }
            }
            Python::If(it) => {
                self.value(&it.test);
                let first = self.until(span(&*it.body).end, |this| {
                    this.narrow(&it.test);
                    this.value(&it.body)
                });
                let second = self.value(&it.orelse);
                self.out.either(first, second)
            }
            Python::BoolOp(it) => {
                let (narrowed, mut all) = (self.frame.narrowed.clone(), ExprId::NOTHING);
                for operand in &it.values {
                    let value = self.value(operand);
                    all = self.out.either(all, value);
                    if it.op.is_and() {
                        self.narrow(operand);
                    }
                }
                self.frame.narrowed.retain(|it| narrowed.contains(it));
                all
            }
            Python::Named(it) => {
                let value = self.value(&it.value);
                self.assign(&it.target, Meaning::Assigned(value), span(it).end);
                value
            }
            Python::Lambda(it) => {
                let mut frame = self.inner_frame(ScopeKind::Function);
                (it.parameters.iter()).for_each(|all| self.parameters(all, &mut frame, None));
                self.within(frame, |this| _ = this.value(&it.body));
                ExprId::UNKNOWN
            }
            Python::ListComp(ast::ExprListComp {
                elt, generators, ..
            })
            | Python::SetComp(ast::ExprSetComp {
                elt, generators, ..
            })
            | Python::Generator(ast::ExprGenerator {
                elt, generators, ..
            }) => self.comprehension(generators, None, elt),
            Python::DictComp(it) => {
                self.comprehension(&it.generators, it.key.as_deref(), &it.value);
                ExprId::FOREIGN
            }
            Python::NoneLiteral(_) => ExprId::NOTHING,
            _ => {
                visitor::walk_expr(self, expr);
                match expr {
                    Python::Yield(_) | Python::YieldFrom(_) => {
                        self.frame.returns = self.out.either(self.frame.returns, ExprId::UNKNOWN);
                        ExprId::UNKNOWN
                    }
                    Python::List(_) | Python::Tuple(_) | Python::Set(_) | Python::Dict(_) => {
                        ExprId::FOREIGN
                    }
                    _ if expr.is_literal_expr() || expr.is_f_string_expr() => ExprId::FOREIGN,
                    _ => ExprId::UNKNOWN,
                }
            }
        }
    }

    fn call(&mut self, call: &ast::ExprCall) -> ExprId {
        let (callee, name) = (self.value(&call.func), last_name(&call.func));
        let arguments = &call.arguments.args;
        if let Python::Attribute(method) = &*call.func {
            (arguments.iter()).for_each(|names| self.list_exports(&method.value, names));
        }
        let stated = (arguments.first())
            .filter(|_| name == "cast" && arguments.len() == 2)
            .map(|it| self.annotation(it));
        let others = arguments.iter().skip(stated.iter().len());
        let values = Vec::from_iter(others.map(|it| self.value(it)));
        if let ([object, ..], [_, Python::StringLiteral(member), ..]) =
            (&values[..], &arguments[..])
            && let Some(only) = member.as_single_part_string()
            && is_among("getattr setattr hasattr delattr object", name)
        {
            let at = span(&only.content_range());
            (self.out).with_form(Form::Reflected, |out| {
                out.member(*object, only, at, Space::VALUE)
            });
        }
        for keyword in &call.arguments.keywords {
            if let Some(written) = &keyword.arg {
                let name = written.as_str().into();
                self.out.note(span(written), Expr::Keyword { callee, name });
            }
            match name {
                "TypeVar" => self.annotation(&keyword.value),
                _ => self.value(&keyword.value),
            };
        }
        let is_plain = call.func.is_name_expr();
        let expr = match (name, self.frame.class, &arguments[..]) {
            ("super", Some(class), _) if is_plain => Expr::Super(class),
            ("type", Some(class), [it]) if is_plain && self.is_receiver(it) => Expr::Scope(class),
            ("list" | "dict" | "set" | "tuple" | "str" | "sorted" | "open", ..) if is_plain => {
                Expr::New(callee)
            }
            _ if name.starts_with(char::is_uppercase) => Expr::New(callee),
            _ => Expr::Call(callee),
        };
        stated.unwrap_or_else(|| self.out.add(expr))
    }

    fn comprehension(
        &mut self,
        generators: &[ast::Comprehension],
        key: Option<&Python>,
        element: &Python,
    ) -> ExprId {
        // The first iterable is read outside, where a class's names are in sight.
        let mut first = generators.first().map(|it| self.value(&it.iter));
        let (outer, narrowed) = (self.out.scope, self.frame.narrowed.clone());
        let inner = self.inner_frame(ScopeKind::Block).scope;
        self.out.scope = inner;
        for generator in generators {
            let all = first.take().unwrap_or_else(|| self.value(&generator.iter));
            let each = Meaning::Assigned(self.out.add(Expr::Element(all)));
            let scope = std::mem::replace(&mut self.frame.scope, inner);
            let (loop_start, borrowed) = (
                self.frame.loop_start.take(),
                std::mem::take(&mut self.frame.borrowed),
            );
            self.assign(&generator.target, each, 0);
            (self.frame.scope, self.frame.loop_start) = (scope, loop_start);
            self.frame.borrowed = borrowed;
            for test in &generator.ifs {
                self.value(test);
                self.narrow(test);
            }
        }
        key.iter().for_each(|key| _ = self.value(key));
        let element = self.value(element);
        (self.out.scope, self.frame.narrowed) = (outer, narrowed);
        self.out.add(Expr::List(element))
    }

    /// Takes `test`, which has been read already, to be true.
    pub fn narrow(&mut self, test: &Python) {
        match test {
            Python::BoolOp(all) if all.op.is_and() => {
                all.values.iter().for_each(|it| self.narrow(it));
            }
            Python::Call(call) if last_name(&call.func) == "isinstance" => {
                if let [Python::Name(name), classes] = &call.arguments.args[..] {
                    let noted = self.out.facts.uses.len();
                    let value = self.instance_of(classes);
                    self.out.facts.uses.truncate(noted);
                    self.frame.narrowed.push((name.id.as_str().into(), value));
                }
            }
            _ => {}
        }
    }

    /// An instance of a class, or of any in a tuple of them.
    pub fn instance_of(&mut self, classes: &Python) -> ExprId {
        let Python::Tuple(all) = classes else {
            let class = self.value(classes);
            return self.out.add(Expr::Instance(class));
        };
        all.elts.iter().fold(ExprId::NOTHING, |others, class| {
            let one = self.instance_of(class);
            self.out.either(others, one)
        })
    }
}
