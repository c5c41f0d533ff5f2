//! Finding a name in text that has not been parsed.

use std::ops::Range;

use memchr::memmem::Finder;

pub(crate) struct Word<'w>(Finder<'w>);

pub(crate) fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

impl<'w> Word<'w> {
    pub fn new(word: &'w str) -> Self {
        Self(Finder::new(word))
    }

    /// Where it stands without being part of a longer word.
    pub fn places<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let length = self.0.needle().len();
        let found = self.0.find_iter(text.as_bytes());
        found.map(move |at| at..at + length).filter(|range| {
            !range.is_empty()
                && !text[..range.start].ends_with(is_word)
                && !text[range.end..].starts_with(is_word)
        })
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.places(text).next().is_some()
    }
}
