//! What is acknowledged survives the end of the process, however it ends.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rustix::process::Signal;

use crate::prelude::*;

const NOW: &str = "2025-03-12T10:00:00Z";
const CLIENTS: usize = 8;

/// Signs in new users, numeric and not, until `signal` has ended the service. Gives those that were acknowledged.
/// The signal comes after 200 replies, counted from when `is_ready`.
fn sign_in_until(app: &TestApp, signal: Signal, round: usize, is_ready: impl Fn() -> bool + Sync) -> Vec<String> {
    let replies = AtomicUsize::new(0);
    let client = |client: usize| {
        let mut acknowledged = Vec::new();
        loop {
            let number = (round * CLIENTS + client) * 1_000_000 + acknowledged.len();
            let user = if number.is_multiple_of(2) { number.to_string() } else { format!("user-{number}") };
            let Ok(reply) = app.try_send("POST", &format!("users/{user}/sign-in"), "") else { return acknowledged };
            reply.has(json!({"first": true}));
            acknowledged.push(user);
            assert!(acknowledged.len() < 100_000, "it never got ready");
            if is_ready() && replies.fetch_add(1, Relaxed) == 200 {
                app.signal(signal);
            }
        }
    };
    in_parallel(CLIENTS, client).concat()
}

/// Each client may have had one more sign-in recorded, whose reply was lost.
fn assert_recovered(app: &TestApp, acknowledged: &[String], rounds: usize) {
    assert!(acknowledged.len() > 200 * rounds);
    for user in acknowledged {
        app.summary(user).has(json!({"user": user, "signed_today": true}));
    }
    let recovered = app.stats()["today"].as_u64().unwrap() as usize;
    assert!(recovered <= acknowledged.len() + CLIENTS * rounds, "{recovered} of {}", acknowledged.len());
}

#[test]
fn kill_9_under_load_loses_nothing_that_was_acknowledged() {
    let mut app = TestApp::binary_at(NOW);
    let mut acknowledged = Vec::new();
    for round in 1..=3 {
        acknowledged.extend(sign_in_until(&app, Signal::KILL, round, || true));
        app.restart();
        assert_recovered(&app, &acknowledged, round);
    }
}

#[test]
fn sigterm_under_load_loses_nothing_that_was_acknowledged() {
    let mut app = TestApp::binary_at(NOW);
    let acknowledged = sign_in_until(&app, Signal::TERM, 1, || true);
    app.terminate();
    app.restart();
    assert_recovered(&app, &acknowledged, 1);
}

#[test]
fn a_crash_leaves_the_last_of_many_writes_in_the_fast_log_and_a_stop_leaves_none() {
    let mut app = TestApp::start(Database::sqlite(), Some(NOW), &[]);
    let log = app.database.file().with_extension("db-fastlog");
    let mut acknowledged = sign_in_until(&app, Signal::KILL, 1, || log.exists());
    assert!(log.exists());
    app.restart();
    assert!(!log.exists());
    assert_recovered(&app, &acknowledged, 1);

    acknowledged.extend(sign_in_until(&app, Signal::TERM, 2, || log.exists()));
    app.terminate();
    assert!(!log.exists());
    app.restart();
    assert_recovered(&app, &acknowledged, 2);
}

#[test]
fn sigterm_takes_a_checkpoint_so_that_the_next_start_replays_nothing() {
    let mut app = TestApp::start(Database::sqlite(), Some(NOW), &[]);
    app.sign_in("ana");
    assert!(app.metric("daybit_journal_batches") > 0.0);
    app.terminate();
    app.log_line(&["checkpoint taken"]);
    app.restart();
    assert_eq!(app.metric("daybit_journal_batches"), 0.0);
    app.sign_in("ana").has(json!({"first": false}));
    app.sign_in("bo").has(json!({"rank": 2}));
}

#[test]
fn a_journal_is_replayed_on_top_of_its_checkpoint() {
    let mut app = TestApp::binary_at(NOW);
    app.upload("ana", "2025-03-01", "2025-03-12");
    app.terminate();
    app.restart();
    app.clear("ana", "2025-03-10");
    app.sign_in("bo");
    app.across_restarts(|app| {
        app.summary("ana").has(json!({"total_days": 11, "streak": 2}));
        app.stats().has(json!({"today": 2, "all_7_days": 0}));
    });
}

#[test]
fn a_year_of_one_huge_id_costs_kilobytes() {
    let mut app = TestApp::start(Database::sqlite(), Some(NOW), &[]);
    app.upload("99999999999", "2024-03-13", "2025-03-12").has(json!({"added": 365}));
    app.upload("4294967295", "2024-03-13", "2025-03-12").has(json!({"added": 365}));
    app.terminate();
    let bytes = app.database.file().metadata().unwrap().len();
    // While the uploads can be undone, each day has a set for each of them too.
    assert!(bytes < 448 << 10, "the database has {bytes} bytes");
    // A Redis string would take 512 MiB for each day of the smaller id.
    app.flags = vec!["--max-memory=256MiB".into()];
    app.restart();
    app.advance_days(1);
    app.sign_in("99999999999").has(json!({"first": true, "streak": 366}));
}

/// The first sign-ins are quick, so that the only thread for requests makes the one that gets stuck.
#[test]
fn a_commit_that_is_stuck_holds_up_no_read_on_one_thread_and_its_reply_waits_for_it() {
    let app = TestApp::start(Database::sqlite(), Some(NOW), &["--http-threads=1"]);
    (0..50).for_each(|user| drop(app.sign_in(&user.to_string())));
    let other_program = app.database.sql();
    other_program.execute_batch("BEGIN IMMEDIATE").unwrap();
    std::thread::scope(|scope| {
        let stuck = scope.spawn(|| app.sign_in("ana"));
        (0..10).for_each(|_| app.stats().has(json!({"today": 50})));
        assert!(!stuck.is_finished());
        other_program.execute_batch("ROLLBACK").unwrap();
        stuck.join().unwrap().has(json!({"rank": 51}));
    });
}
