//! A reward: what it counts, at which counts it is granted, and what a grant gives.

use std::sync::Arc;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    ledger::{Day, DayRange, Run, Total, WeekRule},
    limits,
};

/// What a reward counts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Streak,
    MonthDays,
    TotalDays,
}

/// What a streak is counted in, if not in days.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Week,
}

pub type Payload = Arc<serde_json::Value>;

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Reward {
    #[schema(value_type = String, example = "week")]
    pub name: CompactString,
    pub when: Measure,
    /// The first threshold.
    #[schema(example = 7)]
    pub reaches: u32,
    /// The distance between further thresholds.
    pub every: Option<u32>,
    /// Granted at most once to a user.
    pub once: bool,
    /// Only the days from `from` to `to` count towards it, and earn it.
    pub from: Option<Day>,
    pub to: Option<Day>,
    /// Only this many calendar days count, from the user's first signed day ever.
    pub within_days: Option<u32>,
    /// Any JSON, which grants and previews carry.
    #[schema(value_type = Option<Value>)]
    pub payload: Option<Payload>,
    /// A grant also gives this many freezes, or as many as fit.
    pub freezes: u8,
    /// `week` makes a `streak` reward count `week_streak`.
    #[schema(value_type = Option<String>)]
    pub unit: Option<Unit>,
}

/// A reward as a request gives it. A field that the first release lacked keeps the value that the reward of this name
/// has, unless it is given. `Some(None)` clears one.
#[derive(Clone, Debug)]
pub struct RewardPatch {
    pub name: CompactString,
    pub when: Measure,
    pub reaches: u32,
    pub every: Option<u32>,
    pub once: bool,
    pub from: Option<Option<Day>>,
    pub to: Option<Option<Day>>,
    pub within_days: Option<Option<u32>>,
    pub payload: Option<Option<Payload>>,
    pub freezes: Option<u8>,
    pub unit: Option<Option<Unit>>,
}

impl RewardPatch {
    pub(super) fn applied_to(self, rewards: &[Reward]) -> Reward {
        let old = rewards.iter().find(|old| old.name == self.name).cloned();
        let old = old.unwrap_or_else(|| Reward::new("", self.when, self.reaches));
        Reward {
            name: self.name,
            when: self.when,
            reaches: self.reaches,
            every: self.every,
            once: self.once,
            from: self.from.unwrap_or(old.from),
            to: self.to.unwrap_or(old.to),
            within_days: self.within_days.unwrap_or(old.within_days),
            payload: self.payload.unwrap_or(old.payload),
            freezes: self.freezes.unwrap_or(old.freezes),
            // A client that knows of no unit can still make the reward count something else.
            unit: self.unit.unwrap_or(old.unit.filter(|_| self.when == Measure::Streak)),
        }
    }
}

#[cfg(test)]
impl From<Reward> for RewardPatch {
    fn from(reward: Reward) -> RewardPatch {
        let Reward { name, when, reaches, every, once, from, to, within_days, payload, freezes, unit } = reward;
        RewardPatch {
            name,
            when,
            reaches,
            every,
            once,
            from: Some(from),
            to: Some(to),
            within_days: Some(within_days),
            payload: Some(payload),
            freezes: Some(freezes),
            unit: Some(unit),
        }
    }
}

impl Reward {
    pub fn new(name: &str, when: Measure, reaches: u32) -> Reward {
        let (every, once, from, to, within_days, payload, freezes, unit) = Default::default();
        Reward { name: name.into(), when, reaches, every, once, from, to, within_days, payload, freezes, unit }
    }

    /// Gives the field that is wrong, and why.
    pub(super) fn check(&self, has_weeks: bool) -> Result<(), (&'static str, String)> {
        let payload_bytes = self.payload.as_ref().map_or(0, |payload| payload.to_string().len());
        let (name_chars, range_days) = (limits::NAME_CHARS, limits::RANGE_DAYS);
        Err(match () {
            () if !(1..=name_chars).contains(&self.name.chars().count()) || self.name.chars().any(char::is_control) => {
                ("name", format!("use 1 to {name_chars} characters, and no control character"))
            }
            () if self.reaches == 0 => ("reaches", "must be at least 1".into()),
            () if self.every == Some(0) => ("every", "must be at least 1".into()),
            () if self.days().len() == 0 => ("from", "is after `to`".into()),
            () if self.within_days.is_some_and(|days| !(1..=range_days).contains(&(days as usize))) => {
                ("within_days", format!("use 1 to {range_days}, or null"))
            }
            () if payload_bytes > limits::PAYLOAD_BYTES => {
                ("payload", format!("it has {payload_bytes} bytes as JSON, and the limit is {}", limits::PAYLOAD_BYTES))
            }
            () if self.freezes > limits::FREEZES => ("freezes", format!("is at most {}", limits::FREEZES)),
            () if self.unit.is_some() && self.when != Measure::Streak => ("unit", "goes with `when: streak`".into()),
            () if self.unit.is_some() && !has_weeks => {
                ("unit", "counting weeks needs the setting `days_per_week`".into())
            }
            () => return Ok(()),
        })
    }

    /// The days from `from` to `to`.
    pub fn days(&self) -> DayRange {
        self.from.unwrap_or(Day::FIRST).through(self.to.unwrap_or(Day::LAST))
    }

    /// How many thresholds lie at or below `value`.
    pub fn thresholds_up_to(&self, value: u32) -> u32 {
        value.checked_sub(self.reaches).map_or(0, |beyond| 1 + self.every.map_or(0, |every| beyond / every))
    }

    /// The lowest threshold above `value`.
    pub fn threshold_above(&self, value: u32) -> Option<u32> {
        match self.thresholds_up_to(value) {
            0 => Some(self.reaches),
            passed => self.every?.checked_mul(passed)?.checked_add(self.reaches),
        }
    }

    /// True if starting afresh never earns it sooner than going on does.
    pub fn never_pays_for_a_restart(&self) -> bool {
        self.every.is_some_and(|every| every <= self.reaches)
    }

    /// The runs of days that may hold no more grants of this reward than they have thresholds.
    pub fn limiting_runs(&self) -> &'static [Run] {
        match (self.when, self.unit) {
            // Days that were cleared must not earn such a reward again either.
            (Measure::Streak, None) if self.never_pays_for_a_restart() => &[Run::Streak, Run::Uncorrected],
            (Measure::Streak, None) => &[Run::Streak],
            _ => &[],
        }
    }

    /// The total, counted from this reward's first day. Whoever reads it must stop at the last.
    pub fn own(&self, total: Total) -> Total {
        total.since(self.days().first)
    }

    /// The totals that deciding on a grant reads, apart from the month's, which is never far to count.
    pub(super) fn totals_in_use(&self, weeks: Option<WeekRule>) -> Vec<Total> {
        let name = || self.name.clone();
        let mut own = Vec::from_iter((self.when == Measure::TotalDays).then_some(Total::AllDays));
        own.extend(
            self.limiting_runs().iter().flat_map(|&run| [Total::DaysInRun(run), Total::GrantsInRun(run, name())]),
        );
        if let Some(rule) = weeks.filter(|_| self.unit.is_some()) {
            own.extend([Total::WeeksInRun(rule), Total::WeekDays(rule.starts)]);
            own.extend([Total::GrantsInWeeks(rule, name()), Total::WeekGrants(rule.starts, name())]);
        }
        own.extend(self.within_days.map(|_| Total::Grants(name())));
        let own = own.into_iter().map(|total| self.own(total));
        own.chain(self.within_days.map(|_| Total::AllDays)).collect()
    }
}
