//! What moved code uses: its imports go with it, and its helpers are imported.

use std::collections::BTreeMap;

use carve_workspace::Result;

use super::code::{Piece, Relocation, is_eager, refusal, top_level_uses};
use super::cycles::Wish;
use crate::facts::{Expr, Facts, Form, Name, Space, Use};
use crate::project::FileId;
use crate::resolve::{Resolution, Resolver, Symbol};
use crate::rules::{Item, Module, Statement, System, Taken, Timing, Verb};

impl Relocation<'_> {
    pub(super) fn bring_needs(&mut self, piece: Piece) -> Result<()> {
        let facts = self.project.facts(piece.from);
        let mut by_name: BTreeMap<_, Vec<Use>> = BTreeMap::new();
        for (name, used) in top_level_uses(facts).filter(|(_, it)| piece.span.holds(it.span)) {
            by_name.entry(name).or_default().push(*used);
        }
        for (name, uses) in by_name {
            self.bring(piece, name, uses)?;
        }
        let inside = facts.uses.iter().filter(|it| piece.span.holds(it.span));
        if inside.clone().any(|it| it.form == Form::Unevaluated) {
            let future =
                Statement::import("__future__", Item::named("annotations"), Timing::AtLoad);
            let there = self.editor.imports(piece.to);
            if !there.statements.iter().any(|it| it.module == future.module) {
                self.editor.add_to_header(piece.to, future);
            }
        }
        self.respell_inner_imports(piece);
        Ok(())
    }

    fn bring(&mut self, piece: Piece, name: &Name, uses: Vec<Use>) -> Result<()> {
        let (project, facts) = (self.project, self.project.facts(piece.from));
        let home = self.home_of(piece.from, name);
        if home == piece.to {
            return Ok(());
        }
        let here = Resolver::new(project).top_level(piece.from, name);
        let is_bound = facts.named(Facts::TOP, name, Space::all()).next().is_some()
            || !here.referents.is_empty();
        if is_bound && facts.reassigned.contains(name) {
            return Err(refusal(format!(
                "it shares the variable {name}, which is assigned again. Move all the code that uses {name} in one batch"
            )));
        }
        let imports = self.imports_of(piece.from, name);
        let wanted = match &imports[..] {
            _ if !is_bound => Vec::new(),
            [] => vec![self.import_of(piece.to, piece.from, name)],
            all if all.iter().any(|(_, it)| it.timing == Timing::Maybe) => {
                vec![self.import_of(piece.to, piece.from, name)]
            }
            all => Vec::from_iter(
                all.iter()
                    .map(|(_, it)| self.respelled(it, piece.from, piece.to)),
            ),
        };
        if !is_bound && here.is_foreign && !(project.rules.is_builtin)(name) {
            self.warnings.push(format!(
                "{name} comes from a star import, which was not brought along."
            ));
        }
        self.drop_if_unused(piece, name, &imports);
        if self.is_there_already(piece, name, &here, &wanted, &uses)? {
            return Ok(());
        }
        for statement in wanted {
            if imports.is_empty() {
                self.export(piece.from, name);
            }
            let (file, origin, uses) = (piece.to, piece.from, uses.clone());
            self.wishes.push(Wish {
                file,
                statement,
                origin,
                uses,
            });
        }
        Ok(())
    }

    /// Fails if the new file has something else by that name.
    fn is_there_already(
        &mut self,
        piece: Piece,
        name: &Name,
        here: &Resolution,
        wanted: &[Statement],
        uses: &[Use],
    ) -> Result<bool> {
        let (project, facts) = (self.project, self.project.facts(piece.to));
        let there = Resolver::new(project).top_level(piece.to, name);
        let taken = || {
            refusal(format!(
                "it uses {name}, which is something else in {}. Rename one of them first",
                project.path(piece.to)
            ))
        };
        let binding = facts
            .named(Facts::TOP, name, Space::all())
            .next()
            .map(|id| &facts[id]);
        if binding.is_none() && there.referents.is_empty() {
            let is_read = top_level_uses(facts).any(|(used, _)| used == name);
            let is_own = |it: &Statement| self.module_of(piece.to, it) == Some(piece.to);
            return if is_read && !wanted.is_empty() || wanted.iter().any(is_own) {
                Err(taken())
            } else {
                Ok(false)
            };
        }
        let own = self.imports_of(piece.to, name);
        let is_alike = |a: &Statement, b: &Statement| {
            a.items[0].taken == b.items[0].taken
                && (a.module == b.module || a.items[0].taken == Taken::Top)
        };
        let is_same = match here.referents.is_empty() {
            true => wanted
                .iter()
                .any(|it| own.iter().any(|(_, own)| is_alike(own, it))),
            false => here.symbols().eq(there.symbols()),
        };
        if !is_same {
            return Err(taken());
        }
        let is_early = uses
            .iter()
            .any(|it| is_eager(project.facts(piece.from), it));
        if own.is_empty()
            && is_early
            && binding.is_some_and(|it| it.span.start as usize >= piece.landing)
        {
            return Err(refusal(format!(
                "it needs {name} as the file loads. Give a position after {name}"
            )));
        }
        let only_for_types = |it: &Statement| it.timing == Timing::Never || it.items[0].is_type;
        let is_needed_to_run = !wanted.iter().all(only_for_types);
        if self.system(piece.to) == System::Python {
            // `import a.b` binds `a` just as `import a.c` does, and Python lets both stand.
            let covers = |own: &Statement, it: &Statement| {
                own.module == it.module || it.items[0].taken != Taken::Top
            };
            let serves = |own: &Statement| !(only_for_types(own) && is_needed_to_run);
            return Ok(own.is_empty()
                || wanted
                    .iter()
                    .all(|it| own.iter().any(|(_, own)| covers(own, it) && serves(own))));
        }
        let unfit = Vec::from_iter(
            own.iter()
                .filter(|(_, it)| only_for_types(it) && is_needed_to_run),
        );
        for (index, _) in &unfit {
            self.editor
                .statement(piece.to, *index)
                .items
                .retain(|it| it.local != *name);
        }
        Ok(unfit.is_empty())
    }

    /// The top-level statements that import a name, each cut down to that name.
    pub(super) fn imports_of(&mut self, file: FileId, name: &str) -> Vec<(usize, Statement)> {
        let imports = self.editor.imports(file);
        let top = (imports.statements.iter().enumerate())
            .filter(|(_, it)| it.verb == Verb::Import && it.timing != Timing::InFunction);
        Vec::from_iter(top.filter_map(|(index, it)| {
            let items = vec![it.items.iter().find(|item| item.local == name)?.clone()];
            Some((
                index,
                Statement {
                    items,
                    ..it.clone()
                },
            ))
        }))
    }

    /// A statement for `importer`, which takes a top-level name of `file` from wherever it ends up.
    pub(super) fn import_of(&self, importer: FileId, file: FileId, name: &str) -> Statement {
        let facts = self.project.facts(file);
        let is_value = facts.named(Facts::TOP, name, Space::VALUE).next().is_some();
        let is_type = !is_value && facts.named(Facts::TOP, name, Space::TYPE).next().is_some();
        let timing = if is_type {
            Timing::Never
        } else {
            Timing::AtLoad
        };
        let spelling = self.spell(importer, self.home_of(file, name), None);
        Statement::import(&spelling, Item::named(name), timing)
    }

    pub(super) fn module_of(&self, file: FileId, statement: &Statement) -> Option<FileId> {
        match self.project.module(file, statement.module.as_ref()?) {
            Module::File(module) => Some(module),
            _ => None,
        }
    }

    /// An import of `old`, as `new` must write it.
    fn respelled(&self, statement: &Statement, old: FileId, new: FileId) -> Statement {
        let spelling = statement.module.as_deref().unwrap_or("");
        let module = match (self.module_of(old, statement), &statement.items[0].taken) {
            (Some(file), Taken::Named(name)) if self.home_of(file, name) != file => {
                self.spell(new, self.home_of(file, name), None)
            }
            _ => super::files::respell(&self.editor, old, spelling, new),
        };
        Statement {
            module: Some(module.into()),
            ..statement.clone()
        }
    }

    /// Imports inside the code that moves may be relative to where it was.
    fn respell_inner_imports(&mut self, piece: Piece) {
        let (facts, imports) = (
            self.project.facts(piece.from),
            self.editor.imports(piece.from),
        );
        if imports.system == System::Python {
            for (index, it) in imports
                .statements
                .iter()
                .enumerate()
                .filter(|(_, it)| piece.span.holds(it.span))
            {
                let spelling = super::files::respell(
                    &self.editor,
                    piece.from,
                    it.module.as_deref().unwrap_or(""),
                    piece.to,
                );
                if it.module.as_deref() != Some(&spelling) {
                    self.editor.statement(piece.from, index).module = Some(spelling.into());
                }
            }
            return;
        }
        for used in facts.uses.iter().filter(|it| piece.span.holds(it.span)) {
            if let Expr::Module(spelling) | Expr::Required(spelling) = &facts[used.expr] {
                let spelling = super::files::respell(&self.editor, piece.from, spelling, piece.to);
                self.editor.replace(piece.from, used.span.range(), spelling);
            }
        }
    }

    /// Removes an import that only the moved code used, unless others take the name from here.
    fn drop_if_unused(&mut self, piece: Piece, name: &Name, imports: &[(usize, Statement)]) {
        let (project, facts) = (self.project, self.project.facts(piece.from));
        let stays = |(used, at): (&Name, &Use)| {
            used == name && self.home(piece.from, at.span) == piece.from
        };
        if imports.iter().any(|(_, it)| it.timing == Timing::Maybe)
            || top_level_uses(facts).any(stays)
        {
            return;
        }
        let takes_it = |file: FileId| {
            let (facts, mut resolver) = (project.facts(file), Resolver::new(project));
            facts.exprs().any(|it| match it {
                Expr::Member {
                    object, name: own, ..
                } if own == name => resolver
                    .resolve(file, *object)
                    .symbols()
                    .any(|it| it == Symbol::Module(piece.from)),
                _ => false,
            })
        };
        let is_passed_on = facts.exports == Facts::TOP
            && !imports.is_empty()
            && (crate::paths::stem(project.path(piece.from).as_str()) == "__init__"
                || self.has_star_importers(piece.from)
                || project.mentioning(name).into_iter().any(takes_it));
        for (index, _) in imports.iter().filter(|_| !is_passed_on) {
            self.editor
                .statement(piece.from, *index)
                .items
                .retain(|it| it.local != *name);
        }
    }
}
