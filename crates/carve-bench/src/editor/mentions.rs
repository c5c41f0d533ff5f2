//! Where a name occurs in the corpus: the right answer for each kind of tool.

use std::time::Duration;

use super::corpus::Corpus;
use super::lines;
use crate::Result;
use crate::measure::{Answer, ensure_same};

/// A file and a line number.
pub type Place<'a> = (&'a str, usize);

#[derive(Default)]
pub struct Mentions<'a> {
    pub in_text: Vec<Place<'a>>,
    /// Without comments and docstrings: the definitions and the uses.
    pub in_code: Vec<Place<'a>>,
    /// Classes and functions only.
    pub definitions: Vec<Place<'a>>,
    pub uses: Vec<Place<'a>>,
}

impl<'a> Mentions<'a> {
    pub fn of(name: &str, corpus: &'a Corpus) -> Self {
        let mentions = |(_, line): &(usize, &str)| lines::words(line).any(|word| word == name);
        let mut all = Self::default();
        for source in corpus.sources.iter().filter(|it| it.text.contains(name)) {
            for (number, _) in lines::numbered(&source.text).filter(mentions) {
                all.in_text.push((&source.path, number));
            }
            for (number, line) in corpus.tongue.code_lines(&source.text).filter(mentions) {
                let place = (source.path.as_str(), number);
                all.in_code.push(place);
                if corpus.tongue.defined(line) == Some(name) {
                    all.definitions.push(place);
                } else if !line.starts_with(&format!("export const {name} ")) {
                    all.uses.push(place);
                }
            }
        }
        all
    }
}

/// The places of lines of the form `path:number:text`.
pub fn grepped(text: &str) -> impl Iterator<Item = Place<'_>> {
    text.lines().filter_map(|line| {
        let mut fields = line.split(':');
        Some((fields.next()?, fields.next()?.parse().ok()?))
    })
}

pub fn check_grep(answer: &Answer, expected: &[Place]) -> Result<Duration> {
    answer.check(|text| ensure_same(grepped(text).collect(), expected.to_vec()))
}
