//! A player's own figures are those by which the leaderboard, the rank and the sets judge them.

use std::collections::BTreeSet;

use chrono::{DateTime, TimeDelta, Utc};

use super::Game;
use crate::prelude::*;

fn streak(summary: &Value) -> u64 {
    summary["streak"].as_u64().unwrap()
}

impl Game {
    pub(super) fn check_the_boards(&mut self, summaries: &[Value]) {
        let with_streaks = Vec::from_iter(summaries.iter().filter(|summary| streak(summary) > 0));
        let board = self.app().get("leaderboard").json();
        let leaders = board["leaders"].as_array().unwrap();
        assert_eq!(leaders.len(), with_streaks.len(), "{board} and {summaries:?}");
        for summary in &with_streaks {
            assert!(
                leaders.contains(&json!({"user": summary["user"], "value": summary["streak"]})),
                "{board} {summary}"
            );
        }

        let own = &summaries[self.random.usize(..summaries.len())];
        let user = own["user"].as_str().unwrap();
        assert_eq!(self.app().summary(user), *own);
        let rank = (streak(own) > 0).then(|| 1 + summaries.iter().filter(|other| streak(other) > streak(own)).count());
        let expected = json!({"value": streak(own), "rank": rank, "of": with_streaks.len()});
        self.app().get(&format!("users/{user}/rank")).has(expected);

        let (at_least, hours) = ((streak(own) + self.random.u64(..2)).max(1), self.random.i64(1..80));
        let set = json!({"streak": {"activity": "sign", "at_least": at_least}});
        self.check_the_set(set, summaries.iter().filter(|summary| streak(summary) >= at_least));

        let (at_least, then) = (self.random.u64(1..4), self.now + TimeDelta::hours(hours));
        let is_at_risk = |summary: &&Value| {
            let expiry = summary["streak_expires_at"].as_str().map(|at| at.parse::<DateTime<Utc>>().unwrap());
            streak(summary) >= at_least && expiry.is_some_and(|expiry| expiry <= then)
        };
        let set = json!({"at_risk": {"activity": "sign", "within_hours": hours, "at_least": at_least}});
        self.check_the_set(set, summaries.iter().filter(is_at_risk));
    }

    fn check_the_set<'a>(&mut self, set: Value, expected: impl Iterator<Item = &'a Value>) {
        let members = self.app().members_of(set.clone());
        let members = BTreeSet::from_iter(members.as_array().unwrap().iter().map(Value::as_str));
        assert_eq!(members, expected.map(|summary| summary["user"].as_str()).collect(), "{set} at {}", self.now);
    }
}
