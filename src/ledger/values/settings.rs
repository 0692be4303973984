//! An activity's settings, and the rules that follow from them alone: the day, lateness, the work calendar, rewards.

use std::collections::BTreeSet;

use chrono::{NaiveDateTime, TimeDelta};
use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::ledger::{ClockTime, Day, DayRange, Punch, RedisView, Refusal, Run, Timestamp, Total, Zone};
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Weekday {
    Mon,
    Tue,
    Wed,
    Thu,
    Fri,
    Sat,
    Sun,
}

impl Weekday {
    pub const ALL: [Weekday; 7] = [Self::Mon, Self::Tue, Self::Wed, Self::Thu, Self::Fri, Self::Sat, Self::Sun];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, ToSchema)]
pub struct MakeUpRule {
    /// How many days before today can be made up.
    #[schema(example = 7)]
    pub window_days: u32,
    /// How many make-ups a user may make in a calendar month.
    #[schema(example = 3)]
    pub per_month: u32,
}

/// What a reward counts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Streak,
    MonthDays,
    TotalDays,
}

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
}

impl Reward {
    /// How many thresholds lie at or below `value`.
    pub fn thresholds_up_to(&self, value: u32) -> u32 {
        value.checked_sub(self.reaches).map_or(0, |beyond| 1 + self.every.map_or(0, |every| beyond / every))
    }

    /// The runs that may hold no more grants of this reward than they have thresholds.
    pub fn limiting_runs(&self) -> &'static [Run] {
        match (self.when, self.every) {
            // Starting afresh never earns such a reward sooner, so days that were cleared must not earn it again either.
            (Measure::Streak, Some(every)) if every <= self.reaches => &[Run::Streak, Run::Uncorrected],
            (Measure::Streak, _) => &[Run::Streak],
            (Measure::MonthDays | Measure::TotalDays, _) => &[],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Settings {
    pub time_zone: Zone,
    /// Before this time on the wall clock, it is still the day before.
    pub day_starts_at: ClockTime,
    /// A first punch after this time is late.
    pub late_after: Option<ClockTime>,
    #[schema(value_type = Vec<Weekday>)]
    pub workdays: BTreeSet<Weekday>,
    #[schema(value_type = Vec<Day>)]
    pub holidays: BTreeSet<Day>,
    #[schema(value_type = Vec<Day>)]
    pub extra_workdays: BTreeSet<Day>,
    pub make_up: MakeUpRule,
    /// The daily job drops all but this many days, today included.
    pub keep_days: Option<u32>,
    pub rewards: Vec<Reward>,
    pub redis_views: Vec<RedisView>,
}

/// The settings to change. `Some(None)` clears one.
#[derive(Clone, Debug, Default)]
pub struct SettingsPatch {
    pub time_zone: Option<Zone>,
    pub day_starts_at: Option<ClockTime>,
    pub late_after: Option<Option<ClockTime>>,
    pub workdays: Option<BTreeSet<Weekday>>,
    pub holidays: Option<BTreeSet<Day>>,
    pub extra_workdays: Option<BTreeSet<Day>>,
    pub make_up_window_days: Option<u32>,
    pub make_ups_per_month: Option<u32>,
    pub keep_days: Option<Option<u32>>,
    pub rewards: Option<Vec<Reward>>,
    pub redis_views: Option<Vec<RedisView>>,
}

impl Settings {
    pub fn new(time_zone: Zone) -> Settings {
        Settings {
            time_zone,
            day_starts_at: ClockTime::default(),
            late_after: None,
            workdays: Weekday::ALL.into(),
            holidays: BTreeSet::new(),
            extra_workdays: BTreeSet::new(),
            make_up: MakeUpRule::default(),
            keep_days: None,
            rewards: Vec::new(),
            redis_views: Vec::new(),
        }
    }

    pub fn patched(&self, patch: &SettingsPatch) -> Result<Settings, Refusal> {
        let (old, patch) = (self.clone(), patch.clone());
        let settings = Settings {
            time_zone: patch.time_zone.unwrap_or(old.time_zone),
            day_starts_at: patch.day_starts_at.unwrap_or(old.day_starts_at),
            late_after: patch.late_after.unwrap_or(old.late_after),
            workdays: patch.workdays.unwrap_or(old.workdays),
            holidays: patch.holidays.unwrap_or(old.holidays),
            extra_workdays: patch.extra_workdays.unwrap_or(old.extra_workdays),
            make_up: MakeUpRule {
                window_days: patch.make_up_window_days.unwrap_or(old.make_up.window_days),
                per_month: patch.make_ups_per_month.unwrap_or(old.make_up.per_month),
            },
            keep_days: patch.keep_days.unwrap_or(old.keep_days),
            rewards: patch.rewards.unwrap_or(old.rewards),
            redis_views: patch.redis_views.unwrap_or(old.redis_views),
        };
        settings.check().map(|()| settings)
    }

    pub(in crate::ledger) fn check(&self) -> Result<(), Refusal> {
        let invalid = |why: String| Err(Refusal::Invalid(why));
        if let Some(day) = self.holidays.intersection(&self.extra_workdays).next() {
            return invalid(format!("{day} is in both `holidays` and `extra_workdays`"));
        }
        if self.keep_days == Some(0) {
            return invalid("`keep_days` is at least 1, or null to keep everything".into());
        }
        Refusal::check_limit(self.rewards.len(), limits::REWARDS, "`rewards`")?;
        for (index, reward) in self.rewards.iter().enumerate() {
            let (name, most) = (&reward.name, limits::NAME_CHARS);
            if !(1..=most).contains(&name.chars().count()) || name.chars().any(char::is_control) {
                return invalid(format!("rewards[{index}].name: use 1 to {most} characters, and no control character"));
            }
            if self.rewards[..index].iter().any(|earlier| earlier.name == *name) {
                return invalid(format!("rewards[{index}].name: two rewards are named `{name}`"));
            }
            if reward.reaches == 0 || reward.every == Some(0) {
                let field = if reward.reaches == 0 { "reaches" } else { "every" };
                return invalid(format!("rewards[{index}].{field}: must be at least 1"));
            }
        }
        Refusal::check_limit(self.redis_views.len(), limits::REDIS_VIEWS, "`redis_views`")?;
        for (index, view) in self.redis_views.iter().enumerate() {
            view.check().or_else(|why| invalid(format!("redis_views[{index}]: {why}")))?;
            if view.pattern.spells_java_header() {
                return invalid(format!(
                    "redis_views[{index}].pattern: leave Java's header out, since keys lose it first"
                ));
            }
        }
        Ok(())
    }

    /// The day that it is in `zone`, or else in the activity's own.
    pub fn today(&self, now: Timestamp, zone: Option<Zone>) -> Day {
        self.punch_at(now, zone).0
    }

    /// The day that a punch at `instant` counts for, and whether it is late.
    pub fn punch_at(&self, instant: Timestamp, zone: Option<Zone>) -> (Day, Punch) {
        let (date, punch) = self.punch_on_wall_clock(zone.unwrap_or(self.time_zone).wall_clock(instant));
        (Day::clamped(date), punch)
    }

    /// The date that a time on the wall clock counts for, and whether it is late. On a day off it never is.
    pub fn punch_on_wall_clock(&self, wall_clock: NaiveDateTime) -> (chrono::NaiveDate, Punch) {
        // Counted on the wall clock, so that the day starts at the same hour when daylight saving begins or ends.
        let into_day = ClockTime::from(wall_clock.time()).seconds_since(self.day_starts_at);
        let start = wall_clock.checked_sub_signed(TimeDelta::seconds(into_day.into())).unwrap_or(wall_clock);
        let is_workday = || self.is_workday(Day::clamped(start.date()));
        let punch = match self.late_after {
            None => Punch::Untimed,
            Some(limit) if into_day > limit.seconds_since(self.day_starts_at) && is_workday() => Punch::Late,
            Some(_) => Punch::OnTime,
        };
        (start.date(), punch)
    }

    pub fn is_workday(&self, day: Day) -> bool {
        (self.workdays.contains(&Weekday::ALL[day.weekday()]) && !self.holidays.contains(&day))
            || self.extra_workdays.contains(&day)
    }

    pub fn first_workday_in(&self, range: DayRange) -> Option<Day> {
        if self.workdays.is_empty() {
            // Going through the range day by day could take decades' worth of steps.
            return self.extra_workdays.range(range.first..).next().copied().filter(|day| *day <= range.last);
        }
        range.days().find(|day| self.is_workday(*day))
    }

    /// The totals that a sign-in reads, apart from the month's, which is never far to count.
    pub fn totals_in_use(&self) -> BTreeSet<Total> {
        let mut totals = BTreeSet::from([Total::STREAK]);
        for reward in &self.rewards {
            totals.extend((reward.when == Measure::TotalDays).then_some(Total::AllDays));
            for &run in reward.limiting_runs() {
                totals.extend([Total::DaysInRun(run), Total::GrantsInRun(run, reward.name.clone())]);
            }
        }
        totals
    }

    /// The earliest day that `keep_days` keeps.
    pub fn first_kept_day(&self, today: Day) -> Day {
        let most = Day::FIRST.through(today).len() as u32;
        today - (self.keep_days.unwrap_or(most).min(most) as i32 - 1)
    }
}
