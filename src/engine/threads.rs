//! Every way in which the engine's work leaves an async thread, or blocks another. A simulation takes their place, so
//! that a seed decides what runs when.

pub mod relay;
#[cfg(test)]
pub mod simulated;

use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use tokio::{
    runtime::Handle,
    sync::Semaphore,
    task::{JoinError, JoinHandle},
};

use crate::memory;

/// Work that takes longer than this gives its turn to the next, and goes on beside it.
const LONGEST_TURN: Duration = Duration::from_millis(100);

/// Runs `work` on the pool of threads that may block, which all workspaces share.
pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> JoinHandle<T> {
    #[cfg(test)]
    if simulated::is_running() {
        return tokio::spawn(simulated::run(work));
    }
    tokio::task::spawn_blocking(move || memory::counting_this_work(work))
}

pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    #[cfg(test)]
    if simulated::is_running() {
        return simulated::block_on(future);
    }
    Handle::current().block_on(future)
}

pub fn sleep(time: Duration) {
    #[cfg(test)]
    if simulated::is_running() {
        return simulated::sleep(time);
    }
    std::thread::sleep(time);
}

/// As `sleep`, but it ends early if the thread is unparked.
pub fn park(time: Duration) {
    #[cfg(test)]
    if simulated::is_running() {
        return simulated::sleep(time);
    }
    std::thread::park_timeout(time);
}

/// A lock that is held while the database is waited for.
#[derive(Default)]
pub struct SlowLock<T>(Mutex<T>);

impl<T> SlowLock<T> {
    pub fn lock(&self) -> MutexGuard<'_, T> {
        #[cfg(test)]
        if simulated::is_running() {
            return simulated::wait_for(|| self.0.try_lock());
        }
        self.0.lock()
    }

    pub fn try_lock(&self) -> Option<MutexGuard<'_, T>> {
        self.0.try_lock()
    }
}

/// Bounds the threads, and so the connections, that many workspaces use at once. One whose work is stuck holds no turn.
pub struct Turns(Semaphore);

impl Turns {
    pub fn new(count: usize) -> Turns {
        Turns(Semaphore::new(count.min(Semaphore::MAX_PERMITS)))
    }

    pub fn are_all_taken(&self) -> bool {
        self.0.available_permits() == 0
    }

    /// Once it has its turn, the work goes on even if the caller leaves.
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T, JoinError> {
        let turn = self.0.acquire().await;
        let mut running = spawn(work);
        if let Ok(outcome) = tokio::time::timeout(LONGEST_TURN, &mut running).await {
            return outcome;
        }
        drop(turn);
        running.await
    }
}

/// The turns of the workspaces of one database. Writers and followers have their own, so that no report holds them up.
pub struct SharedTurns {
    pub journal: Turns,
    pub other: Turns,
}

impl SharedTurns {
    pub fn new(count: usize) -> SharedTurns {
        SharedTurns { journal: Turns::new(count), other: Turns::new(count) }
    }
}
