//! Writing down [`Facts`] during one walk of a syntax tree.

use super::{
    Binding, BindingId, Expr, ExprId, Facts, Form, Meaning, Scope, ScopeId, ScopeKind, Space, Span,
    Traits, Use,
};

pub(crate) struct Builder {
    pub facts: Facts,
    /// Where plain names are looked up and bound just now.
    pub scope: ScopeId,
    /// Of the uses that are noted from now on.
    pub form: Form,
}

impl Builder {
    pub fn new() -> Self {
        let mut builder = Self {
            facts: Facts::default(),
            scope: Facts::TOP,
            form: Form::Plain,
        };
        builder.facts.exprs = vec![Expr::Unknown, Expr::Foreign, Expr::Nothing, Expr::Receiver];
        builder.new_scope(ScopeKind::Module, None);
        builder
    }

    pub fn finish(self, is_partial: bool) -> Facts {
        let mut facts = self.facts;
        let mut sorted: Vec<_> = facts.bindings().map(|(id, _)| id).collect();
        sorted.sort_by_key(|&id| (facts[id].scope, facts[id].name.as_str()));
        facts.exprs.shrink_to_fit();
        facts.uses.shrink_to_fit();
        Facts {
            sorted,
            is_partial,
            ..facts
        }
    }

    pub fn new_scope(&mut self, kind: ScopeKind, parent: Option<ScopeId>) -> ScopeId {
        self.facts.scopes.push(Scope {
            kind,
            parent,
            bases: Vec::new(),
            stars: Vec::new(),
        });
        ScopeId(self.facts.scopes.len() as u32 - 1)
    }

    /// Opens a scope inside the current one, which it returns for the caller to go back to.
    pub fn enter(&mut self, kind: ScopeKind) -> ScopeId {
        let inner = self.new_scope(kind, Some(self.scope));
        std::mem::replace(&mut self.scope, inner)
    }

    pub fn scope_mut(&mut self, scope: ScopeId) -> &mut Scope {
        &mut self.facts.scopes[scope.0 as usize]
    }

    pub fn import_all(&mut self, scope: ScopeId, module: ExprId) {
        self.scope_mut(scope).stars.push(module);
    }

    pub fn bindings_mut(&mut self) -> &mut [Binding] {
        &mut self.facts.bindings
    }

    pub fn add(&mut self, expr: Expr) -> ExprId {
        use Expr::{Call, Element, Instance, New};
        if let Call(ExprId::UNKNOWN)
        | New(ExprId::UNKNOWN)
        | Instance(ExprId::UNKNOWN)
        | Element(ExprId::UNKNOWN) = expr
        {
            return ExprId::UNKNOWN;
        }
        self.facts.exprs.push(expr);
        ExprId(self.facts.exprs.len() as u32 - 1)
    }

    pub fn either(&mut self, first: ExprId, second: ExprId) -> ExprId {
        match (first, second) {
            (ExprId::NOTHING, only) | (only, ExprId::NOTHING) => only,
            _ if first == second => first,
            _ => self.add(Expr::Either(first, second)),
        }
    }

    pub fn instance_of_scope(&mut self, scope: ScopeId) -> ExprId {
        let class = self.add(Expr::Scope(scope));
        self.add(Expr::Instance(class))
    }

    /// Notes that `expr` is written as a name at `span`.
    pub fn note(&mut self, span: Span, expr: Expr) -> ExprId {
        let (expr, form) = (self.add(expr), self.form);
        self.facts.uses.push(Use { span, expr, form });
        expr
    }

    /// Runs `read`, whose uses have this form.
    pub fn with_form<T>(&mut self, form: Form, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.form, form);
        let result = read(self);
        self.form = outer;
        result
    }

    /// A plain name in the current scope, without noting a use.
    pub fn lookup(&self, name: &str, at: u32, space: Space) -> Expr {
        Expr::Name {
            name: name.into(),
            scope: self.scope,
            space,
            at,
        }
    }

    pub fn name(&mut self, name: &str, span: Span, space: Space) -> ExprId {
        self.note(span, self.lookup(name, span.start, space))
    }

    pub fn member(&mut self, object: ExprId, name: &str, span: Span, space: Space) -> ExprId {
        let name = name.into();
        self.note(
            span,
            Expr::Member {
                object,
                name,
                space,
            },
        )
    }

    /// Notes a name that is a member of `object` if that has one such.
    pub fn member_or_name(&mut self, object: ExprId, name: &str, span: Span, space: Space) {
        let member = self.implied_member(object, name, space);
        let plain = self.add(self.lookup(name, span.start, space));
        self.note(span, Expr::Otherwise(member, plain));
    }

    /// A member that is used without being written, like `__enter__`.
    pub fn implied_member(&mut self, object: ExprId, name: &str, space: Space) -> ExprId {
        self.add(Expr::Member {
            object,
            name: name.into(),
            space,
        })
    }

    /// Binds a name for all of `scope`. The caller may narrow that in the result.
    pub fn bind_in(
        &mut self,
        scope: ScopeId,
        name: &str,
        span: Span,
        space: Space,
        meaning: Meaning,
    ) -> &mut Binding {
        if span.start < span.end {
            let id = BindingId(self.facts.bindings.len() as u32);
            self.note(span, Expr::Bound(id));
        }
        self.facts.bindings.push_mut(Binding {
            name: name.into(),
            span,
            scope,
            space,
            meaning,
            traits: Traits::empty(),
            visible_from: 0,
            prevails: Span::default(),
        })
    }

    pub fn bind(&mut self, name: &str, span: Span, space: Space, meaning: Meaning) -> &mut Binding {
        self.bind_in(self.scope, name, span, space, meaning)
    }

    /// Binds a local variable, which hides any other of its name from offset `from` on.
    pub fn bind_from(&mut self, name: &str, span: Span, space: Space, value: ExprId, from: u32) {
        let binding = self.bind(name, span, space, Meaning::Assigned(value));
        binding.visible_from = from;
        binding.prevails = Span {
            start: from,
            end: u32::MAX,
        };
    }
}
