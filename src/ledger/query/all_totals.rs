//! Everybody's totals: the current streaks for a leaderboard, and the totals that are carried or cached.

use std::collections::BTreeSet;

use super::{days_backwards::TotalOfEveryone, inputs::Inputs};
use crate::{
    bits::{BlockNo, Counts, Scan, StopFlag},
    ledger::{Activity, Day, Total, Totals},
};

/// The cache ends this many days before today, since a user's own today can be two days behind the activity's.
const CACHE_LAG_DAYS: i32 = 3;
/// A history of up to this many days is as quick to read as cached totals are.
const SHORT_HISTORY_DAYS: usize = 16;

/// Everybody's current streak, as bit-sliced counters.
pub struct Streaks {
    streaks: TotalOfEveryone,
    inputs: Inputs,
}

impl Streaks {
    pub fn of(activity: &Activity, today: Day) -> Streaks {
        let mut inputs = Inputs::default();
        Streaks { streaks: TotalOfEveryone::current_streak(&mut inputs, activity, today), inputs }
    }

    pub fn scan(&self, stop: &StopFlag) -> Scan {
        Scan::over(&self.inputs.0, stop)
    }

    /// Streaks shorter than `least` may be counted as 0.
    pub fn counts(&self, block: BlockNo, least: u32) -> Counts {
        self.streaks.counts(&self.inputs, block, least)
    }
}

impl Totals {
    fn count(activity: &Activity, wanted: BTreeSet<Total>, through: Day) -> Totals {
        let mut totals = Totals::new(through);
        for total in wanted {
            let mut inputs = Inputs::default();
            let counter = TotalOfEveryone::through(&mut inputs, activity, &total, through);
            let scan = Scan::over(&inputs.0, &StopFlag::default());
            let planes = (0..).zip(scan.collect_counts(|block| counter.counts(&inputs, block, 0)));
            totals.planes.extend(
                planes.filter(|(_, users)| !users.is_empty()).map(|(bit, users)| ((total.clone(), bit), users)),
            );
        }
        totals
    }

    /// What to carry when the days through `last` are dropped. It is more than today's rewards count, so that a reward
    /// that is added later, or put back, finds its totals too.
    pub(in crate::ledger) fn to_carry(activity: &Activity, last: Day) -> Totals {
        let mut wanted = activity.settings.totals_in_use();
        wanted.extend([Total::AllDays, Total::MonthDays]);
        wanted
            .extend(activity.carried.iter().flat_map(|carried| carried.planes.keys()).map(|(total, _)| total.clone()));
        Totals::count(activity, wanted, activity.carried.as_ref().map_or(last, |carried| carried.through.max(last)))
    }

    pub fn to_cache(activity: &Activity, through: Day) -> Totals {
        Totals::count(activity, activity.settings.totals_in_use(), through)
    }
}

impl Activity {
    /// The day through which totals should be cached, unless they are already or it would not pay.
    pub fn totals_due(&self, today: Day) -> Option<Day> {
        let through = today - CACHE_LAG_DAYS;
        let is_long = || self.recorded_days(Day::FIRST.through(through)).nth(SHORT_HISTORY_DAYS).is_some();
        (!self.totals_cache.is_exact_through(through) && !self.is_carried(through) && is_long()).then_some(through)
    }
}
