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
        assert_eq!(entries[1], excuse);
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
