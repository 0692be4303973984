//! Another shift for one member's day.

use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::{
    access::Scope,
    http::{
        ApiBuilder, App, Reach,
        extract::{Empty, Json, Path, Reply},
    },
    ledger::{
        DayRef, Label, Name, UserId, punches::decisions::Swap, signing::user_day::DayRow, workplace::swaps::SwapShift,
    },
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Manage, Reach::User, routes!(set_day_shift)).route(
        Scope::Manage,
        Reach::User,
        routes!(reset_day_shift),
    );
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct DayShift {
    /// One of the activity's `shifts`, or null for a day off. It cannot be left out.
    #[serde(deserialize_with = "Option::deserialize")]
    #[schema(required = true)]
    shift: Option<Label>,
}

/// Give a member a shift or a day off for one day
///
/// It overrides their schedule and any holiday. The punches around that day are placed and judged again.
#[utoipa::path(put, path = "/v1/activities/{activity}/members/{user}/shifts/{day}", request_body = DayShift, responses((status = 200, body = DayRow)))]
async fn set_day_shift(
    app: App,
    Path((activity, user, day)): Path<(Name, UserId, DayRef)>,
    Json(DayShift { shift }): Json<DayShift>,
) -> Reply<DayRow> {
    let swap = shift.map_or(Swap::ToDayOff, Swap::ToShift);
    Ok(Json(app.engine.execute(SwapShift { activity, user, day, swap }).await?))
}

/// Let a member's schedule hold again for one day
#[utoipa::path(delete, path = "/v1/activities/{activity}/members/{user}/shifts/{day}", responses((status = 200, body = DayRow)))]
async fn reset_day_shift(
    app: App,
    Path((activity, user, day)): Path<(Name, UserId, DayRef)>,
    _: Json<Empty>,
) -> Reply<DayRow> {
    Ok(Json(app.engine.execute(SwapShift { activity, user, day, swap: Swap::Back }).await?))
}
