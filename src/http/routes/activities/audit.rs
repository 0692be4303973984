//! The audit trail.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    access::{Caller, Scope},
    engine::{AuditEntry, AuditFilter, AuditKey},
    http::{
        ApiBuilder, App, Reach,
        extract::{Json, Path, Query, Reply},
        large_reply::{LargeReply, as_json},
        paging::{ENTRY_BYTES, PageQuery},
    },
    ledger::{
        Action, AuditNote, Day, DayRange, DayRef, Label, Name, Refusal, UserId, core::audit::AuditId,
        punches::undo::Undo, workplace::roster_undo::UndoRosterImport,
    },
    limits,
};

/// A page is read from the database in steps of this many entries, for each of which memory is reserved first.
const ENTRIES_PER_STEP: usize = 32;
/// An entry with the longest reason and states, as it is stored and as it is decoded.
const MOST_ENTRY_BYTES: usize = 2 * (ENTRY_BYTES + 4 * limits::REASON_CHARS + 2 * limits::AUDIT_STATE_BYTES);

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Manage, Reach::Group, routes!(list_audit_entries)).route(
        Scope::Manage,
        Reach::AskedByHandler,
        routes!(undo_change),
    );
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct AuditQuery {
    /// Only this user's entries.
    user: Option<UserId>,
    /// Only the entries about days that were spent in this group, and its present members' entries about no day.
    group: Option<Label>,
    /// Only the entries about this day or a later one. One that is about no day counts for the day on which it was made.
    from: Option<DayRef>,
    /// Likewise the last day.
    to: Option<DayRef>,
}

#[derive(Serialize, ToSchema)]
struct AuditTrail {
    entries: Vec<AuditEntry>,
    next: Option<String>,
}

/// List make-ups, corrections, leave, notes, imports, and changes of members and settings, newest first
#[utoipa::path(get, path = "/v1/activities/{activity}/audit", params(AuditQuery, PageQuery), responses((status = 200, body = AuditTrail)))]
async fn list_audit_entries(
    app: App,
    Path(activity): Path<Name>,
    Query(AuditQuery { user, group, from, to }): Query<AuditQuery>,
    Query(page): Query<PageQuery>,
) -> LargeReply {
    // A cursor is a batch, and a place in it if the page before ended inside that batch.
    let mut through = match page.cursor()?[..] {
        [] => None,
        [seq] => Some(AuditKey::end_of(seq)),
        [seq, place, ..] => Some(AuditKey { seq, place }),
    };
    let (mut reservation, mut entries, wanted) = (app.engine.empty_reservation(), Vec::new(), page.limit()? + 1);
    let (settings, now) =
        app.engine.read(|ledger, now| Ok((ledger.activities.get(&activity)?.settings.clone(), now))).await?;
    let [from, to] = [from, to].map(|day| day.map(|day| day.resolve(settings.today(now, None))));
    let days = from.unwrap_or(Day::FIRST).through(to.unwrap_or(Day::LAST)).ordered()?;
    let filter = AuditFilter { user, group };
    while entries.len() < wanted {
        let read_bytes = reservation.bytes();
        reservation.grow((ENTRIES_PER_STEP * MOST_ENTRY_BYTES) as u64)?;
        let (mut step, next) = app.engine.audit(activity.clone(), filter.clone(), through, ENTRIES_PER_STEP).await?;
        step.retain(|entry| match entry.days {
            Some(about) => days.overlap(about).len() > 0,
            None => days.contains(settings.today(entry.at, None)),
        });
        let step_bytes = step.iter().map(|entry| ENTRY_BYTES + entry.text_bytes());
        reservation.shrink_to(read_bytes + step_bytes.sum::<usize>() as u64);
        reservation.mark_allocated();
        entries.extend(step);
        through = next;
        if next.is_none() {
            break;
        }
    }
    entries.truncate(wanted);
    let split_at = match &entries[..] {
        [.., last, next] if last.key.seq == next.key.seq => format!("-{:x}", next.key.place),
        _ => String::new(),
    };
    let next = page.truncate(&mut entries, |entry| entry.key.seq)?.map(|batch| batch + &split_at);
    as_json(&app, AuditTrail { entries, next }).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct UndoRequest {
    /// For the audit trail.
    reason: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Undone {
    /// The undo's own entry. Null in a repeat.
    #[schema(value_type = Option<String>)]
    audit_id: Option<AuditId>,
}

/// Undo an upload, an import, a correction, leave or a swap
///
/// Every day is then as if the change had never been made, and what came from elsewhere too stays. It needs the key
/// that the change needed, is safe to repeat, and takes no grant back. 409 `cannot_undo` or `period_locked` if it cannot be done.
#[utoipa::path(post, path = "/v1/activities/{activity}/audit/{entry}/undo", request_body = Option<UndoRequest>,
    responses((status = 200, body = Undone)))]
async fn undo_change(
    app: App,
    Path((activity, id)): Path<(Name, String)>,
    caller: Caller,
    Json(UndoRequest { reason }): Json<UndoRequest>,
) -> Reply<Undone> {
    let id: AuditId = id.parse()?;
    let is_reached = |(entry, user): &(AuditNote, Option<UserId>)| match user {
        Some(user) => {
            let is_in_group =
                |days: DayRange| caller.check_days(user, [days.first, days.last].map(DayRef::On), &app.engine).is_ok();
            caller.check_users([user], &app.engine).is_ok() && entry.days().is_none_or(is_in_group)
        }
        // An upload's users are checked as it is undone.
        None => caller.group().is_none() || entry.undoable.is_some_and(|undoable| !undoable.needs_admin),
    };
    let found = app.engine.audit_entry(activity.clone(), id).await?.filter(is_reached);
    let (entry, user) = found.ok_or_else(|| match caller.group() {
        Some(_) => Refusal::entry_out_of_reach(),
        None => Refusal::unknown_audit_entry(&id.to_string()),
    })?;
    if entry.undoable.is_some_and(|undoable| undoable.needs_admin) {
        caller.check_scope(Scope::Admin)?;
    }
    let undo = Undo { activity, id, entry, user, group: caller.group().cloned(), reason };
    let audit_id = match undo.user.is_none() && undo.entry.action == Action::Roster.as_str() {
        true => app.engine.execute_large(UndoRosterImport(undo)).await?,
        false => app.engine.execute_large(undo).await?,
    };
    Ok(Json(Undone { audit_id }))
}
