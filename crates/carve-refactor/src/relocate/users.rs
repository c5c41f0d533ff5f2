//! Leading the users of a moved definition to its new file.
//!
//! A use that cannot be repointed, as through a star import, is served by the old file passing the
//! name on. So no user is ever left without it.

use carve_workspace::{Located, Result};

use super::code::{Piece, Relocation, is_eager, refusal, top_level_uses};
use super::cycles::Wish;
use crate::facts::{Binding, Expr, ExprId, Facts, Form, Name, Space, Span, Use};
use crate::plan::listed;
use crate::project::FileId;
use crate::references::{Hit, Wanted};
use crate::resolve::{Resolver, Symbol};
use crate::rules::{Statement, System, Taken, Verb};

impl Relocation<'_> {
    pub(super) fn lead_users(&mut self, piece: Piece, binding: &Binding) -> Result<()> {
        let (project, name) = (self.project, &binding.name);
        self.check_movable(piece, name)?;
        let facts = project.facts(piece.from);
        let mut is_passed_on = self.has_star_importers(piece.from)
            && facts
                .named(facts.exports, name, Space::all())
                .next()
                .is_some();
        let mut has_importers = false;
        for file in project
            .mentioning(name)
            .into_iter()
            .filter(|&it| it != piece.from)
        {
            let repointed = self.repoint_imports(piece, name, file)?;
            has_importers |= !repointed.is_empty() && file != piece.to;
            for used in self.taken_from(file, piece.from, name) {
                has_importers = true;
                is_passed_on |= !repointed.iter().any(|it| it.holds(used.span))
                    && !self.unqualify(piece, name, file, used);
            }
        }
        let was_exported = self.leave(piece, name, is_passed_on);
        if has_importers || was_exported {
            self.export(piece.from, name);
        }
        self.warn_of_strings(piece, binding)
    }

    fn check_movable(&mut self, piece: Piece, name: &Name) -> Result<()> {
        let (project, facts) = (self.project, self.project.facts(piece.from));
        let stays = |span| self.home(piece.from, span) != piece.to;
        if facts
            .named(Facts::TOP, name, Space::all())
            .any(|id| stays(facts[id].span))
        {
            return Err(refusal(format!(
                "{name} is defined or assigned more than once. Move all of those in one batch"
            )));
        }
        if facts.reassigned.contains(name)
            && top_level_uses(facts).any(|(it, used)| it == name && stays(used.span))
        {
            return Err(refusal(format!(
                "{name} is assigned again. Move all the code that uses it in one batch"
            )));
        }
        if project
            .written(piece.from, piece.span)
            .starts_with("export default")
        {
            return Err(refusal(format!(
                "{name} is its file's default export. Move the file, or make it a named export first"
            )));
        }
        let (there, path) = (project.facts(piece.to), project.path(piece.to));
        let theirs = Resolver::new(project).top_level(piece.to, name);
        let is_ours = theirs
            .symbols()
            .any(|it| matches!(it, Symbol::Defined(def) if def.0 == piece.from));
        let mut uses = top_level_uses(there).filter(|(it, _)| *it == name);
        let is_bound = [Facts::TOP, there.exports]
            .iter()
            .any(|&it| there.named(it, name, Space::all()).next().is_some());
        let is_passed_on = self.editor.imports(piece.to).statements.iter().any(|it| {
            it.verb == Verb::Export
                && self.module_of(piece.to, it) == Some(piece.from)
                && it.items.iter().any(|it| it.local == *name)
        });
        if !is_ours && !is_passed_on && (is_bound || uses.next().is_some()) {
            return Err(refusal(format!(
                "{name} is taken in {path}. Rename one of them first"
            )));
        }
        let qualified = self.taken_from(piece.to, piece.from, name);
        let qualified = qualified.iter().filter_map(|it| root_of(there, it.expr));
        let is_early = |it: &&Use| {
            (it.span.start as usize) < piece.landing
                && it.form != Form::Listed
                && is_eager(there, it)
        };
        match uses.map(|(_, it)| it).chain(qualified).find(is_early) {
            Some(early) => {
                let place = project.place(piece.to, early.span);
                Err(refusal(format!(
                    "{place} needs {name} as the file loads. Give a position before that"
                )))
            }
            None => Ok(()),
        }
    }

    /// Returns the spans of the items that took `name` from its old file.
    fn repoint_imports(&mut self, piece: Piece, name: &Name, file: FileId) -> Result<Vec<Span>> {
        let (imports, mut spans) = (self.editor.imports(file), Vec::new());
        for (index, statement) in imports.statements.iter().enumerate() {
            let Some(module) = self.module_of(file, statement) else {
                continue;
            };
            for item in statement
                .items
                .iter()
                .filter(|it| it.taken == Taken::Named(name.clone()))
            {
                // The new file must not import it by any route, and others may go on with theirs.
                let is_ours = |it| matches!(it, Symbol::Defined(def) if def.0 == piece.from);
                if module != piece.from
                    && !(file == piece.to
                        && Resolver::new(self.project)
                            .exported(module, name)
                            .symbols()
                            .any(is_ours))
                {
                    continue;
                }
                spans.push(item.span);
                self.editor
                    .statement(file, index)
                    .items
                    .retain(|it| it.span != item.span);
                if file != piece.to {
                    let home = self.home(file, statement.span);
                    let like = statement
                        .module
                        .as_deref()
                        .filter(|it| it.starts_with('.') || imports.system == System::Python);
                    let new = Statement {
                        module: Some(self.spell(home, piece.to, like).into()),
                        items: vec![item.clone()],
                        ..statement.clone()
                    };
                    self.add_repointed(file, index, new, name)?;
                } else if item.local != *name {
                    let place = self.project.place(file, item.span);
                    return Err(refusal(format!(
                        "{place} imports it as {}. Drop that alias first",
                        item.local
                    )));
                } else if statement.verb == Verb::Export {
                    self.export(piece.from, name);
                }
            }
        }
        Ok(spans)
    }

    /// The uses in `file` that take `name` straight from `module`.
    fn taken_from(&self, file: FileId, module: FileId, name: &Name) -> Vec<Use> {
        let (facts, mut resolver) = (self.project.facts(file), Resolver::new(self.project));
        let mut is_taken = |used: &&Use| {
            matches!(&facts[used.expr], Expr::Member { object, name: own, .. }
                if own == name && resolver.is_module(file, *object, module))
        };
        facts
            .uses
            .iter()
            .filter(|it| is_taken(it))
            .copied()
            .collect()
    }

    /// Turns `old.name` into `name`, with an import. Returns whether it could.
    fn unqualify(&mut self, piece: Piece, name: &Name, file: FileId, used: Use) -> bool {
        let (facts, text) = (self.project.facts(file), self.project.text(file));
        let Some(root) = root_of(facts, used.expr)
            .filter(|_| used.form == Form::Plain || used.form == Form::Unevaluated)
        else {
            return false;
        };
        let after = text[used.span.end as usize..].trim_start();
        let is_assigned =
            after.starts_with('=') && !after.starts_with("==") || facts.reassigned.contains(name);
        let is_taken = facts
            .bindings()
            .any(|(_, it)| it.name == *name && !facts[it.scope].has_members())
            || top_level_uses(facts).any(|(it, _)| it == name);
        let range = root.span.start as usize..used.span.end as usize;
        // In `const { name: other } = old` the name comes first, so there is no such text.
        let is_dotted = (text.get(range.clone())).is_some_and(|it| {
            it.chars()
                .all(|c| crate::words::is_word(c) || c == '.' || c == '$')
        });
        if is_assigned || is_taken || !is_dotted || self.home(file, used.span) != file {
            return false;
        }
        self.editor.replace(file, range, name.to_string());
        if file != piece.to {
            self.wish_for(file, piece, name, vec![*root]);
        }
        true
    }

    fn wish_for(&mut self, file: FileId, piece: Piece, name: &Name, uses: Vec<Use>) {
        let statement = self.import_of(file, piece.from, name);
        self.wishes.push(Wish {
            file,
            statement,
            origin: file,
            uses,
        });
    }

    /// Mends the old file. Returns whether the new one must export the name for its sake.
    fn leave(&mut self, piece: Piece, name: &Name, is_passed_on: bool) -> bool {
        let (facts, imports) = (
            self.project.facts(piece.from),
            self.editor.imports(piece.from),
        );
        let mut uses = Vec::from_iter(
            top_level_uses(facts)
                .filter(|(it, used)| *it == name && self.home(piece.from, used.span) == piece.from)
                .map(|it| *it.1),
        );
        let mut is_listed = false;
        for (index, list) in imports
            .statements
            .iter()
            .enumerate()
            .filter(|(_, it)| it.module.is_none())
        {
            for item in list
                .items
                .iter()
                .filter(|it| it.local == *name && it.taken == Taken::Named(name.clone()))
            {
                is_listed = true;
                if !is_passed_on {
                    self.editor
                        .statement(piece.from, index)
                        .items
                        .retain(|it| it.span != item.span);
                    uses.retain(|it| !item.span.holds(it.span));
                }
            }
        }
        if is_passed_on && imports.system == System::EsModules && !is_listed {
            let statement = Statement {
                verb: Verb::Export,
                ..self.import_of(piece.from, piece.from, name)
            };
            self.editor.add_to_header(piece.from, statement);
        } else if is_passed_on {
            uses.push(Use {
                span: Span::default(),
                expr: ExprId::UNKNOWN,
                form: Form::Listed,
            });
        }
        if is_passed_on {
            let path = self.project.path(piece.from);
            self.warnings.push(format!(
                "{path} passes {name} on, for users that could not be repointed."
            ));
        }
        let is_needed = is_listed || is_passed_on || !uses.is_empty();
        if !uses.is_empty() {
            self.wish_for(piece.from, piece, name, uses);
        }
        is_needed
    }

    pub(super) fn has_star_importers(&mut self, module: FileId) -> bool {
        let project = self.project;
        let may_have = |&file: &FileId| {
            ["import *", "export *", "require("]
                .iter()
                .any(|it| project.text(file).contains(it))
        };
        project.files().filter(may_have).any(|file| {
            let mut stars = project.facts(file).scopes().flat_map(|(_, it)| &it.stars);
            stars.any(|&star| Resolver::new(project).is_module(file, star, module))
        })
    }

    fn warn_of_strings(&mut self, piece: Piece, binding: &Binding) -> Result<()> {
        let Some(document) = self.project.document(piece.from) else {
            return Ok(());
        };
        let node = document.node_around(binding.span.range()).named_ancestor();
        let node = Located::file(self.project.path(piece.from), &document).with(node);
        let hits = Wanted::of(&node)
            .map(|it| it.beside(self.project))
            .transpose()?;
        let places = hits.iter().flatten().map(Hit::describe);
        self.warnings
            .extend(listed("Left to fix", places.collect()));
        Ok(())
    }
}

/// The use of the plain name that a chain of members starts with.
pub(super) fn root_of(facts: &Facts, mut expr: ExprId) -> Option<&Use> {
    while let Expr::Member { object, .. } = facts[expr] {
        expr = object;
    }
    (facts.uses.iter()).find(|it| it.expr == expr && matches!(facts[expr], Expr::Name { .. }))
}
