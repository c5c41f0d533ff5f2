//! A file's bytes as text, and back again without loss.
//!
//! Everything else in this crate sees UTF-8 with `\n` endings and no BOM, so a file gives the same
//! IDs and takes the same edits however it was saved. This module remembers the difference.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::splice::{self, Splice};

/// The text of a file, and how it was saved.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    text: String,
    encoding: &'static Encoding,
    bom: Box<[u8]>,
    /// How a line ends, unless it is one of the `exceptions`.
    ending: Ending,
    /// Offsets of the line breaks that use the other one of LF and CRLF.
    exceptions: Vec<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Ending {
    Lf,
    CrLf,
    Cr,
}

/// Why bytes cannot be edited as text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum NotText {
    #[error("it holds NUL bytes, so it is binary or UTF-16 without a byte order mark")]
    Binary,
    #[error("it starts as UTF-16 but is not valid UTF-16")]
    BrokenUtf16,
}

impl Source {
    /// Text that is saved as UTF-8, exactly as given.
    pub fn new(text: &str) -> Self {
        let rest = text.strip_prefix('\u{feff}').unwrap_or(text);
        Self::from_parts(
            rest.into(),
            UTF_8,
            &text.as_bytes()[..text.len() - rest.len()],
        )
    }

    /// Text that is only parsed, so that its offsets must not move.
    pub(crate) fn verbatim(text: String) -> Self {
        Self {
            text,
            ..Self::new("")
        }
    }

    /// Reads UTF-8, or UTF-16 with a BOM. In any other file each byte stands for one character,
    /// so it is written back as it was whatever its real encoding is.
    pub fn decode(bytes: &[u8]) -> Result<Self, NotText> {
        let (encoding, bom_length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
        let (bom, rest) = bytes.split_at(bom_length);
        let (text, encoding) =
            match encoding.decode_without_bom_handling_and_without_replacement(rest) {
                Some(text) => (text, encoding),
                None if encoding == UTF_8 => (
                    WINDOWS_1252.decode_without_bom_handling(rest).0,
                    WINDOWS_1252,
                ),
                None => return Err(NotText::BrokenUtf16),
            };
        match memchr::memchr(0, text.as_bytes()) {
            Some(_) => Err(NotText::Binary),
            None => Ok(Self::from_parts(text, encoding, bom)),
        }
    }

    fn from_parts(saved: Cow<str>, encoding: &'static Encoding, bom: &[u8]) -> Self {
        let bytes = saved.as_bytes();
        let (text, ending, exceptions) = if memchr::memchr(b'\r', bytes).is_none() {
            (saved.into_owned(), Ending::Lf, Vec::new())
        } else if memchr::memchr(b'\n', bytes).is_none() {
            (saved.replace('\r', "\n"), Ending::Cr, Vec::new())
        } else {
            let (mut crlf, mut lf) = (Vec::new(), Vec::new());
            for at in memchr::memchr_iter(b'\n', bytes) {
                match bytes[..at].last() {
                    Some(b'\r') => crlf.push(at - crlf.len() - 1),
                    _ => lf.push(at - crlf.len()),
                }
            }
            let text = saved.replace("\r\n", "\n");
            match crlf.len() > lf.len() {
                true => (text, Ending::CrLf, lf),
                false => (text, Ending::Lf, crlf),
            }
        };
        let bom = bom.into();
        Self {
            text,
            encoding,
            bom,
            ending,
            exceptions,
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The bytes to save.
    pub fn encode(&self) -> Vec<u8> {
        let text = self.with_saved_endings();
        let mut bytes = self.bom.to_vec();
        if self.encoding == UTF_16LE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if self.encoding == UTF_16BE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            bytes.extend_from_slice(&self.encoding.encode(&text).0);
        }
        bytes
    }

    fn with_saved_endings(&self) -> Cow<'_, str> {
        let (usual, other) = match self.ending {
            Ending::Lf if self.exceptions.is_empty() => return Cow::Borrowed(&self.text),
            Ending::Lf => ("\n", "\r\n"),
            Ending::CrLf => ("\r\n", "\n"),
            Ending::Cr => ("\r", "\r"),
        };
        let mut saved = String::with_capacity(self.text.len());
        let mut copied = 0;
        for &at in &self.exceptions {
            saved.push_str(&self.text[copied..at].replace('\n', usual));
            saved.push_str(other);
            copied = at + 1;
        }
        saved.push_str(&self.text[copied..].replace('\n', usual));
        Cow::Owned(saved)
    }

    /// Whether the encoding is known, so that any character can be saved.
    pub fn is_unicode(&self) -> bool {
        self.encoding != WINDOWS_1252
    }

    /// Applies sorted, disjoint splices. New lines get the file's usual ending.
    pub(crate) fn spliced(&self, splices: &[Splice]) -> Self {
        let mapping = splice::Mapping::new(splices);
        let kept = self.exceptions.iter().map(|&at| at..at + 1);
        let kept = kept.filter(|at| !mapping.disturbs(at));
        Self {
            text: splice::apply(&self.text, splices),
            exceptions: kept.map(|at| mapping.range(&at).start).collect(),
            bom: self.bom.clone(),
            ..*self
        }
    }
}

/// A snippet with `\n` endings and no BOM.
pub(crate) fn normalize(snippet: &str) -> String {
    snippet.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}
