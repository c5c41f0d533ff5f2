//! The record of desktop input. It is only read, never undone.

use jiff::Timestamp;
use rusqlite::{OptionalExtension, params};
use serde::{Deserialize, Serialize};

use super::{AGE_LIMIT, ENTRY_LIMIT, from_json, to_json};
use crate::error::Result;
use crate::writer::Writer;

/// Only so many of the latest requests keep their picture, in so many bytes.
const PICTURE_COUNT_LIMIT: i64 = 500;
const PICTURE_SIZE_LIMIT: i64 = 64 << 20;

/// One request for input, and what came of it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Action {
    pub tool: String,
    /// As the caller gave them, less any text that may be a password.
    pub arguments: serde_json::Map<String, serde_json::Value>,
    /// The window's.
    pub title: Option<String>,
    /// The role and name of what was hit.
    pub target: Option<String>,
    /// Where that is in the picture: its left, top, width and height.
    pub mark: Option<[f64; 4]>,
    /// `done`, `dry_run` or an error's code. It stays `begun` if the process was killed.
    pub outcome: String,
    pub error: Option<String>,
    /// The launched app that crashed on it. What that printed is left out, since it may repeat a password.
    pub crashed: Option<String>,
}

/// An action as the journal holds it.
pub struct RecordedAction {
    pub id: i64,
    pub time: Timestamp,
    pub action: Action,
    pub has_picture: bool,
}

impl Writer<'_> {
    /// Returns the number by which to amend it.
    pub fn record_action(&self, action: &Action) -> Result<i64> {
        let (journal, now) = (self.journal(), Timestamp::now());
        journal.write(|| {
            let sql = "INSERT INTO action (time, summary) VALUES (?, ?)";
            journal.run(sql, params![now.as_microsecond(), to_json(action)])?;
            let id = journal.connection.last_insert_rowid();
            let sql = "DELETE FROM action WHERE id <= ? OR id < (SELECT id FROM action WHERE time >= ? ORDER BY id LIMIT 1)";
            journal.run(sql, [id - ENTRY_LIMIT, (now - AGE_LIMIT).as_microsecond()])?;
            Ok(id)
        })
    }

    pub fn amend_action(&self, id: i64, action: &Action, png: Option<&[u8]>) -> Result<()> {
        let journal = self.journal();
        journal.write(|| {
            journal.run("UPDATE action SET summary = ? WHERE id = ?", params![to_json(action), id])?;
            let Some(png) = png else { return Ok(()) };
            journal.run("INSERT INTO picture VALUES (?, ?)", params![id, png])?;
            let sql = "DELETE FROM picture WHERE action <= (SELECT max(action) FROM
                (SELECT action, count(*) OVER newer AS count, total(length(png)) OVER newer AS size FROM picture WINDOW newer AS (ORDER BY action DESC))
                WHERE count > ? OR size > ?)";
            journal.run(sql, [PICTURE_COUNT_LIMIT, PICTURE_SIZE_LIMIT])
        })
    }

    /// Newest first.
    pub fn actions(&self) -> Result<Vec<RecordedAction>> {
        let sql = "SELECT id, time, summary, id IN (SELECT action FROM picture) FROM action ORDER BY id DESC";
        let mut query = self.journal().connection.prepare_cached(sql)?;
        let rows = query.query_map([], |row| {
            Ok(RecordedAction {
                id: row.get(0)?,
                time: Timestamp::from_microsecond(row.get(1)?).unwrap_or_default(),
                action: from_json(&row.get::<_, String>(2)?)?,
                has_picture: row.get(3)?,
            })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// The PNG of an action, while it is kept.
    pub fn picture_of(&self, action: i64) -> Result<Option<Vec<u8>>> {
        let (connection, sql) = (
            &self.journal().connection,
            "SELECT png FROM picture WHERE action = ?",
        );
        Ok(connection
            .query_row(sql, [action], |row| row.get(0))
            .optional()?)
    }
}
