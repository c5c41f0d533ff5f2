//! Ruling out a file by its text, before it is parsed.

use carve_syntax::{Language, Sightings};
use regex::{Regex, RegexBuilder};
use regex_syntax::hir::{Hir, HirKind};

use crate::entries::Entry;
use crate::listing::Probe;

/// Words of which a name must hold one.
///
/// A name is not always written as it reads (`ul#jars`, a selector over two lines), but each run
/// of letters and digits in it is.
pub struct Words {
    /// Without one, any name may match.
    regex: Option<Regex>,
    probes: Vec<Probe>,
}

impl Words {
    /// For names that match a regex, in any case.
    pub fn of_pattern(pattern: &str) -> Self {
        let parsed = regex_syntax::parse(pattern.trim_start_matches("(?i)"));
        Self::new(parsed.ok().and_then(|hir| required(&hir)), true)
    }

    /// For exactly these names.
    pub fn of_names<'a>(names: impl IntoIterator<Item = &'a str>, ignore_case: bool) -> Self {
        Self::new(names.into_iter().map(longest_word).collect(), ignore_case)
    }

    fn new(words: Option<Vec<String>>, ignore_case: bool) -> Self {
        // Words are ASCII. Folding their case by Unicode's rules would only slow the search.
        let build = |words: Vec<String>| {
            RegexBuilder::new(&words.join("|"))
                .case_insensitive(ignore_case)
                .unicode(false)
                .build()
        };
        Self {
            probes: words.iter().flatten().map(|it| Probe::of(it)).collect(),
            regex: words.and_then(|words| build(words).ok()),
        }
    }

    /// False only if a server knows, without reading the file, that it holds none of them.
    pub fn may_be_in(&self, entry: &Entry) -> bool {
        let sketch = entry.sketch.get().filter(|_| !self.probes.is_empty());
        sketch.is_none_or(|sketch| self.probes.iter().any(|it| sketch.may_hold(it)))
    }

    pub fn occur_in(&self, text: &str) -> bool {
        self.regex.as_ref().is_none_or(|words| words.is_match(text))
    }

    /// False only if `text` defines no name that holds one of the words and `is_wanted`.
    pub fn may_be_defined(
        &self,
        language: &Language,
        text: &str,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> bool {
        let Some(words) = &self.regex else {
            return language.has_nodes();
        };
        let offsets = &mut words.find_iter(text).map(|found| found.start());
        language.may_define(text, Sightings { offsets, is_wanted })
    }
}

fn longest_word(text: &str) -> Option<String> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words
        .max_by_key(|word| word.len())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
}

/// Words of which every match holds one.
fn required(hir: &Hir) -> Option<Vec<String>> {
    match hir.kind() {
        HirKind::Literal(literal) => {
            Some(vec![longest_word(&String::from_utf8_lossy(&literal.0))?])
        }
        HirKind::Capture(capture) => required(&capture.sub),
        HirKind::Repetition(repetition) if repetition.min > 0 => required(&repetition.sub),
        HirKind::Concat(parts) => parts
            .iter()
            .filter_map(required)
            .max_by_key(|words| words.iter().map(String::len).min()),
        HirKind::Alternation(choices) => Some(
            choices
                .iter()
                .map(required)
                .collect::<Option<Vec<_>>>()?
                .concat(),
        ),
        _ => None,
    }
}
