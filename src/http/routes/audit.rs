//! The audit trail.

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    access::Scope,
    engine::{AuditEntry, AuditKey},
    http::{
        ApiBuilder, App,
        extract::{Json, Path, Query, Reply},
        paging::PageQuery,
    },
    ledger::{Name, UserId},
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Admin, routes!(list_audit_entries));
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct AuditQuery {
    /// Only this user's entries.
    user: Option<UserId>,
}

#[derive(Serialize, ToSchema)]
struct AuditTrail {
    entries: Vec<AuditEntry>,
    next: Option<String>,
}

/// List make-ups, corrections, imports and changes of settings, newest first
#[utoipa::path(get, path = "/v1/activities/{activity}/audit", params(AuditQuery, PageQuery), responses((status = 200, body = AuditTrail)))]
async fn list_audit_entries(
    State(app): State<App>,
    Path(activity): Path<Name>,
    Query(AuditQuery { user }): Query<AuditQuery>,
    Query(page): Query<PageQuery>,
) -> Reply<AuditTrail> {
    // A cursor is a batch, and a place in it if the page before ended inside that batch.
    let through = match page.cursor()?[..] {
        [] => None,
        [seq] => Some(AuditKey::end_of(seq)),
        [seq, place, ..] => Some(AuditKey { seq, place }),
    };
    let mut entries = app.engine.audit(activity, user, through, page.limit()? + 1).await?;
    let split_at = match &entries[..] {
        [.., last, next] if last.key.seq == next.key.seq => format!("-{:x}", next.key.place),
        _ => String::new(),
    };
    let next = page.truncate(&mut entries, |entry| entry.key.seq)?.map(|batch| batch + &split_at);
    Ok(Json(AuditTrail { entries, next }))
}
