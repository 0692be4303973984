//! A read that cannot be done unwinds the stack, so that no caller can go on without its bytes.

use std::{
    any::Any,
    cell::Cell,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
};

/// What unwinds when a file is damaged. The cache has noted that before.
pub struct ReadFailed;

struct ReadForbidden;

thread_local!(static MAY_READ: Cell<bool> = const { Cell::new(true) });

pub(super) fn fail() -> ! {
    resume_unwind(Box::new(ReadFailed))
}

pub(super) fn check_may_read() {
    if !MAY_READ.get() {
        resume_unwind(Box::new(ReadForbidden));
    }
}

fn unless<Why: Any, T>(outcome: std::thread::Result<T>) -> Option<T> {
    match outcome {
        Ok(value) => Some(value),
        Err(why) if why.is::<Why>() => None,
        Err(panic) => resume_unwind(panic),
    }
}

/// `None` if the work has met a damaged file.
pub fn unless_it_fails<T>(work: impl FnOnce() -> T) -> Option<T> {
    unless::<ReadFailed, T>(catch_unwind(AssertUnwindSafe(work)))
}

/// `None` if the work would have to read a file. It must change nothing.
pub fn unless_it_reads<T>(work: impl FnOnce() -> T) -> Option<T> {
    let before = MAY_READ.replace(false);
    let outcome = catch_unwind(AssertUnwindSafe(work));
    MAY_READ.set(before);
    unless::<ReadForbidden, T>(outcome)
}
