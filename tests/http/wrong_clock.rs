//! A clock that has leapt destroys nothing. The real clock cannot be moved, so these tests move the recorded time back.

use crate::{app::eventually, prelude::*};

const LONG_AGO: &str = "2025-03-12T10:00:00Z";

/// A stopped service with a day and a bitmap that are past keeping by the real clock. It ran at `LONG_AGO`.
pub fn with_old_data(database: Database) -> TestApp {
    let mut app = TestApp::binary(database, Some(LONG_AGO), &[]);
    app.put("", json!({"keep_days": 7})).json();
    app.sign_in("ana");
    app.send("PUT", "/v1/bitmaps/trial/users/ana", "").json();
    app.send("PATCH", "/v1/bitmaps/trial", json!({"ttl_seconds": 3_600}).to_string()).json();
    // This returns once the daily job has run, and so has recorded the time.
    app.set_clock(LONG_AGO);
    app.terminate();
    app
}

/// Runs on the real clock until the daily job has had its turn, and gives the log.
pub fn run_on_the_real_clock(database: &Database, is_trusted: bool) -> String {
    let mut app = TestApp::binary(database.clone(), None, &[]);
    app.log_line(&["daily job done"]);
    assert_eq!(app.metric("daybit_clock_trusted"), f64::from(is_trusted), "{}", app.log());
    app.terminate();
    app.log()
}

/// Whether the day and the bitmap are there once the clock is put back.
pub fn what_is_left(database: &Database) -> (bool, bool) {
    let app = TestApp::binary(database.clone(), Some(LONG_AGO), &[]);
    (app.get("users?from=today").json()["count"] == 1, app.get("/v1/bitmaps/trial").json()["exists"] == true)
}

#[test]
fn after_a_leap_neither_a_restart_nor_a_checkpoint_lets_anything_be_destroyed() {
    let database = with_old_data(Database::fresh()).database;
    let mut app = TestApp::binary(database.clone(), None, &[]);
    app.log_line(&["WARN", "over a day ahead", "wait for an hour"]);
    app.sign_in("bo");
    app.terminate();
    assert!(run_on_the_real_clock(&database, false).contains("wait for an hour"));
    assert_eq!(what_is_left(&database), (true, true));
}

#[test]
fn what_was_held_up_is_done_once_the_clock_is_trusted_and_the_time_is_recorded() {
    let database = with_old_data(Database::sqlite()).database;
    let mut app = TestApp::binary(database.clone(), None, &[]);
    app.log_line(&["daily job done"]);
    database.sql().execute("UPDATE clock SET trusted_at = unixepoch() - 23 * 3600", []).unwrap();
    app.log_line(&["trusted again"]);
    eventually("the drop", || (app.get("users?from=2025-03-12&to=2025-03-12").json()["count"] == 0).then_some(()));
    assert_eq!(database.count("clock WHERE trusted_at > unixepoch() - 3600"), 1);
    app.terminate();
    assert_eq!(what_is_left(&database), (false, false));
}

#[test]
fn after_a_long_stop_days_are_closed_at_once_and_the_feed_waits_for_trust() {
    let mut app =
        TestApp::binary(Database::sqlite(), Some(LONG_AGO), &[]).with(json!({"max_freezes": 1, "feed_days": 9}));
    app.sign_in("ana");
    app.post("users/ana/freezes", json!({"id": "one", "add": 1})).json();
    app.set_clock(LONG_AGO);
    app.terminate();
    let app = TestApp::binary(app.database.clone(), None, &[]);
    app.sign_in("ana").has(json!({"streak": 1}));
    app.summary("ana").has(json!({"freezes": 0}));
    let told = || app.get("feed?type=freeze_spent,streak_lost").json()["entries"].column("day");
    assert_eq!((told(), app.metric("daybit_clock_trusted")), (json!([]), 0.0));
    app.database.sql().execute("UPDATE clock SET trusted_at = unixepoch()", []).unwrap();
    assert_eq!(told(), json!(["2025-03-13", "2025-03-14"]));
}

/// A migration is only run if no later one has been, so all but the first have to go.
fn undo_later_migrations(database: &Database) {
    let (sql, first) = (database.sql(), include_str!("../../migrations/sqlite/V1__journal.sql"));
    let select = "SELECT group_concat(name) FROM sqlite_schema WHERE type = 'table' \
                  AND name NOT LIKE 'sqlite%' AND name != 'daybit_migrations'";
    let tables: String = sql.query_row(select, [], |row| row.get(0)).unwrap();
    for table in tables.split(',').filter(|table| !first.contains(&format!("CREATE TABLE {table} "))) {
        sql.execute_batch(&format!("DROP TABLE {table}")).unwrap();
    }
    sql.execute_batch("DROP INDEX records_by_fingerprint; ALTER TABLE records DROP COLUMN fingerprint").unwrap();
    sql.execute_batch("DELETE FROM daybit_migrations WHERE version > 1").unwrap();
}

#[test]
fn a_database_from_before_the_recorded_time_is_judged_by_its_last_checkpoint() {
    for (days_ago, is_trusted) in [(2, false), (0, true)] {
        let database = with_old_data(Database::sqlite()).database;
        undo_later_migrations(&database);
        database.sql().execute("UPDATE manifest SET taken_at = unixepoch() - ?1 * 86400", [days_ago]).unwrap();
        run_on_the_real_clock(&database, is_trusted);
        assert_eq!(what_is_left(&database), (!is_trusted, !is_trusted));
    }
}

#[test]
fn a_restored_database_waits_too() {
    let mut app = with_old_data(Database::fresh());
    app.restart();
    let database = Database::restored(&app.get("/v1/backup").bytes());
    assert!(run_on_the_real_clock(&database, false).contains("a restored database"));
    assert_eq!(what_is_left(&database), (true, true));
}
