//! How often one user's own token or key may call, since those are in the hands of strangers.

use std::{
    hash::BuildHasher,
    num::NonZeroU32,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use governor::{DefaultKeyedRateLimiter, Quota};

use super::Caller;
use crate::{
    ledger::{Refusal, WorkspaceName},
    limits,
};

/// Users who have been quiet are forgotten once in this many requests.
const REQUESTS_PER_SWEEP: u32 = 1 << 14;

pub struct UserRate {
    /// By a hash of the workspace and the user, so that no id is kept.
    limiter: DefaultKeyedRateLimiter<u64>,
    hasher: std::hash::RandomState,
    requests: AtomicU32,
}

impl Default for UserRate {
    fn default() -> UserRate {
        let quota = Quota::per_minute(const { NonZeroU32::new(limits::USER_REQUESTS_PER_MINUTE).unwrap() });
        UserRate { limiter: DefaultKeyedRateLimiter::keyed(quota), hasher: Default::default(), requests: 0.into() }
    }
}

impl UserRate {
    /// Counts a request, if the caller is one user.
    pub fn check(&self, workspace: &WorkspaceName, caller: &Caller) -> Result<(), Refusal> {
        let Some(user) = &caller.restrictions().user else { return Ok(()) };
        if self.requests.fetch_add(1, Relaxed).is_multiple_of(REQUESTS_PER_SWEEP) {
            self.limiter.retain_recent();
        }
        refuse_if!(self.limiter.check_key(&self.hasher.hash_one((workspace, user))).is_err(), TooManyRequests::user_too_fast =>
            "one user may make {limit} requests a minute", limit = limits::USER_REQUESTS_PER_MINUTE);
        Ok(())
    }
}
