//! Everybody's totals: the current streaks for a leaderboard, and the totals that are carried.

use std::collections::BTreeSet;

use compact_str::CompactString;

use super::{
    days_backwards::TotalOfEveryone,
    lifetime::{self, DAY_BITS},
    total::Total,
    totals::Totals,
    weeks::WeeksOfEveryone,
};
use crate::{
    bits::{Bits, BlockNo, Counts, Scan, StopFlag},
    ledger::{
        Activity, Day, Mark, Timestamp,
        rewards::reward::{Measure, Reward},
        sets::inputs::Inputs,
    },
};

/// Everybody's current streak, as bit-sliced counters.
pub struct Streaks {
    streaks: TotalOfEveryone,
    inputs: Inputs,
}

impl Streaks {
    pub fn of(activity: &Activity, now: Timestamp) -> Streaks {
        let mut inputs = Inputs::default();
        Streaks { streaks: TotalOfEveryone::current_streak(&mut inputs, activity, now), inputs }
    }

    pub fn scan(&self, stop: &StopFlag) -> Scan {
        Scan::over(&self.inputs.0, stop)
    }

    /// Streaks shorter than `least` may be counted as 0.
    pub fn counts(&self, block: BlockNo, least: u32) -> Counts {
        self.streaks.counts(&self.inputs, block, least)
    }
}

/// A set for each bit of everybody's total, from the lowest up.
fn planes_through(activity: &Activity, total: &Total, last: Day) -> Vec<Bits> {
    if let Total::LastGrant(reward) = total {
        return last_grants(activity, reward, last);
    }
    if let Some(planes) = lifetime::planes_through(activity, total, last) {
        return planes;
    }
    let (mut inputs, stop) = (Inputs::default(), StopFlag::default());
    if *total == Total::LongestStreak {
        let streaks = TotalOfEveryone::through(&mut inputs, activity, &Total::STREAK, last);
        let carried = inputs.add_planes(activity.carried.iter().flat_map(|carried| carried.planes_of(total)));
        return Scan::over(&inputs.0, &stop).collect_counts(|block| {
            let before = Counts::of([]).plus(carried.iter().map(|plane| inputs.block(*plane, block)));
            streaks.highest(&inputs, block).max(&before)
        });
    }
    if let Some(weeks) = WeeksOfEveryone::through(&mut inputs, activity, total, last) {
        return Scan::over(&inputs.0, &stop).collect_counts(|block| weeks.counts(&inputs, block));
    }
    let days = TotalOfEveryone::through(&mut inputs, activity, total, last);
    Scan::over(&inputs.0, &stop).collect_counts(|block| days.counts(&inputs, block, 0))
}

fn last_grants(activity: &Activity, reward: &CompactString, last: Day) -> Vec<Bits> {
    let total = Total::LastGrant(reward.clone());
    let (carried, days) = Totals::split(activity.carried.as_ref(), &total, last);
    let mut planes = vec![Bits::default(); DAY_BITS];
    carried
        .iter()
        .flat_map(|carried| carried.planes_of(&total))
        .for_each(|(bit, users)| planes[usize::from(bit)] = users.clone());
    for (day, granted) in activity.marked_in(days, Mark::Reward(reward.clone())) {
        for (bit, plane) in planes.iter_mut().enumerate() {
            if (day.number() + 1) >> bit & 1 == 1 { plane.add_all(granted) } else { plane.remove_all(granted) }
        }
    }
    planes
}

impl Totals {
    pub(super) fn count(activity: &Activity, wanted: BTreeSet<Total>, through: Day) -> Totals {
        let mut totals = Totals::new(through);
        for total in wanted {
            let planes = (0..).zip(planes_through(activity, &total, through));
            totals.planes.extend(
                planes.filter(|(_, users)| !users.is_empty()).map(|(bit, users)| ((total.clone(), bit), users.warm())),
            );
        }
        totals
    }

    /// What to carry when the days through `last` are dropped. It is more than today's rewards count, so that a reward
    /// that is added later, or put back, finds its totals too.
    pub(in crate::ledger) fn to_carry(activity: &Activity, last: Day) -> Totals {
        let mut wanted = activity.settings.totals_in_use();
        wanted.extend(Total::LIFETIME.into_iter().chain([Total::MonthDays]));
        // One that is put back before its last day finds its totals too.
        let removed = activity.settings.removed_rewards.iter().filter(|reward| reward.days().last > last);
        for reward in activity.settings.rewards.iter().chain(removed) {
            wanted.extend(reward.totals_in_use(activity.settings.week_rule()));
            // If `from` is cleared, the days before it count again, and so must their grants.
            wanted.extend(Reward { from: None, ..reward.clone() }.totals_in_use(activity.settings.week_rule()));
            wanted.extend((reward.when == Measure::MonthDays).then(|| reward.own(Total::MonthDays)));
            wanted.extend((!reward.once).then(|| Total::LastGrant(reward.key().clone())));
        }
        let carried = activity.carried.iter().flat_map(|carried| carried.planes.keys()).map(|(total, _)| total);
        wanted.extend(carried.filter(|total| total.is_lasting()).cloned());
        let through = activity.carried.as_ref().map_or(last, |carried| carried.through.max(last));
        Totals::count(&activity.carrying_days_signed_again(), wanted, through)
    }
}
