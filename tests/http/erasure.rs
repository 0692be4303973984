//! An erased user is in no reply and no later backup, and soon in no byte of the SQLite files.

use std::fs;

use crate::{app::eventually, prelude::*};

const NOW: &str = "2025-03-12T10:00:00Z";

pub fn holds(bytes: &[u8], text: &str) -> bool {
    memchr::memmem::find(bytes, text.as_bytes()).is_some()
}

/// The user's name and reason hold their id, so one search finds all three.
fn enrol(app: &TestApp, user: &str) {
    app.put(&format!("members/{user}"), json!({"name": format!("name of {user}"), "joined": "2025-03-01"})).json();
    app.sign_in(user);
    app.correct(user, "2025-03-10", json!({"status": "excused", "reason": format!("reason of {user}")}));
}

fn assert_erased_everywhere(user: &str) {
    let rewards = json!([{"name": "welcome", "when": "total_days", "reaches": 1, "once": true}]);
    let make_up = json!({"window_days": 3, "per_month": 1});
    let mut app = TestApp::at(NOW).with(json!({"late_after": "09:00", "make_up": make_up, "rewards": rewards}));
    app.put("/v1/activities/gym", json!({})).json();
    for user in [user, "stays"] {
        enrol(&app, user);
        app.make_up(user, "2025-03-11").json();
        app.post(&format!("/v1/activities/gym/users/{user}/sign-in"), json!({})).json();
        app.send("PUT", &format!("/v1/bitmaps/team/users/{user}"), "").json();
    }
    let marks = ["signed", "late", "made_up", "excused", "absent"].map(|mark| format!("users?mark={mark}"));
    let lists = ["members", "audit", "export", "leaderboard", "sheet?month=2025-03", "sheet.csv?month=2025-03"];
    let others = ["/v1/activities/gym/export", "/v1/bitmaps/team/users", "/v1/backup"];
    let paths = Vec::from_iter(marks.iter().map(String::as_str).chain(lists).chain(others));
    let showing = |app: &TestApp, user| paths.iter().filter(|path| holds(&app.get(path).bytes(), user)).count();
    assert_eq!(showing(&app, user), paths.len());

    app.delete(&format!("/v1/users/{user}")).json();
    app.across_restarts(|app| {
        assert_eq!((showing(app, user), showing(app, "stays")), (0, paths.len()));
        app.stats().has(json!({"today": 1, "any_7_days": 1}));
        app.get(&format!("audit?user={user}")).has(json!({"entries": []}));
    });

    app.summary(user).has(json!({"total_days": 0, "make_ups_left": 1}));
    let again = app.sign_in(user);
    again.has(json!({"first": true, "rank": 2, "streak": 1}));
    again["rewards"][0].has(json!({"name": "welcome", "is_new": true}));
    app.upload(user, "2025-03-10", "2025-03-10").has(json!({"added": 1, "kept": 0}));
    app.across_restarts(|app| app.summary(user).has(json!({"total_days": 2})));
}

#[test]
fn a_text_id_is_in_no_reply_and_no_backup_and_can_start_anew() {
    assert_erased_everywhere("ana.lind");
}

#[test]
fn a_numeric_id_is_in_no_reply_and_no_backup_and_can_start_anew() {
    assert_erased_everywhere("31415926");
}

#[test]
fn erasing_a_stranger_is_no_error_and_records_nothing() {
    let app = TestApp::start(Database::sqlite(), Some(NOW), &[]);
    app.delete("/v1/users/stranger").json();
    assert!(!holds(&bytes_on_disk(&app), "stranger"));
}

/// Of the database's files and the cache's.
pub fn bytes_on_disk(app: &TestApp) -> Vec<u8> {
    fn bytes_in(path: &std::path::Path) -> Vec<u8> {
        match fs::read_dir(path) {
            Ok(files) => files.flat_map(|file| bytes_in(&file.unwrap().path())).collect(),
            // The service may have deleted it meanwhile.
            Err(_) => fs::read(path).unwrap_or_else(|why| if path.exists() { panic!("{why}") } else { Vec::new() }),
        }
    }
    bytes_in(app.database.file().parent().unwrap())
}

fn wait_until_scrubbed(app: &TestApp, user: &str) {
    eventually("the id to leave the files", || (!holds(&bytes_on_disk(app), user)).then_some(()));
}

#[test]
fn a_running_service_scrubs_its_checkpoint_its_journal_and_its_staged_rows() {
    let mut app = TestApp::start(Database::sqlite(), Some(NOW), &[]);
    enrol(&app, "gone-early");
    app.terminate();
    app.restart();
    enrol(&app, "gone-late");
    let users = (0..2_000).map(|user| format!("{user:x>40}")).chain(["gone-staged".into()]);
    let rows: Value = users.map(|user| json!({"user": user, "day": "2025-03-03"})).collect();
    app.post("sign-ins", json!({"sign_ins": rows})).json();
    for user in ["gone-early", "gone-late", "gone-staged"] {
        assert!(holds(&bytes_on_disk(&app), user));
        app.delete(&format!("/v1/users/{user}")).json();
    }
    wait_until_scrubbed(&app, "gone-");
    app.restart();
    app.get("users").has(json!({"count": 2_000}));
}

#[test]
fn a_kill_right_after_an_erasure_only_delays_the_scrub() {
    let mut app = TestApp::start(Database::sqlite(), Some(NOW), &[]);
    enrol(&app, "ana.lind");
    app.delete("/v1/users/ana.lind").json();
    app.restart();
    wait_until_scrubbed(&app, "ana.lind");
}

/// Deleting rows makes SQLite move their neighbours. With these sizes and this order, moves leave copies behind.
/// The file is one that would take long to rebuild.
#[test]
fn no_copy_of_an_id_a_name_or_a_reason_outlives_its_row() {
    const USERS: usize = 60;
    let mut app = TestApp::start(Database::sqlite(), Some(NOW), &[]);
    app.terminate();
    app.database.sql().execute("CREATE TABLE ballast AS SELECT zeroblob(40 << 20)", []).unwrap();
    app.restart();
    let id = |n: usize| format!("user-{:03}", n % USERS);
    for n in 0..1_500 {
        let user = id(n * n / 7 + n);
        app.post(&format!("users/{user}/days/2025-03-10/notes"), json!({"reason": user.repeat(1 + n * 419 % 100)}))
            .json();
    }
    let members: Value = (0..USERS).map(|n| json!({"user": id(n), "name": format!("name of {}", id(n))})).collect();
    app.post("members", json!({"members": members})).json();
    for erased in Vec::from_iter((0..USERS).map(|n| id(n * 7))).chunks(10) {
        erased.iter().for_each(|user| _ = app.delete(&format!("/v1/users/{user}")).json());
        app.terminate();
        let bytes = bytes_on_disk(&app);
        assert_eq!(erased.iter().find(|user| holds(&bytes, user)), None);
        app.restart();
    }
}
