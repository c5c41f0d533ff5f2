//! A map as text for a model: `k3f9a text_input "Name" = "Ada" focused`.
//!
//! Names and values are quoted and escaped, so that a label cannot pass for a line of ours.

use std::collections::HashMap;
use std::fmt;

use super::{A11yElementRecord, ElementChange, Role, UiMap};
use crate::picture::Projection;

/// The characters of a name or value that a listing shows.
const BRIEF: usize = 200;
/// The characters shown of what comes before a change in a long value.
const LEAD: usize = 30;

/// `text` in quotes, on one line, and cut after `limit` characters.
pub fn quoted(text: &str, limit: usize) -> String {
    let mut quoted = String::from('"');
    for (count, character) in text.chars().enumerate() {
        match character {
            _ if count == limit => return quoted + "\"…",
            '"' | '\\' | '\u{2028}' | '\u{2029}' => quoted.extend(character.escape_debug()),
            _ if character.is_control() => quoted.extend(character.escape_debug()),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

impl A11yElementRecord {
    /// All that follows its ID and role.
    fn write(&self, f: &mut fmt::Formatter<'_>, limit: usize) -> fmt::Result {
        if let Some(name) = &self.name {
            write!(f, " {}", quoted(name, limit))?;
        }
        if let Some(value) = self.value.as_ref().filter(|it| !it.is_empty()) {
            write!(f, " = {}", quoted(value, limit))?;
        }
        self.states
            .iter()
            .try_for_each(|state| write!(f, " {state}"))
    }
}

impl fmt::Display for A11yElementRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.id, self.role)?;
        self.write(f, BRIEF)
    }
}

impl fmt::Display for ElementChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [was, now] = [&self.was, &self.now].map(|it| it.value.as_deref().unwrap_or(""));
        let same = was
            .chars()
            .zip(now.chars())
            .take_while(|(a, b)| a == b)
            .count();
        let skipped = if same > BRIEF / 2 { same - LEAD } else { 0 };
        let new = String::from_iter(now.chars().skip(skipped));
        let bare = A11yElementRecord {
            value: None,
            states: Vec::new(),
            ..self.now.clone()
        };
        write!(f, "{bare}")?;
        if was != now {
            write!(
                f,
                " = {}{}",
                if skipped > 0 { "…" } else { "" },
                quoted(&new, BRIEF)
            )?;
        }
        self.now
            .states
            .iter()
            .try_for_each(|state| write!(f, " {state}"))?;
        let mut lost = self
            .was
            .states
            .iter()
            .filter(|it| !self.now.states.contains(it));
        lost.try_for_each(|state| write!(f, " not-{state}"))
    }
}

fn is_same_row(first: &A11yElementRecord, next: &A11yElementRecord) -> bool {
    matches!(first.role, Role::TableCell | Role::ColumnHeader)
        && (first.role, &first.parent) == (next.role, &next.parent)
        && (first.bounds.y..first.bounds.bottom()).contains(&next.bounds.center().1)
}

/// A control with no name is told by its centre, in pixels of the window's picture. The cells of a
/// row share a line.
impl fmt::Display for UiMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let projection = Projection::of(self.window.frame);
        // Whoever asks for so few wants to read them.
        let limit = if self.a11y_index.len() <= 3 {
            usize::MAX
        } else {
            BRIEF
        };
        let mut depths = HashMap::new();
        let mut elements = self.elements().peekable();
        while let Some(element) = elements.next() {
            let above = element
                .parent
                .as_ref()
                .and_then(|parent| depths.get(parent));
            let depth = above.map_or(0, |depth| depth + 1);
            depths.insert(&element.id, depth);
            write!(f, "{:depth$}{} {}", "", element.id, element.role)?;
            element.write(f, limit)?;
            if element.name.is_none()
                && element.role.is_interactive()
                && element.bounds.area() > 0.0
            {
                let (x, y) = projection.bounds(element.bounds).center();
                write!(f, " @{x:.0},{y:.0}")?;
            }
            while let Some(cell) = elements.next_if(|it| is_same_row(element, it)) {
                depths.insert(&cell.id, depth);
                write!(f, " | {}", cell.id)?;
                cell.write(f, limit)?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
