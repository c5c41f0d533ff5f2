//! What the layers above work out from a file's text, kept until that text changes.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use xxhash_rust::xxh3::xxh3_128;

use crate::path::WorkspacePath;
use crate::workspace::{Workspace, lock};

/// Bytes of source for which values are kept.
const BUDGET: usize = 64 << 20;

#[derive(Default)]
pub(crate) struct Derived(Mutex<State>);

#[derive(Default)]
struct State {
    values: HashMap<(WorkspacePath, TypeId), Kept>,
    bytes: usize,
}

struct Kept {
    hash: u128,
    bytes: usize,
    value: Arc<dyn Any + Send + Sync>,
}

impl Workspace {
    /// The value of this type for a file that holds `text`. `derive` must depend on nothing else.
    pub fn derived<T: Any + Send + Sync>(
        &self,
        path: &WorkspacePath,
        text: &str,
        derive: impl FnOnce() -> Option<T>,
    ) -> Option<Arc<T>> {
        let (key, hash) = ((path.clone(), TypeId::of::<T>()), xxh3_128(text.as_bytes()));
        if let Some(kept) = (lock(&self.derived.0).values.get(&key)).filter(|it| it.hash == hash) {
            return kept.value.clone().downcast().ok();
        }
        let value = Arc::new(derive()?);
        let mut state = lock(&self.derived.0);
        state.bytes -= state.values.remove(&key).map_or(0, |old| old.bytes);
        while state.bytes + text.len() > BUDGET {
            let Some((_, victim)) = state.values.extract_if(|_, _| true).next() else {
                break;
            };
            state.bytes -= victim.bytes;
        }
        state.bytes += text.len();
        let kept = Kept {
            hash,
            bytes: text.len(),
            value: value.clone(),
        };
        state.values.insert(key, kept);
        Some(value)
    }
}
