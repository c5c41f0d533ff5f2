//! Text that a grammar is not shown as it is.

use std::ops::Range;

/// Valid code that the grammar cannot read, like a C macro among the words of a declaration.
#[derive(Debug, Clone)]
pub(crate) struct Veil {
    pub range: Range<usize>,
    /// What the grammar sees at its start. It sees the rest as spaces.
    pub shown: &'static str,
    pub hides: Hidden,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hidden {
    Code,
    /// The start of the member after it.
    Lead,
    /// Likewise, and one of its decorators.
    Decorator,
    Comment,
}

impl Veil {
    pub fn new(range: Range<usize>, shown: &'static str) -> Self {
        let hides = Hidden::Code;
        Self {
            range,
            shown,
            hides,
        }
    }

    pub fn draw(&self, text: &mut [u8]) {
        let shown = self.shown.bytes().chain(std::iter::repeat(b' '));
        let hidden = text[self.range.clone()].iter_mut();
        hidden.zip(shown).for_each(|(byte, shown)| *byte = shown);
    }
}
