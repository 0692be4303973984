//! Long reads: on a snapshot, off the async threads, a few at a time, and only while somebody waits for them.

use std::{sync::Arc, time::Duration};

use tokio::sync::Semaphore;

use super::{Engine, EngineError, Result};
use crate::{
    bits::StopFlag,
    ledger::{Activity, Day, LedgerSnapshot, Name, Refusal, Timestamp},
    limits,
    store::Position,
};

/// How often memory is checked while a result that is to be stored grows.
const MEMORY_CHECK_PERIOD: Duration = Duration::from_millis(2);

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
    pub ledger: LedgerSnapshot,
    pub position: Position,
    pub now: Timestamp,
    pub stop: StopFlag,
}

impl ReadContext {
    /// An activity, and its today.
    pub fn activity(&self, name: &Name) -> std::result::Result<(&Activity, Day), Refusal> {
        self.ledger.activities.get(name).map(|activity| (&**activity, activity.settings.today(self.now, None)))
    }
}

struct StopOnDrop(StopFlag);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.set();
    }
}

/// Reports use every core, at the lowest priority, so that a sign-in never waits for one of them.
pub fn start_report_threads() {
    let lower_priority = |_| {
        // A thread that is only nice keeps its core until its time slice ends. An idle one gives way at once.
        #[cfg(target_os = "linux")]
        {
            use thread_priority::{NormalThreadSchedulePolicy::Idle, ThreadPriority, ThreadSchedulePolicy::Normal};
            let thread = thread_priority::thread_native_id();
            let _ = thread_priority::set_thread_priority_and_policy(thread, ThreadPriority::Min, Normal(Idle));
        }
    };
    let pool = rayon::ThreadPoolBuilder::new().thread_name(|index| format!("report-{index}"));
    pool.start_handler(lower_priority).build_global().expect("nothing has used rayon yet");
}

impl Engine {
    /// Shows every write acknowledged so far, and none that comes later.
    pub async fn read_context(&self) -> Result<ReadContext> {
        self.wait_until_current().await?;
        let loaded = self.loaded()?;
        Ok(ReadContext {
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
        let _admitted = self.reports.admitted.try_acquire().map_err(|_| EngineError::Overloaded("reports"))?;
        let running = self.reports.running.clone().acquire_owned().await;
        let context = self.read_context().await?;
        let _stop = StopOnDrop(context.stop.clone());
        self.run_blocking(move |engine| {
            let (_running, _room) = (running, engine.empty_reservation());
            Ok(report(&context)?)
        })
        .await
    }

    /// A report whose result is to be stored, and may be as large as any bitmap. It is stopped once memory is full.
    pub async fn report_to_store<T: Send + 'static>(
        &self,
        report: impl FnOnce(&ReadContext) -> std::result::Result<T, Refusal> + Send + 'static,
    ) -> Result<T> {
        let mut report = std::pin::pin!(self.report(report));
        loop {
            self.check_memory()?;
            if let Ok(outcome) = tokio::time::timeout(MEMORY_CHECK_PERIOD, &mut report).await {
                return outcome;
            }
        }
    }
}
