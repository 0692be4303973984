//! A service with every feature in use at once, and what it answers about its data.
//!
//! The fixtures of format version 2 hold what `fill` wrote when they were saved, and the answers of that time.

use std::collections::BTreeMap;

use crate::{
    access::with_key,
    client::Client,
    prelude::*,
    redis_port::{connect_with_key, serve_on},
};

const START: &str = "2025-03-10T08:00:00Z";
/// Where `fill` leaves the clock.
pub const END: &str = "2025-03-13T12:00:00Z";
pub const ADMIN_KEY: &str = "secret-a";
pub const WORKS: &str = "/v1/activities/works";
pub const GAME: &str = "/v1/activities/game";
/// In the order in which lists show them.
pub const USERS: [&str; 4] = ["7", "70000", "4294967295", "zoë"];

pub fn serve(database: Database, now: &str, flags: &[&str]) -> TestApp {
    serve_on(database, Some(now), &[&["--admin-key", ADMIN_KEY], flags].concat()).using_key(ADMIN_KEY)
}

/// A service's own client forgets its key at a restart.
pub fn client_with(app: &TestApp, key: &str) -> Client {
    with_key(&Client::new(&app.url), key)
}

/// A new service that holds everything.
pub fn filled(database: Database, flags: &[&str]) -> TestApp {
    let app = serve(database, START, &[flags, &["--allow-private-urls"]].concat());
    fill(&app);
    app
}

fn fill(app: &TestApp) {
    set_up_works(app);
    set_up_game(app);
    for (now, users) in
        [(START, &USERS[..]), ("2025-03-11T09:20:00Z", &USERS[1..]), ("2025-03-12T22:10:00Z", &USERS[..2])]
    {
        app.set_clock(now);
        for user in users {
            app.post(&at(WORKS, user, "/sign-in"), json!({})).json();
            app.post(&at(GAME, user, "/sign-in"), json!({"time_zone": "America/New_York"})).json();
        }
    }
    app.set_clock(END);
    let bought = json!({"day": "2025-03-09", "id": "order-2", "use_quota": false});
    app.post(&at(GAME, "4294967295", "/make-up"), bought).json();
    app.send("POST", "/iclock/cdata?SN=GATE1&table=ATTLOG", "7\t2025-03-11 17:30:00\t1\n70000\tsoon\t0\n").text();
    app.put(WORKS, json!({"locked_through": "2025-03-10"})).json();
    app.put(GAME, json!({"keep_days": 10})).json();
    app.set_clock(END);
    app.post("/v1/bitmaps/team/users", json!({"add": &USERS[1..]})).json();
    connect_with_key(app, ADMIN_KEY).expect("SETBIT came:7:202503 12 1 => 0");
    let issuer = json!({"issuer": "login", "audience": "app", "activities": ["game"], "secret": "s".repeat(32)});
    app.put("/v1/token-issuers/login", issuer).json();
    app.post(&format!("{GAME}/webhooks"), json!({"url": "http://127.0.0.1:1/", "types": ["streak_lost"]})).json();
}

fn set_up_works(app: &TestApp) {
    let settings = json!({
        "time_zone": "UTC", "workdays": MON_TO_FRI, "earlier_workdays": [{"until": "2025-02-28", "workdays": ["mon"]}],
        "late_after": "09:00", "early_before": "17:00", "keep_times": true, "members_only": true, "max_freezes": 1,
        "shifts": [{"name": "night", "starts": "22:00", "ends": "06:00", "grace_minutes": 5}], "leave_kinds": ["sick"],
        "redis_views": [{"pattern": "came:{user}:{yyyyMM}", "first_offset": 0}, {"pattern": "present:{yyyyMMdd}"}],
    });
    app.put(WORKS, settings).json();
    let nights = json!([{"from": "2025-03-12", "cycle": ["night", "night", null]}]);
    let members = json!([
        {"user": "7", "name": "Seven", "group": "Day"},
        {"user": "70000", "name": "Night watch", "group": "Night", "schedules": nights},
        {"user": "4294967295", "group": "Day"},
        {"user": "zoë", "name": "Zoë"},
    ]);
    app.post(&format!("{WORKS}/members"), json!({"members": members})).json();
    let leave = json!({"from": "2025-03-12", "to": "2025-03-13", "kind": "sick", "reason": "flu"});
    app.post(&at(WORKS, "4294967295", "/leave"), leave).json();
    app.put(&format!("{WORKS}/members/7/shifts/2025-03-14"), json!({"shift": "night"})).json();
    app.put("/v1/terminals/GATE1", json!({"activity": "works", "allow_from": ["127.0.0.1"]})).json();
    app.post("/v1/keys", json!({"name": "Phone", "role": "punch", "activities": ["works"], "user": "70000"})).json();
}

fn set_up_game(app: &TestApp) {
    let settings = json!({
        "time_zone": "UTC", "remember_zones": true, "max_freezes": 2, "feed_days": 7, "make_up": {"window_days": 7},
        "rewards": [
            {"name": "daily", "when": "total_days", "reaches": 1, "every": 1, "payload": {"coins": 10}},
            {"name": "pair", "when": "streak", "reaches": 2, "once": true, "freezes": 1},
        ],
    });
    app.put(GAME, settings).json();
    let history = days("2025-02-20", "2025-03-08").into_iter().map(|day| json!({"user": "4294967295", "day": day}));
    app.post(&format!("{GAME}/sign-ins"), json!({"sign_ins": Vec::from_iter(history)})).json();
    app.post(&at(GAME, "7", "/freezes"), json!({"id": "order-1", "add": 2})).json();
}

pub fn at(activity: &str, user: &str, rest: &str) -> String {
    format!("{activity}/users/{}{rest}", user.replace('ë', "%C3%AB"))
}

/// By path. They are all about what a backup holds too.
pub fn answers(app: &TestApp) -> BTreeMap<String, Value> {
    let range = "from=2025-03-01&to=2025-03-16";
    let mut paths = ["/v1/bitmaps/team/users", "/v1/terminals/GATE1/rejected"].map(String::from).to_vec();
    for activity in [WORKS, GAME] {
        let routes = ["", "/members", "/stats", "/audit", "/leaderboard", "/sheet?month=2025-03"];
        paths.extend(routes.map(|route| format!("{activity}{route}")));
        paths.extend(["users", "days"].map(|route| format!("{activity}/{route}?{range}")));
        for user in USERS {
            let routes = ["", "/rewards", &format!("/days?{range}"), &format!("/grants?{range}")];
            paths.extend(routes.map(|route| at(activity, user, route)));
        }
    }
    paths.into_iter().map(|path| (path.clone(), app.get(&path).json())).collect()
}

#[track_caller]
pub fn assert_answers(app: &TestApp, expected: &BTreeMap<String, Value>) {
    for (path, answer) in expected {
        let given = client_with(app, ADMIN_KEY).get(path).json();
        assert!(holds(&given, answer), "{path} answers\n{given}\nand not\n{answer}");
    }
}

/// True if `given` has all that `expected` has. A later release may add fields.
fn holds(given: &Value, expected: &Value) -> bool {
    match (given, expected) {
        (Value::Object(given), Value::Object(expected)) => {
            expected.iter().all(|(name, value)| given.get(name).is_some_and(|field| holds(field, value)))
        }
        (Value::Array(given), Value::Array(expected)) => {
            given.len() == expected.len() && given.iter().zip(expected).all(|(one, other)| holds(one, other))
        }
        _ => given == expected,
    }
}

#[test]
fn restarts_and_a_backup_change_no_answer() {
    let mut app = filled(Database::fresh(), &[]);
    let before = answers(&app);
    let restored = Database::restored(&app.get("/v1/backup").bytes());
    assert_answers(&serve(restored, END, &[]), &before);
    app.across_restarts(|app| assert_answers(app, &before));
}

#[test]
fn dropped_days_still_count_and_a_freeze_bridges_a_gap() {
    let app = filled(Database::fresh(), &[]);
    // From February 20 through March 11. Only the last eight of those days are kept.
    app.get(&at(GAME, "4294967295", "")).has(json!({"year_days": 8, "total_days": 20, "streak": 20}));
    app.get(&at(GAME, "7", "/days/2025-03-11")).has(json!({"status": "frozen"}));
}

#[test]
fn a_redis_view_shows_a_locked_day_and_cannot_change_it() {
    let app = filled(Database::fresh(), &[]);
    let before = answers(&app);
    let mut redis = connect_with_key(&app, ADMIN_KEY);
    redis.expect("GETBIT present:20250310 7 => 1");
    for command in
        ["SETBIT present:20250310 7 0", "SETBIT came:7:202503 6 1", "DEL present:20250310", "DEL came:7:202503"]
    {
        let reply = format!("{:?}", redis.run(command));
        assert!(reply.contains("locked"), "{command}: {reply}");
    }
    assert_answers(&app, &before);
}

#[test]
fn a_key_follows_the_feed_of_its_own_activity_only() {
    let app = filled(Database::fresh(), &[]);
    let feed_with = |activity: &str| {
        let key = app.post("/v1/keys", json!({"name": "Reader", "role": "read", "activities": [activity]})).json();
        client_with(&app, key["secret"].as_str().unwrap()).get(&format!("{GAME}/feed"))
    };
    assert!(feed_with("game").text().contains("70000"));
    feed_with("works").problem(403, "forbidden");
}

#[test]
fn an_erased_user_is_in_no_answer_and_no_backup() {
    for flags in [&[][..], &["--numeric-ids=scattered"]] {
        let app = filled(Database::fresh(), flags);
        let other_user = app.get(&at(GAME, "7", "")).json();
        app.delete("/v1/users/70000").json();
        let restored = serve(Database::restored(&app.get("/v1/backup").bytes()), END, &[]);
        for app in [&app, &restored] {
            let others = answers(app).into_iter().filter(|(path, _)| !path.contains("70000"));
            let lists =
                ["/v1/keys".to_string(), format!("{GAME}/feed")].map(|path| (path.clone(), app.get(&path).json()));
            for (path, answer) in others.chain(lists) {
                let text = answer.to_string();
                assert!(!text.contains("70000") && !text.contains("Night watch"), "{path}: {text}");
            }
            app.get(&at(WORKS, "70000", "")).has(json!({"total_days": 0}));
            app.get(&at(GAME, "7", "")).has(other_user.clone());
        }
    }
}
