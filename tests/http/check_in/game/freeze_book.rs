//! The freezes that a player was given equal those spent, held and taken back.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, TimeDelta, Utc};

use super::{Game, MAX_FREEZES, PLAYERS};

#[derive(Debug, Default)]
pub struct FreezeBook {
    added: i64,
    taken_back: i64,
    /// Every day that was ever seen frozen. A later make-up hides the status, and returns nothing.
    frozen_days: BTreeSet<String>,
    /// When each id last succeeded.
    orders: BTreeMap<String, DateTime<Utc>>,
}

impl FreezeBook {
    pub fn spent(&self) -> usize {
        self.frozen_days.len()
    }

    fn left(&self) -> i64 {
        self.added - self.taken_back - self.spent() as i64
    }
}

impl Game {
    pub(super) fn order_freezes(&mut self, player: usize) {
        let (id, add, now) = (format!("order-{}", self.random.u8(..6)), self.random.i64(-1..=3), self.now);
        let reply = self.app().order_freezes(PLAYERS[player], &id, add);
        println!("{now}: {} orders {add} as {id}: {}", PLAYERS[player], String::from_utf8_lossy(&reply.body));
        let book = &mut self.books[player];
        if book.orders.get(&id).is_some_and(|placed| now - *placed < TimeDelta::days(7)) {
            assert_eq!(reply.json()["is_new"], false);
        } else if book.left() + add > MAX_FREEZES {
            reply.problem(409, "freezes_full");
        } else {
            assert_eq!(reply.json()["is_new"], true);
            book.taken_back += (-add).clamp(0, book.left());
            book.added += add.max(0);
            book.orders.insert(id, now);
        }
    }

    /// `rewarded` is how many freezes a reward has just offered.
    pub(super) fn balance_the_book(&mut self, player: usize, rewarded: i64) {
        let (user, last) = (PLAYERS[player], self.now.date_naive() + TimeDelta::days(2));
        let calendar = self.app().get(&format!("users/{user}/days?from=2025-03-01&to={last}")).json();
        let held = self.app().summary(user)["freezes"].clone();
        let frozen = calendar["days"].as_array().unwrap().iter().filter(|row| row["status"] == "frozen");
        let book = &mut self.books[player];
        book.frozen_days.extend(frozen.map(|row| row["day"].to_string()));
        book.added += rewarded.min(MAX_FREEZES - book.left());
        assert_eq!(held, book.left(), "{user} at {}: {book:?}", self.now);
    }
}
