//! Reports over a range of days: counts, trend, retention and frequency.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    access::Scope,
    bits::Bits,
    engine::ReadContext,
    http::{
        ApiBuilder, App, Reach,
        extract::{Path, Query},
        large_reply::{LargeReply, report_as_json},
        problem::Problem,
    },
    ledger::{DayRange, DayRef, Label, Name, workplace::groups::GroupDays},
    limits,
    reports::{self, CohortKind, DayCount, Period, ReportInput, RetentionTable, TrendRow, UsersByDays},
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Read, Reach::Group, routes!(get_day_counts))
        .route(Scope::Read, Reach::Group, routes!(get_trend))
        .route(Scope::Read, Reach::Group, routes!(get_retention))
        .route(Scope::Read, Reach::Group, routes!(get_frequency));
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ReportQuery {
    /// The first day. By default, 29 days before `to`.
    pub from: Option<DayRef>,
    /// The last day. By default, today.
    pub to: Option<DayRef>,
    /// Count only the users in this named bitmap.
    pub segment: Option<Name>,
    /// Count only each member's days in this group.
    pub group: Option<Label>,
    /// Those who are in both, once they have been found.
    #[serde(skip)]
    #[param(ignore, value_type = String)]
    narrowed_to: OnceLock<Bits>,
    #[serde(skip)]
    #[param(ignore, value_type = String)]
    group_days: OnceLock<GroupDays>,
}

/// Whether made-up days count.
#[derive(Clone, Copy, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum MadeUp {
    #[default]
    Include,
    Exclude,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct MadeUpQuery {
    /// With `exclude`, made-up days don't count. `include` if left out.
    #[serde(default)]
    #[param(inline)]
    made_up: MadeUp,
}

impl ReportQuery {
    /// Resolves the days, the segment and the group on a snapshot. With `is_of_today`, the group is its present members.
    pub fn input<'a>(
        &'a self,
        context: &'a ReadContext,
        name: &Name,
        is_of_today: bool,
    ) -> Result<(ReportInput<'a>, DayRange), Problem> {
        let ReadContext { ledger, now, stop, .. } = context;
        let (activity, today) = context.activity(name)?;
        let range = DayRange::requested(self.from, self.to, today)?;
        let segment = self.segment.as_ref().map(|name| ledger.segment(name, *now)).transpose()?;
        // A report may look at days before and after its range.
        let days = if is_of_today { today.through(today) } else { DayRange::ALL };
        let group = self.group.as_ref();
        let group = group.map(|group| self.group_days.get_or_init(|| GroupDays::new(&activity.roster, group, days)));
        let segment = match (segment, group.map(|group| &group.members)) {
            (Some(segment), Some(group)) => Some(self.narrowed_to.get_or_init(|| segment.and(group))),
            (Some(segment), None) => Some(self.narrowed_to.get_or_init(|| segment)),
            (None, group) => group,
        };
        Ok((
            ReportInput {
                activity,
                now: *now,
                today,
                without_make_ups: false,
                segment,
                away: group.map(|group| &group.away),
                text_ids: &ledger.text_ids,
                stop,
            },
            range,
        ))
    }

    /// Runs `report` over them on the report threads.
    async fn run<T: Serialize>(
        self,
        app: &App,
        name: Name,
        MadeUpQuery { made_up }: MadeUpQuery,
        report: impl FnOnce(ReportInput, DayRange, &ReadContext) -> Result<T, Problem> + Send + 'static,
    ) -> LargeReply {
        let report = report_as_json(app, move |context| {
            let (input, range) = self.input(context, &name, false)?;
            report(ReportInput { without_make_ups: made_up == MadeUp::Exclude, ..input }, range, context)
        });
        report.await
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct WindowQuery {
    /// Gives each day the distinct users of this many days that end on it: 7 for WAU, and 30 for MAU.
    window: Option<usize>,
}

#[derive(Serialize, ToSchema)]
struct DayCounts {
    days: Vec<DayCount>,
}

/// Count the users of each day
#[utoipa::path(get, path = "/v1/activities/{activity}/days", params(ReportQuery, WindowQuery, MadeUpQuery), responses((status = 200, body = DayCounts)))]
async fn get_day_counts(
    app: App,
    Path(name): Path<Name>,
    Query(query): Query<ReportQuery>,
    Query(WindowQuery { window }): Query<WindowQuery>,
    Query(made_up): Query<MadeUpQuery>,
) -> LargeReply {
    refuse_if!(window.is_some_and(|days| !(1..=limits::WINDOW_DAYS).contains(&days)), bad_window at "window" =>
        "`window` is 1 to {limit} days", limit = limits::WINDOW_DAYS; value = window);
    query
        .run(&app, name, made_up, move |input, range, _| {
            Ok(DayCounts { days: reports::day_counts(input, range, window) })
        })
        .await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct PeriodQuery {
    /// `day` if left out. `from` and `to` are widened to whole periods.
    #[serde(default)]
    #[param(inline)]
    period: Period,
}

#[derive(Serialize, ToSchema)]
struct Trend {
    periods: Vec<TrendRow>,
}

/// Count active users by day, week or month: first-time, returning and resurrected
#[utoipa::path(get, path = "/v1/activities/{activity}/trend", params(ReportQuery, PeriodQuery, MadeUpQuery), responses((status = 200, body = Trend)))]
async fn get_trend(
    app: App,
    Path(name): Path<Name>,
    Query(query): Query<ReportQuery>,
    Query(PeriodQuery { period }): Query<PeriodQuery>,
    Query(made_up): Query<MadeUpQuery>,
) -> LargeReply {
    query
        .run(&app, name, made_up, move |input, range, _| Ok(Trend { periods: reports::trend(input, range, period) }))
        .await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct CohortQuery {
    /// `first` if left out.
    #[serde(default)]
    #[param(inline)]
    cohort: CohortKind,
    /// Cohorts are followed up to the period that holds this day. By default `to`, and not before it.
    until: Option<DayRef>,
    /// `retained` counts the days of this other activity, as from signing up to buying.
    return_to: Option<Name>,
}

/// Count how many of each cohort came back in each later period
#[utoipa::path(get, path = "/v1/activities/{activity}/retention", params(ReportQuery, PeriodQuery, CohortQuery, MadeUpQuery), responses((status = 200, body = RetentionTable)))]
async fn get_retention(
    app: App,
    Path(name): Path<Name>,
    Query(query): Query<ReportQuery>,
    Query(PeriodQuery { period }): Query<PeriodQuery>,
    Query(CohortQuery { cohort, until, return_to }): Query<CohortQuery>,
    Query(made_up): Query<MadeUpQuery>,
) -> LargeReply {
    let retention = move |input: ReportInput, range: DayRange, context: &ReadContext| {
        let return_to = return_to.map(|other| context.activity(&other)).transpose();
        let return_to = return_to.map_err(|why| why.in_field("return_to"))?.map(|(other, _)| other);
        let until = until.map_or(range.last, |day| day.resolve(input.today));
        Ok(reports::retention(input, range, until, period, cohort, return_to)?)
    };
    query.run(&app, name, made_up, retention).await
}

#[derive(Serialize, ToSchema)]
struct Frequency {
    /// Ascending, and only rows with users.
    users_by_days: Vec<UsersByDays>,
}

/// Count users by the number of days on which they came
#[utoipa::path(get, path = "/v1/activities/{activity}/frequency", params(ReportQuery, MadeUpQuery), responses((status = 200, body = Frequency)))]
async fn get_frequency(
    app: App,
    Path(name): Path<Name>,
    Query(query): Query<ReportQuery>,
    Query(made_up): Query<MadeUpQuery>,
) -> LargeReply {
    query
        .run(&app, name, made_up, |input, range, _| Ok(Frequency { users_by_days: reports::frequency(input, range) }))
        .await
}
