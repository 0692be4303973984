//! The timer behind a connection's header timeout.

use std::{
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
    time::{Duration, Instant},
};

use hyper::rt::{Sleep, Timer};
use parking_lot::Mutex;

/// A timer that reuses one tokio sleep for all the requests of a connection.
///
/// hyper asks for a new sleep for each request, and waits on only one at a time. Creating and dropping a tokio sleep
/// both take a lock that all threads share, while moving its deadline later takes none.
#[derive(Clone)]
pub struct HeaderTimer(Arc<Mutex<Pin<Box<tokio::time::Sleep>>>>);

impl HeaderTimer {
    pub fn new() -> HeaderTimer {
        HeaderTimer(Arc::new(Mutex::new(Box::pin(tokio::time::sleep(Duration::ZERO)))))
    }
}

impl Timer for HeaderTimer {
    fn sleep(&self, duration: Duration) -> Pin<Box<dyn Sleep>> {
        self.sleep_until(Instant::now() + duration)
    }

    fn sleep_until(&self, deadline: Instant) -> Pin<Box<dyn Sleep>> {
        self.0.lock().as_mut().reset(deadline.into());
        Box::pin(self.clone())
    }
}

impl Sleep for HeaderTimer {}

impl Future for HeaderTimer {
    type Output = ();

    fn poll(self: Pin<&mut Self>, context: &mut Context) -> Poll<()> {
        self.0.lock().as_mut().poll(context)
    }
}
