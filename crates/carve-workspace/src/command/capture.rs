//! A program's output, in bounded memory.

use std::collections::VecDeque;

/// How many bytes are kept from the start of a stream, and from its end, where summaries are.
const HEAD: usize = 16 << 10;
const TAIL: usize = 48 << 10;

#[derive(Default)]
pub(super) struct Capture {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    dropped: usize,
}

impl Capture {
    pub fn add(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(HEAD - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        self.dropped += self
            .tail
            .drain(..self.tail.len().saturating_sub(TAIL))
            .len();
    }

    /// The bytes that have come, kept or not.
    pub fn length(&self) -> usize {
        self.head.len() + self.dropped + self.tail.len()
    }

    /// What is kept of all that came after the first `start` bytes.
    pub fn text_from(&self, start: usize) -> String {
        let past_head = start.saturating_sub(self.head.len());
        let gap = match self.dropped.saturating_sub(past_head) {
            0 => String::new(),
            dropped => format!("\n… {dropped} bytes left out …\n"),
        };
        let tail = self
            .tail
            .iter()
            .skip(past_head.saturating_sub(self.dropped));
        let bytes = self
            .head
            .iter()
            .skip(start)
            .chain(gap.as_bytes())
            .chain(tail);
        String::from_utf8_lossy(&Vec::from_iter(bytes.copied())).into_owned()
    }
}
