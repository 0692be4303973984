//! Activities and their settings.

use std::sync::Arc;

use axum::{extract::State, response::Response};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::activity_update::ActivityUpdate;
use crate::{
    access::{Caller, Scope},
    http::{
        ApiBuilder, App, Reach,
        extract::{Empty, Json, Path, Reply},
        large_reply::{LargeReply, as_json},
        problem::Problem,
        versions::{Conditions, with_etag},
    },
    ledger::{
        self, Name, Settings, Version,
        commands::{Configure, ConfigureWithViews, DeleteActivity, DetachSomeKeys},
    },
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
}

impl From<&Arc<ledger::Activity>> for Activity {
    fn from(activity: &Arc<ledger::Activity>) -> Activity {
        Activity { name: activity.name.clone(), settings: activity.settings.clone() }
    }
}

impl Activity {
    async fn reply(self, app: App) -> Result<Response, Problem> {
        Ok(with_etag(Version::of_settings(&self.settings), as_json(app, self).await?))
    }
}

#[derive(Serialize, ToSchema)]
struct ActivityList {
    activities: Vec<Activity>,
}

/// List the activities
#[utoipa::path(get, path = "/v1/activities", responses((status = 200, body = ActivityList)))]
async fn list_activities(State(app): State<App>, caller: Caller) -> LargeReply {
    let is_reached = |activity: &&Arc<ledger::Activity>| caller.check_activity(activity.name.as_str()).is_ok();
    let activities = app
        .engine
        .read(|ledger, _| Ok(ledger.activities.iter().filter(is_reached).map(Activity::from).collect()))
        .await?;
    as_json(app, ActivityList { activities }).await
}

/// Read an activity's settings
#[utoipa::path(get, path = "/v1/activities/{activity}", responses((status = 200, body = Activity, headers(("ETag" = String, description = "For `If-Match`.")))))]
async fn get_activity(State(app): State<App>, Path(name): Path<Name>) -> Result<Response, Problem> {
    app.engine.read(|ledger, _| ledger.activities.get(&name).map(Activity::from)).await?.reply(app).await
}

/// Create an activity, or change the settings that are given
///
/// No recorded day moves or changes. What is required, and so absences and streaks, follows the current calendar,
/// so keep an old work week in `earlier_workdays`. 409 `period_locked` if a locked day would change.
#[utoipa::path(put, path = "/v1/activities/{activity}", params(Conditions), request_body = ActivityUpdate, responses((status = 200, body = Activity, headers(("ETag" = String, description = "For `If-Match`.")))))]
async fn put_activity(
    State(app): State<App>,
    Path(name): Path<Name>,
    caller: Caller,
    conditions: Conditions,
    Json(update): Json<ActivityUpdate>,
) -> Result<Response, Problem> {
    if update.name.as_ref().is_some_and(|given| *given != name) {
        return Err(Problem::invalid("`name` is not the one in the path: an activity cannot be renamed"));
    }
    let (activity, default_zone) = (name.clone(), app.engine.default_zone);
    let configure =
        Configure { activity, patch: update.into(), default_zone, audited: true, precondition: conditions.into() };
    let may_change_views = caller.check_unrestricted().is_ok();
    let settings = app.engine.execute_large(ConfigureWithViews { configure, may_change_views }).await?;
    Activity { name, settings }.reply(app).await
}

/// Delete an activity with its days, roster, audit trail and terminals
///
/// It is taken out of keys, and a key that is left with nothing is deleted. `sign` is emptied, and stays with its settings.
#[utoipa::path(delete, path = "/v1/activities/{activity}", responses((status = 200, body = Empty)))]
async fn delete_activity(State(app): State<App>, Path(name): Path<Name>, _: Json<Empty>) -> Reply<Empty> {
    while app.engine.execute(DetachSomeKeys(name.clone())).await? {}
    app.engine.execute(DeleteActivity(name)).await?;
    Ok(Json(Empty {}))
}
