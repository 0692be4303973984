//! Uploads of holiday calendars.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    access::Scope,
    files::{self, CalendarDay, CalendarDayKind},
    http::{
        ApiBuilder, App, Reach,
        extract::{Path, Query},
        large_reply::{LargeReply, as_json},
        transfer::{File, Upload},
    },
    ledger::{Day, LargeCommand, Name, workplace::holidays::AddHolidays},
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Admin, Reach::Activity, routes!(import_holidays));
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct HolidaysQuery {
    /// Leave out the days before this one, such as those that are locked.
    since: Option<Day>,
    /// Change nothing, and list what each day would become. What the import would refuse is refused.
    dry_run: Option<bool>,
}

#[derive(Serialize, ToSchema)]
struct HolidaysImported {
    /// Days that were not holidays before.
    added: usize,
    /// Make-up workdays that were not in `extra_workdays` before.
    workdays: usize,
    /// Entries that give no day: observances, events with a time of day, cancelled or superseded ones, and tasks.
    skipped: usize,
    /// In a dry run, each day of each event, by date. An all-day event that is skipped is listed on its first day.
    days: Vec<PreviewedDay>,
}

#[derive(Serialize, ToSchema)]
struct PreviewedDay {
    day: Day,
    /// The first 100 characters of the event's `SUMMARY`.
    #[schema(value_type = String)]
    summary: Arc<str>,
    /// A day before `since` is `skipped`.
    becomes: CalendarDayKind,
    /// False if the day is that already, or is skipped.
    new: bool,
}

/// Import holidays from an iCalendar file
///
/// Adds the days of its all-day events to `holidays`, and China's make-up workdays to `extra_workdays`. Google's
/// observances are skipped. If any event has Apple's `WORK-HOLIDAY`, only those are days off.
/// `DTEND` is exclusive, and rules that end are expanded. All or nothing, and safe to repeat.
/// An event that cannot be expanded refuses the file, by its `SUMMARY` and the property.
#[utoipa::path(post, path = "/v1/activities/{activity}/holidays/import", params(HolidaysQuery), request_body(content = File, content_type = "application/octet-stream"), responses((status = 200, body = HolidaysImported)))]
async fn import_holidays(
    app: App,
    Path(activity): Path<Name>,
    Query(HolidaysQuery { since, dry_run }): Query<HolidaysQuery>,
    upload: Upload,
) -> LargeReply {
    app.engine.read(|ledger, _| ledger.activities.get(&activity).map(drop)).await?;
    let (calendar, since) = (upload.read_with(files::read_holidays).await?, since.unwrap_or(Day::FIRST));
    calendar.check_agreement(since)?;
    let add = AddHolidays {
        activity,
        holidays: calendar.days_of(CalendarDayKind::Holiday, since),
        workdays: calendar.days_of(CalendarDayKind::Workday, since),
    };
    let ((holidays, workdays), listed) = if dry_run == Some(true) {
        let add = Arc::new(add);
        let basis = app.engine.prepare(add.clone()).await?.basis;
        (
            app.engine.read_closed(&add.activity, |ledger, now| Ok(add.confirm(&basis, ledger, now)?.reply)).await?,
            calendar.days,
        )
    } else {
        (app.engine.execute_large(add).await?, Default::default())
    };
    let preview = |CalendarDay { day, kind, summary }| {
        let becomes = if day < since { CalendarDayKind::Skipped } else { kind };
        let new = match becomes {
            CalendarDayKind::Holiday => holidays.contains(&day),
            CalendarDayKind::Workday => workdays.contains(&day),
            CalendarDayKind::Skipped => false,
        };
        PreviewedDay { day, summary, becomes, new }
    };
    let days = listed.into_iter().map(preview).collect();
    as_json(&app, HolidaysImported { added: holidays.len(), workdays: workdays.len(), skipped: calendar.skipped, days })
        .await
}
