//! A user's coming and granted rewards, and rewards that were paid elsewhere.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    access::{Caller, Scope},
    http::{
        ApiBuilder, App, Reach,
        extract::{Json, Path, Query, Reply},
        large_reply::{LargeReply, report_as_json},
        routes::{sets::lists::Set, signing::user_days::ZoneQuery},
    },
    ledger::{
        DayRange, DayRef, History, Name, UserId,
        freezes::moving::preview_rewards_in,
        rewards::{earned::RecordEarned, grants::DatedGrant, preview::RewardPreview},
    },
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::ReadOwn, Reach::User, routes!(preview_rewards))
        .route(Scope::ReadOwn, Reach::User, routes!(list_grants))
        .route(Scope::Admin, Reach::Activity, routes!(record_earned));
}

#[derive(Serialize, ToSchema)]
struct RewardPreviews {
    /// In the order of the settings.
    rewards: Vec<RewardPreview>,
}

/// Read how far a user is from each reward
#[utoipa::path(get, path = "/v1/activities/{activity}/users/{user}/rewards", params(ZoneQuery), responses((status = 200, body = RewardPreviews)))]
async fn preview_rewards(
    app: App,
    Path((activity, user)): Path<(Name, UserId)>,
    Query(ZoneQuery { time_zone }): Query<ZoneQuery>,
) -> Reply<RewardPreviews> {
    let rewards =
        app.engine.read_user(&activity, &user, move |history, now| preview_rewards_in(history, time_zone, now));
    Ok(Json(RewardPreviews { rewards: rewards.await? }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct GrantsQuery {
    /// The first day. By default, 29 days before `to`.
    from: Option<DayRef>,
    /// The last day. By default, the user's today.
    to: Option<DayRef>,
}

#[derive(Serialize, ToSchema)]
struct Grants {
    /// By day.
    grants: Vec<DatedGrant>,
}

/// List the rewards that a user was granted
#[utoipa::path(get, path = "/v1/activities/{activity}/users/{user}/grants", params(GrantsQuery), responses((status = 200, body = Grants)))]
async fn list_grants(
    app: App,
    Path((name, user)): Path<(Name, UserId)>,
    Query(GrantsQuery { from, to }): Query<GrantsQuery>,
    caller: Caller,
) -> LargeReply {
    report_as_json(&app, move |context| {
        let number = context.numbers(std::slice::from_ref(&user))[0];
        let history = History::new(context.activity(&name)?.0, &user, number);
        let days = DayRange::requested(from, to, history.today(context.now, None))?;
        Ok(Grants {
            grants: history
                .grants_in(&context.engine.workspace, days)
                .filter(|grant| caller.reaches_day(history.member, grant.day))
                .collect(),
        })
    })
    .await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct EarnedRequest {
    /// The name of a `once` reward.
    #[schema(value_type = String, example = "badge")]
    reward: CompactString,
    set: Set,
}

#[derive(Serialize, ToSchema)]
struct EarnedAdded {
    /// How many of the users had not had it.
    added: u64,
}

/// Record that users have had a `once` reward already, as after a migration
///
/// It grants nothing, and keeps the reward from being granted to them.
#[utoipa::path(post, path = "/v1/activities/{activity}/earned", request_body = EarnedRequest, responses((status = 200, body = EarnedAdded)))]
async fn record_earned(
    app: App,
    Path(activity): Path<Name>,
    caller: Caller,
    Json(EarnedRequest { reward, set }): Json<EarnedRequest>,
) -> Reply<EarnedAdded> {
    let set = set.into_expression(&caller, &app)?;
    app.engine.close_days_of(&set.judged_activities()).await?;
    Ok(Json(EarnedAdded { added: app.engine.execute_large(RecordEarned { activity, reward, set }).await? }))
}
