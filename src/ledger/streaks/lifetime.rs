//! The facts of a user's whole time that outlive `keep_days`: how many days they signed, their first and their last,
//! and their longest streak. For the dropped days, these are carried.

use super::{total::Total, totals::Totals};
use crate::{
    bits::{Bits, Block, BlockNo, Counts},
    ledger::{Activity, Day, DayRange, History, Mark},
};

/// The bits of a total that stands for a day.
pub(super) const DAY_BITS: usize = 17;

impl Total {
    pub(super) const LIFETIME: [Total; 6] = [
        Total::AllDays,
        Total::FirstDay,
        Total::FirstKnownDay,
        Total::LastDay,
        Total::LongestStreak,
        Total::OnlyMadeUp,
    ];

    /// How a day is held in a total, where 0 stands for none.
    pub(in crate::ledger) fn of_day(day: Day) -> u32 {
        day.number() as u32 + 1
    }
}

impl Totals {
    /// The day that one of the user's totals stands for.
    pub(in crate::ledger) fn day_of(&self, total: &Total, user: u64) -> Option<Day> {
        let number = self.of_user(total, user).checked_sub(1)?;
        Some(Day::FIRST + number.min(Day::LAST.number() as u32) as i32)
    }

    /// How many days the user signed, and within which.
    fn signed_days(&self, user: u64) -> (u32, DayRange) {
        let first = self.day_of(&Total::FirstDay, user).unwrap_or(Day::FIRST);
        (self.of_user(&Total::AllDays, user), first.through(self.day_of(&Total::LastDay, user).unwrap_or(self.through)))
    }

    pub(super) fn users_with(&self, total: &Total) -> Bits {
        let mut all = Bits::default();
        self.planes_of(total).for_each(|(_, users)| all.add_all(users));
        all
    }
}

/// Gives users, who have no day in `planes` yet, this one.
fn set_day(planes: &mut [Bits], users: &Bits, day: Day) {
    let with_a_1 = planes.iter_mut().enumerate().filter(|(bit, _)| Total::of_day(day) >> bit & 1 == 1);
    with_a_1.for_each(|(_, plane)| plane.add_all(users));
}

/// A set for each bit of everybody's total, from the lowest up. `None` for a total that is counted like a streak.
pub(super) fn planes_through(activity: &Activity, total: &Total, last: Day) -> Option<Vec<Bits>> {
    let (carried, days) = Totals::split(activity.carried.as_ref(), total, last);
    let users_with = |total: &Total| carried.map(|carried| carried.users_with(total)).unwrap_or_default();
    let signed_days = activity.marked_in(days, Mark::Signed);
    let mut planes = Vec::from_iter(activity.carried_planes(total).into_iter().cloned());
    match total {
        Total::FirstDay => {
            let mut seen = users_with(&Total::AllDays);
            for (day, signed) in signed_days {
                let new = signed.minus(&seen);
                set_day(&mut planes, &new, day);
                seen.add_all(&new);
            }
        }
        Total::FirstKnownDay => {
            let mut unknown =
                users_with(&Total::AllDays).minus(&users_with(&Total::FirstDay)).minus(&users_with(total));
            for (day, signed) in signed_days {
                set_day(&mut planes, &unknown.and(signed), day);
                unknown = unknown.minus(signed);
            }
        }
        Total::LastDay => {
            let (mut later, mut seen) = (vec![Bits::default(); DAY_BITS], Bits::default());
            for (day, signed) in signed_days.rev() {
                let new = signed.minus(&seen);
                set_day(&mut later, &new, day);
                seen.add_all(&new);
            }
            later.iter_mut().zip(&planes).for_each(|(later, earlier)| later.add_all(&earlier.minus(&seen)));
            planes = later;
        }
        Total::OnlyMadeUp => {
            let mut users = Bits::default();
            activity.marked_in(days, Mark::MadeUp).for_each(|(_, made_up)| users.add_all(made_up));
            users = users.minus(&users_with(&Total::AllDays));
            users.add_all(&users_with(total));
            for (day, signed) in signed_days {
                users = users.minus(&users.and(signed).minus(activity.marked(day, &Mark::MadeUp)));
            }
            planes = vec![users];
        }
        _ => return None,
    }
    Some(planes)
}

/// The users who signed a day that has been dropped.
pub struct EarlierUsers<'a> {
    all: Vec<&'a Bits>,
    first_days: Vec<&'a Bits>,
    left_out: &'a Bits,
    through: Day,
}

impl<'a> EarlierUsers<'a> {
    pub fn of(activity: &'a Activity, without_make_ups: bool) -> EarlierUsers<'a> {
        EarlierUsers {
            all: activity.signed_before_kept_days().collect(),
            first_days: activity.carried_planes(&Total::FirstDay),
            left_out: if without_make_ups { activity.carried_planes(&Total::OnlyMadeUp)[0] } else { Bits::EMPTY },
            through: activity.carried.as_ref().map_or(Day::FIRST - 1, |carried| carried.through),
        }
    }

    /// True if `before` gives all of them.
    pub fn are_all_before(&self, day: Day) -> bool {
        self.through < day
    }

    /// Those of a block who signed before that day.
    pub fn before(&self, day: Day, block: BlockNo) -> Block<'a> {
        let all = Block::union(self.all.iter().map(|users| users.block(block))).minus(&self.left_out.block(block));
        if self.are_all_before(day) {
            return all;
        }
        let first_days = Counts::of([]).plus(self.first_days.iter().map(|users| users.block(block)));
        all.minus(&first_days.at_least(Total::of_day(day.max(Day::FIRST))))
    }
}

impl Activity {
    /// A set for each of the lowest `DAY_BITS` of a carried total, from the lowest up.
    pub(in crate::ledger) fn carried_planes(&self, total: &Total) -> Vec<&Bits> {
        let plane = |bit| self.carried.as_ref()?.planes.get(&(total.clone(), bit));
        (0..DAY_BITS as u8).map(|bit| plane(bit).unwrap_or(Bits::EMPTY)).collect()
    }
}

/// One user's signed days, the dropped ones too.
pub(in crate::ledger) struct Lifetime {
    pub total_days: u32,
    pub first_day: Option<Day>,
    pub last_day: Option<Day>,
}

impl History<'_> {
    pub(in crate::ledger) fn lifetime(&self) -> Lifetime {
        let cached = self.cached_lifetime();
        let signed = Vec::from_iter(
            self.signed_days(cached.map_or(DayRange::ALL, |known| (known.through + 1).through(Day::LAST))),
        );
        let carried = cached.or(self.activity.carried.as_ref()).zip(self.number);
        let day = |total| carried.and_then(|(carried, user)| carried.day_of(&total, user));
        // A dropped day that is signed again may be among those that are carried.
        let again = signed.partition_point(|day| self.activity.is_carried(*day));
        let dropped = carried.map_or((0, DayRange::ALL), |(carried, user)| carried.signed_days(user));
        let again_days = signed[..again].last().map_or(DayRange::ALL, |last| signed[0].through(*last));
        let first = day(Total::FirstDay).or_else(|| day(Total::FirstKnownDay));
        Lifetime {
            total_days: least_days_of([dropped, (again as u32, again_days)]) + (signed.len() - again) as u32,
            first_day: first.into_iter().chain(signed.first().copied()).min(),
            last_day: day(Total::LastDay).max(signed.last().copied()),
        }
    }

    pub(in crate::ledger) fn total_days(&self) -> u32 {
        self.lifetime().total_days
    }
}

/// The fewest days that two counts can stand for together, each of days within its range.
fn least_days_of([(a, days_of_a), (b, days_of_b)]: [(u32, DayRange); 2]) -> u32 {
    a.saturating_add(b) - a.min(b).min(days_of_a.overlap(days_of_b).len() as u32)
}

/// One of the totals of two histories that become one, such as those of two users. `user` is the number in each.
///
/// Which of the dropped days both had signed is no longer known, so a count is the least that it can be.
pub(in crate::ledger) fn united(both: [&Totals; 2], user: u64, total: &Total) -> u32 {
    let with_days = || both.into_iter().filter(|one| one.of_user(&Total::AllDays, user) > 0);
    let least = |total| with_days().map(|one| one.of_user(total, user)).min().unwrap_or(0);
    let [a, b] = both.map(|one| one.of_user(total, user));
    match total {
        Total::FirstDay | Total::OnlyMadeUp => least(total),
        Total::FirstKnownDay if least(&Total::FirstDay) > 0 => 0,
        Total::FirstKnownDay => {
            let known = both.into_iter().flat_map(|one| [&Total::FirstDay, total].map(|day| one.of_user(day, user)));
            known.filter(|day| *day > 0).min().unwrap_or(0)
        }
        Total::AllDays => least_days_of(both.map(|one| one.signed_days(user))),
        _ => a.max(b),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_day_fits_in_a_total() {
        assert_eq!(Total::of_day(Day::LAST + 1) >> DAY_BITS, 0);
    }
}
