//! Timing that cannot skip the check of the answer.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use crate::Result;

/// A reply and how long it took. The time can only be had through [`Answer::check`].
pub struct Answer {
    asked: String,
    text: String,
    time: Duration,
}

impl Answer {
    pub fn timed(asked: String, ask: impl FnOnce() -> Result<String>) -> Result<Self> {
        let start = Instant::now();
        let text = ask();
        let time = start.elapsed();
        let text = text.map_err(|error| format!("{asked} failed: {error}"))?;
        Ok(Self { asked, text, time })
    }

    /// Also counts time spent before the question, such as a server's start.
    pub fn after(mut self, wait: Duration) -> Self {
        self.time += wait;
        self
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn check(&self, check: impl FnOnce(&str) -> Result) -> Result<Duration> {
        let Self { asked, text, time } = self;
        check(text).map_err(|why| format!("wrong answer from {asked}: {why}\n{text:.500}"))?;
        Ok(*time)
    }
}

pub fn ensure(holds: bool, otherwise: impl Into<String>) -> Result {
    holds.then_some(()).ok_or_else(|| otherwise.into().into())
}

/// Compares two lists whose order does not matter.
pub fn ensure_same<T: Ord + std::fmt::Debug>(mut found: Vec<T>, mut expected: Vec<T>) -> Result {
    ensure(!expected.is_empty(), "the corpus has nothing to find")?;
    found.sort();
    expected.sort();
    match (0..found.len().max(expected.len())).find(|&at| found.get(at) != expected.get(at)) {
        Some(at) => Err(format!("{:?} in place of {:?}", found.get(at), expected.get(at)).into()),
        None => Ok(()),
    }
}

/// Does the work once, checks it, and gives its time.
pub type Contender<'a> = &'a mut dyn FnMut() -> Result<Duration>;

/// The median time of each contender. They take turns, so that the machine's drift hits all alike,
/// and a first round, which fills the page cache and warms any server, is not counted.
pub fn race<const N: usize>(
    runs: NonZeroUsize,
    contenders: [Contender; N],
) -> Result<[Duration; N]> {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..=runs.get() {
        for (at, times) in times.iter_mut().enumerate() {
            times.push(contenders[at]()?);
        }
    }
    Ok(times.map(|mut times| median(&mut times[1..])))
}

pub fn median(times: &mut [Duration]) -> Duration {
    times.sort();
    (times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_round_is_not_counted() {
        let mut times = [900, 8, 1, 2, 4].map(Duration::from_secs).into_iter();
        let runs = NonZeroUsize::new(4).unwrap();
        let medians = race(runs, [&mut || Ok(times.next().unwrap())]).unwrap();
        assert_eq!(medians, [Duration::from_secs(3)]);
    }

    #[test]
    fn missing_extra_and_repeated_items_are_wrong() {
        assert!(ensure_same(vec![2, 1], vec![1, 2]).is_ok());
        for found in [vec![], vec![1], vec![1, 2, 3], vec![1, 2, 2]] {
            assert!(ensure_same(found, vec![1, 2]).is_err());
        }
    }
}
