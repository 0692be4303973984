//! Gathers rows into `Punches`.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::upload::{DayPunches, Punches, Row};
use crate::{
    bits::Bits,
    ledger::{
        Day, Dictionary, UserId,
        punches::{facts::Verdict, placing::PlacedPunch},
    },
};

/// Rows that wait in lists before they go into the bitmaps, which is several times faster than a bit at a time.
const WAITING_ROWS: usize = 1 << 18;

/// Collects rows. Its size follows the distinct user-days and punches, not the rows.
#[derive(Clone, Default)]
pub struct PunchCollector {
    days: BTreeMap<Day, DayPunches>,
    waiting: HashMap<(Day, Verdict), Vec<u64>>,
    waiting_rows: usize,
}

impl PunchCollector {
    #[inline]
    pub fn add(&mut self, ids: &mut Dictionary, user: &UserId, day: Day, verdict: Verdict) {
        self.waiting.entry((day, verdict)).or_default().push(ids.intern(user));
        self.waiting_rows += 1;
        if self.waiting_rows == WAITING_ROWS {
            self.enter_waiting();
        }
    }

    pub fn add_placed(&mut self, ids: &mut Dictionary, user: &UserId, placed: PlacedPunch) {
        self.add(ids, user, placed.day, placed.verdict);
        if let Some(time) = placed.time {
            let timed = &mut self.days.entry(placed.day).or_default().timed;
            // Rows that repeat are taken out before the list grows.
            if timed.len() == timed.capacity() {
                sort_distinct(timed);
                timed.reserve(timed.len() / 2);
            }
            timed.push(Row::timed(ids.intern(user), placed.day, time));
        }
    }

    fn enter_waiting(&mut self) {
        self.waiting_rows = 0;
        for ((day, verdict), users) in self.waiting.drain() {
            let (users, rows) = (Bits::from_iter(users), self.days.entry(day).or_default());
            match verdict {
                Verdict::Untimed => {}
                Verdict::OnTime => rows.on_time.add_all(&users),
                Verdict::Late => rows.late.add_all(&users),
                Verdict::MadeUp => rows.made_up.add_all(&users),
                Verdict::Excused => rows.excused.add_all(&users),
            }
            if verdict != Verdict::Excused {
                rows.signed.add_all(&users);
            }
        }
    }

    pub fn finish(mut self, ids: &Dictionary) -> Punches {
        self.enter_waiting();
        for DayPunches { signed, on_time, late, made_up, excused, absent: _, timed } in self.days.values_mut() {
            sort_distinct(timed);
            timed.shrink_to_fit();
            [signed, on_time, late, made_up, excused].into_iter().for_each(Bits::compact);
        }
        Punches { text_ids: ids.text_ids().clone(), days: self.days }
    }
}

fn sort_distinct(rows: &mut Vec<Row>) {
    rows.sort();
    rows.dedup();
}
