//! The jobs that wait for the writer.

use std::{collections::VecDeque, sync::atomic::AtomicUsize};

use parking_lot::Mutex;

use super::{EngineError, Result, job::Job, worker::Worker};
use crate::limits;

pub type Jobs = VecDeque<Box<dyn Job>>;

#[derive(Default)]
struct Waiting {
    jobs: Jobs,
    is_closed: bool,
}

#[derive(Default)]
pub struct Queue {
    waiting: Mutex<Waiting>,
    pub writer: Worker,
    /// How many batches in a row have had one write that runs alone.
    pub lone_batches: AtomicUsize,
}

impl Queue {
    pub fn push(&self, job: Box<dyn Job>) -> Result<()> {
        self.push_all([job].into_iter())
    }

    /// All or none of them join the queue, at one moment.
    pub fn push_all(&self, jobs: impl ExactSizeIterator<Item = Box<dyn Job>>) -> Result<()> {
        let mut waiting = self.waiting.lock();
        if waiting.is_closed {
            return Err(EngineError::Loading);
        }
        if waiting.jobs.len() + jobs.len() > limits::QUEUED_REQUESTS {
            return Err(EngineError::Overloaded("writes"));
        }
        waiting.jobs.extend(jobs);
        drop(waiting);
        self.writer.wake();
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
}
