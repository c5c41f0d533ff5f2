//! The state of a walk over a Python file, and how names are bound in it.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, PySourceType};
use ruff_text_size::{Ranged, TextRange};

use crate::facts::{
    Builder, ExprId, Facts, Meaning, Name, ScopeId, ScopeKind, Space, Span, Traits,
};

pub(super) fn read(text: &str) -> Facts {
    let parsed = ruff_python_parser::parse_unchecked_source(text, PySourceType::Python);
    let mut reader = Reader {
        text,
        out: Builder::new(),
        frame: Frame::new(Facts::TOP),
        public: None,
        defers_annotations: false,
    };
    reader.statements(parsed.suite());
    reader.mark_private_names();
    reader.out.finish(parsed.has_invalid_syntax())
}

pub(super) fn span(node: &impl Ranged) -> Span {
    let range: TextRange = node.range();
    Span {
        start: range.start().into(),
        end: range.end().into(),
    }
}

pub(super) struct Reader<'t> {
    pub text: &'t str,
    pub out: Builder,
    pub frame: Frame,
    /// The names in `__all__`, and whether those are all of them.
    pub public: Option<(Vec<Name>, bool)>,
    pub defers_annotations: bool,
}

/// What is known inside one body of a module, class or function.
pub(super) struct Frame {
    /// Where assignments bind. Inside a comprehension, it is not the innermost scope.
    pub scope: ScopeId,
    /// The class of the method that this is, or is inside.
    pub class: Option<ScopeId>,
    /// What that method calls its first parameter.
    pub receiver: Option<Name>,
    /// Where the block that is being read ends.
    pub block_end: u32,
    /// Where the outermost loop around it starts.
    pub loop_start: Option<u32>,
    /// The names that `global` and `nonlocal` give to another scope.
    pub borrowed: Vec<(Name, ScopeId)>,
    /// What `isinstance` has shown variables to be.
    pub narrowed: Vec<(Name, ExprId)>,
    pub returns: ExprId,
}

impl Frame {
    pub fn new(scope: ScopeId) -> Self {
        Self {
            scope,
            class: None,
            receiver: None,
            block_end: u32::MAX,
            loop_start: None,
            borrowed: Vec::new(),
            narrowed: Vec::new(),
            returns: ExprId::NOTHING,
        }
    }
}

impl Reader<'_> {
    /// Binds a name once the code up to offset `after` has run.
    pub fn bind(&mut self, name: &str, at: Span, meaning: Meaning, after: u32) {
        let frame = &mut self.frame;
        frame.narrowed.retain(|(narrowed, _)| narrowed != name);
        if let Some(&(_, scope)) = frame.borrowed.iter().find(|(it, _)| it == name) {
            let binding = self.out.bind_in(scope, name, at, Space::VALUE, meaning);
            binding.traits = Traits::REMOTE;
            return;
        }
        let binding = (self.out).bind_in(frame.scope, name, at, Space::VALUE, meaning);
        binding.visible_from = frame.loop_start.unwrap_or(after);
        binding.prevails = Span {
            start: after,
            end: frame.block_end,
        };
    }

    /// Binds the names in the target of an assignment, a loop or a `with`.
    pub fn assign(&mut self, target: &ast::Expr, meaning: Meaning, after: u32) {
        let unknown = Meaning::Assigned(ExprId::UNKNOWN);
        match target {
            ast::Expr::Name(name) => self.bind(&name.id, span(name), meaning, after),
            ast::Expr::Tuple(ast::ExprTuple { elts, .. })
            | ast::Expr::List(ast::ExprList { elts, .. }) => {
                elts.iter().for_each(|it| self.assign(it, unknown, after));
            }
            ast::Expr::Starred(rest) => self.assign(&rest.value, unknown, after),
            ast::Expr::Attribute(ast::ExprAttribute { value, attr, .. })
                if self.is_receiver(value)
                    && let Some(class) = self.frame.class =>
            {
                self.value(value);
                let binding = (self.out).bind_in(class, attr, span(attr), Space::VALUE, meaning);
                binding.traits = Traits::ATTRIBUTE;
            }
            other => _ = self.value(other),
        }
    }

    pub fn is_receiver(&self, expr: &ast::Expr) -> bool {
        matches!((expr, &self.frame.receiver), (ast::Expr::Name(it), Some(own)) if it.id == **own)
    }

    /// The scope that code nested here sees. A class's names are not among them.
    pub fn enclosing(&self) -> ScopeId {
        let facts = &self.out.facts;
        let mut scopes = std::iter::successors(Some(self.out.scope), |&it| facts[it].parent);
        (scopes.find(|&it| !facts[it].has_members())).unwrap_or(Facts::TOP)
    }

    /// Reads a body that has a scope of its own. Returns its frame as it was at the end.
    pub fn within(&mut self, frame: Frame, read: impl FnOnce(&mut Self)) -> Frame {
        let outer_scope = std::mem::replace(&mut self.out.scope, frame.scope);
        let outer = std::mem::replace(&mut self.frame, frame);
        read(self);
        self.out.scope = outer_scope;
        std::mem::replace(&mut self.frame, outer)
    }

    /// The frame of a function, a lambda or a comprehension that is written here.
    pub fn inner_frame(&mut self, kind: ScopeKind) -> Frame {
        let parent = self.enclosing();
        Frame {
            class: self.frame.class,
            receiver: self.frame.receiver.clone(),
            ..Frame::new(self.out.new_scope(kind, Some(parent)))
        }
    }
}

/// The walk through whatever has no rule of its own.
impl<'a> Visitor<'a> for Reader<'_> {
    fn visit_stmt(&mut self, statement: &'a ast::Stmt) {
        self.statement(statement);
    }

    fn visit_body(&mut self, body: &'a [ast::Stmt]) {
        self.block(body);
    }

    fn visit_expr(&mut self, expr: &'a ast::Expr) {
        self.value(expr);
    }

    fn visit_pattern(&mut self, pattern: &'a ast::Pattern) {
        let name = match pattern {
            ast::Pattern::MatchAs(it) => it.name.as_ref(),
            ast::Pattern::MatchStar(it) => it.name.as_ref(),
            ast::Pattern::MatchMapping(it) => it.rest(),
            ast::Pattern::MatchClass(it) => {
                let class = self.value(&it.cls);
                for item in &it.arguments.items {
                    if let ast::PatternOrKeyword::Keyword(keyword) = item {
                        (self.out).member(class, &keyword.attr, span(&keyword.attr), Space::VALUE);
                    }
                }
                return self.visit_pattern_arguments(&it.arguments);
            }
            _ => None,
        };
        visitor::walk_pattern(self, pattern);
        if let Some(name) = name {
            let at = span(name);
            self.bind(name, at, Meaning::Assigned(ExprId::UNKNOWN), at.end);
        }
    }
}
