//! A user's own sign-in and make-up.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::{
    access::{Caller, Scope},
    http::{
        ApiBuilder, App, Reach, bounded,
        extract::{Json, Path, Reply},
        large_reply::{LargeReply, as_json},
        problem::Problem,
    },
    ledger::{
        Day, DayRef, GivenTimestamp, Name, UserId, Zone,
        access::stored_key::Role,
        rewards::{grants::Grant, order::OrderId},
        signing::{
            make_up::MakeUp,
            receipt::Receipt,
            sign_in::{Made, SignIn},
        },
    },
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::SignIn, Reach::User, routes!(sign_in))
        .route(Scope::Write, Reach::AskedByHandler, routes!(sign_in_many))
        .route(Scope::MakeUp, Reach::User, routes!(make_up));
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SignInRequest {
    /// The user's own zone, which decides their today and their wall clock.
    time_zone: Option<Zone>,
    /// 409 `wrong_day` unless this is today, so that a retry cannot slip past midnight.
    day: Option<DayRef>,
    /// When it was made, if an offline phone or a queue delivers it late: up to 72 hours ago, or `offline_hours` for a
    /// `punch` key. Up to 10 minutes ahead means now, and any other is 409 `wrong_day`.
    #[schema(value_type = Option<String>, format = DateTime)]
    at: Option<GivenTimestamp>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct LiveSignIns {
    /// Up to 1,000.
    #[serde(deserialize_with = "bounded::live_sign_ins")]
    sign_ins: Vec<LiveSignIn>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct LiveSignIn {
    user: UserId,
    /// As in a single sign-in. Now if left out.
    #[schema(value_type = Option<String>, format = DateTime)]
    at: Option<GivenTimestamp>,
    time_zone: Option<Zone>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum LiveResult {
    Signed(SignInResult),
    Refused(Problem),
}

#[derive(Serialize, ToSchema)]
struct LiveResults {
    /// In the order of the request. Each is the reply of a sign-in, or else a problem, which has a `code`.
    #[schema(value_type = Vec<Object>)]
    results: Vec<LiveResult>,
}

fn made(at: Option<GivenTimestamp>, caller: &Caller) -> Made {
    at.map_or(Made::Now, |GivenTimestamp(instant)| Made::At { instant, by_own_key: caller.role() == Role::Punch })
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct MakeUpRequest {
    day: DayRef,
    /// The user's own zone, which decides their today.
    time_zone: Option<Zone>,
    /// The caller's order number, of up to 256 bytes. A repeat of it is answered with `first: false`, and a day that
    /// something else has signed with 409 `already_signed`. With another `day` or `use_quota` it is 409 `order_conflict`.
    #[schema(value_type = Option<String>)]
    id: Option<OrderId>,
    /// With false, the month's quota is neither checked nor used. True if left out.
    use_quota: Option<bool>,
}

#[derive(Serialize, ToSchema)]
struct SignInResult {
    user: UserId,
    day: Day,
    /// True for exactly one of any number of concurrent or repeated calls.
    first: bool,
    /// If `first`, the user's place on that day. 1 is the earliest. Null for a key with a `user`.
    rank: Option<u64>,
    late: bool,
    /// The current streak.
    streak: u32,
    /// The grants of that day, so that a retry after a lost reply still sees them.
    rewards: Vec<Grant>,
    /// The member's name.
    #[schema(value_type = Option<String>)]
    name: Option<CompactString>,
}

/// Adds the streak and the grants to the writer's receipt. They are read here so that the writer spends no time on them.
fn reply_to_receipt(
    app: &App,
    caller: &Caller,
    activity: &Name,
    user: UserId,
    receipt: Receipt,
) -> Reply<SignInResult> {
    let Receipt { day, today, rank, late, new_rewards, owner } = receipt;
    let user = owner.unwrap_or(user);
    let (streak, rewards, name) = app.engine.read_local(|ledger, _| {
        let history = ledger.history(activity, &user)?;
        Ok((
            history.streak(today),
            history.grants(&app.engine.workspace, day, &new_rewards),
            history.member.and_then(|member| member.name.clone()),
        ))
    })?;
    // A place is a count of other users.
    let (first, rank) = (rank.is_some(), rank.filter(|_| caller.check_all_users().is_ok()));
    Ok(Json(SignInResult { user, day, first, rank, late, streak, rewards, name }))
}

/// Such a key signs nobody in outside the member's dates.
async fn is_a_members_own_key(app: &App, caller: &Caller, activity: &Name) -> Result<bool, Problem> {
    let Some(user) = &caller.restrictions().user else { return Ok(false) };
    Ok(app.engine.read(|ledger, _| Ok(ledger.history(activity, user)?.member.is_some())).await?)
}

/// Sign a user in for today
///
/// It is safe to repeat, and the reply follows the sync to disk.
#[utoipa::path(post, path = "/v1/activities/{activity}/users/{user}/sign-in", request_body = Option<SignInRequest>, responses((status = 200, body = SignInResult)))]
async fn sign_in(
    app: App,
    Path((activity, user)): Path<(Name, UserId)>,
    caller: Caller,
    Json(SignInRequest { time_zone: zone, day, at }): Json<SignInRequest>,
) -> Reply<SignInResult> {
    caller.check_may_give_zone(zone.is_some())?;
    let members_only = caller.signs_only_members() || is_a_members_own_key(&app, &caller, &activity).await?;
    let sign_in = SignIn {
        activity: activity.clone(),
        user: user.clone(),
        zone,
        day,
        members_only,
        source: caller.actor().into_name(),
        made: made(at, &caller),
    };
    let receipt = app.engine.sign_in(sign_in).await?;
    reply_to_receipt(&app, &caller, &activity, user, receipt)
}

/// Sign many users in, as their own sign-ins
///
/// For a queue or a gateway. Unlike an upload's rows they earn rewards, and each succeeds or is refused by itself.
#[utoipa::path(post, path = "/v1/activities/{activity}/sign-ins/live", request_body = LiveSignIns,
    responses((status = 200, body = LiveResults)))]
async fn sign_in_many(
    app: App,
    Path(activity): Path<Name>,
    caller: Caller,
    Json(LiveSignIns { sign_ins }): Json<LiveSignIns>,
) -> LargeReply {
    caller.check_users(sign_ins.iter().map(|row| &row.user), &app.engine)?;
    let command = |row: &LiveSignIn| SignIn {
        zone: row.time_zone,
        source: caller.actor().into_name(),
        made: made(row.at, &caller),
        ..SignIn::new(activity.clone(), row.user.clone())
    };
    let outcomes = app.engine.sign_in_all(&activity, sign_ins.iter().map(command).collect()).await?;
    let result = |(row, outcome): (LiveSignIn, Result<Receipt, _>)| match outcome {
        Ok(receipt) => {
            reply_to_receipt(&app, &caller, &activity, row.user, receipt).map(|Json(reply)| LiveResult::Signed(reply))
        }
        Err(why) => Ok(LiveResult::Refused(Problem::from(why))),
    };
    let results = sign_ins.into_iter().zip(outcomes).map(result).collect::<Result<_, _>>()?;
    as_json(&app, LiveResults { results }).await
}

/// Make up a missed day
///
/// Checked in this order: already signed (`first` is false, at no cost), future, window, first day, quota.
#[utoipa::path(post, path = "/v1/activities/{activity}/users/{user}/make-up", request_body = MakeUpRequest, responses((status = 200, body = SignInResult)))]
async fn make_up(
    app: App,
    Path((activity, user)): Path<(Name, UserId)>,
    caller: Caller,
    Json(MakeUpRequest { time_zone: zone, day, id, use_quota }): Json<MakeUpRequest>,
) -> Reply<SignInResult> {
    caller.check_may_give_zone(zone.is_some())?;
    caller.check_may_choose("id", id.is_some())?;
    caller.check_may_choose("use_quota", use_quota == Some(false))?;
    if is_a_members_own_key(&app, &caller, &activity).await? {
        app.engine.read_local(|ledger, now| {
            let history = ledger.history(&activity, &user)?;
            let today = history.today(now, None);
            history.check_member_on(today).and(history.check_member_on(day.resolve(today)))
        })?;
    }
    let make_up = MakeUp {
        activity: activity.clone(),
        user: user.clone(),
        zone,
        day,
        order: id,
        uses_quota: use_quota.unwrap_or(true),
    };
    let receipt = app.engine.execute(make_up).await?;
    reply_to_receipt(&app, &caller, &activity, user, receipt)
}
