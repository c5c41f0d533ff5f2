//! How long work reports its progress and learns that it should stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

type Reporter = dyn Fn(u64, u64) + Send + Sync;

/// One call's link to its caller. Clones share their state.
#[derive(Clone, Default)]
pub struct Task {
    cancelled: Arc<AtomicBool>,
    reporter: Option<Arc<Reporter>>,
}

impl Task {
    /// `reporter` gets the files done and their total, from any thread and once per file.
    pub fn reporting_to(reporter: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
        Self {
            cancelled: Arc::default(),
            reporter: Some(Arc::new(reporter)),
        }
    }

    pub fn report(&self, done: u64, total: u64) {
        if let Some(reporter) = &self.reporter {
            reporter(done, total);
        }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}
