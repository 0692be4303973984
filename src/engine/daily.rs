//! The daily job: closes days, drops what has expired, and precomputes each activity's totals and rollups when its day turns.

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use bytesize::ByteSize;
use tokio::{sync::Mutex, time::Instant};

use super::{Clock, Engine, EngineError, Result, clock::real_seconds};
use crate::{
    bits::StopFlag,
    ledger::{
        Activity, ClockTime, Code, Day, Name, NumericIds, Refusal, Timestamp, Zone,
        access::rejected_lines::SweepRejectedLines,
        activities::{
            commands::Configure,
            keep_days::DropOldDays,
            settings::{DefaultZone, SettingsPatch},
        },
        bitmaps::commands::SweepBitmaps,
        core::precondition::{Precondition, Version, Versions},
        freezes::commands::SweepOrders,
        punches::upload_sets::ForgetOldUploads,
        sets::{rollups::Rollups, stats::Stats},
        streaks::totals::Totals,
    },
};

/// Each tick compares dates on the wall clock, so a suspended machine or a clock that jumps needs no special case.
const TICK: Duration = Duration::from_secs(1);

/// Counting totals takes at most one part in this many of the time, even if histories never stop changing.
const TIME_PER_COUNTING: u32 = 10;
/// With cold days it may take more, since each summary reads files until it is done.
const TIME_PER_COLD_COUNTING: u32 = 2;

/// An activity's today, its zone, and when its day starts. The job runs for it again when any of these changes.
type DayAndClock = (Day, Zone, ClockTime);

pub struct DailyJob {
    done: Mutex<BTreeMap<Name, DayAndClock>>,
    /// Held while rollups are built, so that many requests that find them stale cause one build.
    building: Arc<Mutex<()>>,
    /// No totals are counted before this.
    rests_until: parking_lot::Mutex<Instant>,
    /// When the job last finished, in seconds since 1970. It runs at every start, so until then this is the start.
    pub(super) finished_at: AtomicU64,
}

impl Default for DailyJob {
    fn default() -> DailyJob {
        DailyJob {
            done: Mutex::default(),
            building: Arc::default(),
            rests_until: Instant::now().into(),
            finished_at: real_seconds().into(),
        }
    }
}

impl Engine {
    pub(super) async fn create_sign(&self) -> Result<()> {
        if self.read_local(|ledger, _| Ok(ledger.activities.get(&Name::SIGN).is_err()))? {
            let sign = Configure::new(Name::SIGN, SettingsPatch::default());
            self.execute_large(Configure { default_zone: self.default_zone, audited: false, ..sign }).await?;
        }
        Ok(())
    }

    /// Gives the zone of `--time-zone` to the activities whose own nobody has chosen. One that cannot take it now
    /// keeps its own until the next start.
    pub async fn follow_zone_flag(&self) {
        let DefaultZone { zone, is_chosen: true } = self.default_zone else { return };
        let unchosen = self.read_local(|ledger, _| {
            let unchosen = ledger.activities.iter().filter(|activity| activity.settings.zone_is_unchosen);
            Ok(Vec::from_iter(unchosen.map(|activity| (activity.name.clone(), activity.settings.clone()))))
        });
        for (activity, old) in unchosen.unwrap_or_default() {
            let configure =
                Configure::new(activity.clone(), SettingsPatch { time_zone: Some(zone), ..Default::default() });
            let precondition =
                Precondition { one_of: Some(Versions::Listed(vec![Version::of_settings(&old)])), none_of: None };
            match self.execute_large(Configure { precondition, ..configure }).await {
                Ok(_) if old.time_zone != zone => {
                    tracing::info!(%activity, from = %old.time_zone, to = %zone, "the system's zone gives way to --time-zone")
                }
                // Another replica may have come first.
                Ok(_) | Err(EngineError::Refused(Refusal::Because(Code::PreconditionFailed, _))) => {}
                Err(error) => {
                    tracing::warn!(%activity, %error, "the system's zone does not yet give way to --time-zone")
                }
            }
        }
    }

    /// How long the workspace may stay closed, for what has to be done even if nobody calls. It is opened once a week
    /// anyway, which finishes what a crash has cut short.
    pub fn longest_rest(&self) -> Duration {
        const HOUR: Duration = Duration::from_secs(3_600);
        let loaded = self.memory.read();
        let drops_days = loaded.ledger.activities.iter().any(|activity| activity.settings.keep_days.is_some());
        match () {
            () if drops_days => HOUR,
            () if loaded.oldest_mask.is_some() || loaded.ledger.last_erasure() > loaded.changes_from => 24 * HOUR,
            () => 7 * 24 * HOUR,
        }
    }

    pub(super) async fn run_daily_job_until_stopped(self) {
        let mut failing = false;
        while !self.is_stopping() {
            let outcome = self.run_daily_job().await;
            if let (Err(error), false) = (&outcome, failing || self.is_stopping()) {
                tracing::warn!(%error, "the daily job is put off");
            }
            failing = outcome.is_err();
            self.rest(TICK).await;
        }
    }

    /// Moves the test clock, and runs the daily job before it returns.
    pub async fn set_clock(&self, now: Timestamp) -> Result<()> {
        let Clock::Test(clock) = &self.clock else {
            refuse!(NotFound::test_clock_off => "the test clock is off: start with --test-clock");
        };
        self.wait_until_current().await?;
        *clock.write() = now;
        self.follow_test_clock().await
    }

    /// For a workspace, once the clock that all share has been moved.
    pub async fn follow_test_clock(&self) -> Result<()> {
        self.daily_job.done.lock().await.clear();
        self.run_daily_job().await
    }

    pub(super) async fn run_daily_job(&self) -> Result<()> {
        // A replica that cannot follow the journal must write nothing, since its settings may be outdated.
        self.follower.check_reachable()?;
        let mut done = self.daily_job.done.lock().await;
        self.create_sign().await?;
        let is_trusted = self.clock_is_trusted().await?;
        self.reopen_days_if_the_clock_went_back().await?;
        while is_trusted && self.read_local(|ledger, now| Ok(ledger.bitmaps.expired(now).next().is_some()))? {
            self.execute(SweepBitmaps).await?;
        }
        while is_trusted && self.read_local(|ledger, now| Ok(ledger.access.expired_lines(now).is_some()))? {
            self.execute(SweepRejectedLines).await?;
        }
        let current: BTreeMap<Name, DayAndClock> = self.read_local(|ledger, now| {
            let day_and_clock = |activity: &Arc<Activity>| {
                let settings = &activity.settings;
                (activity.name.clone(), (settings.today(now, None), settings.time_zone, settings.day_starts_at))
            };
            Ok(ledger.activities.iter().map(day_and_clock).collect())
        })?;
        done.retain(|name, day| current.get(name) == Some(day));
        for (name, day) in current {
            match self.keep_up_to_date(&name, !done.contains_key(&name)).await {
                Ok(()) | Err(EngineError::Refused(Refusal::Because(Code::UnknownActivity, _))) => {
                    done.insert(name, day)
                }
                Err(error) => return Err(error),
            };
        }
        Ok(())
    }

    async fn keep_up_to_date(&self, name: &Name, is_new_day: bool) -> Result<()> {
        let started = Instant::now();
        self.try_to_close_ended_days(name).await?;
        self.tell_feed(name).await?;
        let first_kept = self.drop_old_days(name).await?;
        self.drop_what_has_expired(name, is_new_day).await?;
        self.cache_totals(name).await?;
        if !is_new_day && first_kept.is_none() {
            return Ok(());
        }
        let stats = self.build_rollups(name).await?;
        tracing::info!(
            activity = %name,
            day = %stats.day,
            dropped_before = first_kept.map(tracing::field::display),
            any_30_days = stats.any_30_days,
            millis = started.elapsed().as_millis() as u64,
            "daily job done"
        );
        self.daily_job.finished_at.store(real_seconds(), Relaxed);
        self.warn_of_scattered_ids(name, &stats).await
    }

    async fn warn_of_scattered_ids(&self, name: &Name, stats: &Stats) -> Result<()> {
        if self.numeric_ids() == NumericIds::Scattered {
            return Ok(());
        }
        let activity = self.read_local(|ledger, _| ledger.activities.get(name).cloned())?;
        let (today, users) = (stats.day, stats.any_30_days);
        if let Some(bytes) = self.run_blocking(move |_| Ok(activity.yearly_saving_without_gaps(today, users))).await? {
            tracing::warn!(
                "the numeric ids of `{name}` are scattered: restoring a backup with `--numeric-ids scattered` would save about {} of memory for each year",
                ByteSize(bytes)
            );
        }
        Ok(())
    }

    /// Orders, and when the day turns the feed's old entries and what old uploads kept for an undo.
    async fn drop_what_has_expired(&self, name: &Name, is_new_day: bool) -> Result<()> {
        let has_expired_orders = || {
            self.read_local(|ledger, now| {
                Ok(ledger.activities.get(name)?.orders.expired(now.timestamp_millis()).next().is_some())
            })
        };
        while has_expired_orders()? && self.clock_is_trusted().await? {
            self.execute(SweepOrders(name.clone())).await?;
        }
        let has_old_uploads =
            || self.read_local(|ledger, now| Ok(ForgetOldUploads::is_due(ledger.activities.get(name)?, now)));
        if is_new_day && has_old_uploads()? && self.clock_is_trusted().await? {
            self.execute(ForgetOldUploads(name.clone())).await?;
        }
        let has_feed = self.read_local(|ledger, _| Ok(ledger.activities.get(name)?.settings.feed_days > 0))?;
        if is_new_day && has_feed && self.clock_is_trusted().await? {
            let name = name.clone();
            self.run_blocking(move |engine| engine.drop_old_feed_entries(&name)).await?;
        }
        Ok(())
    }

    /// Gives the first day that is kept, if any was dropped.
    async fn drop_old_days(&self, name: &Name) -> Result<Option<Day>> {
        let due_on = self.read_local(|ledger, now| {
            let activity = ledger.activities.get(name)?;
            Ok(Some(activity.settings.today(now, None)).filter(|today| DropOldDays::is_due(activity, *today)))
        })?;
        match due_on {
            // The guard is asked after `today` was read, so a leap that came in between cannot get past it.
            Some(today) if self.clock_is_trusted().await? => {
                self.execute_large(DropOldDays { activity: name.clone(), today }).await
            }
            _ => Ok(None),
        }
    }

    /// Counts everybody's totals anew if the day has turned, or if anybody's history has changed.
    async fn cache_totals(&self, name: &Name) -> Result<()> {
        let due = self.read_local(|ledger, now| {
            ledger.activities.get(name).map(|activity| activity.totals_due(activity.settings.today(now, None)))
        })?;
        let Some(through) = due.filter(|_| Instant::now() >= *self.daily_job.rests_until.lock()) else { return Ok(()) };
        let name = name.clone();
        self.run_blocking(move |engine| {
            let (started, _reservation) = (Instant::now(), engine.empty_reservation());
            let Some(activity) = engine.memory.write().ledger.start_counting_totals(&name, through) else {
                return Ok(());
            };
            let totals = Totals::to_cache(&activity, through);
            engine.change_memory(|loaded| loaded.ledger.install_totals(totals, &activity));
            let factor = if activity.has_cold_days { TIME_PER_COLD_COUNTING } else { TIME_PER_COUNTING };
            let mut rests_until = engine.daily_job.rests_until.lock();
            *rests_until = (*rests_until).max(started - TICK) + started.elapsed() * factor;
            Ok(())
        })
        .await
    }

    /// In O(1), unless the rollups are stale: then it builds them first.
    pub async fn stats(&self, name: &Name) -> Result<Stats> {
        self.wait_until_current().await?;
        match self.current_stats(name)? {
            Some(stats) => Ok(stats),
            None => Box::pin(self.build_rollups(name)).await,
        }
    }

    fn current_stats(&self, name: &Name) -> Result<Option<Stats>> {
        self.read_local(|ledger, now| {
            ledger.activities.get(name).map(|activity| activity.stats(activity.settings.today(now, None)))
        })
    }

    async fn build_rollups(&self, name: &Name) -> Result<Stats> {
        let building = self.daily_job.building.clone().lock_owned().await;
        if let Some(stats) = self.current_stats(name)? {
            return Ok(stats);
        }
        let (activity, now) = self.read_local(|ledger, now| Ok((ledger.activities.get(name)?.clone(), now)))?;
        self.run_blocking(move |engine| {
            // The build goes on if its caller leaves, and the next caller must wait for it.
            let _building = building;
            let mut rollups = Rollups::build(&activity, activity.settings.today(now, None), &StopFlag::default());
            // An upload may have come during the build. Catching up with it here leaves little to do under the lock.
            let newer = engine.loaded()?.ledger.activities.get(&activity.name)?.clone();
            rollups.catch_up(&activity, &newer);
            let installed = engine.change_memory(|loaded| loaded.ledger.install_rollups(rollups, &newer));
            Ok(installed.ok_or_else(|| Refusal::unknown_activity(&activity.name))?)
        })
        .await
    }

    /// The figures of the rollups, and the same counted from the daily bitmaps, both as of one moment.
    pub async fn verify(&self, name: Name) -> Result<(Stats, Stats)> {
        loop {
            self.stats(&name).await?;
            let name = name.clone();
            let compared = self.report(move |context| {
                let (activity, today) = context.activity(&name)?;
                Ok(activity.stats(today).map(|kept| (kept, Stats::recomputed(activity, today, &context.stop))))
            });
            if let Some(both) = compared.await? {
                return Ok(both);
            }
        }
    }
}
