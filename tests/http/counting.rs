//! Reports over HTTP: periods, defaults, segments, freshness and refusals.

use crate::prelude::*;

const NOW: &str = "2025-01-08T10:00:00Z";
const REPORTS: [&str; 6] = ["days?", "users?", "trend?", "retention?", "frequency?", "leaderboard?by=days&"];

#[test]
fn the_week_of_new_year_is_one_week() {
    let app = TestApp::at(NOW);
    app.upload("1", "2024-12-29", "2025-01-06");
    app.upload("2", "2024-12-31", "2024-12-31");
    app.upload("2", "2025-01-02", "2025-01-02");
    let weeks = &app.get("trend?period=week&from=2024-12-29").json()["periods"];
    assert_eq!(weeks.column("start"), json!(["2024-12-23", "2024-12-30", "2025-01-06"]));
    assert_eq!(weeks.column("complete"), json!([true, true, false]));
    assert_eq!(weeks.column("active"), json!([1, 2, 1]));
    assert_eq!(weeks.column("dormant"), json!([0, 0, 1]));
    let cohorts = app.get("retention?period=week&from=2025-01-01&to=2025-01-01&until=today");
    cohorts.has(json!({"cohorts": [{"start": "2024-12-30", "size": 1, "retained": [1, 0]}]}));
}

#[test]
fn every_report_shows_an_undo_at_once() {
    let app = TestApp::at(NOW);
    app.upload("1", "2025-01-06", "2025-01-08");
    let read = || REPORTS.iter().chain(&["leaderboard?"]).map(|path| app.get(path).json()).collect::<Vec<_>>();
    let before = read();
    app.sign_in("2");
    assert!(read().iter().zip(&before).all(|(now, before)| now != before));
    app.clear("2", "today");
    assert_eq!(read(), before);
}

#[test]
fn a_segment_narrows_every_report_and_must_exist() {
    let (app, alone) = (TestApp::at(NOW), TestApp::at(NOW));
    app.upload("1", "2025-01-02", "2025-01-08");
    for app in [&app, &alone] {
        app.upload("ana", "2025-01-05", "2025-01-07");
    }
    app.post("/v1/bitmaps/vip/users", json!({"add": ["ana", "never-came"]})).json();
    for path in REPORTS.iter().chain(&["leaderboard?"]) {
        assert_eq!(app.get(&format!("{path}segment=vip")).json(), alone.get(path).json(), "{path}");
        assert!(app.get(&format!("{path}segment=vpi")).problem(404, "unknown_bitmap").contains("vpi"));
        app.get(&format!("/v1/activities/gym/{path}")).problem(404, "unknown_activity");
    }
}

#[test]
fn a_range_is_the_last_30_days_unless_given() {
    let app = TestApp::at(NOW);
    assert_eq!(app.get("days").json()["days"].column("day"), json!(days("2024-12-10", "2025-01-08")));
    assert_eq!(app.get("days?to=20240301").json()["days"].column("day"), json!(days("2024-02-01", "2024-03-01")));
}

#[test]
fn reports_reach_both_ends_of_the_calendar() {
    let app = TestApp::at(NOW);
    app.upload("1", "1970-01-01", "1970-01-02");
    for (to, users) in [("1970-01-01", 1), ("2199-12-31", 0)] {
        for period in ["day", "week", "month"] {
            let query = format!("from={to}&to={to}&period={period}");
            app.get(&format!("trend?{query}")).json()["periods"][0].has(json!({"active": users, "first_time": users}));
            app.get(&format!("retention?{query}")).json()["cohorts"][0].has(json!({"size": users}));
        }
        let first_day = json!({"first_day": {"activity": "sign", "to": to}});
        app.post("/v1/query", json!({"set": first_day})).has(json!({"count": users}));
    }
}

#[test]
fn ranges_cohorts_and_limits_are_taken_up_to_their_edge() {
    let app = TestApp::at(NOW);
    for path in REPORTS.into_iter().map(|path| if path == "retention?" { "retention?period=month&" } else { path }) {
        app.get(&format!("{path}from=2015-01-01&to=2025-01-07")).json();
        assert!(app.get(&format!("{path}from=2015-01-01&to=2025-01-08")).problem(413, "too_large").contains("3660"));
    }
    app.get("retention?from=2023-01-01&to=2024-02-04").json();
    assert!(app.get("retention?from=2023-01-01&to=2024-02-05").problem(413, "too_large").contains("400"));
    app.get("retention?until=2199-01-01").problem(413, "too_large");
    for path in ["users", "leaderboard"] {
        app.get(&format!("{path}?limit=100000")).json();
        assert!(app.get(&format!("{path}?limit=100001")).problem(413, "too_large").contains("100000"));
    }
}

#[test]
fn a_bad_question_names_its_parameter() {
    let app = TestApp::at(NOW);
    for (path, cause) in [
        ("days?from=2025-01-09", "`from`"),
        ("days?to=2025-02-30", "to"),
        ("days?period=week", "period"),
        ("trend?period=year", "period"),
        ("retention?until=2025-01-07", "`until`"),
        ("retention?cohort=last", "cohort"),
        ("users?match=all&at_least=2", "`at_least`"),
        ("users?at_least=0", "`at_least`"),
        ("users?mark=asleep", "mark"),
        ("users?after=yesterday", "`after`"),
        ("leaderboard?from=2025-01-01", "by=days"),
    ] {
        app.get(path).invalid(cause);
    }
}
