//! What a request keeps until its reply is ready, since what was made of its body may wait in a queue until then.

use std::cell::RefCell;

tokio::task_local! {
    static HELD: RefCell<Vec<Box<dyn Send>>>;
}

/// Wraps the making of one reply, within which `hold_until_reply` may be called.
pub fn with_holdings<F: Future>(reply: F) -> impl Future<Output = F::Output> {
    HELD.scope(RefCell::default(), reply)
}

/// Keeps a permit or a reservation for as long as the present request is being answered.
pub fn hold_until_reply(share: impl Send + 'static) {
    HELD.with(|held| held.borrow_mut().push(Box::new(share)));
}
