//! Rule 4: a token bucket for each window.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::errors::{Error, Result};
use crate::models::WindowHandle;

const BURST: u32 = 8;
const REFILL: Duration = Duration::from_millis(125);

/// Allows each window 8 events at once, and 8 a second after that.
///
/// Input goes through one of these for the whole process, which nothing can replace.
#[derive(Debug, Default)]
pub struct PerWindowRateLimiter {
    /// When each bucket is full again. A full one is forgotten.
    full_at: Mutex<BTreeMap<(u32, u64), Instant>>,
}

impl PerWindowRateLimiter {
    /// With every bucket full.
    pub const fn new() -> Self {
        Self {
            full_at: Mutex::new(BTreeMap::new()),
        }
    }

    /// Takes a token, or fails with [`RateLimited`](crate::CarDesktopError::RateLimited).
    pub fn acquire(&self, window: WindowHandle) -> Result<()> {
        self.take(window, Instant::now())
            .map_err(|_| Error::RateLimited)
    }

    /// Takes a token, or says how long it is until the next.
    pub(crate) fn take(
        &self,
        window: WindowHandle,
        now: Instant,
    ) -> std::result::Result<(), Duration> {
        let mut buckets = self.full_at.lock();
        buckets.retain(|_, full_at| *full_at > now);
        let full_at = buckets.entry((window.pid, window.window_id)).or_insert(now);
        let wait = (*full_at - now).saturating_sub(REFILL * (BURST - 1));
        if !wait.is_zero() {
            return Err(wait);
        }
        *full_at += REFILL;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eight_at_once_then_eight_a_second() {
        let (limiter, start) = (PerWindowRateLimiter::new(), Instant::now());
        let take =
            |id, ms| limiter.take(WindowHandle::new(1, id), start + Duration::from_millis(ms));
        assert_eq!((0..20).filter(|_| take(1, 0).is_ok()).count(), 8);
        assert_eq!(take(1, 25), Err(Duration::from_millis(100)));
        assert_eq!(take(2, 25), Ok(()));
        assert_eq!((26..=2000).filter(|&ms| take(1, ms).is_ok()).count(), 16);
        assert_eq!((0..20).filter(|_| take(1, 60_000).is_ok()).count(), 8);
        assert_eq!(limiter.full_at.lock().len(), 1);
    }
}
