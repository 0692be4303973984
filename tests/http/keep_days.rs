//! `keep_days` forgets days, but not what they add up to.

use chrono::TimeDelta;
use fastrand::Rng;

use crate::{app::eventually, prelude::*, stored_keys::guarded_on};

/// Ana has signed on each of the 100 days up to today, of which 7 are kept.
fn hundred_days() -> TestApp {
    let app = TestApp::at("2025-04-10T10:00:00Z");
    app.upload("ana", "2025-01-01", "2025-04-10");
    app.put("", json!({"keep_days": 7})).json();
    eventually("the days are dropped", || (app.summary("ana")["year_days"] == 7).then_some(()));
    app
}

#[test]
fn a_streak_goes_on_across_the_dropped_days() {
    hundred_days().across_restarts(|app| {
        app.summary("ana").has(json!({"streak": 100, "longest_streak": 100, "total_days": 100}));
        app.get("leaderboard").has(json!({"leaders": [{"user": "ana", "value": 100}]}));
        for (at_least, count) in [(100, 1), (101, 0)] {
            let set = json!({"streak": {"activity": "sign", "at_least": at_least}});
            app.post("/v1/query", json!({"set": set})).has(json!({"count": count}));
        }
    });
}

#[test]
fn a_chest_comes_every_seventh_day_however_few_are_kept() {
    for when in ["streak", "total_days", "month_days"] {
        let chest = json!({"name": "chest", "when": when, "reaches": 7, "every": 7});
        let app = TestApp::at("2025-03-01T10:00:00Z").with(json!({"keep_days": 2, "rewards": [chest]}));
        let is_rewarded = |_: &u32| {
            let is_rewarded = app.sign_in("ana")["rewards"] != json!([]);
            app.advance_days(1);
            is_rewarded
        };
        assert_eq!((1..=22).filter(is_rewarded).collect::<Vec<_>>(), [7, 14, 21], "{when}");
    }
}

#[test]
fn what_is_carried_travels_in_a_backup_and_goes_with_an_erased_user() {
    let app = hundred_days();
    let app = TestApp::start(Database::restored(&app.get("/v1/backup").bytes()), Some("2025-04-10T10:00:00Z"), &[]);
    app.summary("ana").has(json!({"streak": 100, "total_days": 100, "first_day": "2025-01-01"}));
    app.upload("7", "2025-04-04", "2025-04-10");
    app.advance_days(1);
    app.delete("/v1/users/7").json();
    app.upload("7", "2025-04-05", "2025-04-10");
    app.summary("7").has(json!({"streak": 6, "longest_streak": 6, "total_days": 6, "first_day": "2025-04-05"}));
}

#[test]
fn a_dropped_day_never_counts_twice() {
    let app = hundred_days();
    app.upload("ana", "2025-04-02", "2025-04-04").has(json!({"added": 0, "already": 1, "kept": 2, "locked": 0}));
    app.put("users/ana/days/2025-04-03", json!({})).invalid("keep_days");
    app.put("", json!({"keep_days": null, "make_up": {"window_days": 30, "per_month": 9}})).json();
    app.make_up("ana", "2025-04-03").problem(409, "make_up_not_allowed");
    app.correct("ana", "2025-04-03", json!({}));
    app.summary("ana").has(json!({"streak": 100}));

    app.upload("ana", "2025-04-01", "2025-04-02");
    app.summary("ana").has(json!({"streak": 100, "total_days": 100}));
    app.upload("ana", "2025-01-01", "2025-04-10");
    app.summary("ana").has(json!({"streak": 100, "total_days": 100, "year_days": 100}));
    // The days have taken the place of what was carried, so each counts by itself again.
    app.delete("users/ana/days/2025-02-01").json();
    app.summary("ana").has(json!({"streak": 68, "total_days": 99}));
}

#[test]
fn an_upload_into_dropped_days_takes_nothing_from_anybody() {
    let mut app = hundred_days();
    let ana = json!({"streak": 100, "longest_streak": 100, "total_days": 100, "first_day": "2025-01-01"});
    app.put("", json!({"keep_days": null})).json();
    app.upload("bo", "2025-02-01", "2025-02-03");
    app.summary("ana").has(ana.clone());

    let earlier = app.upload("ana", "2024-01-01", "2024-06-30");
    let longer = json!({"streak": 100, "longest_streak": 182, "total_days": 282, "first_day": "2024-01-01"});
    app.summary("ana").has(longer.clone());
    app.post(&format!("audit/{}/undo", earlier["audit_id"].as_str().unwrap()), json!({})).json();
    app.summary("ana").has(ana);

    app.upload("ana", "2024-01-01", "2024-06-30");
    app.put("", json!({"keep_days": 7})).json();
    eventually("the days are dropped", || (app.summary("bo")["year_days"] == 0).then_some(()));
    app.across_restarts(|app| {
        app.summary("ana").has(longer.clone());
        app.summary("bo").has(json!({"longest_streak": 3, "total_days": 3, "first_day": "2025-02-01"}));
    });
}

#[test]
fn each_drop_is_in_the_audit_trail() {
    let app = hundred_days();
    app.advance_days(1);
    let entries = &app.get("audit?limit=2").json()["entries"];
    assert_eq!(entries.column("action"), json!(["drop", "drop"]));
    assert_eq!(entries.column("day"), json!(["2025-04-04", "2025-04-03"]));
}

/// What must not depend on `keep_days`. The reports are on the last three days.
fn lifetime_facts(app: &TestApp, users: &[String], random: &mut Rng) -> Vec<(String, Value)> {
    let ago = |days| (app.now() - TimeDelta::days(days)).date_naive();
    let mut facts = Vec::from_iter(users.iter().map(|user| {
        let summary = app.summary(user);
        (user.clone(), json!(["total_days", "longest_streak", "first_day", "last_day"].map(|name| &summary[name])))
    }));
    for made_up in ["include", "exclude"] {
        let range = format!("from={}&to={}&made_up={made_up}", ago(2), ago(0));
        let first_time = app.get(&format!("trend?{range}")).json()["periods"].column("first_time");
        facts.push((format!("trend?{range}"), first_time));
        facts.push((format!("retention?{range}"), app.get(&format!("retention?{range}")).json()));
    }
    let last = random.i64(0..40);
    let set = json!({"first_day": {"activity": "sign", "from": ago(last + random.i64(0..20)), "to": ago(last)}});
    facts.push((set.to_string(), app.post("/v1/query", json!({"set": set, "limit": 100})).json()));
    facts
}

#[test]
fn lifetime_facts_are_the_same_with_and_without_keep_days() {
    let users = Vec::from_iter(
        (0..12u32).map(|n| if n.is_multiple_of(3) { format!("u{n}") } else { (n * 40_000).to_string() }),
    );
    for seed in [0, 2] {
        let mut random = Rng::with_seed(seed);
        let workdays = &["mon", "tue", "wed", "thu", "fri", "sat", "sun"][..7 - seed as usize];
        let settings = json!({"workdays": workdays, "make_up": {"window_days": 2, "per_month": 30}});
        let mut apps = [(); 2].map(|()| TestApp::at("2025-03-01T10:00:00Z").with(settings.clone()));
        let eagerness = Vec::from_iter(users.iter().map(|_| [3, 15, 60, 90][random.usize(..4)]));
        let mut history = Vec::new();
        for day in days("2025-01-20", "2025-02-28") {
            let came = users.iter().zip(&eagerness).skip(5).filter(|(_, percent)| random.u8(..100) < **percent);
            history.extend(came.map(|(user, _)| json!({"user": user, "day": day})));
        }
        apps.iter().for_each(|app| _ = app.post("sign-ins", json!({"sign_ins": history})).json());
        apps[1].put("", json!({"keep_days": 4})).json();
        for step in 0..20 {
            let yesterday = (apps[0].now() - TimeDelta::days(1)).date_naive().to_string();
            for (user, percent) in users.iter().zip(&eagerness) {
                let (comes, fate) = (random.u8(..100) < *percent, random.u8(..60));
                for app in &apps {
                    match fate {
                        0 => _ = app.delete(&format!("/v1/users/{user}")).json(),
                        1..8 => _ = app.make_up(user, &yesterday),
                        8..12 => _ = app.correct(user, &yesterday, json!({"status": "excused"})),
                        _ => {}
                    }
                    comes.then(|| app.sign_in(user));
                }
            }
            apps.iter().for_each(|app| app.advance_days(1));
            if step == 7 {
                apps[1].restart();
            } else if step == 13 {
                let (backup, now) = (apps[1].get("/v1/backup").bytes(), apps[1].now().to_rfc3339());
                apps[1] = TestApp::start(Database::restored(&backup), Some(&now), &[]);
            }
            let [whole, short] = apps.each_ref().map(|app| lifetime_facts(app, &users, &mut random.clone()));
            whole.iter().zip(&short).for_each(|(whole, short)| assert_eq!(short, whole, "seed {seed}, step {step}"));
        }
        assert!(apps[1].get("export").text().lines().count() <= 1 + 4 * users.len(), "no days were dropped");
    }
}

#[test]
fn a_week_whose_start_was_dropped_has_only_its_own_newcomers() {
    let app = TestApp::at("2025-03-14T10:00:00Z");
    for (user, first_day) in [("veteran", "2025-03-09"), ("of-monday", "2025-03-10"), ("of-friday", "2025-03-14")] {
        app.upload(user, first_day, "2025-03-14");
    }
    app.upload("back-next-week", "2025-03-11", "2025-03-11");
    app.put("", json!({"keep_days": 5})).json();
    app.advance_days(3);
    app.sign_in("back-next-week");
    let weeks = &app.get("trend?from=2025-03-10&period=week").json()["periods"];
    assert_eq!((weeks.column("active"), weeks.column("first_time")), (json!([3, 1]), json!([2, 0])));
    assert_eq!(app.get("retention?from=2025-03-10&period=week").json()["cohorts"].column("size"), json!([2, 0]));
}

#[test]
fn a_dropped_first_day_belongs_to_the_group_of_that_day() {
    let app = guarded_on(Database::fresh(), &[]);
    for (user, first_day) in [("ana", "2025-03-03"), ("bo", "2025-03-06")] {
        app.put(&format!("members/{user}"), json!({"joined": "2025-03-01", "group": "East"})).json();
        app.put(&format!("members/{user}?effective=2025-03-05"), json!({"group": "West"})).json();
        app.upload(user, first_day, "2025-03-12");
    }
    app.put("", json!({"keep_days": 2})).json();
    app.advance_days(1);
    for (group, user) in [("East", "ana"), ("West", "bo")] {
        let set = json!({"first_day": {"activity": "sign", "from": "2025-03-01", "to": "2025-03-13"}});
        let key = app.make_key(json!({"role": "read", "activities": ["sign"], "group": group}));
        key.post("/v1/query", json!({"set": set, "limit": 9})).has(json!({"users": [user]}));
    }
}

#[test]
fn a_merge_adds_the_dropped_days_of_a_guest_who_came_before_the_account() {
    let app = TestApp::at("2025-03-14T10:00:00Z");
    app.upload("guest", "2025-02-01", "2025-02-20");
    app.upload("ana", "2025-03-01", "2025-03-14");
    app.put("", json!({"keep_days": 3})).json();
    app.advance_days(1);
    app.post("/v1/users/ana/merge", json!({"from": "guest"})).json();
    let facts = json!({"total_days": 34, "longest_streak": 20, "first_day": "2025-02-01", "year_days": 2});
    app.summary("ana").has(facts);
    app.summary("guest").has(json!({"total_days": 0, "longest_streak": 0, "first_day": null, "last_day": null}));
}
