//! The start of a long list whose items arrive out of order, from several threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Items that cannot be among the first are counted, and never made.
pub(crate) struct Foremost<K, T> {
    most: usize,
    state: Mutex<State<K, T>>,
}

struct State<K, T> {
    /// In batches, so that a long list is never moved to make room.
    batches: Vec<Vec<(K, T)>>,
    kept: usize,
    /// `most` items are known to come before this.
    bar: Option<K>,
    total: usize,
}

impl<K: Ord + Copy, T> Foremost<K, T> {
    pub fn new(most: usize) -> Self {
        let state = Mutex::new(State {
            batches: Vec::new(),
            kept: 0,
            bar: None,
            total: 0,
        });
        Self { most, state }
    }

    /// No two candidates may have the same key.
    pub fn offer<C>(&self, candidates: impl IntoIterator<Item = (K, C)>, make: impl Fn(C) -> T) {
        let (bar, mut offered) = (self.state().bar, 0);
        let candidates = candidates.into_iter().inspect(|_| offered += 1);
        let hopeful = candidates.filter(|(key, _)| bar.is_none_or(|bar| *key < bar));
        let batch = Vec::from_iter(hopeful.map(|(key, candidate)| (key, make(candidate))));
        let mut state = self.state();
        state.total += offered;
        state.kept += batch.len();
        state.batches.extend((!batch.is_empty()).then_some(batch));
        if state.kept / 2 > self.most {
            let mut items = Vec::from_iter(state.batches.drain(..).flatten());
            let (_, (bar, _), _) = items.select_nth_unstable_by_key(self.most, |(key, _)| *key);
            (state.bar, state.kept) = (Some(*bar), self.most);
            items.truncate(self.most);
            state.batches.push(items);
        }
    }

    fn state(&self) -> MutexGuard<'_, State<K, T>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The first items in order, and how many were offered.
    pub fn finish(self) -> (Vec<T>, usize) {
        let state = self.state.into_inner();
        let State {
            mut batches,
            kept,
            total,
            ..
        } = state.unwrap_or_else(PoisonError::into_inner);
        // Most batches are in order already, which leaves little for the second sort.
        batches.sort_by_key(|batch| batch.first().map(|(key, _)| *key));
        let mut items = Vec::with_capacity(kept);
        batches.into_iter().for_each(|batch| items.extend(batch));
        items.sort_by_key(|(key, _)| *key);
        items.truncate(self.most);
        (items.into_iter().map(|(_, item)| item).collect(), total)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn it_gives_the_start_of_the_sorted_list_and_makes_few_of_the_rest() {
        let shuffled = Vec::from_iter((0..1009).map(|it| it * 617 % 1009));
        for most in [0, 1, 20, 1009, usize::MAX] {
            let (foremost, made) = (Foremost::new(most), Cell::new(0));
            for batch in shuffled.chunks(7) {
                let candidates = batch.iter().map(|&it| (it, it));
                foremost.offer(candidates, |it| (it, made.update(|made| made + 1)).0);
            }
            let expected = Vec::from_iter((0..1009).take(most));
            assert_eq!(foremost.finish(), (expected, 1009));
            assert!(most > 20 || made.get() < 250, "{} for {most}", made.get());
        }
    }
}
