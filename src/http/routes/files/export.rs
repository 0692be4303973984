//! An activity's days as a file.

use axum::response::Response;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::{
    access::Scope,
    files::export::days::{Export, ExportFormat},
    http::{
        ApiBuilder, App, Reach,
        download::{compressed, download},
        extract::{Path, Query},
        problem::Problem,
    },
    ledger::{Day, DayRef, Label, Name},
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Read, Reach::Group, compressed(routes!(export_sign_ins)));
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ExportQuery {
    /// The first day. By default, the earliest.
    from: Option<DayRef>,
    /// The last day. By default the latest, which may be an excused day to come.
    to: Option<DayRef>,
    /// Only the members of this group.
    group: Option<Label>,
    /// `csv`, the default, or `ndjson`: a JSON object on each line, with ids exactly as they are.
    #[param(value_type = Option<String>, pattern = "^(csv|ndjson)$")]
    format: Option<ExportFormat>,
}

/// Download the signed and excused days
///
/// It is compressed for a caller that accepts gzip. The columns of the CSV are `user,day,status,late,made_up`, with `first_at,last_at` if the activity keeps times or has any, and
/// import reads them back exactly. An id that a spreadsheet would run as a formula has `'` before it. Rewards,
/// the standing of corrections and the audit trail travel in a backup only.
#[utoipa::path(get, path = "/v1/activities/{activity}/export", params(ExportQuery), responses((status = 200, body = String, content_type = "text/csv")))]
async fn export_sign_ins(
    app: App,
    Path(name): Path<Name>,
    Query(days): Query<ExportQuery>,
) -> Result<Response, Problem> {
    let exported = app.engine.read(|ledger, now| {
        let activity = ledger.activities.get(&name)?;
        let day = |day: DayRef| day.resolve(activity.settings.today(now, None));
        let range = days.from.map_or(Day::FIRST, day).through(days.to.map_or(Day::LAST, day)).ordered()?;
        Ok((activity.clone(), ledger.dictionary.text_ids().clone(), range))
    });
    let (activity, text_ids, range) = exported.await?;
    let format = days.format.unwrap_or_default();
    let (content_type, ending) = match format {
        ExportFormat::Csv => ("text/csv; charset=utf-8", "csv"),
        ExportFormat::Ndjson => ("application/x-ndjson", "ndjson"),
    };
    download(&app, content_type, format!("{name}.{ending}"), move |out| {
        Export { activity: &activity, text_ids: &text_ids, range, group: days.group.as_ref() }.write(format, out)
    })
    .await
}
