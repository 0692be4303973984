//! Activities and their settings.

use std::{collections::BTreeSet, sync::Arc};

use axum::extract::State;
use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::{
    access::Scope,
    http::{
        ApiBuilder, App, bounded,
        extract::{Empty, Json, Path, Reply, clearable},
        large_reply::{LargeReply, as_json},
        problem::Problem,
    },
    ledger::{
        self, ClockTime, Day, KeyPattern, Measure, Name, Payload, RedisView, RewardPatch, Settings, SettingsPatch,
        Unit, Weekday, Zone,
        commands::{Configure, ConfigureWithViews, DeleteActivity},
    },
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Read, routes!(list_activities))
        .route(Scope::Read, routes!(get_activity))
        .route(Scope::Admin, routes!(put_activity))
        .route(Scope::Admin, routes!(delete_activity));
}

#[derive(Serialize, ToSchema)]
struct Activity {
    name: Name,
    #[serde(flatten)]
    #[schema(value_type = Settings)]
    settings: Arc<Settings>,
}

impl From<&Arc<ledger::Activity>> for Activity {
    fn from(activity: &Arc<ledger::Activity>) -> Activity {
        Activity { name: activity.name.clone(), settings: activity.settings.clone() }
    }
}

#[derive(Serialize, ToSchema)]
struct ActivityList {
    activities: Vec<Activity>,
}

/// A field that is left out is kept. Null clears `late_after`, `keep_days` and `days_per_week`, and keeps any other field.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ActivityUpdate {
    /// If given, it must be the name in the path, so that what `GET` answers can be sent back.
    name: Option<Name>,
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
            redis_views: update.redis_views.map(|views| views.into_iter().map(RedisView::from).collect()),
        }
    }
}

/// List the activities
#[utoipa::path(get, path = "/v1/activities", responses((status = 200, body = ActivityList)))]
async fn list_activities(State(app): State<App>) -> LargeReply {
    let activities = app.engine.read(|ledger, _| Ok(ledger.activities.iter().map(Activity::from).collect())).await?;
    as_json(app, ActivityList { activities }).await
}

/// Read an activity's settings
#[utoipa::path(get, path = "/v1/activities/{activity}", responses((status = 200, body = Activity)))]
async fn get_activity(State(app): State<App>, Path(name): Path<Name>) -> LargeReply {
    as_json(app, app.engine.read(|ledger, _| ledger.activities.get(&name).map(Activity::from)).await?).await
}

/// Create an activity, or change the settings that are given
///
/// No recorded day moves or changes. What is required, and so absences and streaks, follows the current calendar.
#[utoipa::path(put, path = "/v1/activities/{activity}", request_body = ActivityUpdate, responses((status = 200, body = Activity)))]
async fn put_activity(
    State(app): State<App>,
    Path(name): Path<Name>,
    Json(update): Json<ActivityUpdate>,
) -> LargeReply {
    if update.name.as_ref().is_some_and(|given| *given != name) {
        return Err(Problem::invalid("`name` is not the one in the path: an activity cannot be renamed"));
    }
    let (activity, default_zone) = (name.clone(), app.engine.default_zone);
    let configure = Configure { activity, patch: update.into(), default_zone, audited: true };
    let settings = app.engine.execute_large(ConfigureWithViews(configure)).await?;
    as_json(app, Activity { name, settings }).await
}

/// Delete an activity with its days, roster and audit trail
///
/// `sign` is emptied, and stays with its settings.
#[utoipa::path(delete, path = "/v1/activities/{activity}", responses((status = 200, body = Empty)))]
async fn delete_activity(State(app): State<App>, Path(name): Path<Name>, _: Json<Empty>) -> Reply<Empty> {
    app.engine.execute(DeleteActivity(name)).await?;
    Ok(Json(Empty {}))
}
