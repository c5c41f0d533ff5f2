//! Where a name occurs in the corpus: the right answer for each kind of tool.

use std::time::Duration;

use crate::corpus::Corpus;
use crate::measure::{Answer, ensure_same};
use crate::{Result, python};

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
        let mentions = |(_, line): &(usize, &str)| python::words(line).any(|word| word == name);
        let mut all = Self::default();
        for source in &corpus.sources {
            for (number, _) in python::lines(&source.text).filter(mentions) {
                all.in_text.push((&source.path, number));
            }
            for (number, line) in python::code_lines(&source.text).filter(mentions) {
                let place = (source.path.as_str(), number);
                all.in_code.push(place);
                if python::defined(line) == Some(name) {
                    all.definitions.push(place);
                } else {
                    all.uses.push(place);
                }
            }
        }
        all
    }
}

/// For lines of the form `path:number:text`.
pub fn check_grep(answer: &Answer, expected: &[Place]) -> Result<Duration> {
    answer.check(|text| {
        let found = text.lines().filter_map(|line| {
            let mut fields = line.split(':');
            Some((fields.next()?, fields.next()?.parse().ok()?))
        });
        ensure_same(found.collect(), expected.to_vec())
    })
}
