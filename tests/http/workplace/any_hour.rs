//! A property: at any hour, a member's days and summary agree with the lists, the leaderboard and the sheet.

use chrono::{DateTime, TimeDelta, Utc};
use fastrand::Rng;

use super::*;

const USERS: [&str; 4] = ["ana", "nia", "7", "bo"];
const SHIFTS: [Option<&str>; 5] = [Some("early"), Some("late"), Some("night"), Some("night"), None];

fn lists(users: &Value, user: &str) -> bool {
    users.as_array().unwrap().contains(&json!(user))
}

fn assert_statuses_agree(app: &TestApp, day: u32, moment: &str) {
    let marked = ["signed", "excused", "absent", "pending", "frozen"].map(|mark| (mark, app.marked(mark, day)));
    for row in app.sheet_rows(&format!("from={0}&to={0}", sep(day))).as_array().unwrap() {
        let user = row["user"].as_str().unwrap();
        let status = app.on(user, day)["status"].take();
        assert_eq!(row["statuses"][0], status, "{user} on day {day}, {moment}");
        for (mark, users) in &marked {
            assert_eq!(lists(users, user), status == *mark, "{user} is {status}, as {mark} on day {day}, {moment}");
        }
    }
}

fn assert_streaks_agree(app: &TestApp, hours: i64, moment: &str) {
    let set = json!({"at_risk": {"activity": "sign", "within_hours": hours}});
    let at_risk = app.post("/v1/query", json!({"set": set})).json()["users"].take();
    let (leaders, then) = (app.get("leaderboard").json()["leaders"].take(), app.now() + TimeDelta::hours(hours));
    for user in USERS {
        let summary = app.summary(user);
        let leader = leaders.as_array().unwrap().iter().find(|leader| leader["user"] == user);
        assert_eq!(leader.map_or(&json!(0), |leader| &leader["value"]), &summary["streak"], "{user}, {moment}");
        let expires = summary["streak_expires_at"].as_str().map(|text| text.parse::<DateTime<Utc>>().unwrap());
        let is_at_risk = expires.is_some_and(|expires| expires <= then);
        assert_eq!(lists(&at_risk, user), is_at_risk, "{summary} within {hours} hours, {moment}");
    }
}

#[test]
fn every_way_out_agrees_at_any_hour() {
    for seed in 0..6 {
        let mut random = Rng::with_seed(seed);
        let app = company_at(&at(2, "00:00")).with(json!({
            "max_freezes": seed % 2 * 3, "holidays": [sep(random.u32(3..12))], "keep_days": (seed == 3).then_some(4),
        }));
        for user in ["7", "bo"] {
            let cycle = Vec::from_iter((0..random.u8(2..6)).map(|_| SHIFTS[random.usize(..5)]));
            app.schedule(user, &sep(random.u32(1..5)), json!(cycle)).json();
        }
        let mut hours = 2 * 24;
        for step in 0..60 {
            hours += random.u32(1..9);
            let (day, user) = (hours / 24, USERS[random.usize(..4)]);
            let (now, near) = (at(day, &format!("{:02}:00", hours % 24)), day - 1 + random.u32(..3));
            app.set_clock(&now);
            USERS.into_iter().filter(|_| random.u8(..3) == 0).for_each(|user| _ = app.sign_in(user));
            match random.u8(..6) {
                0 => app.swap(user, near, SHIFTS[random.usize(..5)]).json(),
                1 => app.take_leave(user, [near, near], "sick", random.bool().then_some("am")).json(),
                2 if app.summary(user)["freezes"].as_u64().is_some_and(|held| held < 3) => {
                    app.post(&format!("users/{user}/freezes"), json!({"id": step.to_string(), "add": 1})).json()
                }
                _ => Value::Null,
            };
            let moment = format!("at {now} with seed {seed}");
            (day - 1..=day).for_each(|day| assert_statuses_agree(&app, day, &moment));
            assert_streaks_agree(&app, random.i64(1..40), &moment);
        }
    }
}
