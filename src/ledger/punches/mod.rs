//! Many sign-ins at once, as bitmaps, and what they change in the days that are recorded.

mod collector;
mod comparing;

use std::collections::{BTreeMap, BTreeSet};

pub use collector::PunchCollector;
use hashbrown::HashMap;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Activity, Cost, Day, Dictionary, FIRST_TEXT_NUMBER, NumericIds, TextIds, state::day_times::DayTimes};
use crate::bits::{Bits, StopFlag, tile_start};

/// What one row says of a user's day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Punch {
    /// Signed, at a time that is unknown or that no rule judges.
    Untimed,
    OnTime,
    Late,
    MadeUp,
    Excused,
}

/// One day's rows, as a set of users for each kind of `Punch`. `signed` holds all kinds but `Excused`.
#[derive(Clone, Debug, Default)]
pub struct DayPunches {
    pub(super) signed: Bits,
    pub(super) on_time: Bits,
    pub(super) late: Bits,
    pub(super) made_up: Bits,
    pub(super) excused: Bits,
    /// With `keep_times`, those of the users whose rows have a time.
    pub(super) times: DayTimes,
}

/// Rows of any number of days. An id that is not its own offset stands as its number in `text_ids`, which is local to this value.
#[derive(Clone, Debug, Default)]
pub struct Punches {
    pub text_ids: TextIds,
    days: BTreeMap<Day, DayPunches>,
}

/// Distinct user-days.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, ToSchema)]
pub struct MergeCounts {
    /// User-days that are new.
    pub added: u64,
    /// User-days that were there already.
    pub already: u64,
    /// User-days left alone because they were corrected, or because `keep_days` has dropped the day.
    pub kept: u64,
    /// User-days left alone because they are locked.
    pub locked: u64,
}

impl Punches {
    pub(super) fn new(text_ids: TextIds, days: BTreeMap<Day, DayPunches>) -> Punches {
        Punches { text_ids, days }
    }

    pub(super) fn days(&self) -> &BTreeMap<Day, DayPunches> {
        &self.days
    }

    pub(super) fn days_mut(&mut self) -> impl Iterator<Item = &mut DayPunches> {
        self.days.values_mut()
    }

    pub fn of_day(day: Day, signed: Bits) -> Punches {
        let days = (!signed.is_empty()).then(|| (day, DayPunches { signed, ..DayPunches::default() }));
        Punches { days: days.into_iter().collect(), ..Punches::default() }
    }

    pub fn first_day(&self) -> Option<Day> {
        self.days.keys().next().copied()
    }

    pub fn last_day(&self) -> Option<Day> {
        self.days.keys().next_back().copied()
    }

    /// How many users sign each day on which any does.
    pub fn signed_counts(&self) -> impl Iterator<Item = (Day, u64)> {
        self.days.iter().map(|(day, rows)| (*day, rows.signed.len())).filter(|(_, count)| *count > 0)
    }

    /// What the rows of a user, by their local number, come to on a day that they have rows for.
    pub fn outcome(&self, user: u64, day: Day) -> Punch {
        match self.days.get(&day) {
            Some(rows) if rows.late.contains(user) && !rows.on_time.contains(user) => Punch::Late,
            Some(rows) if rows.signed.contains(user) => Punch::Untimed,
            _ => Punch::Excused,
        }
    }

    /// The days, with local numbers turned into `numbers[local]`.
    pub(super) fn renumbered<'a>(&'a self, numbers: &'a [u64]) -> impl Iterator<Item = (Day, DayPunches)> + 'a {
        let moved: Bits =
            (FIRST_TEXT_NUMBER..).zip(numbers).filter(|(local, real)| local != *real).map(|(local, _)| local).collect();
        let renumber = move |bits: &Bits| {
            let mut renumbered = bits.minus(&moved);
            renumbered
                .add_all(&bits.and(&moved).iter().map(|local| numbers[(local - FIRST_TEXT_NUMBER) as usize]).collect());
            renumbered
        };
        let renumber_times = move |times: &DayTimes| {
            let mut renumbered = times.only_pages_of(0..=FIRST_TEXT_NUMBER - 1);
            for (local, times) in times.only_pages_of(FIRST_TEXT_NUMBER..=self.text_ids.next_number()).iter() {
                renumbered.set(numbers[(local - FIRST_TEXT_NUMBER) as usize], times);
            }
            renumbered
        };
        self.days.iter().map(move |(day, rows)| (*day, rows.map(&renumber, renumber_times(&rows.times))))
    }

    /// The same rows for a database whose numeric ids are scattered: those have local numbers too. It is incomplete once `stop` is set.
    pub(super) fn with_scattered_ids(&self, stop: &StopFlag) -> Punches {
        let mut users = Bits::default();
        self.days.values().flat_map(DayPunches::sets).for_each(|set| users.add_all(set));
        let mut ids = Dictionary::new(NumericIds::Scattered);
        let new_number = |old| (old, ids.intern(&self.text_ids.id(old)));
        let numbers: HashMap<u64, u64> = users.iter().take_while(|_| !stop.is_set()).map(new_number).collect();
        let renumber = |rows: &DayPunches| {
            let mut times = DayTimes::default();
            rows.times.iter().for_each(|(old, punched)| times.set(numbers[&old], punched));
            rows.map(|set| set.iter().map(|old| numbers[&old]).collect(), times)
        };
        let days = self.days.iter().take_while(|_| !stop.is_set()).map(|(day, rows)| (*day, renumber(rows))).collect();
        Punches { text_ids: ids.text_ids().clone(), days }
    }

    /// What `with_scattered_ids` adds to the cost.
    pub(super) fn cost_of_scattering(&self) -> Cost {
        self.days.values().flat_map(DayPunches::sets).map(|set| Cost::of_ids(set.len() as usize)).sum()
    }

    pub(super) fn cost(&self) -> Cost {
        let sets = self.days.values().flat_map(DayPunches::sets);
        let text_ids = (self.text_ids.next_number() - FIRST_TEXT_NUMBER) as usize;
        Cost::of_ids(text_ids)
            + sets.map(Cost::of_set).sum()
            + self.days.values().map(|rows| Cost::of_times(&rows.times)).sum()
    }

    /// The counts that merging would give, and whether it would change anything.
    pub(super) fn preview(&self, activity: &Activity, numbers: &[u64]) -> (MergeCounts, bool) {
        let (mut counts, mut changes) = (MergeCounts::default(), false);
        for (day, rows) in self.renumbered(numbers) {
            for piece in rows.pieces() {
                let change = piece.compare_with(activity, day, &mut counts);
                changes |= !change.is_empty();
            }
        }
        (counts, changes)
    }
}

impl DayPunches {
    pub(super) fn sets(&self) -> [&Bits; 5] {
        [&self.signed, &self.on_time, &self.late, &self.made_up, &self.excused]
    }

    fn map(&self, change: impl FnMut(&Bits) -> Bits, times: DayTimes) -> DayPunches {
        let [signed, on_time, late, made_up, excused] = self.sets().map(change);
        DayPunches { signed, on_time, late, made_up, excused, times }
    }

    pub(super) fn only_users(&self, wanted: &Bits) -> DayPunches {
        self.map(|users| users.and(wanted), self.times.only_users(wanted))
    }

    pub(super) fn without_times(&self) -> DayPunches {
        self.map(Bits::clone, DayTimes::default())
    }

    /// The rows a few tiles at a time, so that what is made of them need not be as large as a whole day.
    pub(super) fn pieces(&self) -> impl Iterator<Item = DayPunches> {
        const TILES_PER_PIECE: usize = 32;
        let mut tiles = BTreeSet::from_iter(self.sets().into_iter().flat_map(Bits::tile_numbers)).into_iter();
        std::iter::from_fn(move || {
            let some = BTreeSet::from_iter(tiles.by_ref().take(TILES_PER_PIECE));
            let [first, after_last] = [*some.first()?, *some.last()? + 1].map(tile_start);
            Some(self.map(|users| users.only_tiles(&some), self.times.only_pages_of(first..=after_last - 1)))
        })
    }
}

#[cfg(test)]
impl Punches {
    /// Each user-day as `user day[ late| excused]`, by day.
    pub fn listed(&self) -> Vec<String> {
        let mut listed = Vec::new();
        for (day, rows) in &self.days {
            let late = rows.late.minus(&rows.on_time);
            let kinds =
                [(rows.signed.minus(&late), ""), (late, " late"), (rows.excused.minus(&rows.signed), " excused")];
            for (users, mark) in kinds {
                listed.extend(users.iter().map(|user| format!("{} {day}{mark}", self.text_ids.id(user))));
            }
        }
        listed
    }
}
