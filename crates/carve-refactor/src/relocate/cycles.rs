//! Placing new imports so that no file needs a name before its own file has run.

use carve_workspace::Result;
use rustc_hash::FxHashSet;

use super::code::{Relocation, is_eager, is_unevaluated, refusal};
use crate::facts::Use;
use crate::paths;
use crate::project::FileId;
use crate::rules::{Module, Statement, System, Taken, Timing};

/// An import that a file needs.
pub(super) struct Wish {
    pub file: FileId,
    pub statement: Statement,
    /// The file in which the uses stand now.
    pub origin: FileId,
    pub uses: Vec<Use>,
}

impl Relocation<'_> {
    pub(super) fn grant_wishes(&mut self) -> Result<()> {
        let project = self.project;
        let is_urgent = |it: &Wish| {
            it.uses
                .iter()
                .any(|used| is_eager(project.facts(it.origin), used))
        };
        let mut wishes = std::mem::take(&mut self.wishes);
        // An import that cannot wait gets the first claim to the top of its file.
        wishes.sort_by_key(|it| (!is_urgent(it), it.origin == it.file));
        for wish in wishes {
            let is_circular = wish.statement.timing != Timing::Never
                && self.closes_cycle(wish.file, &wish.statement);
            match self.system(wish.file) {
                System::Python if is_circular && !is_urgent(&wish) => self.defer(wish)?,
                system if is_circular && (is_urgent(&wish) || system == System::CommonJs) => {
                    return Err(self.circular(wish.file, &wish.statement.items[0].local));
                }
                _ => {
                    self.warn_if_guarded(wish.file, &wish.statement);
                    self.editor.add_to_header(wish.file, wish.statement);
                }
            }
        }
        Ok(())
    }

    /// Puts a repointed import where the old one was.
    pub(super) fn add_repointed(
        &mut self,
        file: FileId,
        index: usize,
        new: Statement,
        name: &str,
    ) -> Result<()> {
        let runs_at_load = matches!(new.timing, Timing::AtLoad | Timing::Maybe);
        if runs_at_load && self.system(file) != System::EsModules && self.closes_cycle(file, &new) {
            return Err(self.circular(file, name));
        }
        self.warn_if_guarded(file, &new);
        self.editor.add_below(file, index, new);
        Ok(())
    }

    /// A module that its neighbours import only lazily, or on one system, may be unfit to load.
    fn warn_if_guarded(&mut self, file: FileId, statement: &Statement) {
        let (project, module) = (self.project, self.module_of(file, statement));
        let Some(module) = module.filter(|_| statement.timing == Timing::AtLoad) else {
            return;
        };
        let (path, mut timings) = (project.path(module).as_str(), Vec::new());
        for other in project.mentioning(paths::stem(path)) {
            if paths::holds(paths::parent(path), project.path(other).as_str()) {
                let imports = self.editor.imports(other);
                let loading = (imports.statements.iter())
                    .filter(|it| self.loaded_by(other, it).contains(&module));
                timings.extend(
                    loading
                        .map(|it| it.timing)
                        .filter(|it| *it != Timing::Never),
                );
            }
        }
        let warning =
            format!("{path} was imported only lazily or in some cases. Now it always is.");
        if !timings.is_empty()
            && !timings.contains(&Timing::AtLoad)
            && !self.warnings.contains(&warning)
        {
            self.warnings.push(warning);
        }
    }

    fn circular(&self, file: FileId, name: &str) -> carve_workspace::Error {
        let path = self.project.path(file);
        refusal(format!(
            "{path} would import {name} from a file that leads back to it. Move what they share in the same batch, or choose another file"
        ))
    }

    /// Imports inside each function that uses the name, and for the type checker.
    fn defer(&mut self, wish: Wish) -> Result<()> {
        let (facts, imports) = (
            self.project.facts(wish.origin),
            self.editor.imports(wish.origin),
        );
        for used in &wish.uses {
            if is_unevaluated(facts, used) {
                let timing = Timing::Never;
                self.editor.add_to_header(
                    wish.file,
                    Statement {
                        timing,
                        ..wish.statement.clone()
                    },
                );
                continue;
            }
            let body = (imports.bodies.iter())
                .find(|(start, all)| all.holds(used.span) && *start <= used.span.start as usize);
            let (start, _) =
                body.ok_or_else(|| self.circular(wish.file, &wish.statement.items[0].local))?;
            self.editor.add_above(wish.origin, *start, &wish.statement);
        }
        Ok(())
    }

    /// Whether loading what a statement imports leads back to `file`.
    fn closes_cycle(&mut self, file: FileId, statement: &Statement) -> bool {
        let (mut pending, mut seen) = (self.loaded_by(file, statement), FxHashSet::default());
        while let Some(next) = pending.pop() {
            if next == file {
                return true;
            } else if seen.insert(next) {
                let all = self.editor.statements(next).into_iter();
                let at_load = all.filter(|it| matches!(it.timing, Timing::AtLoad | Timing::Maybe));
                pending.extend(at_load.flat_map(|it| self.loaded_by(next, &it)));
            }
        }
        false
    }

    fn loaded_by(&self, file: FileId, statement: &Statement) -> Vec<FileId> {
        let (project, dialect) = (self.project, self.editor.dialect);
        let Some(module) = statement.module.as_ref().map(|it| project.module(file, it)) else {
            return Vec::new();
        };
        let modules = statement.items.iter().map(|item| match &item.taken {
            Taken::Named(name) => project.layout().submodule(project, &module, name),
            _ => None,
        });
        let mut modules = Vec::from_iter(modules.map(|it| it.unwrap_or(module.clone())));
        modules.extend(statement.items.is_empty().then_some(module));
        let files = modules.into_iter().filter_map(|it| match it {
            Module::File(loaded) => Some(loaded),
            _ => None,
        });
        Vec::from_iter(
            files.flat_map(|it| [vec![it], dialect.run_before(project, file, it)].concat()),
        )
    }
}
