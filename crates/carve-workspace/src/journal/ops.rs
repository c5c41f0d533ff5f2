//! The operations of a change, as rows.

use rusqlite::{Row, params};

use super::{Journal, from_json, to_json};
use crate::disk::{Op, Thing};
use crate::error::Result;
use crate::path::WorkspacePath;

impl Journal {
    /// Replaces the operations of a change, as when a formatter has had its say.
    pub fn amend(&self, id: i64, ops: &[Op]) -> Result<()> {
        self.write(|| {
            self.run("DELETE FROM op WHERE entry = ?", [id])?;
            self.store_ops(id, ops, ops.len())
        })?;
        self.log.flush()
    }

    pub(super) fn store_ops(&self, id: i64, ops: &[Op], trail: usize) -> Result<()> {
        let mut size = 0;
        for (position, op) in ops.iter().enumerate() {
            let (from, before, after) = match op {
                Op::Set { before, after, .. } => (None, before.as_ref(), after.as_ref()),
                Op::Rename { from, .. } => (Some(from.as_str()), None, None),
            };
            let [old, new] = [before, after].map(|thing| thing.map_or(&[][..], |it| &it.bytes));
            let [before_form, after_form] =
                [before, after].map(|thing| thing.map(|it| to_json(&it.form)));
            let (head, tail) = crate::diff::shared_ends(old, new);
            let (middle, is_trail) = (&new[head..new.len() - tail], position >= trail);
            let row = params![
                id,
                position as i64,
                is_trail,
                op.path().as_str(),
                from,
                before_form,
                after_form,
                head as i64,
                tail as i64,
                middle,
                old
            ];
            self.run(
                "INSERT INTO op VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                row,
            )?;
            size += if is_trail {
                0
            } else {
                old.len() + middle.len() + op.path().as_str().len()
            };
        }
        self.run(
            "UPDATE entry SET size = ? + length(summary) WHERE id = ?",
            [size as i64, id],
        )
    }

    pub fn ops(&self, id: i64) -> Result<Vec<Op>> {
        let sql = "SELECT path, renamed_from, before_form, after_form, head, tail, middle, before FROM op WHERE entry = ? ORDER BY position";
        Ok(self
            .connection
            .prepare_cached(sql)?
            .query_map([id], read_op)?
            .collect::<Result<_, _>>()?)
    }
}

fn read_op(row: &Row) -> rusqlite::Result<Op> {
    let damaged = || rusqlite::Error::from(rusqlite::types::FromSqlError::InvalidType);
    let parse = |path: String| WorkspacePath::default().join(path).ok_or_else(damaged);
    let path = parse(row.get(0)?)?;
    if let Some(from) = row.get(1)? {
        return Ok(Op::Rename {
            from: parse(from)?,
            to: path,
        });
    }
    let (head, tail, middle, old): (u32, u32, Vec<u8>, Vec<u8>) =
        (row.get(4)?, row.get(5)?, row.get(6)?, row.get(7)?);
    let ends = old
        .get(..head as usize)
        .zip(old.len().checked_sub(tail as usize))
        .ok_or_else(damaged)?;
    let new = [ends.0, &middle, &old[ends.1..]].concat();
    let thing = |column, bytes| {
        let form = row
            .get::<_, Option<String>>(column)?
            .as_deref()
            .map(from_json)
            .transpose()?;
        Ok::<_, rusqlite::Error>(form.map(|form| Thing { form, bytes }))
    };
    Ok(Op::Set {
        path,
        before: thing(2, old)?,
        after: thing(3, new)?,
    })
}
