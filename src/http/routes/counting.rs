//! Reports over a range of days: counts, trend, retention, frequency and leaderboards.

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    access::Scope,
    http::{
        ApiBuilder, App,
        extract::{Path, Query},
        large_reply::{LargeReply, report_as_json},
        paging,
        problem::Problem,
    },
    ledger::{DayRange, DayRef, Name},
    reports::{self, Cohort, CohortKind, DayCount, Leader, Period, ReportInput, TrendRow, UsersByDays},
};

pub fn register(api: &mut ApiBuilder) {
    api.route(Scope::Read, routes!(get_day_counts))
        .route(Scope::Read, routes!(get_trend))
        .route(Scope::Read, routes!(get_retention))
        .route(Scope::Read, routes!(get_frequency))
        .route(Scope::Read, routes!(get_leaderboard));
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
}

impl ReportQuery {
    /// Resolves the days and the segment on a snapshot, and runs `report` over them on the report threads.
    async fn run<T: Serialize>(
        self,
        app: App,
        name: Name,
        report: impl FnOnce(ReportInput, DayRange) -> Result<T, Problem> + Send + 'static,
    ) -> LargeReply {
        let report = report_as_json(app, move |context| {
            let (activity, today) = context.activity(&name)?;
            let range = DayRange::requested(self.from, self.to, today)?;
            let segment = self.segment.map(|name| context.ledger.segment(&name, context.now)).transpose()?;
            report(
                ReportInput { activity, today, segment, text_ids: &context.ledger.text_ids, stop: &context.stop },
                range,
            )
        });
        report.await
    }
}

#[derive(Serialize, ToSchema)]
struct DayCounts {
    days: Vec<DayCount>,
}

/// Count the users of each day
#[utoipa::path(get, path = "/v1/activities/{activity}/days", params(ReportQuery), responses((status = 200, body = DayCounts)))]
async fn get_day_counts(
    State(app): State<App>,
    Path(name): Path<Name>,
    Query(query): Query<ReportQuery>,
) -> LargeReply {
    query.run(app, name, |input, range| Ok(DayCounts { days: reports::day_counts(input, range) })).await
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
#[utoipa::path(get, path = "/v1/activities/{activity}/trend", params(ReportQuery, PeriodQuery), responses((status = 200, body = Trend)))]
async fn get_trend(
    State(app): State<App>,
    Path(name): Path<Name>,
    Query(query): Query<ReportQuery>,
    Query(PeriodQuery { period }): Query<PeriodQuery>,
) -> LargeReply {
    query.run(app, name, move |input, range| Ok(Trend { periods: reports::trend(input, range, period) })).await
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
}

#[derive(Serialize, ToSchema)]
struct Retention {
    cohorts: Vec<Cohort>,
}

/// Count how many of each cohort came back in each later period
#[utoipa::path(get, path = "/v1/activities/{activity}/retention", params(ReportQuery, PeriodQuery, CohortQuery), responses((status = 200, body = Retention)))]
async fn get_retention(
    State(app): State<App>,
    Path(name): Path<Name>,
    Query(query): Query<ReportQuery>,
    Query(PeriodQuery { period }): Query<PeriodQuery>,
    Query(CohortQuery { cohort, until }): Query<CohortQuery>,
) -> LargeReply {
    let retention = move |input: ReportInput, range: DayRange| {
        let until = until.map_or(range.last, |day| day.resolve(input.today));
        Ok(Retention { cohorts: reports::retention(input, range, until, period, cohort)? })
    };
    query.run(app, name, retention).await
}

#[derive(Serialize, ToSchema)]
struct Frequency {
    /// Ascending, and only rows with users.
    users_by_days: Vec<UsersByDays>,
}

/// Count users by the number of days on which they came
#[utoipa::path(get, path = "/v1/activities/{activity}/frequency", params(ReportQuery), responses((status = 200, body = Frequency)))]
async fn get_frequency(State(app): State<App>, Path(name): Path<Name>, Query(query): Query<ReportQuery>) -> LargeReply {
    query.run(app, name, |input, range| Ok(Frequency { users_by_days: reports::frequency(input, range) })).await
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Ranking {
    #[default]
    Streak,
    Days,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct RankingQuery {
    /// The current streak, which is the default, or the days signed from `from` to `to`.
    #[serde(default)]
    #[param(inline)]
    by: Ranking,
    /// 10 if left out.
    limit: Option<usize>,
}

#[derive(Serialize, ToSchema)]
struct Leaderboard {
    /// Highest first, ties in the order of lists, and no zeros.
    leaders: Vec<Leader>,
}

/// List the users with the longest streaks or the most days
#[utoipa::path(get, path = "/v1/activities/{activity}/leaderboard", params(RankingQuery, ReportQuery), responses((status = 200, body = Leaderboard)))]
async fn get_leaderboard(
    State(app): State<App>,
    Path(name): Path<Name>,
    Query(query): Query<ReportQuery>,
    Query(RankingQuery { by, limit }): Query<RankingQuery>,
) -> LargeReply {
    let limit = paging::limit(limit, 10)?;
    if by == Ranking::Streak && query.from.or(query.to).is_some() {
        return Err(Problem::invalid("`from` and `to` go with `by=days`: a streak is always the current one"));
    }
    let leaders = move |input: ReportInput, range| match by {
        Ranking::Streak => reports::leaders_by_streak(input, limit),
        Ranking::Days => reports::leaders_by_days(input, range, limit),
    };
    let leaderboard = move |input: ReportInput, range| {
        let _room = app.engine.reserve((limit * paging::ENTRY_BYTES) as u64)?;
        Ok(Leaderboard { leaders: leaders(input, range) })
    };
    query.run(app, name, leaderboard).await
}
