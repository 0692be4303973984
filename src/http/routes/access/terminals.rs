//! Setting up punch terminals, and what has been seen of them. `http/iclock/` is what the terminals themselves call.

use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::{
    access::{Caller, Scope},
    http::{
        ApiBuilder, App, Reach, bounded,
        extract::{Empty, Json, Path, Query, Reply, clearable},
        large_reply::{LargeReply, report_as_json},
        paging::PageQuery,
        problem::Problem,
        versions::{Conditions, with_etag},
    },
    ledger::{
        Day, Message, Name, Timestamp, Zone,
        access::{
            addresses::AddressRange,
            registry::AccessRegistry,
            terminal::{self, Serial, TerminalSetup},
            terminal_commands::{DeleteTerminal, SaveTerminal},
        },
        core::precondition::Version,
    },
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Admin, Reach::Everything, routes!(put_terminal))
        .route(Scope::Admin, Reach::Everything, routes!(get_terminal))
        .route(Scope::Admin, Reach::Everything, routes!(list_terminals))
        .route(Scope::Admin, Reach::Everything, routes!(list_rejected_lines))
        .route(Scope::Admin, Reach::Everything, routes!(delete_terminal));
}

/// An optional field that is left out is kept, and null clears it.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct TerminalUpdate {
    activity: Name,
    /// The addresses that the terminal calls from. It cannot be empty.
    #[serde(deserialize_with = "bounded::addresses")]
    #[schema(value_type = Vec<AddressRange>, required = true)]
    allow_from: Option<Vec<AddressRange>>,
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<String>)]
    name: Option<Option<String>>,
    /// The zone of its clock. By default, the activity's.
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<Zone>)]
    time_zone: Option<Option<Zone>>,
    /// Punches of earlier days are rejected. Without it, those from over a year before the terminal was added are.
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<Day>)]
    since: Option<Option<Day>>,
}

#[derive(Serialize, ToSchema)]
struct Terminal {
    serial: Serial,
    activity: Name,
    allow_from: Vec<AddressRange>,
    name: Option<String>,
    /// Null for the activity's.
    time_zone: Option<Zone>,
    since: Option<Day>,
    /// To within a minute. Null until it has called.
    #[schema(value_type = Option<String>, format = DateTime)]
    last_seen: Option<Timestamp>,
    /// Lines that were taken. One that is sent again does not count again.
    punches: u64,
    /// Lines that could not count when they came.
    rejected: u64,
    /// What keeps its punches from being recorded, and what to change. Null if nothing does.
    problem: Option<String>,
    /// A stable name for `problem`: `terminal_in_access_mode` or `too_many_rejected_lines`.
    problem_cause: Option<String>,
}

impl Terminal {
    fn new(access: &AccessRegistry, serial: Serial, terminal: &terminal::Terminal) -> Terminal {
        let terminal::Terminal { setup, status } = terminal;
        let problem = access.problem_of(&serial, terminal).map(|problem| problem.into_parts().1);
        let (problem, problem_cause) = problem.map(|message| (message.detail, message.cause.into())).unzip();
        let TerminalSetup { activity, allow_from, name, time_zone, since } = setup.clone();
        let (last_seen, punches, rejected) = (status.last_seen, status.punches, status.rejected);
        Terminal {
            serial,
            activity,
            allow_from,
            name,
            time_zone,
            since,
            last_seen,
            punches,
            rejected,
            problem,
            problem_cause,
        }
    }

    fn reply(access: &AccessRegistry, serial: Serial, terminal: &terminal::Terminal) -> Response {
        with_etag(Version::of_terminal(terminal), Json(Terminal::new(access, serial, terminal)))
    }
}

/// Add a punch terminal, or change it
///
/// A terminal cannot send a key, so it is known by its serial and its address alone. The serial also selects its
/// workspace, so outside `default` only an admin key of the flags adds one.
#[utoipa::path(put, path = "/v1/terminals/{serial}", params(Conditions), request_body = TerminalUpdate, responses((status = 200, body = Terminal, headers(("ETag" = String, description = "For `If-Match`. It covers the set-up, and not the counters.")))))]
async fn put_terminal(
    app: App,
    Path(serial): Path<Serial>,
    conditions: Conditions,
    caller: Caller,
    Json(update): Json<TerminalUpdate>,
) -> Result<Response, Problem> {
    let TerminalUpdate { activity, allow_from, name, time_zone, since } = update;
    let (allow_from, precondition) = (allow_from.unwrap_or_default(), conditions.into());
    let save = SaveTerminal { serial: serial.clone(), activity, allow_from, name, time_zone, since, precondition };
    app.claim_terminal(&caller, &serial).await?;
    let saved = app.engine.execute(save).await?;
    Ok(app.engine.read(|ledger, _| Ok(Terminal::reply(&ledger.access, serial, &saved))).await?)
}

/// Read a terminal
#[utoipa::path(get, path = "/v1/terminals/{serial}", responses((status = 200, body = Terminal, headers(("ETag" = String, description = "For `If-Match`. It covers the set-up, and not the counters.")))))]
async fn get_terminal(app: App, Path(serial): Path<Serial>) -> Result<Response, Problem> {
    Ok(app
        .engine
        .read(|ledger, _| Ok(Terminal::reply(&ledger.access, serial.clone(), ledger.terminal(&serial)?)))
        .await?)
}

#[derive(Serialize, ToSchema)]
struct TerminalList {
    terminals: Vec<Terminal>,
}

/// List the terminals, by serial
#[utoipa::path(get, path = "/v1/terminals", responses((status = 200, body = TerminalList)))]
async fn list_terminals(app: App) -> LargeReply {
    let list = report_as_json(&app, |context| {
        let access = &context.ledger.access;
        let terminals = access.terminals().map(|(serial, terminal)| Terminal::new(access, serial.clone(), terminal));
        Ok(TerminalList { terminals: terminals.collect() })
    });
    list.await
}

#[derive(Serialize, ToSchema)]
struct RejectedLines {
    /// All that are kept.
    count: u64,
    /// From the oldest on. The first page has the latest lines.
    lines: Vec<RejectedLine>,
    /// Pass it as `after` for the lines before these. Null on the last page.
    next: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct RejectedLine {
    /// Its first 200 characters.
    line: String,
    /// Null for a line that a release before 0.3.0 rejected.
    #[schema(value_type = Option<String>, format = DateTime)]
    received_at: Option<Timestamp>,
    /// The same as `detail`.
    reason: String,
    #[serde(flatten)]
    #[schema(inline)]
    message: Message,
}

/// List the lines of a terminal's log that could not count
///
/// Each is kept for 90 days.
#[utoipa::path(get, path = "/v1/terminals/{serial}/rejected", params(PageQuery), responses((status = 200, body = RejectedLines)))]
async fn list_rejected_lines(app: App, Path(serial): Path<Serial>, Query(page): Query<PageQuery>) -> LargeReply {
    app.engine.read(|ledger, _| ledger.terminal(&serial).map(drop)).await?;
    let list = report_as_json(&app, move |context| {
        let (kept, start) = (&context.ledger.access.rejected, page.start()?.unwrap_or(u64::MAX));
        let latest_first = kept.of(&serial).rev().skip_while(|(place, _)| *place > start);
        let mut lines = Vec::from_iter(latest_first.take(page.limit()? + 1));
        let next = page.truncate(&mut lines, |(place, _)| *place)?;
        let lines = lines.into_iter().rev().map(|(_, kept)| RejectedLine {
            line: kept.line.clone(),
            received_at: kept.received_at,
            reason: kept.reason.clone(),
            message: kept.message(),
        });
        Ok(RejectedLines { count: kept.count(&serial) as u64, lines: lines.collect(), next })
    });
    list.await
}

/// Delete a terminal
///
/// The punches that it has sent stay.
#[utoipa::path(delete, path = "/v1/terminals/{serial}", responses((status = 200, body = Empty)))]
async fn delete_terminal(app: App, Path(serial): Path<Serial>, _: Json<Empty>) -> Reply<Empty> {
    app.engine.execute(DeleteTerminal(serial)).await?;
    Ok(Json(Empty {}))
}
