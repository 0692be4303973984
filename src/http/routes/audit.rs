//! The audit trail.

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    engine::AuditEntry,
    http::{
        Api, App, Scope,
        extract::{Json, Path, Query, Reply},
        paging::Page,
    },
    ledger::{Name, UserId},
};

pub fn add(api: &mut Api) {
    api.add(Scope::Admin, routes!(list_audit_entries));
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Whose {
    /// Only this user's entries.
    user: Option<UserId>,
}

#[derive(Serialize, ToSchema)]
struct AuditTrail {
    entries: Vec<AuditEntry>,
    next: Option<String>,
}

/// List make-ups, corrections, imports and changes of settings, newest first
#[utoipa::path(get, path = "/v1/activities/{activity}/audit", params(Whose, Page), responses((status = 200, body = AuditTrail)))]
async fn list_audit_entries(
    State(app): State<App>,
    Path(activity): Path<Name>,
    Query(Whose { user }): Query<Whose>,
    Query(page): Query<Page>,
) -> Reply<AuditTrail> {
    let mut entries = app.engine.audit(activity, user, page.place()?.unwrap_or(u64::MAX), page.limit()? + 1).await?;
    let next = page.cut(&mut entries, |entry| entry.seq)?;
    Ok(Json(AuditTrail { entries, next }))
}
