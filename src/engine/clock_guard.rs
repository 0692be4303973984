//! Decides whether the clock can be trusted with what cannot be undone: dropping days, sweeping expired bitmaps,
//! and telling the feed of freezes and lost streaks.

use std::{
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    time::{Duration, Instant},
};

use super::{Clock, Engine, EngineCore, Result, threads::SlowLock};

/// A clock that is further than this from the last trusted time has leapt.
const LEAP_SECONDS: u64 = 86_400;
/// How long the process must run on the new time before that is trusted.
const WAIT_AFTER_LEAP: Duration = Duration::from_secs(3_600);
/// How far a replica's clock may be from PostgreSQL's.
const MAX_SKEW_SECONDS: u64 = 60;
/// How often the trusted time is recorded.
const RECORD_SECONDS: u64 = 60;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Verdict {
    #[default]
    Trusted,
    Leapt,
    Skewed,
}

/// One look at the clocks. Times are in seconds since 1970.
#[derive(Clone, Copy)]
struct Reading {
    now: u64,
    /// The same moment on the monotonic clock, which nobody can set.
    instant: Instant,
    trusted_at: u64,
    skew_seconds: u64,
}

#[derive(Default)]
struct State {
    verdict: Verdict,
    /// The first reading on the new time. It is not stored, so a restart begins the wait again.
    leap: Option<Reading>,
    /// The last time that this process tried to record.
    recorded: Option<u64>,
}

impl State {
    fn judge(&mut self, reading: Reading) -> Verdict {
        let earlier_leap = self.leap.take();
        if reading.skew_seconds > MAX_SKEW_SECONDS {
            return Verdict::Skewed;
        }
        if reading.now.abs_diff(reading.trusted_at) <= LEAP_SECONDS {
            return Verdict::Trusted;
        }
        // If the clock has leapt once more, the wait begins again.
        let is_on_the_same_time = |leap: &Reading| {
            let expected = leap.now + (reading.instant - leap.instant).as_secs();
            reading.now.abs_diff(expected) <= LEAP_SECONDS
        };
        let leap = self.leap.insert(earlier_leap.filter(is_on_the_same_time).unwrap_or(reading));
        if reading.instant - leap.instant < WAIT_AFTER_LEAP { Verdict::Leapt } else { Verdict::Trusted }
    }
}

/// The engine of `default` checks the clock, and the others go by its verdict, since they may be closed for days.
#[derive(Default)]
pub struct ClockGuard {
    state: SlowLock<State>,
    /// These two repeat the last check for the metrics, which must not wait for the database as `state` may.
    pub(super) is_distrusted: AtomicBool,
    pub(super) skew_seconds: AtomicU64,
    /// The time at the last check, or 0 unless that was trusted.
    trusted_now: AtomicU64,
}

impl Engine {
    /// Whether days may be dropped and expired bitmaps swept now. This also keeps the recorded time fresh, so it must
    /// be asked regularly, even when there is nothing to drop.
    pub(super) async fn clock_is_trusted(&self) -> Result<bool> {
        if self.workspace.is_default() {
            return self.run_blocking(EngineCore::check_clock).await;
        }
        let (trusted, now) = (self.clock_guard.trusted_now.load(Relaxed), self.clock.now().timestamp().max(0) as u64);
        Ok(matches!(self.clock, Clock::Test(_)) || trusted > 0 && now.abs_diff(trusted) <= LEAP_SECONDS)
    }

    /// Closing can be taken back, so it needs no trust. But no other replica would take back what this one closes by a
    /// clock that has leapt alone.
    pub(super) async fn clock_allows_closing(&self) -> Result<bool> {
        Ok(self.checked_skew_seconds().await? <= LEAP_SECONDS)
    }

    /// A replica that is behind PostgreSQL's clock must not open the days that the others have rightly closed.
    pub(super) async fn clock_allows_reopening(&self) -> Result<bool> {
        Ok(self.checked_skew_seconds().await? <= MAX_SKEW_SECONDS)
    }

    async fn checked_skew_seconds(&self) -> Result<u64> {
        self.clock_is_trusted().await.map(|_| self.clock_guard.skew_seconds.load(Relaxed))
    }
}

impl EngineCore {
    fn check_clock(&self) -> Result<bool> {
        let mut state = self.clock_guard.state.lock();
        let reading = self.read_clocks()?;
        let verdict = if matches!(self.clock, Clock::Test(_)) { Verdict::Trusted } else { state.judge(reading) };
        if std::mem::replace(&mut state.verdict, verdict) != verdict {
            log_change(verdict, reading);
        }
        let is_trusted = verdict == Verdict::Trusted;
        self.clock_guard.is_distrusted.store(!is_trusted, Relaxed);
        self.clock_guard.trusted_now.store(if is_trusted { reading.now } else { 0 }, Relaxed);
        self.clock_guard.skew_seconds.store(reading.skew_seconds, Relaxed);

        // A test clock's time is recorded too, since for the data a change from it to the real clock is a leap.
        let is_stale = |then: u64| reading.now.abs_diff(then) >= RECORD_SECONDS;
        if is_trusted && is_stale(reading.trusted_at) && state.recorded.is_none_or(is_stale) {
            state.recorded = Some(reading.now);
            // With a full disk this fails, and the daily job must go on. An old time only makes the guard more careful.
            if let Err(error) = self.store.record_trusted_time(reading.now) {
                tracing::debug!(%error, "the time is not recorded");
            }
        }
        Ok(is_trusted)
    }

    fn read_clocks(&self) -> Result<Reading> {
        let seconds = || self.clock.now().timestamp().max(0) as u64;
        let asked_at = seconds();
        let times = self.store.times()?;
        let now = seconds();
        let skew_seconds = match (&self.clock, times.server_now) {
            // The server read its clock at some moment between the two readings here, so a slow answer is no skew.
            (Clock::Real, Some(server)) => asked_at.saturating_sub(server).max(server.saturating_sub(now)),
            _ => 0,
        };
        Ok(Reading { now, instant: Instant::now(), trusted_at: times.trusted_at, skew_seconds })
    }
}

fn log_change(verdict: Verdict, reading: Reading) {
    match verdict {
        Verdict::Trusted => {
            tracing::info!("the clock is trusted again: old days are dropped and expired bitmaps swept")
        }
        Verdict::Leapt if reading.trusted_at == 0 => tracing::warn!(
            "a restored database has no time to check the clock against: dropping days and sweeping bitmaps wait for an hour"
        ),
        Verdict::Leapt if reading.now < reading.trusted_at => tracing::warn!(
            behind_hours = (reading.trusted_at - reading.now) / 3_600,
            "the clock is over a day behind the last recorded time: dropping days and sweeping bitmaps wait for an hour"
        ),
        Verdict::Leapt => tracing::warn!(
            ahead_hours = (reading.now - reading.trusted_at) / 3_600,
            "the clock is over a day ahead of the last recorded time: dropping days and sweeping bitmaps wait for an hour"
        ),
        Verdict::Skewed => tracing::warn!(
            skew_seconds = reading.skew_seconds,
            "the clock is over a minute from PostgreSQL's: this replica drops no days and sweeps no bitmaps"
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::{Verdict::*, *};

    const RECORDED: u64 = 1_800_000_000;
    const DAY: u64 = 86_400;

    /// Each look is the minutes that the process has run, and how many seconds its clock has been set ahead by then.
    fn verdicts<const COUNT: usize>(looks: [(u64, u64); COUNT]) -> [Verdict; COUNT] {
        let (mut state, start) = (State::default(), Instant::now());
        looks.map(|(minutes, ahead)| {
            let (now, instant) = (RECORDED + minutes * 60 + ahead, start + Duration::from_secs(minutes * 60));
            state.judge(Reading { now, instant, trusted_at: RECORDED, skew_seconds: 0 })
        })
    }

    #[test]
    fn a_clock_that_falls_back_is_doubted_until_it_returns() {
        let (mut state, instant) = (State::default(), Instant::now());
        let judge = |now| state.judge(Reading { now, instant, trusted_at: RECORDED, skew_seconds: 0 });
        assert_eq!([RECORDED - DAY, 0, RECORDED].map(judge), [Trusted, Leapt, Trusted]);
    }

    #[test]
    fn a_day_is_no_leap_and_a_second_more_is() {
        assert_eq!(verdicts([(0, DAY), (0, DAY + 1)]), [Trusted, Leapt]);
    }

    #[test]
    fn the_new_time_is_trusted_after_an_hour_on_it() {
        let looks = [10, 69, 70, 71].map(|minutes| (minutes, 400 * DAY));
        assert_eq!(verdicts(looks), [Leapt, Leapt, Trusted, Trusted]);
    }

    #[test]
    fn a_second_leap_begins_the_hour_again() {
        let looks = [(0, 2 * DAY), (59, 9 * DAY), (118, 9 * DAY), (119, 9 * DAY)];
        assert_eq!(verdicts(looks), [Leapt, Leapt, Leapt, Trusted]);
    }

    #[test]
    fn a_clock_that_is_put_right_is_trusted_at_once_and_its_wait_counts_for_no_later_leap() {
        assert_eq!(verdicts([(0, 9 * DAY), (59, 0), (61, 9 * DAY)]), [Leapt, Trusted, Leapt]);
    }

    #[test]
    fn no_wait_makes_up_for_more_than_a_minute_from_the_servers_clock() {
        let (mut state, start) = (State::default(), Instant::now());
        let mut judge = |hours: u32, skew_seconds| {
            let instant = start + WAIT_AFTER_LEAP * hours;
            state.judge(Reading { now: RECORDED, instant, trusted_at: RECORDED, skew_seconds })
        };
        assert_eq!([judge(0, 61), judge(5, 61), judge(5, 60)], [Skewed, Skewed, Trusted]);
    }
}
