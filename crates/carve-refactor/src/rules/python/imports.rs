//! Python's imports, and `__all__`.

use ruff_python_ast as ast;

use super::reader::{Reader, span};
use crate::facts::{Expr, ExprId, Facts, Form, Meaning, Space, Span, Traits};

impl Reader<'_> {
    /// Notes each step of a dotted name as a use of a module. Returns the first and the last.
    fn modules(&mut self, dots: &str, dotted: &ast::Identifier) -> (ExprId, ExprId) {
        let (all, mut steps) = (span(dotted), Vec::new());
        let (mut spelling, mut start) = (dots.to_owned(), all.start);
        for step in self.text[all.range()].split('.') {
            let end = start + step.len() as u32;
            spelling += step.trim();
            let module = Expr::Module(spelling.as_str().into());
            steps.push(self.out.note(Span { start, end }, module));
            spelling.push('.');
            start = end + 1;
        }
        (steps[0], steps[steps.len() - 1])
    }

    /// Without `as`, the name that is bound is the one that was just noted as a use.
    fn bind_import(&mut self, alias: &ast::Alias, name: &str, target: ExprId) {
        let (name, at) = match &alias.asname {
            Some(other) => (other.as_str(), span(other)),
            None => (name, Span::default()),
        };
        self.bind(name, at, Meaning::Link(target), span(alias).end);
    }

    pub fn import(&mut self, import: &ast::StmtImport) {
        for alias in &import.names {
            let (first, last) = self.modules("", &alias.name);
            let top = alias.name.split('.').next().unwrap_or("");
            self.bind_import(
                alias,
                top,
                if alias.asname.is_some() { last } else { first },
            );
        }
    }

    pub fn import_from(&mut self, import: &ast::StmtImportFrom) {
        let dots = ".".repeat(import.level as usize);
        let module = match &import.module {
            Some(dotted) => self.modules(&dots, dotted).1,
            None => self.out.add(Expr::Module(dots.into())),
        };
        let is_future = import.module.as_ref().is_some_and(|it| it == "__future__");
        for alias in &import.names {
            self.defers_annotations |= is_future && alias.name.as_str() == "annotations";
            if alias.name.as_str() == "*" {
                self.out.import_all(self.frame.scope, module);
            } else {
                let target =
                    (self.out).member(module, &alias.name, span(&alias.name), Space::VALUE);
                self.bind_import(alias, &alias.name, target);
            }
        }
    }

    /// If `target` is `__all__`, notes the names in `value` as uses.
    pub fn list_exports(&mut self, target: &ast::Expr, value: &ast::Expr) {
        let is_all = matches!(target, ast::Expr::Name(name) if name.id == "__all__");
        if !is_all || self.out.scope != Facts::TOP {
            return;
        }
        let (names, is_whole) = self.public.get_or_insert((Vec::new(), true));
        match value {
            ast::Expr::StringLiteral(string) => {
                let name = string.value.to_str();
                names.push(name.into());
                if let Some(only) = string.as_single_part_string() {
                    let at = span(&only.content_range());
                    let listed = self.out.lookup(name, u32::MAX - 1, Space::VALUE);
                    self.out.with_form(Form::Listed, |out| out.note(at, listed));
                }
            }
            ast::Expr::List(ast::ExprList { elts, .. })
            | ast::Expr::Tuple(ast::ExprTuple { elts, .. }) => {
                elts.iter().for_each(|it| self.list_exports(target, it));
            }
            ast::Expr::BinOp(sum) => {
                self.list_exports(target, &sum.left);
                self.list_exports(target, &sum.right);
            }
            _ => *is_whole = false,
        }
    }

    /// Marks the top-level names that a star import leaves out.
    pub fn mark_private_names(&mut self) {
        let (listed, is_whole) = self.public.take().unwrap_or_default();
        let listed: rustc_hash::FxHashSet<_> = listed.into_iter().collect();
        for binding in self.out.bindings_mut() {
            let is_left_out = is_whole || binding.name.starts_with('_');
            if binding.scope == Facts::TOP && is_left_out && !listed.contains(&binding.name) {
                binding.traits |= Traits::PRIVATE;
            }
        }
    }
}
