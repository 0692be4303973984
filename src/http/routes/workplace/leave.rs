//! A user's leave.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    access::{Caller, Scope},
    http::{
        ApiBuilder, App, Reach,
        extract::{Empty, Json, Path, Query, Reply},
    },
    ledger::{
        DayRef, Label, Name, UserId,
        workplace::{
            leave::{HalfDay, Leave},
            leave_commands::SetLeave,
        },
    },
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Leave, Reach::User, routes!(record_leave)).route(
        Scope::Manage,
        Reach::User,
        routes!(withdraw_leave),
    );
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct LeaveRequest {
    from: DayRef,
    to: DayRef,
    /// One of the activity's `leave_kinds`. It needs a key of kind `manage` or `admin`.
    kind: Option<Label>,
    /// Whole days if left out.
    part: Option<HalfDay>,
    /// For the audit trail.
    reason: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct LeaveDays {
    /// The days that were given the leave, or that it was withdrawn from.
    days: u32,
}

/// Record leave on a user's scheduled days in a range
///
/// It is kept as its range, and falls on whichever of those days are scheduled. It takes the place of the leave that the
/// same halves had. It signs and unsigns no day, and holds off no upload.
///
/// A write key can pause a streak: with no `kind`, from today on, and not for a member. That passes over the days which
/// have leave or a correction.
#[utoipa::path(post, path = "/v1/activities/{activity}/users/{user}/leave", request_body = LeaveRequest, responses((status = 200, body = LeaveDays)))]
async fn record_leave(
    app: App,
    Path((activity, user)): Path<(Name, UserId)>,
    caller: Caller,
    Json(LeaveRequest { from, to, kind, part, reason }): Json<LeaveRequest>,
) -> Reply<LeaveDays> {
    caller.check_days(&user, [from, to], &app.engine)?;
    let is_pause = match caller.check_scope(Scope::Manage) {
        Err(denied) if kind.is_some() => return Err(denied.into()),
        may_manage => may_manage.is_err(),
    };
    let days = app
        .engine
        .execute(SetLeave { activity, user, from, to, leave: Some(Leave { kind, part }), is_pause, reason })
        .await?;
    Ok(Json(LeaveDays { days }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct WithdrawalQuery {
    /// The first day.
    from: DayRef,
    /// The last day.
    to: DayRef,
    /// For the audit trail.
    reason: Option<String>,
}

/// Withdraw a user's leave in a range
#[utoipa::path(delete, path = "/v1/activities/{activity}/users/{user}/leave", params(WithdrawalQuery), responses((status = 200, body = LeaveDays)))]
async fn withdraw_leave(
    app: App,
    Path((activity, user)): Path<(Name, UserId)>,
    Query(WithdrawalQuery { from, to, reason }): Query<WithdrawalQuery>,
    _: Json<Empty>,
) -> Reply<LeaveDays> {
    let days = app.engine.execute(SetLeave { activity, user, from, to, leave: None, is_pause: false, reason }).await?;
    Ok(Json(LeaveDays { days }))
}
