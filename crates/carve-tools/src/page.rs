//! Long lists, a part at a time.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::reply::{SkippedFile, TEXT_LIMIT, cut};

#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
pub(crate) struct Page {
    pub limit: Option<usize>,
    pub offset: Option<usize>,
}

/// Which part of a list a reply holds.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Window {
    pub offset: usize,
    pub total: usize,
}

impl Page {
    /// How many items of the list it takes to fill.
    pub fn end(self) -> usize {
        (self.limit.unwrap_or(usize::MAX)).saturating_add(self.offset.unwrap_or(0))
    }

    pub fn of<T>(self, items: Vec<T>) -> (Vec<T>, Window) {
        let total = items.len();
        self.of_first(items, total)
    }

    /// `items` are a list's first, up to [`Page::end`].
    pub fn of_first<T>(self, mut items: Vec<T>, total: usize) -> (Vec<T>, Window) {
        let offset = self.offset.unwrap_or(0).min(items.len());
        let window = Window { offset, total };
        items.drain(..window.offset);
        items.truncate(self.limit.unwrap_or(usize::MAX));
        (items, window)
    }
}

impl Window {
    /// The result of a project-wide search.
    pub fn render_matches(
        self,
        rows: impl Iterator<Item = String>,
        skipped: &[SkippedFile],
    ) -> String {
        let head = if self.total == 0 { "No matches.\n" } else { "" };
        self.render(head, rows, "matches", &SkippedFile::render(skipped))
    }

    /// One row for each item, between `head` and `foot`, as many as fit in a text reply.
    pub fn render(
        self,
        head: &str,
        rows: impl Iterator<Item = String>,
        noun: &str,
        foot: &str,
    ) -> String {
        let room = TEXT_LIMIT.saturating_sub(foot.len() + 100);
        let mut text = head.to_owned();
        let mut next = self.offset;
        for row in rows {
            if text.len() + row.len() >= room && next > self.offset {
                break;
            }
            text += &cut(
                &row,
                room.saturating_sub(text.len() + 1),
                "The JSON reply has it all.",
            );
            text.push('\n');
            next += 1;
        }
        if next < self.total {
            text += &format!(
                "… {} more {noun}. Call again with offset={next}.\n",
                self.total - next
            );
        }
        if self.offset > 0 && self.offset == self.total {
            text += &format!("No more {noun}: there are {} in all.\n", self.total);
        }
        text + foot
    }
}
