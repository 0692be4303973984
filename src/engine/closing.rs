//! Closing the days that have ended, which spends streak freezes, and making requests wait for that.
//!
//! The daily job closes them within a second. A request that comes first does it itself, and the others wait for it.

use std::{sync::Arc, time::Duration};

use tokio::sync::Mutex;

use super::{Engine, EngineError, ReadContext, Result};
use crate::{
    bits::StopFlag,
    ledger::{
        Code, Cost, Day, LargeCommand, Ledger, Name, Prepared, Refusal, Timestamp,
        core::large_command::Confirm,
        freezes::{
            closing::CloseDay,
            reopening::{ReopenDays, ReturnFreezes},
        },
    },
};

/// How often a request looks whether the clock has come near PostgreSQL's.
const SKEW_WAIT_STEP: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct ClosingTurns {
    /// Held while a day is closed or opened again, so that the many requests that find it open cause one closing.
    closing: Mutex<()>,
    /// The same for telling the feed, which no sign-in waits for. It is taken before `closing`.
    pub(super) telling: Mutex<()>,
    /// The latest time that this process has acted on. `None` until it has first looked for days to open again.
    latest: parking_lot::Mutex<Option<Timestamp>>,
}

impl Engine {
    fn has_days_to_close(&self, activity: &Name) -> Result<bool> {
        self.read_local(|ledger, now| {
            Ok(ledger.activities.get(activity).is_ok_and(|activity| activity.check_closed(now).is_err()))
        })
    }

    /// Returns once every day of the activity that has ended is closed.
    pub(super) async fn close_ended_days(&self, activity: &Name) -> Result<()> {
        while !self.try_to_close_ended_days(activity).await? {
            if self.is_stopping() {
                return Err(EngineError::Loading);
            }
            tokio::time::sleep(SKEW_WAIT_STEP).await;
        }
        Ok(())
    }

    /// False if the clock is days from PostgreSQL's, so that nothing may be spent by it.
    pub(super) async fn try_to_close_ended_days(&self, activity: &Name) -> Result<bool> {
        if !self.has_days_to_close(activity)? {
            return Ok(true);
        }
        let _turn = self.closing.closing.lock().await;
        while self.has_days_to_close(activity)? {
            // The guard is asked after the snapshot's time was read, so a leap that came in between cannot get past it.
            let context = self.read_context().await?;
            if !self.clock_allows_closing().await? {
                return Ok(false);
            }
            match self.write_from(context, CloseDay(activity.clone())).await {
                Ok(()) | Err(EngineError::Refused(Refusal::Outdated | Refusal::Because(Code::UnknownActivity, _))) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(true)
    }

    /// One attempt at a large command. Reports and large writes may be waiting for it, so it takes neither their slots
    /// nor their locks.
    pub(super) async fn write_from<L: LargeCommand>(&self, context: ReadContext, command: L) -> Result<L::Reply> {
        self.closing.latest.lock().iter_mut().for_each(|latest| *latest = context.now.max(*latest));
        let (engine, command) = (self.clone(), Arc::new(command));
        self.run_blocking(move |_| {
            let prepared = engine.in_background(&context.ledger, context.now, &StopFlag::default(), |background| {
                command.prepare(background)
            });
            let Prepared { events, basis } = prepared?;
            let prepared_after = context.position.seq;
            drop(context);
            engine.write_prepared(Confirm { command, basis: basis.into(), prepared_after }, events, Cost::UNKNOWN)
        })
        .await
    }

    /// A process opens days again only when it starts, and when its own clock goes back. So a replica that stays behind
    /// another does not keep undoing what that one closes.
    pub(super) async fn reopen_days_if_the_clock_went_back(&self) -> Result<()> {
        let (latest, now) = (*self.closing.latest.lock(), self.clock.now());
        if latest.is_some_and(|latest| latest <= now) {
            self.closing.latest.lock().iter_mut().for_each(|latest| *latest = now.max(*latest));
            return Ok(());
        }
        let _turns = (self.closing.telling.lock().await, self.closing.closing.lock().await);
        self.wait_until_current().await?;
        let names = self.read_local(|ledger, now| {
            let behind = ledger.activities.iter().filter(|activity| activity.may_have_days_to_reopen(now));
            Ok(Vec::from_iter(behind.map(|activity| activity.name.clone())))
        })?;
        if !names.is_empty() && !self.clock_allows_reopening().await? {
            return Ok(());
        }
        for name in names {
            match self.reopen_days(name).await {
                Ok(()) | Err(EngineError::Refused(Refusal::Because(Code::UnknownActivity, _))) => {}
                Err(error) => return Err(error),
            }
        }
        *self.closing.latest.lock() = Some(now);
        Ok(())
    }

    async fn reopen_days(&self, activity: Name) -> Result<()> {
        self.execute(ReopenDays(activity.clone())).await?;
        let mut first = Day::FIRST;
        loop {
            let command = ReturnFreezes { activity: activity.clone(), first };
            match self.write_from(self.read_context().await?, command).await {
                Ok(Some(day)) => first = day + 1,
                Ok(None) => return Ok(()),
                // Another replica has closed that day again.
                Err(EngineError::Refused(Refusal::Outdated)) => {}
                Err(error) => return Err(error),
            }
        }
    }

    /// As `read`. If that needs a day of the activity to be closed, this closes it and reads again.
    pub async fn read_closed<T>(
        &self,
        activity: &Name,
        read: impl Fn(&Ledger, Timestamp) -> std::result::Result<T, Refusal>,
    ) -> Result<T> {
        loop {
            match self.read(&read).await {
                Err(EngineError::Refused(Refusal::DayNotClosed(_))) => {
                    Box::pin(self.close_ended_days(activity)).await?
                }
                outcome => return outcome,
            }
        }
    }

    /// As `read_context`, with every freeze spent that is due in these activities.
    pub(super) async fn closed_context(&self, activities: &[Name]) -> Result<ReadContext> {
        loop {
            let context = self.read_context().await?;
            let is_open = |name: &&Name| {
                context.ledger.activities.get(name).is_ok_and(|activity| activity.check_closed(context.now).is_err())
            };
            let Some(open) = activities.iter().find(is_open) else { return Ok(context) };
            drop(context);
            self.close_ended_days(open).await?;
        }
    }

    /// For a write that is about to read the streaks of these activities.
    pub async fn close_days_of(&self, activities: &[Name]) -> Result<()> {
        self.closed_context(activities).await.map(drop)
    }
}
