//! Runs all async tasks on one thread, which may leave them for a moment to do work that blocks.
//!
//! With no core to spare, handing a commit to another thread and back takes as long as the commit. So the async thread
//! does it itself. A second thread stands by, and takes the tasks over if the disk turns out to be slow.

use std::{
    cell::OnceCell,
    io,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use parking_lot::{Condvar, Mutex};
use tokio::{
    runtime::Runtime,
    sync::{Notify, oneshot},
};

/// The tasks are left alone for at most twice this long.
const PATIENCE: Duration = Duration::from_millis(2);

#[derive(Default)]
struct State {
    next: Option<Box<dyn FnOnce() + Send>>,
    /// From when work is given until it ends. Both threads must never be away at once.
    is_taken: bool,
    /// Since when nobody runs the tasks.
    left_at: Option<Instant>,
    has_worked: bool,
    is_standby_asleep: bool,
}

#[derive(Default)]
struct Relay {
    state: Mutex<State>,
    has_next: Notify,
    standby: Condvar,
}

thread_local!(static RELAY: OnceCell<Arc<Relay>> = const { OnceCell::new() });

/// Starts the two threads for a runtime that has none of its own. They last as long as the process.
pub fn start(runtime: &'static Runtime) -> io::Result<()> {
    let relay = Arc::<Relay>::default();
    for is_first in [true, false] {
        let relay = relay.clone();
        thread::Builder::new().name("requests".into()).spawn(move || {
            let _runtime = runtime.enter();
            RELAY.with(|own| drop(own.set(relay.clone())));
            if is_first {
                relay.run_tasks(runtime);
            }
            loop {
                relay.stand_by();
                relay.run_tasks(runtime);
            }
        })?;
    }
    Ok(())
}

/// True for a task of such a runtime.
pub fn is_in_use() -> bool {
    RELAY.with(|relay| relay.get().is_some())
}

/// Has the async thread do `work` as soon as the calling task waits. `None` if it cannot, as while it has other work.
pub fn try_here<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<impl Future<Output = thread::Result<T>>> {
    let relay = RELAY.with(|relay| relay.get().cloned())?;
    let mut state = relay.state.lock();
    if std::mem::replace(&mut state.is_taken, true) {
        return None;
    }
    let (end, outcome) = oneshot::channel();
    state.next = Some(Box::new(move || drop(end.send(catch_unwind(AssertUnwindSafe(work))))));
    relay.has_next.notify_one();
    Some(async { outcome.await.expect("work that was given is always done") })
}

impl Relay {
    /// Returns once the other thread has taken over.
    fn run_tasks(&self, runtime: &Runtime) {
        loop {
            runtime.block_on(self.has_next.notified());
            let mut state = self.state.lock();
            let Some(work) = state.next.take() else { continue };
            (state.left_at, state.has_worked) = (Some(Instant::now()), true);
            if state.is_standby_asleep {
                self.standby.notify_one();
            }
            parking_lot::MutexGuard::unlocked(&mut state, work);
            state.is_taken = false;
            if state.left_at.take().is_none() {
                return;
            }
        }
    }

    /// Returns once this thread has to take over. While work keeps coming it polls, so that no commit has to wake it.
    fn stand_by(&self) {
        let mut state = self.state.lock();
        while state.left_at.take_if(|left_at| left_at.elapsed() >= PATIENCE).is_none() {
            if std::mem::take(&mut state.has_worked) || state.left_at.is_some() {
                self.standby.wait_for(&mut state, PATIENCE);
            } else {
                state.is_standby_asleep = true;
                self.standby.wait(&mut state);
                state.is_standby_asleep = false;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn as_a_task(story: impl Future<Output = ()> + Send + 'static) {
        let runtime = Box::leak(Box::new(tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap()));
        start(runtime).unwrap();
        runtime.handle().block_on(runtime.spawn(story)).unwrap();
    }

    async fn once_free<T: Send + 'static>(work: impl FnOnce() -> T + Clone + Send + 'static) -> thread::Result<T> {
        loop {
            match try_here(work.clone()) {
                Some(outcome) => return outcome.await,
                None => tokio::task::yield_now().await,
            }
        }
    }

    /// The work ends only once a task has run, so it would hang if nobody took over.
    #[test]
    fn tasks_go_on_while_work_is_stuck_time_and_again() {
        as_a_task(async {
            for pause in 0..8 {
                tokio::time::sleep(PATIENCE * pause).await;
                let (has_begun, barrier) = (Arc::new(Notify::new()), Arc::new(std::sync::Barrier::new(2)));
                let (begin, stuck) = (has_begun.clone(), barrier.clone());
                let work = tokio::spawn(once_free(move || {
                    begin.notify_one();
                    stuck.wait();
                }));
                has_begun.notified().await;
                assert!(try_here(|| ()).is_none(), "a second one would leave nobody for the tasks");
                barrier.wait();
                work.await.unwrap().unwrap();
            }
        });
    }

    #[test]
    fn a_panic_reaches_the_task_and_later_work_is_done() {
        assert!(try_here(|| ()).is_none());
        as_a_task(async {
            assert!(once_free::<()>(|| std::panic::resume_unwind(Box::new(()))).await.is_err());
            assert_eq!(once_free(|| 7).await.unwrap(), 7);
        });
    }
}
