//! The rewards that signing a day would grant a user.

use std::cell::LazyCell;

use compact_str::CompactString;

use super::{
    reward::{Measure, Reward},
    used::PaidCount,
};
use crate::ledger::{
    BitmapKey, Day, History, Mark,
    streaks::total::{Total, WeekRule},
};

/// What a grant was made at, beside its reward and its day.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GrantTerms {
    /// The place of its payload among those that the reward has had.
    pub payload: u32,
    /// The count of days that it uses up the thresholds of, and the user's value of it.
    pub count: Option<(PaidCount, u32)>,
    /// The day that a streak's grant lies on, if that is after its own.
    pub lies_on: Option<Day>,
    /// For a streak, how often the reward's thresholds had been edited.
    pub edition: u32,
    /// As in `Mark::Reuse`.
    pub reuse: u32,
}

impl History<'_> {
    /// The keys of the rewards that signing `day`, which is not signed yet, would grant.
    pub(in crate::ledger) fn rewards_due(&self, day: Day) -> (Vec<CompactString>, Vec<GrantTerms>) {
        let rewards = self.activity.settings.rewards.iter();
        let taken = LazyCell::new(|| self.grant_ids_merged_away(day));
        let due = |reward: &Reward| {
            let terms = self.grant_for(reward, day)?;
            Some((reward.key().clone(), GrantTerms { reuse: self.next_reuse(day, reward.key(), &taken), ..terms }))
        };
        rewards.filter_map(due).unzip()
    }

    pub(super) fn grant_for(&self, reward: &Reward, day: Day) -> Option<GrantTerms> {
        // Whether the user has had a dropped day's rewards is no longer known.
        let is_unknown = self.activity.is_carried(day) || self.grants_forgotten_through() >= Some(day);
        if is_unknown || !reward.days().contains(day) || !self.may_earn(reward) {
            return None;
        }
        let last = self.last_day_if_signed(reward, day).filter(|last| day <= *last)?;
        let (before, after) = self.measure(reward, day, last);
        let is_due = reward.thresholds_up_to(after) > reward.thresholds_up_to(before)
            && !self.has_grant(reward, day)
            && reward.thresholds_up_to(after) > self.used(reward, day, last);
        let terms = is_due.then(|| match reward.count_on(day) {
            Some(count) => GrantTerms { count: Some((count, after)), ..GrantTerms::default() },
            None => self.terms_in_run(reward, day, last, after),
        })?;
        Some(GrantTerms { payload: reward.payload_number(), ..terms })
    }

    /// A day that was cleared keeps its grant, and cannot have a second, which would have the same id.
    pub(super) fn has_grant(&self, reward: &Reward, day: Day) -> bool {
        self.has(day, Mark::Reward(reward.key().clone()))
    }

    pub(super) fn may_earn(&self, reward: &Reward) -> bool {
        let is_in_segment = reward.segment.as_ref().zip(self.shared).is_none_or(|(name, shared)| {
            shared.bitmaps.stored(BitmapKey::from(name)).is_some_and(|segment| self.is_in(&segment.bits))
        });
        is_in_segment && !(reward.once && self.has_ever_had(reward))
    }

    /// The days that were forgiven since the user's last sign-in, and have joined two of their runs.
    pub(in crate::ledger) fn joining_days(&self) -> impl Iterator<Item = Day> {
        self.activity.joins().filter(|(_, users)| self.is_in(users)).map(|(day, _)| day)
    }

    /// The longest of the runs that those days have joined into the one before `day`, which is `whole` days long.
    fn longest_part(&self, reward: &Reward, day: Day, whole: u32) -> u32 {
        let (mut longest, mut before) = (0, 0);
        for joining in self.joining_days().filter(|joining| (reward.days().first..day).contains(joining)) {
            let up_to = self.total_through(&reward.own(Total::STREAK), joining);
            if up_to + self.count((joining + 1).through(day - 1)) == whole {
                (longest, before) = (longest.max(up_to.saturating_sub(before)), up_to);
            }
        }
        longest.max(whole - before)
    }

    pub(super) fn weeks_of(&self, reward: &Reward) -> Option<WeekRule> {
        reward.unit.and_then(|_| self.activity.settings.week_rule())
    }

    /// The user's first signed day ever. If that was dropped while no reward asked for it, it counts as long ago.
    pub(super) fn first_day_ever(&self, not_before: Day) -> Option<Day> {
        let carried = self
            .activity
            .carried
            .as_ref()
            .zip(self.number)
            .filter(|(carried, user)| carried.of_user(&Total::AllDays, *user) > 0);
        match carried {
            Some((carried, user)) => {
                Some(Day::FIRST + carried.of_user(&Total::FirstDay, user).saturating_sub(1) as i32)
            }
            None => self.signed_days(not_before.through(Day::LAST)).next(),
        }
    }

    /// The last day that counts towards the reward once `day` is signed. `None` if the user is no newcomer by then.
    fn last_day_if_signed(&self, reward: &Reward, day: Day) -> Option<Day> {
        let Some(within_days) = reward.within_days else { return Some(reward.days().last) };
        let (earliest, all) = (day - (within_days as i32 - 1), self.total_through(&Total::AllDays, Day::LAST));
        // Counting tells most users from newcomers, so that nobody's first day has to be sought in a long history.
        let carried = self
            .activity
            .carried
            .as_ref()
            .zip(self.number)
            .map_or(0, |(carried, user)| carried.of_user(&Total::AllDays, user));
        if all > within_days + self.count((day + 1).through(Day::LAST))
            || carried == 0 && all > self.count(earliest.through(Day::LAST))
        {
            return None;
        }
        let first = self.first_day_ever(earliest).map_or(day, |first| first.min(day));
        Some(reward.days().last.min(first + (within_days as i32 - 1)))
    }

    /// The reward's measure before and after `day` is signed. Days after `last` do not count.
    pub(super) fn measure(&self, reward: &Reward, day: Day, last: Day) -> (u32, u32) {
        let one_more = |before: u32| (before, before + 1);
        match (reward.when, self.weeks_of(reward)) {
            (Measure::TotalDays, _) => one_more(self.total_through(&reward.own(Total::AllDays), last)),
            (Measure::MonthDays, _) => {
                one_more(self.total_through(&reward.own(Total::MonthDays), day.month().last.min(last)))
            }
            (Measure::Streak, None) => {
                let (earlier, later) = self.total_around(&reward.own(Total::STREAK), day, last);
                // Missing a day off does not break a streak, so the days before and after it were already one run.
                let seen = self.longest_part(reward, day, earlier);
                let before = if self.is_required(day) { seen.max(later) } else { seen + later };
                (before, earlier + later + 1)
            }
            (Measure::Streak, Some(rule)) => {
                let week = day.week(rule.starts);
                if self.total_through(&reward.own(Total::WeekDays(rule.starts)), week.last.min(last)) + 1
                    != u32::from(rule.days)
                {
                    return (0, 0);
                }
                let (earlier, later) = self.weeks_around(&reward.own(Total::WeeksInRun(rule)), week, last);
                (earlier.max(later), earlier + later + 1)
            }
        }
    }
}
