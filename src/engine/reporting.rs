//! Long reads: on a snapshot, off the async threads, a few at a time, and only while somebody waits for them.

use std::{sync::Arc, time::Duration};

use tokio::sync::Semaphore;

use super::{Engine, EngineError, Result};
use crate::{
    bits::StopFlag,
    ledger::{Activity, Background, Day, LedgerSnapshot, Name, Priority, Refusal, Timestamp, UserId},
    limits,
    store::Position,
};

/// How often memory is checked while a result that is to be stored grows.
pub(super) const MEMORY_CHECK_PERIOD: Duration = Duration::from_millis(2);

pub struct ReportSlots {
    admitted: Semaphore,
    running: Arc<Semaphore>,
}

impl Default for ReportSlots {
    fn default() -> ReportSlots {
        let admitted = Semaphore::new(limits::REPORTS_RUNNING + limits::REPORTS_WAITING);
        ReportSlots { admitted, running: Arc::new(Semaphore::new(limits::REPORTS_RUNNING)) }
    }
}

impl ReportSlots {
    pub fn running_and_waiting(&self) -> (usize, usize) {
        let running = limits::REPORTS_RUNNING - self.running.available_permits();
        let admitted = limits::REPORTS_RUNNING + limits::REPORTS_WAITING - self.admitted.available_permits();
        // A report whose caller has gone is no longer admitted, and runs until it notices.
        (running, admitted.saturating_sub(running))
    }
}

pub struct ReadContext {
    pub engine: Engine,
    pub ledger: LedgerSnapshot,
    pub position: Position,
    pub now: Timestamp,
    pub stop: StopFlag,
}

impl ReadContext {
    pub fn in_background<T>(&self, work: impl FnOnce(&Background) -> T) -> T {
        self.engine.in_background(&self.ledger, self.now, &self.stop, work)
    }

    /// The numbers that ids have in the snapshot.
    pub fn numbers(&self, users: &[UserId]) -> Vec<Option<u64>> {
        self.in_background(|background| background.numbers(users.iter().cloned()))
    }

    /// An activity, and its today.
    pub fn activity(&self, name: &Name) -> std::result::Result<(&Activity, Day), Refusal> {
        self.ledger.activities.get(name).map(|activity| (&**activity, activity.settings.today(self.now, None)))
    }
}

pub(super) struct StopOnDrop(pub StopFlag);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.set();
    }
}

/// Reports use every core, at a low priority, so that sign-ins come first.
pub fn start_report_threads() {
    let lower_priority = |_| {
        #[cfg(target_os = "linux")]
        lower_this_threads_priority();
    };
    let pool = rayon::ThreadPoolBuilder::new().thread_name(|index| format!("report-{index}"));
    pool.start_handler(lower_priority).build_global().expect("nothing has used rayon yet");
}

/// A failure leaves the thread at its usual priority, which is only less kind to sign-ins.
#[cfg(target_os = "linux")]
fn lower_this_threads_priority() {
    use thread_priority::{NormalThreadSchedulePolicy::Batch, ThreadPriority, ThreadSchedulePolicy::Normal};
    /// Beside a busy process, this leaves a fifth of a core. The idle policy would leave one part in 340.
    const NICER_BY: i32 = 6;
    // On Linux, these calls concern only the calling thread.
    let niceness = rustix::process::getpriority_process(None).unwrap_or(0);
    // A batch thread that wakes up never takes the core from another. The call also sets a niceness, which is replaced.
    let (thread, middle) =
        (thread_priority::thread_native_id(), ThreadPriority::try_from(48).unwrap_or(ThreadPriority::Min));
    let _ = thread_priority::set_thread_priority_and_policy(thread, middle, Normal(Batch));
    let _ = rustix::process::setpriority_process(None, niceness + NICER_BY);
}

impl Engine {
    /// Shows every write acknowledged so far, and none that comes later.
    pub async fn read_context(&self) -> Result<ReadContext> {
        self.wait_until_current().await?;
        let loaded = self.loaded()?;
        Ok(ReadContext {
            engine: self.clone(),
            ledger: loaded.ledger.snapshot(),
            position: loaded.position,
            now: self.clock.now(),
            stop: StopFlag::default(),
        })
    }

    pub async fn report<T: Send + 'static>(
        &self,
        report: impl FnOnce(&ReadContext) -> std::result::Result<T, Refusal> + Send + 'static,
    ) -> Result<T> {
        self.report_on(&[], report).await
    }

    /// A report that reads streaks or statuses of these activities, and so waits for the freezes that are due in them.
    pub async fn report_on<T: Send + 'static>(
        &self,
        activities: &[Name],
        report: impl FnOnce(&ReadContext) -> std::result::Result<T, Refusal> + Send + 'static,
    ) -> Result<T> {
        // Closing many days takes long, so it comes before a slot is taken.
        for activity in activities {
            self.close_ended_days(activity).await?;
        }
        let _admitted = self.reports.admitted.try_acquire().map_err(|_| EngineError::Overloaded("reports"))?;
        let running = self.reports.running.clone().acquire_owned().await;
        let context = self.closed_context(activities).await?;
        let _stop = StopOnDrop(context.stop.clone());
        self.run_blocking(move |engine| {
            let (_running, _reservation) = (running, engine.empty_reservation());
            Ok(report(&context)?)
        })
        .await
    }

    /// A report whose result is to be stored, and may be as large as any bitmap. It is stopped once memory is full.
    pub(super) async fn report_to_store<T: Send + 'static>(
        &self,
        priority: Priority,
        report: impl FnOnce(&ReadContext) -> std::result::Result<T, Refusal> + Send + 'static,
    ) -> Result<T> {
        let mut report = std::pin::pin!(self.report(report));
        loop {
            self.check_memory_for(priority, 0)?;
            if let Ok(outcome) = tokio::time::timeout(MEMORY_CHECK_PERIOD, &mut report).await {
                return outcome;
            }
        }
    }
}
