//! Which runs of three bytes a text holds, in any case, as a Bloom filter of a bit or two per byte.
//!
//! A text that lacks one of a word's runs lacks the word, so a search need not read it.

use std::sync::{Arc, OnceLock};

use super::WatchId;

#[derive(Debug, Clone)]
pub(crate) struct Sketch {
    /// The watch that was on the file before it was read.
    pub watch: WatchId,
    /// A power of two of them.
    bits: Arc<[u64]>,
    /// See [`crate::Entry::heading`].
    pub heading: OnceLock<Box<str>>,
}

/// The hashes of a word's runs.
pub(crate) struct Probe(Vec<usize>);

impl Probe {
    pub fn of(word: &str) -> Self {
        Self(runs(word).collect())
    }
}

impl Sketch {
    pub fn of(text: &str, watch: WatchId) -> Self {
        // A long text repeats its runs, so it needs no more room.
        let mut bits = vec![0; (text.len() / 64).next_power_of_two().clamp(2, 1024)];
        let mask = bits.len() - 1;
        runs(text).for_each(|run| bits[(run / 64) & mask] |= 1 << (run % 64));
        Self {
            watch,
            bits: bits.into(),
            heading: OnceLock::new(),
        }
    }

    pub fn may_hold(&self, Probe(runs): &Probe) -> bool {
        let mask = self.bits.len() - 1;
        (runs.iter()).all(|run| self.bits[(run / 64) & mask] & (1 << (run % 64)) != 0)
    }
}

/// Sixteen bits for each.
fn runs(text: &str) -> impl Iterator<Item = usize> {
    text.as_bytes().array_windows().map(|&[a, b, c]| {
        let folded = u32::from_le_bytes([a, b, c, 0]) | 0x20_2020;
        (folded.wrapping_mul(0x9e37_79b1) >> 16) as usize
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_passes_every_part_of_its_text_in_any_case() {
        let text = "class Café_Menu:\n    SIZE_2 = getSize('ü')\n".repeat(9);
        let sketch = Sketch::of(&text, 0);
        let starts = Vec::from_iter(text.char_indices().map(|(at, _)| at));
        for pair in (2..14).flat_map(|length| starts.windows(length)) {
            let part = &text[pair[0]..pair[pair.len() - 1]];
            for word in [part, &part.to_ascii_uppercase(), &part.to_ascii_lowercase()] {
                assert!(sketch.may_hold(&Probe::of(word)), "{word}");
            }
        }
        assert!(!sketch.may_hold(&Probe::of("QuerySet")));
    }
}
