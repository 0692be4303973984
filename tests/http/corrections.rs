//! Setting and clearing a user's day, and how that stands against later uploads.

use crate::prelude::*;

const NOW: &str = "2025-03-12T10:00:00Z";

#[test]
fn a_day_goes_through_signed_excused_and_cleared() {
    let app = TestApp::at(NOW);
    let row = |status, late| {
        json!({
            "day": "2025-03-03", "status": status, "late": late, "made_up": false, "rewards": [], "first_at": null,
            "last_at": null, "late_minutes": 0, "left_early": false, "shift": null, "second_leave": null,
            "punches": null, "minutes_paired": null,
            "leave": (status == "excused").then(|| json!({"kind": null, "part": null})),
        })
    };
    assert_eq!(app.correct("ana", "2025-03-03", json!({"late": true})), row("signed", true));
    assert_eq!(app.day("ana", "20250303"), row("signed", true));
    assert_eq!(app.excuse("ana", "2025-03-03"), row("excused", false));
    app.summary("ana").has(json!({"total_days": 0}));
    assert_eq!(app.correct("ana", "2025-03-03", json!({})), row("signed", false));
    assert_eq!(app.clear("ana", "2025-03-03"), row("absent", false));
}

#[test]
fn a_correction_with_an_etag_does_not_overwrite_a_punch_that_came_since() {
    let (app, day) = (TestApp::at(NOW).with(json!({"keep_times": true})), "users/ana/days/today");
    let stale = app.with_header("if-match", app.get(day).header("etag"));
    app.sign_in("ana");
    stale.put(day, json!({"status": "excused"})).problem(412, "precondition_failed");
    stale.delete(day).problem(412, "precondition_failed");
    app.day("ana", "today").has(json!({"status": "signed"}));

    let saved = app.with_header("if-match", app.get(day).header("etag")).put(day, json!({"late": true}));
    app.with_header("if-match", saved.header("etag")).delete(day).has(json!({"status": "pending"}));
}

#[test]
fn a_days_etag_holds_whatever_zone_it_was_read_in() {
    let (app, day) = (TestApp::at("2025-03-11T02:00:00Z"), "users/ana/days/2025-03-10");
    let read = app.get(&format!("{day}?time_zone=America/Los_Angeles"));
    let unchanged = app.with_header("if-match", read.header("etag"));
    read.has(json!({"status": "pending"}));
    app.get(day).has(json!({"status": "absent"}));
    unchanged.put(day, json!({})).has(json!({"status": "signed"}));
}

#[test]
fn a_future_day_can_be_excused_but_not_signed() {
    let app = TestApp::at(NOW);
    app.put("users/ana/days/2025-03-13", json!({})).problem(409, "future_day");
    app.excuse("ana", "2025-03-13").has(json!({"status": "excused"}));
    app.advance_days(1);
    app.sign_in("ana").has(json!({"first": true}));
    app.day("ana", "today").has(json!({"status": "signed"}));
}

#[test]
fn uploads_leave_corrected_days_alone() {
    let mut app = TestApp::at(NOW).with(json!({"late_after": "09:00"}));
    app.upload("1", "2025-03-03", "2025-03-04");
    app.clear("1", "2025-03-03");
    app.excuse("1", "2025-03-04");
    app.correct("1", "2025-03-05", json!({"late": true}));
    app.across_restarts(|app| {
        app.upload("1", "2025-03-03", "2025-03-04").has(json!({"added": 0, "already": 0, "kept": 2, "locked": 0}));
        app.send("PUT", "days/2025-03-03/raw", [0b0110_0000]).has(json!({"count": 1}));
        app.post("sign-ins", json!({"sign_ins": [{"user": 1, "at": "2025-03-05T08:00:00Z"}]})).has(json!({"kept": 1}));
        app.day("1", "2025-03-03").has(json!({"status": "absent"}));
        app.day("1", "2025-03-04").has(json!({"status": "excused"}));
        app.day("1", "2025-03-05").has(json!({"status": "signed", "late": true}));
    });
}

#[test]
fn the_users_own_sign_in_still_signs_a_cleared_day() {
    let app = TestApp::at(NOW);
    app.sign_in("ana");
    app.clear("ana", "today").has(json!({"status": "pending"}));
    app.sign_in("ana").has(json!({"first": true, "streak": 1}));
}

#[test]
fn a_bad_correction_changes_nothing() {
    let app = TestApp::at(NOW);
    app.sign_in("ana");
    app.put("users/ana/days/today", json!({"status": "absent"})).invalid("status");
    app.put("users/ana/days/today", json!({"status": "excused", "late": true})).invalid("late");
    app.put("users/ana/days/today", json!({"status": "excused", "reason": "x".repeat(1_001)})).invalid("reason");
    app.delete("users/ana/days/2025-02-30").invalid("2025-02-30");
    app.day("ana", "today").has(json!({"status": "signed"}));
}

#[test]
fn leave_that_is_withdrawn_lets_the_days_punches_in() {
    let mut app = TestApp::at(NOW);
    let days = ["2025-03-11", "2025-03-12", "2025-03-13"];
    for day in days {
        app.excuse("ana", day);
        app.clear("ana", day);
    }
    app.advance_days(2);
    app.across_restarts(|app| days.iter().for_each(|day| app.clear("ana", day).has(json!({"status": "absent"}))));
    assert_eq!(app.get("audit").json()["entries"].as_array().unwrap().len(), 6, "the repeats changed nothing");

    app.send("POST", "import", "user,day,status\nana,2025-03-11,excused\n").has(json!({"added": 0, "kept": 1}));
    app.upload("ana", days[0], days[2]).has(json!({"added": 3, "already": 0, "kept": 0, "locked": 0}));
}
