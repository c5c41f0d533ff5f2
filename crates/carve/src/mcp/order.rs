//! The order in which one client's calls run, when it sends several without waiting.

use std::collections::HashMap;
use std::sync::Arc;

use carve_tools::Effect;
use tokio::sync::{Mutex, OwnedMutexGuard};

/// A fair lock, which calls join in the order sent.
type Queue = Arc<Mutex<()>>;

#[derive(Default)]
pub struct Order {
    editor: Queue,
    /// One for each window, so that a hung app holds up no call about another.
    windows: Mutex<HashMap<String, Queue>>,
}

impl Order {
    /// Every call waits for the edits sent before it, and for the input sent to its `window`.
    /// A call that only reads holds up no other.
    pub async fn wait_for_turn(
        &self,
        effect: Effect,
        window: Option<&str>,
    ) -> Option<OwnedMutexGuard<()>> {
        let mut turn = self.editor.clone().lock_owned().await;
        if let Some(window) = window {
            let mut windows = self.windows.lock().await;
            windows.retain(|_, queue| Arc::strong_count(queue) > 1);
            let queue = windows.entry(window.to_owned()).or_default().clone();
            drop((windows, turn));
            turn = queue.lock_owned().await;
        }
        (effect != Effect::Reads).then_some(turn)
    }
}
