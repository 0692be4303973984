//! Rolling counts, retention across activities, figures without make-ups, and a user's rank.

use super::NOW;
use crate::prelude::*;

/// Ana came from 8 March to today, Bo on 8 and 9 March, and Cy on 9 March and, by a make-up, on 11 March.
fn three_users() -> TestApp {
    let app = TestApp::at(NOW).with(json!({"make_up": {"window_days": 3, "per_month": 1}}));
    app.upload("ana", "2025-03-08", "2025-03-12");
    app.upload("bo", "2025-03-08", "2025-03-09");
    app.upload("cy", "2025-03-09", "2025-03-09");
    app.make_up("cy", "2025-03-11").json();
    app
}

#[test]
fn a_rolling_count_is_the_size_of_the_list_of_its_window() {
    let app = three_users();
    for window in [1, 2, 3, 30] {
        for row in app.get(&format!("days?from=2025-03-07&window={window}")).json()["days"].as_array().unwrap() {
            let last: chrono::NaiveDate = row["day"].as_str().unwrap().parse().unwrap();
            let first = last - chrono::TimeDelta::days(window - 1);
            app.get(&format!("users?from={first}&to={last}&match=any")).has(json!({"count": row["rolling"]}));
        }
    }
    app.get("days?window=0").invalid("window");
}

#[test]
fn without_make_ups_each_report_is_as_if_they_had_not_been_made() {
    let (app, without) = (three_users(), three_users());
    without.clear("cy", "2025-03-11");
    for report in ["days?window=2&", "trend?", "retention?", "frequency?"] {
        let (path, expected) = (format!("{report}from=2025-03-08"), without.get(&format!("{report}from=2025-03-08")));
        assert_eq!(app.get(&format!("{path}&made_up=exclude")).json(), expected.json());
        assert_ne!(app.get(&path).json(), expected.json());
    }
}

#[test]
fn average_retention_leaves_out_the_periods_that_are_not_over() {
    let average = &three_users().get("retention?from=2025-03-08&cohort=first").json()["average"];
    assert_eq!(average.column("users"), json!([3, 3, 3, 2, 0]));
    assert_eq!(average.column("retained"), json!([3, 2, 2, 1, 0]));
}

#[test]
fn retention_can_count_returns_to_another_activity() {
    let app = three_users();
    app.put("/v1/activities/buy", json!({})).json();
    let purchases = json!([{"user": "bo", "day": "2025-03-10"}, {"user": "stranger", "day": "2025-03-08"}]);
    app.post("/v1/activities/buy/sign-ins", json!({"sign_ins": purchases})).json();
    let table = app.get("retention?from=2025-03-08&to=2025-03-08&until=2025-03-10&return_to=buy").json();
    table["cohorts"][0].has(json!({"size": 2, "retained": [0, 0, 1]}));
    app.get("retention?return_to=typo").problem(404, "unknown_activity");
}

#[test]
fn weekly_reports_start_on_the_activitys_own_day() {
    let app = three_users().with(json!({"week_starts": "sun"}));
    let periods = &app.get("trend?from=2025-03-08&period=week").json()["periods"];
    assert_eq!(periods.column("start"), json!(["2025-03-02", "2025-03-09"]));
}

#[test]
fn users_with_equal_values_share_a_rank() {
    let app = three_users();
    for (user, value, rank) in [("ana", 5, Some(1)), ("bo", 2, Some(2)), ("cy", 2, Some(2)), ("stranger", 0, None)] {
        app.get(&format!("users/{user}/rank?by=days")).has(json!({"value": value, "rank": rank, "of": 3}));
    }
}
