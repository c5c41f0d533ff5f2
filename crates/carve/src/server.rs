//! What the two servers share: the runtime, calls on blocking threads, and stopping safely.

use std::io;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use carve_tools::{Code, DEEP_STACK, Failure, Task, Toolbox};
use tokio_util::sync::CancellationToken;

use crate::call::{Call, Rendered};

/// How long after a signal the requests already received have to be answered.
const GRACE: Duration = Duration::from_secs(15);

pub struct Server {
    pub toolbox: Toolbox,
    /// Cancelled by the first signal: take no more requests.
    pub stopping: CancellationToken,
    /// Each running call holds a share, and the exit waits for the whole.
    running: RwLock<()>,
}

impl Server {
    /// Runs `serve` until it ends. Returns only when no tool is running.
    pub fn run(
        toolbox: Toolbox,
        serve: impl AsyncFnOnce(Arc<Self>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let cannot_start = |error| Failure::new(Code::Io, format!("Cannot start: {error}."));
        let server = Arc::new(Self {
            toolbox,
            stopping: CancellationToken::new(),
            running: RwLock::new(()),
        });
        // One thread is enough to carry messages, and it starts handlers in the order in which
        // their requests came. MCP's ordering of edits relies on that.
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .thread_stack_size(DEEP_STACK)
            .build()
            .map_err(cannot_start)?;
        let outcome = runtime.block_on(async {
            let signals = Signals::listen().map_err(cannot_start)?;
            tokio::select! {
                outcome = serve(server.clone()) => outcome,
                () = server.stop_on(signals) => Ok(()),
            }
        });
        // A plain drop would wait for a read of standard input, which nothing can interrupt.
        runtime.shutdown_background();
        // Never released, so that a call still queued cannot begin while the process exits.
        std::mem::forget(server.running.write());
        outcome
    }

    /// Runs a call on a blocking thread. Dropping the future cancels the call's task.
    pub async fn call(self: &Arc<Self>, call: Call) -> Result<Rendered, Failure> {
        let mut abandoned = CancelOnDrop(Some(call.task.clone()));
        let outcome = self.block_on_thread(|toolbox| call.run(toolbox)).await;
        abandoned.0 = None;
        outcome
    }

    /// The process does not exit while `work` runs.
    pub async fn block_on_thread<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Toolbox) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let server = self.clone();
        let outcome = tokio::task::spawn_blocking(move || {
            let _running = server
                .running
                .read()
                .unwrap_or_else(PoisonError::into_inner);
            work(&server.toolbox)
        })
        .await;
        outcome.unwrap_or_else(|_| Err(Failure::new(Code::Cancelled, "The server is stopping.")))
    }

    /// Ends when it is time to stop waiting for clients, one of which may have stalled.
    async fn stop_on(&self, mut signals: Signals) {
        signals.next().await;
        self.stopping.cancel();
        self.toolbox.interrupt();
        let _ = tokio::time::timeout(GRACE, signals.next()).await;
    }
}

struct CancelOnDrop(Option<Task>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        if let Some(task) = &self.0 {
            task.cancel();
        }
    }
}

/// Ctrl-C, and the system's request to stop.
pub struct Signals {
    #[cfg(unix)]
    both: (tokio::signal::unix::Signal, tokio::signal::unix::Signal),
    #[cfg(windows)]
    both: (
        tokio::signal::windows::CtrlC,
        tokio::signal::windows::CtrlClose,
    ),
}

impl Signals {
    pub fn listen() -> io::Result<Self> {
        #[cfg(unix)]
        let both = {
            use tokio::signal::unix::{SignalKind, signal};
            (
                signal(SignalKind::interrupt())?,
                signal(SignalKind::terminate())?,
            )
        };
        #[cfg(windows)]
        let both = {
            use tokio::signal::windows::{ctrl_c, ctrl_close};
            (ctrl_c()?, ctrl_close()?)
        };
        Ok(Self { both })
    }

    pub async fn next(&mut self) {
        let (interrupt, terminate) = &mut self.both;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }
}
