//! An activity's headline counts, which the rollups keep ready, and the route that checks them.

use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::{
    access::Scope,
    http::{
        ApiBuilder, App, Reach,
        extract::{Empty, Json, Path, Query, Reply},
        routes::workplace::member_lists::GroupQuery,
    },
    ledger::{Name, sets::stats::Stats},
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Read, Reach::Group, routes!(get_stats)).route(
        Scope::Admin,
        Reach::Activity,
        routes!(verify_rollups),
    );
}

/// Count the users of today, the last 7 and 30 days, and this month
///
/// It takes the same time however many users there are. For a `group`, it is counted anew.
#[utoipa::path(get, path = "/v1/activities/{activity}/stats", params(GroupQuery), responses((status = 200, body = Stats)))]
async fn get_stats(app: App, Path(name): Path<Name>, Query(GroupQuery { group }): Query<GroupQuery>) -> Reply<Stats> {
    let Some(group) = group else { return Ok(Json(app.engine.stats(&name).await?)) };
    let stats = app.engine.report(move |context| {
        let (activity, today) = context.activity(&name)?;
        Ok(Stats::among(&group, activity, today, &context.stop))
    });
    Ok(Json(stats.await?))
}

#[derive(Serialize, ToSchema)]
struct Verification {
    ok: bool,
    mismatches: Vec<Mismatch>,
}

#[derive(Serialize, ToSchema)]
struct Mismatch {
    /// A field of `stats`.
    field: &'static str,
    rollup: u64,
    recomputed: u64,
}

/// Recompute `stats` from the daily bitmaps, and compare
#[utoipa::path(post, path = "/v1/activities/{activity}/rollups/verify", responses((status = 200, body = Verification)))]
async fn verify_rollups(app: App, Path(activity): Path<Name>, _: Json<Empty>) -> Reply<Verification> {
    let (kept, recomputed) = app.engine.verify(activity).await?;
    let pairs = kept.fields().into_iter().zip(recomputed.fields());
    let compared = pairs.map(|((field, rollup), (_, recomputed))| Mismatch { field, rollup, recomputed });
    let mismatches: Vec<_> = compared.filter(|pair| pair.rollup != pair.recomputed).collect();
    Ok(Json(Verification { ok: mismatches.is_empty(), mismatches }))
}
