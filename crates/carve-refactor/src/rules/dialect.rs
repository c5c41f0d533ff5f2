//! Import statements as a move must read and write them.

use crate::facts::{Name, Span};
use crate::project::{FileId, Project};

/// How one language spells its imports.
pub(crate) trait Dialect: Sync {
    fn read(&self, path: &str, text: &str) -> Imports;

    /// A statement's text, in the manner of the file that `imports` are of.
    fn write(&self, statement: &Statement, imports: &Imports) -> String;

    /// How a file at `from` would name the module at `to`. `like` is how it named it before.
    fn spell(&self, project: &Project, from: Place, to: &str, like: Option<Former>) -> String;

    /// Whether a file or folder of this name can be a step of an import.
    fn can_spell(&self, _name: &str) -> bool {
        true
    }

    /// The statements that go at the top of a file, ready to insert.
    fn header(&self, statements: &[Statement], imports: &Imports) -> String {
        String::from_iter(statements.iter().map(|it| self.write(it, imports) + "\n"))
    }

    /// The text that makes a top-level name visible to other files, if it takes any.
    fn export(&self, _name: &str, _imports: &Imports) -> Option<Export> {
        None
    }

    /// The files that run before `file` does, when `from` imports it.
    fn run_before(&self, _project: &Project, _from: FileId, _file: FileId) -> Vec<FileId> {
        Vec::new()
    }
}

/// A file, and the path that it will have.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub file: FileId,
    pub path: &'a str,
}

/// A spelling, and the path that it led to.
#[derive(Clone, Copy)]
pub(crate) struct Former<'a> {
    pub spelling: &'a str,
    pub path: &'a str,
}

pub(crate) enum Export {
    /// Goes in front of the definition.
    Keyword(&'static str),
    /// Goes at the end of the file.
    Statement(String),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum System {
    /// An import takes values as they are just then, and may stand inside a function.
    #[default]
    Python,
    /// Imports are live, so a cycle is harmless until a name is used.
    EsModules,
    CommonJs,
}

#[derive(Default)]
pub(crate) struct Imports {
    pub system: System,
    /// At any depth, in order.
    pub statements: Vec<Statement>,
    /// The start of the line where new imports go.
    pub insert_at: usize,
    /// Where the code of each outermost function starts, with its whole body.
    pub bodies: Vec<(usize, Span)>,
    pub uses_single_quotes: bool,
    pub omits_semicolons: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verb {
    Import,
    /// Passes names on from a module, or without one, from the file itself.
    Export,
}

/// When a statement runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Timing {
    AtLoad,
    /// As the file loads, but only in some cases.
    Maybe,
    InFunction,
    /// Only a type checker reads it.
    Never,
}

#[derive(Debug, Clone)]
pub(crate) struct Statement {
    /// Empty for one that is yet to be written.
    pub span: Span,
    pub verb: Verb,
    pub timing: Timing,
    pub module: Option<Name>,
    pub items: Vec<Item>,
}

#[derive(Debug, Clone)]
pub(crate) struct Item {
    pub span: Span,
    pub taken: Taken,
    /// The name that it has here.
    pub local: Name,
    /// Whether it is marked as a type, in a statement that is not.
    pub is_type: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Taken {
    Named(Name),
    Default,
    /// The module itself.
    Whole,
    /// The first package on the module's path, as by `import a.b`.
    Top,
    /// Every name.
    Star,
}

impl Item {
    pub fn named(name: &str) -> Self {
        Self {
            span: Span::default(),
            taken: Taken::Named(name.into()),
            local: name.into(),
            is_type: false,
        }
    }
}

impl Statement {
    pub fn import(module: &str, item: Item, timing: Timing) -> Self {
        Self {
            span: Span::default(),
            verb: Verb::Import,
            timing,
            module: Some(module.into()),
            items: vec![item],
        }
    }

    /// Whether the two could be one statement.
    pub fn can_join(&self, other: &Self) -> bool {
        let mut items = self.items.iter().chain(&other.items);
        (self.verb, self.timing, &self.module) == (other.verb, other.timing, &other.module)
            && !self.items.is_empty()
            && items.all(|it| matches!(it.taken, Taken::Named(_)))
    }
}

/// The start of the line after the one that holds `offset`.
pub(super) fn next_line(text: &str, offset: usize) -> usize {
    text[offset..]
        .find('\n')
        .map_or(text.len(), |at| offset + at + 1)
}

/// Where a file's code starts: below a shebang, and below comments that a blank line sets apart.
pub(super) fn below_header(text: &str, first_statement: usize) -> usize {
    match text[..first_statement].rfind("\n\n") {
        Some(gap) => gap + 2,
        None if first_statement == text.len() => text.len(),
        None if text.starts_with("#!") => next_line(text, 0),
        None => 0,
    }
}
