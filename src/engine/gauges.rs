//! The metrics that are read when somebody asks, not counted as things happen.

use std::sync::atomic::Ordering::Relaxed;

use super::{EngineCore, clock::real_seconds, comparing::mismatches, memory_refusals::refusals};
use crate::ledger::Priority;

const MEMORY_HELP: &str = "Memory in use, as held against the limit.";

fn set(name: &'static str, help: &'static str, value: u64) {
    metrics::describe_gauge!(name, help);
    metrics::gauge!(name).set(value as f64);
}

impl EngineCore {
    pub fn cache_bytes(&self) -> u64 {
        self.cold.cache.bytes()
    }

    /// Of the whole process.
    pub fn measure_process(&self) {
        set("daybit_memory_bytes", MEMORY_HELP, crate::memory::used_bytes());
        metrics::describe_counter!("daybit_cache_faults_total", "Reloads because a file of the cache was damaged.");
        metrics::counter!("daybit_cache_faults_total").increment(0);
        let is_trusted = !self.clock_guard.is_distrusted.load(Relaxed);
        set("daybit_clock_trusted", "0 while doubt of the clock holds up drops and sweeps, else 1.", is_trusted.into());
        let skew_seconds = self.clock_guard.skew_seconds.load(Relaxed);
        set("daybit_clock_skew_seconds", "How far the clock is from PostgreSQL's.", skew_seconds);
        ["this", "other"].into_iter().for_each(|replica| mismatches(replica).increment(0));
        [Priority::SignIn, Priority::Other].into_iter().for_each(|priority| refusals(priority).increment(0));
    }

    /// Of this workspace alone.
    pub fn measure(&self, memory_bytes: Option<u64>) {
        let (running, waiting) = self.reports.running_and_waiting();
        set("daybit_queued_writes", "Writes that wait for the writer.", self.writes.len() as u64);
        set("daybit_running_reports", "Reports that are being computed.", running as u64);
        set("daybit_queued_reports", "Reports that wait for their turn.", waiting as u64);
        memory_bytes.into_iter().for_each(|bytes| set("daybit_memory_bytes", MEMORY_HELP, bytes));
        set("daybit_memory_limit_bytes", "Past this, even sign-ins are refused.", self.memory_budget.limit());
        set("daybit_cache_bytes", "The size of the old days that are in the cache's files.", self.cache_bytes());
        set(
            "daybit_rollup_bytes",
            "The memory that the rollups of past weeks and months take.",
            self.period_rollup_bytes(),
        );
        let age = |then: u64| real_seconds().saturating_sub(then);
        let daily_job_age = age(self.daily_job.finished_at.load(Relaxed));
        set("daybit_daily_job_age_seconds", "Time since the daily job last finished.", daily_job_age);
        let Ok(loaded) = self.loaded() else { return };
        let batches = loaded.position.seq.saturating_sub(loaded.changes_from);
        set("daybit_journal_batches", "Batches since the last checkpoint, which a start would replay.", batches);
        set("daybit_journal_bytes", "About how large those batches are.", loaded.journal_bytes);
        set("daybit_checkpoint_age_seconds", "Time since the last checkpoint was taken.", age(loaded.checkpointed_at));
    }
}
