//! Replicas on PostgreSQL servers that each test starts, and breaks, itself.
//!
//! They need PostgreSQL's server programs, `pgbouncer`, `haproxy` and `openssl`: `scripts/test replicas` sees to that.

mod load;
mod relay;
mod servers;

mod connecting;
mod exactness;
mod failover;
mod faults;
mod proxy;

use crate::{app::eventually, prelude::*};

const NOW: &str = "2025-03-12T10:00:00Z";

/// Starts replicas at the same moment. PostgreSQL knows them as `replica0`, `replica1` and so on.
fn replicas<const COUNT: usize>(url: &str) -> [TestApp; COUNT] {
    let start = |index| TestApp::start(Database::at(&format!("{url}&application_name=replica{index}")), Some(NOW), &[]);
    in_parallel(COUNT, start).try_into().ok().unwrap()
}

/// Repeats a request for as long as the answer is 503, as a caller would.
#[track_caller]
fn insist(app: &TestApp, method: &str, path: &str) -> Value {
    let served = || Some(app.send(method, path, "")).filter(|reply| reply.status != 503);
    eventually(&format!("{method} {path} to be served"), served).json()
}

/// Who has signed in today.
#[track_caller]
fn signed(app: &TestApp) -> Value {
    let mut list = insist(app, "GET", "users?from=today&limit=100000");
    assert_eq!(list["next"], Value::Null);
    list["users"].take()
}
