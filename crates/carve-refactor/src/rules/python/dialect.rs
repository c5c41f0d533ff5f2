//! Reading and writing Python's import statements.

use ruff_python_ast::statement_visitor::{self, StatementVisitor};
use ruff_python_ast::{self as ast, PySourceType, Stmt};

use super::annotations::last_name;
use super::modules::initializer;
use super::reader::span;
use crate::facts::Expr;
use crate::paths;
use crate::project::{FileId, Project};
use crate::rules::Module;
use crate::rules::dialect::{
    Dialect, Former, Imports, Item, Place, Statement, Taken, Timing, Verb, below_header, next_line,
};
use crate::words::is_word;

pub(super) struct Python;

struct Collector {
    imports: Imports,
    timing: Timing,
}

fn is_docstring(statement: &Stmt) -> bool {
    matches!(statement, Stmt::Expr(it) if it.value.is_string_literal_expr())
}

impl Collector {
    fn add(&mut self, statement: &Stmt, module: String, items: Vec<Item>) {
        self.imports.statements.push(Statement {
            span: span(statement),
            verb: Verb::Import,
            timing: self.timing,
            module: Some(module.into()),
            items,
        });
    }

    fn with(&mut self, timing: Timing, read: impl FnOnce(&mut Self)) {
        let outer = self.timing;
        if matches!(outer, Timing::AtLoad | Timing::Maybe) {
            self.timing = timing;
        }
        read(self);
        self.timing = outer;
    }
}

impl StatementVisitor<'_> for Collector {
    fn visit_stmt(&mut self, statement: &Stmt) {
        let item = |alias: &ast::Alias, taken, own: &str| Item {
            span: span(alias),
            taken,
            local: alias.asname.as_ref().map_or(own, |it| it.as_str()).into(),
            is_type: false,
        };
        let walk = |this: &mut Self| statement_visitor::walk_stmt(this, statement);
        match statement {
            // `import a, b` is two statements in one place.
            Stmt::Import(import) => {
                for alias in &import.names {
                    let taken = if alias.asname.is_some() {
                        Taken::Whole
                    } else {
                        Taken::Top
                    };
                    let top = alias.name.split('.').next().unwrap_or("");
                    self.add(
                        statement,
                        alias.name.to_string(),
                        vec![item(alias, taken, top)],
                    );
                }
            }
            Stmt::ImportFrom(import) => {
                let items = import.names.iter().map(|alias| match alias.name.as_str() {
                    "*" => item(alias, Taken::Star, "*"),
                    name => item(alias, Taken::Named(name.into()), name),
                });
                let dotted = import.module.as_ref().map_or("", |it| it.as_str());
                self.add(
                    statement,
                    ".".repeat(import.level as usize) + dotted,
                    items.collect(),
                );
            }
            Stmt::FunctionDef(function) => {
                if let Some(first) = function.body.iter().find(|it| !is_docstring(it))
                    && self.timing != Timing::InFunction
                {
                    self.imports
                        .bodies
                        .push((span(first).start as usize, span(function)));
                }
                self.with(Timing::InFunction, walk);
            }
            Stmt::If(it) if last_name(&it.test) == "TYPE_CHECKING" => {
                self.with(Timing::Never, |this| this.visit_body(&it.body));
                let clauses = it.elif_else_clauses.iter();
                self.with(Timing::Maybe, |this| {
                    clauses.for_each(|it| this.visit_body(&it.body))
                });
            }
            _ => self.with(Timing::Maybe, walk),
        }
    }
}

impl Dialect for Python {
    fn read(&self, _: &str, text: &str) -> Imports {
        let parsed = ruff_python_parser::parse_unchecked_source(text, PySourceType::Python);
        let mut collector = Collector {
            imports: Imports::default(),
            timing: Timing::AtLoad,
        };
        collector.visit_body(parsed.suite());
        let is_header =
            |it: &&Stmt| is_docstring(it) || it.is_import_stmt() || it.is_import_from_stmt();
        let first = parsed
            .suite()
            .first()
            .map_or(text.len(), |it| span(it).start as usize);
        collector.imports.insert_at = match parsed.suite().iter().take_while(is_header).last() {
            Some(last) => next_line(text, span(last).end as usize),
            None => below_header(text, first),
        };
        collector.imports
    }

    fn write(&self, statement: &Statement, _: &Imports) -> String {
        let module = statement.module.as_deref().unwrap_or("");
        let name = |item: &Item| match &item.taken {
            // `a as a` marks a name as passed on, and stays.
            Taken::Named(name) if *name != item.local || item.span.range().len() > name.len() => {
                format!("{name} as {}", item.local)
            }
            _ => item.local.to_string(),
        };
        match &statement.items[..] {
            [
                Item {
                    taken: Taken::Top, ..
                },
            ] => format!("import {module}"),
            [
                Item {
                    taken: Taken::Whole,
                    local,
                    ..
                },
            ] => format!("import {module} as {local}"),
            items => format!(
                "from {module} import {}",
                Vec::from_iter(items.iter().map(name)).join(", ")
            ),
        }
    }

    fn header(&self, statements: &[Statement], imports: &Imports) -> String {
        let (unrun, run): (Vec<_>, Vec<_>) =
            statements.iter().partition(|it| it.timing == Timing::Never);
        let mut text = String::from_iter(run.iter().map(|it| self.write(it, imports) + "\n"));
        if !unrun.is_empty() {
            let above = (imports.statements.iter())
                .filter(|it| (it.span.start as usize) < imports.insert_at);
            if !above
                .chain(run)
                .flat_map(|it| &it.items)
                .any(|it| it.local == "TYPE_CHECKING")
            {
                text += "from typing import TYPE_CHECKING\n";
            }
            text += "\nif TYPE_CHECKING:\n";
            text.extend(
                unrun
                    .iter()
                    .map(|it| format!("    {}\n", self.write(it, imports))),
            );
        }
        text
    }

    fn spell(&self, project: &Project, from: Place, to: &str, like: Option<Former>) -> String {
        let to = without_suffix(to);
        let spellings = spellings(project, from.file);
        let is_relative = match like {
            Some(like) => like.spelling.starts_with('.'),
            None => spellings.iter().any(|it| it.starts_with('.')),
        };
        let shared = paths::folders(from.path)
            .enumerate()
            .find(|(_, it)| paths::holds(it, to));
        let (ups, shared) = shared.unwrap_or_default();
        let is_package = |folder: &&str| initializer(project, folder).is_some();
        // A folder that is new to the project is taken to be a package if it was one under its old name.
        if is_relative
            && (is_package(&shared)
                || !project.has_folder(shared)
                || like.is_some() && !shared.is_empty())
        {
            return ".".repeat(ups + 1) + &dotted(shared, to);
        }
        let known =
            spellings
                .iter()
                .filter_map(|spelling| match project.module(from.file, spelling) {
                    Module::File(file) => Some(Former {
                        spelling,
                        path: project.path(file).as_str(),
                    }),
                    _ => None,
                });
        let outermost = paths::folders(&paths::child(to, "_"))
            .filter(is_package)
            .last()
            .map(str::to_owned);
        let sources = paths::folders(to).find(|it| paths::name(it) == "src");
        match outermost.as_deref() {
            Some("") => {
                let own = project
                    .view
                    .workspace
                    .folder()
                    .file_name()
                    .unwrap_or_default();
                dotted("", &paths::child(&own.to_string_lossy(), to))
            }
            outermost => {
                let mut roots = like.into_iter().chain(known).filter_map(root_of);
                let outside = outermost.map(paths::parent).or(sources);
                let fits = |root: &&str| {
                    paths::holds(root, to)
                        && (outside.is_none()
                            || root.len() == outside.map_or(0, str::len)
                            || like.is_some())
                };
                dotted(roots.find(fits).or(outside).unwrap_or(shared), to)
            }
        }
    }

    fn can_spell(&self, name: &str) -> bool {
        name.starts_with("__init__.")
            || !name.starts_with(char::is_numeric) && without_suffix(name).chars().all(is_word)
    }

    fn run_before(&self, project: &Project, from: FileId, file: FileId) -> Vec<FileId> {
        let packages = paths::folders(project.path(file).as_str());
        let others = packages.filter(|it| !paths::holds(it, project.path(from).as_str()));
        others.filter_map(|it| initializer(project, it)).collect()
    }
}

fn spellings<'p>(project: &'p Project, file: FileId) -> Vec<&'p str> {
    Vec::from_iter(project.facts(file).exprs().filter_map(|it| match it {
        Expr::Module(spelling) => Some(spelling.as_str()),
        _ => None,
    }))
}

/// A module's path without `.py`, or a package's folder.
fn without_suffix(path: &str) -> &str {
    let plain = [".py", ".pyi", ".pyw"]
        .iter()
        .find_map(|it| path.strip_suffix(it));
    match plain.unwrap_or(path) {
        own if paths::name(own) == "__init__" => paths::parent(own),
        own => own,
    }
}

fn dotted(root: &str, path: &str) -> String {
    path[root.len()..].trim_start_matches('/').replace('/', ".")
}

/// The folder that an absolute import shows to be on the path.
fn root_of<'a>(Former { spelling, path }: Former<'a>) -> Option<&'a str> {
    let root = without_suffix(path).strip_suffix(&spelling.replace('.', "/"));
    root.filter(|_| !spelling.starts_with('.'))
        .map(|it| it.trim_end_matches('/'))
}
