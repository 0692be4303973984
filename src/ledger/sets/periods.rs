//! Rollups of the weeks and months that have ended, so that a long range of days has few operands.
//!
//! A rollup knows the revision of each day that it was made of, and is used only while all are unchanged. So no write
//! has to think of them.

use std::{collections::BTreeSet, sync::Arc};

use imbl::OrdMap;

use crate::{
    bits::{Bits, Block, Revision, Scan, StopFlag},
    ledger::{Activity, Day, DayRange, Ledger, Mark, Name, Weekday},
};

/// Older days that are in files get no rollup, or every start would read the whole history.
const OLDEST_COLD_DAYS_AGO: i32 = 400;

/// Months sort first, since they are used first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Period {
    Month(Day),
    Week(Day),
}

impl Period {
    fn both_of(day: Day) -> [Period; 2] {
        [Period::Month(day.month().first), Period::Week(day.week(Weekday::Mon).first)]
    }

    fn days(self) -> DayRange {
        match self {
            Period::Month(first) => first.month(),
            Period::Week(first) => first.week(Weekday::Mon),
        }
    }

    /// How large its rollup may be, beside its days. Together they add at most a quarter.
    fn allowed_percent(self) -> u64 {
        if let Period::Month(_) = self { 15 } else { 10 }
    }
}

#[derive(Debug)]
pub struct PeriodRollup {
    period: Period,
    made_of: Vec<Revision>,
    /// Who signed on any of the days, and who on all. `None` if that set is too large to be worth keeping.
    any: Option<Bits>,
    all: Option<Bits>,
    bytes: u64,
}

impl PeriodRollup {
    pub fn build(activity: &Activity, period: Period) -> PeriodRollup {
        let days = Vec::from_iter(period.days().days().map(|day| activity.signed(day)));
        let bytes_of_days: u64 = days.iter().map(|users| users.estimated_bytes()).sum();
        let (allowed, mut bytes) = (bytes_of_days * period.allowed_percent() / 100, 0);
        let scan = Scan::over(days.iter().copied(), &StopFlag::default());
        let blocks = |number| days.iter().map(move |users| users.block(number));
        let both = [scan.collect(|at| Block::union(blocks(at))), scan.collect(|at| Block::intersection(blocks(at)))];
        let [any, all] = both.map(|users| {
            let with_it = bytes + users.estimated_bytes();
            (with_it <= allowed).then(|| bytes = with_it).map(|()| users)
        });
        PeriodRollup { period, made_of: days.iter().map(|users| users.revision()).collect(), any, all, bytes }
    }

    fn is_current(&self, activity: &Activity) -> bool {
        self.period.days().days().zip(&self.made_of).all(|(day, revision)| activity.signed(day).is_at(revision))
    }
}

pub(in crate::ledger) type PeriodRollups = OrdMap<Period, Arc<PeriodRollup>>;

impl Activity {
    /// Few sets whose OR, or with `every_day` whose AND, is that of the range's signed users.
    pub(super) fn signed_in_few_sets(&self, range: DayRange, every_day: bool) -> Vec<&Bits> {
        let (mut sets, mut covered) = (Vec::new(), Vec::<DayRange>::new());
        for rollup in self.period_rollups.values() {
            let days = rollup.period.days();
            let is_whole_and_new =
                range.overlap(days) == days && covered.iter().all(|other| other.overlap(days).len() == 0);
            let users = if every_day { &rollup.all } else { &rollup.any };
            if let Some(users) = users.as_ref().filter(|_| is_whole_and_new && rollup.is_current(self)) {
                sets.push(users);
                covered.push(days);
            }
        }
        let mut days_left = range.len() - covered.iter().map(|days| days.len()).sum::<usize>();
        for (day, users) in self.marked_in(range, Mark::Signed) {
            if !covered.iter().any(|days| days.contains(day)) {
                sets.push(users);
                days_left -= 1;
            }
        }
        if every_day && days_left > 0 { vec![Bits::EMPTY] } else { sets }
    }

    /// Those with at least `least_sign_ins` that have ended and lack a current rollup, the latest first.
    pub fn periods_to_roll_up(&self, today: Day, least_sign_ins: u64) -> Vec<Period> {
        let signed = self.marked_in(Day::FIRST.through(today - 1), Mark::Signed);
        let periods = BTreeSet::from_iter(signed.flat_map(|(day, _)| Period::both_of(day)));
        let is_due = |period: &Period| {
            let (days, is_old) = (period.days(), period.days().first < today - OLDEST_COLD_DAYS_AGO);
            days.last < today
                && !(is_old && self.signed_in(days).any(Bits::has_cold_tiles))
                && self.signed_in(days).map(Bits::len).sum::<u64>() >= least_sign_ins
                && self.period_rollups.get(period).is_none_or(|rollup| !rollup.is_current(self))
        };
        let mut due = Vec::from_iter(periods.into_iter().filter(is_due));
        due.sort_by_key(|period| std::cmp::Reverse(period.days().last));
        due
    }

    pub fn outdated_periods(&self) -> Vec<Period> {
        self.period_rollups.values().filter(|rollup| !rollup.is_current(self)).map(|rollup| rollup.period).collect()
    }

    pub fn rolled_up_periods(&self) -> Vec<Period> {
        self.period_rollups.keys().copied().collect()
    }
}

impl Ledger {
    fn period_rollups(&self) -> impl Iterator<Item = (&Name, &Arc<PeriodRollup>)> {
        let activities = self.activities.0.iter();
        activities.flat_map(|(name, activity)| activity.period_rollups.values().map(move |rollup| (name, rollup)))
    }

    pub fn period_rollup_bytes(&self) -> u64 {
        self.period_rollups().map(|(_, rollup)| rollup.bytes).sum()
    }

    /// Empties the oldest until the rest fit. They stay known, so that they are not made again.
    pub fn limit_period_rollups(&mut self, most_bytes: u64) {
        while self.period_rollup_bytes() > most_bytes {
            let with_sets = self.period_rollups().filter(|(_, rollup)| rollup.bytes > 0);
            let Some((name, oldest)) = with_sets.min_by_key(|(_, rollup)| rollup.period.days().last) else { return };
            let (name, period, made_of) = (name.clone(), oldest.period, oldest.made_of.clone());
            let emptied = PeriodRollup { period, made_of, any: None, all: None, bytes: 0 };
            self.set_period_rollup(&name, period, Some(emptied));
        }
    }

    pub fn set_period_rollup(&mut self, activity: &Name, period: Period, rollup: Option<PeriodRollup>) {
        if let Some(activity) = self.activities.0.get_mut(activity) {
            let rollups = &mut Arc::make_mut(activity).period_rollups;
            self.garbage.add(rollups.remove(&period));
            rollups.extend(rollup.map(|rollup| (period, Arc::new(rollup))));
        }
    }
}

#[cfg(test)]
mod tests;
