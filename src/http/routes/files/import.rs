//! Uploads of files of sign-ins and of members.

use std::{io, sync::Arc};

use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::{
    access::{Caller, Scope},
    engine::EngineError,
    files::{
        self, BadRow, ColumnUse, FileError, ImportOptions, Importing, PreviewDay, PreviewMember, ReserveMemory, Sheets,
        StatusUse, Warning,
    },
    http::{
        ApiBuilder, App, Reach,
        extract::{Json, Path, Query, Reply},
        problem::Problem,
        transfer::{File, Upload},
    },
    ledger::{
        Activity, Day, Name, NumericIds, Refusal, UserId,
        core::audit::AuditId,
        signing::{
            bulk::{MergePunches, UploadSource},
            upload::MergeCounts,
        },
        workplace::{
            member_commands::{SaveMembers, SavedMembers},
            member_difference::MemberDifference,
        },
    },
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Admin, Reach::Activity, routes!(import_sign_ins)).route(
        Scope::Admin,
        Reach::Activity,
        routes!(import_roster),
    );
}

#[derive(Serialize, ToSchema)]
struct Imported {
    /// Rows of data, the skipped ones included.
    rows: u64,
    #[serde(flatten)]
    #[schema(inline)]
    counts: MergeCounts,
    /// Signed days that `conflicts=absent` has cleared.
    cleared: u64,
    /// Rows that record nothing, such as absences, and bad rows under `skip_bad_rows`.
    skipped: u64,
    first_day: Option<Day>,
    last_day: Option<Day>,
    /// The header of the column that was read, or its number from 1. It is empty if the file has no such column.
    #[schema(example = "Employee ID")]
    user_column: String,
    #[schema(example = "Date")]
    time_column: String,
    /// `rows` or `grid`.
    #[schema(example = "rows")]
    layout: &'static str,
    #[serde(flatten)]
    #[schema(inline)]
    sheets: Sheets,
    columns: Vec<ColumnUse>,
    /// The first 100 distinct statuses.
    statuses: Vec<StatusUse>,
    /// The file's first 20 user-days.
    preview: Vec<PreviewDay>,
    /// The first 1,000 rows that `skip_bad_rows` left out.
    bad_rows: Vec<BadRow>,
    warnings: Vec<Warning>,
}

#[derive(Serialize, ToSchema)]
struct RosterImported {
    /// Distinct members.
    saved: usize,
    /// Those of them who were not on the roster.
    added: usize,
    changed: usize,
    unchanged: usize,
    /// Undo it by this. Null in a dry run.
    #[schema(value_type = Option<String>)]
    audit_id: Option<AuditId>,
    #[serde(flatten)]
    #[schema(inline)]
    sheets: Sheets,
    columns: Vec<ColumnUse>,
    /// The file's first 20 members.
    preview: Vec<PreviewMember>,
    /// The first 1,000 members who are added or changed, and how.
    changes: Vec<MemberDifference>,
    /// The first 1,000 rows that `skip_bad_rows` left out.
    bad_rows: Vec<BadRow>,
    warnings: Vec<Warning>,
}

/// Runs `read` on the upload. A file that is refused halfway is still read to its end, because most clients do not
/// look for an answer until they have sent everything.
async fn read_file<T: Send + 'static>(
    app: &App,
    caller: Caller,
    activity: Name,
    upload: Upload,
    options: ImportOptions,
    read: impl FnOnce(&mut Upload, Importing) -> Result<T, FileError> + Send + 'static,
) -> Result<T, Problem> {
    let is_dense = app.engine.read_local(|ledger, _| Ok(ledger.dictionary.numeric_ids() == NumericIds::Dense))?;
    let engine = app.engine.clone();
    let read_all = move |mut input: Upload, reserve: ReserveMemory| {
        let number_of = |id: &UserId| match id {
            UserId::Numeric(number) if is_dense => Some(u64::from(*number)),
            _ => {
                let number = engine.read_local(|ledger, _| {
                    // Whether such an id keeps its apostrophe shows whether it is known. Other numbers show nothing.
                    let (is_telling, found) =
                        (matches!(id, UserId::Text(text) if text.starts_with('\'')), ledger.activities.get(&activity)?);
                    Ok(ledger.dictionary.number(id).filter(|number| !is_telling || caller.may_know_of(*number, found)))
                });
                number.ok().flatten()
            }
        };
        read(&mut input, Importing { options: &options, reserve, number_of: &number_of }).inspect_err(|error| {
            if !matches!(error, FileError::Upload(_)) {
                io::copy(&mut input, &mut io::sink()).ok();
            }
        })
    };
    upload.read_with(read_all).await
}

/// Import a file of sign-ins
///
/// The body is delimited text or a workbook, with a row for each punch or day, or a column for each day. All or nothing,
/// safe to repeat, and no reward. Corrections stand. Whatever could change the result and was not understood
/// refuses the file with a question. A dry run lists all such doubts in `warnings`.
#[utoipa::path(post, path = "/v1/activities/{activity}/import", params(ImportOptions), request_body(content = File, content_type = "application/octet-stream"), responses((status = 200, body = Imported)))]
async fn import_sign_ins(
    app: App,
    Path(activity): Path<Name>,
    Query(options): Query<ImportOptions>,
    caller: Caller,
    upload: Upload,
) -> Reply<Imported> {
    refuse_if!(options.effective.is_some(), effective_for_sign_ins at "effective" =>
        "`effective` is for a roster: use `since` to skip the sign-ins before a day");
    let snapshot = app.engine.read(|ledger, now| {
        let found = ledger.activities.get(&activity)?;
        // A snapshot keeps alive what is written over during the upload, so it is taken only where punches depend on it.
        let is_needed = found.places_each_punch();
        Ok((
            if is_needed { found.clone() } else { Arc::new(Activity::new(found.name.clone(), found.settings.clone())) },
            now,
        ))
    });
    let ((found, now), dry_run) = (snapshot.await?, options.dry_run);
    let engine = app.engine.clone();
    let file = read_file(&app, caller, activity.clone(), upload, options, move |input, importing| {
        let stored = || engine.read_local(|ledger, _| Ok(ledger.activities.get(&found.name)?.clone())).ok();
        files::read_sign_ins(input, importing, &found, &stored, found.settings.today(now, None))
    });
    let file = file.await?;
    let (first_day, last_day) = (file.punches.first_day(), file.punches.last_day());
    let merge = MergePunches { activity, punches: file.punches, source: UploadSource::Import };
    let counts = if dry_run {
        app.engine.prepare(merge.into()).await?.basis.counts
    } else {
        app.engine.execute_large(merge).await?
    };
    Ok(Json(Imported {
        rows: file.rows,
        counts,
        cleared: counts.cleared,
        skipped: file.skipped,
        first_day,
        last_day,
        user_column: file.user_column,
        time_column: file.time_column,
        layout: file.layout,
        sheets: file.sheets,
        columns: file.columns,
        statuses: file.statuses,
        preview: file.preview,
        bad_rows: file.bad_rows,
        warnings: file.warnings,
    }))
}

/// Import a file of members
///
/// Its columns are the user, and any of `name`, `joined` and `left`. Groups, badges and cycles are read from the columns that
/// the parameters name, and a cycle joins the member's schedules. A column that the file lacks keeps what is recorded,
/// and an empty cell clears it. All or nothing.
#[utoipa::path(post, path = "/v1/activities/{activity}/roster/import", params(ImportOptions), request_body(content = File, content_type = "application/octet-stream"), responses((status = 200, body = RosterImported)))]
async fn import_roster(
    app: App,
    Path(activity): Path<Name>,
    Query(options): Query<ImportOptions>,
    caller: Caller,
    upload: Upload,
) -> Reply<RosterImported> {
    let (settings, now) =
        app.engine.read(|ledger, now| Ok((ledger.activities.get(&activity)?.settings.clone(), now))).await?;
    let (dry_run, effective, today) = (options.dry_run, options.effective, settings.today(now, None));
    let file = read_file(&app, caller, activity.clone(), upload, options, move |input, importing| {
        files::read_roster(input, importing, &settings, effective.map_or(today, |day| day.resolve(today)))
    })
    .await?;
    let save = SaveMembers { activity, members: file.members, of_one: None, is_import: true, effective };
    let saved = if dry_run {
        let _reservation = app.engine.empty_reservation();
        app.engine.prepare(save.into()).await.map(|prepared| prepared.basis.saved)
    } else {
        app.engine.execute_large(save).await
    };
    // A file has lines, and no `members[…]`.
    let SavedMembers { count, added, changed, audit_id, differences, .. } = saved.map_err(|error| match error {
        EngineError::Refused(why) => Problem::from(with_line(why, &file.lines)).without_field(),
        error => error.into(),
    })?;
    Ok(Json(RosterImported {
        saved: count,
        added,
        changed,
        unchanged: count - added - changed,
        audit_id,
        changes: differences,
        sheets: file.sheets,
        columns: file.columns,
        preview: file.preview,
        bad_rows: file.bad_rows,
        warnings: file.warnings,
    }))
}

/// Adds the line of the member whom the refusal is about.
fn with_line(why: Refusal, lines: &[(UserId, u64)]) -> Refusal {
    let Refusal::Because(_, message) = &why else { return why };
    let member = message.params.get("member").and_then(|member| member.as_str()?.parse::<UserId>().ok());
    match lines.iter().rfind(|(user, _)| Some(user) == member.as_ref()) {
        Some((_, line)) => why.with("line", line).reworded(|why| format!("line {line}: {why}")),
        None => why,
    }
}
