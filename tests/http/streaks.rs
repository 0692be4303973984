//! A user's summary and calendar, and what does and does not break a streak.

use crate::prelude::*;

#[test]
fn a_user_who_was_never_seen_has_no_sign_ins() {
    let app = TestApp::at("2025-03-12T10:00:00Z");
    let nothing = json!({
        "user": "ana", "today": "2025-03-12", "signed_today": false, "streak": 0, "longest_streak": 0, "total_days": 0,
        "month_days": 0, "year_days": 0, "first_day": null, "last_day": null, "make_ups_left": 0,
        "time_zone": null, "streak_expires_at": null, "freezes": null, "week_streak": null,
        "week_starts": "mon", "is_member": false
    });
    assert_eq!(app.summary("ana"), nothing);
}

#[test]
fn the_summary_counts_runs_months_and_years() {
    let mut app = TestApp::at("2025-03-12T10:00:00Z");
    app.upload("ana", "2024-12-25", "2025-01-03");
    app.upload("ana", "2025-02-27", "2025-03-02");
    app.upload("ana", "2025-03-09", "2025-03-11");
    app.across_restarts(|app| {
        app.summary("ana").has(json!({
            "signed_today": false, "streak": 3, "longest_streak": 10, "total_days": 17, "month_days": 5,
            "year_days": 10, "first_day": "2024-12-25", "last_day": "2025-03-11"
        }));
    });
    app.advance_days(1);
    app.summary("ana").has(json!({"streak": 0, "longest_streak": 10}));
}

#[test]
fn the_calendar_has_a_status_for_every_day() {
    let app = TestApp::at("2025-03-12T10:00:00Z").with(json!({"workdays": MON_TO_FRI}));
    app.upload("ana", "2025-03-07", "2025-03-08");
    app.excuse("ana", "2025-03-10");
    let week = app.get("users/ana/days?from=2025-03-07&to=2025-03-13").json();
    week.has(json!({"user": "ana", "count": 2}));
    let statuses = json!(["signed", "signed", "off", "excused", "absent", "pending", "pending"]);
    assert_eq!(week["days"].column("status"), statuses);
    assert_eq!(app.get("users/ana/days").json()["days"].column("day"), json!(days("2025-03-01", "2025-03-31")));
    app.get("users/ana/days?from=2025-03-08&to=2025-03-07").invalid("from");
}

#[test]
fn new_year_does_not_break_a_streak() {
    let app = TestApp::at("2024-12-31T23:59:59Z");
    app.upload("ana", "2024-12-29", "2024-12-31");
    app.sign_in_at("2025-01-01T00:00:00Z", "ana").has(json!({"streak": 4}));
    app.summary("ana").has(json!({"year_days": 1, "month_days": 1, "longest_streak": 4}));
}

#[test]
fn a_leap_day_counts_where_there_is_one() {
    let app = TestApp::at("2024-03-01T10:00:00Z");
    app.upload("ana", "2024-02-28", "2024-02-29");
    app.upload("bo", "2024-02-28", "2024-02-28");
    app.sign_in("ana").has(json!({"streak": 3}));
    app.sign_in("bo").has(json!({"streak": 1}));
    app.sign_in_at("2100-02-28T10:00:00Z", "cy");
    app.sign_in_at("2100-03-01T10:00:00Z", "cy").has(json!({"streak": 2}));
}

#[test]
fn a_clock_change_neither_breaks_a_streak_nor_counts_a_day_twice() {
    let app = TestApp::at("2025-01-01T00:00:00Z").with(json!({"time_zone": "America/New_York"}));
    app.sign_in_at("2025-03-08T23:30:00-05:00", "spring");
    app.sign_in_at("2025-03-10T00:15:00-04:00", "spring").has(json!({"streak": 1}));
    app.sign_in_at("2025-11-01T00:05:00-04:00", "autumn");
    app.sign_in_at("2025-11-02T00:05:00-04:00", "autumn").has(json!({"streak": 2}));
    app.sign_in_at("2025-11-02T23:55:00-05:00", "autumn").has(json!({"first": false}));
    app.sign_in_at("2025-11-03T23:55:00-05:00", "autumn").has(json!({"streak": 3}));
}

#[test]
fn a_weekend_does_not_break_a_weekday_streak_and_adds_to_it_if_signed() {
    let app = TestApp::at("2025-01-03T09:00:00Z").with(json!({"workdays": MON_TO_FRI}));
    app.sign_in("ana");
    app.sign_in("bo");
    app.advance_days(2);
    app.sign_in("bo");
    app.summary("ana").has(json!({"streak": 1}));
    app.advance_days(1);
    app.sign_in("ana").has(json!({"streak": 2}));
    app.sign_in("bo").has(json!({"streak": 3}));
}

#[test]
fn a_streak_follows_the_current_calendar() {
    let app = TestApp::at("2025-03-12T10:00:00Z").with(json!({"workdays": MON_TO_FRI}));
    app.upload("ana", "2025-03-06", "2025-03-07");
    app.sign_in("ana").has(json!({"streak": 1}));
    app.excuse("ana", "2025-03-11");
    let app = app.with(json!({"holidays": ["2025-03-10"]}));
    app.summary("ana").has(json!({"streak": 3}));
    let app = app.with(json!({"extra_workdays": ["2025-03-08"]}));
    app.summary("ana").has(json!({"streak": 1, "longest_streak": 2}));
    app.day("ana", "2025-03-08").has(json!({"status": "absent"}));
}

#[test]
fn a_flight_west_does_not_break_a_streak() {
    for remember_zones in [true, false] {
        let app = TestApp::at("2025-03-12T01:00:00+09:00").with(json!({"remember_zones": remember_zones}));
        let sign_in = |zone| app.post("users/ana/sign-in", json!({"time_zone": zone}));
        app.upload("ana", "2025-03-10", "2025-03-11");
        sign_in("Asia/Tokyo").has(json!({"day": "2025-03-12", "streak": 3}));
        app.set_clock("2025-03-11T21:00:00-10:00");
        sign_in("Pacific/Honolulu").has(json!({"day": "2025-03-11", "first": false, "streak": 2}));
        app.set_clock("2025-03-13T21:00:00-10:00");
        sign_in("Pacific/Honolulu").has(json!({"day": "2025-03-13", "first": true, "streak": 4}));
    }
}
