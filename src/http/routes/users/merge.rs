//! Joining a guest or a duplicate to an account.

use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::{
    access::Scope,
    http::{
        ApiBuilder, App, Reach,
        extract::{Json, Path, Reply},
    },
    ledger::{
        UserId,
        users::merge::{MergeUsers, UsersMerged},
    },
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Admin, Reach::Everything, routes!(merge_user));
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct MergeRequest {
    /// The guest or the duplicate, who is gone afterwards.
    from: UserId,
}

/// Merge another user into this one, in every activity and bitmap
///
/// Days, punches and orders are united, freezes are added, and the grants of both stay with their ids. The account's zone
/// and membership win. It grants nothing, and is safe to repeat. 409 `period_locked` if a locked day would change.
#[utoipa::path(post, path = "/v1/users/{user}/merge", request_body = MergeRequest, responses((status = 200, body = UsersMerged)))]
async fn merge_user(
    app: App,
    Path(user): Path<UserId>,
    Json(MergeRequest { from }): Json<MergeRequest>,
) -> Reply<UsersMerged> {
    Ok(Json(app.engine.execute_large(MergeUsers { user, from }).await?))
}
