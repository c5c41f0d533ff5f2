//! `[language_map]` and `[import_map]`: which language a file is in.

use std::path::Path;

use carve_syntax::Language;
use tree_sitter_language::LanguageFn;

use super::File;
use crate::error::Result;

#[derive(Default)]
pub(crate) struct Languages {
    /// With their dots, in lower case, and the longest first.
    by_ending: Vec<(String, &'static Language)>,
    imported: Vec<(String, &'static Language)>,
}

impl Languages {
    pub(super) fn new(file: &File, allows_code: bool) -> Result<Self> {
        let mut languages = Self::default();
        for (name, module) in &file.written.import_map {
            let built_in = module
                .strip_prefix("tree_sitter_")
                .and_then(Language::named);
            let language = match built_in {
                Some(language) => Ok(language),
                None if !module.contains(['/', '\\', '.']) => Err(format!(
                    "{module} is not built in. Give the path of a compiled grammar"
                )),
                None if !allows_code => {
                    Err("a compiled grammar is code, so it needs --allow-custom-tools".to_owned())
                }
                None => load(name.get_ref(), &file.path.with_file_name("").join(module)),
            };
            languages.imported.push((
                name.get_ref().clone(),
                language.map_err(|why| file.fault(name.span().start, why))?,
            ));
        }
        for (ending, name) in &file.written.language_map {
            let language = languages
                .known(name)
                .map_err(|why| file.fault(ending.span().start, why))?;
            languages.by_ending.push((
                format!(
                    ".{}",
                    ending.get_ref().trim_start_matches('.').to_lowercase()
                ),
                language,
            ));
        }
        languages
            .by_ending
            .sort_by_key(|(ending, _)| std::cmp::Reverse(ending.len()));
        Ok(languages)
    }

    pub fn all(&self) -> impl Iterator<Item = &'static Language> {
        let foreign = self
            .imported
            .iter()
            .map(|(_, language)| *language)
            .filter(|it| !Language::all().any(|own| std::ptr::eq(own, *it)));
        Language::all().chain(foreign)
    }

    /// Fails with a message that lists the languages.
    pub fn known(&self, name: &str) -> Result<&'static Language, String> {
        let imported = self
            .imported
            .iter()
            .find(|(own, _)| own == name)
            .map(|(_, language)| *language);
        let unknown = || {
            let mut names = Vec::from_iter(self.all().map(Language::name));
            // Declaration files are TypeScript too.
            names.dedup();
            format!("Unknown language: {name}. Use one of {}", names.join(", "))
        };
        imported
            .or_else(|| Language::named(name))
            .ok_or_else(unknown)
    }

    pub fn of_file(&self, path: &str, text: &str) -> &'static Language {
        let has = |ending: &str| {
            path.len()
                .checked_sub(ending.len())
                .and_then(|at| path.get(at..))
                .is_some_and(|it| it.eq_ignore_ascii_case(ending))
        };
        let mapped = self.by_ending.iter().find(|(ending, _)| has(ending));
        mapped.map_or_else(|| Language::of_file(path, text), |(_, language)| language)
    }
}

/// Loads a shared library that exports `tree_sitter_NAME`. It stays loaded.
#[expect(unsafe_code, reason = "a compiled grammar is foreign code")]
fn load(name: &str, path: &Path) -> Result<&'static Language, String> {
    let failed = |error: libloading::Error| format!("{} cannot be loaded: {error}", path.display());
    // SAFETY: the person vouched for this library with --allow-custom-tools. A tree-sitter grammar
    // exports this symbol with this signature, and the library is never unloaded.
    let grammar = unsafe {
        let library = Box::leak(Box::new(libloading::Library::new(path).map_err(failed)?));
        let symbol = format!("tree_sitter_{}", name.replace('-', "_"));
        LanguageFn::from_raw(
            *library
                .get::<unsafe extern "C" fn() -> *const ()>(symbol.as_bytes())
                .map_err(failed)?,
        )
    };
    Language::from_grammar(name, grammar)
        .map_err(|error| format!("{} cannot be used: {error}", path.display()))
}
