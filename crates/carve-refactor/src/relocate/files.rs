//! Moving files and folders: their importers are repointed, and so are their own imports.

use std::collections::BTreeMap;

use carve_workspace::{Located, Result, View, WorkspacePath};

use super::editor::Editor;
use super::users::root_of;
use crate::facts::Expr;
use crate::paths;
use crate::plan::{Draft, listed};
use crate::project::{FileId, Project};
use crate::references::{self, Hit, Wanted};
use crate::resolve::{Resolver, Symbol};
use crate::rules::{Former, Item, Module, Place, Rules, Statement, System, Taken};

pub(super) struct FileMove {
    pub index: usize,
    pub from: WorkspacePath,
    pub to: WorkspacePath,
}

impl FileMove {
    /// False if code gets a name that no import could spell.
    fn stays_a_module(&self, project: &Project) -> bool {
        let is_code = |path| project.rules.covers(project.view.workspace.language(path));
        let mut new_names = self
            .to
            .names()
            .filter(|it| !self.from.names().any(|old| old == *it));
        let can_spell = |name| project.rules.dialect.is_none_or(|it| it.can_spell(name));
        (!is_code(&self.from) || is_code(&self.to)) && new_names.all(can_spell)
    }
}

struct Mover<'p> {
    editor: Editor<'p>,
    moves: Vec<&'p FileMove>,
    /// The places that it could not repoint.
    left: Vec<String>,
}

/// Adds to `draft` what the moves mean for the files of one language.
pub(super) fn follow(
    view: &View,
    rules: &'static Rules,
    moves: &[FileMove],
    draft: &mut Draft,
) -> Result<()> {
    let entries = view.entries_of(&view.root())?;
    let own = entries
        .iter()
        .filter(|it| rules.covers(view.workspace.language_of(it)));
    let moved: Vec<_> = (own
        .clone()
        .filter(|it| moves.iter().any(|moved| moved.from.holds(&it.path))))
    .collect();
    if own.count() == 0 || moved.is_empty() && !rules.imports_any_file {
        return Ok(());
    }
    let project = Project::of(view, rules, None)?;
    let moved = moved.into_iter().filter_map(|it| view.file(&it.path).ok());
    let Some(dialect) = rules.dialect else {
        let paths = moved.map(|it| it.path.to_string()).collect();
        draft.remarks.warnings.extend(listed(
            "Check the package or module declarations and the importers of",
            paths,
        ));
        return Ok(());
    };
    let (moves, lost): (Vec<_>, Vec<_>) = moves.iter().partition(|it| it.stays_a_module(&project));
    let lost = Vec::from_iter(lost.iter().map(|it| it.to.to_string()));
    draft
        .remarks
        .warnings
        .extend(listed("Imports were not updated, as none can name", lost));
    let Some(first) = moves.first().map(|it| it.index) else {
        return Ok(());
    };
    let mut mover = Mover {
        editor: Editor::new(&project, dialect),
        moves,
        left: Vec::new(),
    };
    view.each(&Vec::from_iter(project.files()), |&file| {
        _ = project.facts(file)
    })?;
    for file in project.files() {
        if project.facts(file).is_partial && mover.is_concerned(file) {
            mover
                .left
                .push(format!("{} (it does not parse)", project.path(file)));
        }
        match mover
            .is_concerned(file)
            .then(|| mover.editor.imports(file).system)
        {
            Some(System::Python) => mover.mend_statements(file),
            Some(_) => mover.mend_strings(file),
            None => {}
        }
    }
    draft.retouches.extend(mover.editor.finish(first)?);
    draft.remarks.warnings.extend(listed(
        "Left to fix",
        [mover.left, dotted_paths(&project, moved)?].concat(),
    ));
    Ok(())
}

/// The strings that name one of the files as a module.
fn dotted_paths(project: &Project, files: impl Iterator<Item = Located>) -> Result<Vec<String>> {
    let mut hits: Vec<Hit> = Vec::new();
    for file in files {
        hits.extend(
            Wanted::of(&file)
                .map(|it| it.beside(project))
                .transpose()?
                .unwrap_or_default(),
        );
    }
    Ok(references::summary(hits))
}

/// The path that a spelling leads to. A relative one may lead to a file that is not code.
fn target(project: &Project, file: FileId, spelling: &str) -> Option<String> {
    match project.module(file, spelling) {
        Module::File(file) => Some(project.path(file).to_string()),
        Module::Folder(folder) => Some(folder.into()),
        _ if spelling.starts_with("./") || spelling.starts_with("../") => {
            paths::join(paths::parent(project.path(file).as_str()), spelling)
        }
        _ => None,
    }
}

/// How `new` must write what `old` spells so.
pub(super) fn respell(editor: &Editor, old: FileId, spelling: &str, new: FileId) -> String {
    let project = editor.project;
    match target(project, old, spelling) {
        Some(path)
            if spelling.starts_with('.')
                || target(project, new, spelling).as_ref() != Some(&path) =>
        {
            let from = Place {
                file: new,
                path: project.path(new).as_str(),
            };
            editor.dialect.spell(
                project,
                from,
                &path,
                Some(Former {
                    spelling,
                    path: &path,
                }),
            )
        }
        _ => spelling.to_owned(),
    }
}

impl Mover<'_> {
    /// `None` if it stays where it is.
    fn moved(&self, path: &str) -> Option<String> {
        let it = self
            .moves
            .iter()
            .find(|it| paths::holds(it.from.as_str(), path))?;
        Some([it.to.as_str(), &path[it.from.as_str().len()..]].concat())
    }

    fn is_concerned(&self, file: FileId) -> bool {
        let (project, mut names) = (
            self.editor.project,
            self.moves.iter().map(|it| paths::stem(it.from.as_str())),
        );
        let leads_to_moved = |expr: &Expr| matches!(expr, Expr::Module(it) | Expr::Required(it) if self.respelled(file, it).is_some());
        names.any(|it| project.text(file).contains(it))
            || project.facts(file).exprs().any(leads_to_moved)
    }

    /// How `file` will spell a module that it knows by `like`, and that is at `old` now.
    fn spell(&self, file: FileId, like: &str, old: &str) -> String {
        let project = self.editor.project;
        let own = project.path(file).as_str();
        let (path, to) = (
            self.moved(own).unwrap_or(own.into()),
            self.moved(old).unwrap_or(old.into()),
        );
        let like = Some(Former {
            spelling: like,
            path: old,
        });
        self.editor
            .dialect
            .spell(project, Place { file, path: &path }, &to, like)
    }

    /// `None` if the spelling still holds.
    fn respelled(&self, file: FileId, spelling: &str) -> Option<String> {
        let project = self.editor.project;
        let (own, old) = (
            project.path(file).as_str(),
            target(project, file, spelling)?,
        );
        let mover = |path| {
            self.moves
                .iter()
                .position(|it| paths::holds(it.from.as_str(), path))
        };
        let is_affected = match spelling.starts_with('.') {
            true => mover(own) != mover(&old) || mover(own).is_some() && own == old,
            false => mover(&old).is_some(),
        };
        is_affected
            .then(|| self.spell(file, spelling, &old))
            .filter(|it| it != spelling)
    }

    /// Where a module is named by a string.
    fn mend_strings(&mut self, file: FileId) {
        let facts = self.editor.project.facts(file);
        for used in &facts.uses {
            if let Expr::Module(old) | Expr::Required(old) = &facts[used.expr]
                && let Some(new) = self.respelled(file, old)
            {
                self.editor.replace(file, used.span.range(), new);
            }
        }
    }

    /// Where a module is named by a dotted path, or taken from its package.
    fn mend_statements(&mut self, file: FileId) {
        let imports = self.editor.imports(file);
        for (index, statement) in imports.statements.iter().enumerate() {
            let old = statement.module.as_deref().unwrap_or("");
            if let Some(new) = self.respelled(file, old) {
                let changed = self.editor.statement(file, index);
                // The name that `import old` binds stays, so that no use need change.
                if let [
                    item @ Item {
                        taken: Taken::Top, ..
                    },
                ] = &mut changed.items[..]
                    && !old.contains('.')
                {
                    item.taken = Taken::Whole;
                }
                changed.module = Some(new.into());
            }
            for item in &statement.items {
                if let Some(new) = self.taken_elsewhere(file, statement, item) {
                    self.editor
                        .statement(file, index)
                        .items
                        .retain(|it| it.span != item.span);
                    self.editor.add_below(file, index, new);
                }
            }
        }
        self.mend_dotted_uses(file, &imports.statements);
    }

    /// The new import for a module that is taken from a package which it leaves.
    fn taken_elsewhere(
        &self,
        file: FileId,
        statement: &Statement,
        item: &Item,
    ) -> Option<Statement> {
        let (project, spelling) = (self.editor.project, statement.module.as_ref()?);
        let Taken::Named(name) = &item.taken else {
            return None;
        };
        let whole = [
            spelling.as_str(),
            if spelling.ends_with('.') { "" } else { "." },
            name,
        ]
        .concat();
        let old = target(project, file, &whole)?;
        let is_hidden = match project.module(file, spelling) {
            Module::File(package) => Resolver::new(project)
                .exported(package, name)
                .symbols()
                .any(|it| matches!(it, Symbol::Defined(_))),
            _ => false,
        };
        let package = target(project, file, spelling)?;
        if is_hidden || self.moved(&old).is_none() || self.moved(&package).is_some() {
            return None;
        }
        let new = self.spell(file, &whole, &old);
        let (module, taken) = match new.rsplit_once('.') {
            Some((dots, last)) if dots.chars().all(|it| it == '.') => {
                (&new[..=dots.len()], Taken::Named(last.into()))
            }
            Some((package, last)) => (package, Taken::Named(last.into())),
            None => (new.as_str(), Taken::Whole),
        };
        let item = Item {
            taken,
            ..Item::named(&item.local)
        };
        Some(Statement::import(module, item, statement.timing))
    }

    /// The code may reach a module through its package, as in `a.b.f()`.
    fn mend_dotted_uses(&mut self, file: FileId, statements: &[Statement]) {
        let (project, facts) = (self.editor.project, self.editor.project.facts(file));
        let (mut resolver, mut replaced) = (Resolver::new(project), BTreeMap::new());
        let is_moved_name = |name: &str| {
            self.moves
                .iter()
                .any(|it| paths::stem(it.from.as_str()) == name)
        };
        for used in &facts.uses {
            let Expr::Member { name, .. } = &facts[used.expr] else {
                continue;
            };
            let Some(root) = is_moved_name(name)
                .then(|| root_of(facts, used.expr))
                .flatten()
            else {
                continue;
            };
            let is_moved = |it| matches!(it, Symbol::Module(it) if self.moved(project.path(it).as_str()).is_some());
            if !resolver.resolve(file, used.expr).symbols().any(is_moved) {
                continue;
            }
            let (top, range) = (
                project.written(file, root.span),
                root.span.start as usize..used.span.end as usize,
            );
            let mut items = statements.iter().flat_map(|it| &it.items);
            let is_whole_path = items.any(|it| it.taken == Taken::Top && it.local == top);
            let old = &project.text(file)[range.clone()];
            match self.respelled(file, old).filter(|_| is_whole_path) {
                Some(new) => _ = replaced.insert(range.start, (range, new)),
                None => self.left.push(project.place(file, used.span)),
            }
        }
        for (range, new) in replaced.into_values() {
            self.editor.replace(file, range, new);
        }
    }
}
