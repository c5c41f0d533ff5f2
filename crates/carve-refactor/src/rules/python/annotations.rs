//! Python's annotations, as the values that they describe.

use ruff_python_ast::{self as ast, Expr as Python};

use super::reader::Reader;
use crate::facts::{Expr, ExprId, Form};
use crate::rules::is_among;

/// Types that no class of the project is likely to stand in for.
const PLAIN: &str = "str bytes int float bool list dict set frozenset tuple List Dict Set Tuple";
const COLLECTIONS: &str = "list set frozenset List Set FrozenSet Deque deque";
/// The project may implement these, so only their elements are known.
const ITERABLES: &str = "Iterable Iterator Sequence Collection Generator AsyncIterator";
const WRAPPERS: &str = "Optional Union Final ClassVar Required NotRequired Awaitable InitVar";

/// Whether this is one of the generic types in `typing`.
pub(super) fn is_generic(name: &str) -> bool {
    let others = "Callable Coroutine Mapping MutableMapping Type Annotated";
    name.starts_with(char::is_uppercase)
        && [PLAIN, COLLECTIONS, ITERABLES, WRAPPERS, others]
            .iter()
            .any(|list| is_among(list, name))
}

/// The `c` of `a.b.c`, `a.b.c[x]` and `a.b.c(x)`. Empty for anything else.
pub(super) fn last_name(expr: &Python) -> &str {
    match expr {
        Python::Name(name) => &name.id,
        Python::Attribute(member) => &member.attr,
        Python::Subscript(generic) => last_name(&generic.value),
        Python::Call(call) => last_name(&call.func),
        _ => "",
    }
}

impl Reader<'_> {
    pub fn result_annotation(&mut self, expr: &Python) -> ExprId {
        match self.stated(expr) {
            _ if last_name(expr) == "Self" => ExprId::RECEIVER,
            stated => stated,
        }
    }

    /// The annotation of a variable, a parameter or a result.
    pub fn stated(&mut self, expr: &Python) -> ExprId {
        let form = if self.defers_annotations {
            Form::Unevaluated
        } else {
            self.out.form
        };
        let outer = std::mem::replace(&mut self.out.form, form);
        let stated = self.annotation(expr);
        self.out.form = outer;
        stated
    }

    pub fn annotation(&mut self, expr: &Python) -> ExprId {
        match expr {
            Python::StringLiteral(quoted) => self.quoted(quoted),
            Python::NoneLiteral(_) => ExprId::NOTHING,
            Python::BinOp(union) => {
                let (left, right) = (self.annotation(&union.left), self.annotation(&union.right));
                self.out.either(left, right)
            }
            Python::Tuple(ast::ExprTuple { elts, .. })
            | Python::List(ast::ExprList { elts, .. }) => {
                elts.iter().fold(ExprId::NOTHING, |others, one| {
                    let one = self.annotation(one);
                    self.out.either(others, one)
                })
            }
            Python::EllipsisLiteral(_) => ExprId::NOTHING,
            Python::Subscript(generic) => self.generic(generic),
            _ => {
                let class = self.value(expr);
                self.instance(class, last_name(expr))
            }
        }
    }

    fn instance(&mut self, class: ExprId, name: &str) -> ExprId {
        match name {
            "Any" | "object" => ExprId::UNKNOWN,
            _ if is_among(PLAIN, name) && name.starts_with(char::is_lowercase) => ExprId::FOREIGN,
            _ => self.out.add(Expr::Instance(class)),
        }
    }

    fn generic(&mut self, generic: &ast::ExprSubscript) -> ExprId {
        let (class, name) = (self.value(&generic.value), last_name(&generic.value));
        let arguments = match &*generic.slice {
            Python::Tuple(all) => &all.elts[..],
            one => std::slice::from_ref(one),
        };
        match (name, arguments) {
            ("Literal", _) => {
                self.value(&generic.slice);
                return ExprId::UNKNOWN;
            }
            ("Annotated", [stated, notes @ ..]) => {
                notes.iter().for_each(|it| _ = self.value(it));
                return self.annotation(stated);
            }
            _ => {}
        }
        let inner = self.annotation(&generic.slice);
        if is_among(WRAPPERS, name) {
            inner
        } else if let ("type" | "Type", &Expr::Instance(class)) = (name, &self.out.facts[inner]) {
            class
        } else if is_among(COLLECTIONS, name) {
            self.out.add(Expr::List(inner))
        } else if is_among(ITERABLES, name) {
            let list = self.out.add(Expr::List(inner));
            self.out.either(list, ExprId::UNKNOWN)
        } else {
            self.instance(class, name)
        }
    }

    /// A base class, without its type arguments.
    pub fn generic_class(&mut self, expr: &Python) -> ExprId {
        let Python::Subscript(generic) = expr else {
            return self.value(expr);
        };
        self.annotation(&generic.slice);
        self.value(&generic.value)
    }

    fn quoted(&mut self, quoted: &ast::ExprStringLiteral) -> ExprId {
        // With escapes or in several parts, its names have no place of their own in the file.
        let parsed = ruff_python_parser::typing::parse_type_annotation(quoted, self.text);
        let Some(parsed) = parsed.ok().filter(|it| it.kind().is_simple()) else {
            return ExprId::UNKNOWN;
        };
        let outer = std::mem::replace(&mut self.out.form, Form::Quoted);
        let stated = self.annotation(parsed.expression());
        self.out.form = outer;
        stated
    }
}
