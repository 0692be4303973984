//! Which totals the daily job caches, and how it counts them without reading cold days again.

use std::collections::BTreeSet;

use super::{total::Total, totals::Totals};
use crate::{
    bits::Bits,
    ledger::{Activity, Day, DayRange, History, SetKey},
};

/// The cache ends this many days before today, since a user's own today can be two days behind the activity's.
const CACHE_LAG_DAYS: i32 = 3;
/// A history of up to this many days is as quick to read as cached totals are.
const SHORT_HISTORY_DAYS: usize = 16;
/// With more outdated users than this, counting everybody is as quick as picking their days out.
const FEW_USERS: u64 = 4_096;

impl Total {
    /// The signed days of the year that has this day.
    pub(in crate::ledger) fn of_year(day: Day) -> Total {
        Total::AllDays.since(day.year().first)
    }
}

impl Activity {
    /// Those that sign-ins need. With cold days, also those of a summary.
    pub(in crate::ledger) fn totals_to_cache(&self, through: Day) -> BTreeSet<Total> {
        let mut totals = self.settings.totals_in_use();
        if self.has_cold_days {
            totals.extend(Total::LIFETIME.into_iter().filter(|total| *total != Total::OnlyMadeUp));
            totals.insert(Total::of_year(through + CACHE_LAG_DAYS));
        }
        totals
    }

    /// The day through which totals should be cached, unless they are already or it would not pay.
    pub fn totals_due(&self, today: Day) -> Option<Day> {
        let through = today - CACHE_LAG_DAYS;
        let is_long = || self.recorded_days(Day::FIRST.through(through)).nth(SHORT_HISTORY_DAYS).is_some();
        let is_exact = self.totals_cache.is_exact(&self.totals_to_cache(through), through);
        (!is_exact && !self.is_carried(through) && is_long()).then_some(through)
    }

    /// A copy in which nobody else has any day.
    fn with_days_of(&self, users: &Bits) -> Activity {
        let mut copy = self.clone();
        for (day, marks) in self.recorded_days(DayRange::ALL) {
            for (mark, all) in marks.sets() {
                copy.edit_set(&SetKey::Day(day, mark.clone()), |set| *set = users.and(all));
            }
        }
        copy
    }
}

impl Totals {
    pub fn to_cache(activity: &Activity, through: Day) -> Totals {
        let wanted = activity.totals_to_cache(through);
        let last = activity.totals_cache.with_all(&wanted).filter(|(known, outdated)| {
            activity.has_cold_days && known.through <= through && outdated.len() <= FEW_USERS
        });
        let Some((known, outdated)) = last else { return Totals::count(activity, wanted, through) };
        let mut totals = known.clone();
        if known.through < through {
            // Counting goes on from them as it does from those of dropped days.
            let mut later = activity.clone();
            later.carried = Some(totals);
            totals = Totals::count(&later, wanted.clone(), through);
        }
        if !outdated.is_empty() {
            totals.planes.values_mut().for_each(|plane| *plane = plane.minus(outdated));
            for (key, plane) in Totals::count(&activity.with_days_of(outdated), wanted, through).planes {
                totals.planes.entry(key).or_default().add_all(&outdated.and(&plane));
            }
            totals.planes.retain(|_, users| !users.is_empty());
        }
        totals
    }
}

impl History<'_> {
    /// The cached totals, if a summary can start from them. A dropped day that was signed again is not among them.
    pub(super) fn cached_lifetime(&self) -> Option<&Totals> {
        self.activity.totals_cache.get(&Total::LastDay, self.number?).filter(|_| !self.activity.has_days_signed_again())
    }

    /// True if a sign-in may have to read cold days, for lack of cached totals.
    pub fn may_count_cold_days(&self) -> bool {
        self.activity.has_cold_days
            && self.number.is_some_and(|user| self.activity.totals_cache.get(&Total::STREAK, user).is_none())
    }

    /// Reads the days that a sign-in would, so that the system has them at hand.
    pub fn read_ahead(&self) {
        let last = self.activity.recorded_days(DayRange::ALL).next_back().map_or(Day::FIRST, |(day, _)| day);
        for total in self.activity.settings.totals_in_use() {
            // A run of weeks could reach back to any day.
            self.total_through(if total.week_parts().is_some() { &Total::AllDays } else { &total }, last - 1);
        }
    }
}
