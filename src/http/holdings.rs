//! What belongs to the request that is being answered: its peer, and what it keeps until its reply is ready.

use std::{cell::RefCell, net::IpAddr};

struct Answering {
    peer: Option<IpAddr>,
    /// What was made of its body may wait in a queue until the reply.
    held: RefCell<Vec<Box<dyn Send>>>,
}

tokio::task_local! {
    static ANSWERING: Answering;
}

/// Wraps the making of one reply, within which the functions below may be called.
pub fn with_holdings<F: Future>(peer: Option<IpAddr>, reply: F) -> impl Future<Output = F::Output> {
    ANSWERING.scope(Answering { peer, held: RefCell::default() }, reply)
}

/// Keeps a permit or a reservation for as long as the present request is being answered.
pub fn hold_until_reply(share: impl Send + 'static) {
    ANSWERING.with(|answering| answering.held.borrow_mut().push(Box::new(share)));
}

/// The address at the other end of the connection.
pub fn peer() -> Option<IpAddr> {
    ANSWERING.with(|answering| answering.peer)
}
