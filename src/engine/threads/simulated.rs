//! Blocking work under a runtime whose clock is paused. Each piece has a thread, but only one thread runs at a time, so
//! nothing but the seed decides what comes next.

use std::{
    cell::{Cell, RefCell},
    future::poll_fn,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    pin::pin,
    sync::mpsc::{Receiver, Sender, channel},
    task::{Context, Poll, Waker},
    time::Duration,
};

use tokio::{runtime::Handle, time::Instant};

/// A thread's ties to the task that drives it.
struct Driver {
    /// How long the thread rests. With `None`, until the task is woken.
    rests: Sender<Option<Duration>>,
    resumes: Receiver<Waker>,
}

type Work = Box<dyn FnOnce() + Send>;

thread_local! {
    /// When the simulation began, on the paused clock.
    static STARTED: Cell<Option<Instant>> = const { Cell::new(None) };
    /// Starting a thread would take most of the time.
    static IDLE_THREADS: RefCell<Vec<Sender<Work>>> = const { RefCell::new(Vec::new()) };
    static DRIVER: RefCell<Option<Driver>> = const { RefCell::new(None) };
}

pub fn is_running() -> bool {
    STARTED.get().is_some()
}

pub fn elapsed() -> Option<Duration> {
    STARTED.get().map(|started| started.elapsed())
}

/// Time passes only while everything waits.
pub fn simulate<T>(seed: u64, story: impl Future<Output = T>) -> T {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    fastrand::seed(seed);
    let outcome = runtime.block_on(async {
        STARTED.set(Some(Instant::now()));
        story.await
    });
    STARTED.set(None);
    outcome
}

fn new_thread() -> Sender<Work> {
    let (thread, works) = channel::<Work>();
    std::thread::spawn(move || works.into_iter().for_each(|work| work()));
    thread
}

pub(super) async fn run<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    if fastrand::u8(..4) == 0 {
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
    let ((rests, resting), (resume, resumes), (end, ended)) = (channel(), channel(), channel());
    let (runtime, started, seed) = (Handle::current(), STARTED.get(), fastrand::u64(..));
    let thread = IDLE_THREADS.with_borrow_mut(Vec::pop).unwrap_or_else(new_thread);
    let whole = move || {
        let _runtime = runtime.enter();
        resumes.recv().unwrap();
        STARTED.set(started);
        DRIVER.set(Some(Driver { rests, resumes }));
        fastrand::seed(seed);
        let _ = end.send(catch_unwind(AssertUnwindSafe(work)));
        // This tells the driver that the work has ended.
        DRIVER.take();
    };
    thread.send(Box::new(whole)).unwrap();
    let mut step = move |context: &mut Context| {
        resume.send(context.waker().clone()).unwrap();
        resting.recv().transpose().map_or(Poll::Pending, Poll::Ready)
    };
    while let Ok(time) = poll_fn(&mut step).await {
        if time.is_zero() { tokio::task::yield_now().await } else { tokio::time::sleep(time).await }
    }
    IDLE_THREADS.with_borrow_mut(|idle| idle.push(thread));
    ended.recv().unwrap().unwrap_or_else(|panic| resume_unwind(panic))
}

fn rest(time: Option<Duration>) -> Waker {
    let resumed = DRIVER.with_borrow(|driver| {
        let driver = driver.as_ref().expect("an async task must not block");
        driver.rests.send(time).ok().and_then(|()| driver.resumes.recv().ok())
    });
    resumed.unwrap_or_else(|| resume_unwind(Box::new("the simulation is over")))
}

pub fn sleep(time: Duration) {
    rest(Some(time));
}

pub(super) fn block_on<T>(future: impl Future<Output = T>) -> T {
    let (mut future, mut waker) = (pin!(future), rest(Some(Duration::ZERO)));
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(value) => return value,
            Poll::Pending => waker = rest(None),
        }
    }
}

pub fn wait_for<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    for tries in 0.. {
        match attempt() {
            Some(value) => return value,
            None => sleep(Duration::from_millis(1 + tries.min(200) / 4)),
        }
    }
    unreachable!("the loop has no end")
}
