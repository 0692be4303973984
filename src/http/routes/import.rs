//! Uploads of files of sign-ins and of members.

use std::{collections::HashSet, io};

use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::members::Saved;
use crate::{
    access::Scope,
    files::{self, FileError, ImportOptions, MakeRoom},
    http::{
        ApiBuilder, App,
        extract::{Json, Path, Query, Reply},
        problem::Problem,
        transfer::{File, Upload},
    },
    ledger::{
        Day, MergeCounts, Name,
        commands::{MergePunches, SaveMembers},
    },
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Admin, routes!(import_sign_ins)).route(Scope::Admin, routes!(import_roster));
}

#[derive(Serialize, ToSchema)]
struct Imported {
    /// Rows of data, the skipped ones included.
    rows: u64,
    /// User-days that are new.
    added: u64,
    /// User-days that were there already.
    already: u64,
    /// User-days left alone because they were corrected, or because `keep_days` has dropped the day.
    kept: u64,
    /// Rows that say absent, and bad rows under `skip_bad_rows`.
    skipped: u64,
    first_day: Option<Day>,
    last_day: Option<Day>,
    /// The header of the column that was read, or its number from 1.
    #[schema(example = "Employee ID")]
    user_column: String,
    #[schema(example = "Date")]
    time_column: String,
}

/// Runs `read` on the upload. A file that is refused halfway is still read to its end, because most clients do not
/// look for an answer until they have sent everything.
async fn read_file<T: Send + 'static>(
    upload: Upload,
    read: impl FnOnce(&mut Upload, MakeRoom) -> Result<T, FileError> + Send + 'static,
) -> Result<T, Problem> {
    let read_all = |mut input: Upload, make_room: MakeRoom| {
        read(&mut input, make_room).inspect_err(|error| {
            if !matches!(error, FileError::Upload(_)) {
                io::copy(&mut input, &mut io::sink()).ok();
            }
        })
    };
    upload.read_with(read_all).await
}

/// Import a file of sign-ins
///
/// The body is delimited text or an `.xlsx` workbook. All or nothing, safe to repeat, and no reward. Corrected days
/// are left alone.
#[utoipa::path(post, path = "/v1/activities/{activity}/import", params(ImportOptions), request_body(content = File, content_type = "application/octet-stream"), responses((status = 200, body = Imported)))]
async fn import_sign_ins(
    State(app): State<App>,
    Path(activity): Path<Name>,
    Query(options): Query<ImportOptions>,
    upload: Upload,
) -> Reply<Imported> {
    let rules = app.engine.read(|ledger, now| Ok((ledger.activities.get(&activity)?.settings.clone(), now)));
    let ((settings, now), dry_run) = (rules.await?, options.dry_run);
    let file = read_file(upload, move |input, make_room| {
        files::read_sign_ins(input, &options, &settings, settings.today(now, None), make_room)
    });
    let file = file.await?;
    let (first_day, last_day) = (file.punches.first_day(), file.punches.last_day());
    let merge = MergePunches { activity, punches: file.punches, only_without_history: false };
    let MergeCounts { added, already, kept } = if dry_run {
        app.engine.prepare(merge.into()).await?.basis.counts
    } else {
        app.engine.execute_large(merge).await?
    };
    let (rows, skipped, user_column, time_column) = (file.rows, file.skipped, file.user_column, file.time_column);
    Ok(Json(Imported { rows, added, already, kept, skipped, first_day, last_day, user_column, time_column }))
}

/// Import a file of members
///
/// Its columns are the user, and any of `name`, `joined` and `left`. A column that the file lacks keeps what is
/// recorded, and an empty cell clears it. All or nothing.
#[utoipa::path(post, path = "/v1/activities/{activity}/roster/import", params(ImportOptions), request_body(content = File, content_type = "application/octet-stream"), responses((status = 200, body = Saved)))]
async fn import_roster(
    State(app): State<App>,
    Path(activity): Path<Name>,
    Query(options): Query<ImportOptions>,
    upload: Upload,
) -> Reply<Saved> {
    app.engine.read(|ledger, _| ledger.activities.get(&activity).map(drop)).await?;
    let dry_run = options.dry_run;
    let members = read_file(upload, move |input, make_room| files::read_roster(input, &options, make_room));
    let members = members.await?;
    let saved = if dry_run {
        // A table of references, which is between a half and an eighth empty.
        let _room = app.engine.reserve(3 * (size_of::<usize>() * members.len()) as u64)?;
        app.engine.report(move |_| Ok(members.iter().map(|(user, _)| user).collect::<HashSet<_>>().len())).await?
    } else {
        app.engine.execute_large(SaveMembers { activity, members }).await?.count
    };
    Ok(Json(Saved { saved }))
}
