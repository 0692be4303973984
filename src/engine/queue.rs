//! The jobs that wait for the writer, and when it wakes up for them.

use std::{collections::VecDeque, sync::atomic::AtomicUsize, time::Duration};

use parking_lot::{Mutex, MutexGuard};
use tokio::{runtime::RuntimeMetrics, time::Instant};

use super::{EngineError, Result, job::Job, worker::Worker};
use crate::limits;

/// After a batch of fewer jobs than this, the writer never waits for more.
const BUSY_BATCH_JOBS: usize = 16;
const LONGEST_GATHERING: Duration = Duration::from_millis(1);

pub type Jobs = VecDeque<Box<dyn Job>>;

/// How often the async threads have gone to rest and woken up. `None` while one of them rests.
pub fn rests_so_far(threads: &RuntimeMetrics) -> Option<u64> {
    let counts = (0..threads.num_workers()).map(|thread| threads.worker_park_unpark_count(thread));
    // A count is odd while its thread rests.
    counts.map(|count| count.is_multiple_of(2).then_some(count)).sum()
}

#[derive(Default)]
struct Waiting {
    jobs: Jobs,
    /// While the writer gathers a batch, how many jobs it is waiting for.
    wanted: Option<usize>,
    is_closed: bool,
}

#[derive(Default)]
pub struct Queue {
    waiting: Mutex<Waiting>,
    pub writer: Worker,
    /// How many batches have passed since the last one that jobs could share.
    pub lone_batches: AtomicUsize,
}

impl Queue {
    pub fn push(&self, job: Box<dyn Job>) -> Result<()> {
        self.push_all([job].into_iter())
    }

    /// All or none of them join the queue, at one moment.
    pub fn push_all(&self, jobs: impl ExactSizeIterator<Item = Box<dyn Job>>) -> Result<()> {
        let mut waiting = self.waiting.lock();
        let before = waiting.jobs.len();
        if waiting.is_closed {
            return Err(EngineError::Loading);
        }
        if before + jobs.len() > limits::QUEUED_REQUESTS {
            return Err(EngineError::Overloaded("writes"));
        }
        waiting.jobs.extend(jobs);
        let is_awaited = (before + 1..=waiting.jobs.len()).contains(&waiting.wanted.unwrap_or(1));
        drop(waiting);
        if is_awaited {
            self.writer.wake();
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.waiting.lock().jobs.len()
    }

    /// Drops the jobs that wait, and takes no more.
    pub fn close(&self) {
        let dropped = std::mem::replace(&mut *self.waiting.lock(), Waiting { is_closed: true, ..Waiting::default() });
        drop(dropped);
    }

    /// The jobs that the writer has taken and not decided come first again. True if any job waits.
    pub fn put_back(&self, jobs: Jobs) -> bool {
        let mut waiting = self.waiting.lock();
        if !waiting.is_closed {
            jobs.into_iter().rev().for_each(|job| waiting.jobs.push_front(job));
        }
        !waiting.jobs.is_empty()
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

    /// Lets the writer wait a moment for more jobs, after a batch of `answered` during which no async thread rested.
    ///
    /// A commit costs the processor as much as several requests do. A writer that began the next one at once would
    /// take that time from those threads, and so keep its own batches small. It waits for three quarters of the
    /// callers that it has just seen, so that the threads have the rest to work on during the commit.
    pub fn gather(&self, answered: usize) {
        if answered < BUSY_BATCH_JOBS {
            return;
        }
        let end = Instant::now() + LONGEST_GATHERING;
        let mut waiting = self.waiting.lock();
        let wanted = ((answered + waiting.jobs.len()) * 3 / 4).min(limits::BATCH_COMMANDS);
        waiting.wanted = Some(wanted);
        while waiting.jobs.len() < wanted
            && let Some(time_left) = end.checked_duration_since(Instant::now()).filter(|left| !left.is_zero())
        {
            MutexGuard::unlocked(&mut waiting, || self.writer.wait(time_left));
        }
        waiting.wanted = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        engine::job::{Deciding, Sharing, Writes},
        ledger::{Effect, Ledger, Timestamp},
    };

    struct Nothing;

    impl Job for Nothing {
        fn sharing(&self, _: &Ledger, _: Timestamp) -> Sharing {
            Sharing::None
        }
        fn decide(&mut self, _: &mut Deciding) -> Writes {
            Writes::default()
        }
        fn finish(&mut self, _: Effect, _: &Ledger) {}
        fn answer(self: Box<Self>, _: Result<()>) {}
    }

    /// Each job is sent only once the last was taken, so the writer gathers in vain, and a lost wake-up would hang.
    #[test]
    fn a_writer_that_waits_for_a_crowd_still_takes_every_lone_job() {
        let (queue, (took, taken)) = (Queue::default(), std::sync::mpsc::channel());
        let _on_thread = queue.writer.take_this_thread();
        std::thread::scope(|scope| {
            let queue = &queue;
            scope.spawn(move || {
                for pause in 0..40 {
                    std::thread::sleep(LONGEST_GATHERING * pause / 20);
                    queue.push(Box::new(Nothing)).unwrap();
                    assert_eq!(taken.recv(), Ok(1));
                }
            });
            for _ in 0..40 {
                queue.gather(100);
                let mut jobs = Jobs::new();
                queue.take(&mut jobs);
                while jobs.is_empty() {
                    queue.writer.wait(Duration::from_secs(3_600));
                    queue.take(&mut jobs);
                }
                took.send(jobs.len()).unwrap();
            }
        });
    }
}
