//! Many sign-ins at once, as bitmaps, and what they change in the days that are recorded.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashMap;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Activity, Cost, Day, Dictionary, FIRST_TEXT_NUMBER, Mark, TextIds, UserId};
use crate::bits::Bits;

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
}

/// Rows of any number of days. An id that is not numeric stands as its number in `names`, which is local to this value.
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
}

/// What a day's rows add to and take from its marks.
pub(super) struct DayChange {
    pub add: [(Mark, Bits); 4],
    pub remove: [(Mark, Bits); 2],
}

impl Punches {
    pub(super) fn new(text_ids: TextIds, days: BTreeMap<Day, DayPunches>) -> Punches {
        Punches { text_ids, days }
    }

    pub(super) fn days(&self) -> &BTreeMap<Day, DayPunches> {
        &self.days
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
        self.days.iter().map(move |(day, rows)| (*day, rows.map(&renumber)))
    }

    pub(super) fn cost(&self) -> Cost {
        let sets = self.days.values().flat_map(DayPunches::sets);
        let text_ids = (self.text_ids.next_number() - FIRST_TEXT_NUMBER) as usize;
        Cost::of_ids(text_ids) + sets.map(Cost::of_set).sum()
    }

    /// The counts that merging would give, and whether it would change anything.
    pub(super) fn preview(&self, activity: &Activity, numbers: &[u64]) -> (MergeCounts, bool) {
        let (mut counts, mut changes) = (MergeCounts::default(), false);
        for (day, rows) in self.renumbered(numbers) {
            for piece in rows.pieces() {
                let change = piece.compare_with(activity, day, &mut counts);
                changes |= change.add.iter().chain(&change.remove).any(|(_, bits)| !bits.is_empty());
            }
        }
        (counts, changes)
    }
}

impl DayPunches {
    /// The marks of a recorded day that decide what rows change in it.
    pub(super) const COMPARED_MARKS: [Mark; 6] =
        [Mark::Signed, Mark::Late, Mark::MadeUp, Mark::Excused, Mark::Corrected, Mark::Withdrawn];

    pub(super) fn sets(&self) -> [&Bits; 5] {
        [&self.signed, &self.on_time, &self.late, &self.made_up, &self.excused]
    }

    pub(super) fn map(&self, change: impl FnMut(&Bits) -> Bits) -> DayPunches {
        let [signed, on_time, late, made_up, excused] = self.sets().map(change);
        DayPunches { signed, on_time, late, made_up, excused }
    }

    /// The rows a few tiles at a time, so that what is made of them need not be as large as a whole day.
    pub(super) fn pieces(&self) -> impl Iterator<Item = DayPunches> {
        const TILES_PER_PIECE: usize = 32;
        let mut tiles = BTreeSet::from_iter(self.sets().into_iter().flat_map(Bits::tile_numbers)).into_iter();
        std::iter::from_fn(move || {
            let some = BTreeSet::from_iter(tiles.by_ref().take(TILES_PER_PIECE));
            (!some.is_empty()).then(|| self.map(|users| users.only_tiles(&some)))
        })
    }

    /// What these rows would change in the recorded day, with their user-days added to `counts`.
    ///
    /// A signed day outweighs an excused one and a punch on time a late one, so the order of rows does not matter.
    pub(super) fn compare_with(&self, activity: &Activity, day: Day, counts: &mut MergeCounts) -> DayChange {
        let recorded = |mark| activity.marked(day, &mark);
        let only_excused = self.excused.minus(&self.signed);
        let still_open = |rows: &Bits| {
            if activity.is_dropped(day) { Bits::default() } else { rows.minus(recorded(Mark::Corrected)) }
        };
        let (signed, excused) = (still_open(&self.signed), still_open(&only_excused).minus(recorded(Mark::Withdrawn)));
        let newly_signed = signed.minus(recorded(Mark::Signed));
        let newly_excused = excused.minus(recorded(Mark::Signed)).minus(recorded(Mark::Excused));

        let (open, added) = (signed.len() + excused.len(), newly_signed.len() + newly_excused.len());
        counts.kept += self.signed.len() + only_excused.len() - open;
        counts.added += added;
        counts.already += open - added;
        DayChange {
            remove: [
                (Mark::Late, still_open(&self.on_time.and(recorded(Mark::Late)))),
                (Mark::Excused, recorded(Mark::Excused).and(&newly_signed)),
            ],
            add: [
                (Mark::Late, self.late.minus(&self.on_time).and(&newly_signed)),
                (Mark::MadeUp, self.made_up.and(&newly_signed)),
                (Mark::Excused, newly_excused),
                (Mark::Signed, newly_signed),
            ],
        }
    }
}

/// Rows that wait in lists before they go into the bitmaps, which is several times faster than a bit at a time.
const WAITING_ROWS: usize = 1 << 20;

/// Collects rows. Its size follows the distinct user-days, not the rows.
#[derive(Clone, Default)]
pub struct PunchCollector {
    days: BTreeMap<Day, DayPunches>,
    waiting: HashMap<(Day, Punch), Vec<u64>>,
    waiting_rows: usize,
}

impl PunchCollector {
    #[inline]
    pub fn add(&mut self, ids: &mut Dictionary, user: &UserId, day: Day, punch: Punch) {
        self.waiting.entry((day, punch)).or_default().push(ids.intern(user));
        self.waiting_rows += 1;
        if self.waiting_rows == WAITING_ROWS {
            self.enter_waiting();
        }
    }

    fn enter_waiting(&mut self) {
        self.waiting_rows = 0;
        for ((day, punch), users) in self.waiting.drain() {
            let (users, rows) = (Bits::from_iter(users), self.days.entry(day).or_default());
            match punch {
                Punch::Untimed => {}
                Punch::OnTime => rows.on_time.add_all(&users),
                Punch::Late => rows.late.add_all(&users),
                Punch::MadeUp => rows.made_up.add_all(&users),
                Punch::Excused => rows.excused.add_all(&users),
            }
            if punch != Punch::Excused {
                rows.signed.add_all(&users);
            }
        }
    }

    pub fn finish(mut self, ids: &Dictionary) -> Punches {
        self.enter_waiting();
        for DayPunches { signed, on_time, late, made_up, excused } in self.days.values_mut() {
            [signed, on_time, late, made_up, excused].into_iter().for_each(Bits::compact);
        }
        Punches { text_ids: ids.text_ids().clone(), days: self.days }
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
