//! What a workspace's data takes of the memory. The allocator counts only the whole process, so this is an estimate.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::time::Instant;

use super::{Engine, EngineCore};

/// Measuring takes at most one part in this many of the time.
const TIME_PER_MEASURING: u32 = 20;

/// The last measure, and the bytes that were journalled since.
#[derive(Default)]
pub struct DataSize {
    measured: AtomicU64,
    written: AtomicU64,
    /// No measure is taken before this, but for one that a large write asks for.
    rests_until: Mutex<Option<Instant>>,
}

impl DataSize {
    pub fn bytes(&self) -> u64 {
        self.measured.load(Relaxed) + self.written.load(Relaxed)
    }

    pub fn note_written(&self, bytes: u64) {
        self.written.fetch_add(bytes, Relaxed);
    }
}

impl EngineCore {
    /// It visits every tile, member and page.
    pub fn measure_data(&self) -> u64 {
        let (size, started) = (&*self.data_size, Instant::now());
        let loaded = self.memory.read();
        let (snapshot, written) = (loaded.ledger.snapshot(), size.written.load(Relaxed));
        drop(loaded);
        size.measured.store(snapshot.estimated_bytes(), Relaxed);
        let _ = size.written.fetch_update(Relaxed, Relaxed, |now| Some(now.saturating_sub(written)));
        let rest = (started.elapsed() * TIME_PER_MEASURING).max(Duration::from_millis(200));
        *size.rests_until.lock() = Some(started + rest);
        size.bytes()
    }

    /// False for `default`, whose limit is that of the process.
    pub(super) fn has_share(&self) -> bool {
        !self.workspace.is_default()
    }
}

impl Engine {
    /// So that what is deleted gives its room back. Near the limit, a large write does not wait for the next turn.
    pub(super) async fn measure_data_if_due(&self, is_for_large_write: bool) {
        let (size, limit) = (&*self.data_size, self.memory_budget.limit());
        let is_due = || {
            size.rests_until.lock().is_none_or(|until| until <= Instant::now())
                || is_for_large_write && size.bytes() > limit / 2
        };
        if self.has_share() && size.written.load(Relaxed) > 0 && is_due() {
            let _ = self.run_blocking(|engine| Ok(engine.measure_data())).await;
        }
    }

    /// What this workspace alone takes.
    pub async fn data_bytes(&self) -> u64 {
        match self.has_share() {
            true => self.data_size.bytes(),
            false => self.read_page(|engine| Ok(engine.measure_data())).await.unwrap_or(0),
        }
    }
}
