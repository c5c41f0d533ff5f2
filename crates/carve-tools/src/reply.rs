//! A tool's answer, in its two renderings.

use std::fmt::Write;

use carve_workspace::View;
use schemars::JsonSchema;
use serde::Serialize;

/// The longest text reply, in bytes.
pub(crate) const TEXT_LIMIT: usize = 16_000;

/// What a tool answers.
pub trait Reply: Send {
    /// Compact JSON, complete unless the caller asked for a page.
    fn json(&self) -> String;

    /// Short plain text, cut at 16 KB.
    fn text(&self) -> String;

    /// A PNG in base 64, for a front end that can show one beside the text.
    fn png(&self) -> Option<&str> {
        None
    }
}

pub(crate) trait Render: Serialize + JsonSchema + Send {
    fn render(&self) -> String;

    fn picture(&self) -> Option<&str> {
        None
    }
}

impl<T: Render> Reply for T {
    fn json(&self) -> String {
        serde_json::to_string(self).expect("replies have only string keys")
    }

    fn text(&self) -> String {
        cut(
            self.render().trim_end_matches('\n'),
            TEXT_LIMIT,
            "The JSON reply has it all.",
        )
    }

    fn png(&self) -> Option<&str> {
        self.picture()
    }
}

/// `text` in at most `limit` bytes, ending in how much was left out and `advice`.
pub(crate) fn cut(text: &str, limit: usize, advice: &str) -> String {
    if text.len() <= limit {
        return text.to_owned();
    }
    let most = &text[..text.floor_char_boundary(limit.saturating_sub(advice.len() + 40))];
    let kept = most
        .rfind('\n')
        .filter(|&at| at > most.len() / 2)
        .map_or(most, |at| &most[..at]);
    format!("{kept}\n… {} more bytes. {advice}", text.len() - kept.len())
        .trim_end()
        .to_owned()
}

/// `3` or `3-7`.
pub(crate) fn line_range((first, last): (usize, usize)) -> String {
    if first == last {
        first.to_string()
    } else {
        format!("{first}-{last}")
    }
}

pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A file that a project-wide call could not look into.
#[derive(Serialize, JsonSchema)]
pub(crate) struct SkippedFile {
    pub file: String,
    pub reason: String,
}

impl SkippedFile {
    pub fn all(view: &View) -> Vec<Self> {
        view.skipped()
            .into_iter()
            .map(|it| Self {
                file: it.path.to_string(),
                reason: it.reason,
            })
            .collect()
    }

    pub fn render(files: &[Self]) -> String {
        const NAMED: usize = 10;
        let mut text = String::new();
        for Self { file, reason } in files.iter().take(NAMED) {
            let _ = writeln!(text, "Skipped {file}: {reason}.");
        }
        if files.len() > NAMED {
            let _ = writeln!(text, "Skipped {} more.", files.len() - NAMED);
        }
        text
    }
}
