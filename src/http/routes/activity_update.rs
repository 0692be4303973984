//! The body that creates or changes an activity.

use std::collections::BTreeSet;

use compact_str::CompactString;
use serde::Deserialize;
use utoipa::ToSchema;

use crate::{
    http::{bounded, extract::clearable},
    ledger::{
        ClockTime, Day, EarlierWorkdays, KeyPattern, Label, Measure, Name, Payload, RedisView, RewardPatch,
        SettingsPatch, Shift, Unit, Weekday, Zone,
    },
};

/// A field that is left out is kept. Null clears `late_after`, `early_before`, `keep_days`, `days_per_week` and
/// `locked_through`, and keeps any other field.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ActivityUpdate {
    /// If given, it must be the name in the path, so that what `GET` answers can be sent back.
    pub name: Option<Name>,
    time_zone: Option<Zone>,
    day_starts_at: Option<ClockTime>,
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<ClockTime>)]
    late_after: Option<Option<ClockTime>>,
    #[schema(value_type = Option<Vec<Weekday>>)]
    workdays: Option<BTreeSet<Weekday>>,
    #[schema(value_type = Option<Vec<Day>>)]
    holidays: Option<BTreeSet<Day>>,
    #[schema(value_type = Option<Vec<Day>>)]
    extra_workdays: Option<BTreeSet<Day>>,
    make_up: Option<MakeUpUpdate>,
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<u32>)]
    keep_days: Option<Option<u32>>,
    /// Replaces all rewards.
    #[serde(default, deserialize_with = "bounded::rewards")]
    rewards: Option<Vec<RewardUpdate>>,
    /// Replaces all views.
    #[serde(default, deserialize_with = "bounded::views")]
    redis_views: Option<Vec<RedisViewUpdate>>,
    remember_zones: Option<bool>,
    max_freezes: Option<u8>,
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<u8>)]
    days_per_week: Option<Option<u8>>,
    week_starts: Option<Weekday>,
    feed_days: Option<u32>,
    keep_times: Option<bool>,
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<ClockTime>)]
    early_before: Option<Option<ClockTime>>,
    /// Replaces all shifts. One that is in use cannot be left out.
    #[serde(default, deserialize_with = "bounded::shifts")]
    shifts: Option<Vec<ShiftUpdate>>,
    #[serde(default, deserialize_with = "bounded::leave_kinds")]
    leave_kinds: Option<Vec<Label>>,
    /// Replaces all earlier weeks.
    #[serde(default, deserialize_with = "bounded::earlier_weeks")]
    earlier_workdays: Option<Vec<EarlierWorkdaysUpdate>>,
    /// It must lie before today. Moving it back opens days again.
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<Day>)]
    locked_through: Option<Option<Day>>,
    members_only: Option<bool>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ShiftUpdate {
    name: Label,
    starts: ClockTime,
    /// At or before `starts`, it is on the next day.
    ends: ClockTime,
    /// A first punch is late if it is more than this after the start. 0 if left out.
    grace_minutes: Option<u16>,
}

impl From<ShiftUpdate> for Shift {
    fn from(ShiftUpdate { name, starts, ends, grace_minutes }: ShiftUpdate) -> Shift {
        Shift { name, starts, ends, grace_minutes: grace_minutes.unwrap_or(0) }
    }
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

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct RedisViewUpdate {
    /// Holds `{yyyyMMdd}`, or `{user}` with `{yyyyMM}`, with `{yyyy}` or alone.
    #[schema(value_type = String, example = "sign:{user}:{yyyyMM}")]
    pattern: KeyPattern,
    /// The offset of a key's first day: 0, which is the default, or 1.
    first_offset: Option<u32>,
    /// For a pattern with `{user}` and no date, the first day.
    epoch: Option<Day>,
    /// Lets a write key sign other days than today, and unsign days.
    backfill: Option<bool>,
}

impl From<RedisViewUpdate> for RedisView {
    fn from(RedisViewUpdate { pattern, first_offset, epoch, backfill }: RedisViewUpdate) -> RedisView {
        RedisView { pattern, first_offset: first_offset.unwrap_or(0), epoch, backfill: backfill.unwrap_or(false) }
    }
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct MakeUpUpdate {
    window_days: Option<u32>,
    per_month: Option<u32>,
    after_first_day: Option<bool>,
}

/// From `from` on, a field that is left out keeps the value that the reward of this name has. Null clears any but `freezes`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct RewardUpdate {
    #[schema(value_type = String)]
    name: CompactString,
    when: Measure,
    /// The first threshold.
    reaches: u32,
    /// The distance between further thresholds.
    every: Option<u32>,
    /// Grant it at most once to a user.
    once: Option<bool>,
    /// The first day that counts towards it, and earns it.
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<Day>)]
    from: Option<Option<Day>>,
    /// The last such day.
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<Day>)]
    to: Option<Option<Day>>,
    /// Only this many calendar days count, from the user's first signed day ever.
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<u32>)]
    within_days: Option<Option<u32>>,
    /// Any JSON of up to 1 KiB, which grants and previews carry.
    #[serde(default, deserialize_with = "bounded::payload")]
    #[schema(value_type = Option<Value>)]
    payload: Option<Option<Payload>>,
    /// A grant also gives this many freezes, or as many as fit.
    freezes: Option<u8>,
    /// `week` makes a `streak` reward count `week_streak`.
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<String>)]
    unit: Option<Option<Unit>>,
}

impl From<RewardUpdate> for RewardPatch {
    fn from(update: RewardUpdate) -> RewardPatch {
        let RewardUpdate { name, when, reaches, every, once, from, to, within_days, payload, freezes, unit } = update;
        RewardPatch {
            name,
            when,
            reaches,
            every,
            once: once.unwrap_or(false),
            from,
            to,
            within_days,
            payload,
            freezes,
            unit,
        }
    }
}

impl From<ActivityUpdate> for SettingsPatch {
    fn from(update: ActivityUpdate) -> SettingsPatch {
        let make_up = update.make_up.unwrap_or_default();
        SettingsPatch {
            time_zone: update.time_zone,
            day_starts_at: update.day_starts_at,
            late_after: update.late_after,
            workdays: update.workdays,
            holidays: update.holidays,
            extra_workdays: update.extra_workdays,
            make_up_window_days: make_up.window_days,
            make_ups_per_month: make_up.per_month,
            keep_days: update.keep_days,
            rewards: update.rewards.map(|rewards| rewards.into_iter().map(RewardPatch::from).collect()),
            make_up_after_first_day: make_up.after_first_day,
            remember_zones: update.remember_zones,
            max_freezes: update.max_freezes,
            days_per_week: update.days_per_week,
            week_starts: update.week_starts,
            feed_days: update.feed_days,
            keep_times: update.keep_times,
            early_before: update.early_before,
            shifts: update.shifts.map(|shifts| shifts.into_iter().map(Shift::from).collect()),
            leave_kinds: update.leave_kinds,
            earlier_workdays: update
                .earlier_workdays
                .map(|weeks| weeks.into_iter().map(EarlierWorkdays::from).collect()),
            locked_through: update.locked_through,
            members_only: update.members_only,
            redis_views: update.redis_views.map(|views| views.into_iter().map(RedisView::from).collect()),
        }
    }
}
