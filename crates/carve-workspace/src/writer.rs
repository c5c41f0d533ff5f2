//! The right to change the workspace, held by one call of one process at a time.

use std::fs::{self, File};
use std::sync::MutexGuard;

use crate::disk::{Op, Transfer};
use crate::error::{Error, Result};
use crate::journal::{Journal, Summary};
use crate::state::open_private;
use crate::task::Task;
use crate::view::View;
use crate::workspace::{Workspace, lock};

/// Held from reading for a change until its commit, so that changes do not trip each other.
pub struct Writer<'w> {
    pub view: View<'w>,
    _other_processes: File,
    journal: MutexGuard<'w, Option<Journal>>,
}

impl Workspace {
    /// Waits for other writers, then settles any change that a crash cut short.
    pub fn writer<'w>(&'w self, task: &'w Task) -> Result<Writer<'w>> {
        let mut journal = lock(&self.journal);
        let other_processes = self.state.lock()?;
        let path = self.state.path("journal.sqlite")?;
        if journal.is_none() || !path.exists() {
            *journal = Some(Journal::open(&path)?);
        }
        let writer = Writer {
            view: View::new(self, task),
            _other_processes: other_processes,
            journal,
        };
        writer.recover()?;
        Ok(writer)
    }

    /// A view in which every change is whole or absent.
    pub fn view<'w>(&'w self, task: &'w Task) -> Result<View<'w>> {
        if self.state.marker().is_ok_and(|marker| marker.exists()) {
            self.writer(task)?;
        }
        Ok(View::new(self, task))
    }

    /// The display of a running server's private desktop.
    pub fn private_display(&self) -> Option<String> {
        self.state.announcement()
    }
}

impl Writer<'_> {
    /// Lets a person's review page find this process's private desktop.
    pub fn announce_private_display(&self, display: &str) -> Result<()> {
        self.view.workspace.state.announce(display)
    }

    pub(crate) fn journal(&self) -> &Journal {
        self.journal
            .as_ref()
            .expect("a writer is made with an open journal")
    }

    fn recover(&self) -> Result<()> {
        let (workspace, journal) = (self.view.workspace, self.journal());
        for id in journal.pending()? {
            let transfer = Transfer {
                root: &workspace.root,
                id,
                ops: &journal.ops(id)?,
            };
            if transfer.is_complete() {
                transfer.remove_temporaries();
                journal.end(id, || workspace.state.others_running())?;
            } else {
                transfer.take_back().and_then(|()| journal.abandon(id))?;
            }
        }
        let marker = workspace.state.marker()?;
        if let Some(id) = fs::read_to_string(&marker)
            .ok()
            .and_then(|id| id.parse().ok())
        {
            self.mend_after_formatters(id)?;
        }
        let _ = fs::remove_file(marker);
        Ok(())
    }

    /// Makes all of `ops` and of `trail`, durably, or none. Returns the journal entry.
    pub(crate) fn transact(
        &self,
        summary: &Summary,
        flips: Option<i64>,
        ops: &mut Vec<Op>,
        trail: Vec<Op>,
    ) -> Result<i64> {
        let own = ops.len();
        ops.extend(trail);
        let result = self.transact_all(summary, flips, ops, own);
        ops.truncate(own);
        result
    }

    fn transact_all(
        &self,
        summary: &Summary,
        flips: Option<i64>,
        ops: &[Op],
        trail: usize,
    ) -> Result<i64> {
        let (workspace, journal) = (self.view.workspace, self.journal());
        let marker = workspace.state.marker()?;
        open_private(&marker).map_err(Error::io(marker.display()))?;
        let id = journal.begin(&workspace.state.own_name()?, summary, flips, ops, trail)?;
        let transfer = Transfer {
            root: &workspace.root,
            id,
            ops,
        };
        let log = &journal.log;
        let made = transfer.make(|| log.flush(), || workspace.state.lock_for_swap());
        let settled = match made {
            Ok(()) => journal.end(id, || workspace.state.others_running()),
            Err(_) => transfer.take_back().and_then(|()| journal.abandon(id)),
        };
        // Otherwise the marker stays, and the next call tries again.
        if settled.is_ok() {
            let _ = fs::remove_file(marker);
        }
        made?;
        for op in ops[..trail].iter().filter(|op| op.contents().is_none()) {
            // What was shown of a file holds again once its deletion is undone.
            if op.is_rename() || op.makes() && flips.is_none() {
                workspace.shown.follow(op);
            }
            op.paths().for_each(|path| workspace.remember(path));
        }
        Ok(id)
    }
}
