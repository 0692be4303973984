//! The one place that reads the time.

use chrono::Utc;
use parking_lot::RwLock;

use crate::ledger::Timestamp;

pub enum Clock {
    Real,
    /// Stands still until it is set.
    Test(RwLock<Timestamp>),
}

#[expect(clippy::disallowed_methods)]
fn real_time() -> Timestamp {
    Utc::now()
}

/// Since 1970, on the real clock, which housekeeping follows even under a test clock.
pub(super) fn real_seconds() -> u64 {
    real_time().timestamp().max(0) as u64
}

impl Clock {
    pub fn frozen_at(now: Timestamp) -> Clock {
        Clock::Test(RwLock::new(now))
    }

    pub fn now(&self) -> Timestamp {
        match self {
            Clock::Real => real_time(),
            Clock::Test(now) => *now.read(),
        }
    }
}
