//! Gathering changes to the imports of many files, and turning them into retouches.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use carve_syntax::Replacement;
use carve_workspace::{Error, Located, Result, Retouch};

use crate::project::{FileId, Project};
use crate::rules::{Dialect, Imports, Statement, System, Timing};

pub(super) struct Editor<'p> {
    pub project: &'p Project<'p>,
    pub dialect: &'static dyn Dialect,
    imports: BTreeMap<FileId, Rc<Imports>>,
    changes: BTreeMap<FileId, Changes>,
}

#[derive(Default)]
pub(super) struct Changes {
    /// By the index of a statement.
    edited: BTreeMap<usize, Edited>,
    header: Vec<Statement>,
    pub replacements: Vec<Replacement>,
    pub appended: Vec<String>,
}

struct Edited {
    /// What is left of it.
    rest: Statement,
    /// What was split off, to go right below it.
    below: Vec<Statement>,
}

/// Adds a statement to a list, inside one that is there if it can be.
fn join(all: &mut Vec<Statement>, new: Statement) {
    let is_repeat = |it: &Statement| {
        it.module == new.module
            && new
                .items
                .iter()
                .all(|item| it.items.iter().any(|own| own.local == item.local))
    };
    if all.iter().any(is_repeat) {
        return;
    }
    match all.iter_mut().find(|it| it.can_join(&new)) {
        Some(known) => known.items.extend(new.items),
        None => all.push(new),
    }
}

impl<'p> Editor<'p> {
    pub fn new(project: &'p Project<'p>, dialect: &'static dyn Dialect) -> Self {
        Self {
            project,
            dialect,
            imports: BTreeMap::new(),
            changes: BTreeMap::new(),
        }
    }

    pub fn imports(&mut self, file: FileId) -> Rc<Imports> {
        let (project, dialect) = (self.project, self.dialect);
        let read = || match project.is_safe_to_parse(file) {
            true => dialect.read(project.path(file).as_str(), project.text(file)),
            false => Imports::default(),
        };
        self.imports
            .entry(file)
            .or_insert_with(|| read().into())
            .clone()
    }

    /// A file with no imports or exports yet takes on the ways of another.
    pub fn imitate(&mut self, file: FileId, model: FileId) {
        let (own, model) = (self.imports(file), self.imports(model));
        let adopted = Imports {
            insert_at: own.insert_at,
            statements: Vec::new(),
            bodies: own.bodies.clone(),
            ..*model
        };
        self.imports.insert(file, adopted.into());
    }

    /// A file's statements, as they will be.
    pub fn statements(&mut self, file: FileId) -> Vec<Statement> {
        let (imports, changes) = (self.imports(file), self.changes.get(&file));
        let mut all = changes.map_or(Vec::new(), |it| it.header.clone());
        for (index, old) in imports.statements.iter().enumerate() {
            match changes.and_then(|it| it.edited.get(&index)) {
                Some(Edited { rest, below }) => {
                    all.extend(
                        [rest]
                            .into_iter()
                            .chain(below)
                            .filter(|it| !it.items.is_empty())
                            .cloned(),
                    );
                }
                None => all.push(old.clone()),
            }
        }
        all
    }

    pub fn changes(&mut self, file: FileId) -> &mut Changes {
        self.changes.entry(file).or_default()
    }

    pub fn replace(&mut self, file: FileId, range: Range<usize>, text: String) {
        let (all, new) = (
            &mut self.changes(file).replacements,
            Replacement { range, text },
        );
        if !all.contains(&new) {
            all.push(new);
        }
    }

    fn edited(&mut self, file: FileId, index: usize) -> &mut Edited {
        let rest = self.imports(file).statements[index].clone();
        let below = Vec::new();
        self.changes(file)
            .edited
            .entry(index)
            .or_insert(Edited { rest, below })
    }

    /// The statement at `index`, to change.
    pub fn statement(&mut self, file: FileId, index: usize) -> &mut Statement {
        &mut self.edited(file, index).rest
    }

    pub fn add_below(&mut self, file: FileId, index: usize, new: Statement) {
        join(&mut self.edited(file, index).below, new);
    }

    pub fn add_to_header(&mut self, file: FileId, new: Statement) {
        let imports = self.imports(file);
        let has_room = |it: &Statement| {
            it.can_join(&new)
                && (it.span.end as usize) < imports.insert_at
                && !self.project.written(file, it.span).contains('\n')
        };
        match imports.statements.iter().position(has_room) {
            Some(index) => {
                let mut one = vec![self.statement(file, index).clone()];
                match one[0].items.is_empty() {
                    true => one[0].items = new.items,
                    false => join(&mut one, new),
                }
                *self.statement(file, index) = one.swap_remove(0);
            }
            None => join(&mut self.changes(file).header, new),
        }
    }

    /// Adds a statement as a line of its own, above the code at `offset`.
    pub fn add_above(&mut self, file: FileId, offset: usize, new: &Statement) {
        let imports = self.imports(file);
        let text = self.dialect.write(new, &imports) + &separator(self.project.text(file), offset);
        self.replace(file, offset..offset, text);
    }

    pub fn finish(mut self, operation: usize) -> Result<Vec<Retouch>> {
        let mut retouches = Vec::new();
        for (file, changes) in std::mem::take(&mut self.changes) {
            let path = self.project.path(file);
            let document = self.project.document(file).ok_or_else(|| {
                Error::invalid(
                    "node_id",
                    format!("{path} would have to change, and is past a limit."),
                )
            })?;
            let (imports, mut retouch) = (
                self.imports(file),
                Retouch::new(operation, Located::file(path, &document)),
            );
            (retouch.replacements, retouch.appended) = (changes.replacements, changes.appended);
            self.write_header(&mut retouch, changes.header, &imports);
            let numbered = Vec::from_iter(imports.statements.iter().enumerate());
            for place in numbered.chunk_by(|a, b| a.1.span == b.1.span) {
                if place
                    .iter()
                    .any(|(index, _)| changes.edited.contains_key(index))
                {
                    self.write_place(&mut retouch, place, &changes.edited, &imports);
                }
            }
            retouches.push(retouch);
        }
        Ok(retouches)
    }

    fn write_header(&self, retouch: &mut Retouch, mut header: Vec<Statement>, imports: &Imports) {
        let (text, at) = (retouch.file.document.text(), imports.insert_at);
        // Python wants these before any other import.
        let is_future = |it: &Statement| it.module.as_deref() == Some("__future__");
        header.sort_by_key(|it| !is_future(it));
        if let Some(first) = imports
            .statements
            .first()
            .filter(|it| (it.span.end as usize) < at)
        {
            let (start, futures) = (
                first.span.start as usize,
                Vec::from_iter(header.extract_if(.., |it| is_future(it))),
            );
            let text = self.dialect.header(&futures, imports);
            retouch
                .replacements
                .extend((!text.is_empty()).then_some(Replacement {
                    range: start..start,
                    text,
                }));
        }
        if header.is_empty() {
            return;
        }
        let (before, after) = text.split_at(at);
        let follows_import = imports
            .statements
            .iter()
            .any(|it| (it.span.end as usize) <= at && it.timing != Timing::InFunction);
        let above = match before {
            "" => "",
            _ if !before.ends_with('\n') => "\n",
            _ if follows_import || before.ends_with("\n\n") => "",
            _ => "\n",
        };
        let below = match imports.system {
            _ if after.is_empty() || after.starts_with('\n') => "",
            System::Python => "\n\n",
            _ => "\n",
        };
        let text = [above, &self.dialect.header(&header, imports), below].concat();
        retouch.replacements.push(Replacement {
            range: at..at,
            text,
        });
    }

    /// Writes anew the statements that stand in one place.
    fn write_place(
        &self,
        retouch: &mut Retouch,
        place: &[(usize, &Statement)],
        edited: &BTreeMap<usize, Edited>,
        imports: &Imports,
    ) {
        let (document, old) = (retouch.file.document.clone(), place[0].1);
        let (text, range) = (document.text(), old.span.range());
        let mut parts = Vec::new();
        for &(index, old) in place {
            let Some(Edited { rest, below }) = edited.get(&index) else {
                parts.push(self.dialect.write(old, imports));
                continue;
            };
            if !rest.items.is_empty() {
                parts.push(
                    without_lines(text, old, rest)
                        .unwrap_or_else(|| self.dialect.write(rest, imports)),
                );
            }
            parts.extend(below.iter().map(|it| self.dialect.write(it, imports)));
        }
        let node = document.node_around(range.clone());
        if parts.is_empty() && node.range() == range && node.parent().is_some() {
            retouch.removals.push(retouch.file.with(node));
        } else {
            let text = parts.join(&separator(text, range.start));
            retouch.replacements.push(Replacement { range, text });
        }
    }
}

/// What goes between a statement at `offset` and another beside it.
fn separator(text: &str, offset: usize) -> String {
    match text[..offset].rsplit('\n').next().unwrap_or("") {
        indent if indent.trim().is_empty() => format!("\n{indent}"),
        _ => "; ".to_owned(),
    }
}

/// A statement with one item to a line, without the lines of those that `rest` lacks.
fn without_lines(text: &str, old: &Statement, rest: &Statement) -> Option<String> {
    let is_new = |span| !old.items.iter().any(|it| it.span == span);
    if old.module != rest.module || rest.items.iter().any(|it| is_new(it.span)) {
        return None;
    }
    let (mut kept, mut copied) = (String::new(), old.span.start as usize);
    for gone in old
        .items
        .iter()
        .filter(|it| !rest.items.iter().any(|own| own.span == it.span))
    {
        let Range { start, end } = gone.span.range();
        let line = text[..start]
            .trim_end_matches([' ', '\t'])
            .strip_suffix('\n')?
            .len()
            + 1;
        let tail = text[end..].split_inclusive('\n').next()?;
        let remark = tail.trim_start_matches(',').trim();
        if !(remark.is_empty() || remark.starts_with(['#', '/']))
            || line < copied
            || end + tail.len() > old.span.end as usize
        {
            return None;
        }
        kept += &text[copied..line];
        copied = end + tail.len();
    }
    Some(kept + &text[copied..old.span.end as usize])
}
