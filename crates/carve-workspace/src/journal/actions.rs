//! The record of desktop input. It is only read, never undone.

use jiff::Timestamp;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::{AGE_LIMIT, ENTRY_LIMIT, from_json, to_json};
use crate::error::Result;
use crate::writer::Writer;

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
    /// `done`, `dry_run` or an error's code. It stays `begun` if the process was killed.
    pub outcome: String,
    pub error: Option<String>,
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

    pub fn amend_action(&self, id: i64, action: &Action) -> Result<()> {
        self.journal().run(
            "UPDATE action SET summary = ? WHERE id = ?",
            params![to_json(action), id],
        )
    }

    /// Newest first.
    pub fn actions(&self) -> Result<Vec<(Timestamp, Action)>> {
        let connection = &self.journal().connection;
        let mut query =
            connection.prepare_cached("SELECT time, summary FROM action ORDER BY id DESC")?;
        let rows = query.query_map([], |row| {
            let time = Timestamp::from_microsecond(row.get(0)?).unwrap_or_default();
            Ok((time, from_json(&row.get::<_, String>(1)?)?))
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }
}
