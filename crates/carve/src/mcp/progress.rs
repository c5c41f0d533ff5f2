//! A call's progress as MCP notifications.

use std::time::Duration;

use carve_tools::Task;
use rmcp::model::{ProgressNotificationParam, ProgressToken};
use rmcp::{Peer, RoleServer};
use tokio::sync::watch;

use super::Context;

/// The time between notifications. Tools report once per file, far more often than this.
pub const INTERVAL: Duration = Duration::from_millis(100);

pub struct Progress {
    client: Peer<RoleServer>,
    token: ProgressToken,
    /// The most files yet reported as done, and their total.
    latest: watch::Sender<(u64, u64)>,
    notified: u64,
}

impl Progress {
    pub fn requested_in(context: &Context) -> Option<Self> {
        Some(Self {
            token: context.meta.get_progress_token()?,
            client: context.peer.clone(),
            latest: watch::Sender::default(),
            notified: 0,
        })
    }

    pub fn task(&self) -> Task {
        let latest = self.latest.clone();
        // Threads report out of order, and MCP's progress may only rise.
        Task::reporting_to(move |done, total| {
            latest.send_modify(|latest| *latest = (done, total).max(*latest));
        })
    }

    /// Tells the client of any advance, and waits until that is sent.
    pub async fn notify(&mut self) {
        let (done, total) = *self.latest.borrow();
        if done > self.notified {
            self.notified = done;
            let progress = ProgressNotificationParam::new(self.token.clone(), done as f64)
                .with_total(total as f64);
            // A client that has gone needs no progress.
            let _ = self.client.notify_progress(progress).await;
        }
    }
}
