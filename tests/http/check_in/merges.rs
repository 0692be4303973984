//! A guest joins an account: nothing of either is lost, and nothing is paid for it.

use std::collections::BTreeSet;

use super::{LOS_ANGELES, NOW, TOKYO};
use crate::{access::with_key, app::eventually, client::Reply, erasure::holds, prelude::*};

const MARCH: &str = "from=2025-03-01&to=2025-03-31";

impl TestApp {
    fn merge(&self, user: &str, from: &str) -> Reply {
        self.post(&format!("/v1/users/{user}/merge"), json!({"from": from}))
    }

    fn grants_of(&self, users: &[&str]) -> BTreeSet<String> {
        let grants = |user| self.get(&format!("users/{user}/grants?{MARCH}")).json()["grants"].take();
        users.iter().map(grants).flat_map(|list| list.as_array().unwrap().clone()).map(|one| one.to_string()).collect()
    }

    fn days_that_are(&self, status: &str, user: &str) -> BTreeSet<String> {
        let calendar = self.get(&format!("users/{user}/days?{MARCH}")).json();
        let days = calendar["days"].as_array().unwrap().iter().filter(|day| day["status"] == status);
        days.map(|day| day["day"].to_string()).collect()
    }

    /// Gives the names of what it earns.
    fn sign_in_on(&self, day: u32, user: &str) -> Value {
        self.sign_in_at(&format!("2025-03-{day:02}T10:00:00Z"), user)["rewards"].column("name")
    }
}

fn daily(payload: u32) -> Value {
    json!({"name": "daily", "when": "total_days", "reaches": 1, "every": 1, "payload": payload})
}

#[test]
fn a_guest_brings_days_bitmaps_orders_and_quotas_and_is_then_gone() {
    let settings = json!({"max_freezes": 2, "make_up": {"window_days": 9, "per_month": 3}});
    let mut app = TestApp::at(NOW).with(settings);
    app.upload("ana", "2025-03-08", "2025-03-09");
    app.make_up("ana", "2025-03-07").json();
    app.upload("guest", "2025-03-09", "2025-03-10");
    app.make_up("guest", "2025-03-11").json();
    app.sign_in("guest");
    for user in ["ana", "guest"] {
        app.order_freezes(user, &format!("by {user}"), 2).json();
    }
    app.put("/v1/activities/gym", json!({})).json();
    app.post("/v1/activities/gym/users/guest/sign-in", json!({})).json();
    app.send("PUT", "/v1/bitmaps/vip/users/guest", "").json();

    app.merge("ana", "ana").invalid("themselves");
    app.merge("ana", "guest").has(json!({"activities": 2, "bitmaps": 1}));
    app.across_restarts(|app| {
        app.merge("ana", "guest").has(json!({"activities": 0, "bitmaps": 0}));
        app.summary("ana").has(json!({"streak": 6, "total_days": 6, "freezes": 4, "make_ups_left": 1}));
        app.summary("guest").has(json!({"total_days": 0, "freezes": 0, "make_ups_left": 3}));
        app.order_freezes("ana", "by guest", 2).has(json!({"is_new": false}));
        app.stats().has(json!({"today": 1, "any_7_days": 1}));
        assert_eq!(app.members_of(json!({"bitmap": "vip"})), json!(["ana"]));
        let trail = &app.get("/v1/activities/gym/audit?user=ana").json()["entries"];
        assert_eq!(trail.column("action"), json!(["merge"]));
        trail[0].has(json!({"before": {"total_days": 0}, "after": {"total_days": 1}}));
    });
}

#[test]
fn grants_keep_their_ids_in_the_feed_and_through_a_second_merge() {
    let mut app = TestApp::at(NOW).with(json!({"feed_days": 9, "rewards": [daily(1)]}));
    for (payload, user) in [(1, "ana"), (2, "guest"), (3, "7")] {
        app.put("", json!({"rewards": [daily(payload)]})).json();
        app.sign_in(user);
    }
    let granted = |app: &TestApp| app.get("feed?type=granted").json()["entries"].take();
    let (grants, unread) = (app.grants_of(&["ana", "guest", "7"]), granted(&app));
    assert_eq!(grants.len(), 3);
    app.merge("guest", "7").json();
    app.merge("ana", "guest").json();
    app.merge("newcomer", "ana").json();
    app.clear("newcomer", "2025-03-12");
    app.across_restarts(|app| {
        assert_eq!((app.grants_of(&["newcomer"]), granted(app)), (grants.clone(), unread.clone()));
        let changed = app.get("feed?type=changed").json()["entries"].column("user");
        assert_eq!(changed, json!(["7", "guest", "guest", "ana", "ana", "newcomer", "newcomer"]));
    });
}

#[test]
fn each_guest_who_has_the_same_id_on_one_day_gets_a_grant_of_their_own() {
    let mut app = TestApp::at(NOW).with(json!({"feed_days": 9, "rewards": [daily(1)]}));
    let mut paid = Vec::new();
    for account in [Some("ana"), Some("bo"), Some("ana"), None] {
        let id = app.sign_in("tablet")["rewards"][0]["id"].take();
        assert!(id.is_string() && !paid.contains(&id), "{id} after {paid:?}");
        app.across_restarts(|app| assert_eq!(app.sign_in("tablet")["rewards"].column("id"), json!([id])));
        paid.push(id);
        account.into_iter().for_each(|account| _ = app.merge(account, "tablet").json());
        if paid.len() == 2 {
            app.merge("cy", "bo").json();
        }
    }
    app.across_restarts(|app| {
        assert_eq!(app.get("feed?type=granted").json()["entries"].column("grant").column("id"), json!(paid));
        let ids_of = |user| app.get(&format!("users/{user}/grants?{MARCH}")).json()["grants"].column("id");
        assert_eq!(
            ["ana", "cy", "tablet"].map(ids_of),
            [json!([paid[0], paid[2]]), json!([paid[1]]), json!([paid[3]])]
        );
    });
}

#[test]
fn the_thresholds_that_a_merge_passes_are_used_up() {
    for when in ["total_days", "month_days"] {
        let app =
            TestApp::at(NOW).with(json!({"rewards": [{"name": "third", "when": when, "reaches": 3, "every": 3}]}));
        for (day, user) in [(1, "ana"), (2, "ana"), (3, "guest")] {
            app.sign_in_on(day, user);
        }
        app.merge("ana", "guest").json();
        app.clear("ana", "2025-03-01");
        let earned = Value::from_iter((4..=7).map(|day| app.sign_in_on(day, "ana")));
        assert_eq!(earned, json!([[], [], [], ["third"]]), "{when}");
    }
}

#[test]
fn a_day_that_keep_days_has_dropped_counts_once() {
    let app = TestApp::at(NOW).with(json!({"rewards": [{"name": "fifty", "when": "total_days", "reaches": 50}]}));
    app.upload("ana", "2025-03-03", "2025-03-12");
    app.upload("guest", "2025-03-01", "2025-03-12");
    let mut app = app.with(json!({"keep_days": 3}));
    eventually("the days are dropped", || (app.summary("ana")["year_days"] == 3).then_some(()));
    app.merge("ana", "guest").json();
    app.across_restarts(|app| {
        app.summary("ana").has(json!({"streak": 12, "total_days": 12, "first_day": "2025-03-01"}));
        app.previews("ana")[0].has(json!({"progress": 12}));
        app.summary("guest").has(json!({"streak": 0}));
    });
}

#[test]
fn punches_are_united_and_judged_again_and_a_clearing_does_not_reach_the_others_day() {
    let app = TestApp::at(NOW).with(json!({"keep_times": true, "late_after": "09:00"}));
    app.sign_in_at("2025-03-12T08:30:00Z", "guest");
    app.sign_in_at("2025-03-12T17:00:00Z", "ana").has(json!({"late": true}));
    app.correct("guest", "2025-03-10", json!({"status": "signed"}));
    app.upload("ana", "2025-03-10", "2025-03-10");
    app.clear("ana", "2025-03-10");
    app.merge("ana", "guest").json();
    let times = json!({"late": false, "first_at": "2025-03-12T08:30:00Z", "last_at": "2025-03-12T17:00:00Z"});
    app.day("ana", "2025-03-12").has(times);
    app.day("ana", "2025-03-10").has(json!({"status": "signed"}));
}

#[test]
fn an_upload_can_still_be_undone_and_takes_only_its_own_days() {
    let app = TestApp::at(NOW);
    app.sign_in("ana");
    let id = app.upload("guest", "2025-03-10", "2025-03-12")["audit_id"].take();
    app.merge("ana", "guest").json();
    app.post(&format!("audit/{}/undo", id.as_str().unwrap()), json!({})).json();
    app.summary("ana").has(json!({"total_days": 1, "signed_today": true}));
}

#[test]
fn the_accounts_zone_and_membership_win_and_the_guests_fill_in() {
    let app = TestApp::at(NOW).with(json!({"remember_zones": true}));
    for (user, zone) in [("ana", TOKYO), ("one", LOS_ANGELES), ("two", LOS_ANGELES)] {
        app.sign_in_from(user, zone);
        app.put(&format!("members/{user}"), json!({"name": user})).json();
    }
    for (account, guest, name, zone) in [("ana", "one", "ana", TOKYO), ("bo", "two", "two", LOS_ANGELES)] {
        app.merge(account, guest).json();
        app.summary(account).has(json!({"time_zone": zone}));
        app.get(&format!("members/{account}")).has(json!({"name": name}));
        app.get(&format!("members/{guest}")).problem(404, "not_found");
    }
}

#[test]
fn a_day_that_has_ended_only_in_the_accounts_zone_costs_a_freeze_and_not_the_streak() {
    let app = TestApp::at("2025-03-11T20:00:00Z").with(json!({"remember_zones": true, "max_freezes": 1}));
    app.post("profiles", json!({"profiles": [{"user": "ana", "time_zone": TOKYO}]})).json();
    app.sign_in_from("guest", LOS_ANGELES);
    app.order_freezes("guest", "a", 1).json();
    app.set_clock("2025-03-12T20:00:00Z");
    app.merge("ana", "guest").json();
    app.summary("ana").has(json!({"today": "2025-03-13", "streak": 1, "freezes": 0}));
}

#[test]
fn a_locked_day_of_the_guest_refuses_all_of_the_merge() {
    let app = TestApp::at(NOW);
    app.upload("ana", "2025-03-01", "2025-03-02");
    app.upload("old", "2025-03-05", "2025-03-06");
    app.send("PUT", "/v1/bitmaps/vip/users/old", "").json();
    app.sign_in("new");
    let app = app.with(json!({"locked_through": "2025-03-05"}));
    app.merge("ana", "old").problem(409, "period_locked");
    assert_eq!(app.members_of(json!({"bitmap": "vip"})), json!(["old"]));
    app.merge("ana", "new").json();
    app.summary("ana").has(json!({"total_days": 3}));
}

#[test]
fn erasing_the_account_erases_its_guests_but_not_one_who_has_come_back() {
    let app = TestApp::start(Database::fresh(), Some(NOW), &["--admin-key=secret-a"]).using_key("secret-a");
    let mut app = app.with(json!({"feed_days": 9, "rewards": [daily(1)]}));
    let key = app.make_key(json!({"role": "punch", "activities": ["sign"], "user": "guest-one"}));
    for user in ["guest-one", "guest-two", "shared"] {
        app.sign_in(user);
        app.excuse(user, "2025-03-10");
    }
    for (user, from) in [("guest-two", "guest-one"), ("ana", "guest-two"), ("ana", "shared")] {
        app.merge(user, from).json();
    }
    key.get("users/guest-one").problem(401, "unauthorized");
    app.sign_in("shared");
    let admin = |app: &TestApp| with_key(app, "secret-a");
    app.across_restarts(|app| assert!(holds(&admin(app).get("feed").bytes(), "guest-one")));
    admin(&app).delete("/v1/users/ana").json();
    app.across_restarts(|app| {
        for path in ["feed", "audit", "/v1/backup"] {
            assert!(!holds(&admin(app).get(path).bytes(), "guest-"), "{path}");
        }
        admin(app).get("users/shared").has(json!({"total_days": 1}));
    });
}

#[test]
fn any_histories_merge_into_their_union_with_every_grant_and_every_freeze() {
    const USERS: [&str; 3] = ["ana", "guest", "7"];
    for seed in 0..8 {
        let mut random = fastrand::Rng::with_seed(seed);
        let rewards = |payload| {
            let every_third = |when| json!({"name": when, "when": when, "reaches": 3, "every": 3, "payload": payload});
            json!({"rewards": (["streak", "total_days", "month_days"].map(every_third))})
        };
        let mut app = TestApp::at("2025-03-01T10:00:00Z").with(json!({"max_freezes": 15, "keep_times": seed % 2 == 0}));
        if seed > 5 {
            // So long a history is merged off the writer.
            app.upload("veteran", "2024-01-01", "2024-12-31");
        }
        let mut bought = 0;
        for day in days("2025-03-01", "2025-03-14") {
            app.set_clock(&format!("{day}T10:00:00Z"));
            app.put("", rewards(random.u32(..3))).json();
            for user in USERS {
                if random.u32(..3) == 0 {
                    bought += 1;
                    app.order_freezes(user, &format!("{user} {day}"), 1).json();
                }
                match random.u32(..10) {
                    0..5 => _ = app.sign_in(user),
                    5 => _ = app.upload(user, &day, &day),
                    6 => _ = app.excuse(user, &day),
                    7 => _ = (app.sign_in(user), app.clear(user, &day)),
                    _ => {}
                }
            }
        }
        let signed = BTreeSet::from_iter(USERS.iter().flat_map(|user| app.days_that_are("signed", user)));
        let grants = app.grants_of(&USERS);
        app.merge("guest", "7").json();
        app.merge("ana", "guest").json();
        app.across_restarts(|app| {
            assert_eq!(app.days_that_are("signed", "ana"), signed, "seed {seed}");
            assert_eq!(app.grants_of(&["ana"]), grants, "seed {seed}");
            let held = app.summary("ana")["freezes"].as_u64().unwrap() as usize;
            assert_eq!(held + app.days_that_are("frozen", "ana").len(), bought, "seed {seed}");
            assert!(app.grants_of(&USERS[1..]).is_empty() && app.days_that_are("signed", "guest").is_empty());
        });
        // The next sign-in earns only a threshold that it lands on.
        app.advance_days(1);
        let reply = app.sign_in("ana");
        for name in reply["rewards"].column("name").as_array().unwrap() {
            assert_eq!(app.summary("ana")[name.as_str().unwrap()].as_u64().unwrap() % 3, 0, "seed {seed}: {name}");
        }
    }
}

#[test]
fn a_guests_id_that_joined_two_accounts_is_erased_with_the_second() {
    let daily = json!({"name": "daily", "when": "total_days", "reaches": 1, "every": 1});
    let app = TestApp::at("2025-03-01T10:00:00Z").with(json!({"feed_days": 7, "rewards": [daily]}));
    for (day, account) in [(1, "ana"), (2, "bo")] {
        app.sign_in_on(day, "tablet");
        app.merge(account, "tablet").json();
    }
    let granted = || app.get("feed?type=granted").json()["entries"].column("grant").column("id");
    let of_bo = app.get(&format!("users/bo/grants?{MARCH}")).json()["grants"][0]["id"].take();
    app.delete("/v1/users/ana").json();
    assert!(granted().to_string().contains(of_bo.as_str().unwrap()), "{}", granted());
    app.get("/v1/users/bo").has(json!({"merged_ids": ["tablet"]}));
    app.delete("/v1/users/bo").json();
    assert_eq!(granted(), json!([]));
}
