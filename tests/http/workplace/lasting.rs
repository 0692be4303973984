//! Times, schedules, swaps, leave and the lock through restarts, backups, erasure and `keep_days`.

use super::*;

fn busy_company() -> TestApp {
    let app = company();
    app.put("members/nia", json!({"name": "Nia Okafor"})).json();
    app.punch("ana", &[at(2, "09:10"), at(2, "16:00"), at(26, "09:10")]);
    app.punch("nia", &[at(2, "22:10"), at(3, "05:00"), at(26, "22:10")]);
    app.correct("ana", &sep(26), json!({"last_at": at(26, "16:30")}));
    for user in ["ana", "nia"] {
        app.take_leave(user, [4, 5], "sick", None).json();
        app.take_leave(user, [25, 25], "annual", Some("pm")).json();
        app.swap(user, 6, Some("late")).json();
        app.swap(user, 24, None).json();
    }
    let earlier = json!([{"until": sep(7), "workdays": ["tue", "thu", "fri"]}]);
    app.with(
        json!({"earlier_workdays": earlier, "members_only": true, "late_after": "10:00", "locked_through": sep(15)}),
    )
}

fn everything(app: &TestApp) -> Vec<Value> {
    let paths = ["", "members", "groups", "sheet", "audit", "users/ana/days", "users/nia/days", "users/nia"];
    let lists = ["late", "left_early", "single_punch", "excused"].map(|mark| format!("users?mark={mark}"));
    paths.into_iter().chain(lists.iter().map(String::as_str)).map(|path| app.get(path).json()).collect()
}

fn restored(app: &TestApp) -> TestApp {
    TestApp::start(Database::restored(&app.get("/v1/backup").bytes()), Some(NOW), &[])
}

#[test]
fn everything_survives_a_restart_and_travels_in_a_backup() {
    let app = busy_company();
    let before = everything(&app);
    for mut app in [restored(&app), app] {
        app.across_restarts(|app| assert_eq!(everything(app), before));
        app.punch("ana", &[at(26, "09:05"), at(26, "18:00")]);
        app.on("ana", 26).has(json!({"first_at": at(26, "09:05"), "last_at": at(26, "16:30"), "late_minutes": 5}));
    }
}

#[test]
fn erasure_passes_through_the_lock_and_leaves_nothing() {
    let mut app = busy_company();
    let ana = app.september("ana");
    app.terminate();
    app.restart();
    app.delete("/v1/users/nia").json();
    app.across_restarts(|app| {
        assert_eq!(app.days_from("nia", 1, 30), app.days_from("stranger", 1, 30));
        assert_eq!(app.sheet_rows("month=2025-09"), json!([ana]));
        let trail = app.get("audit").text();
        assert!(!["\"nia\"", "Okafor", "Plant"].iter().any(|word| trail.contains(word)), "{trail}");
    });
    restored(&app).put("", json!({"shifts": [{"name": "late", "starts": "14:00", "ends": "22:00"}]})).json();
}

#[test]
fn keep_days_passes_through_the_lock_and_takes_times_leave_and_swaps() {
    let mut app = busy_company();
    let kept = app.days_from("ana", 20, 28);
    app.put("", json!({"keep_days": 10})).json();
    app.set_clock(NOW);
    app.across_restarts(|app| {
        for field in ["first_at", "leave", "shift"] {
            assert_eq!(app.days_from("ana", 2, 6).column(field), json!([null, null, null, null, null]), "{field}");
        }
        assert_eq!(app.days_from("ana", 20, 28), kept);
    });
}
