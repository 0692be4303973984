//! The engine's loops, each as a step that is repeated on the shared threads. A loop that rests holds no thread.

use std::{
    sync::atomic::{AtomicUsize, Ordering::SeqCst},
    thread::Thread,
    time::Duration,
};

use parking_lot::Mutex;
use tokio::{sync::Notify, time::Instant};
use tracing::Instrument;

use super::{
    Engine, EngineCore, EngineError, threads,
    threads::{Turns, relay},
};

/// A worker that was woken keeps its thread this long, since it is likely to be woken again.
const LINGER: Duration = Duration::from_millis(2);
/// After this many quick steps in a row, the next is taken on the async thread.
const QUICK_STEPS: usize = 4;
const LONGEST_GATHERING: Duration = Duration::from_millis(1);
const REST_AFTER_PANIC: Duration = Duration::from_secs(1);

#[cfg(test)]
thread_local!(pub static STEP_OF_THIS_THREAD: std::cell::Cell<&'static str> = const { std::cell::Cell::new("") });

/// How one loop is woken.
#[derive(Default)]
pub struct Worker {
    /// Since its last step began.
    wakes: AtomicUsize,
    quick_steps: AtomicUsize,
    /// While it has one.
    thread: Mutex<Option<Thread>>,
    called: Notify,
}

impl Worker {
    /// It will begin a step after this call.
    pub fn wake(&self) {
        if self.wakes.fetch_add(1, SeqCst) > 0 {
            return;
        }
        match &*self.thread.lock() {
            Some(thread) => thread.unpark(),
            None => self.called.notify_one(),
        }
    }

    fn is_woken(&self) -> bool {
        self.wakes.load(SeqCst) > 0
    }

    /// A loop whose steps are quick enough for the async thread says so after each.
    pub fn note_step(&self, was_quick: bool) {
        self.quick_steps.store(if was_quick { QUICK_STEPS.min(self.quick_steps.load(SeqCst) + 1) } else { 0 }, SeqCst);
    }

    fn is_quick(&self) -> bool {
        self.quick_steps.load(SeqCst) == QUICK_STEPS
    }

    /// Lets the other tasks run for as long as they bring more work, so that one step does all of it.
    async fn gather(&self) {
        let (end, mut seen) = (Instant::now() + LONGEST_GATHERING, None);
        while seen != Some(self.wakes.load(SeqCst)) && Instant::now() < end {
            seen = Some(self.wakes.load(SeqCst));
            tokio::task::yield_now().await;
        }
    }

    fn take_this_thread(&self) -> OnThread<'_> {
        *self.thread.lock() = Some(std::thread::current());
        OnThread(self)
    }

    /// For the worker's own thread. False if nobody has woken it within that time.
    fn wait(&self, time: Duration) -> bool {
        let end = Instant::now() + time;
        while !self.is_woken()
            && let Some(left) = end.checked_duration_since(Instant::now()).filter(|left| !left.is_zero())
        {
            threads::park(left);
        }
        self.wakes.swap(0, SeqCst) > 0
    }
}

#[derive(Clone, Copy)]
pub struct Loop {
    pub name: &'static str,
    pub worker: fn(&EngineCore) -> &Worker,
    pub turns: fn(&EngineCore) -> &Turns,
    /// Gives how long it may rest, unless it is woken.
    pub step: fn(&EngineCore) -> Duration,
}

struct OnThread<'a>(&'a Worker);

impl Drop for OnThread<'_> {
    fn drop(&mut self) {
        *self.0.thread.lock() = None;
        #[cfg(test)]
        STEP_OF_THIS_THREAD.set("");
    }
}

/// If the runtime ends first, nobody may go on waiting for a loop.
struct Running(Engine);

impl Drop for Running {
    fn drop(&mut self) {
        if !self.0.is_stopping() {
            self.0.refuse_from_now_on();
        }
    }
}

impl Loop {
    /// Takes steps for as long as they are called for at once, and no other workspace needs the turn.
    fn take_steps(self, engine: &EngineCore, is_enough: impl Fn(&Worker) -> bool) -> Duration {
        let (_span, worker) = (engine.span.enter(), (self.worker)(engine));
        let _on_thread = worker.take_this_thread();
        #[cfg(test)]
        STEP_OF_THIS_THREAD.set(self.name);
        let mut was_woken = worker.wakes.swap(0, SeqCst) > 0;
        loop {
            let rest = (self.step)(engine);
            crate::memory::release_cached_memory_if_asked();
            if engine.is_stopping() || is_enough(worker) || (self.turns)(engine).are_all_taken() {
                return rest;
            }
            if !rest.is_zero() {
                was_woken = worker.wait(if was_woken { LINGER } else { Duration::ZERO });
                if !was_woken {
                    return rest;
                }
            }
        }
    }

    /// Gives how long to rest. The error is that of a panic, or `None` if the runtime is ending.
    async fn run(self, engine: &Engine) -> Result<Duration, Option<EngineError>> {
        let (worker, can_be_here) = ((self.worker)(engine), relay::is_in_use());
        if can_be_here && worker.is_quick() {
            worker.gather().await;
            let engine = engine.clone();
            if let Some(step) = relay::try_here(move || self.take_steps(&engine, |_| true)) {
                return step.await.map_err(|why| Some(EngineError::of_panic(why)));
            }
        }
        let stepping = engine.clone();
        let steps = move || self.take_steps(&stepping, |worker| can_be_here && worker.is_quick());
        (self.turns)(engine).run(steps).await.map_err(|unwound| unwound.is_panic().then(|| unwound.into()))
    }

    async fn repeat(self, Running(engine): &Running) {
        while !engine.is_stopping() {
            let rest = match self.run(engine).await {
                Ok(rest) => rest,
                Err(Some(why)) => engine.recover(self.name, why).await,
                Err(None) => return,
            };
            let worker = (self.worker)(engine);
            if !worker.is_woken() && !rest.is_zero() {
                engine.stopping.run_until_cancelled(tokio::time::timeout(rest, worker.called.notified())).await;
            }
        }
    }
}

impl Engine {
    pub(super) fn start_loop(&self, steps: Loop) {
        let running = Running(self.clone());
        let task = tokio::spawn(async move { steps.repeat(&running).await }.instrument(self.span.clone()));
        self.loops.lock().push(task);
    }

    /// After a panic, memory may no longer match the journal, so it is loaded anew. Gives how long to rest.
    async fn recover(&self, name: &'static str, why: EngineError) -> Duration {
        if why == EngineError::Loading {
            self.follower.worker.wake();
            return Duration::ZERO;
        }
        tracing::error!(step = name, "reloading after a panic");
        let engine = self.clone();
        let _ = threads::spawn(move || engine.unload(&"a step has panicked")).await;
        self.rest(REST_AFTER_PANIC).await;
        Duration::ZERO
    }

    /// It ends early if the engine stops.
    pub(super) async fn rest(&self, time: Duration) {
        self.stopping.run_until_cancelled(tokio::time::sleep(time)).await;
    }
}
