//! The languages. Each is a grammar and a table of its node kinds; see [`Language`].

mod bash;
#[cfg(feature = "c")]
mod c;
mod container;
#[cfg(feature = "cpp")]
mod cpp;
#[cfg(feature = "csharp")]
mod csharp;
mod css;
mod definition;
mod foreign;
#[cfg(feature = "go")]
mod go;
mod grammar;
mod html;
#[cfg(feature = "java")]
mod java;
mod javascript;
mod jinja;
mod json;
#[cfg(feature = "kotlin")]
mod kotlin;
mod markdown;
#[cfg(feature = "php")]
mod php;
mod python;
mod read;
#[cfg(feature = "ruby")]
mod ruby;
mod rules;
#[cfg(feature = "rust")]
mod rust;
mod shebang;
#[cfg(feature = "swift")]
mod swift;
mod table;
mod toml;
#[cfg(feature = "typescript")]
mod typescript;
mod veil;
mod yaml;

use std::ops::Range;

pub(crate) use container::*;
pub use definition::Role;
pub(crate) use definition::*;
pub(crate) use grammar::*;
pub(crate) use read::*;
use rules::*;
pub use table::Language;
pub(crate) use table::*;
pub(crate) use veil::*;

/// Where two claim a file, the earlier wins.
static ALL: &[&Language] = &[
    &python::LANGUAGE,
    &javascript::LANGUAGE,
    &jinja::LANGUAGE,
    &html::LANGUAGE,
    &css::LANGUAGE,
    &json::WITH_COMMENTS,
    &json::LANGUAGE,
    &markdown::LANGUAGE,
    &toml::LANGUAGE,
    &yaml::LANGUAGE,
    &bash::LANGUAGE,
    #[cfg(feature = "typescript")]
    &typescript::DECLARATIONS,
    #[cfg(feature = "typescript")]
    &typescript::LANGUAGE,
    #[cfg(feature = "typescript")]
    &typescript::WITH_JSX,
    #[cfg(feature = "rust")]
    &rust::LANGUAGE,
    #[cfg(feature = "go")]
    &go::LANGUAGE,
    #[cfg(feature = "java")]
    &java::LANGUAGE,
    #[cfg(feature = "cpp")]
    &cpp::LANGUAGE,
    #[cfg(feature = "c")]
    &c::LANGUAGE,
    #[cfg(feature = "csharp")]
    &csharp::LANGUAGE,
    #[cfg(feature = "ruby")]
    &ruby::LANGUAGE,
    #[cfg(feature = "php")]
    &php::LANGUAGE,
    #[cfg(feature = "kotlin")]
    &kotlin::LANGUAGE,
    #[cfg(feature = "swift")]
    &swift::LANGUAGE,
    &TEXT,
];

/// Any other text file: no nodes but the file itself.
static TEXT: Language = Language {
    name: "text",
    ..Language::BASE
};

impl Language {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        ALL.iter().copied()
    }

    /// That of any file that no grammar reads.
    pub fn text() -> &'static Self {
        &TEXT
    }

    /// By its name, or by one of its extensions.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|language| {
            language.name.eq_ignore_ascii_case(name) || language.has_extension(name)
        })
    }

    /// The language of the file at `path`, which uses `/`. Without its text, a template that is
    /// named `.html` counts as HTML, a header as C, and a script with no extension as plain text.
    pub fn of_file(path: &str, text: &str) -> &'static Self {
        let extension = extension_of(path);
        let by_extension = |language: &Self| extension.is_some_and(|it| language.has_extension(it));
        let by_shebang = || {
            let interpreter =
                shebang::interpreter(text).filter(|_| Self::depends_on_shebang(path))?;
            Self::all().find(|language| language.interpreters.contains(&interpreter))
        };
        Self::all()
            .find(|language| by_extension(language) || (language.claims)(path, text))
            .or_else(by_shebang)
            .unwrap_or(&TEXT)
    }

    /// Whether only its first line can tell the language of the file at `path`.
    pub fn depends_on_shebang(path: &str) -> bool {
        extension_of(path).is_none()
    }

    fn has_extension(&self, extension: &str) -> bool {
        self.extensions
            .iter()
            .any(|own| own.eq_ignore_ascii_case(extension))
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its own name, or that of the language of which it is a dialect.
    pub fn family(&self) -> &'static str {
        self.family.unwrap_or(self.name)
    }

    /// False for plain text.
    pub fn has_nodes(&self) -> bool {
        self.grammar.is_some()
    }

    /// Whether its grammar has a named kind of node called `kind`.
    pub fn has_kind(&'static self, kind: &str) -> bool {
        self.loaded()
            .is_some_and(|loaded| loaded.grammar.id_for_node_kind(kind, true) != 0)
    }

    /// Whether a node of this kind may have nodes of the outline as its children.
    pub fn holds_members(&self, kind: &str) -> bool {
        let containers = self.containers.iter().map(|it| it.kinds);
        (containers.chain([self.clauses, self.conditionals, self.transparent]))
            .any(|kinds| kinds.contains(&kind))
    }

    pub(crate) fn is_directive(&self, line: &str) -> bool {
        let line = line.trim_ascii_start();
        self.directives.iter().any(|start| line.starts_with(start))
    }

    /// Whether a file of it can hold code of other languages.
    pub fn embeds(&self) -> bool {
        self.embedded.is_some()
    }

    /// False only if `text` defines no wanted name at any of the sightings. That spares a parse.
    pub fn may_define(&self, text: &str, sightings: Sightings) -> bool {
        self.has_nodes() && (self.may_define)(text, sightings)
    }
}

fn extension_of(path: &str) -> Option<&str> {
    let at = path.bytes().rposition(|it| matches!(it, b'.' | b'/'))?;
    let (stem, extension) = (&path[..at], path[at..].strip_prefix('.')?);
    (!stem.is_empty() && !stem.ends_with('/')).then_some(extension)
}

/// Where a piece of a wanted name stands in a text.
pub struct Sightings<'a> {
    /// Ascending.
    pub offsets: &'a mut dyn Iterator<Item = usize>,
    pub is_wanted: &'a dyn Fn(&str) -> bool,
}

/// The identifier that holds the byte at `offset`.
fn word_around(text: &str, offset: usize) -> Range<usize> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii();
    let after = text[offset..].trim_start_matches(is_word);
    text[..offset].trim_end_matches(is_word).len()..text.len() - after.len()
}

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl std::fmt::Debug for Language {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}
