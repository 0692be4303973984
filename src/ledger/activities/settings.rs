//! An activity's settings, and the rules that follow from them alone: the day, lateness and the lock.

use std::collections::BTreeSet;

use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    dated_rules::{EarlierRules, SentBack},
    patch::{Merge, given, settings},
};
use crate::ledger::{
    ClockTime, Day, Label, Name, Refusal, Timestamp, Weekday, Zone,
    core::bounded,
    punches::facts::Verdict,
    redis::redis_view::{GivenView, RedisView, RedisViewUpdate},
    rewards::reward::{Reward, RewardUpdate},
    streaks::total::{Total, WeekRule},
    workplace::{
        holiday_lists::{HolidayList, HolidayListUpdate},
        shifts::{Shift, ShiftUpdate},
    },
};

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MakeUpUpdate {
    pub window_days: Option<u32>,
    pub per_month: Option<u32>,
    pub after_first_day: Option<bool>,
}

impl Merge<MakeUpUpdate> for MakeUpRule {
    fn merge(&mut self, given: MakeUpUpdate) {
        self.window_days = given.window_days.unwrap_or(self.window_days);
        self.per_month = given.per_month.unwrap_or(self.per_month);
        self.after_first_day = given.after_first_day.unwrap_or(self.after_first_day);
    }
}

// A new setting is a row here, and a number in `format/tags.rs`.
settings! {
    time_zone: Zone,
    /// Before this time on the wall clock, it is still the day before.
    day_starts_at: ClockTime,
    /// A first punch after this time is late.
    late_after: Option<ClockTime>,
    #[schema(value_type = Vec<Weekday>)]
    workdays: BTreeSet<Weekday> = Weekday::ALL.into() => { #[schema(value_type = Option<Vec<Weekday>>)] },
    #[schema(value_type = Vec<Day>)]
    holidays: BTreeSet<Day> => { #[schema(value_type = Option<Vec<Day>>)] },
    #[schema(value_type = Vec<Day>)]
    extra_workdays: BTreeSet<Day> => { #[schema(value_type = Option<Vec<Day>>)] },
    /// For the members whose `holiday_list` names one, in place of `holidays` and `extra_workdays`.
    holiday_lists: Vec<HolidayList> => {
        /// Replaces all lists. One that is in use cannot be left out.
        #[schema(value_type = Option<Vec<HolidayListUpdate>>)]
        with "bounded::holiday_lists"
    },
    make_up: MakeUpRule => { as MakeUpUpdate },
    /// The daily job drops all but this many days, today included.
    keep_days: Option<u32>,
    rewards: Vec<Reward> => {
        /// Replaces all rewards.
        with "bounded::rewards" as Vec<RewardUpdate>
    },
    redis_views: Vec<RedisView> => {
        /// Replaces all views.
        #[schema(value_type = Option<Vec<RedisViewUpdate>>)]
        with "bounded::views" as Vec<GivenView>
    },
    /// The `time_zone` of a sign-in or make-up becomes the user's own.
    remember_zones: bool = true,
    /// How far back a `punch` key, such as a user's own, may date a sign-in with `at`, up to 72. A dishonest one can then sign any day of that time.
    offline_hours: u8,
    /// How many streak freezes a user can hold. 0 turns them off.
    max_freezes: u8,
    /// The signed days that a week needs, for weekly streaks.
    days_per_week: Option<u8>,
    /// For weekly streaks and weekly reports.
    week_starts: Weekday,
    /// How long the feed is kept. 0 keeps none.
    feed_days: u32,
    /// Keep every punch, and derive each day from them. The first hours, shifts or terminal turn it on.
    keep_times: bool,
    /// A last punch before this time left early.
    early_before: Option<ClockTime>,
    shifts: Vec<Shift> => {
        /// Replaces all shifts. One that is in use cannot be left out.
        #[schema(value_type = Option<Vec<ShiftUpdate>>)]
        with "bounded::shifts"
    },
    leave_kinds: Vec<Label> => { with "bounded::leave_kinds" },
    /// The work weeks that held before `workdays`, from the oldest on.
    earlier_workdays: Vec<EarlierWorkdays> => {
        /// Replaces all earlier weeks.
        #[schema(value_type = Option<Vec<EarlierWorkdaysUpdate>>)]
        with "bounded::earlier_weeks"
    },
    /// The last day that has gone to payroll. The sheet's figures up to it cannot change.
    locked_through: Option<Day> => {
        /// It must lie before today. Moving it back opens days again, and needs `If-Match` or a body with no other setting.
    },
    /// Only members can sign in or make up.
    members_only: bool,
    /// The zone, the hours and `members_only` as they were before, from the oldest on.
    earlier_rules: Vec<EarlierRules> => {
        /// It changes nothing, and is here so that what `GET` answers can be sent back. Change these rules with `effective`.
        #[schema(value_type = Option<Vec<EarlierRules>>)]
        as SentBack
    },
}

/// The zone of activities that are created without one.
#[derive(Clone, Copy, Debug, Default)]
pub struct DefaultZone {
    pub zone: Zone,
    /// It comes from `--time-zone`, and not from the system.
    pub is_chosen: bool,
}

impl From<DefaultZone> for Settings {
    fn from(default: DefaultZone) -> Settings {
        Settings { zone_is_unchosen: !default.is_chosen, ..Settings::new(default.zone) }
    }
}

impl Settings {
    pub fn new(time_zone: Zone) -> Settings {
        Settings { time_zone, ..Settings::default() }
    }

    pub fn patched(&self, patch: &SettingsPatch) -> Result<Settings, Refusal> {
        let mut settings = self.clone();
        settings.merge(patch.clone());
        patch.rewards.iter().try_for_each(|given| settings.replace_rewards(given))?;
        // Whoever saves a whole copy with its zone untouched has come to change something else.
        if patch.time_zone.is_some_and(|zone| zone != self.time_zone || !patch.is_whole()) {
            settings.zone_is_unchosen = false;
        }
        settings.workdays_are_chosen |=
            patch.workdays.as_ref().is_some_and(|week| *week != self.workdays || !patch.is_whole());
        let gets_hours = !self.rules_on(Day::LAST).has_hours() && settings.rules_on(Day::LAST).has_hours();
        match patch.keep_times {
            Some(true) => settings.times_are_declined = false,
            Some(false) => settings.times_are_declined |= self.keep_times || gets_hours || !patch.is_whole(),
            None => settings.keep_times |= gets_hours && !self.times_are_declined,
        }
        settings.earlier_workdays.sort_by_key(|week| week.until);
        settings.check().map(|()| settings)
    }

    /// The day that it is in `zone`, or else in the activity's own.
    pub fn today(&self, now: Timestamp, zone: Option<Zone>) -> Day {
        self.day_and_time(now, |rules| zone.unwrap_or(rules.time_zone).wall_clock(now)).0
    }

    /// The day that a punch at `instant` is made on, and whether it is late by the activity's hours.
    pub fn punch_at(&self, instant: Timestamp, zone: Option<Zone>) -> (Day, Verdict) {
        let (day, time) = self.day_and_time(instant, |rules| zone.unwrap_or(rules.time_zone).wall_clock(instant));
        let rules = self.rules_on(day);
        (
            day,
            rules
                .late_after
                .map_or(Verdict::Untimed, |limit| self.verdict(day, time > rules.wall_clock_during(day, limit))),
        )
    }

    /// The same for a time on the activity's wall clock, whose date may be no valid day.
    #[inline]
    pub fn punch_on_wall_clock(&self, wall_clock: NaiveDateTime) -> (chrono::NaiveDate, Verdict) {
        let rules =
            self.rules_on(if self.earlier_rules.is_empty() { Day::LAST } else { Day::clamped(wall_clock.date()) });
        let (date, into_day) = rules.date_of(wall_clock);
        let verdict =
            |limit: ClockTime| self.verdict(Day::clamped(date), into_day > limit.seconds_since(rules.day_starts_at));
        (date, rules.late_after.map_or(Verdict::Untimed, verdict))
    }

    /// Nobody is late on a day off.
    fn verdict(&self, day: Day, is_after_start: bool) -> Verdict {
        Verdict::of_lateness(Some(is_after_start && self.is_workday(day)))
    }

    /// The instant at which a day ends in `zone`, or else in the activity's own.
    pub fn end_of(&self, day: Day, zone: Option<Zone>) -> Timestamp {
        let rules = self.rules_on(day);
        zone.unwrap_or(rules.time_zone).first_reaching(rules.wall_clock_during(day + 1, rules.day_starts_at))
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

    pub fn is_locked(&self, day: Day) -> bool {
        self.locked_through.is_some_and(|last| day <= last)
    }

    /// Refuses a write to a locked day.
    pub fn check_unlocked(&self, day: Day) -> Result<(), Refusal> {
        match self.locked_through.filter(|last| day <= *last) {
            Some(through) => Err(Refusal::day_locked(day, through)),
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

/// The work week as it was up to a day.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(from = "EarlierWorkdaysUpdate")]
pub struct EarlierWorkdays {
    /// The last day of this week.
    pub until: Day,
    #[schema(value_type = Vec<Weekday>)]
    pub workdays: BTreeSet<Weekday>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct EarlierWorkdaysUpdate {
    /// The last day on which this week held.
    until: Day,
    #[schema(value_type = Vec<Weekday>)]
    workdays: BTreeSet<Weekday>,
}

impl From<EarlierWorkdaysUpdate> for EarlierWorkdays {
    fn from(EarlierWorkdaysUpdate { until, workdays }: EarlierWorkdaysUpdate) -> EarlierWorkdays {
        EarlierWorkdays { until, workdays }
    }
}
