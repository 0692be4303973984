//! The jobs that wait for the writer, and when it wakes up for them.

use std::{
    collections::VecDeque,
    sync::OnceLock,
    thread::Thread,
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use super::{EngineError, Result, job::Job};
use crate::limits;

/// A batch of this many jobs shows that the service is busy. After a smaller one the writer never waits for more.
const BUSY_BATCH_JOBS: usize = 16;
const LONGEST_GATHERING: Duration = Duration::from_millis(1);

pub type Jobs = VecDeque<Box<dyn Job>>;

#[derive(Default)]
struct Waiting {
    jobs: Jobs,
    /// While the writer gathers a batch, how many jobs it is waiting for.
    wanted: Option<usize>,
}

#[derive(Default)]
pub struct Queue {
    waiting: Mutex<Waiting>,
    writer: OnceLock<Thread>,
}

impl Queue {
    pub fn push(&self, job: Box<dyn Job>) -> Result<()> {
        let mut waiting = self.waiting.lock();
        if waiting.jobs.len() >= limits::QUEUED_REQUESTS {
            return Err(EngineError::Overloaded("writes"));
        }
        waiting.jobs.push_back(job);
        let is_awaited = waiting.jobs.len() == waiting.wanted.unwrap_or(1);
        drop(waiting);
        if is_awaited {
            self.wake_writer();
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.waiting.lock().jobs.len()
    }

    pub fn make_this_thread_the_writer(&self) {
        self.writer.get_or_init(std::thread::current);
    }

    pub fn wake_writer(&self) {
        self.writer.get().map(Thread::unpark);
    }

    /// Tops `taken` up to a full batch.
    pub fn take(&self, taken: &mut Jobs) {
        let jobs = &mut self.waiting.lock().jobs;
        let count = jobs.len().min(limits::BATCH_COMMANDS.saturating_sub(taken.len()));
        taken.extend(jobs.drain(..count));
    }

    pub fn take_all(&self, taken: &mut Jobs) {
        taken.append(&mut self.waiting.lock().jobs);
    }

    /// Lets the writer of a busy service wait a moment for more jobs, after a batch of `answered`.
    ///
    /// A commit costs the processor as much as several requests do. A writer that began the next one at once would
    /// take that time from the threads that read requests, and so keep its own batches small. It waits for three
    /// quarters of the callers that it has just seen, so that those threads have the rest to work on during the commit.
    pub fn gather(&self, answered: usize) {
        if answered < BUSY_BATCH_JOBS {
            return;
        }
        let end = Instant::now() + LONGEST_GATHERING;
        let mut waiting = self.waiting.lock();
        let wanted = ((answered + waiting.jobs.len()) * 3 / 4).min(limits::BATCH_COMMANDS);
        waiting.wanted = Some(wanted);
        while waiting.jobs.len() < wanted
            && let Some(time_left) = end.checked_duration_since(Instant::now())
        {
            parking_lot::MutexGuard::unlocked(&mut waiting, || std::thread::park_timeout(time_left));
        }
        waiting.wanted = None;
    }
}
