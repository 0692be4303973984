//! Erasing everything that is known of a user, or of many.

use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::{
    access::Scope,
    http::{
        ApiBuilder, App, Reach, bounded,
        extract::{Empty, Json, Path, Reply},
    },
    ledger::{
        UserId,
        users::erasure::{EraseUser, EraseUsers},
    },
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Admin, Reach::Everything, routes!(erase_user)).route(
        Scope::Admin,
        Reach::Everything,
        routes!(erase_users),
    );
}

/// Erase a user from every activity, bitmap, roster and audit entry
#[utoipa::path(delete, path = "/v1/users/{user}", responses((status = 200, body = Empty)))]
async fn erase_user(app: App, Path(user): Path<UserId>, _: Json<Empty>) -> Reply<Empty> {
    app.engine.execute_large(EraseUser(user)).await?;
    Ok(Json(Empty {}))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ErasureRequest {
    /// Up to 100,000. An id that is unknown, or listed twice, is no error.
    #[serde(deserialize_with = "bounded::rows")]
    users: Vec<UserId>,
}

/// Erase many users at once
///
/// It erases all of them or none, while sign-ins go on, and is safe to repeat. That takes a copy of whatever holds them.
/// With no memory for one it is 507 `memory_full`: send fewer.
#[utoipa::path(post, path = "/v1/erasures", request_body = ErasureRequest, responses((status = 200, body = Empty)))]
async fn erase_users(app: App, Json(ErasureRequest { users }): Json<ErasureRequest>) -> Reply<Empty> {
    app.engine.execute_large(EraseUsers(users)).await?;
    Ok(Json(Empty {}))
}
