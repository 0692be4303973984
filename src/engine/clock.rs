//! The one place that reads the time.

use std::sync::Arc;

use chrono::Utc;
use parking_lot::RwLock;

use crate::ledger::Timestamp;

#[derive(Clone)]
pub enum Clock {
    Real,
    /// Stands still until it is set.
    Test(Arc<RwLock<Timestamp>>),
}

#[expect(clippy::disallowed_methods)]
fn real_time() -> Timestamp {
    Utc::now()
}

/// Since 1970, on the real clock, which housekeeping follows even under a test clock.
pub fn real_seconds() -> u64 {
    #[cfg(test)]
    if let Some(elapsed) = super::threads::simulated::elapsed() {
        return 1_700_000_000 + elapsed.as_secs();
    }
    real_time().timestamp().max(0) as u64
}

impl Clock {
    pub fn frozen_at(now: Timestamp) -> Clock {
        Clock::Test(RwLock::new(now).into())
    }

    pub fn now(&self) -> Timestamp {
        match self {
            Clock::Real => real_time(),
            Clock::Test(now) => *now.read(),
        }
    }
}
