//! A tool's answer, in its two renderings.

/// What a tool answers.
pub trait Reply: Send {
    /// Compact JSON, complete unless the caller asked for a page.
    fn json(&self) -> String;

    /// Short plain text, cut at 16 KB.
    fn text(&self) -> String;
}
