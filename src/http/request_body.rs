//! A request's body, which the server can still look at once the reply is made.
//!
//! hyper closes a connection whose request was answered before all of its body came, such as one with a wrong key.
//! It decides that only after it has written the reply's headers. Unless those say so, a client sends its next request
//! into the closing connection, and that request is lost.

use std::{
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
};

use futures_util::FutureExt;
use http_body_util::BodyExt;
use hyper::body::{Body, Bytes, Frame, Incoming, SizeHint};
use parking_lot::Mutex;

/// One clone goes to the handler, and the server keeps the other.
#[derive(Clone)]
pub struct RequestBody(Arc<Mutex<Incoming>>);

impl RequestBody {
    pub fn new(body: Incoming) -> RequestBody {
        RequestBody(Arc::new(Mutex::new(body)))
    }

    /// Throws away what has come and was not read, and says whether that was all. It does not wait for more.
    pub fn has_arrived_whole(mut self) -> bool {
        while !self.is_end_stream() {
            match self.frame().now_or_never() {
                Some(Some(Ok(_))) => {}
                Some(None) => break,
                Some(Some(Err(_))) | None => return false,
            }
        }
        true
    }
}

impl Body for RequestBody {
    type Data = Bytes;
    type Error = hyper::Error;

    fn poll_frame(self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<hyper::Result<Frame<Bytes>>>> {
        Pin::new(&mut *self.0.lock()).poll_frame(context)
    }

    fn is_end_stream(&self) -> bool {
        self.0.lock().is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.0.lock().size_hint()
    }
}
