//! An activity's settings, and the rules that follow from them alone: the day, lateness and the lock.

use std::collections::BTreeSet;

use chrono::{NaiveDateTime, NaiveTime, TimeDelta};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::ledger::{
    ClockTime, Day, EarlierWorkdays, Label, Punch, RedisView, Refusal, Reward, RewardPatch, Shift, Timestamp, Total,
    WeekRule, Zone,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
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
    /// Refuse a make-up before the user's first sign-in.
    pub after_first_day: bool,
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
    /// The `time_zone` of a sign-in or make-up becomes the user's own.
    pub remember_zones: bool,
    /// How many streak freezes a user can hold. 0 turns them off.
    pub max_freezes: u8,
    /// The signed days that a week needs, for weekly streaks.
    pub days_per_week: Option<u8>,
    /// For weekly streaks and weekly reports.
    pub week_starts: Weekday,
    /// How long the feed is kept. 0 keeps none.
    pub feed_days: u32,
    /// Keep each day's first and last punch.
    pub keep_times: bool,
    /// A last punch before this time left early.
    pub early_before: Option<ClockTime>,
    pub shifts: Vec<Shift>,
    pub leave_kinds: Vec<Label>,
    /// The work weeks that held before `workdays`, from the oldest on.
    pub earlier_workdays: Vec<EarlierWorkdays>,
    /// The last day that has gone to payroll. The sheet's figures up to it cannot change.
    pub locked_through: Option<Day>,
    /// Only members can sign in or make up.
    pub members_only: bool,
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
    pub rewards: Option<Vec<RewardPatch>>,
    pub redis_views: Option<Vec<RedisView>>,
    pub make_up_after_first_day: Option<bool>,
    pub remember_zones: Option<bool>,
    pub max_freezes: Option<u8>,
    pub days_per_week: Option<Option<u8>>,
    pub week_starts: Option<Weekday>,
    pub feed_days: Option<u32>,
    pub keep_times: Option<bool>,
    pub early_before: Option<Option<ClockTime>>,
    pub shifts: Option<Vec<Shift>>,
    pub leave_kinds: Option<Vec<Label>>,
    pub earlier_workdays: Option<Vec<EarlierWorkdays>>,
    pub locked_through: Option<Option<Day>>,
    pub members_only: Option<bool>,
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
            remember_zones: false,
            max_freezes: 0,
            days_per_week: None,
            week_starts: Weekday::Mon,
            feed_days: 0,
            keep_times: false,
            early_before: None,
            shifts: Vec::new(),
            leave_kinds: Vec::new(),
            earlier_workdays: Vec::new(),
            locked_through: None,
            members_only: false,
        }
    }

    pub fn patched(&self, patch: &SettingsPatch) -> Result<Settings, Refusal> {
        let (old, patch) = (self.clone(), patch.clone());
        let mut settings = Settings {
            time_zone: patch.time_zone.unwrap_or(old.time_zone),
            day_starts_at: patch.day_starts_at.unwrap_or(old.day_starts_at),
            late_after: patch.late_after.unwrap_or(old.late_after),
            workdays: patch.workdays.unwrap_or(old.workdays),
            holidays: patch.holidays.unwrap_or(old.holidays),
            extra_workdays: patch.extra_workdays.unwrap_or(old.extra_workdays),
            make_up: MakeUpRule {
                window_days: patch.make_up_window_days.unwrap_or(old.make_up.window_days),
                per_month: patch.make_ups_per_month.unwrap_or(old.make_up.per_month),
                after_first_day: patch.make_up_after_first_day.unwrap_or(old.make_up.after_first_day),
            },
            keep_days: patch.keep_days.unwrap_or(old.keep_days),
            rewards: patch.rewards.map_or(old.rewards, |given| {
                given.into_iter().map(|reward| reward.applied_to(&self.rewards)).collect()
            }),
            redis_views: patch.redis_views.unwrap_or(old.redis_views),
            remember_zones: patch.remember_zones.unwrap_or(old.remember_zones),
            max_freezes: patch.max_freezes.unwrap_or(old.max_freezes),
            days_per_week: patch.days_per_week.unwrap_or(old.days_per_week),
            week_starts: patch.week_starts.unwrap_or(old.week_starts),
            feed_days: patch.feed_days.unwrap_or(old.feed_days),
            keep_times: patch.keep_times.unwrap_or(old.keep_times),
            early_before: patch.early_before.unwrap_or(old.early_before),
            shifts: patch.shifts.unwrap_or(old.shifts),
            leave_kinds: patch.leave_kinds.unwrap_or(old.leave_kinds),
            earlier_workdays: patch.earlier_workdays.unwrap_or(old.earlier_workdays),
            locked_through: patch.locked_through.unwrap_or(old.locked_through),
            members_only: patch.members_only.unwrap_or(old.members_only),
        };
        settings.earlier_workdays.sort_by_key(|week| week.until);
        settings.check().map(|()| settings)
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

    /// The instant at which a day ends in `zone`, or else in the activity's own.
    pub fn end_of(&self, day: Day, zone: Option<Zone>) -> Timestamp {
        let into_next_day = TimeDelta::seconds(self.day_starts_at.seconds_since(ClockTime::default()).into());
        zone.unwrap_or(self.time_zone).first_reaching((day + 1).date().and_time(NaiveTime::MIN) + into_next_day)
    }

    /// `None` without weekly streaks.
    pub fn week_rule(&self) -> Option<WeekRule> {
        self.days_per_week.map(|days| WeekRule { starts: self.week_starts, days })
    }

    pub fn reward(&self, name: &str) -> Option<&Reward> {
        self.rewards.iter().find(|reward| reward.name == name)
    }

    pub fn shift(&self, name: &Label) -> Option<&Shift> {
        self.shifts.iter().find(|shift| shift.name == *name)
    }

    /// True if any punch of a day, and not only the one that signs it, may decide whether it is late.
    pub fn judges_each_punch(&self) -> bool {
        self.keep_times || !self.shifts.is_empty()
    }

    pub fn is_locked(&self, day: Day) -> bool {
        self.locked_through.is_some_and(|last| day <= last)
    }

    /// Refuses a write to a locked day.
    pub fn check_unlocked(&self, day: Day) -> Result<(), Refusal> {
        match self.locked_through.filter(|last| day <= *last) {
            Some(through) => Err(Refusal::PeriodLocked { through, why: format!("{day} cannot change"), instead: None }),
            None => Ok(()),
        }
    }

    /// The totals that a sign-in reads, apart from the month's, which is never far to count.
    pub fn totals_in_use(&self) -> BTreeSet<Total> {
        let mut totals = BTreeSet::from([Total::STREAK]);
        totals.extend(self.make_up.after_first_day.then_some(Total::AllDays));
        totals.extend(
            self.week_rule().into_iter().flat_map(|rule| [Total::WeeksInRun(rule), Total::WeekDays(rule.starts)]),
        );
        totals.extend(self.rewards.iter().flat_map(|reward| reward.totals_in_use(self.week_rule())));
        totals
    }

    /// The earliest day that `keep_days` keeps.
    pub fn first_kept_day(&self, today: Day) -> Day {
        let most = Day::FIRST.through(today).len() as u32;
        today - (self.keep_days.unwrap_or(most).min(most) as i32 - 1)
    }
}
