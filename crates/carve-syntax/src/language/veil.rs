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

    /// Each `#if` that holds only attributes, as a comment: it then goes with the member below.
    #[cfg(any(feature = "csharp", feature = "swift"))]
    pub fn over_conditional_attributes(text: &str, is_attribute: fn(&str) -> bool) -> Vec<Self> {
        let block = |start: usize| {
            let (mut end, mut has_attribute) = (crate::lines::line_end(text, start), false);
            for line in text.get(end + 1..)?.split('\n') {
                end += 1 + line.len();
                match line.trim() {
                    line if line.starts_with("#endif") => {
                        return has_attribute.then_some(start..end);
                    }
                    line if is_attribute(line) => has_attribute = true,
                    line if line.starts_with("#el") || line.starts_with("//") => {}
                    _ => break,
                }
            }
            None
        };
        let starts = memchr::memmem::find_iter(text.as_bytes(), "#if");
        let blocks = starts
            .filter(|&at| crate::lines::starts_line(text, at))
            .filter_map(block);
        let hides = Hidden::Comment;
        blocks
            .map(|range| Self {
                hides,
                ..Self::new(range, "")
            })
            .collect()
    }

    pub fn draw(&self, text: &mut [u8]) {
        let shown = self.shown.bytes().chain(std::iter::repeat(b' '));
        let hidden = text[self.range.clone()].iter_mut();
        hidden.zip(shown).for_each(|(byte, shown)| *byte = shown);
    }
}
