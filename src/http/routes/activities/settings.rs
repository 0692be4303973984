//! Activities and their settings.

use std::sync::Arc;

use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    access::{Caller, Scope},
    http::{
        ApiBuilder, App, Reach,
        extract::{Empty, Json, Path, Query, Reply},
        large_reply::{LargeReply, as_json, report_as_json},
        problem::Problem,
        versions::{Conditions, with_etag},
    },
    ledger::{
        self, Day, DayRef, LargeCommand, Name, Prepared, Settings,
        access::key_commands::DetachSomeKeys,
        activities::{
            commands::{Configure, DeleteActivity},
            preview::SettingsPreview,
            settings::SettingsPatch,
        },
        core::precondition::Version,
        redis::view_settings::ConfigureWithViews,
    },
    limits,
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Read, Reach::AskedByHandler, routes!(list_activities))
        .route(Scope::Read, Reach::Settings, routes!(get_activity))
        .route(Scope::Admin, Reach::Activity, routes!(put_activity))
        .route(Scope::Admin, Reach::Activity, routes!(delete_activity));
}

#[derive(Serialize, ToSchema)]
struct Activity {
    name: Name,
    #[serde(flatten)]
    #[schema(value_type = Settings)]
    settings: Arc<Settings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    preview: Option<SettingsPreview>,
}

impl From<&Arc<ledger::Activity>> for Activity {
    fn from(activity: &Arc<ledger::Activity>) -> Activity {
        Activity { name: activity.name.clone(), settings: activity.settings.clone(), preview: None }
    }
}

impl Activity {
    async fn reply(self, app: &App) -> Result<Response, Problem> {
        Ok(with_etag(Version::of_settings(&self.settings), as_json(app, self).await?))
    }
}

#[derive(Serialize, ToSchema)]
struct ActivityList {
    activities: Vec<Activity>,
}

/// List the activities
#[utoipa::path(get, path = "/v1/activities", responses((status = 200, body = ActivityList)))]
async fn list_activities(app: App, caller: Caller) -> LargeReply {
    let is_reached = |activity: &&Arc<ledger::Activity>| caller.check_activity(activity.name.as_str()).is_ok();
    let activities = app
        .engine
        .read(|ledger, _| Ok(ledger.activities.iter().filter(is_reached).map(Activity::from).collect()))
        .await?;
    as_json(&app, ActivityList { activities }).await
}

/// Read an activity's settings
#[utoipa::path(get, path = "/v1/activities/{activity}", responses((status = 200, body = Activity, headers(("ETag" = String, description = "For `If-Match`.")))))]
async fn get_activity(app: App, Path(name): Path<Name>) -> Result<Response, Problem> {
    app.engine.read(|ledger, _| ledger.activities.get(&name).map(Activity::from)).await?.reply(&app).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct SaveQuery {
    /// The day from which the change holds, in place of later changes of the same fields. Earlier days stay as they were.
    effective: Option<DayRef>,
    /// Change nothing, and answer or refuse as the save would. The reply has `preview`, and no `ETag`.
    dry_run: Option<bool>,
    /// In a dry run, for how many days to preview the rewards: 0 if left out, and 735 at most.
    reward_days: Option<usize>,
    /// The first of those days. Today if left out.
    reward_from: Option<DayRef>,
}

async fn dry_run(app: &App, command: ConfigureWithViews, query: SaveQuery) -> LargeReply {
    let (name, command, days) = (command.configure.activity.clone(), Arc::new(command), query.reward_days.unwrap_or(0));
    check_limit!(preview_too_long at "reward_days" => "as `reward_days`", days, limits::PREVIEW_DAYS)?;
    let Prepared { events, basis } = app.engine.prepare(command.clone()).await?;
    let settings = app.engine.read_closed(&name, |ledger, now| Ok(command.confirm(&basis, ledger, now)?.reply)).await?;
    let reply = report_as_json(app, move |context| {
        let new = ledger::Activity::new(name.clone(), settings.clone());
        let old = context.ledger.activities.get(&name).map_or(&new, |old| &**old);
        let first = query.reward_from.unwrap_or(DayRef::Today).resolve(settings.today(context.now, None));
        let days = first.through(Day::LAST.min(first + (days as i32 - 1)));
        Ok(Activity { preview: Some(SettingsPreview::new(old, &settings, &events, days, context.now)), name, settings })
    });
    reply.await
}

/// A reward may be sent back with the `segment` that it has, even by a key that does not reach that bitmap.
async fn check_segments(app: &App, caller: &Caller, name: &Name, patch: &SettingsPatch) -> Result<(), Problem> {
    if caller.check_unrestricted().is_ok() {
        return Ok(());
    }
    let present =
        app.engine.read(|ledger, _| Ok(ledger.activities.get(name).ok().map(|old| old.settings.clone()))).await?;
    for reward in patch.rewards.iter().flatten() {
        let old = present.as_ref().and_then(|old| old.reward(reward.renamed_from.as_ref().unwrap_or(&reward.name)));
        if let Some(Some(segment)) = &reward.segment
            && old.and_then(|old| old.segment.as_ref()) != Some(segment)
        {
            caller.check_bitmap(segment.as_str(), &app.engine)?;
        }
    }
    Ok(())
}

/// Create an activity, or change the settings that are given
///
/// A change of the zone, the hours or the work week holds from today, or from `effective`, and the days from then on are
/// derived again. 409 `changes_the_past` if a list leaves out a past day, and `period_locked` if a locked day would change.
#[utoipa::path(put, path = "/v1/activities/{activity}", params(SaveQuery, Conditions), request_body = SettingsPatch, responses((status = 200, body = Activity, headers(("ETag" = String, description = "For `If-Match`.")))))]
async fn put_activity(
    app: App,
    Path(name): Path<Name>,
    caller: Caller,
    Query(query): Query<SaveQuery>,
    conditions: Conditions,
    Json(mut patch): Json<SettingsPatch>,
) -> Result<Response, Problem> {
    let given_name = patch.name.take();
    refuse_if!(given_name.as_ref().is_some_and(|given| *given != name), name_differs_from_path at "name" =>
        "`name` is not the one in the path: an activity cannot be renamed"; value = given_name);
    check_segments(&app, &caller, &name, &patch).await?;
    let (activity, default_zone) = (name.clone(), app.engine.default_zone);
    let configure = Configure {
        activity,
        patch,
        effective: query.effective,
        default_zone,
        audited: true,
        precondition: conditions.into(),
    };
    let command = ConfigureWithViews { configure, may_change_views: caller.check_unrestricted().is_ok() };
    match query {
        SaveQuery { dry_run: Some(true), .. } => Ok(dry_run(&app, command, query).await?.into_response()),
        SaveQuery { reward_days: None, reward_from: None, .. } => {
            Activity { name, settings: app.engine.execute_large(command).await?, preview: None }.reply(&app).await
        }
        _ => Err(refusal!(preview_without_dry_run at "dry_run" =>
            "`reward_days` and `reward_from` go with `dry_run=true`")
        .into()),
    }
}

/// Delete an activity with its days, roster, audit trail and terminals
///
/// It is taken out of keys, and a key that is left with nothing is deleted. `sign` is emptied, and stays with its settings.
#[utoipa::path(delete, path = "/v1/activities/{activity}", responses((status = 200, body = Empty)))]
async fn delete_activity(app: App, Path(name): Path<Name>, _: Json<Empty>) -> Reply<Empty> {
    while app.engine.execute(DetachSomeKeys(name.clone())).await? {}
    app.engine.execute(DeleteActivity(name)).await?;
    Ok(Json(Empty {}))
}
