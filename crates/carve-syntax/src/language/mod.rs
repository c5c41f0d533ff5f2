//! The languages. Each is a grammar and a table of its node kinds; see [`Language`].

mod bash;
mod css;
mod html;
mod javascript;
mod jinja;
mod json;
mod markdown;
mod python;
mod table;
mod toml;
mod yaml;

use std::path::Path;

use crate::lines;

pub(crate) use table::*;
pub use table::{Language, Role};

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

    /// By its name, or by one of its extensions.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|language| {
            language.name.eq_ignore_ascii_case(name) || language.has_extension(name)
        })
    }

    /// The language of the file at `path`, which uses `/`. Without its text, a template that is
    /// named `.html` counts as HTML.
    pub fn of_file(path: &str, text: &str) -> &'static Self {
        let extension = Path::new(path)
            .extension()
            .and_then(|extension| extension.to_str());
        let by_extension = |language: &Self| extension.is_some_and(|it| language.has_extension(it));
        let found =
            Self::all().find(|language| by_extension(language) || (language.claims)(path, text));
        found.unwrap_or(&TEXT)
    }

    fn has_extension(&self, extension: &str) -> bool {
        self.extensions
            .iter()
            .any(|own| own.eq_ignore_ascii_case(extension))
    }

    pub fn name(&self) -> &'static str {
        self.name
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

    /// Whether a file of it can hold code of other languages.
    pub fn embeds(&self) -> bool {
        self.embedded.is_some()
    }

    /// Whether the word at `offset` could be part of a name being defined. False spares a parse.
    pub fn may_define_at(&self, text: &str, offset: usize) -> bool {
        // A bounded look, or each hit on a minified line would cost its whole length.
        let near = text.floor_char_boundary(offset.saturating_sub(500))
            ..text.floor_char_boundary(offset + 500);
        let (text, offset) = (&text[near.clone()], offset - near.start);
        self.has_nodes()
            && (self.may_define)(
                lines::line_at(text, offset),
                offset - lines::line_start(text, offset),
            )
    }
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
