//! The figures that the rollups keep.

use crate::prelude::*;

fn figures(today: u32, all_7: u32, any_7: u32, any_30: u32, all_month: u32, any_month: u32) -> Value {
    json!({
        "today": today, "all_7_days": all_7, "any_7_days": any_7, "any_30_days": any_30,
        "all_month": all_month, "any_month": any_month
    })
}

#[test]
fn each_window_has_its_own_first_day() {
    let mut app = TestApp::at("2025-03-12T10:00:00Z");
    for day in ["2025-02-10", "2025-02-11", "2025-02-28", "2025-03-01", "2025-03-05", "2025-03-06", "2025-03-12"] {
        app.upload(&format!("only on {day}"), day, day);
    }
    for day in ["2025-03-01", "2025-03-02", "2025-03-06", "2025-03-07"] {
        app.upload(&format!("since {day}"), day, "2025-03-12");
    }
    app.across_restarts(|app| app.stats().has(figures(5, 3, 6, 10, 1, 8)));
}

#[test]
fn an_undo_shows_in_every_rollup() {
    let app = TestApp::at("2025-03-12T10:00:00Z");
    app.upload("ana", "2025-03-01", "2025-03-12");
    app.stats().has(figures(1, 1, 1, 1, 1, 1));
    for (day, without) in [
        ("2025-03-12", figures(0, 0, 1, 1, 0, 1)),
        ("2025-03-06", figures(1, 0, 1, 1, 0, 1)),
        ("2025-03-05", figures(1, 1, 1, 1, 0, 1)),
    ] {
        app.clear("ana", day);
        app.stats().has(without);
        app.correct("ana", day, json!({}));
        app.stats().has(figures(1, 1, 1, 1, 1, 1));
    }
    for day in days("2025-03-02", "2025-03-12") {
        app.excuse("ana", &day);
    }
    app.stats().has(figures(0, 0, 0, 1, 0, 1));
    app.clear("ana", "2025-03-01");
    app.stats().has(figures(0, 0, 0, 0, 0, 0));
}

#[test]
fn a_new_month_starts_with_today_alone() {
    let app = TestApp::at("2024-12-31T10:00:00Z");
    app.upload("ana", "2024-12-01", "2024-12-31");
    app.advance_days(1);
    app.stats().has(figures(0, 0, 1, 1, 0, 0));
    app.sign_in("ana");
    app.sign_in("bo");
    app.stats().has(figures(2, 1, 2, 2, 2, 2));
}
