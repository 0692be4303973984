//! Many sign-ins at once, as bitmaps, and what they change in the days that are recorded.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Activity, Day, Dictionary, FIRST_TEXT_NUMBER, Mark, TextIds, UserId};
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
    /// A guess at the numbers that the ids will get, and the days with those numbers.
    guess: Option<(Vec<u64>, BTreeMap<Day, DayPunches>)>,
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

fn differences(old: impl Iterator<Item = u64>, new: &[u64]) -> HashMap<u64, u64> {
    old.zip(new.iter().copied()).filter(|(old, new)| old != new).collect()
}

impl Punches {
    pub(super) fn new(text_ids: TextIds, days: BTreeMap<Day, DayPunches>) -> Punches {
        Punches { text_ids, days, guess: None }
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

    /// The days, with local numbers turned into `numbers[local]`.
    pub(super) fn renumbered<'a>(&'a self, numbers: &'a [u64]) -> impl Iterator<Item = (Day, DayPunches)> + 'a {
        let (moves, days): (HashMap<u64, u64>, _) = match &self.guess {
            Some((guessed, days)) => (differences(guessed.iter().copied(), numbers), days),
            None => (differences(FIRST_TEXT_NUMBER.., numbers), &self.days),
        };
        let moved: Bits = moves.keys().copied().collect();
        let renumber = move |bits: &Bits| {
            let mut renumbered = bits.minus(&moved);
            renumbered.add_all(&bits.and(&moved).iter().map(|number| moves[&number]).collect());
            renumbered
        };
        days.iter().map(move |(day, rows)| {
            let [signed, on_time, late, made_up, excused] =
                [&rows.signed, &rows.on_time, &rows.late, &rows.made_up, &rows.excused].map(&renumber);
            (*day, DayPunches { signed, on_time, late, made_up, excused })
        })
    }

    /// The counts that merging would give, and whether it would change anything.
    ///
    /// The renumbered days are kept, so that the writer has to move only the ids that get other numbers after all.
    pub fn preview(&mut self, activity: &Activity, numbers: Vec<u64>) -> (MergeCounts, bool) {
        let (mut counts, mut changes) = (MergeCounts::default(), false);
        let days: BTreeMap<_, _> = self.renumbered(&numbers).collect();
        for (day, rows) in &days {
            let change = rows.compare_with(activity, *day, &mut counts);
            changes |= change.add.iter().chain(&change.remove).any(|(_, bits)| !bits.is_empty());
        }
        self.guess = Some((numbers, days));
        (counts, changes)
    }
}

impl DayPunches {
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
        Punches { text_ids: ids.text_ids().clone(), days: self.days, guess: None }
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

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::ledger::{Name, Settings, Zone};

    #[test]
    fn a_wrong_guess_at_the_numbers_is_put_right() {
        let (mut ids, mut book, day) = (Dictionary::default(), PunchCollector::default(), Day::FIRST);
        for (user, punch) in [("7", Punch::Late), ("a", Punch::Untimed), ("b", Punch::Late), ("c", Punch::Excused)] {
            book.add(&mut ids, &user.parse().unwrap(), day, punch);
        }
        let numbers = |offsets: [u64; 3]| offsets.map(|offset| FIRST_TEXT_NUMBER + offset);
        let mut punches = book.finish(&ids);
        punches
            .preview(&Activity::new(Name::SIGN, Arc::new(Settings::new(Zone::default()))), numbers([5, 9, 10]).into());

        let [a, b, c] = numbers([5, 10, 9]);
        let (_, rows) = punches.renumbered(&[a, b, c]).next().unwrap();
        let listed = [rows.signed, rows.late, rows.excused].map(|users| users.iter().collect::<Vec<_>>());
        assert_eq!(listed, [vec![7, a, b], vec![7, b], vec![c]]);
    }
}
