//! Large writes, which every replica prepares for before they are appended.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rustix::process::Signal;

use super::{replicas, servers::Server};
use crate::prelude::*;

/// Enough new text ids to be staged, numbered in advance and announced.
const USERS: usize = 15_000;

fn rows() -> String {
    let rows = (0..USERS).flat_map(|user| ["11", "12"].map(|day| format!("e{user},2025-03-{day}\n")));
    format!("user,day\n{}", String::from_iter(rows))
}

fn count_on(app: &TestApp, day: &str) -> u64 {
    app.get(&format!("users?from={day}&to={day}&limit=0")).json()["count"].as_u64().unwrap()
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_import_and_the_sign_ins_of_the_same_users_on_another_replica_count_each_user_once() {
    let postgres = Server::postgres();
    let [author, mut follower] = replicas(&postgres.url());
    let is_imported = AtomicBool::new(false);
    let (added, signed_first) = std::thread::scope(|scope| {
        let signing = scope.spawn(|| {
            let users = (0..USERS).rev().take_while(|_| !is_imported.load(Relaxed));
            users.filter(|user| follower.sign_in(&format!("e{user}"))["first"] == true).count()
        });
        let reply = author.send("POST", "import", rows());
        is_imported.store(true, Relaxed);
        (reply.json()["added"].as_u64().unwrap(), signing.join().unwrap())
    });
    assert_eq!(added as usize + signed_first, 2 * USERS);

    let export = author.get("export").text();
    assert_eq!(export.lines().count(), 1 + 2 * USERS);
    follower.across_restarts(|follower| assert!(follower.get("export").text() == export));
    postgres.await_row("SELECT 1 WHERE NOT EXISTS (SELECT FROM announcements)");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_frozen_replica_does_not_hold_a_large_write_off_and_has_it_once_it_runs_again() {
    let postgres = Server::postgres();
    let [author, frozen] = replicas(&postgres.url());
    frozen.signal(Signal::STOP);
    author.send("POST", "import", rows()).has(json!({"added": 2 * USERS}));
    frozen.signal(Signal::CONT);
    super::insist(&frozen, "GET", "stats");
    assert_eq!([count_on(&frozen, "2025-03-11"), count_on(&frozen, "today")], [USERS as u64; 2]);
}
