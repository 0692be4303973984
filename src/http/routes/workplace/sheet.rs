//! The attendance sheet, as JSON, CSV and xlsx.

use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    access::Scope,
    files,
    http::{
        ApiBuilder, App, Reach,
        download::{compressed, download},
        extract::{Path, Query},
        large_reply::{LargeReply, LazyList, report_on_as_json},
        paging::PageQuery,
        problem::Problem,
        search::Search,
        transfer::File,
    },
    ledger::{Day, Member, Month, Name},
    limits,
    reports::{Sheet, SheetChoice, SheetRow},
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Read, Reach::Group, routes!(get_sheet))
        .route(Scope::Read, Reach::Group, compressed(routes!(get_sheet_csv)))
        .route(Scope::Read, Reach::Group, routes!(get_sheet_xlsx));
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct SearchQuery {
    /// Only the users whose id or name holds each of these words. Case and accents do not count.
    q: Option<String>,
}

/// Such as `office-2025-04-26_2025-05-25-Sales.csv`.
fn file_name(sheet: &Sheet, extension: &str) -> String {
    let group = sheet.group.as_ref().map(|group| format!("-{group}")).unwrap_or_default();
    format!("{}-{}{group}.{extension}", sheet.activity.name, sheet.period("_"))
}

#[derive(Serialize, ToSchema)]
#[schema(as = Sheet)]
struct SheetPage {
    /// The month of the first day.
    month: Month,
    days: Vec<Day>,
    /// The number of rows in the whole sheet.
    count: u64,
    #[schema(value_type = Vec<SheetRow>)]
    rows: LazyList<SheetRow>,
    next: Option<String>,
}

/// Read the attendance sheet of a month or a pay period
///
/// It has a row for each member whose roster dates touch its days, and for anyone else who signed in on them.
#[utoipa::path(get, path = "/v1/activities/{activity}/sheet", params(SheetChoice, SearchQuery, PageQuery), responses((status = 200, body = SheetPage)))]
async fn get_sheet(
    app: App,
    Path(activity): Path<Name>,
    Query(choice): Query<SheetChoice>,
    Query(SearchQuery { q }): Query<SearchQuery>,
    Query(page): Query<PageQuery>,
) -> LargeReply {
    let (judged, search) = ([activity.clone()], Search::new(q)?);
    let sheet = report_on_as_json(&app, &judged, move |context| {
        let sheet = Sheet::new(&context.ledger, activity, choice, context.now)?;
        let (start, wanted, guest) = (page.start()?.unwrap_or(0), page.limit()? + 1, Member::default());
        let found = || {
            sheet.user_numbers().take_while(|_| !context.stop.is_set()).filter(|user| {
                search.finds_member(*user, sheet.activity.roster.get(*user).unwrap_or(&guest), &context.ledger.text_ids)
            })
        };
        let (mut users, count) = match search.finds_all() {
            false => (found().skip_while(|user| *user < start).take(wanted).collect(), found().count() as u64),
            true => (sheet.users.page(start, wanted, &context.stop), sheet.users.count(&context.stop)),
        };
        let next = page.truncate(&mut users, |user| *user)?;
        let (month, days) = (sheet.month(), sheet.days);
        let rows = LazyList::new(users, move |user| sheet.row(user).0);
        Ok(SheetPage { month, days: days.days().collect(), count, rows, next })
    });
    sheet.await
}

/// Download the whole sheet as CSV, with a byte order mark for Excel
#[utoipa::path(get, path = "/v1/activities/{activity}/sheet.csv", params(SheetChoice), responses((status = 200, body = String, content_type = "text/csv")))]
async fn get_sheet_csv(
    app: App,
    Path(name): Path<Name>,
    Query(choice): Query<SheetChoice>,
) -> Result<Response, Problem> {
    let judged = [name.clone()];
    let sheet =
        app.engine.report_on(&judged, move |context| Sheet::new(&context.ledger, name, choice, context.now)).await?;
    let file_name = file_name(&sheet, "csv");
    download(&app, "text/csv; charset=utf-8", file_name, move |out| files::export::sheet::write_csv(&sheet, out)).await
}

/// Download the whole sheet as a formatted Excel workbook
#[utoipa::path(get, path = "/v1/activities/{activity}/sheet.xlsx", params(SheetChoice), responses((status = 200, body = File, content_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")))]
async fn get_sheet_xlsx(
    app: App,
    Path(name): Path<Name>,
    Query(choice): Query<SheetChoice>,
) -> Result<Response, Problem> {
    let judged = [name.clone()];
    let sheet = app.engine.report_on(&judged, move |context| {
        let sheet = Sheet::new(&context.ledger, name, choice, context.now)?;
        let rows = sheet.users.count(&context.stop) as usize;
        check_limit!(workbook_too_long => "rows in a workbook", rows, limits::XLSX_ROWS).map(|()| sheet)
    });
    let sheet = sheet.await?;
    let file_name = file_name(&sheet, "xlsx");
    let content_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
    download(&app, content_type, file_name, move |out| files::export::sheet::write_xlsx(&sheet, out)).await
}
