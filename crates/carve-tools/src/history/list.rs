//! `history`: what can be undone and redone, and the input sent to the desktop.

use carve_workspace::{Authorship, Record, Summary, timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Moment, merge_by_time};
use crate::page::{Page, Window};
use crate::reply::{Render, cut};
use crate::tool::Request;
use crate::toolbox::Context;
use crate::write::DIFF_LIMIT;
use crate::{Failure, Route, desktop};

/// Requests for desktop input are listed too.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct History {
    #[serde(default)]
    include_diff: bool,
    #[serde(flatten)]
    page: Page,
}

/// Both have the top of the stack last. `limit` and `offset` count from the newest change.
#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct Stacks {
    undo: Vec<Entry>,
    redo: Vec<Entry>,
    /// Requests for desktop input, with the latest last. They cannot be undone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    desktop: Vec<desktop::Entry>,
    /// Each entry as text, in the order of the page.
    #[serde(skip)]
    rows: Vec<String>,
    #[serde(skip)]
    window: Window,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "HistoryEntry")]
struct Entry {
    description: String,
    timestamp: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    checkpoint: Option<String>,
    /// What undoing it does.
    #[serde(skip_serializing_if = "Option::is_none")]
    operation: Option<&'static str>,
    files: Vec<String>,
    model: Option<String>,
    prompt: Option<String>,
    notes: Option<String>,
    /// Whether another running server made it, so that undo and redo here pass over it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    other_server: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<String>,
}

impl Request for History {
    type Reply = Stacks;

    const NAME: &str = "history";
    const DESCRIPTION: &str = "List the changes and checkpoints that undo and redo can reach.";
    const ROUTE: Route = Route::Get("/tree/history");
    const POSITIONAL: &[&str] = &[];

    fn run(self, context: &Context) -> Result<Stacks, Failure> {
        let writer = context.writer()?;
        let history = writer.history()?;
        let inputs = writer.actions()?;
        let past = merge_by_time(history.undo.iter().rev(), &inputs);
        let (page, window) = self.page.of(history
            .redo
            .iter()
            .map(Moment::Change)
            .chain(past)
            .collect());
        let entry = |record: &Record| {
            let diff = (self.include_diff && record.checkpoint.is_none())
                .then(|| writer.diff_of(record, DIFF_LIMIT))
                .transpose()?;
            let diff = diff.map(|diff| cut(&diff, DIFF_LIMIT, ""));
            Ok::<_, Failure>(Entry::new(record.clone(), history.is_foreign(record), diff))
        };
        let mut stacks = Stacks {
            window,
            ..Stacks::default()
        };
        for (at, moment) in (window.offset..).zip(page) {
            stacks.rows.push(match moment {
                Moment::Change(record) if at < history.redo.len() => {
                    stacks.redo.push_mut(entry(record)?).render(" (undone)")
                }
                Moment::Change(record) => stacks.undo.push_mut(entry(record)?).render(""),
                Moment::Input(input) => stacks.desktop.push_mut(input.into()).render(),
            });
        }
        stacks.undo.reverse();
        stacks.desktop.reverse();
        Ok(stacks)
    }
}

impl Entry {
    fn new(record: Record, other_server: bool, diff: Option<String>) -> Self {
        let Summary {
            description,
            operation,
            files,
            authorship:
                Authorship {
                    model,
                    prompt,
                    notes,
                },
        } = record.summary;
        let operation = match operation.as_str() {
            "insert" | "export" => Some("delete"),
            "update" => Some("update"),
            "delete" => Some("insert"),
            "move" => Some("_move_reverse"),
            "batch" => Some("batch_restore"),
            _ => None,
        };
        Self {
            description,
            timestamp: timestamp(record.time),
            checkpoint: record.checkpoint,
            operation,
            files,
            model,
            prompt,
            notes,
            other_server,
            diff,
        }
    }

    fn render(&self, state: &str) -> String {
        let mut row = format!("{} {}{state}", &self.timestamp[..19], self.description);
        if self.other_server {
            row += " (another server's)";
        }
        let files = Some(self.files.join(", ")).filter(|files| !self.description.contains(files));
        for (label, value) in [
            ("files", &files),
            ("model", &self.model),
            ("prompt", &self.prompt),
            ("notes", &self.notes),
        ] {
            row.extend(
                value
                    .iter()
                    .map(|value| format!("\n {label}: {}", cut(value, 400, ""))),
            );
        }
        row.extend(
            self.diff
                .iter()
                .map(|diff| format!("\n{}", diff.trim_end())),
        );
        row
    }
}

impl Render for Stacks {
    fn render(&self) -> String {
        let head = if self.window.total == 0 {
            "No changes yet.\n"
        } else {
            "Newest first, in UTC:\n"
        };
        self.window
            .render(head, self.rows.iter().cloned(), "entries", "")
    }
}
