//! The threads that share out work on many files.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Started on first use, with stacks that any parse fits in.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    ThreadPoolBuilder::new()
        .stack_size(carve_syntax::DEEP_STACK)
        .build()
        .ok()
});

/// Runs `work`, whose parallel iterators then use all cores.
pub(crate) fn on_all<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match &*POOL {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

/// Runs one job here, where its data is in the cache, and the other on another core.
pub(crate) fn both(first: &mut (dyn FnMut() + Send), second: &mut (dyn FnMut() + Send)) {
    match &*POOL {
        Some(pool) => pool.in_place_scope(|scope| {
            scope.spawn(|_| second());
            first();
        }),
        None => _ = (first(), second()),
    }
}
