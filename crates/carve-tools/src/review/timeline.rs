//! A stretch of the timeline.

use std::collections::HashSet;

use carve_workspace::{Action, Record, RecordedAction, Summary, Writer, timestamp};
use serde::{Deserialize, Serialize};

use crate::Failure;
use crate::history::{Moment, merge_by_time};

const MOST_ROWS: usize = 500;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TimelineQuery {
    show: Show,
    offset: usize,
    limit: usize,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Show {
    All,
    Edits,
    Desktop,
    Refusals,
}

/// Newest first.
#[derive(Serialize)]
pub struct Timeline {
    total: usize,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    id: i64,
    time: String,
    #[serde(flatten)]
    what: What,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum What {
    Change {
        #[serde(flatten)]
        summary: Summary,
        checkpoint: Option<String>,
        is_undone: bool,
    },
    Input {
        #[serde(flatten)]
        action: Action,
        has_picture: bool,
    },
}

impl Show {
    fn includes(self, moment: &Moment) -> bool {
        match (self, moment) {
            (Self::Refusals, Moment::Input(it)) => it.action.error.is_some(),
            (Self::All, _)
            | (Self::Edits, Moment::Change(_))
            | (Self::Desktop, Moment::Input(_)) => true,
            _ => false,
        }
    }
}

impl Timeline {
    pub(super) fn read(
        writer: &Writer,
        TimelineQuery {
            show,
            offset,
            limit,
        }: TimelineQuery,
    ) -> Result<Self, Failure> {
        let (history, inputs) = (writer.history()?, writer.actions()?);
        let undone: HashSet<_> = history.redo.iter().map(|it| it.id).collect();
        let mut changes: Vec<_> = history.undo.iter().chain(&history.redo).collect();
        changes.sort_by_key(|it| it.id);
        let mut moments = merge_by_time(changes.into_iter().rev(), &inputs);
        moments.retain(|it| show.includes(it));
        let rows =
            moments
                .iter()
                .skip(offset)
                .take(limit.min(MOST_ROWS))
                .map(|moment| match moment {
                    Moment::Change(it) => Row::of_change(it, undone.contains(&it.id)),
                    Moment::Input(it) => Row::of_input(it),
                });
        Ok(Self {
            total: moments.len(),
            rows: rows.collect(),
        })
    }
}

impl Row {
    fn of_change(record: &Record, is_undone: bool) -> Self {
        let (summary, checkpoint) = (record.summary.clone(), record.checkpoint.clone());
        Self {
            id: record.id,
            time: timestamp(record.time),
            what: What::Change {
                summary,
                checkpoint,
                is_undone,
            },
        }
    }

    fn of_input(input: &RecordedAction) -> Self {
        let (action, has_picture) = (input.action.clone(), input.has_picture);
        Self {
            id: input.id,
            time: timestamp(input.time),
            what: What::Input {
                action,
                has_picture,
            },
        }
    }
}
