//! One user's rewards: those that were granted, and those that signing a day would grant.

use compact_str::CompactString;
use serde::Serialize;
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use crate::ledger::{Day, History, LastingSet, Mark, Measure, Reward, Run, SetKey, Total};

#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub struct Grant {
    /// Stable, and unique within this service: pay out by it.
    #[schema(example = "5f0c1e0b7a3d4c6e9b8a7f6e5d4c3b2a")]
    pub id: String,
    #[schema(value_type = String, example = "week")]
    pub name: CompactString,
    /// True if this call granted it.
    pub is_new: bool,
}

impl History<'_> {
    /// The rewards granted for a day, in the order of the settings.
    pub(super) fn rewards(&self, day: Day) -> Vec<CompactString> {
        let granted = self.activity.rewards_on(day).filter(|(_, users)| self.is_in(users));
        let mut names: Vec<_> = granted.map(|(name, _)| name.clone()).collect();
        names.sort_by_key(|name| self.activity.settings.rewards.iter().position(|reward| reward.name == *name));
        names
    }

    /// A grant's id is a digest of what was granted to whom, so it is the same on every replica and after a restore.
    pub fn grants(&self, day: Day, new: &[CompactString]) -> Vec<Grant> {
        let grant = |name: CompactString| {
            let digest = Sha256::digest(format!("{}\n{}\n{day}\n{name}", self.activity.name, self.id));
            let id = digest[..16].iter().fold(0u128, |id, &byte| id << 8 | u128::from(byte));
            Grant { id: format!("{id:032x}"), is_new: new.contains(&name), name }
        };
        self.rewards(day).into_iter().map(grant).collect()
    }

    /// The rewards that signing `day`, which is not signed yet, would grant.
    pub(in crate::ledger) fn rewards_due(&self, day: Day, today: Day) -> Vec<CompactString> {
        // Whether the user has had a dropped day's rewards is no longer known.
        if self.activity.is_carried(day) {
            return Vec::new();
        }
        let mut measured = [None; 3];
        let mut due = Vec::new();
        for reward in &self.activity.settings.rewards {
            let (before, after) = *measured[reward.when as usize].get_or_insert_with(|| self.measure(reward.when, day));
            let crosses_threshold = reward.thresholds_up_to(after) > reward.thresholds_up_to(before);
            if crosses_threshold && !self.is_paid_already(reward, day, today, after) {
                due.push(reward.name.clone());
            }
        }
        due
    }

    /// A measure before and after `day` is signed.
    fn measure(&self, measure: Measure, day: Day) -> (u32, u32) {
        let one_more = |before: u32| (before, before + 1);
        match measure {
            Measure::TotalDays => one_more(self.total_through(&Total::AllDays, Day::LAST)),
            Measure::MonthDays => one_more(self.total_through(&Total::MonthDays, day.month().last)),
            Measure::Streak => {
                let (earlier, later) = self.total_around(&Total::STREAK, day, Day::LAST);
                // Missing a day off does not break a streak, so the days before and after it were already one run.
                let before = if self.is_required(day) { earlier.max(later) } else { earlier + later };
                (before, earlier + later + 1)
            }
        }
    }

    /// `measure` is the reward's measure once `day` is signed.
    fn is_paid_already(&self, reward: &Reward, day: Day, today: Day, measure: u32) -> bool {
        let ever_earned = || self.is_in(self.activity.set(&SetKey::Lasting(LastingSet::Earned(reward.name.clone()))));
        let whole_run = |total: Total, last| {
            let (earlier, later) = self.total_around(&total, day, last);
            earlier + later
        };
        let has_all_its_grants = |&run: &Run| {
            let days = match run {
                Run::Streak => measure,
                // Leave that is yet to come does not lengthen this run. And it is never shorter than the streak, even if
                // days were dropped before the reward was added, when only the streak was carried.
                Run::Uncorrected => measure.max(whole_run(Total::DaysInRun(run), today) + 1),
            };
            whole_run(Total::GrantsInRun(run, reward.name.clone()), Day::LAST) >= reward.thresholds_up_to(days)
        };
        self.has(day, Mark::Reward(reward.name.clone()))
            || (reward.once && ever_earned())
            || reward.limiting_runs().iter().any(has_all_its_grants)
    }
}
