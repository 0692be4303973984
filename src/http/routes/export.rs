//! Data that leaves: export, backup and erasure.

use axum::{extract::State, response::Response};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::{
    files,
    http::{
        Api, App, Scope,
        extract::{Empty, Json, Path, Query, Reply},
        problem::Problem,
        transfer::{File, download},
    },
    ledger::{Day, DayRef, Name, UserId, commands::Erase},
};

pub fn add(api: &mut Api) {
    api.add(Scope::Read, routes!(export_sign_ins))
        .add(Scope::Admin, routes!(get_backup))
        .add(Scope::Admin, routes!(erase_user));
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ExportedDays {
    /// The first day. By default, the earliest.
    from: Option<DayRef>,
    /// The last day. By default the latest, which may be an excused day to come.
    to: Option<DayRef>,
}

/// Download the signed and excused days as CSV
///
/// The columns are `user,day,status,late,made_up`, and import reads them back exactly. An id that a spreadsheet would run
/// as a formula has `'` before it. Rewards, the standing of corrections and the audit trail travel in a backup only.
#[utoipa::path(get, path = "/v1/activities/{activity}/export", params(ExportedDays), responses((status = 200, body = String, content_type = "text/csv")))]
async fn export_sign_ins(
    State(app): State<App>,
    Path(name): Path<Name>,
    Query(days): Query<ExportedDays>,
) -> Result<Response, Problem> {
    let exported = app.engine.read(|ledger, now| {
        let activity = ledger.activities.get(&name)?;
        let day = |day: DayRef| day.resolve(activity.settings.today(now, None));
        let range = days.from.map_or(Day::FIRST, day).through(days.to.map_or(Day::LAST, day)).ordered()?;
        Ok((activity.clone(), ledger.dictionary.text_ids().clone(), range))
    });
    let (activity, text_ids, range) = exported.await?;
    download(app, "text/csv; charset=utf-8", format!("{name}.csv"), move |out| {
        files::export::write(&activity, &text_ids, range, out)
    })
}

/// Download a backup of everything
///
/// It is consistent while writes go on. `daybit restore` reads it.
#[utoipa::path(get, path = "/v1/backup", responses((status = 200, body = File, content_type = "application/octet-stream")))]
async fn get_backup(State(app): State<App>) -> Result<Response, Problem> {
    let context = app.engine.read_context().await?;
    let file_name = format!("daybit-{}.backup", context.now.date_naive());
    download(app, "application/octet-stream", file_name, move |out| app.engine.write_backup(&context, out))
}

/// Erase a user from every activity, bitmap, roster and audit entry
#[utoipa::path(delete, path = "/v1/users/{user}", responses((status = 200, body = Empty)))]
async fn erase_user(State(app): State<App>, Path(user): Path<UserId>, _: Json<Empty>) -> Reply<Empty> {
    app.engine.execute(Erase(user)).await?;
    Ok(Json(Empty {}))
}
