//! A sign-in lands on the day of the wall clock.

use crate::prelude::*;

/// Each turn is an instant, the day of the second before it, and the day that it starts.
#[track_caller]
fn assert_turns(settings: Value, turns: &[(&str, &str, &str)]) {
    let app = TestApp::at("2025-01-01T00:00:00Z").with(settings);
    for (turn, before, after) in turns {
        let last_second = turn.parse::<chrono::DateTime<chrono::Utc>>().unwrap() - chrono::TimeDelta::seconds(1);
        app.sign_in_at(&last_second.to_rfc3339(), turn).has(json!({"day": before, "first": true}));
        app.stats().has(json!({"day": before}));
        app.sign_in_at(turn, turn).has(json!({"day": after, "first": true, "streak": 2}));
        app.stats().has(json!({"day": after}));
    }
}

#[test]
fn odd_offsets_turn_at_their_own_midnight() {
    for (zone, turn) in [
        ("Asia/Kathmandu", "2025-06-09T18:15:00Z"),
        ("America/St_Johns", "2025-06-10T02:30:00Z"),
        ("Pacific/Chatham", "2025-06-09T11:15:00Z"),
        ("Pacific/Kiritimati", "2025-06-09T10:00:00Z"),
        ("Pacific/Pago_Pago", "2025-06-10T11:00:00Z"),
    ] {
        assert_turns(json!({"time_zone": zone}), &[(turn, "2025-06-09", "2025-06-10")]);
    }
}

#[test]
fn days_of_23_and_25_hours_are_one_day_each() {
    assert_turns(
        json!({"time_zone": "Europe/Berlin"}),
        &[
            ("2025-03-29T23:00:00Z", "2025-03-29", "2025-03-30"),
            ("2025-03-30T22:00:00Z", "2025-03-30", "2025-03-31"),
            ("2025-10-25T22:00:00Z", "2025-10-25", "2025-10-26"),
            ("2025-10-26T23:00:00Z", "2025-10-26", "2025-10-27"),
        ],
    );
}

#[test]
fn a_day_whose_midnight_is_skipped_starts_at_one() {
    assert_turns(json!({"time_zone": "America/Santiago"}), &[("2024-09-08T04:00:00Z", "2024-09-07", "2024-09-08")]);
}

#[test]
fn a_day_that_starts_at_four_does_so_on_the_wall_clock_when_the_clocks_change() {
    assert_turns(
        json!({"time_zone": "Europe/Berlin", "day_starts_at": "04:00"}),
        &[("2025-03-30T02:00:00Z", "2025-03-29", "2025-03-30"), ("2025-10-26T03:00:00Z", "2025-10-25", "2025-10-26")],
    );
}

#[test]
fn a_users_own_zone_decides_their_day_and_the_activitys_zone_the_counts() {
    let app = TestApp::at("2025-03-12T20:00:00Z");
    app.post("users/ana/sign-in", json!({"time_zone": "Pacific/Auckland"})).has(json!({"day": "2025-03-13"}));
    app.get("users/ana?time_zone=Pacific/Auckland").has(json!({"today": "2025-03-13", "signed_today": true}));
    app.stats().has(json!({"day": "2025-03-12", "today": 0, "any_7_days": 0}));
    app.advance_days(1);
    app.stats().has(json!({"day": "2025-03-13", "today": 1, "any_7_days": 1}));
}
