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
        extract::{Path, Query},
        large_reply::{LargeReply, as_json},
        paging::{ENTRY_BYTES, PageQuery},
    },
    ledger::{Name, UserId},
    limits,
};

/// A page is read from the database in steps of this many entries, for each of which memory is reserved first.
const ENTRIES_PER_STEP: usize = 32;
/// An entry with the longest reason and states, as it is stored and as it is decoded.
const MOST_ENTRY_BYTES: usize = 2 * (ENTRY_BYTES + 4 * limits::REASON_CHARS + 2 * limits::AUDIT_STATE_BYTES);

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

/// List make-ups, corrections, leave, notes, imports, and changes of members and settings, newest first
#[utoipa::path(get, path = "/v1/activities/{activity}/audit", params(AuditQuery, PageQuery), responses((status = 200, body = AuditTrail)))]
async fn list_audit_entries(
    State(app): State<App>,
    Path(activity): Path<Name>,
    Query(AuditQuery { user }): Query<AuditQuery>,
    Query(page): Query<PageQuery>,
) -> LargeReply {
    // A cursor is a batch, and a place in it if the page before ended inside that batch.
    let mut through = match page.cursor()?[..] {
        [] => None,
        [seq] => Some(AuditKey::end_of(seq)),
        [seq, place, ..] => Some(AuditKey { seq, place }),
    };
    let (mut room, mut entries, wanted) = (app.engine.empty_reservation(), Vec::new(), page.limit()? + 1);
    while entries.len() < wanted {
        let count = ENTRIES_PER_STEP.min(wanted - entries.len());
        let read_bytes = room.bytes();
        room.grow((count * MOST_ENTRY_BYTES) as u64)?;
        let step = app.engine.audit(activity.clone(), user.clone(), through, count).await?;
        let step_bytes = step.iter().map(|entry| ENTRY_BYTES + entry.text_bytes());
        room.shrink_to(read_bytes + step_bytes.sum::<usize>() as u64);
        room.mark_allocated();
        let is_last = step.len() < count;
        through = step.last().map(|oldest| oldest.key.previous());
        entries.extend(step);
        if is_last {
            break;
        }
    }
    let split_at = match &entries[..] {
        [.., last, next] if last.key.seq == next.key.seq => format!("-{:x}", next.key.place),
        _ => String::new(),
    };
    let next = page.truncate(&mut entries, |entry| entry.key.seq)?.map(|batch| batch + &split_at);
    as_json(app, AuditTrail { entries, next }).await
}
