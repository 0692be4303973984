//! Counts one user's totals: from the latest totals that are known, through the recorded days since.
//!
//! `days_backwards.rs` counts the same for many users at once, and a test checks that the two agree.

use super::{
    total::{Run, Total},
    totals::Totals,
};
use crate::ledger::{Day, DayRange, History, Mark, core::day_marks::DayMarks};

impl History<'_> {
    /// The total as it stands at the end of `last`. For a day that has been dropped, it is what is carried.
    pub(in crate::ledger) fn total_through(&self, total: &Total, last: Day) -> u32 {
        let Some(user) = self.number else { return 0 };
        let (known, days) = Totals::split(self.known_totals(total, last), total, last);
        let recorded = self.activity.recorded_days(days).rev();
        let (count, reached) = self.count_until_broken(total, days.last + 1, recorded);
        let reaches_known = |day| !total.is_of_a_run() || !self.is_ever_on_duty(days.first.through(day - 1));
        match (known, reached) {
            (Some(known), Some(day)) if reaches_known(day) => count + known.of_user(total, user),
            _ => count,
        }
    }

    /// The latest totals that a count through `last` can start from.
    pub(in crate::ledger) fn known_totals(&self, total: &Total, last: Day) -> Option<&Totals> {
        let cached = self.number.and_then(|user| self.activity.totals_cache.get(total, user));
        cached.filter(|cached| cached.through <= last).or(self.activity.carried.as_ref())
    }

    /// The total of the run that ends just before `day`, and of the one that starts just after it, as far as `last`.
    pub(in crate::ledger) fn total_around(&self, total: &Total, day: Day, last: Day) -> (u32, u32) {
        (self.total_through(total, day - 1), self.total_after(total, day, last))
    }

    pub(in crate::ledger) fn total_after(&self, total: &Total, day: Day, last: Day) -> u32 {
        self.count_until_broken(total, day, self.activity.recorded_days((day + 1).through(last))).0
    }

    pub(in crate::ledger) fn longest_streak(&self) -> u32 {
        let (carried, days) =
            Totals::split(self.cached_lifetime().or(self.activity.carried.as_ref()), &Total::STREAK, Day::LAST);
        let of_dropped = |total| carried.zip(self.number).map_or(0, |(carried, user)| carried.of_user(&total, user));
        let signed_again = self.activity.carried.as_ref().map(|carried| Day::FIRST.through(carried.through));
        let among_dropped = signed_again.map_or(0, |days| self.longest_streak_in(days, 0));
        self.longest_streak_in(days, of_dropped(Total::STREAK)).max(of_dropped(Total::LongestStreak)).max(among_dropped)
    }

    /// `streak` is that of the day before them.
    fn longest_streak_in(&self, days: DayRange, mut streak: u32) -> u32 {
        let (mut longest, mut previous) = (streak, days.first - 1);
        for (day, marks) in self.activity.recorded_days(days) {
            if streak > 0 && self.breaks(previous, day, marks) {
                streak = 0;
            }
            if self.is_in(marks.get(&Mark::Signed)) {
                streak += 1;
                longest = longest.max(streak);
            }
            previous = day;
        }
        longest
    }

    /// Counts along `days`, which lead away from `start` in either direction. Also gives the last day that it reached,
    /// unless the total's run broke before that.
    fn count_until_broken<'a>(
        &self,
        total: &Total,
        start: Day,
        days: impl Iterator<Item = (Day, &'a DayMarks)>,
    ) -> (u32, Option<Day>) {
        let (counted, mut count, mut previous) = (total.counted_mark(), 0, start);
        let first = if let Total::Since(first, _) = total { *first } else { Day::FIRST };
        for (day, marks) in days {
            if total.is_of_a_run() && self.breaks(previous, day, marks) {
                return (count, None);
            }
            count += u32::from(day >= first && self.is_in(marks.get(&counted)));
            previous = day;
        }
        (count, Some(previous))
    }

    /// True if the user missed `day`, or one of the days between it and `previous`, on which nothing is recorded.
    fn breaks(&self, previous: Day, day: Day, marks: &DayMarks) -> bool {
        let missed_day = || {
            !self.is_in(marks.get(&Mark::Signed)) && self.is_on_duty(day) && !self.has_any(marks, Run::BRIDGING_MARKS)
        };
        self.is_ever_on_duty(DayRange::between(previous, day)) || missed_day()
    }

    fn has_any(&self, day: &DayMarks, marks: &[Mark]) -> bool {
        marks.iter().any(|mark| self.is_in(day.get(mark)))
    }
}
