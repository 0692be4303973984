//! The test clock.

use crate::prelude::*;

#[test]
fn it_moves_forward_and_back_and_counts_follow() {
    let app = TestApp::at("2025-03-12T10:00:00Z");
    app.sign_in("ana");
    app.sign_in_at("2025-03-13T00:00:00Z", "bo").has(json!({"day": "2025-03-13"}));
    app.stats().has(json!({"day": "2025-03-13", "today": 1, "any_7_days": 2}));
    app.set_clock("2025-03-13T07:59:59+08:00");
    app.stats().has(json!({"day": "2025-03-12", "today": 1, "any_7_days": 1}));
    app.sign_in("ana").has(json!({"first": false}));
}

#[test]
fn a_bad_instant_leaves_it_where_it_is() {
    let app = TestApp::at("2025-03-12T10:00:00Z");
    let before = app.now();
    for now in ["tomorrow", "2025-03-13", "1969-12-31T00:00:00Z", "2200-01-01T00:00:00Z"] {
        app.put("/v1/test-clock", json!({"now": now})).invalid("now");
    }
    assert_eq!(app.now(), before);
}

#[test]
fn it_does_not_exist_without_its_flag() {
    let app = TestApp::start(Database::fresh(), None, &[]);
    let detail = app.put("/v1/test-clock", json!({"now": "2025-03-12T10:00:00Z"})).problem(404, "not_found");
    assert!(detail.contains("--test-clock"), "{detail}");
}

#[test]
fn the_first_and_last_days_of_the_calendar_work() {
    let app = TestApp::at("1970-01-01T00:00:00Z");
    app.sign_in("ana").has(json!({"day": "1970-01-01", "streak": 1}));
    app.stats().has(json!({"today": 1, "all_month": 1, "any_30_days": 1}));
    app.sign_in_at("2199-12-31T23:59:59Z", "ana").has(json!({"day": "2199-12-31", "streak": 1}));
    app.summary("ana").has(json!({"total_days": 2, "first_day": "1970-01-01"}));
}
