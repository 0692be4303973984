//! The list to clear before payroll.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    access::Scope,
    http::{
        ApiBuilder, App, Reach,
        extract::{Path, Query},
        large_reply::{LargeReply, report_as_json},
        paging::PageQuery,
    },
    ledger::{DayRange, DayRef, History, Label, Name, punches::exceptions::Exception},
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Read, Reach::Group, routes!(list_exceptions));
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ExceptionsQuery {
    /// By default, 29 days before `to`.
    from: Option<DayRef>,
    /// By default, today.
    to: Option<DayRef>,
    /// Only the days that people had in this group.
    group: Option<Label>,
}

#[derive(Serialize, ToSchema)]
struct Exceptions {
    /// In the whole range.
    count: u64,
    /// In the order of day, user, kind and time.
    exceptions: Vec<Exception>,
    next: Option<String>,
}

/// List what should be looked at before payroll
///
/// Single punches, punches that are held, punches on leave and long days. An entry goes once its cause is mended.
#[utoipa::path(get, path = "/v1/activities/{activity}/exceptions", params(ExceptionsQuery, PageQuery),
    responses((status = 200, body = Exceptions)))]
async fn list_exceptions(
    app: App,
    Path(name): Path<Name>,
    Query(ExceptionsQuery { from, to, group }): Query<ExceptionsQuery>,
    Query(page): Query<PageQuery>,
) -> LargeReply {
    let list = report_as_json(&app, move |context| {
        let (activity, today) = context.activity(&name)?;
        let (days, start, wanted) =
            (DayRange::requested(from, to, today)?, page.start()?.unwrap_or(0), page.limit()? + 1);
        let (mut count, mut found) = (0, Vec::new());
        for (day, _) in activity.recorded_days(days).take_while(|_| !context.stop.is_set()) {
            let mut users = activity.users_with_exceptions(day);
            group.iter().for_each(|group| users = users.and(&activity.roster.groups.on(group, day)));
            let of_user = |number| {
                History::new(activity, &context.ledger.text_ids.id(number), Some(number))
                    .exceptions_on(day, context.now)
            };
            let mut of_day = Vec::from_iter(users.iter().flat_map(of_user));
            of_day.sort();
            count += of_day.len() as u64;
            // A cursor is a day and a place in it, so mending an earlier day does not shift it.
            let places = ((day.number() as u64) << 32..).zip(of_day).skip_while(|(place, _)| *place < start);
            found.extend(places.take(wanted - found.len()));
        }
        let next = page.truncate(&mut found, |(place, _)| *place)?;
        Ok(Exceptions { count, exceptions: found.into_iter().map(|(_, exception)| exception).collect(), next })
    });
    list.await
}
