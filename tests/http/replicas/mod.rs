//! Replicas on PostgreSQL servers that each test starts, and breaks, itself.
//!
//! They need PostgreSQL's server programs, `pgbouncer`, `haproxy` and `openssl`: `scripts/test replicas` sees to that.

mod dns;
mod load;
mod relay;
pub mod servers;

mod certificates;
mod check_in;
mod clocks;
mod connecting;
mod exactness;
mod failover;
mod faults;
mod keys;
mod large_writes;
mod proxy;
mod punches;
mod read_only;
mod terminals;
mod upgrade;
mod urls;
mod workspaces;

use self::servers::{PASSWORD, Server};
use crate::{app::eventually, client::Client, prelude::*};

const NOW: &str = "2025-03-12T10:00:00Z";

/// Starts replicas at the same moment. PostgreSQL knows them as `replica0`, `replica1` and so on.
fn replicas<const COUNT: usize>(url: &str) -> [TestApp; COUNT] {
    let start = |index| TestApp::start(Database::at(&format!("{url}&application_name=replica{index}")), Some(NOW), &[]);
    in_parallel(COUNT, start).try_into().ok().unwrap()
}

/// The line with which a start fails.
#[track_caller]
fn refusal_with(url: &str, variables: &[(&str, &str)]) -> String {
    let line = failure_line(daybit(&["--listen", "127.0.0.1:0", "--database", url]).envs(variables.iter().copied()));
    assert!(!line.contains(PASSWORD), "{line}");
    line
}

/// Starts a replica, writes through it, and asks the server whether its connections are encrypted.
#[track_caller]
fn assert_connects(postgres: &Server, url: &str, variables: &[(&str, &str)], is_encrypted: bool) {
    let name = format!("replica-{}", fastrand::u64(..));
    let variables = [variables, &[("PGAPPNAME", &name)]].concat();
    let app = TestApp::start_with_variables(Database::at(url), Some(NOW), &[], &variables);
    app.sign_in(&name).has(json!({"first": true}));
    let encryption = "SELECT DISTINCT ssl::text FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)";
    assert_eq!(
        postgres.sql(&format!("{encryption} WHERE application_name = '{name}'")),
        [is_encrypted.to_string()],
        "{url}"
    );
}

/// Repeats a request for as long as the answer is 503, as a caller would.
#[track_caller]
fn insist(app: &Client, method: &str, path: &str) -> Value {
    let served = || Some(app.send(method, path, "")).filter(|reply| reply.status != 503);
    eventually(&format!("{method} {path} to be served"), served).json()
}

/// Who has signed in today.
#[track_caller]
fn signed(app: &Client) -> Value {
    let mut list = insist(app, "GET", "users?from=today&limit=100000");
    assert_eq!(list["next"], Value::Null);
    list["users"].take()
}
