//! Uploads of holiday calendars.

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    access::Scope,
    files::{self, Holidays},
    http::{
        ApiBuilder, App, Reach,
        extract::{Json, Path, Query, Reply},
        transfer::{File, Upload},
    },
    ledger::{Day, Name, commands::AddHolidays},
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Admin, Reach::Activity, routes!(import_holidays));
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct HolidaysQuery {
    /// Leave out the days before this one, such as those that are locked.
    since: Option<Day>,
}

#[derive(Serialize, ToSchema)]
struct HolidaysImported {
    /// Days that were not holidays before.
    added: usize,
    /// Entries that are no holidays: events with a time of day, cancelled or superseded ones, those that Apple marks
    /// as working days, and tasks.
    skipped: usize,
}

/// Import holidays from an iCalendar file
///
/// Adds the days of its all-day events to `holidays`. `DTEND` is exclusive, and rules that end are expanded. All or
/// nothing, and safe to repeat. An event that cannot be expanded refuses the file, by its `SUMMARY` and the property.
#[utoipa::path(post, path = "/v1/activities/{activity}/holidays/import", params(HolidaysQuery), request_body(content = File, content_type = "application/octet-stream"), responses((status = 200, body = HolidaysImported)))]
async fn import_holidays(
    State(app): State<App>,
    Path(activity): Path<Name>,
    Query(HolidaysQuery { since }): Query<HolidaysQuery>,
    upload: Upload,
) -> Reply<HolidaysImported> {
    app.engine.read(|ledger, _| ledger.activities.get(&activity).map(drop)).await?;
    let Holidays { mut days, skipped } = upload.read_with(files::read_holidays).await?;
    let days = days.split_off(&since.unwrap_or(Day::FIRST));
    let added = app.engine.execute(AddHolidays { activity, days, default_zone: app.engine.default_zone }).await?;
    Ok(Json(HolidaysImported { added, skipped }))
}
