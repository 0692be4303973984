//! What a standby changes: when a write is acknowledged, and what is left after a promotion.

use rustix::process::Signal;

use super::{
    insist,
    relay::Relay,
    replicas,
    servers::{Server, url},
    signed,
};
use crate::prelude::*;

/// The session whose commit holds the journal's lock and waits for the standby. Housekeeping, such as recording the time
/// just after a start, can be waiting too, but under another lock.
const WAITING_WRITE: &str = "FROM pg_stat_activity, locks \
    WHERE lane = 'journal' AND backend_xid = locks.xmax AND wait_event = 'SyncRep'";

#[test]
#[ignore = "needs PostgreSQL"]
fn replicas_reload_and_agree_when_a_promoted_standby_lacks_the_last_batches() {
    let mut primary = Server::postgres();
    let mut standby = primary.standby();
    let apps = replicas::<3>(&url(&[primary.port, standby.port]));
    apps[0].sign_in("1");
    standby.await_row(&format!("SELECT 1 FROM journal WHERE seq = {}", primary.head()));
    standby.crash();
    apps[0].sign_in("2");
    apps[1].sign_in("3");
    assert!(apps.iter().all(|app| signed(app) == json!(["1", "2", "3"])));

    // This one wakes to a journal of the same length as it remembers, so only the hash can tell it.
    apps[2].signal(Signal::STOP);
    let head = primary.head();
    primary.crash();
    standby.start();
    standby.promote();
    insist(&apps[0], "POST", "users/4/sign-in").has(json!({"rank": 2}));
    insist(&apps[1], "POST", "users/3/sign-in").has(json!({"first": true, "rank": 3}));
    assert_eq!(standby.head(), head);
    apps[2].signal(Signal::CONT);
    for app in &apps {
        assert_eq!(signed(app), json!(["1", "3", "4"]));
        app.log_line(&["reloading"]);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn neither_a_write_nor_its_repeat_is_acknowledged_before_the_synchronous_standby_has_it() {
    let primary = Server::postgres();
    let mut standby = primary.synchronous_standby();
    let [app, other] = replicas(&primary.url());
    standby.crash();
    // Cancelling the wait makes the batch visible on the primary alone, and its `COMMIT` succeed with a warning.
    for app in [&app, &other] {
        std::thread::scope(|scope| {
            scope.spawn(|| app.send("POST", "users/1/sign-in", "").problem(503, "storage_unavailable"));
            primary.await_row(&format!("SELECT pg_cancel_backend(pid) {WAITING_WRITE}"));
        });
    }
    standby.start();
    insist(&other, "POST", "users/1/sign-in").has(json!({"first": false}));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_host_that_hangs_does_not_hide_the_next_one() {
    let postgres = Server::postgres();
    let relay = Relay::to(postgres.port);
    let [app] = replicas(&url(&[relay.port, postgres.port]));
    app.sign_in("1");
    relay.set_silent(true);
    // Any thread may be the first to notice and move on, so the log need not tell of it.
    insist(&app, "POST", "users/2/sign-in").has(json!({"rank": 2}));
    let [other] = replicas(&postgres.url());
    other.sign_in("3");
    assert_eq!(signed(&app), json!(["1", "2", "3"]));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_commit_that_waits_for_the_standby_keeps_the_lock_and_reads_go_on() {
    let primary = Server::postgres();
    let mut standby = primary.synchronous_standby();
    let [app, other] = replicas(&primary.url());
    standby.crash();
    let waiting = &format!("SELECT pid {WAITING_WRITE} AND application_name = 'replica0'");
    std::thread::scope(|scope| {
        scope.spawn(|| app.send("POST", "users/1/sign-in", "").problem(503, "storage_unavailable"));
        primary.await_row(waiting);
        other.send("POST", "users/2/sign-in", "").problem(503, "storage_unavailable");
    });
    assert_eq!(primary.sql(waiting).len(), 1);
    assert_eq!(signed(&other), json!([]));
    standby.start();
    insist(&other, "POST", "users/2/sign-in").has(json!({"rank": 2}));
}
