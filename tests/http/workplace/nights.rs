//! Shifts that run past midnight: through daylight saving and a month's end, and while they are running.

use super::*;

#[test]
fn a_night_follows_the_wall_clock_through_both_changes_of_daylight_saving() {
    let app = TestApp::at("2025-11-03T12:00:00Z").with(company_settings()).with(json!({"time_zone": "Europe/Berlin"}));
    for (month, day, starts, before_the_end, ends, minutes) in [
        ("2025-03", "2025-03-29", "2025-03-29T21:00:00Z", "2025-03-30T03:59:00Z", "2025-03-30T04:00:00Z", 420),
        ("2025-10", "2025-10-25", "2025-10-25T20:00:00Z", "2025-10-26T04:59:00Z", "2025-10-26T05:00:00Z", 540),
    ] {
        app.schedule("nia", "2025-01-01", json!(["night"])).json();
        app.punch("nia", &[starts, before_the_end]);
        app.day("nia", day).has(json!({"late": false, "left_early": true}));
        app.punch("nia", &[ends]);
        app.row_in(month, "nia").has(json!({"signed": 1, "late": 0, "left_early": 0, "minutes_present": minutes}));
    }
}

#[test]
fn the_last_night_of_a_month_is_wholly_that_months() {
    let app = company();
    app.sign_in_at(&at(30, "21:55"), "nia");
    app.sign_in_at("2025-10-01T06:05:00Z", "nia").has(json!({"day": sep(30), "first": false}));
    app.september("nia").has(json!({"signed": 1, "minutes_present": 490}));
    app.row_in("2025-10", "nia").has(json!({"signed": 0, "minutes_present": 0}));
}

#[test]
fn a_night_goes_to_payroll_with_the_day_on_which_it_began() {
    let app = company_at(&at(15, "22:00"));
    app.sign_in("nia");
    app.set_clock(&at(16, "03:00"));
    app.put("", json!({"locked_through": sep(15)})).json();
    app.post("users/nia/sign-in", json!({})).problem(409, "period_locked");
    app.set_clock(&at(17, "07:00"));
    app.punch("nia", &[at(16, "06:00"), at(16, "22:00"), at(17, "06:00")]).has(json!({"locked": 1, "added": 1}));
    assert_eq!(app.days_from("nia", 15, 16).column("last_at"), json!([null, at(17, "06:00")]));
}

/// Nia has worked the nights of the 1st and 2nd, and holds this many freezes. That of the 3rd is yet to begin.
fn after_two_nights(freezes: u8) -> TestApp {
    let app = company_at(&at(1, "22:00")).with(json!({"max_freezes": freezes}));
    app.sign_in("nia");
    app.sign_in_at(&at(2, "22:00"), "nia");
    if freezes > 0 {
        app.post("users/nia/freezes", json!({"id": "gift", "add": freezes})).json();
    }
    app
}

fn at_risk(app: &TestApp, hours: u32) -> Value {
    let set = json!({"at_risk": {"activity": "sign", "within_hours": hours}});
    app.post("/v1/query", json!({"set": set})).json()["users"].take()
}

#[track_caller]
fn assert_night(app: &TestApp, day: u32, status: &str, streak: u32) {
    app.on("nia", day).has(json!({"status": status}));
    assert_eq!(app.september("nia")["statuses"][day as usize - 1], status);
    for mark in ["pending", "absent", "frozen"] {
        assert_eq!(app.marked(mark, day).as_array().unwrap().contains(&json!("nia")), mark == status, "{mark}");
    }
    app.summary("nia").has(json!({"streak": streak}));
    app.get("users/nia/rank").has(json!({"value": streak}));
    let leaders = app.get("leaderboard").json()["leaders"].column("value");
    assert_eq!(leaders, json!(Vec::from_iter((streak > 0).then_some(streak))));
}

#[test]
fn a_running_night_is_pending_everywhere_until_it_ends() {
    let mut app = after_two_nights(0);
    app.set_clock(&at(3, "23:00"));
    assert_eq!([at_risk(&app, 6), at_risk(&app, 7)], [json!([]), json!(["nia"])]);
    app.set_clock(&at(4, "04:30"));
    app.across_restarts(|app| {
        assert_night(app, 3, "pending", 2);
        app.summary("nia").has(json!({"today": sep(3), "streak_expires_at": at(4, "06:00")}));
        assert_eq!([at_risk(app, 1), at_risk(app, 2)], [json!([]), json!(["nia"])]);
        app.on("ana", 3).has(json!({"status": "absent"}));
    });
    app.set_clock(&at(4, "06:00"));
    assert_night(&app, 3, "absent", 0);
}

#[test]
fn a_freeze_is_spent_when_the_night_ends_and_not_at_midnight() {
    let mut app = after_two_nights(2);
    app.set_clock(&at(4, "05:59"));
    app.across_restarts(|app| {
        assert_night(app, 3, "pending", 2);
        app.summary("nia").has(json!({"freezes": 2}));
    });
    app.set_clock(&at(4, "06:00"));
    app.across_restarts(|app| {
        assert_night(app, 3, "frozen", 2);
        app.summary("nia").has(json!({"freezes": 1}));
    });
}

#[test]
fn coming_after_midnight_keeps_the_streak_and_the_freeze() {
    let app = after_two_nights(1);
    app.sign_in_at(&at(4, "01:00"), "nia").has(json!({"day": sep(3), "late": true, "streak": 3}));
    app.set_clock(&at(4, "12:00"));
    assert_night(&app, 3, "signed", 3);
    app.summary("nia").has(json!({"freezes": 1}));
}

#[test]
fn after_a_long_stop_only_the_nights_that_have_ended_are_frozen() {
    let mut app = after_two_nights(5);
    app.set_clock(&at(4, "01:00"));
    assert_night(&app, 3, "pending", 2);
    app.kill();
    let app = TestApp::start(app.database.clone(), Some(&at(7, "02:00")), &[]);
    assert_eq!(app.days_from("nia", 3, 6).column("status"), json!(["frozen", "frozen", "frozen", "pending"]));
    app.summary("nia").has(json!({"freezes": 2, "streak": 2}));
    app.set_clock(&at(7, "06:00"));
    assert_night(&app, 6, "frozen", 2);
}

#[test]
fn a_night_that_is_given_for_one_day_runs_on_too() {
    let app = company_at(&at(4, "02:00"));
    app.swap("ana", 3, Some("night")).has(json!({"status": "pending"}));
    app.swap("nia", 3, Some("early")).has(json!({"status": "absent"}));
    assert_eq!([app.marked("pending", 3), app.marked("absent", 3)], [json!(["ana"]), json!(["nia"])]);
}
