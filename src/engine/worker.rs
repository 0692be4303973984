//! The engine's loops, each as a step that is repeated on the shared threads. A loop that rests holds no thread.

use std::{
    sync::atomic::{AtomicBool, Ordering::SeqCst},
    thread::Thread,
    time::Duration,
};

use parking_lot::Mutex;
use tokio::{sync::Notify, time::Instant};
use tracing::Instrument;

use super::{Engine, EngineCore, EngineError, threads, threads::Turns};

/// A worker that was woken keeps its thread this long, since it is likely to be woken again.
const LINGER: Duration = Duration::from_millis(2);
const REST_AFTER_PANIC: Duration = Duration::from_secs(1);

#[cfg(test)]
thread_local!(pub static STEP_OF_THIS_THREAD: std::cell::Cell<&'static str> = const { std::cell::Cell::new("") });

/// How one loop is woken.
#[derive(Default)]
pub struct Worker {
    is_woken: AtomicBool,
    /// While it has one.
    thread: Mutex<Option<Thread>>,
    called: Notify,
}

impl Worker {
    /// It will begin a step after this call.
    pub fn wake(&self) {
        self.is_woken.store(true, SeqCst);
        match &*self.thread.lock() {
            Some(thread) => thread.unpark(),
            None => self.called.notify_one(),
        }
    }

    pub fn take_this_thread(&self) -> OnThread<'_> {
        *self.thread.lock() = Some(std::thread::current());
        OnThread(self)
    }

    /// For the worker's own thread. False if nobody has woken it within that time.
    pub fn wait(&self, time: Duration) -> bool {
        let end = Instant::now() + time;
        while !self.is_woken.load(SeqCst)
            && let Some(left) = end.checked_duration_since(Instant::now()).filter(|left| !left.is_zero())
        {
            threads::park(left);
        }
        self.is_woken.swap(false, SeqCst)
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

pub struct OnThread<'a>(&'a Worker);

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
    fn take_steps(self, engine: &EngineCore) -> Duration {
        let (_span, worker) = (engine.span.enter(), (self.worker)(engine));
        let _on_thread = worker.take_this_thread();
        #[cfg(test)]
        STEP_OF_THIS_THREAD.set(self.name);
        let mut was_woken = worker.is_woken.swap(false, SeqCst);
        loop {
            let rest = (self.step)(engine);
            crate::memory::release_cached_memory_if_asked();
            if engine.is_stopping() || (self.turns)(engine).are_all_taken() {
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

    async fn repeat(self, Running(engine): &Running) {
        while !engine.is_stopping() {
            let stepping = engine.clone();
            let rest = match (self.turns)(engine).run(move || self.take_steps(&stepping)).await {
                Ok(rest) => rest,
                Err(unwound) if !unwound.is_panic() => return,
                Err(unwound) => engine.recover(self.name, unwound.into()).await,
            };
            let worker = (self.worker)(engine);
            if !worker.is_woken.load(SeqCst) {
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
