//! The grants that count against a streak.
//!
//! A grant *lies* on the last day that it has counted. That is its own day, unless it is a make-up's and has counted the
//! run after it. However runs are cut and joined later, one that has any of its days either holds it, or ends before it.

use super::{due::GrantTerms, reward::Reward, used::PaidCount};
use crate::ledger::{
    Day, DayRange, History, Mark,
    streaks::total::{Run, Total},
};

impl Reward {
    /// The grants that lie on some days are those with the first mark, less the second, and the third.
    fn grant_marks(&self) -> [Mark; 3] {
        let key = || self.key().clone();
        [Mark::Reward(key()), Mark::CountedAhead(key(), false), Mark::CountedAhead(key(), true)]
    }

    /// `None` if its thresholds were never edited.
    fn edition_mark(&self) -> Option<Mark> {
        (self.past.edition > 0).then(|| Mark::Edition(self.key().clone(), self.past.edition))
    }

    /// Those that are counted over a run.
    pub(super) fn run_marks(&self) -> impl Iterator<Item = Mark> {
        self.grant_marks().into_iter().chain(self.edition_mark())
    }

    fn streak_count(&self) -> PaidCount {
        let streak = Some((self.unit.is_some(), self.past.edition));
        PaidCount { reward: self.key().clone(), is_monthly: false, first: self.days().first, streak }
    }
}

impl History<'_> {
    /// The last signed day of the run that signing `day` makes, or the end of its last week. It is `last` at most.
    fn end_of_run(&self, reward: &Reward, day: Day, last: Day) -> Day {
        let Some(rule) = self.weeks_of(reward) else {
            let later = self.total_after(&Total::STREAK, day, last);
            return self.signed_days((day + 1).through(last)).take(later as usize).last().unwrap_or(day);
        };
        let week = day.week(rule.starts);
        (week.last + 7 * self.weeks_around(&reward.own(Total::WeeksInRun(rule)), week, last).1 as i32).min(last)
    }

    /// The days with the mark in the run that holds `day`, and ends with `end`.
    fn marks_in_run(&self, reward: &Reward, mark: Mark, day: Day, end: Day) -> u32 {
        let Some(rule) = self.weeks_of(reward) else {
            let own = u32::from(self.has(day, mark.clone()));
            let (earlier, later) = self.total_around(&reward.own(Total::MarksInRun(Run::Streak, mark)), day, end);
            return earlier + own + later;
        };
        let week = day.week(rule.starts);
        let (earlier, later) = self.weeks_around(&reward.own(Total::MarksInWeeks(rule, mark.clone())), week, end);
        earlier + self.total_through(&reward.own(Total::WeekMarks(rule.starts, mark)), week.last.min(end)) + later
    }

    /// The day that each grant lies on, from the earliest on.
    pub(in crate::ledger) fn lying_days(
        &self,
        reward: &Reward,
        days: DayRange,
    ) -> impl DoubleEndedIterator<Item = Day> {
        let grant_marks = reward.grant_marks();
        self.activity.recorded_days(days).flat_map(move |(day, marks)| {
            let [made, gone, come] = grant_marks.each_ref().map(|mark| self.is_in(marks.get(mark)));
            std::iter::repeat_n(day, usize::from(made && !gone) + usize::from(come))
        })
    }

    /// How many of the grants that lie after `end` the days after it cannot have earned alone. Those have counted
    /// earlier days, and were cut off from them since.
    fn grants_reaching_back(&self, reward: &Reward, end: Day, later_grants: &[Day]) -> u32 {
        let later = self.activity.recorded_days((end + 1).through(Day::LAST));
        let was_signed = |day: &Day| self.signed(*day) || self.has(*day, Mark::WasSigned);
        let mut steps = Vec::from_iter(later.map(|(day, _)| day).filter(was_signed));
        if let Some(rule) = self.weeks_of(reward) {
            let weeks = steps.chunk_by(|one, next| one.week(rule.starts) == next.week(rule.starts));
            steps = weeks
                .filter(|days| days.len() >= rule.days.into())
                .map(|days| days[0].week(rule.starts).first)
                .collect();
        }
        let lacking = |(grants, day): (u32, &Day)| {
            let count = steps.partition_point(|step| step <= day) as u32;
            // They earn the most either as one run, or as many short ones.
            grants.saturating_sub(reward.thresholds_up_to(count).max(count / reward.reaches))
        };
        (1..).zip(later_grants).map(lacking).max().unwrap_or(0)
    }

    /// Each grant that counts against the run uses up one threshold. Those from before an edit together use up the
    /// thresholds to the count at the last of them.
    pub(super) fn used_of_run(&self, reward: &Reward, day: Day, last: Day) -> u32 {
        let end = self.end_of_run(reward, day, last);
        let later = Vec::from_iter(self.lying_days(reward, (end + 1).through(Day::LAST)));
        let reaching_back = if later.is_empty() { 0 } else { self.grants_reaching_back(reward, end, &later) };
        let [made, gone, come] = reward.grant_marks().map(|mark| self.marks_in_run(reward, mark, day, end));
        let all = (made + come).saturating_sub(gone);
        if all == 0 && self.has_uncounted_grant(reward, day, end) {
            return reaching_back + 1;
        }
        let Some(edition) = reward.edition_mark() else { return reaching_back + all };
        let since_edit = self.marks_in_run(reward, edition.clone(), day, end);
        if since_edit >= all {
            return reaching_back + since_edit;
        }
        // The count is kept for the latest grant only, which may lie in a later run.
        let has_the_latest = later.iter().all(|day| self.has(*day, edition.clone()));
        let kept = self.number.filter(|_| has_the_latest).and_then(|user| {
            Some(self.activity.paid_at(self.activity.count_before_edit(&reward.streak_count(), user)?, user))
        });
        reaching_back + since_edit + reward.used_by_grant_at(kept.unwrap_or(0))
    }

    /// A `from` that was moved into the dropped days counts none of them, but a grant of theirs is still the run's.
    fn has_uncounted_grant(&self, reward: &Reward, day: Day, end: Day) -> bool {
        let whole = || Reward { from: None, ..reward.clone() };
        reward.from.is_some_and(|from| self.has_dropped_grant_in(reward, from.through(day)))
            && self.marks_in_run(&whole(), Mark::Reward(reward.key().clone()), day, end) > 0
    }

    /// Dropped days that were uploaded again have come back without their grants, so they count as paid.
    pub(super) fn used_of_forgotten_days(&self, reward: &Reward, day: Day) -> u32 {
        let through =
            self.grants_forgotten_through().filter(|through| *through < day && !self.activity.is_carried(*through));
        let Some(through) = through else { return 0 };
        let (earlier, known) = match self.weeks_of(reward) {
            None => {
                (self.total_through(&reward.own(Total::STREAK), day - 1), self.count((through + 1).through(day - 1)))
            }
            Some(rule) => {
                let [then, now] = [through, day].map(|day| day.week(rule.starts));
                let earlier = self.weeks_around(&reward.own(Total::WeeksInRun(rule)), now, day).0;
                (earlier, (then.last + 1).through(now.first - 1).len() as u32 / 7)
            }
        };
        if earlier > known { reward.used_by_grant_at(earlier - known) } else { 0 }
    }

    /// For a grant that signing `day` makes at that length of its run.
    pub(super) fn terms_in_run(&self, reward: &Reward, day: Day, last: Day, length: u32) -> GrantTerms {
        let end = self.end_of_run(reward, day, last);
        let own_step_ends = self.weeks_of(reward).map_or(day, |rule| day.week(rule.starts).last);
        // A mark counts once, so a day that holds a grant already passes this one on to the day before.
        let mut counted = (own_step_ends + 1).through(end).days().rev().filter(|day| self.signed(*day));
        let lies_on = counted.find(|day| self.lying_days(reward, day.through(*day)).next().is_none());
        let is_latest = self.lying_days(reward, (end + 1).through(Day::LAST)).next().is_none();
        GrantTerms {
            count: is_latest.then(|| (reward.streak_count(), length)),
            lies_on,
            edition: reward.past.edition,
            ..GrantTerms::default()
        }
    }
}
