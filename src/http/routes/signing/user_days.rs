//! One user's summary and calendar, and corrections of their days.

use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    access::{Caller, Scope},
    http::{
        ApiBuilder, App, Reach, bounded,
        extract::{Empty, Json, Path, Query, Reply, clearable},
        large_reply::{LargeReply, as_json, report_on_as_json},
        problem::Problem,
        versions::{Conditions, with_etag},
    },
    ledger::{
        DayRef, GivenTimestamp, History, Label, Name, UserId, Zone,
        core::precondition::Version,
        signing::{
            history::Summary,
            user_day::{DayRow, Status},
        },
        workplace::corrections::{AddNote, CorrectDay, RequestedCorrection},
    },
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::ReadOwn, Reach::User, routes!(get_user))
        .route(Scope::Read, Reach::AskedByHandler, routes!(get_summaries))
        .route(Scope::ReadOwn, Reach::User, routes!(get_user_calendar))
        .route(Scope::ReadOwn, Reach::User, routes!(get_user_day))
        .route(Scope::Manage, Reach::User, routes!(correct_user_day))
        .route(Scope::Manage, Reach::User, routes!(clear_user_day))
        .route(Scope::Manage, Reach::User, routes!(add_note));
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ZoneQuery {
    /// The user's own zone, which decides their today.
    pub time_zone: Option<Zone>,
}

/// Read a user's streaks and totals
///
/// A user who was never seen has no sign-ins.
#[utoipa::path(get, path = "/v1/activities/{activity}/users/{user}", params(ZoneQuery), responses((status = 200, body = Summary)))]
async fn get_user(
    app: App,
    Path((activity, user)): Path<(Name, UserId)>,
    Query(ZoneQuery { time_zone }): Query<ZoneQuery>,
) -> Reply<Summary> {
    Ok(Json(app.engine.read_user(&activity, &user, move |history, now| Ok(history.summary(now, time_zone))).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SummariesRequest {
    /// Up to 1,000.
    #[serde(deserialize_with = "bounded::summaries")]
    users: Vec<UserId>,
}

#[derive(Serialize, ToSchema)]
struct Summaries {
    /// In the order of the request.
    users: Vec<Summary>,
}

/// Read the streaks and totals of many users
#[utoipa::path(post, path = "/v1/activities/{activity}/summaries", request_body = SummariesRequest, responses((status = 200, body = Summaries)))]
async fn get_summaries(
    app: App,
    Path(name): Path<Name>,
    caller: Caller,
    Json(SummariesRequest { users }): Json<SummariesRequest>,
) -> LargeReply {
    caller.check_users(&users, &app.engine)?;
    let judged = [name.clone()];
    report_on_as_json(&app, &judged, move |context| {
        let (activity, numbers) = (context.activity(&name)?.0, context.numbers(&users));
        let summaries = users
            .iter()
            .zip(numbers)
            .map(|(user, number)| History::new(activity, user, number).summary(context.now, None));
        Ok(Summaries { users: summaries.collect() })
    })
    .await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct CalendarQuery {
    /// By default, the 1st of the month that holds `to`, or of this month.
    from: Option<DayRef>,
    /// By default, the last day of this month, or of the month that holds `from` if that is later.
    to: Option<DayRef>,
    /// The user's own zone, which decides their today.
    time_zone: Option<Zone>,
}

#[derive(Serialize, ToSchema)]
struct Calendar {
    user: UserId,
    /// How many of the days are signed.
    count: u32,
    days: Vec<DayRow>,
}

/// Read a user's calendar: a row for every day
#[utoipa::path(get, path = "/v1/activities/{activity}/users/{user}/days", params(CalendarQuery), responses((status = 200, body = Calendar)))]
async fn get_user_calendar(
    app: App,
    Path((activity, user)): Path<(Name, UserId)>,
    Query(query): Query<CalendarQuery>,
    caller: Caller,
) -> LargeReply {
    let calendar = app.engine.read_user(&activity, &user, move |history, now| {
        let today = history.today(now, query.time_zone);
        let [from, to] = [query.from, query.to].map(|day| day.map(|day| day.resolve(today)));
        let first = from.unwrap_or_else(|| to.unwrap_or(today).min(today).month().first);
        let range = first.through(to.unwrap_or_else(|| first.max(today).month().last)).ordered()?.bounded()?;
        // A day in another group than the key's is as on that group's sheet.
        let stranger = History::new(history.activity, history.id, None);
        let days = Vec::from_iter(range.days().map(|day| match caller.reaches_day(history.member, day) {
            true => history.row(day, today),
            false => DayRow { status: Status::Off, ..stranger.row(day, today) },
        }));
        let count = days.iter().filter(|row| row.status == Status::Signed).count() as u32;
        Ok(Calendar { user: history.id.clone(), count, days })
    });
    as_json(&app, calendar.await?).await
}

fn with_its_etag(row: DayRow) -> Response {
    with_etag(Version::of_day(&row), Json(row))
}

/// Read one of a user's days
#[utoipa::path(get, path = "/v1/activities/{activity}/users/{user}/days/{day}", params(ZoneQuery), responses((status = 200, body = DayRow, headers(("ETag" = String, description = "For `If-Match`.")))))]
async fn get_user_day(
    app: App,
    Path((activity, user, day)): Path<(Name, UserId, DayRef)>,
    Query(ZoneQuery { time_zone }): Query<ZoneQuery>,
    caller: Caller,
) -> Result<Response, Problem> {
    let row = app.engine.read_user(&activity, &user, move |history, now| {
        let today = history.today(now, time_zone);
        caller.check_day(history, day.resolve(today))?;
        Ok(history.row(day.resolve(today), today))
    });
    Ok(with_its_etag(row.await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum CorrectedStatus {
    Signed,
    Excused,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct DayCorrection {
    /// `signed` if left out.
    status: Option<CorrectedStatus>,
    /// For an excused day, one of the activity's `leave_kinds`.
    kind: Option<Label>,
    /// It stands over what the punches say, until a later `first_at` comes without it.
    late: Option<bool>,
    /// With `keep_times`, it adds a punch and voids the earlier ones. Null takes it back.
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<String>, format = DateTime)]
    first_at: Option<Option<GivenTimestamp>>,
    /// It adds a punch and voids the later ones. Null takes it back.
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<String>, format = DateTime)]
    last_at: Option<Option<GivenTimestamp>>,
    /// For the audit trail.
    reason: Option<String>,
}

/// Sign or excuse a user's day, as a correction
///
/// It lies over the punches, and destroys none. There is no window, quota or reward. A future day can only be excused.
/// It takes the header `If-Match`, as an activity's `PUT` does.
#[utoipa::path(put, path = "/v1/activities/{activity}/users/{user}/days/{day}", request_body = Option<DayCorrection>, responses((status = 200, body = DayRow, headers(("ETag" = String, description = "For `If-Match`.")))))]
async fn correct_user_day(
    app: App,
    Path((activity, user, day)): Path<(Name, UserId, DayRef)>,
    caller: Caller,
    conditions: Conditions,
    Json(DayCorrection { status, kind, late, first_at, last_at, reason }): Json<DayCorrection>,
) -> Result<Response, Problem> {
    let [first_at, last_at] =
        [first_at, last_at].map(|given| given.map(|at| at.map(|GivenTimestamp(instant)| instant)));
    let wanted = match (&status, late) {
        (None | Some(CorrectedStatus::Signed), late) => {
            refuse_if!(kind.is_some(), kind_without_excuse at "kind" => "only an excused day has a `kind`");
            RequestedCorrection::Signed { is_said: status.is_some(), late, first_at, last_at }
        }
        (Some(CorrectedStatus::Excused), _) if first_at.flatten().or(last_at.flatten()).is_some() => {
            refuse!(excused_with_times at if first_at.flatten().is_some() { "first_at" } else { "last_at" } =>
                "an excused day cannot be given `first_at` or `last_at`");
        }
        (Some(CorrectedStatus::Excused), Some(true)) => {
            refuse!(excused_and_late at "late" => "an excused day cannot be `late`");
        }
        (Some(CorrectedStatus::Excused), _) => RequestedCorrection::Excused(kind),
    };
    let (source, precondition) = (caller.actor().into_name(), conditions.into());
    Ok(with_its_etag(
        app.engine.execute(CorrectDay { activity, user, day, wanted, reason, source, precondition }).await?,
    ))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ReasonQuery {
    /// For the audit trail.
    reason: Option<String>,
}

/// Clear a user's day, as a correction
///
/// It voids the punches that the day has, which stay void if they are sent again, and takes its corrections and leave.
/// A new punch counts. Without `keep_times`, uploads leave the day unsigned. On an unsigned day with leave it only
/// withdraws the leave. It takes the header `If-Match`.
#[utoipa::path(delete, path = "/v1/activities/{activity}/users/{user}/days/{day}", params(ReasonQuery), responses((status = 200, body = DayRow, headers(("ETag" = String, description = "For `If-Match`.")))))]
async fn clear_user_day(
    app: App,
    Path((activity, user, day)): Path<(Name, UserId, DayRef)>,
    Query(ReasonQuery { reason }): Query<ReasonQuery>,
    conditions: Conditions,
    _: Json<Empty>,
) -> Result<Response, Problem> {
    let (wanted, precondition) = (RequestedCorrection::Cleared, conditions.into());
    let clear = CorrectDay { activity, user, day, wanted, reason, source: None, precondition };
    Ok(with_its_etag(app.engine.execute(clear).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Note {
    reason: String,
}

/// Add a note on a user's day to the audit trail
///
/// Nothing else changes, so a locked day can have one too.
#[utoipa::path(post, path = "/v1/activities/{activity}/users/{user}/days/{day}/notes", request_body = Note, responses((status = 200, body = DayRow)))]
async fn add_note(
    app: App,
    Path((activity, user, day)): Path<(Name, UserId, DayRef)>,
    Json(Note { reason }): Json<Note>,
) -> Reply<DayRow> {
    Ok(Json(app.engine.execute(AddNote { activity, user, day, reason }).await?))
}
