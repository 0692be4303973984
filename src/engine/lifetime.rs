//! Opening an engine, starting its loops, and ending it.

use std::{
    sync::{Arc, atomic::Ordering::Release},
    time::Duration,
};

use tracing::Instrument;

use super::{
    Engine, EngineCore, Result, announced::ANNOUNCEMENTS, checkpoint::CHECKPOINTS, clock::real_seconds,
    follower::FOLLOWER, writer::WRITER,
};
use crate::{ledger::users::fix_numeric_ids::FixNumericIds, store::When};

impl Engine {
    /// Loads the data, and starts the writer and the follower.
    pub async fn open(&self) -> Result<()> {
        self.run_blocking(|engine| {
            engine.reload()?;
            // With a full disk this fails, and reads must go on. A later sweep finds the same rows.
            if let Err(error) = engine.store.sweep(real_seconds(), true) {
                tracing::warn!(%error, "interrupted bulk writes are not cleaned up yet");
            }
            Ok(())
        })
        .await?;
        self.start_loop(WRITER);
        self.start_loop(FOLLOWER);
        // The flag is held against `default` alone. Another workspace takes it only while it is new.
        let must_fit = self.workspace.is_default() || self.loaded()?.position.seq == 0;
        if let Some(wanted) = self.wanted_numeric_ids.filter(|wanted| must_fit && *wanted != self.numeric_ids()) {
            self.queue(FixNumericIds(wanted), None).await?;
        }
        self.is_fixing_numeric_ids.store(false, Release);
        self.create_sign().await?;
        // With a full disk this fails, and reads must go on. The daily job tries again.
        if let Err(error) = self.reopen_days_if_the_clock_went_back().await {
            tracing::warn!(%error, "days that a wrong clock has closed are not opened again yet");
        }
        Ok(())
    }

    /// Runs the daily job, takes checkpoints, cools old days and frees unused ids, each when it is due, until `close`.
    pub fn start_background_jobs(&self) {
        self.start_loop(CHECKPOINTS);
        if self.store.is_shared() {
            self.start_loop(ANNOUNCEMENTS);
        }
        tokio::spawn(self.clone().run_daily_job_until_stopped().instrument(self.span.clone()));
        tokio::spawn(self.clone().cool_until_stopped().instrument(self.span.clone()));
        tokio::spawn(self.clone().sweep_ids_until_stopped().instrument(self.span.clone()));
    }

    /// This watches and tunes the whole process, so it is for the `default` of a service that has one to itself.
    pub fn start_releasing_memory(&self) {
        let (engine, thread) = (self.clone(), std::thread::Builder::new().name("memory".into()));
        thread.spawn(move || engine.release_freed_memory_until_stopped()).expect("a thread can be started");
    }

    /// Finishes the writes that are queued, and leaves an embedded database with a checkpoint and no journal.
    pub async fn close(&self) -> Result<()> {
        self.stop().await?;
        self.run_blocking(|engine| {
            let ended = engine.store.end_fast_log(When::Now);
            let stored = if engine.store.is_shared() { Ok(()) } else { engine.checkpoint_and_trim(true) };
            engine.cool_old_days(true);
            engine.cool_and_sweep().and(stored).and(ended.map_err(Into::into))
        })
        .await
    }

    /// Finishes the writes that are queued, and takes no more.
    pub async fn stop(&self) -> Result<()> {
        self.stopping.cancel();
        let loops = std::mem::take(&mut *self.loops.lock());
        futures_util::future::join_all(loops).await;
        let finished = self.run_blocking(|engine| {
            while engine.write_one_batch() {}
            Ok(())
        });
        let finished = finished.await;
        self.refuse_from_now_on();
        finished
    }

    /// Gives up the data and the database with no checkpoint, as the end of the process would.
    pub fn abandon(&self) {
        self.refuse_from_now_on();
        let data = std::mem::take(&mut *self.memory.write());
        drop(data);
        self.store.close();
        self.cold.cache.close();
    }

    /// For an engine that has stopped. It returns once no work holds the database, which can then be opened again.
    pub async fn release(self) {
        while Arc::strong_count(&self.0) > 1 {
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
        let turns = self.turns.clone();
        let _ = turns.other.run(move || self.abandon()).await;
    }
}

impl EngineCore {
    pub(super) fn refuse_from_now_on(&self) {
        self.stopping.cancel();
        self.writes.close();
        self.follower.drop_waiting();
        self.feed_waiters.wake_all();
    }
}
