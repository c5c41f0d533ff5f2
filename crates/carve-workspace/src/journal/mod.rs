//! The journal: every change with the bytes that it replaced, in a SQLite file of the state folder.
//!
//! A change is written here before any of its files, so it can be finished or taken back after a
//! crash, and undone later. It is used only under the workspace's lock.

mod actions;
mod ops;

use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};

pub use self::actions::{Action, RecordedAction};
use crate::disk::Op;
use crate::error::{Error, Result};
use crate::state::open_private;

/// What each format adds to the one before. A released one never changes.
const FORMATS: [&str; 3] = [
    include_str!("schema.sql"),
    include_str!("actions.sql"),
    include_str!("pictures.sql"),
];
/// The most bytes kept, and so the most that one change may replace or delete.
pub(crate) const SIZE_LIMIT: u64 = 256 << 20;
const AGE_LIMIT: SignedDuration = SignedDuration::from_hours(30 * 24);
const ENTRY_LIMIT: i64 = 10_000;

/// Who asked for a change, and why.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Authorship {
    pub model: Option<String>,
    pub prompt: Option<String>,
    pub notes: Option<String>,
}

impl Authorship {
    /// What it leaves out is taken from `other`.
    pub fn or(self, other: &Self) -> Self {
        Self {
            model: self.model.or_else(|| other.model.clone()),
            prompt: self.prompt.or_else(|| other.prompt.clone()),
            notes: self.notes.or_else(|| other.notes.clone()),
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Summary {
    pub description: String,
    /// The tool that made it.
    pub operation: String,
    pub files: Vec<String>,
    #[serde(flatten)]
    pub authorship: Authorship,
}

/// A change or a checkpoint.
#[derive(Debug, Clone)]
pub struct Record {
    pub id: i64,
    pub(crate) process: String,
    pub time: Timestamp,
    pub checkpoint: Option<String>,
    pub summary: Summary,
}

pub(crate) struct Journal {
    connection: Connection,
    pub log: Log,
}

/// SQLite's write-ahead log. A transaction outlasts a kill at once, and a power cut once this is
/// flushed. Flushing it ourselves lets that wait overlap with others.
pub(crate) struct Log(PathBuf);

impl Log {
    pub fn flush(&self) -> Result<()> {
        let file = std::fs::OpenOptions::new().write(true).open(&self.0);
        file.and_then(|file| file.sync_data())
            .map_err(Error::io("the journal"))
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::io("the journal")(std::io::Error::other(error))
    }
}

impl Journal {
    pub fn open(path: &Path) -> Result<Self> {
        // SQLite gives its other files the permissions of this one.
        open_private(path).map_err(Error::io(path.display()))?;
        let connection = Connection::open(path)?;
        let format: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        let Some(steps) = FORMATS.get(format as usize..) else {
            let cause = format!("it has format {format}, from a newer Carve, so upgrade this one");
            return Err(Error::io(path.display())(std::io::Error::other(cause)));
        };
        if !steps.is_empty() {
            connection.execute_batch(&format!(
                "PRAGMA page_size = 8192; PRAGMA journal_mode = WAL;
                 BEGIN; {} PRAGMA user_version = {}; COMMIT;",
                steps.concat(),
                FORMATS.len()
            ))?;
        }
        connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 256;")?;
        let mut log = path.as_os_str().to_owned();
        log.push("-wal");
        Ok(Self {
            connection,
            log: Log(log.into()),
        })
    }

    /// Runs `write` as one transaction.
    fn write<T>(&self, write: impl FnOnce() -> Result<T>) -> Result<T> {
        let transaction = self.connection.unchecked_transaction()?;
        let result = write()?;
        transaction.commit()?;
        Ok(result)
    }

    fn run(&self, sql: &str, parameters: impl rusqlite::Params) -> Result<()> {
        self.connection.prepare_cached(sql)?.execute(parameters)?;
        Ok(())
    }

    fn add(
        &self,
        process: &str,
        summary: &Summary,
        checkpoint: Option<&str>,
        flips: Option<i64>,
    ) -> Result<i64> {
        let sql = "INSERT INTO entry (state, flips, process, time, size, checkpoint, summary) VALUES (?, ?, ?, ?, 0, ?, ?)";
        let state = if checkpoint.is_some() {
            "done"
        } else {
            "pending"
        };
        self.run(
            sql,
            params![
                state,
                flips,
                process,
                Timestamp::now().as_microsecond(),
                checkpoint,
                to_json(summary)
            ],
        )?;
        Ok(self.connection.last_insert_rowid())
    }

    /// Records a change that is about to be made. Its operations from `trail` on are sidecars'.
    /// Flush the log before touching a file.
    pub fn begin(
        &self,
        process: &str,
        summary: &Summary,
        flips: Option<i64>,
        ops: &[Op],
        trail: usize,
    ) -> Result<i64> {
        self.write(|| {
            let id = self.add(process, summary, None, flips)?;
            self.store_ops(id, ops, trail).map(|()| id)
        })
    }

    /// The changes that were begun and not ended.
    pub fn pending(&self) -> Result<Vec<i64>> {
        let mut query = self
            .connection
            .prepare_cached("SELECT id FROM entry WHERE state = 'pending' ORDER BY id DESC")?;
        Ok(query
            .query_map([], |row| row.get(0))?
            .collect::<Result<_, _>>()?)
    }

    pub fn abandon(&self, id: i64) -> Result<()> {
        self.write(|| self.run("DELETE FROM entry WHERE id = ?", [id]))
    }

    /// Ends a change whose files are written. The redo stacks of `others` are left alone.
    pub fn end(&self, id: i64, others: impl FnOnce() -> Result<Vec<String>>) -> Result<()> {
        let mut query = self.connection.prepare_cached("SELECT flips, process, (SELECT count(*) FROM entry WHERE state = 'undone') FROM entry WHERE id = ?")?;
        let (flips, process, undone): (Option<i64>, String, i64) =
            query.query_row([id], |row| row.try_into())?;
        self.write(|| match flips {
            Some(flipped) => self.run("DELETE FROM entry WHERE id = ?", [id]).and_then(|()| self.flip(flipped, &process)),
            None => {
                self.run("DELETE FROM op WHERE entry = ? AND is_trail", [id])?;
                self.run("UPDATE entry SET state = 'done' WHERE id = ?", [id])?;
                if undone > 0 {
                    let sql = "DELETE FROM entry WHERE state = 'undone' AND process NOT IN (SELECT value FROM json_each(?))";
                    self.run(sql, [to_json(&others()?)])?;
                }
                self.prune(id)
            }
        })
    }

    /// Moves an entry to the top of the other stack.
    pub fn flip(&self, id: i64, process: &str) -> Result<()> {
        let sql = "UPDATE entry SET process = ?2, state = iif(state = 'done', 'undone', 'done'),
            undone_at = (SELECT coalesce(max(undone_at), 0) + 1 FROM entry WHERE state = 'undone') WHERE id = ?1";
        self.run(sql, params![id, process])
    }

    /// Drops the oldest entries until the limits hold, but never the `newest`.
    fn prune(&self, newest: i64) -> Result<()> {
        let mut query = self.connection.prepare_cached(
            "SELECT count(*), total(size), (SELECT time FROM entry ORDER BY id LIMIT 1) FROM entry",
        )?;
        let (count, size, oldest): (i64, f64, i64) = query.query_row([], |row| row.try_into())?;
        let too_old = (Timestamp::now() - AGE_LIMIT).as_microsecond();
        if count <= ENTRY_LIMIT && size <= SIZE_LIMIT as f64 && oldest >= too_old {
            return Ok(());
        }
        // Well under the limits, so that this is rare.
        let sql = "DELETE FROM entry WHERE id < ?1 AND id <= (SELECT max(id) FROM
            (SELECT id, time, count(*) OVER newer AS count, total(size) OVER newer AS size FROM entry WINDOW newer AS (ORDER BY id DESC))
            WHERE count > ?2 OR size > ?3 OR time < ?4)";
        self.run(
            sql,
            params![
                newest,
                ENTRY_LIMIT / 10 * 9,
                SIZE_LIMIT as i64 / 10 * 9,
                too_old
            ],
        )
    }

    /// A name that is in use moves here.
    pub fn mark(&self, process: &str, name: &str) -> Result<()> {
        let summary = Summary {
            description: format!("checkpoint '{name}'"),
            operation: "checkpoint".to_owned(),
            ..Summary::default()
        };
        self.write(|| {
            self.run("DELETE FROM entry WHERE checkpoint = ?", [name])?;
            self.prune(self.add(process, &summary, Some(name), None)?)
        })?;
        self.log.flush()
    }

    /// Differs after any other connection has written.
    pub fn revision(&self) -> Result<i64> {
        Ok(self
            .connection
            .pragma_query_value(None, "data_version", |row| row.get(0))?)
    }

    /// What can be undone, with the top of the stack last.
    pub fn done(&self) -> Result<Vec<Record>> {
        self.records("state = 'done' ORDER BY id")
    }

    /// What can be redone, with the top of the stack last.
    pub fn undone(&self) -> Result<Vec<Record>> {
        self.records("state = 'undone' ORDER BY undone_at")
    }

    fn records(&self, which: &str) -> Result<Vec<Record>> {
        let mut query = self.connection.prepare_cached(&format!(
            "SELECT id, process, time, checkpoint, summary FROM entry WHERE {which}"
        ))?;
        let record = |row: &Row| {
            let time = Timestamp::from_microsecond(row.get(2)?).unwrap_or_default();
            Ok(Record {
                id: row.get(0)?,
                process: row.get(1)?,
                time,
                checkpoint: row.get(3)?,
                summary: from_json(&row.get::<_, String>(4)?)?,
            })
        };
        Ok(query.query_map([], record)?.collect::<Result<_, _>>()?)
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("journal values have only string keys")
}

fn from_json<T: serde::de::DeserializeOwned>(json: &str) -> rusqlite::Result<T> {
    serde_json::from_str(json)
        .map_err(|error| rusqlite::types::FromSqlError::Other(error.into()).into())
}
