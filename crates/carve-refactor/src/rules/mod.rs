//! What a language tells the resolver: how to read a file, and where its imports lead.

mod dialect;
mod go;
mod java;
mod python;
mod rust;
mod script;
mod tree;

use std::sync::Arc;

use carve_syntax::Language;
use carve_workspace::WorkspacePath;

pub(crate) use self::dialect::{
    Dialect, Export, Former, Imports, Item, Place, Statement, System, Taken, Timing, Verb,
};
use crate::facts::{Facts, Name};
use crate::project::{FileId, Project};

pub(crate) static ALL: &[&Rules] = &[
    &python::RULES,
    &script::RULES,
    &rust::RULES,
    &go::RULES,
    &java::RULES,
];

pub(crate) fn of(language: &Language) -> Option<&'static Rules> {
    ALL.iter().copied().find(|rules| rules.covers(language))
}

pub(crate) struct Rules {
    /// The names of the languages whose files import each other.
    pub languages: &'static [&'static str],
    /// Of the files that hold such code in a form that is not parsed.
    pub unread_extensions: &'static [&'static str],
    pub reader: Reader,
    pub layout: fn(&Project) -> Arc<dyn Layout>,
    /// Without it, a move leaves imports alone.
    pub dialect: Option<&'static dyn Dialect>,
    /// Where a file says which package it is in: that name, from its text.
    pub package: Option<fn(&str) -> &str>,
    /// Whether data and style sheets are imported too.
    pub imports_any_file: bool,
    /// Whether a module can be passed around, and a value be of another type than it is said to be.
    pub is_dynamic: bool,
    /// Whether a plain name inside a class may be an inherited member.
    pub inherits_plain_names: bool,
    /// Whether the types of the arguments choose among methods of one name.
    pub has_overloads: bool,
    /// Whether a method may implement an interface unmarked, and must keep its name to compile.
    pub implements_unmarked: bool,
    /// Whether a file must have the name of the type in it.
    pub names_files_after_types: bool,
    /// Whether the language itself defines this name.
    pub is_builtin: fn(&str) -> bool,
    /// Whether the language calls a member by this name, so that it cannot have another.
    pub is_special: fn(&str) -> bool,
    /// Whether a name is spelled so that other packages can use it.
    pub is_public: fn(&str) -> bool,
    /// The method that takes a constructor's keyword arguments. Without it, they name fields.
    pub initializer: Option<&'static str>,
    /// Where members can be added to a type elsewhere: whether one may be defined after this text.
    pub precedes_extension: Option<fn(&str) -> bool>,
}

pub(crate) enum Reader {
    /// With a parser of its own, which is faster. `None` if the file cannot be parsed at all.
    OfText(fn(&WorkspacePath, &str) -> Option<Facts>),
    OfTree(fn(tree_sitter::Node, &str) -> Facts),
}

impl Rules {
    /// The rules of a plain compiled language, for a language to depart from.
    const fn new(
        languages: &'static [&'static str],
        reader: Reader,
        layout: fn(&Project) -> Arc<dyn Layout>,
    ) -> Self {
        Self {
            languages,
            reader,
            layout,
            unread_extensions: &[],
            dialect: None,
            package: None,
            imports_any_file: false,
            is_dynamic: false,
            inherits_plain_names: false,
            has_overloads: false,
            implements_unmarked: false,
            names_files_after_types: false,
            is_builtin: |_| false,
            is_special: |_| false,
            is_public: |_| true,
            initializer: None,
            precedes_extension: None,
        }
    }

    pub fn covers(&self, language: &Language) -> bool {
        self.languages.contains(&language.name())
    }
}

/// Where an import leads.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Module {
    File(FileId),
    /// A package that has no file of its own.
    Folder(Name),
    /// Outside the project.
    Foreign,
    /// It may be one of the project's.
    Unknown,
}

/// How a project's modules are laid out on disk.
pub(crate) trait Layout: Send + Sync {
    /// The module that `from` means by `spelling`.
    fn find(&self, project: &Project, from: FileId, spelling: &str) -> Module;

    /// The module called `name` inside a package.
    fn submodule(&self, _project: &Project, _package: &Module, _name: &str) -> Option<Module> {
        None
    }

    /// The files whose top-level names are those of the package in `folder`.
    fn parts(&self, _folder: &str) -> &[FileId] {
        &[]
    }

    /// The package that any file can name without importing it.
    fn global(&self, _name: &str) -> Option<Module> {
        None
    }

    /// The word without which no import can lead to `file`, if there is one.
    fn import_word<'p>(&self, _project: &'p Project, _file: FileId) -> Option<&'p str> {
        None
    }
}

/// Whether `name` is one of the words of `list`.
fn is_among(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|word| word == name)
}
