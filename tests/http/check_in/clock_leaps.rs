//! Freezes under a clock that falls back or leaps ahead, and is then put right.

use super::{LOS_ANGELES, NOW, TOKYO};
use crate::prelude::*;

const FALLEN: &str = "1970-01-01T10:00:00Z";
const BOUGHT: &str = "2025-03-20T10:00:00Z";

/// Ana has signed in on 12 March, in that zone, and holds no freeze.
fn signed_once(zone: &str) -> TestApp {
    let app = TestApp::at(NOW).with(json!({"max_freezes": 5, "remember_zones": true}));
    app.sign_in_from("ana", zone);
    app
}

/// She has lost her streak on 13 March, and bought two freezes a week later.
fn bought_too_late(zone: &str) -> TestApp {
    let app = signed_once(zone);
    app.set_clock(BOUGHT);
    app.order_freezes("ana", "late", 2).json();
    app
}

#[track_caller]
fn assert_nothing_is_spent(app: &TestApp) {
    assert_eq!(app.statuses("ana", "2025-03-13", "2025-03-14"), json!(["absent", "absent"]));
    app.summary("ana").has(json!({"freezes": 2}));
}

#[test]
fn a_clock_that_fell_back_closes_no_day_twice() {
    for (zone, fallen) in [("UTC", FALLEN), (TOKYO, "2025-03-10T10:00:00Z"), (LOS_ANGELES, "2025-03-13T10:00:00Z")] {
        let mut app = bought_too_late(zone);
        app.set_clock(fallen);
        app.set_clock(BOUGHT);
        app.across_restarts(assert_nothing_is_spent);
    }
}

#[test]
fn no_day_is_closed_twice_though_the_order_is_long_forgotten_and_the_clock_falls_in_steps() {
    let app = bought_too_late(TOKYO);
    for now in ["2025-06-01T10:00:00Z", "2001-01-01T10:00:00Z", FALLEN, "2025-06-01T10:00:00Z"] {
        app.set_clock(now);
    }
    assert_nothing_is_spent(&app);
}

#[test]
fn after_a_restart_an_order_shows_which_days_were_closed() {
    let mut app = bought_too_late(TOKYO);
    app.set_clock(FALLEN);
    app.stay_down_until(BOUGHT);
    assert_nothing_is_spent(&app);
}

#[test]
fn after_a_restart_anybodys_sign_in_shows_which_days_were_closed() {
    let mut app = bought_too_late(TOKYO);
    app.sign_in_at("2025-06-01T10:00:00Z", "bo");
    app.sign_in_at(FALLEN, "ana");
    app.stay_down_until("2025-06-01T10:00:00Z");
    assert_nothing_is_spent(&app);
}

#[test]
fn a_day_that_ended_while_the_clock_was_behind_is_still_closed() {
    for restarts in [false, true] {
        let mut app = bought_too_late("UTC");
        app.sign_in("ana");
        app.set_clock(FALLEN);
        if restarts {
            app.restart();
        }
        app.set_clock("2025-03-22T10:00:00Z");
        assert_eq!(app.statuses("ana", "2025-03-19", "2025-03-21"), json!(["absent", "signed", "frozen"]));
        app.summary("ana").has(json!({"freezes": 1, "streak": 1}));
    }
}

#[test]
fn days_that_were_in_use_stay_closed_while_a_clock_that_fell_back_runs_through_them() {
    let mut app = signed_once("UTC");
    for _ in 13..=20 {
        app.advance_days(1);
        app.sign_in("bo");
    }
    app.order_freezes("ana", "late", 2).json();
    app.stay_down_until(NOW);
    for _ in 13..=20 {
        app.advance_days(1);
    }
    assert_nothing_is_spent(&app);
}

#[test]
fn once_a_clock_that_was_ahead_is_put_right_days_are_closed_as_they_end() {
    for (ahead, restarts) in [("2025-03-17T10:00:00Z", false), ("2099-01-01T10:00:00Z", true)] {
        let mut app = signed_once(TOKYO);
        app.sign_in_at(ahead, "bo");
        app.set_clock(NOW);
        if restarts {
            app.restart();
        }
        app.order_freezes("ana", "in-time", 5).json();
        for left in (0..5).rev() {
            app.advance_days(if left == 4 { 2 } else { 1 });
            app.summary("ana").has(json!({"freezes": left, "streak": 1}));
        }
    }
}

#[test]
fn an_outage_after_a_clock_was_put_right_still_spends_freezes() {
    let mut app = signed_once("UTC");
    app.sign_in_at("2099-01-01T10:00:00Z", "bo");
    app.set_clock(NOW);
    app.order_freezes("ana", "in-time", 2).json();
    app.stay_down_until(BOUGHT);
    assert_eq!(app.statuses("ana", "2025-03-13", "2025-03-15"), json!(["frozen", "frozen", "absent"]));
}
