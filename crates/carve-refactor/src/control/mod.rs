//! From a control on screen to the code that makes it.
//!
//! A control's ID, name and tooltip are looked for as source would spell them (`label`), in the
//! source's own language (`catalogue`). A name such as "Open" is written in many places, so each is
//! weighed (`rank`) by what stands near it and by the kind of file (`standing`).

mod catalogue;
mod clues;
mod label;
mod rank;
mod standing;

use std::collections::HashSet;

use carve_workspace::{Result, View};

use self::clues::Clues;

const MOST_MAKERS: usize = 8;

/// What is known of a control. What it lacks is empty.
#[derive(Debug, Clone, Copy, Default)]
pub struct Control<'a> {
    /// Such as `button` or `menu_item`.
    pub role: &'a str,
    /// What its programmer called it.
    pub identifier: &'a str,
    pub name: &'a str,
    pub description: &'a str,
    /// The names before it in reading order, nearest first.
    pub before: &'a [String],
    pub after: &'a [String],
    /// The names of what holds it, innermost first.
    pub above: &'a [String],
}

/// A place that may make a control.
#[derive(Debug, Clone)]
pub struct Maker {
    pub node_id: String,
    /// From 1.
    pub line: usize,
    pub why: String,
    /// The text of the line.
    pub text: String,
    score: f64,
}

impl Control<'_> {
    /// Best first.
    pub fn makers(&self, view: &View) -> Result<Vec<Maker>> {
        let entries = view.entries_of(&view.root())?;
        let clues = Clues::of(self, &catalogue::originals(self, view, &entries)?);
        let sources = entries
            .iter()
            .filter(|it| !catalogue::is_po(it.path.name()));
        let is_wanted = |_: &_, text: &str| clues.occur_in(text) && !catalogue::is_linguist(text);
        let by_file = view.scan(sources, is_wanted, |path, document| {
            rank::makers(&clues, path, document)
        })?;
        let mut makers = by_file.concat();
        makers.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut seen = HashSet::new();
        makers.retain(|it| seen.insert((it.node_id.clone(), it.line)));
        makers.truncate(MOST_MAKERS);
        Ok(makers)
    }
}
