//! The audit trail.

use crate::prelude::*;

const NOW: &str = "2025-03-12T10:00:00Z";

#[test]
fn it_lists_what_changed_history_newest_first() {
    let mut app = TestApp::at(NOW).with(json!({"make_up": {"window_days": 3, "per_month": 1}}));
    app.sign_in("ana");
    app.make_up("ana", "2025-03-11").json();
    app.upload("bo", "2025-03-01", "2025-03-02");
    app.correct("bo", "2025-03-03", json!({}));
    app.set_clock("2025-03-12T19:30:00+08:00");
    app.correct("cy", "2025-03-04", json!({"status": "excused", "reason": "病假"}));
    app.delete("users/bo/days/2025-03-01?reason=a%20colleague's%20badge").json();
    app.across_restarts(|app| {
        let entries = &app.get("audit").json()["entries"];
        assert_eq!(entries.column("action"), json!(["clear", "excuse", "sign", "import", "make_up", "settings"]));
        let excuse =
            json!({"at": "2025-03-12T11:30:00Z", "action": "excuse", "user": "cy", "day": "2025-03-04", "reason": "病假"});
        entries[1].has(excuse);
        assert_eq!(app.get("audit?user=bo").json()["entries"].column("reason"), json!(["a colleague's badge", null]));
        app.get("audit?user=nobody").has(json!({"entries": [], "next": null}));
    });
}

#[test]
fn a_refused_or_repeated_command_leaves_no_entry() {
    let app = TestApp::at(NOW);
    app.excuse("ana", "2025-03-04");
    app.excuse("ana", "2025-03-04");
    app.put("users/ana/days/2025-03-13", json!({})).problem(409, "future_day");
    app.put("", json!({})).json();
    assert_eq!(app.get("audit").json()["entries"].column("action"), json!(["excuse"]));
}

#[test]
fn pages_neither_skip_nor_repeat_while_entries_are_added() {
    let app = TestApp::at(NOW);
    for day in days("2025-03-01", "2025-03-04") {
        app.excuse("ana", &day);
    }
    let first = app.get("audit?limit=2").json();
    assert_eq!(first["entries"].column("day"), json!(["2025-03-04", "2025-03-03"]));
    app.excuse("ana", "2025-03-05");
    let second = app.get(&format!("audit?limit=2&after={}", first["next"].as_str().unwrap())).json();
    assert_eq!(second["entries"].column("day"), json!(["2025-03-02", "2025-03-01"]));
    second.has(json!({"next": null}));
    app.get("audit?after=elsewhere").invalid("after");
}

#[test]
fn a_deleted_activity_takes_its_own_trail_with_it() {
    let app = TestApp::at(NOW);
    app.excuse("ana", "2025-03-04");
    app.put("/v1/activities/gym", json!({})).json();
    app.put("/v1/activities/gym/users/ana/days/today", json!({})).json();
    app.delete("/v1/activities/gym").json();
    app.put("/v1/activities/gym", json!({})).json();
    app.get("/v1/activities/gym/audit?user=ana").has(json!({"entries": []}));
    assert_eq!(app.get("audit").json()["entries"].column("action"), json!(["excuse"]));
}

/// Copies each entry within its batch, as if many corrections had come at once.
fn with_copies(copies: u32) -> TestApp {
    let app = TestApp::start(Database::sqlite(), Some("2025-03-12T10:00:00Z"), &[]);
    for user in ["1", "2"] {
        app.put(&format!("users/{user}/days/2025-03-10"), json!({"status": "excused"})).has(json!({}));
    }
    let copy = "WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < ?1) \
                INSERT INTO audit SELECT seq, n, activity, user_number * 10000 + n, note, details FROM audit, copies";
    app.database.sql().execute(copy, [copies]).unwrap();
    app
}

#[test]
fn pages_and_backups_can_end_inside_a_batch() {
    let app = with_copies(2_100);
    let copy = TestApp::start(Database::restored(&app.get("/v1/backup").bytes()), Some("2025-03-12T10:00:00Z"), &[]);
    let whole = app.get("audit?limit=5000").json()["entries"].as_array().unwrap().clone();
    assert_eq!(whole.len(), 4_202);
    for (app, limit) in [(&app, 1_000), (&app, 2_101), (&copy, 1_000)] {
        let (mut paged, mut after) = (Vec::new(), Some(String::new()));
        while let Some(cursor) = after {
            let page = app.get(&format!("audit?limit={limit}&after={cursor}")).json();
            paged.extend(page["entries"].as_array().unwrap().clone());
            after = page["next"].as_str().map(String::from);
        }
        assert!(paged == whole);
    }
}

#[test]
fn a_long_trail_is_gone_at_once_and_its_rows_follow_even_after_a_kill() {
    let mut app = with_copies(2_000);
    app.delete("").has(json!({}));
    app.kill();
    app.restart();
    app.put("users/3/days/2025-03-10", json!({"status": "excused"})).has(json!({}));
    let copy = TestApp::start(Database::restored(&app.get("/v1/backup").bytes()), Some("2025-03-12T10:00:00Z"), &[]);
    for app in [&app, &copy] {
        assert_eq!(app.get("audit").json()["entries"].as_array().unwrap().len(), 1);
    }
    crate::app::eventually("the rows to go", || (app.database.count("audit") == 1).then_some(()));
}
