//! What belongs to the request that is being answered: its peer, its caller and workspace, and what it keeps until its reply is ready.

use std::cell::RefCell;

use super::{App, address::Peer};
use crate::access::Caller;

struct Answering {
    peer: Option<Peer>,
    /// Kept here because a request's extensions would cost each sign-in an allocation.
    caller: RefCell<Option<Caller>>,
    app: RefCell<Option<App>>,
    /// What was made of its body may wait in a queue until the reply.
    held: RefCell<Vec<Box<dyn Send>>>,
}

tokio::task_local! {
    static ANSWERING: Answering;
}

/// Wraps the making of one reply, within which the functions below may be called.
pub fn in_request_scope<F: Future>(peer: Option<Peer>, reply: F) -> impl Future<Output = F::Output> {
    ANSWERING.scope(Answering { peer, caller: None.into(), app: None.into(), held: RefCell::default() }, reply)
}

/// Keeps a permit or a reservation for as long as the present request is being answered.
pub fn hold_until_reply(share: impl Send + 'static) {
    ANSWERING.with(|answering| answering.held.borrow_mut().push(Box::new(share)));
}

/// Records whom the guard has let in, and where. A public route has no caller.
pub fn admit(app: App, caller: Option<Caller>) {
    ANSWERING.with(|answering| (*answering.app.borrow_mut(), *answering.caller.borrow_mut()) = (Some(app), caller));
}

/// `None` until the guard has let somebody in.
pub fn caller() -> Option<Caller> {
    ANSWERING.with(|answering| answering.caller.borrow().clone())
}

pub fn app() -> Option<App> {
    ANSWERING.with(|answering| answering.app.borrow().clone())
}

pub fn peer() -> Option<Peer> {
    ANSWERING.with(|answering| answering.peer)
}
